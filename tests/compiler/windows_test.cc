// What the compiler refuses of the window and table operators, and which markers it keeps.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

using testing::HasSubstr;

std::string jobOf(const std::string& operators) {
  return "composite Main { graph @eventTime(eventTimeAttribute = t)\n"
         "stream<timestamp t, int32 n, list<int32> l> A = Beacon() {}\n"
         "stream<int64 m> B = Beacon() {}\n" +
         operators + "}";
}

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

/// Each case's clauses go after `head`.
void expectRefused(const std::string& head, const Cases& cases) {
  for (const auto& [clauses, message] : cases) {
    EXPECT_THAT(errorsOf(jobOf(head + " { " + clauses + " }")), HasSubstr(message)) << clauses;
  }
}

TEST(Aggregate, RefusesWhatItsWindowCannotDo) {
  expectRefused(
      "stream<int32 n> C = Aggregate(A)",
      {{"window A : tumbling, count(2), partitioned;", "a partitioned window needs a key"},
       {"window A : tumbling, count(2); param partitionBy : n;", "needs a partitioned window"},
       {"window A : tumbling, count(2); param aggregateIncompleteWindows : true;",
        "this one tumbles"},
       {"window A : sliding, count(2); param aggregateEvictedPartitions : true;",
        "tumbling windows"},
       {"window A : tumbling, time(1e10);", "at most 285 years"},
       {"window A : timeInterval, intervalDuration(0.0);", "intervalDuration must be positive"},
       {"window A : timeInterval, intervalDuration(1.0), discardAge(-1.0);", "discardAge must be"},
       {"window A : tumbling, count(2); output C : n = (int32)paneIndex();",
        "needs a timeInterval"},
       {"window A : tumbling, count(2); output C : n = Custom(true, true, n);",
        "only the second"}});
  expectRefused("stream<B> C = Aggregate(B)",
                {{"window B : timeInterval, intervalDuration(1.0);", "needs event time"}});
}

TEST(Sort, RefusesKeysAndWindowsThatGiveNoOrder) {
  expectRefused(
      "stream<A> C = Sort(A)",
      {{"window A : sliding, time(2.0); param sortBy : n;", "must be by count"},
       {"window A : sliding, count(4), count(2); param sortBy : n;", "must be count(1)"},
       {"window A : sliding, count(4); param sortBy : n; flushOnFinal : false;", "always emptied"},
       {"window A : tumbling, count(4); param sortBy : l;", "list<int32> have no order"},
       {"window A : tumbling, count(4); param sortBy : n; order : ascending, descending;",
        "\"order\" has 2 values"}});
  expectRefused("stream<B> C = Sort(A)", {{"window A : tumbling, count(4); param sortBy : n;",
                                           "must have the type of \"A\""}});
}

TEST(Join, RefusesPortsAndParametersThatDoNotSuitItsAlgorithm) {
  const std::string windows = "window A : sliding, count(1); B : sliding, count(1); param ";
  expectRefused(
      "stream<A> C = Join(A; B)",
      {{"window A : tumbling, count(1); B : sliding, count(1);", "must be sliding"},
       {windows + "equalityLHS : n;", "needs the parameter \"equalityRHS\""},
       {windows + "equalityLHS : n; equalityRHS : m;", "has int64, but \"equalityLHS\" has int32"},
       {windows + "defaultTupleRHS : {m = 1l};", "leftOuter or outer"},
       {windows + "algorithm : outer; defaultTupleRHS : {m = \"1\"};", "must be tuple<int64 m>"}});
  expectRefused("(stream<A> C; stream<A> D) = Join(A; B)",
                {{windows + "algorithm : outer;", "has 1 output or 3, not 2"},
                 {windows + "algorithm : rightOuter;", "the unmatched tuples of \"B\""}});
}

TEST(Window, RefusesParametersThatContradictEachOther) {
  expectRefused(
      "stream<int32 n> C = Window(A)",
      {{"param size : 1.0; gap : 1.0;", "cannot be given together"},
       {"param slide : 1.0;", "needs the parameter \"size\""},
       {"param size : 0.0;", "positive"},
       {"param size : 4.0; slide : 2.0; offset : 3.0;", "offset"},
       {"param days : 1; timeZone : \"Mars/Olympus\";", "Mars/Olympus"},
       {"param step : 1.0;", "needs the parameter \"size\""},
       {"param size : 4.0; step : 3.0;", "multiple of its step"},
       {"param size : 4.0; step : 2.0; slide : 2.0;", "cannot be given together"},
       {"param months : 1;", "needs the parameter \"timeZone\""},
       {"param months : 0; timeZone : \"UTC\";", "1 to 1200 months"},
       {"param offsetMonths : 1;", "needs the parameter \"months\""},
       {"output C : n = (int32)Percentile(n, 95.0);", "from 0 to 1, not 95"},
       {"output C : n = (int32)ApproxPercentile(n, (float64)n);", "cannot read a tuple"},
       {"param everyCount : 0;", "count must be positive"},
       {"param everyDelta : 1.0; deltaOf : t;", "must be a number, not timestamp"},
       {"param size : 1.0; emitEmpty : true; partitionBy : n;", "no key"},
       {"param lateEveryCount : 2;", "combine : earlyAndLate"},
       {R"(param trigger : "A(); B"; triggerHeader : "a.h";)", "the name of a C++ class"},
       {R"(param trigger : "A"; triggerHeader : "a.h\"\n#error";)", "the path of a header"}});
}

TEST(Tables, RefuseWhatNoFileCouldGive) {
  const std::string file = "param file : \"a\"; ";
  expectRefused("stream<int32 price> C = CsvSource()",
                {{file + R"(columns : {"prise" : "P"};)", "did you mean \"price\""},
                 {file + "separator : \"ab\";", "one ASCII character"},
                 {file + "timeZone : \"Berlin\";", "Berlin"},
                 {file + "output C : price = 1;", "can assign only LineNumber()"}});
  expectRefused("stream<optional<B> b> C = CsvSource()", {{file, "an optional tuple"}});
  expectRefused("(stream<B> C; stream<int32 line> D) = JsonSource()",
                {{file, "no attribute int32 line"}});
  expectRefused("(stream<B> C; stream<uint64 line> D) = JsonSource()",
                {{file + "badRows : fail;", "would stay empty"}});
  expectRefused("() as C = CsvSink(A)", {{file + "rollRows : 5;", "put {} in it"}});
}

TEST(WindowMarkers, AreLeftOutOnlyWhereNothingWouldNoticeThem) {
  const auto heard = [](const std::string& consumer) {
    const compiler::Compilation compilation(
        {{"job.spl",
          jobOf("stream<A> C = Aggregate(A) { window A : sliding, count(2); }\n"
                "stream<A> D = Filter(C) {}\n" +
                consumer),
          "/application"}},
        {.applicationFolder = "/application"});
    return compilation.program().value().invocations.at(2).outputs[0].markersHeard;
  };
  const std::string custom = "() as E = Custom(D) { logic onPunct D : ";
  EXPECT_FALSE(heard("() as E = FileSink(D) { param file : \"a\"; }"));
  EXPECT_FALSE(heard(custom + "{ if (currentPunct() == Sys.FinalMarker) println(1); } }"));
  EXPECT_TRUE(heard(custom + "if (currentPunct() == Sys.WindowMarker) println(1); }"));
  EXPECT_TRUE(heard(custom + "if (currentPunct() == Sys.FinalMarker) {} else println(1); }"));
  EXPECT_TRUE(heard("() as E = FileSink(D) { param file : \"a\"; writePunctuations : true; }"));
  EXPECT_TRUE(heard("() as E = CsvSink(D) { param file : \"{}\"; rollAtWindowMarker : true; }"));
  EXPECT_TRUE(heard("stream<A> E = Sort(D) { window D : tumbling, punct(); param sortBy : n; }"));
}

}  // namespace
}  // namespace weir::test
