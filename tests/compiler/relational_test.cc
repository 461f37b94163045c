// What the compiler refuses of joins, ranks and streams of changes, and what it makes of them.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A and B have event time, N has none, and C has changes.
std::string relationalJob(const std::string& operators, const std::string& before = "") {
  return before +
         "composite Main { graph\n"
         "@eventTime(eventTimeAttribute = t) stream<timestamp t, int32 k, int32 a> A = Beacon() "
         "{}\n"
         "@eventTime(eventTimeAttribute = t) stream<timestamp t, optional<int32> k, int32 b> B = "
         "Beacon() {}\n"
         "stream<int32 k, list<int32> many> N = Beacon() {}\n"
         "stream<Change change, int32 k, int32 n> C = GroupBy(A) {"
         " param partitionBy : k; output C : n = Count(); }\n" +
         operators + "}";
}

/// Each message must come with a caret and a fix.
void expectRelationalErrors(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [operators, message] : cases) {
    EXPECT_THAT(errorsOf(relationalJob(operators)),
                AllOf(HasSubstr("error: "), HasSubstr(message), HasSubstr("^"), HasSubstr("fix: ")))
        << operators;
  }
}

std::string joinInto(const std::string& type, const std::string& kind, const std::string& output) {
  return "stream<" + type +
         "> D = IntervalJoin(A; B) { param partitionBy : k; upper : 1.0; kind : " + kind + ';' +
         (output.empty() ? "" : " output D : " + output + ';') + " }";
}

TEST(KeyedJoins, RefuseToReadARowThatMayBeMissing) {
  const std::string missing = "which may have no row";
  expectRelationalErrors({{joinInto("int32 b", "left", ""), "declare it as optional<int32>"},
                          {joinInto("int32 a", "right", ""), missing},
                          {joinInto("int32 x", "left", "x = a + b"), "x = hasRow(B) ?"},
                          {joinInto("int32 x", "left", "x = hasRow(B) ? 0 : b"), missing},
                          {joinInto("int32 x", "full", "x = hasRow(A) ? b : 0"), missing},
                          {joinInto("boolean x", "left", "x = hasRow(B) || b > 0"), missing},
                          {joinInto("int32 k", "full", ""), missing},
                          {joinInto("boolean x", "left", "x = B.k??"), missing},
                          {joinInto("int32 x", "left", "x = B.k ?: 0"), missing},
                          {joinInto("optional<int32> b", "semi", ""), "rows of \"A\" alone"},
                          {joinInto("boolean x", "left", "x = hasRow({y = b})"), "one of the"}});
}

TEST(KeyedJoins, ReadARowWhereItIsKnownToBeThere) {
  for (const std::string& operators :
       {joinInto("int32 a, int32 b", "inner", ""),
        joinInto("int32 a, optional<int32> b", "left", ""),
        joinInto("optional<int32> k, optional<B> row", "full", "row = B"),
        joinInto("int32 x", "full", "x = hasRow(A) ? a : b"),
        joinInto("boolean x", "full", "x = hasRow(A) && hasRow(B) && a > b"),
        joinInto("boolean x", "left", "x = !hasRow(B) || b > 0"), joinInto("A", "anti", "")}) {
    EXPECT_THAT(errorsOf(relationalJob(operators)), IsEmpty()) << operators;
  }
}

TEST(KeyedJoins, TakeAKeyFromEitherSideUnlessItIsAssignedToAnOptional) {
  EXPECT_THAT(cppOf(relationalJob(joinInto("optional<int32> k", "full", ""))),
              testing::ContainsRegex("out.a_k = .*has0.*in0.a_k.*in1.a_k"));
  EXPECT_THAT(cppOf(relationalJob(joinInto("optional<int32> x", "left", "x = B.k"))),
              HasSubstr("? in1.a_k : std::optional<std::int32_t>{}"));
}

TEST(KeyedJoins, RefuseWhatCannotWork) {
  const std::string join = "stream<int32 a> D = ", key = " { param partitionBy : k; ";
  expectRelationalErrors(
      {{join + "IntervalJoin(A; B)" + key + '}', R"(needs "lower" or "upper")"},
       {join + "WindowJoin(A; B)" + key + '}', "needs \"size\""},
       {join + "AsOfJoin(A; N)" + key + '}', "needs event time"},
       {join + "AsOfJoin(A; B) { param partitionBy : a; }", "gives no key for \"B\""},
       {join + "AsOfJoin(A; B) { param partitionBy : a, B.t; }", "the same types"},
       {join + "AsOfJoin(A; B)" + key + "match : random() > 0.5; }", "depend on tuples alone"},
       {join + "TableJoin(A; B)" + key + "kind : left; }", "add the attribute Change change"},
       {join + "TableJoin(A; C)" + key + '}', "add the attribute Change change"},
       {"(stream<A> D; stream<B> E) = AsOfJoin(A; B)" + key + '}', "late tuples of \"A\""}});
  EXPECT_THAT(errorsOf(relationalJob(join + "IntervalJoin(A; B)" + key + "lower : 2.0; }")),
              HasSubstr("is above its upper"));
  EXPECT_THAT(errorsOf(relationalJob(join + "AsOfJoin(A; B)" + key + "kind : full; }")),
              HasSubstr("takes inner, left, semi or anti"));
}

TEST(KeyedJoins, LeaveAStreamThatPartsBeforeThemInBatches) {
  EXPECT_THAT(cppOf(R"(composite Main { graph
    @eventTime(eventTimeAttribute = t) stream<timestamp t, int32 k> A = Beacon() {}
    stream<A> B = AsOfJoin(A as L; A as R) { param partitionBy : k; } })"),
              HasSubstr(R"(addOperator("A", weir::spl::Plan::none, false)"));
}

TEST(ChangingStreams, AreRefusedByPortsThatCannotTakeARowBack) {
  for (const char* invocation :
       {"Window(C) { param size : 1.0; }", "Aggregate(C) { window C : tumbling, count(2); }",
        "Sort(C) { window C : tumbling, count(2); param sortBy : k; }", "DeDuplicate(C) {}",
        "Join(A; C) { window A : sliding, count(1); C : sliding, count(1); }",
        "IntervalJoin(A; C) { param partitionBy : k; upper : 1.0; }",
        "WindowJoin(C; A) { param partitionBy : k; size : 1.0; }",
        "AsOfJoin(C; A) { param partitionBy : k; }", "LookupJoin(C; A) { param partitionBy : k; }",
        "TopN(C) { param count : 1; sortBy : n; size : 1.0; }", "Over(C) {}", "TimeSort(C) {}",
        "FirstRow(C) { param partitionBy : k; }", "LastRow(C) { param partitionBy : k; }"}) {
    expectRelationalErrors(
        {{std::string("stream<C> D = ") + invocation, "cannot take back a row"}});
  }
}

TEST(ChangingStreams, KeepTheirKindUnlessItIsRead) {
  expectRelationalErrors(
      {{"stream<int32 n> D = Functor(C) {}", "drops \"change\""},
       {"stream<int32 k> D = Union(A; C) {}", "drops \"change\""},
       {"(stream<C> D; stream<int32 n> E) = Functor(C) {}", "\"E\" drops"},
       {"stream<C, tuple<Change c>> D = Functor(C) { output D : c = change; }", "several"}});
  for (const char* operators :
       {"stream<int32 n> D = Functor(C) { param filter : change == insert; }",
        "stream<rstring op> D = Functor(C) { output D : op = (rstring)change; }",
        "stream<C> D = Filter(C) { param filter : change != retract && random() > 0.5; }",
        "stream<Change op, int32 n> D = Functor(C) { output D : op = change; }"
        "stream<int32 n> E = FinalTable(D) {}"}) {
    EXPECT_THAT(errorsOf(relationalJob(operators)), IsEmpty()) << operators;
  }
}

TEST(ChangingStreams, MustTakeARowBackAsItWasAdded) {
  const std::string table = "stream<C> E = Filter(D) {} stream<int32 n> F = FinalTable(E) {}";
  const std::string reads = "this reads \"change\"", varies = "may give another value";
  expectRelationalErrors(
      {{"stream<C> D = Filter(C) { param filter : change != retract; }" + table, reads},
       {"stream<C> D = Functor(C) { output D : n = (int32)change; }" + table, reads},
       {"stream<C> D = Functor(C) { output D : n = length((rstring)C); }" + table, "whole tuple"},
       {"stream<C> D = Functor(C) { output D : change = insert; }" + table, "another kind"},
       {"stream<C> D = Functor(C) { logic state : mutable int32 i; output D : n = i++; }" + table,
        varies},
       {"stream<C> D = GroupBy(C) { param partitionBy : change; }", reads},
       {"stream<C> D = GroupBy(C) { output D : change = insert; }", "sets \"change\" itself"},
       {"stream<C> D = TopN(C) { param count : 1; sortBy : n; output D : n = (int32)random(); }",
        varies}});
}

TEST(RelationalOperators, RefuseWhatCannotWork) {
  const std::string top = "stream<C> D = TopN(C) { param count : 1; ";
  expectRelationalErrors(
      {{"stream<A> D = GroupBy(A) {}", "must say what each tuple does"},
       {"stream<C> D = GroupBy(A) { output D : n = CountAll(); }", "needs a window"},
       {"stream<C> D = GroupBy(A) { output D : n = Sum((int32)random()); }", "argument of Sum"},
       {"stream<A> D = Over(A) { output D : a = A[1].a; }", "use Lag"},
       {"stream<A> D = Over(A) { output D : a = Lag(a, k)!; }", "known at compile time"},
       {"stream<A> D = Over(A) { param rows : 0; }", "1 row at least"},
       {"stream<A> D = Over(A) { param interval : 1.0; arrivalOrder : true; }", "together with"},
       {"(stream<N> D; stream<N> E) = Over(N) {}", "none is late here"},
       {"stream<N> D = TimeSort(N) {}", "needs event time"},
       {top + "sortBy : rank(); }", "by their own attributes"},
       {top + "sortBy : descending([n]); }", "have no order"},
       {top + "sortBy : n; output D : n = (int32)getSeconds(windowEnd()); }", "has no windows"},
       {"stream<A> D = TopN(A) { param count : 1; sortBy : a; size : 1.0; expiry : 1.0; }",
        "expiry"},
       {"stream<A> D = FinalTable(A) {}", "final already"},
       {"stream<C> D = Upserts(C) { param partitionBy : k; }", "of the type Upsert"}});
}

TEST(RelationalOperators, DefineTheirStateByWhatFeedsIt) {
  const auto definitionOf = [](const std::string& operators) {
    const std::string cpp = cppOf(relationalJob(operators));
    const std::size_t at = cpp.rfind(".define(");
    return cpp.substr(at, cpp.find('\n', at) - at);
  };
  EXPECT_THAT(definitionOf("stream<A> D = AsOfJoin(A; B) { param partitionBy : k; match : a < b; "
                           "output D : a = b; }"),
              AllOf(HasSubstr("match : (in0.a < in1.b), partitionBy : in0.k, in1.k"),
                    Not(HasSubstr("a = "))));
  EXPECT_THAT(definitionOf("stream<C> D = TopN(C) { param count : 1; sortBy : descending(n); "
                           "output D : n = n + k; }"),
              HasSubstr("n = (in0.n + in0.k), sortBy : descending(in0.n)"));
}

TEST(RelationalOperators, KeepARowAndItsRetractionInOneChannel) {
  const std::string cpp = cppOf(relationalJob("@parallel(width = 2) stream<C> D = Functor(C) {}"));
  EXPECT_THAT(cpp, AllOf(HasSubstr("hashWith(hash, in0.a_n)"),
                         Not(HasSubstr("hashWith(hash, in0.a_change)"))));
}

TEST(RelationalOperators, YieldTheirNamesToTheProgramsOwn) {
  EXPECT_THAT(errorsOf(R"(type Change = float64;
    composite TopN(output Out) { graph stream<Change c> Out = Beacon() { output Out : c = 1.5; } }
    composite Main { graph stream<Change c> A = TopN() {} })"),
              IsEmpty());
  EXPECT_THAT(cppOf("type Edit = enum { keep, delete }; composite Main { graph stream<int32 n> A = "
                    "Beacon() { output A : n = (int32)delete; } }"),
              HasSubstr("static_cast<std::int32_t>(1)"));
}

}  // namespace
}  // namespace weir::test
