// How a toolkit's XML governs the programs that use it.

#include <gmock/gmock.h>

#include "compiler/compile.h"
#include "project/programs.h"

namespace weir::test {
namespace {

using testing::HasSubstr;

compiler::ModelFile kitModel(const std::string& name) {
  const std::string path =
      name.empty() ? "kit/native.function/function.xml" : "kit/" + name + "/" + name + ".xml";
  return {{path, contentOf(sourceFolder() / "tests/compat/toolkit" / path), "/kit", "/kit/" + path},
          "kit",
          name};
}

std::string errorsWith(const std::string& graph, const std::vector<compiler::ModelFile>& models) {
  return errorsOf(
      "use kit::*; composite Main { graph stream<int32 n> A = Beacon() {}\n" + graph + "}",
      {.models = models});
}

std::string kitErrors(const std::string& graph) {
  return errorsWith(graph, {kitModel("Deal"), kitModel("Scale"), kitModel("CountBy"),
                            kitModel("Recent"), kitModel("")});
}

TEST(Models, AcceptWhatTheyDescribe) {
  EXPECT_EQ(kitErrors(R"(
    (stream<A> B; stream<A> C; stream<A> D) = Deal(A) { param hand : (uint32)half(4); }
    stream<A> E = Scale(B; C) { param divisor : C.n; rounding : up; output E : n = Scaled(B.n); }
    stream<int32 count> F = CountBy(E) { window E : tumbling, punct(); output F : count = Count(); })"),
            "");
}

TEST(Models, AGenericResultHasTheTypeOfItsAttribute) {
  EXPECT_EQ(kitErrors(R"(stream<rstring s> B = Scale(A; A as C) {
                           param divisor : C.n; rounding : up;
                           output B : s = Stored(0);
                         })"),
            "");
}

TEST(Models, RefuseWhatTheyDoNot) {
  const std::string scale = "stream<A> B = Scale(A; A as C) { param divisor : C.n; ";
  const std::pair<std::string, const char*> cases[] = {
      {"stream<A> B = Deal(A; A as C) {}", "input"},
      {"stream<A> B = Deal(A) { param hands : 1u; }", "hand"},
      {"stream<A> B = Deal(A) { param hand : \"1\"; }", "uint32"},
      {"stream<A> B = Deal(A) { param hand : 1u, 2u; }", "value"},
      {"stream<A> B = Deal(A) { param hand : (uint32)n; }", "hand"},
      {"stream<A> B = Deal(A) { window A : tumbling, count(1); }", "window"},
      {"stream<A> B = Deal(A) { output B : n = 1; }", "output clause"},
      {scale + "}", "rounding"},
      {scale + "rounding : nearest; }", "down"},
      {scale + "rounding : up; output B : n = Scaled(Scaled(A.n)); }", "whole assignment"},
      {scale + "rounding : up; output B : n = Count(); }", "Count"},
      {"stream<A> B = CountBy(A) {}", "window"},
      {"stream<int32 x> B = CountBy(A) { window A : tumbling, count(1); }", "\"x\""},
      {"stream<A> B = Recent(A) { window A : sliding, count(1); param value : n + 1; }",
       "attribute"},
      {"stream<A> B = Recent(A) { window A : sliding, count(1); param value : n; }"
       "stream<A> C = CountBy(B) { window B : tumbling, punct(); }",
       "punctuation"},
      {"stream<A> B = Filter(A) { param filter : half(1.5) > 0; }", "half"},
      {"() as B = Custom(A) { logic onTuple A : tally({1 : 1}, 1); }", "cannot be changed"}};
  for (const auto& [graph, message] : cases) {
    const std::string errors = kitErrors(graph);
    EXPECT_THAT(errors.substr(0, errors.find('\n')), HasSubstr("job.spl:2:")) << graph;
    EXPECT_THAT(errors, testing::ContainsRegex(std::string("(error|fix): [^\n]*") + message))
        << graph;
  }
}

TEST(Models, AWrongOneIsReportedAtItsLine) {
  const auto errorsAfter = [](const std::string& from, const std::string& to) {
    compiler::ModelFile model = kitModel("Deal");
    model.source.text.replace(model.source.text.find(from), from.size(), to);
    return errorsWith("stream<A> B = Deal(A) {}", {model});
  };
  EXPECT_THAT(errorsAfter("</metrics>", "</metric>"),
              testing::ContainsRegex("Deal.xml:11:.*not XML"));
  EXPECT_THAT(errorsAfter(">Counter<", ">Meter<"),
              testing::ContainsRegex("Deal.xml:9:.*kind must be"));
  EXPECT_THAT(errorsAfter("<cardinality>1", "<cardinality>one"), HasSubstr("whole number"));
}

TEST(Models, AClassInAHeaderNeedsAName) {
  EXPECT_THAT(
      errorsWith(R"(() as B = CppOperator(A) { param className : "A; B"; classHeader : "a.h"; })",
                 {}),
      HasSubstr("the name of a C++ class"));
}

}  // namespace
}  // namespace weir::test
