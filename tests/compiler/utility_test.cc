// What the compiler says of the utility operators.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

std::string errorsBesideBeacons(const std::string& invocation) {
  return errorsOf(
      "composite Main { graph stream<rstring s, int32 n> A = Beacon() {} stream<A> B = Beacon() "
      "{}\n"
      "stream<int64 n, timestamp t> C = Beacon() {}\n" +
      invocation + " }");
}

/// An invocation whose output has the type of A.
std::string call(const std::string& op, const std::string& parameters = "") {
  return "stream<A> X = " + op + (parameters.empty() ? " {}" : " { param " + parameters + "; }");
}

TEST(UtilityOperators, WhatCannotWorkIsRefused) {
  const std::string driven = "@consistent(trigger = operatorDriven) ";
  const std::pair<std::string, std::string> cases[] = {
      {call("Beacon()", "iterations : -1"), "\"iterations\" cannot be negative"},
      {call("Beacon()", "period : -0.5"), "\"period\" cannot be negative"},
      {call("Beacon()", "triggerCount : 5u"), "only for the start of an operator-driven region"},
      {driven + call("Beacon()"), "needs \"triggerCount\""},
      {driven + call("Beacon()", "triggerCount : 0u"), "must be more than 0"},
      {driven + call("Functor(A)"), "cannot start a consistent region"},
      {call("Functor(C)"), "nothing is assigned to \"s\""},
      {call("Filter(C)"), "must have the type of \"C\""},
      {call("Split(A)"), R"(needs the parameter "index", or "file" and "key")"},
      {call("Split(A)", "index : s"), "an integer or a list of integers, not rstring"},
      {call("Split(A)", "key : s"), R"("key" needs the parameter "file")"},
      {call("Split(A)", "index : n; key : s; file : \"f\""), "cannot be given together"},
      {call("Union(A; C)"), R"("C" has no attribute "n" of type int32)"},
      {call("Pair(A; C)"), "a Barrier matches tuples of different types"},
      {call("Barrier(A; B)", "partitionByLHS : s"), "add the parameter \"partitionByRHS\""},
      {call("Barrier(A; B; C)", "partitionBy0 : 1; partitionBy2 : 1"), "\"partitionBy1\""},
      {call("Barrier(A; C)", "partitionByLHS : n; partitionByRHS : C.n"), "has int64, but"},
      {call("Pair(A; B)", "partitionByLHS : s; partitionByRHS : A.s"), "only the tuples of \"B\""},
      {call("Pair(A; B)", "partitionByLHS : 1; partitionBy0 : 1; partitionBy1 : 1"), "together"},
      {call("DeDuplicate(A)", "count : 2ul; timeOut : 1.0"), "cannot be given together"},
      {call("DeDuplicate(A)", "delta : 1"), "needs the parameter \"deltaAttribute\""},
      {call("DeDuplicate(A)", "deltaAttribute : s; delta : 1"), "a number, timestamp or enum"},
      {call("DeDuplicate(A)", "deltaAttribute : n; delta : 0.5"), "but its attribute is int32"},
      {call("DynamicFilter(A; C)", "key : n; addKey : n"), "has int64, but \"key\" has int32"},
      {call("DynamicFilter(A; B; C)", "key : n; addKey : n"), "needs the parameter \"removeKey\""},
      {call("Throttle(A)", "rate : 0.0"), "\"rate\" must be more than 0"},
      {call("Delay(A)", "delay : -1.0"), "\"delay\" cannot be negative"},
      {call("Gate(C; A)", "maxUnackedTupleCount : 1u"), "must have the type of \"C\""},
      {call("DirectoryScan()", "directory : \".\""), "\"n\" is not assigned"},
      {"() as X = MetricsSink(C) { param metrics : n, n; names : \"a\"; }", "one value for each"}};
  for (const auto& [invocation, error] : cases) {
    EXPECT_THAT(errorsBesideBeacons(invocation), testing::HasSubstr(error)) << invocation;
  }
}

TEST(UtilityOperators, OnlyThoseThatCarryWindowMarkersMayFeedAWindowThatNeedsThem) {
  const auto errorsAfter = [](const std::string& invocation) {
    return errorsBesideBeacons(
        invocation + " stream<A> Y = Sort(X) { window X : tumbling, punct(); param sortBy : n; }");
  };
  for (const std::string& invocation :
       {call("Functor(A)"), call("Filter(A)"), call("Split(A)", "index : n"), call("Pair(A; B)"),
        call("DeDuplicate(A)"), call("Delay(A)", "delay : 1.0"), call("Throttle(A)", "rate : 1.0"),
        call("Gate(A; C)", "maxUnackedTupleCount : 1u"), call("Switch(A; C)", "status : n > 0l"),
        call("ThreadedSplit(A)", "bufferSize : 1u"),
        call("DynamicFilter(A; B)", "key : n; addKey : n"),
        call("Punctor(A, B)", "punctuate : true; position : after")}) {
    EXPECT_EQ(errorsAfter(invocation), "") << invocation;
  }
  for (const char* op : {"Union(A; B)", "Barrier(A; B)"}) {
    EXPECT_THAT(errorsAfter(call(op)), testing::HasSubstr("expects window punctuation")) << op;
  }
}

}  // namespace
}  // namespace weir::test
