// SPL jobs whose state variables change between runs.

#include "cli/shell.h"

namespace weir::test {
namespace {

class ChangedVariables : public Shell {
 protected:
  /// Adds a row to the input, and runs the job on what is new.
  Result runWith(const std::string& variables, const std::string& code, const std::string& shown) {
    dir.write("in.csv", rows_ += "2\n");
    dir.write("job.spl", R"(composite Main { graph
      stream<int32 a> In = FileSource() { param file : getSubmissionTimeValue("in"); }
      stream<rstring s> Sums = )" +
                             std::string(isKeyed ? "KeyedCustom" : "Custom") + "(In) { logic " +
                             (variables.empty() ? "" : "state : { " + variables + " }") +
                             " onTuple In : { " + code + " submit({s = (rstring)" + shown +
                             "}, Sums); } " + (isKeyed ? "param partitionBy : a;" : "") + R"( }
      () as Out = FileSink(Sums) {
        param file : getSubmissionTimeValue("out"); format : line;
      } })");
    return weir({"run", "job.spl", "in=in.csv", "out=out", "--state", "state", "--until-caught-up",
                 "-x", "-O0"});
  }

  bool isKeyed = false;

 private:
  std::string rows_;
};

TEST_F(ChangedVariables, ResumeAndCanBeRead) {
  ASSERT_THAT(runWith("", "", "a"), ends(0, ""));
  ASSERT_THAT(runWith("mutable int32 sum = 10; mutable tuple<int32 n> t; mutable rstring old;",
                      "sum += a; t.n++;", "sum"),
              ends(0, "resumed"));
  const std::string variables =
      "mutable tuple<int32 m, int32 n> t = {m = 7, n = 0}; mutable timestamp last; "
      "mutable int64 sum = 10l;";
  EXPECT_THAT(runWith(variables, "t.m++; t.n++; sum += (int64)a;", "sum"),
              ends(0, "\"old\" is dropped"));
  EXPECT_THAT(weir({"state", "state", "--dump", "Sums"}),
              prints("{\"name\":\"t\",\"value\":{\"m\":8,\"n\":2}}\n"
                     "{\"name\":\"last\",\"value\":\"1970-01-01T00:00:00Z\"}\n"
                     "{\"name\":\"sum\",\"value\":14}\n"));
  EXPECT_THAT(weir({"state", "state", "--dump", "Sum"}), ends(2, "\"Sums\""));
  EXPECT_THAT(runWith(variables, "t.m++; t.n++; sum -= (int64)a;", "sum"),
              ends(1, "the code that writes \"sum\" has changed"));
  EXPECT_THAT(runWith("", "", "a"), ends(0, "\"sum\" is dropped"));
  EXPECT_EQ(dir.read("out"), "2\n12\n14\n2\n2\n");
}

TEST_F(ChangedVariables, OfEachKeyKeepTheOrderOfAnEnum) {
  isKeyed = true;
  const auto runWithEnum = [&](const std::string& values) {
    return runWith("mutable int32 n = 0; mutable list<enum{" + values + "}> seen = [];", "n++;",
                   "n");
  };
  ASSERT_THAT(runWithEnum("low, high"), ends(0, ""));
  EXPECT_THAT(runWithEnum("high, low"), ends(1, "\"seen\" has changed"));
}

TEST_F(ChangedVariables, OfEachKeyResumeToo) {
  isKeyed = true;
  ASSERT_THAT(runWith("mutable int32 sum = 10;", "sum += a;", "sum"), ends(0, ""));
  const std::string variables = "mutable int32 n = 5; mutable int64 sum = 10l;";
  EXPECT_THAT(runWith(variables, "n++; sum += (int64)a;", "sum"), ends(0, "resumed"));
  EXPECT_THAT(weir({"state", "state", "--dump", "Sums"}).out,
              testing::HasSubstr(R"({"name":"state","key":2,"value":{"n":6,"sum":14}})"));
  EXPECT_THAT(runWith(variables, "n--; sum += (int64)a;", "sum"),
              ends(1, "the code that writes \"n\" has changed"));
}

}  // namespace
}  // namespace weir::test
