// Which files make a program, and `weir graph`.

#include <sys/stat.h>

#include "cli/shell.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string jobPrinting(const std::string& value, const std::string& name = "Main") {
  return "composite " + name + " { graph () as A = Custom() { logic onProcess : println(" + value +
         "); } }\n";
}

std::string jobInvoking(const std::string& op) {
  return "composite Main { graph () as A = " + op + "() {} }\n";
}

using Sources = Shell;

TEST_F(Sources, AFilesNamespaceLeadsToItsApplication) {
  dir.write("app/my/jobs/job.spl",
            "namespace my.jobs; use my.util::*;" + jobPrinting("a() + b() + c()"));
  dir.write("app/my/jobs/a.spl", "namespace my.jobs; int32 a() { return 1; }");
  dir.write("app/my.util/b.spl", "namespace my.util; public int32 b() { return deep::d(); }");
  dir.write("app/my/util/c.spl", "namespace my.util; public int32 c() { return 3; }");
  dir.write("app/deep/d.spl", "namespace deep; public int32 d() { return 4; }");
  EXPECT_THAT(weir({"check", "app/my/jobs/job.spl"}), prints(""));
  EXPECT_THAT(weir({"check", "app", "-M", "my.jobs::Main"}), prints(""));
  EXPECT_THAT(Process(weirWith({"check"}), dir.path("app"), environment).wait(), prints(""));

  dir.write("app/deep/d.spl", "namespace deep;\npublic int32 d() { return \"4\"; }");
  EXPECT_THAT(weir({"check", "app/my/jobs/job.spl"}), ends(2, "app/deep/d.spl:2:"));
}

TEST_F(Sources, UnrelatedNeighboursDoNoHarm) {
  dir.write("job.spl", R"(
    type T = int32 x;
    int32 f() { return 1; }
    composite Main {
      graph
        stream<T> A = Beacon() { output A : x = f(); }
        stream<T> B = Filter(A) {}
    })");
  dir.write("same.spl", "type T = rstring y; int32 f() { return 2; }" + jobPrinting("f()"));
  dir.write("filter.spl", jobPrinting("1", "Filter"));
  dir.write("broken.spl", "composite { \" /*");
  dir.write("binary.spl", std::string("PK\3\4\0\0", 6));
  dir.write("perl.splmm", jobPrinting("<%=$x%>"));
  std::filesystem::resize_file(dir.write("huge.spl", ""), std::size_t{1} << 40);
  ASSERT_EQ(mkfifo(dir.path("pipe.spl").c_str(), 0600), 0);
  std::filesystem::create_directory_symlink(".", dir.path("loop"));
  const Result result = weir({"check", "job.spl"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");

  dir.write("job.spl", jobPrinting("inHuge()"));
  EXPECT_THAT(weir({"check", "job.spl"}), ends(2, "huge.spl was not read"));
}

TEST_F(Sources, ToolkitsComeFromTheOptionAndTheEnvironment) {
  dir.write("app/job.spl", "use one::f;" + jobPrinting("f() + two::g()"));
  dir.write("first/info.xml", "");
  dir.write("first/one/f.spl", "namespace one; public int32 f() { return 1; }");
  dir.write("kits/second/two/g.spl", "namespace two; public int32 g() { return 2; }");
  EXPECT_THAT(weir({"check", "app", "-t", "first:kits"}), prints(""));
  EXPECT_THAT(weir({"check", "-t", "first", "-t", "kits/second", "app/job.spl"}), prints(""));
  EXPECT_THAT(weir({"check", "app", "-t", "first:kist"}), ends(2, "kist is on the toolkit path"));
  environment["STREAMS_SPLPATH"] = "kits";
  EXPECT_THAT(weir({"check", "app", "-t", "first"}), prints(""));
}

TEST_F(Sources, WhatCannotBeBuiltIsRefusedByName) {
  dir.write("app/x/J/J.xml", "<operatorModel xmlns='u'><javaOperatorModel/></operatorModel>");
  dir.write("app/x/P.splmm", "namespace x; <% my $a = '{'; %> public composite P { }");
  dir.write("app/x/native.function/function.xml",
            "<a><prototype>&lt;any T&gt; public xml tax(T x)</prototype></a>");
  const auto check = [&](const std::string& text) {
    dir.write("app/job.spl", text);
    return weir({"check", "app"});
  };
  EXPECT_THAT(check(jobInvoking("x::J")), ends(2, "a Java operator"));
  EXPECT_THAT(check("use x::P;" + jobInvoking("P")), ends(2, "mixed-mode Perl"));
  EXPECT_THAT(check(jobPrinting("x::tax(1)")),
              ends(2, "a native function with a type that Weir lacks"));
  EXPECT_THAT(check("type T = int32 x;"), ends(2, "x::P in app/x/P.splmm"));
  EXPECT_THAT(weir({"check", "app/x/P.splmm"}), ends(2, "mixed-mode Perl"));
  EXPECT_THAT(weir({"check", dir.write("data.csv", "a,b\n")}), ends(2, "weir new"));
  EXPECT_THAT(weir({"check", "tmp"}), ends(2, "no .spl file"));
}

TEST_F(Sources, MayHaveAByteOrderMarkOrBeUtf16) {
  std::string wide = "\xFF\xFE";
  for (const char c : jobPrinting("1")) wide += {c, '\0'};
  for (const std::string& text : {"\xEF\xBB\xBF" + jobPrinting("1"), wide}) {
    dir.write("a=b.spl", text);
    EXPECT_THAT(weir({"check", "a=b.spl"}), prints(""));
  }
}

TEST_F(Sources, ValuesAreAlsoForCompileTime) {
  dir.write("job.spl", jobPrinting("getCompileTimeValue(\"size\")"));
  EXPECT_THAT(weir({"check", "job.spl"}), ends(2, "size"));
  EXPECT_THAT(weir({"check", "size=3", "job.spl"}), prints(""));
  EXPECT_THAT(weir({"check", "job.spl", "Main.size=3"}), prints(""));
}

TEST_F(Sources, GraphShowsRegionsAndPunctuation) {
  dir.write("job.spl", R"(
    composite Main {
      graph
        @consistent(trigger = periodic, period = 1.0)
        stream<int32 x> end = Beacon() {}
        @parallel(width = 3, partitionBy = [{port = end, attributes = [x]}])
        stream<int32 x> node = Filter(end) {}
        @autonomous
        () as Out = Custom(node) {}
    })");
  EXPECT_THAT(weir({"graph", "job.spl"}), prints(R"(digraph "Main" {
  rankdir=LR
  node [shape=box]
  n0 [label="end\nBeacon\nstarts a consistent region" style=filled fillcolor="#cfe8ff"]
  n2 [label="Out\nCustom\nautonomous"]
  subgraph cluster0 {
    label="node: parallel, width 3"
    n1 [label="node\nFilter\nin the region of end" style=filled fillcolor="#cfe8ff"]
  }
  n0 -> n1 [label="end\ngenerating to oblivious\nby x"]
  n1 -> n2 [label="node\npreserving to oblivious"]
}
)"));
  EXPECT_THAT(weir({"graph", "job.spl", "--format", "mermaid"}).out,
              AllOf(testing::StartsWith("flowchart LR\n"),
                    HasSubstr("  subgraph cluster0[\"node: parallel, width 3\"]\n    n1["),
                    HasSubstr("n1 -->|\"node<br/>preserving to oblivious\"| n2\n")));
}

TEST_F(Sources, EveryCommandHasHelp) {
  EXPECT_THAT(weir({"--version"}).out, testing::StartsWith("weir 0."));
  for (const std::string command : {"run", "check", "build", "graph", "new", "state"}) {
    EXPECT_THAT(weir({"--help"}).out, HasSubstr("  " + command + " "));
    EXPECT_THAT(weir({command, "--help"}).out, HasSubstr("Usage: weir " + command));
  }
}

TEST_F(Sources, CompileTimeValuesAreNamedAsSubmissionValuesAre) {
  // The compiler repeats the value that it has been given, since the stream lacks that attribute.
  const auto write = [&](const std::string& value, const std::string& other = "\"t\"") {
    dir.write("job.spl",
              "use com.ibm.streamsx.kafka::*; composite Main { graph stream<rstring message, "
              "rstring ok> A = KafkaConsumer() { "
              "param brokers : \"b\"; topic : " +
                  other + "; outputKeyAttributeName : " + value + "; } }");
  };
  write(R"(getCompileTimeValue("a.b"))");
  EXPECT_THAT(weir({"check", "job.spl", "ns::Main.a.b=long"}), ends(2, "no attribute \"long\""));
  EXPECT_THAT(weir({"check", "job.spl", "a.b=ok", "Main.a.b=own"}),
              ends(2, "no attribute \"own\""));
  write(R"(getCompileTimeValue("b"))", R"(getSubmissionTimeValue("a.b"))");
  EXPECT_THAT(weir({"check", "job.spl", "a.b=ok"}), ends(2, "\"b\" has not been given"));
}

}  // namespace
}  // namespace weir::test
