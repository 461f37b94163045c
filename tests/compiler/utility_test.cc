// What the compiler says of the utility operators.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

std::string errorsWith(const std::string& invocation) {
  return errorsOf(
      "composite Main { graph stream<rstring s, int32 n> A = Beacon() {} stream<A> B = Beacon() "
      "{}\n"
      "stream<int64 n, timestamp t> C = Beacon() {}\n" +
      invocation + " }");
}

/// An invocation whose output has the type of A.
std::string with(const std::string& op, const std::string& parameters = "") {
  return "stream<A> X = " + op + (parameters.empty() ? " {}" : " { param " + parameters + "; }");
}

TEST(UtilityOperators, WhatCannotWorkIsRefused) {
  const std::string driven = "@consistent(trigger = operatorDriven) ";
  const std::pair<std::string, std::string> cases[] = {
      {with("Beacon()", "iterations : -1"), "\"iterations\" cannot be negative"},
      {with("Beacon()", "period : -0.5"), "\"period\" cannot be negative"},
      {with("Beacon()", "triggerCount : 5u"), "only for the start of an operator-driven region"},
      {driven + with("Beacon()"), "needs \"triggerCount\""},
      {driven + with("Beacon()", "triggerCount : 0u"), "must be more than 0"},
      {driven + with("Functor(A)"), "cannot start a consistent region"},
      {with("Functor(C)"), "nothing is assigned to \"s\""},
      {with("Filter(C)"), "must have the type of \"C\""},
      {with("Split(A)"), "needs the parameter \"index\", or \"file\" and \"key\""},
      {with("Split(A)", "index : s"), "an integer or a list of integers, not rstring"},
      {with("Split(A)", "key : s"), "\"key\" needs the parameter \"file\""},
      {with("Split(A)", "index : n; key : s; file : \"f\""), "cannot be given together"},
      {with("Union(A; C)"), "\"C\" has no attribute \"n\" of type int32"},
      {with("Pair(A; C)"), "a Barrier matches tuples of different types"},
      {with("Barrier(A; B)", "partitionByLHS : s"), "add the parameter \"partitionByRHS\""},
      {with("Barrier(A; B; C)", "partitionBy0 : 1; partitionBy2 : 1"), "\"partitionBy1\""},
      {with("Barrier(A; C)", "partitionByLHS : n; partitionByRHS : C.n"), "has int64, but"},
      {with("Pair(A; B)", "partitionByLHS : s; partitionByRHS : A.s"), "only the tuples of \"B\""},
      {with("Pair(A; B)", "partitionByLHS : 1; partitionBy0 : 1; partitionBy1 : 1"), "together"},
      {with("DeDuplicate(A)", "count : 2ul; timeOut : 1.0"), "cannot be given together"},
      {with("DeDuplicate(A)", "delta : 1"), "needs the parameter \"deltaAttribute\""},
      {with("DeDuplicate(A)", "deltaAttribute : s; delta : 1"), "a number, timestamp or enum"},
      {with("DeDuplicate(A)", "deltaAttribute : n; delta : 0.5"), "but its attribute is int32"},
      {with("DynamicFilter(A; C)", "key : n; addKey : n"), "has int64, but \"key\" has int32"},
      {with("DynamicFilter(A; B; C)", "key : n; addKey : n"), "needs the parameter \"removeKey\""},
      {with("Throttle(A)", "rate : 0.0"), "\"rate\" must be more than 0"},
      {with("Delay(A)", "delay : -1.0"), "\"delay\" cannot be negative"},
      {with("Gate(C; A)", "maxUnackedTupleCount : 1u"), "must have the type of \"C\""},
      {with("DirectoryScan()", "directory : \".\""), "\"n\" is not assigned"},
      {"() as X = MetricsSink(C) { param metrics : n, n; names : \"a\"; }", "one value for each"}};
  for (const auto& [invocation, error] : cases) {
    EXPECT_THAT(errorsWith(invocation), testing::HasSubstr(error)) << invocation;
  }
}

TEST(UtilityOperators, OnlyThoseThatCarryWindowMarkersMayFeedAWindowThatNeedsThem) {
  const auto errorsAfter = [](const std::string& invocation) {
    return errorsWith(invocation +
                      " stream<A> Y = Sort(X) { window X : tumbling, punct(); param sortBy : n; }");
  };
  for (const std::string& invocation :
       {with("Functor(A)"), with("Filter(A)"), with("Split(A)", "index : n"), with("Pair(A; B)"),
        with("DeDuplicate(A)"), with("Delay(A)", "delay : 1.0"), with("Throttle(A)", "rate : 1.0"),
        with("Gate(A; C)", "maxUnackedTupleCount : 1u"), with("Switch(A; C)", "status : n > 0l"),
        with("ThreadedSplit(A)", "bufferSize : 1u"),
        with("DynamicFilter(A; B)", "key : n; addKey : n"),
        with("Punctor(A, B)", "punctuate : true; position : after")}) {
    EXPECT_EQ(errorsAfter(invocation), "") << invocation;
  }
  for (const char* op : {"Union(A; B)", "Barrier(A; B)"}) {
    EXPECT_THAT(errorsAfter(with(op)), testing::HasSubstr("window markers")) << op;
  }
}

}  // namespace
}  // namespace weir::test
