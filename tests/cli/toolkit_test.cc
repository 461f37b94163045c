// Toolkits in IBM's form, with the real Perl and C++ compiler. The programs beside them in
// tests/compat/toolkit test what their operators do.

#include <csignal>
#include <map>

#include "cli/shell.h"
#include "project/programs.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Toolkit : public Shell {
 protected:
  /// Copies the toolkit, with a job that has this graph.
  void writeJob(const std::string& graph) const {
    if (!fs::exists(dir.path("app")))
      fs::copy(fixture("../compat/toolkit"), dir.path("app"), fs::copy_options::recursive);
    dir.write("app/job.spl", "use kit::*;\ncomposite Main { graph\n" + graph + "}\n");
  }

  void writeCountingJob() const {
    writeJob("stream<int32 n> N = Numbers() { param count : 1; output N : n = Number(); }");
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = dir.read("app/" + file);
    dir.write("app/" + file, text.replace(text.find(from), from.size(), to));
  }

  Result run() const { return weir({"run", "app/job.spl"}); }
};

TEST_F(Toolkit, AWindowWithASummarizerCountsExactlyAcrossKills) {
  std::string expected;
  std::map<int, int> counts;
  for (int n = 0; n < 1000; ++n) {
    // The job's key is n's parity and n % 3.
    if (const int count = ++counts[n % 6]; count % 5 == 0)
      expected += std::to_string(n) + ",5," + std::to_string(count / 5) + "\n";
  }
  const Words command{"run",       fixture("../compat/toolkit/counts.spl"),
                      "stint=101", "out=counts",
                      "--state",   "state"};
  int kills = 0;
  for (int saved = 0; kills < 20; ++kills) {
    Process job = start(command);
    const std::string first = job.line();
    if (first.empty()) {
      EXPECT_THAT(job.wait(), ends(0, "1000 rows in"));
      break;
    }
    EXPECT_GE(std::stoi(first), saved);
    saved = std::stoi(first) + 101;
    job.signalGroup(SIGKILL);
    EXPECT_EQ(job.wait().status, -SIGKILL);
    ASSERT_TRUE(allDescendantsEnd());
    EXPECT_THAT(expected, testing::StartsWith(dir.read("counts")));
  }
  EXPECT_EQ(kills, 9);
  EXPECT_EQ(dir.read("counts"), expected);
}

TEST_F(Toolkit, ErrorsPointAtTheTemplatesLine) {
  writeCountingJob();
  edit("kit/Numbers/Numbers_cpp.cgt", "++next_;", "++nxet_;");
  EXPECT_THAT(run(), ends(2, "Numbers_cpp.cgt:19:7: error:"));

  edit("kit/Numbers/Numbers_cpp.cgt", "++nxet_;", "<%$model->getColour();%>");
  const Result result = run();
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("getColour"), HasSubstr("Numbers_cpp.cgt:19")));
}

TEST_F(Toolkit, ATemplateMayRefuseAnInvocation) {
  writeJob(R"(stream<int32 n> N = Beacon() {}
              stream<N> S = Scale(N; N as By) { param divisor : 2; rounding : up; })");
  EXPECT_THAT(run().err, AllOf(HasSubstr("job.spl:4:"), HasSubstr("the divisor 2 reads no tuple")));
}

TEST_F(Toolkit, OnlyBuildingRunsItsCode) {
  writeCountingJob();
  edit("kit/Numbers/Numbers_cpp.cgt", "my %given", "die 'it ran'; my %given");
  EXPECT_THAT(weir({"check", "app/job.spl"}), prints(""));
  EXPECT_EQ(weir({"graph", "app/job.spl"}).status, 0);
  EXPECT_THAT(run(), ends(2, "it ran"));
}

TEST_F(Toolkit, AJobIsBuiltAgainWhenALibrarysSourceChanges) {
  writeJob("() as A = Custom() { logic onProcess : printStringLn(spell(1)); }");
  EXPECT_THAT(run(), prints("one\n"));
  EXPECT_THAT(weir({"run", "app/job.spl", "-v"}).err, Not(HasSubstr("job1.cc")));
  edit("impl/src/spelling.cpp", "\"one\"", "\"uno\"");
  EXPECT_THAT(run(), prints("uno\n"));
}

TEST_F(Toolkit, AJobThatUsesNoneOfItIsBuiltWithoutIt) {
  writeJob("() as A = Custom() { logic onProcess : println(\"" + dir.path("") + "\"); }");
  const Result result = weir({"run", "app/job.spl", "-v"});
  EXPECT_THAT(result, ends(0, "job1.cc"));
  EXPECT_THAT(result.err, Not(HasSubstr("compat")));
}

}  // namespace
}  // namespace weir::test
