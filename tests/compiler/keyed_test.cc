// What the compiler refuses of KeyedCustom, and what it makes of its keys and effects.

#include <gmock/gmock.h>

#include "compiler/check/expressions.h"
#include "compiler/compile.h"
#include "project/programs.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::string keyedJob(const std::string& operators, const std::string& before = "") {
  return before +
         "composite Main { graph @eventTime(eventTimeAttribute = t)\n"
         "stream<timestamp t, int32 k, rstring s> A = Beacon() {}\n"
         "stream<int32 k, int64 m> B = Beacon() {}\n" +
         operators + "}";
}

/// Each case's clauses go after `head`. Its message must come with a caret and a fix.
void expectKeyedErrors(const std::string& head,
                       std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [clauses, message] : cases) {
    EXPECT_THAT(errorsOf(keyedJob(head + " { " + clauses + " }")),
                AllOf(HasSubstr(message), HasSubstr("^"), HasSubstr("fix: ")))
        << clauses;
  }
}

TEST(KeyedCustom, RefusesWhatBelongsToNoKey) {
  expectKeyedErrors(
      "stream<A> C = KeyedCustom(A)",
      {{"", "needs the parameter \"partitionBy\""},
       {"window A : tumbling, count(2); param partitionBy : k;", "takes no window clause"},
       {"param partitionBy : k; output C : k = 1;", "send tuples with submit"},
       {"logic onPunct A : {} param partitionBy : k;", "a marker belongs to no key"},
       {"logic onTuple A : submit(Sys.WindowMarker, C); param partitionBy : k;", "a marker"},
       {"logic onTuple A : submit(A[1], C); param partitionBy : k;", "those of other keys"},
       {"logic state : mutable int32 n; param partitionBy : k + n;", "a key cannot read \"n\""},
       {"logic state : { mutable int32 n; int32 c = n; } param partitionBy : k;", "a constant"},
       {"logic state : mutable float64 e; param partitionBy : k; expiry : e;", "a parameter"},
       {"param partitionBy : random();", "must depend on its tuple alone"},
       {"logic onProcess : println(k); param partitionBy : k; expiry : 1.0;", "currentKey()"}});
}

TEST(KeyedCustom, RefusesTimersThatCannotWork) {
  expectKeyedErrors(
      "stream<A> C = KeyedCustom(A)",
      {{"logic onTuple A : setTimer(t); param partitionBy : k;", "nothing would happen"},
       {"logic onProcess : {} param partitionBy : k;", "would never run"},
       {"logic onTuple A : setTimer(5.0); onProcess : {} param partitionBy : k;", "a timestamp"},
       {"logic onTuple A : println(isExpiry()); param partitionBy : k;", "belongs in onProcess"},
       {"logic state : timestamp x = currentTime(); param partitionBy : k;", "in a handler"},
       {"param partitionBy : k; expiry : 0.0;", "must be more than 0"},
       {"logic onTuple A : setTimer(t); onProcess : {} param partitionBy : k; expiry : 1.0;",
        "warning: this onProcess runs for timers, and also when a key expires"}});
  expectKeyedErrors("() as C = KeyedCustom(B)",
                    {{"logic onTuple B : setTimer(getTimestamp()); onProcess : {} "
                      "param partitionBy : k;",
                      "setTimer needs event time"}});
  expectKeyedErrors("() as C = Custom(A)",
                    {{"logic onTuple A : setTimer(t);", "a handler of a KeyedCustom"}});
  EXPECT_THAT(errorsOf(keyedJob("() as C = Custom(A) { logic onTuple A : f(); }",
                                "void f() { clearKey(); }")),
              HasSubstr("a handler of a KeyedCustom"));
}

TEST(KeyedCustom, NeedsKeysOfOneTypeForAllItsInputs) {
  expectKeyedErrors(
      "() as C = KeyedCustom(A; B)",
      {{"param partitionBy : s, m;", R"(the key of "B" is int64, but the key of "A" is rstring)"},
       {"param partitionBy : k, s;", "is int32, rstring"},
       {"param partitionBy : A.k;", "no key for \"B\""},
       {"param partitionBy : A.k + B.k;", "reads several inputs"}});
  for (const std::string key : {"k", "A.k, B.k", "k, s, (rstring)m", "k + 1, 2"}) {
    EXPECT_THAT(
        errorsOf(keyedJob("() as C = KeyedCustom(A; B) { param partitionBy : " + key + "; }")),
        IsEmpty());
  }
}

TEST(KeyedCustom, HasItsLateOutputsLast) {
  expectKeyedErrors(
      "(stream<A> C; stream<B> D; stream<A> E) = KeyedCustom(A)",
      {{"param partitionBy : k; late : C;", "out of place"},
       {"param partitionBy : k; late : F;", "no output \"F\""},
       {"param partitionBy : k; late : 2;", "names outputs"},
       {"param partitionBy : k; late : D, E;", "more outputs than there are inputs"},
       {"param partitionBy : k; late : E; arrivalOrder : true;", "no tuple is late"},
       {"logic onTuple A : submit(A, E); param partitionBy : k; late : E;", "late tuples alone"}});
  expectKeyedErrors("stream<B> C = KeyedCustom(A)",
                    {{"param partitionBy : k; late : C;", "must have their type"}});
}

TEST(KeyedCustom, IsKeptToOneThreadOnlyByEffects) {
  const auto cppWith = [](const std::string& body) {
    return cppOf(
        keyedJob("stream<A> C = KeyedCustom(A) { logic state : mutable int32 n; onTuple A : { " +
                     body + " } param partitionBy : k; }",
                 "void show(int32 n) { println(n); } void step(mutable int32 n) { n++; }"));
  };
  EXPECT_THAT(cppWith("step(n); submit(A, C);"), HasSubstr(".isAttached = false"));
  EXPECT_THAT(cppWith("show(n);"), HasSubstr(".isAttached = true"));
}

TEST(KeyedCustom, IsRoutedAndDefinedByTheKeyOfEachInput) {
  const std::string job = keyedJob(
      "@parallel(width = 2) () as C = KeyedCustom(A; B) { param partitionBy : A.k, (int32)m; }");
  EXPECT_THAT(errorsOf(job), IsEmpty());
  EXPECT_THAT(cppOf(job), AllOf(HasSubstr("partitionBy : in0.k, int32(in1.m)"),
                                HasSubstr("channels by (in0.k), channels by (int32(in0.m))")));
}

TEST(KeyedCustom, LeavesItsNamesToAProgramThatDefinesThem) {
  EXPECT_THAT(errorsOf(keyedJob("() as C = KeyedCustom(A) {}", R"(
    int32 setTimer(int32 a, int32 b) { return a + b; }
    composite KeyedCustom(input In) {
      graph () as C = Custom(In) { logic onTuple In : println(setTimer(k, 1)); }
    })")),
              IsEmpty());
}

TEST(Intrinsics, AreEachDocumented) {
  const std::string pages = contentOf(sourceFolder() / "docs/spl-language.md") +
                            contentOf(sourceFolder() / "docs/spl-keyed.md");
  for (const std::string& name : compiler::intrinsicNames())
    EXPECT_NE(pages.find('`' + name), std::string::npos) << name;
}

}  // namespace
}  // namespace weir::test
