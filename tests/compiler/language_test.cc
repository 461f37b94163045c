// What the compiler says of programs that are wrong.

#include <gmock/gmock.h>

#include "compiler/branches.h"
#include "compiler/compile.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string inHandler(const std::string& statements) {
  return "composite Main { graph stream<int32 n, rstring s> In = Beacon() {}\n"
         "stream<In> Out = Custom(In) { logic onTuple In : {\n" +
         statements + "\n} } }";
}

std::string inGraph(const std::string& invocations, const std::string& definitions = "") {
  return definitions + "composite Main { graph stream<int32 n, rstring s> In = Beacon() {}\n" +
         invocations + " }";
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

std::size_t errorCountOf(const std::string& text) {
  const std::string errors = errorsOf(text);
  std::size_t count = 0;
  for (std::size_t at = 0; (at = errors.find("error: ", at)) != std::string::npos; ++at) ++count;
  return count;
}

using Mistakes = std::vector<std::pair<std::string, std::string>>;

/// Each program has that one error, and no other follows from it.
void expectOneErrorEach(const Mistakes& cases,
                        const std::function<std::string(const std::string&)>& wrap) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(errorsOf(wrap(text)), HasSubstr(message)) << text;
    EXPECT_EQ(errorCountOf(wrap(text)), 1U) << errorsOf(wrap(text));
  }
}

TEST(Messages, ShowThePlaceTheLineACaretAndAFix) {
  EXPECT_EQ(errorsOf(inHandler("\trstring t = \"é\"; int32 total = 0; println(totl);")),
            "job.spl:3:44: error: nothing here is called \"totl\"\n"
            "  3 |  rstring t = \"é\"; int32 total = 0; println(totl);\n"
            "    |                                            ^~~~\n"
            "  fix: did you mean \"total\"?\n");
  EXPECT_THAT(errorsOf(inHandler("x = \"\x1b[2J\";")), Not(HasSubstr("\x1b")));
}

TEST(Messages, ComeSeveralToARun) {
  EXPECT_EQ(errorCountOf(inHandler("int32 a = ;\nn = (1;\nn = 2\nn = 3;")), 3U);
  const std::string text = inGraph(R"(
    stream<In> A = Functor(In) { output A : n = 1.0; }
    stream<In> B = Union(In; In) {}
    stream<In> C = Aggregate(B) { window B : tumbling, punct(); }
    @consistent(trigger = periodic, period = 1.0) @autonomous stream<In> D = Beacon() {})");
  EXPECT_THAT(
      errorsOf(text),
      AllOf(HasSubstr("job.spl:3:49: error: \"n\" must be int32, but this is float64"),
            HasSubstr("job.spl:5:20: error: input 0 of \"C\" expects window punctuation"),
            HasSubstr("job.spl:6:78: error: \"D\" cannot both start a region and be autonomous")));
  EXPECT_THAT(errorsOf(inHandler(repeated("missing;", 200))), HasSubstr("There are more"));
}

TEST(Statements, AreRefusedForOneClearReason) {
  expectOneErrorEach({{"n = 1\nn = 2;", "a semicolon is missing"},
                      {"int32 window = 1;", "\"window\" is a keyword"},
                      {R"(rstring t = "a\qb";)", "not an escape"},
                      {"for (int32 i = 0; i < 3; i++) {}", "range(n)"},
                      {"n = int32(1.0);", "write a cast as (int32)value"},
                      {"n = 2147483648;", "out of the range of int32"},
                      {"uint8 b = 256ub;", "out of the range of uint8"},
                      {"int8 b = 200b;", "a u before it drops the sign"},
                      {"optional<int32> o = 1; n = o + 1;", "take optional<int32> and int32"},
                      {"n = len([1]);", "write size for a collection"},
                      {"n = quux(1);", "give its folder with -t"},
                      {"n = 010;", "no octal"},
                      {"n = 1xy;", "is not a number"},
                      {"n = n + 1l;", "cast one, as with (int64)"},
                      {"s = s + n;", "cast the other operand with (rstring)"},
                      {"if (n) {}", "compare it with zero"},
                      {"n = (int32)true;", "boolean cannot be cast to int32"},
                      {"int32 c = 1; c++;", "declare it mutable"},
                      {"int32 c;", "is constant, but has no value"},
                      {"int32 c = 1, c = 2;", "already declared"},
                      {"s[0] = \"a\";", "a part of a string cannot be changed"},
                      {"In[1].n = 1;", "cannot be changed"},
                      {"n = In[n].n;", "history is reached by a constant"},
                      {"double d = 1.0;", "write float64"},
                      {"println([1, 2.0]);", "must have one type"},
                      {"println([]);", "does not take ([])"},
                      {"s = (rstring)null;", "null cannot be cast"},
                      {"optional<int32> o = 1; n = o;", "unwrap it"},
                      {"submit({s = \"\", n = 1}, Out);", "in the order of the type"},
                      {"submit({n = 1}, Out);", "give the attribute \"s\" too"},
                      {"submit(In, In);", "has no output \"In\""},
                      {"submit(In, 1u);", "a number below 1"},
                      {"println(currentPunct());", "belongs in onPunct"},
                      {"println(Sys.FinalMarkr);", "has no enumerator"},
                      {"println(lenght(s));", "did you mean \"length\"?"},
                      {"appendM([1], 2);", "not a variable"},
                      {"for (rstring v in [1]) {}", "the loop gives int32"},
                      {"break;", "in no loop"},
                      {"return 1;", "no value can be returned"},
                      {"println(getCompileTimeValue(\"k\"));", "add k=VALUE"}},
                     inHandler);
}

TEST(Invocations, AreRefusedForOneClearReason) {
  const std::string definitions =
      "composite Pass(input I; output O) { param expression<int32> $k; graph stream<I> O = "
      "Functor(I) { output O : n = $k; } }"
      "composite Loop(input I) { graph () as Again = Loop(I) {} } type Self = list<Self>;";
  expectOneErrorEach(
      {{"stream<In> A = Functr(In) {}", "did you mean \"Functor\"?"},
       {"stream<In> A = Filter(Inn) {}", "there is no stream \"Inn\""},
       {"stream<In> A = Filter(In; In) {}", "Filter has 1 input, but is given 2"},
       {"stream<In> A = Filter(In) { param filtre : true; }", "did you mean \"filter\"?"},
       {"stream<In> A = Filter(In) { param filter : n; }", "must be boolean"},
       {"stream<In> A = Throttle(In) { param rate : (float64)n; }", "there is none in hand here"},
       {"stream<In> A = Throttle(In) {}", "needs the parameter \"rate\""},
       {"stream<int32 m> A = Functor(In) {}", "nothing is assigned to \"m\""},
       {"stream<In> A = Functor(In) { logic onTuple In : n++; }",
        "only Custom may change its input"},
       {"stream<In> A = Functor(In) { window In : tumbling, count(1); }", "takes no window"},
       {"stream<In> A = Aggregate(In) { window In : sliding, punct(); }", "only a tumbling window"},
       {"stream<In> A = Aggregate(In) { window In : tumbling, delta(s, 1); }",
        "a number or a timestamp"},
       {"stream<In> A = Functor(In) { output A : n = 1; s = \"\"; }", "put commas between"},
       {"stream<In> A = Aggregate(In) { window In : tumbling, count(1); output A : n = Avg(n); }",
        "did you mean \"Average\"?"},
       {"stream<In> A = Aggregate(In) { window In : tumbling, count(1); output A : n = sum(n); }",
        "did you mean \"Sum\"?"},
       {"stream<In> A = Aggregate(In) { window In : tumbling, count(1); output A : n = "
        "Max(Sum(n)); }",
        "outside any other"},
       {"@eventTime(eventTimeAttribute = a.t) stream<tuple<int64 t> a> A = Beacon() {}",
        "must be a plain name"},
       {"@eventTime(eventTimeAttribute = [n]) stream<In> A = Beacon() {}", "must be a plain name"},
       {"stream<In> In = Beacon() {}", "there is already a stream"},
       {"stream<A> A = Beacon() {}", "in terms of itself"},
       {"stream<Self x> A = Beacon() {}", "in terms of itself"},
       {"stream<int8 b> A = Beacon() {} () as B = Custom(In, A) {}", "ports of their own"},
       {"stream<In> A = Pass(In) {}", "needs the parameter \"k\""},
       {"stream<In> A = Pass(In) { param k : \"x\"; }", "the parameter $k must be int32"},
       {"stream<int8 b> A = Pass(In) { param k : 1; }", "this is declared as tuple<int8 b>"},
       {"() as A = Loop(In) {}", "invokes itself"},
       {"() as A = Custom(In) { config placment : x; }", "did you mean \"placement\"?"},
       {"@paralel(width = 2) () as A = Custom(In) {}", "did you mean \"parallel\"?"},
       {"@parallel(width = 2, partitionBy = [{port = In, attributes = [m]}]) () as A = Custom(In) "
        "{}",
        "no attribute \"m\""},
       {"@consistent(trigger = periodic) stream<In> A = Beacon() {}", "needs a period"},
       {"@eventTime(eventTimeAttribute = s) stream<In> A = Beacon() {}",
        "event time must be a timestamp"},
       {"stream<In> A = Aggregate(In) { window In : timeInterval, intervalDuration(1.0); }",
        "put @eventTime"},
       {"@parallel(width = 1) stream<In> P = Filter(In) {} stream<In> A = Aggregate(P) { window P "
        ": tumbling, punct(); }",
        "the parallel channels of P"},
       {"@consistent(trigger = periodic, period = 1.0) stream<In> A = Beacon() {} () as B = "
        "Custom(In, A) {}",
        "outside it"}},
      [&](const std::string& text) { return inGraph(text, definitions); });
}

TEST(Parameters, ADefaultTupleTakesItsPortsType) {
  EXPECT_EQ(errorsOf(inGraph(R"(
    stream<optional<int32> o, list<int8> l> A = FileSource() { param file : "a"; defaultTuple : {o = null, l = []}; }
    stream<In, A> B = Join(In; A) {
      window In : sliding, count(1); A : sliding, count(1);
      param algorithm : outer; defaultTupleLHS : {}; defaultTupleRHS : {o = 5, l = []};
    })")),
            "");
}

TEST(Branches, MeetOnlyOnOneThreadAndWhereOrderShows) {
  const auto forks = [](const std::string& invocations, const std::vector<bool>& prints = {}) {
    const compiler::Compilation compilation({{"job.spl", inGraph(invocations), "/application"}},
                                            {.applicationFolder = "/application"});
    return compiler::findForks(compilation.program().value(), prints);
  };
  const std::string line = "stream<In> A = Filter(In) {} stream<In> B = Filter(A) {} ";
  EXPECT_EQ(forks(line + "() as C = Custom(A; B) {}"), (std::vector{false, true, false, false}));
  EXPECT_EQ(forks(line + "() as C = Custom(B) {}", {false, true, false, true}),
            (std::vector{false, true, false, false}));
  EXPECT_EQ(forks(line + "() as C = Custom(In) {}", {false, false, true, true}),
            (std::vector{true, false, false, false}));
  const auto meet = [&](const std::string& invocations) {
    return std::ranges::count(forks(invocations), true) > 0;
  };
  EXPECT_TRUE(meet("stream<In> A = Filter(In) {} () as B = Custom(In; A) {}"));
  EXPECT_TRUE(meet("(stream<In> A; stream<In> B) = Filter(In) {} () as C = Custom(A, B) {}"));
  EXPECT_TRUE(meet("stream<In> A = Filter(In) {} stream<In> B = Pair(In, A; A) {}"));
  EXPECT_FALSE(meet("() as A = Custom(In) {} () as B = Custom(In) {}"));
  EXPECT_FALSE(
      meet("stream<In> A = Beacon() {} () as B = Custom(In; A) {} () as C = Custom(In) {}"));
  EXPECT_FALSE(meet("stream<In> A = Filter(In) {} stream<In> B = Pair(In; A) {}"));
  EXPECT_FALSE(
      meet("@parallel(width = 2) stream<In> A = Filter(In) {} () as B = Custom(In; A) {}"));
  EXPECT_FALSE(
      meet("(stream<In> A; stream<In> B) = ThreadedSplit(In) { param bufferSize : 1u; } () as C = "
           "Custom(A, B) {}"));
}

TEST(Scope, AStreamHidesATypeExceptInItsOwnDefinition) {
  EXPECT_EQ(errorsOf(inGraph("stream<In> A = Filter(In) {} stream<Row> Row = Beacon() {}",
                             "type In = list<int32>; type Row = int32 x;")),
            "");
}

TEST(Scope, WhatIsLeftOutIsRefusedByName) {
  expectOneErrorEach(
      {{"stream<decimal64 d> A = Beacon() {}",
        "job.spl:2:8: error: the type decimal64 is not supported"},
       {"stream<complex32 c> A = Beacon() {}", "the type complex32 is not supported"},
       {"stream<xml<\"s\"> x> A = Beacon() {}", "the type xml is not supported"},
       {"stream<float64 d> A = Beacon() { output A : d = 1.0d; }",
        "the decimal types are not supported"},
       {"stream<In> A = Import() {}", "\"Import\" is an operator that joins jobs"},
       {"() as A = Export(In) {}", "\"Export\" is an operator that joins jobs"},
       {"() as A = JavaOp(In) {}", "a Java operator"}},
      [](const std::string& text) { return inGraph(text); });
  EXPECT_THAT(errorsOf("<% print 1; %>"), HasSubstr("mixed-mode Perl is not supported"));
  EXPECT_THAT(errorsOf("use lib::*;" + inGraph("() as A = Send(In) {}"),
                       {.unsupported = {{"lib::Send", "a Java operator"}}}),
              HasSubstr("\"Send\" is a Java operator, which is not supported"));
}

TEST(Limits, DeepOrEndlessProgramsAreRefused) {
  const int depth = 20'000;
  for (const std::string& statement :
       {"n = " + repeated("(", depth) + "1" + repeated(")", depth) + ";",
        "n = " + repeated("- ", depth) + "1;", repeated("{", depth) + repeated("}", depth),
        repeated("if (true) ", depth) + ";", "println(" + repeated("[", depth) + ");",
        "mutable " + repeated("list<", depth) + "int32" + repeated(">", depth) + " l;",
        repeated("if (true) {} else ", depth) + ";"}) {
    EXPECT_THAT(errorsOf(inHandler(statement)), HasSubstr("nested more than 200 levels deep"));
  }
  EXPECT_THAT(errorsOf(inHandler("n = 1" + repeated(" + n", depth) + ";")),
              HasSubstr("chains more than 800"));
  EXPECT_EQ(errorsOf(inHandler("s = s" + repeated(" + s", 700) + ";" +
                               repeated("if (n == 1) {} else ", 700) + ";")),
            "");

  std::string types = "type T0 = int32 a;",
              composites = "composite C0 { graph () as A = Custom() {} }";
  for (int i = 1; i <= 40; ++i) {
    const std::string own = std::to_string(i), inner = std::to_string(i - 1);
    types += "type T" + own + " = T" + inner + " a, T" + inner + " b;";
    composites += "composite C" + own + " { graph () as A = C" + inner + "() {} () as B = C" +
                  inner + "() {} }";
  }
  EXPECT_THAT(errorsOf(inGraph("stream<T40> A = Beacon() {}", types)),
              HasSubstr("this type is too large"));
  EXPECT_THAT(errorsOf(composites), HasSubstr("more than 5000 operators"));
  EXPECT_THAT(errorsOf("composite Main { param expression $a : $a + 1; graph stream<int32 n> A = "
                       "Beacon() { output A : n = $a; } }"),
              HasSubstr("expands without end"));
}

TEST(Files, OnlyWhatTheMainCompositeUsesMustBeRight) {
  const auto errorsWith = [](const std::string& main, const std::string& chosen = "") {
    const compiler::Compilation compilation(
        {{"main.spl", main, "/job"},
         {"lib.spl",
          "namespace a.lib; public int32 one() { return 1; } int32 bad() { return \"\"; }", "/lib"},
         {"broken.spl", "int32 two() { return 2 }", "/job"}},
        {.main = chosen, .mainSource = "main.spl", .applicationFolder = "/job"});
    return compilation.diagnostics().render();
  };
  EXPECT_EQ(errorsWith("use a.lib::one;" + inHandler("n = one() + a.lib::one();")), "");
  EXPECT_THAT(errorsWith(inHandler("n = one();")), HasSubstr("add \"use a.lib::one;\""));
  EXPECT_THAT(errorsWith(inHandler("n = a.lib::bad();")),
              HasSubstr("lib.spl:1:72: error: the result must be int32"));
  EXPECT_THAT(errorsWith(inHandler("n = two();")),
              HasSubstr("broken.spl:1:24: error: expected \";\""));
  const std::string two = inHandler("") + "composite Other { graph () as A = Custom() {} }";
  EXPECT_THAT(errorsWith(two), HasSubstr("choose Main or Other with -M"));
  EXPECT_EQ(errorsWith(two, "Other"), "");
}

TEST(Configs, AreNotIgnoredInSilence) {
  const auto said = [](const std::string& config) {
    return errorsOf(inGraph("() as A = Custom(In) { config " + config + "; }"));
  };
  EXPECT_THAT(said("checkpoint : operatorDriven"),
              AllOf(HasSubstr("warning: "), HasSubstr("no effect")));
  EXPECT_THAT(said("tracing : debgu"), AllOf(HasSubstr("error: "), HasSubstr("no trace level")));
  EXPECT_EQ(said("tracing : debug"), "");
  EXPECT_THAT(cppOf(inGraph("config tracing : off;")), HasSubstr("Level::Off"));
}

}  // namespace
}  // namespace weir::test
