// What the compiler refuses of Match.

#include <gmock/gmock.h>

#include "compiler/compile.h"

namespace weir::test {
namespace {

using testing::HasSubstr;

void expectMatchErrors(const std::string& head,
                       std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [clauses, message] : cases) {
    EXPECT_THAT(errorsOf("composite Main { graph @eventTime(eventTimeAttribute = t)\n"
                         "stream<timestamp t, int32 k, rstring s> In = Beacon() {}\n"
                         "stream<In> Plain = Beacon() {}\n" +
                         head + " { param " + clauses + " } }"),
                HasSubstr(message))
        << clauses;
  }
}

TEST(Match, RefusesPatternsAndConditionsThatMakeNoSense) {
  expectMatchErrors(
      "stream<In> Out = Match(In)",
      {{"within : 1.0;", R"(needs the parameter "pattern")"},
       {R"(pattern : "A | B";)", "no alternatives"},
       {R"(pattern : "A*";)", "not optional"},
       {R"(pattern : "A"; define : k > 0;)", "a condition for each variable"},
       {R"(pattern : "A B"; define : {C = k > 0};)", R"(no variable "C")"},
       {R"(pattern : "A"; define : {A = k};)", "must be boolean, but this is int32"},
       {R"(pattern : "A"; define : {A = Has("C")};)", R"(no variable "C")"},
       {R"(pattern : "A B"; define : {B = k > A.k};)", R"(in quotes, as in Last("A", )"},
       {"pattern : A;", R"(nothing here is called "A")"},
       {R"(pattern : "A"; define : {A = Has(s)};)", "the name of a variable"},
       {R"(pattern : "A"; define : {A = random() > 0.5};)", "depend on the match alone"},
       {R"(pattern : "A"; output Out : k = In[1].k;)", "use Last for earlier tuples"},
       {R"(pattern : "A"; output Out : k = Last("A", k, k);)", "an offset is a constant"},
       {R"(pattern : "A"; skipToLast : "B";)", R"(no variable "B")"},
       {R"(pattern : "A"; skip : toNextRow; skipToLast : "A";)", "cannot be given together"},
       {R"(pattern : "A"; within : 0.0;)", "must be more than 0"}});
  expectMatchErrors("@catch(exception = all) stream<In> Out = Match(In)",
                    {{R"(pattern : "A";)", "takes no @catch"}});
  expectMatchErrors("stream<In> Out = Match(Plain)",
                    {{R"(pattern : "A"; within : 1.0;)", "event time"}});
}

TEST(Match, RefusesOutputsThatItCannotFeed) {
  expectMatchErrors("(stream<In> Out; stream<int32 k> Other) = Match(In)",
                    {{R"(pattern : "A";)", R"(nothing would be sent to "Other")"},
                     {R"(pattern : "A"; timedOut : Out;)", "out of place"},
                     {R"(pattern : "A"; timedOut : Other; late : Other;)", "out of place"},
                     {R"(pattern : "A"; late : Other;)", "has the late tuples, as they are"}});
}

}  // namespace
}  // namespace weir::test
