// What identifies an operator's state, and how a parallel region keeps a key's tuples together.

#include <gmock/gmock.h>

#include <regex>

#include "compiler/compile.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string programOf(const std::string& operators, const std::string& before = "") {
  return before + R"(
    composite Main { graph
      @eventTime(eventTimeAttribute = t) stream<timestamp t, timestamp u, rstring k, rstring j, int32 a, int32 b> In = Beacon() {}
      )" +
         operators + "}";
}

/// The lines of C++ by which the operators define their state.
std::string definitionsOf(const std::string& program) {
  std::string lines;
  const std::string cpp = cppOf(program);
  for (std::size_t at = 0; (at = cpp.find(".define(", at)) != std::string::npos; ++at) {
    lines += cpp.substr(at, cpp.find('\n', at) - at);
  }
  return lines;
}

/// `text` has one choice, as in "Sum(<<a|b>>)". Returns whether the two agree.
bool agree(const std::string& text) {
  const std::regex choice("<<(.*)\\|(.*)>>");
  return definitionsOf(std::regex_replace(text, choice, "$1")) ==
         definitionsOf(std::regex_replace(text, choice, "$2"));
}

std::string windowWith(const std::string& clauses, const std::string& before = "") {
  return programOf("stream<int32 n> W = Window(In) { " + clauses + " }", before);
}

TEST(StateDefinition, ChangesWithEachExpressionThatFeedsTheState) {
  for (const std::string& program : {
           windowWith("output W : n = Sum(<<a|b>> * 2);"),
           windowWith("output W : n = Sum(a * <<2|3>>);"),
           windowWith("param partitionBy : lower(<<k|j>>); output W : n = Count();"),
           windowWith("param gap : (float64)<<a|b>>; output W : n = Count();"),
           windowWith("param everyDelta : 1.0; deltaOf : <<a|b>>; output W : n = Count();"),
           windowWith("logic state : int32 f = <<2|3>>; output W : n = Sum(a * f);"),
           windowWith("output W : n = Sum(f(a));",
                      "int32 g(int32 x) { return x <<+|->> 1; } int32 f(int32 x) { return g(x); }"),
           programOf("stream<int32 n> W = Aggregate(In) { window In : tumbling, delta(<<a|b>>, 1); "
                     "output W : n = Count(); }"),
           programOf("stream<int32 n> W = Aggregate(In) { window In : tumbling, count(2); param "
                     "groupBy : <<a|b>> + 1; output W : n = Count(); }"),
           programOf("stream<In> S = Sort(In) { window In : tumbling, count(2); param sortBy : "
                     "<<a|b>>; }"),
           programOf("stream<In> D = DeDuplicate(In) { param key : <<k|j>>; }"),
           programOf("stream<In> D = DeDuplicate(In) { <<|param key : In;>> }"),
           programOf("stream<In> P = Pair(In as L; In as R) { param partitionByLHS : L.k; "
                     "partitionByRHS : R.<<k|j>>; }"),
           programOf("stream<In> J = Join(In as L; In as R) { window L : sliding, count(1); R : "
                     "sliding, count(1); param equalityLHS : L.<<k|j>>; equalityRHS : R.k; }"),
           programOf("@eventTime(eventTimeAttribute = <<t|u>>) stream<In> F = Functor(In) {}"),
           programOf("@parallel(width = 2, partitionBy = [{port = In, attributes = [<<k|j>>]}]) () "
                     "as C = Custom(In) { logic state : mutable int32 n; }"),
       }) {
    EXPECT_FALSE(agree(program)) << program;
  }
  EXPECT_THAT(
      definitionsOf(windowWith(R"(output W : n = Sum(a * (int32)getSubmissionTimeValue("f"));)")),
      HasSubstr(R"(describeValues({"f"}))"));
}

TEST(StateDefinition, StaysAsItIsUnderChangesThatLeaveTheStatesMeaning) {
  for (const std::string& program : {
           windowWith("output W : n = Sum(<<a*2|((In.a) * (1 + 1))>>);"),
           windowWith("output W : n = Sum(a * 2) + <<1|2>>;"),
           windowWith("logic state : int32 f = 2; output W : n = Sum(a * <<f|2>>);"),
           windowWith("output W : n = Sum(f(a));",
                      "int32 f(int32 <<x) { return x|y) { return y>>; }"),
           programOf("stream<In> F = Filter(In) { param filter : <<a|b>> > 0; }"),
           programOf("stream<In> D = DeDuplicate(In) { param key : k; timeOut : <<1.0|2.0>>; }"),
       }) {
    EXPECT_TRUE(agree(program)) << program;
  }
}

std::string customWith(const std::string& body, const std::string& before = "") {
  return programOf(
      "stream<int32 n> C = Custom(In) { logic state : { mutable int32 s; mutable map<rstring, "
      "int32> m; } onTuple In : { " +
          body + " } }",
      before);
}

/// The three hashes of what writes the variable `s`.
std::vector<std::string> hashesOf(const std::string& variables, const std::string& body) {
  const std::string text =
      definitionsOf(programOf("() as C = Custom(In) { logic state : { " + variables +
                              " } onTuple In : { " + body + " } }"));
  std::smatch found;
  EXPECT_TRUE(std::regex_search(text, found, std::regex(R"( s=(\d+)\.(\d+)\.(\d+))"))) << text;
  return {found[1], found[2], found[3]};
}

TEST(StateDefinition, OfOneVariableOutlastsChangesToOthersAndLooselyItsWidening) {
  const auto before = hashesOf("mutable int32 s;", "int32 x = a * 2; s += x;");
  EXPECT_EQ(hashesOf("mutable int32 n; mutable int32 s;",
                     "int32 y = b; n += y + s; int32 x = a * 2; s += x;"),
            before);
  EXPECT_THAT(hashesOf("mutable int64 s;", "int64 x = (int64)a * 2l; s += x;"),
              testing::ElementsAre(Not(before[0]), before[1], before[2]));
  EXPECT_THAT(hashesOf("mutable int64 s;", "int64 x = (int64)b * 2l; s += x;"),
              testing::ElementsAre(Not(before[0]), Not(before[1]), before[2]));
}

TEST(StateDefinition, ChangesWithWhatWritesAStateVariable) {
  for (
      const std::string& program : {
          windowWith("logic state : mutable int32 x; onTuple In : x = <<a|b>> * 2; output W : n = "
                     "Sum(x);"),
          programOf("stream<int32 n> F = Functor(In) { logic state : mutable int32 x; output F : "
                    "n = <<x++|x-->>; }"),
          programOf("() as C = Custom(In) { logic state : mutable int32 x; onPunct In : x = "
                    "<<0|1>>; }"),
          programOf("() as C = Custom() { logic state : mutable int32 x; onProcess : while (x < "
                    "9) x += <<1|2>>; }"),
          customWith("s += <<a|b>>;"),
          customWith("<<|s += a;>>"),
          customWith("m[<<k|j>>] = 1;"),
          customWith("insertM(m, <<k|j>>, 1);"),
          customWith("if (<<a|b>> > 0) s++;"),
          customWith("if (a > 0) <<|{} else>> s++;"),
          customWith("if (<<a|b>> > 0) return; s++;"),
          customWith("int32 x = <<a|b>>; int32 y = x; s += y;"),
          customWith("a = <<1|2>>; s += a;"),
          customWith("mutable int32 x = 0; for (int32 i in range(3)) { s += x; x = <<a|b>>; }"),
          customWith("for (int32 i in range(3)) { s += i; if (i == <<a|b>>) break; }"),
          customWith("for (int32 i in range(3)) { if (i == <<a|b>>) continue; s += i; }"),
          customWith("submit({n = <<a|b>> > 0 ? s++ : 0}, C);"),
          customWith("f(s);", "void f(mutable int32 x) { x += <<1|2>>; }"),
          programOf(
              R"(stream<int32 a> S = CsvSource() { param file : "f"; <<|columns : {"a" : "b"};>> })"),
      }) {
    EXPECT_FALSE(agree(program)) << program;
  }
}

TEST(StateDefinition, IgnoresWhatIsOnlyPrintedOrSubmitted) {
  for (const std::string& program : {
           customWith("<<|println(In);>> s += a;"),
           customWith("s += a; <<|if (b > 0) { int32 x = s; println(x); }>>"),
           customWith("if (a > 0) <<s++;|{ s++; println(s); } else println(a);>>"),
           customWith("s += a; submit({n = s + <<a|b>>}, C);"),
           customWith("submit({n = s++ + <<a|b>>}, C);"),
           customWith("s += a; if (s < <<1|2>>) return; submit({n = s}, C);"),
           customWith("mutable int32 x = a; s += x; x *= <<2|3>>; submit({n = x}, C);"),
           customWith("int32 <<x = a; s += x|y = a; s += y>>;"),
           customWith("f(s);", "void f(mutable int32 x) { x++; <<|println(x);>> }"),
           programOf("() as C = Custom() { logic state : mutable int32 x; onProcess : while (x < "
                     "<<9|99>>) x++; }"),
       }) {
    EXPECT_TRUE(agree(program)) << program;
  }
}

const std::string keyedWindow =
    "Window(In) { param partitionBy : k; size : 1.0; output W : n = Count(); }";

TEST(ParallelRouting, FollowsAWindowsKeyBackThroughItsComposite) {
  const std::string program =
      programOf("@parallel(width = 2) stream<int32 n> W = Counts(In) {}", R"(
    composite Counts(input Rows; output W) { graph
      stream<Rows> Some = Filter(Rows) { param filter : a > 0; }
      stream<rstring k, float64 r> In = Functor(Some) { output In : k = lower(j), r = random(); }
      stream<int32 n> W = Window(In) { param partitionBy : k, r; output W : n = Count(); }
    })");
  EXPECT_THAT(errorsOf(program), IsEmpty());
  EXPECT_THAT(definitionsOf(program), HasSubstr("channels by (lower(in0.j))"));
}

TEST(ParallelRouting, GivesOneChannelEveryTupleWhereNoKeyIsKnown) {
  EXPECT_THAT(
      errorsOf(programOf(
          "@parallel(width = 2) stream<int32 n> W = Window(In) { output W : n = Count(); }")),
      HasSubstr("warning: one channel of \"W\" gets every tuple"));
}

TEST(ParallelRouting, WarnsWhereAKeyMayBeSplit) {
  const auto warningsOf = [](const std::string& routing, const std::string& op) {
    return errorsOf(programOf("@parallel(width = 2" + routing + ") stream<int32 n> W = " + op));
  };
  const std::string byK = ", partitionBy = [{port = In, attributes = [k]}]",
                    byJ = ", partitionBy = [{port = In, attributes = [k, j]}]";
  const std::string aggregate =
      "Aggregate(In) { window In : tumbling, count(2), partitioned; param partitionBy : k; output "
      "W : n = Count(); }";
  const auto warns = HasSubstr("may reach several channels");
  EXPECT_THAT(warningsOf("", aggregate), warns);
  EXPECT_THAT(warningsOf(byJ, aggregate), warns);
  EXPECT_THAT(warningsOf(byJ, keyedWindow), warns);
  EXPECT_THAT(
      warningsOf(byK, aggregate) + warningsOf(byK, keyedWindow) + warningsOf("", keyedWindow),
      IsEmpty());
}

TEST(ParallelRouting, SendsEqualTuplesToOneDeDuplicate) {
  const std::string program = programOf("@parallel(width = 2) stream<In> D = DeDuplicate(In) {}");
  EXPECT_THAT(errorsOf(program), IsEmpty());
  EXPECT_THAT(definitionsOf(program),
              HasSubstr("channels by (in0.a, in0.b, in0.j, in0.k, in0.t, in0.u)"));
}

TEST(ParallelRouting, WarnsOfAWindowWithNoKeyThatGetsTuplesInTurn) {
  const auto warningsOf = [](const std::string& routing) {
    return errorsOf(programOf("@parallel(width = 2" + routing +
                              ") stream<int32 n> W = Aggregate(In) { window In : tumbling, "
                              "count(2); output W : n = Count(); }"));
  };
  EXPECT_THAT(warningsOf(""), HasSubstr("only a part of the tuples"));
  EXPECT_THAT(warningsOf(", partitionBy = [{port = In, attributes = [k]}]"), IsEmpty());
}

TEST(Means, OfIntegersInWindowAreNotCutOnTheWayToAFloatOrText) {
  const auto errorsFor = [](const std::string& type, const std::string& value) {
    return errorsOf(
        programOf("stream<" + type + " m> W = Window(In) { output W : m = " + value + "; }"));
  };
  for (const auto& [type, value] : {std::pair("float64", "Average(a) * 100"),
                                    {"float64", "(float64)(Average(a) * 100)"},
                                    {"float64", "(float64)(Count() > 0 ? Average(a) : 0)"},
                                    {"float64", "(float64)abs(Average(a))"},
                                    {"list<float64>", "(list<float64>)[Average(a)]"},
                                    {"rstring", "(rstring)Average(a)"}}) {
    EXPECT_THAT(errorsFor(type, value),
                AllOf(HasSubstr("error"), HasSubstr("as in Average((float64)x)")))
        << value;
  }
  for (const auto& [type, value] : {std::pair("float64", "(float64)Average(a) * 100.0"),
                                    {"float64", "(float64)(Average(a) > 0 ? 1 : 0)"},
                                    {"float32", "(float32)(Average((float64)a) * 100.0)"},
                                    {"int64", "(int64)(Average(a) * 100)"},
                                    {"rstring", "(rstring)(int32)Average(a)"}}) {
    EXPECT_THAT(errorsFor(type, value), IsEmpty()) << value;
  }
}

TEST(LikelyTime, IsTheSourcesAttributeThatTheEventTimeComesFrom) {
  const auto noteFor = [](const std::string& attributes) {
    const std::string cpp = cppOf("composite Main { graph stream<" + attributes + R"(> In =
        CsvSource() { param file : "*.csv"; }
      stream<timestamp at> C = Custom(In) {}
      @eventTime(eventTimeAttribute = t) stream<timestamp t> F = Functor(C) { output F : t = at; }
    })");
    const std::size_t at = cpp.find(".likelyTime");
    return at == std::string::npos ? "" : cpp.substr(at, cpp.find('\n', at) - at);
  };
  EXPECT_THAT(noteFor("timestamp t, timestamp at"), testing::ContainsRegex("tuple\\.\\w*at"));
  EXPECT_EQ(noteFor("timestamp t, rstring at"), "");
}

TEST(Means, OfIntegersInAggregateAreToldToCastTheirArgument) {
  const auto errorsFor = [](const std::string& value) {
    return errorsOf(programOf(
        "stream<float64 m> A = Aggregate(In) { window In : tumbling, count(2); output A : m = " +
        value + "; }"));
  };
  const auto advises = HasSubstr("fix: cast its argument, as in Average((float64)x)");
  EXPECT_THAT(errorsFor("Average(a)"), AllOf(HasSubstr("error"), advises));
  EXPECT_THAT(errorsFor("(float64)Average(a)"), AllOf(HasSubstr("warning"), advises));
  EXPECT_THAT(errorsFor("Average((float64)a)"), IsEmpty());
}

TEST(Custom, IsALiveSourceOnlyIfItsLoopMayBeEndless) {
  const auto ends = [](const std::string& loop) {
    const std::string cpp = cppOf(
        "composite Main { graph stream<int32 n> S = Custom() { logic state : { mutable int32 i = "
        "0; "
        "mutable list<int32> left = [1]; } onProcess : { " +
        loop + " } } }");
    // The last of the traits is `processEnds`.
    return cpp.find(", true}) {}") != std::string::npos;
  };
  for (const char* loop :
       {"while (i < 10) submit({n = i++}, S);", "while (size(left) > 0) clearM(left);",
        "while (random() < 0.5) {}", "for (int32 n in left) {}"}) {
    EXPECT_TRUE(ends(loop)) << loop;
  }
  for (const char* loop :
       {"while (true) i++;", "while (i < 10 && !isShutdown()) i++;",
        "while (i < 10) submit({n = i}, S);", "while (i++ < 10) { while (true) {} }"}) {
    EXPECT_FALSE(ends(loop)) << loop;
  }
}

TEST(Window, RefusesTriggersThatWouldHaveNoEffect) {
  for (const char* parameters :
       {"combine : allOf; everyCount : 2;", "onTime : false; flushOnCleanup : false;",
        "combine : earlyAndLate; lateness : 0.0; lateEveryCount : 2;"}) {
    EXPECT_THAT(errorsOf(windowWith(std::string("param size : 1.0; ") + parameters +
                                    " output W : n = Count();")),
                HasSubstr("\" needs "));
  }
}

TEST(Window, ListsItsOutputFunctionsForOneThatItLacks) {
  EXPECT_THAT(errorsOf(windowWith("output W : n = Kurtosis(a);")),
              AllOf(HasSubstr("the output functions of Window are Any, ApproxCountDistinct"),
                    Not(HasSubstr("belongs in"))));
}

}  // namespace
}  // namespace weir::test
