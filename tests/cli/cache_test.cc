// The build cache, with a script for the C++ compiler.

#include <sys/stat.h>

#include <csignal>
#include <deque>

#include "cli/shell.h"
#include "project/programs.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Cache : public Shell {
 protected:
  Cache() {
    environment["WEIR_CACHE"] = dir.path("cache");
    environment["WEIR_CXX"] = dir.path("cxx");
    environment["TEST"] = dir.path("");
    compileWith("");
    writeJob("one");
  }

  /// The script logs each link, and makes a job that prints "ran".
  void compileWith(const std::string& action) const {
    dir.write("links", "");
    fs::permissions(dir.write("cxx", "#!/bin/sh\nif [ $1 != -o ]; then\n" + action + R"(
      exit 0
    fi
    echo "$@" >>"$TEST/links"
    printf '#!/bin/sh\necho ran\n' >job && chmod +x job)"),
                    fs::perms::owner_all);
  }

  void writeJob(const std::string& text) const {
    dir.write("job.spl",
              "composite Main { graph () as A = Custom() { logic onProcess : println(\"" + text +
                  R"(" + getSubmissionTimeValue("x", "")); } })");
  }

  std::size_t builds() const { return split(dir.read("links"), '\n').size(); }
};

TEST_F(Cache, BuildsAgainOnlyIfTheCodeTheFlagsOrTheCompilerChange) {
  EXPECT_THAT(weir({"run", "job.spl"}), prints("ran\n"));
  EXPECT_THAT(weir({"run", "job.spl", "x=1", "--threads", "2"}), prints("ran\n"));
  EXPECT_EQ(builds(), 1U);
  writeJob("two");
  weir({"run", "job.spl"});
  writeJob("one");
  weir({"run", "job.spl"});
  EXPECT_EQ(builds(), 2U);
  weir({"run", "job.spl", "-g"});
  EXPECT_EQ(builds(), 3U);
  compileWith("true");
  weir({"run", "job.spl"});
  EXPECT_EQ(builds(), 1U);
}

TEST_F(Cache, FindsItsFilesBesideTheCommandAndNoticesWhenTheyChange) {
  dir.write("moved/include/weir/spl/detail/job.h", "");
  fs::create_directory(dir.path("moved/bin"));
  fs::copy_file(weirWith({}).front(), dir.path("moved/bin/weir"));
  const auto run = [&] {
    return Process({dir.path("moved/bin/weir"), "run", "job.spl"}, dir.path(""), environment)
        .wait();
  };
  EXPECT_THAT(run(), ends(1, "moved/lib/weir/libweir-job.so is missing"));
  for (const char* file : {"lib/weir/libweir-job.so", "include/weir/spl/detail/job.h"}) {
    for (const char* content : {"a", "ab"}) {
      dir.write(std::string("moved/") + file, content);
      EXPECT_THAT(run(), prints("ran\n"));
    }
  }
  EXPECT_EQ(builds(), 4U);
}

TEST_F(Cache, RunsThatStartTogetherBuildOnce) {
  std::deque<Process> runs;
  for (int i = 0; i < 8; ++i)
    runs.emplace_back(weirWith({"run", "job.spl"}), dir.path(""), environment);
  for (Process& run : runs) EXPECT_THAT(run.wait(), prints("ran\n"));
  EXPECT_EQ(builds(), 1U);
  EXPECT_THAT(namesIn("cache"), ElementsAre(StartsWith("job-"), "lock"));
}

TEST_F(Cache, AKilledBuildLeavesNoCompilerAndNoFile) {
  ASSERT_EQ(mkfifo(dir.path("started").c_str(), 0600), 0);
  for (const int signal : {SIGKILL, SIGINT}) {
    // Like g++, it leaves the work to a child.
    compileWith(R"(sleep 60 & echo >"$TEST/started"; wait)");
    Process run = start({"run", "job.spl", "-j", "1"});
    dir.read("started");
    run.signal(signal);
    EXPECT_EQ(run.wait().status, -signal);
    EXPECT_TRUE(allDescendantsEnd());
    EXPECT_EQ(namesIn("cache"), Words{"lock"});
  }
}

TEST_F(Cache, AnErrorInGeneratedCodeIsOurBugAndItsSourceIsKept) {
  compileWith("echo 'job1.cc:3:1: error: oops'; exit 1");
  const Result result = weir({"run", "job.spl"});
  const std::string kept = "cache/" + namesIn("cache").front();
  EXPECT_THAT(result, ends(1, "a bug in Weir"));
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr(kept), HasSubstr("oops")));
  EXPECT_THAT(dir.read(kept + "/job1.cc"), HasSubstr("weir/spl/detail/job.h"));
  EXPECT_THAT(weir({"run", "job.spl"}), ends(1, "a bug in Weir"));

  compileWith("echo 'job1.cc:9:1: fatal error: error writing: No space left on device'; exit 1");
  EXPECT_THAT(weir({"run", "job.spl"}).err,
              testing::AllOf(HasSubstr("No space left"), Not(HasSubstr("bug"))));
}

TEST_F(Cache, DoesWithoutADamagedPrecompiledHeader) {
  compileWith("case $* in *precompiled*) echo 'fatal error: cannot read PCH file'; exit 1; esac");
  EXPECT_THAT(weir({"run", "job.spl"}), prints("ran\n"));
}

TEST_F(Cache, DropsWhatWasUsedLongestAgoAndOnlyItsOwnFiles) {
  const auto add = [&](const std::string& name, std::chrono::hours age) {
    const std::string path = dir.write("cache/" + name, "");
    fs::resize_file(path, std::size_t{150} << 20);
    fs::last_write_time(path, fs::file_time_type::clock::now() - age);
    return name;
  };
  const std::string newer = add("job-" + std::string(32, 'a'), 1h);
  const std::string older = add("job-" + std::string(32, 'b'), 2h);
  const std::string leftOver = add("building-abcdef", 48h), foreign = add("job-notes", 99h);
  weir({"run", "job.spl"});
  EXPECT_THAT(namesIn("cache"), testing::AllOf(Contains(newer), Contains(foreign),
                                               Not(Contains(older)), Not(Contains(leftOver))));
}

TEST_F(Cache, LiesWhereTheEnvironmentSays) {
  environment.erase("WEIR_CACHE");
  weir({"run", "job.spl"});
  EXPECT_THAT(namesIn("tmp"), ElementsAre(StartsWith("weir-cache-")));
  environment["HOME"] = dir.path("home");
  weir({"run", "job.spl"});
  EXPECT_THAT(namesIn("home/.cache/weir/jobs"), Contains(StartsWith("job-")));
  environment["XDG_CACHE_HOME"] = dir.path("xdg");
  weir({"run", "job.spl"});
  EXPECT_THAT(namesIn("xdg/weir/jobs"), Contains(StartsWith("job-")));
  environment["WEIR_CACHE"] = dir.path("job.spl");
  EXPECT_THAT(weir({"run", "job.spl"}), ends(1, "WEIR_CACHE"));
}

TEST_F(Cache, AWrongCommandIsRefusedBeforeAnythingIsCompiled) {
  const std::string probe = fixture("probe/probe.spl");
  EXPECT_THAT(weir({"run", probe, "mdoe=echo"}), ends(2, "add mode=..."));
  EXPECT_THAT(weir({"run", "job.spl", "--threads", "0"}), ends(2, "--threads must be"));
  EXPECT_THAT(weir({"run", "job.spl", "-k", "nan"}), ends(2, "--kill-after must be"));
  EXPECT_THAT(weir({"run", "job.spl", "-d", "absent"}), ends(2, "a folder that exists"));
  EXPECT_THAT(weir({"run", "job.spl", "--stat", "s"}), ends(2, "did you mean --state?"));
  EXPECT_THAT(weir({"run", "job.spl", "in.csv"}), ends(2, "name=value"));
  EXPECT_THAT(weir({"run", "absent.spl"}), ends(2, "absent.spl"));
  EXPECT_THAT(weir({"job.spl"}), ends(2, "weir run job.spl"));
  EXPECT_THAT(weir({"chekc"}), ends(2, "did you mean check?"));
  EXPECT_THAT(weir({"build", "job.spl", "-o", "job.spl"}), ends(2, "is no executable"));
  EXPECT_EQ(weir({}).status, 2);
  EXPECT_EQ(builds(), 0U);

  environment["WEIR_CXX"] = "absent";
  EXPECT_THAT(weir({"check", "job.spl"}), prints(""));
  EXPECT_THAT(weir({"run", "job.spl"}), ends(1, "WEIR_CXX"));
}

TEST_F(Cache, BuildTakesTheFlagsOfSc) {
  EXPECT_THAT(weir({"build", "-a", "-T", "-k", "-M", "Main", "--data-directory", "./data", "x=1",
                    "--output-directory=output", "-w", "-lone -ltwo"}),
              prints(""));
  EXPECT_EQ(namesIn("output/bin"), Words{"standalone"});
  EXPECT_THAT(dir.read("links"), HasSubstr("-lone -ltwo"));
}

TEST_F(Cache, BuildWarnsOfWhatTheExecutableWillLack) {
  EXPECT_THAT(weir({"build", "job.spl", "Main.x=1"}), ends(0, "\"x\" is a submission value"));
  EXPECT_THAT(weir({"build", "job.spl", "-o", "b", "y=1"}), ends(0, "asks for no value \"y\""));
  EXPECT_THAT(weir({"build", "job.spl", "-o", "c", "--data-directory", "absent"}),
              ends(0, "absent is no folder"));
  dir.write("job.spl", R"(composite Main { graph
    () as A = Custom() { logic onProcess : println(getCompileTimeValue("x")); } })");
  EXPECT_EQ(weir({"build", "job.spl", "-o", "d", "x=1"}).err, "");
}

}  // namespace
}  // namespace weir::test
