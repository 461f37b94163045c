// `weir run` and `weir build` with the real compiler. Each program costs seconds, so there are few.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/shell.h"
#include "project/programs.h"
#include "support/live.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Running : public Shell {
 protected:
  static Words with(const std::string& program, Words arguments) {
    arguments.insert(arguments.begin(), {"run", fixture("probe/" + program)});
    return arguments;
  }
  Result probe(const Words& arguments) const { return weir(with("probe.spl", arguments)); }
  Result sums(const Words& arguments) const { return weir(with("sums.spl", arguments)); }

  static std::string allSums() {
    std::string text;
    for (int n = 0; n < 100; ++n) text += std::to_string(n * (n + 1) / 2) + "\n";
    return text;
  }

  static int count(const std::string& text, const std::string& part) {
    int found = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++found;
    return found;
  }
};

TEST_F(Running, TakesValuesInEachOfIbmsForms) {
  EXPECT_THAT(probe({"mode=echo"}), prints("nothing\n"));
  EXPECT_THAT(probe({"-P", "mode=echo", "Probe.text=a=b"}), prints("a=b\n"));
  EXPECT_THAT(probe({"text=", "mode=echo"}), prints("\n"));
  const std::string odd = "--fresh \"$(touch x)\" '\\ \xC3\xA9";
  EXPECT_THAT(probe({"mode=echo", "text=" + odd}), prints(odd + "\n"));
}

TEST_F(Running, WarnsOfAValueThatTheJobDoesNotAskFor) {
  EXPECT_THAT(probe({"mode=echo", "txet=a"}), ends(0, R"(no value "txet"; did you mean "text"?)"));
}

TEST_F(Running, EndsWithASummaryAndTheMetricsUnlessQuiet) {
  EXPECT_EQ(sums({"out=sums"}).err, "100 rows in, 100 out, 0 late, 0 skipped\n");
  EXPECT_THAT(probe({"mode=trace"}), ends(0, "\nAct: answer = 42\n"));
  EXPECT_EQ(probe({"mode=trace", "--quiet"}).err, "");
}

TEST_F(Running, ShowsLogsAndTracesFromTheirLevel) {
  EXPECT_THAT(probe({"mode=trace", "-t", "4"}), ends(0, "a trace"));
  EXPECT_THAT(probe({"mode=trace", "--trace-level", "info"}).err, Not(HasSubstr("a trace")));
  EXPECT_THAT(probe({"mode=trace", "-l", "2"}), ends(0, "a log"));
  EXPECT_THAT(probe({"mode=trace", "-l", "1"}).err, Not(HasSubstr("a log")));
}

TEST_F(Running, ATypedPathIsTheShellsUnlessADataDirectoryIsGiven) {
  dir.write("mine.txt", "from the shell\n");
  dir.write("other/mine.txt", "other mine\n");
  dir.write("other/note.txt", "other note\n");
  EXPECT_THAT(probe({"mode=read", "text=mine.txt"}),
              prints("from the shell, from the application\n"));
  EXPECT_THAT(probe({"mode=read", "text=mine.txt", "-d", "other"}),
              prints("other mine, other note\n"));
}

TEST_F(Running, AFileSourceLooksForATypedPathInTheDataFolderToo) {
  dir.write("app/data/a.txt", "data\n");
  dir.write("app/cat.spl", R"(composite Cat { graph
    stream<rstring line> In = FileSource() { param file : getSubmissionTimeValue("in"); format : line; }
    () as Out = Custom(In) { logic onTuple In : printStringLn(line); } })");
  EXPECT_THAT(weir({"run", "app/cat.spl", "in=a.txt"}), prints("data\n"));
  dir.write("a.txt", "shell\n");
  EXPECT_THAT(weir({"run", "app/cat.spl", "in=a.txt"}), prints("shell\n"));
}

TEST_F(Running, AFailureNamesTheOperatorAndLine) {
  const Result result = probe({"mode=fail"});
  EXPECT_THAT(result, ends(1, "\"Act\""));
  EXPECT_THAT(result.err, HasSubstr("probe.spl:17"));
}

TEST_F(Running, ACrashWithNoRegionIsNotRelaunched) {
  const Result result = probe({"mode=crash"});
  EXPECT_THAT(result, ends(1, "error: the job crashed (Aborted)"));
  EXPECT_EQ(result.out, "launched\n");
}

TEST_F(Running, ACrashedRegionIsRelaunchedForAsLongAsItGetsOn) {
  const Result result = sums({"out=sums", "crashes=8", "step=10"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.err, "relaunched"), 8);
  EXPECT_EQ(dir.read("sums"), allSums());
  EXPECT_THAT(namesIn("tmp"), IsEmpty());
}

TEST_F(Running, RelaunchesThatGetNowhereEnd) {
  const Result result = sums({"out=sums", "crashes=1000"});
  EXPECT_THAT(result, ends(1, "5 relaunches have got it no further"));
  EXPECT_EQ(count(result.err, "relaunched"), 5);
  EXPECT_THAT(namesIn("tmp"), IsEmpty());
}

TEST_F(Running, StateOutlastsARunAndFreshDiscardsItOnce) {
  EXPECT_EQ(sums({"out=sums", "crashes=1000", "--state", "state"}).status, 1);
  EXPECT_THAT(weir({"state", "state"}).out, HasSubstr("(latest): the job has not finished"));
  EXPECT_THAT(sums({"out=sums", "--state", "state"}), ends(0, "resumed"));
  EXPECT_EQ(dir.read("sums"), allSums());
  EXPECT_THAT(sums({"out=sums", "--state", "state"}), ends(0, "nothing was done"));
  EXPECT_THAT(sums({"out=sums", "step=0", "--state", "state"}), ends(0, "nothing was done"));
  EXPECT_THAT(sums({"out=sums", "step=1", "--state", "state"}), ends(1, "--fresh"));
  EXPECT_THAT(sums({"out=again", "--state", "state", "--fresh", "crashes=1"}), ends(0, "resumed"));
  EXPECT_EQ(dir.read("again"), allSums());
}

TEST_F(Running, StateListsOperatorsAndFindsDamage) {
  ASSERT_EQ(sums({"out=sums", "--state", "state"}).status, 0);
  const Result whole = weir({"state", "state"});
  EXPECT_EQ(whole.status, 0);
  for (const char* part : {"the job has finished", "Numbers", "Totals", "every file is whole"}) {
    EXPECT_THAT(whole.out, HasSubstr(part));
  }
  const std::string first = namesIn("state").front();
  dir.write("state/" + first, "damaged");
  EXPECT_THAT(weir({"state", "state"}), ends(1, first));
  EXPECT_THAT(weir({"state", "tmp"}), ends(1, "tmp holds no checkpoint"));
  EXPECT_THAT(weir({"state", "absent"}), ends(2, "absent is no folder"));
}

TEST_F(Running, ASignalOrTheTimeLimitStopsIt) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process job = start(with("probe.spl", {"mode=wait"}));
    ASSERT_EQ(job.line(), "ready\n");
    EXPECT_THAT(namesIn("tmp"), IsEmpty()) << "a job with no region needs no state";
    signal == SIGINT ? job.signalGroup(signal) : job.signal(signal);
    EXPECT_THAT(job.wait(), ends(0, "stopped before the end"));
  }
  EXPECT_THAT(probe({"mode=wait", "-k", "0.01"}), ends(0, "stopped before the end"));
}

TEST_F(Running, ASignalThatCutsFiniteInputShortIsAFailureAndCostsNoEarlierOutput) {
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    dir.write("out", "earlier");
    Process job = start(with("copy.spl", {"csv=pipe", "out=out"}));
    std::ofstream pipe(dir.path("pipe"));
    pipe << "n,text\n1,a\n" << std::flush;
    until([&] {
      return fs::exists(dir.path(".out.weir-old")) && fs::exists(dir.path("out")) &&
             dir.read("out").ends_with("a\n");
    });
    job.signal(signal);
    EXPECT_THAT(job.wait(), ends(128 + signal, "before the end of its input"));
    EXPECT_EQ(dir.read("out"), "earlier");
    EXPECT_EQ(dir.read("out.partial"), "n,text\n1,a\n");
  }
  EXPECT_THAT(weir(with("copy.spl", {"csv=pipe", "out=out", "-k", "0.01"})),
              ends(0, "stopped before the end"));
}

TEST_F(Running, AHangUpThatIsIgnoredDoesNotStopIt) {
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  Words command = weirWith(with("copy.spl", {"csv=pipe", "out=out"}));
  command.insert(command.begin(), {"/bin/sh", "-c", R"(trap '' HUP; exec "$@")", "sh"});
  Process job(command, dir.path(""), environment);
  std::ofstream pipe(dir.path("pipe"));
  pipe << "n,text\n1,a\n" << std::flush;
  until([&] { return fs::exists(dir.path("out")) && dir.read("out").ends_with("a\n"); });
  // If both were heeded, the lower number would come first.
  job.signal(SIGHUP);
  job.signal(SIGTERM);
  EXPECT_EQ(job.wait().status, 128 + SIGTERM);
}

TEST_F(Running, AFinishedJobRefusesNewInputAndOneThatCatchesUpReadsIt) {
  const auto copy = [&](Words more) {
    more.insert(more.end(), {"csv=in/*", "out=out", "--state", "state"});
    return weir(with("copy.spl", more));
  };
  dir.write("in/1", "n,text\n1,a\n");
  ASSERT_EQ(copy({}).status, 0);
  dir.write("in/2", "n,text\n2,b\n");
  EXPECT_THAT(copy({"-q"}), ends(1, "--until-caught-up"));
  EXPECT_EQ(copy({"--fresh", "--until-caught-up"}).status, 0);
  dir.write("in/3", "n,text\n3,c\n");
  EXPECT_THAT(copy({"--until-caught-up"}), ends(0, "resumed"));
  EXPECT_EQ(dir.read("out"), "n,text\n1,a\n2,b\n3,c\n");
}

TEST_F(Running, AMistypedFileDoesNotFinishAJobThatResumes) {
  const auto copy = [&](Words more) {
    more.insert(more.end(), {"out=out", "--state", "state"});
    return weir(with("copy.spl", more));
  };
  dir.write("in", "n,text\n1,a\n");
  ASSERT_EQ(copy({"csv=in", "--until-caught-up"}).status, 0);
  dir.write("in", "n,text\n1,a\n2,b\n");
  EXPECT_THAT(copy({"csv=typo"}), ends(1, "cannot read typo"));
  EXPECT_THAT(copy({"csv=in"}), ends(0, "resumed"));
  EXPECT_EQ(dir.read("out"), "n,text\n1,a\n2,b\n");
}

TEST_F(Running, FurtherSignalsEndAJobThatWillNotStop) {
  Process job = start(with("sums.spl", {"out=sums", "hang=yes", "--state", "state"}));
  ASSERT_EQ(job.line(), "ready\n");
  for (; !job.hasEnded(); std::this_thread::yield()) job.signal(SIGINT);
  EXPECT_THAT(job.wait(), ends(1, "ended before it had stopped"));
  EXPECT_TRUE(allDescendantsEnd());
}

TEST_F(Running, AKillLeavesNoProcessAndNoState) {
  for (const bool wholeGroup : {false, true}) {
    Process job = start(with("sums.spl", {"out=sums", "hang=yes"}));
    ASSERT_EQ(job.line(), "ready\n");
    EXPECT_EQ(namesIn("tmp").size(), 1U);
    wholeGroup ? job.signalGroup(SIGKILL) : job.signal(SIGKILL);
    EXPECT_EQ(job.wait().status, -SIGKILL);
    EXPECT_TRUE(allDescendantsEnd());
    EXPECT_THAT(namesIn("tmp"), IsEmpty());
  }
}

TEST_F(Running, AClosedPipeEndsItQuietly) {
  Process job = start(with("probe.spl", {"mode=flood"}));
  ASSERT_EQ(job.line(), "nothing\n");
  job.closeOutput();
  const Result result = job.wait();
  EXPECT_EQ(result.status, -SIGPIPE);
  EXPECT_EQ(result.err, "");
}

TEST_F(Running, ShowsProgressOnATerminal) {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  ASSERT_TRUE(screen >= 0 && unlockpt(screen) == 0);
  const int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY | O_CLOEXEC);
  Process job(weirWith(with("probe.spl", {"mode=wait"})), dir.path(""), environment, terminal);
  close(terminal);
  std::string shown;
  const auto readUntil = [&](const std::string& end) {
    for (char c = 0; !shown.ends_with(end) && read(screen, &c, 1) == 1;) shown += c;
    return shown.ends_with(end);
  };
  EXPECT_TRUE(readUntil("0 in (0/s), 0 out")) << shown;
  job.signal(SIGINT);
  EXPECT_TRUE(readUntil("\033[r")) << "the terminal gets its last row back";
  EXPECT_TRUE(readUntil("stopped before the end")) << shown;
  close(screen);
}

TEST_F(Running, ABuiltJobNeedsNoneOfWeirsFilesAndIsRelaunchedToo) {
  const Result built =
      weir({"build", fixture("probe/sums.spl"), "-o", "made/job", "--data-directory", "data"});
  ASSERT_EQ(built.status, 0) << built;
  EXPECT_EQ(namesIn("made"), Words{"job"});
  fs::rename(dir.path("made/job"), dir.path("moved"));
  const auto moved = [&](Words arguments, const std::map<std::string, std::string>& settings = {}) {
    arguments.insert(arguments.begin(), dir.path("moved"));
    return Process(arguments, dir.path(""), settings).wait();
  };
  EXPECT_THAT(moved({}, {{"LD_TRACE_LOADED_OBJECTS", "1"}}).out,
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libweir"))));
  EXPECT_THAT(moved({"out=sums"}), ends(2, "data, which is no folder"));
  fs::create_directory(dir.path("data"));
  EXPECT_THAT(moved({"out=sums", "crashes=1", "--threads=2", "-k60"}), ends(0, "relaunched"));
  EXPECT_EQ(dir.read("sums"), allSums());
  EXPECT_THAT(moved({}), ends(2, "add out=..."));
  EXPECT_THAT(moved({"out=a", "--thread", "2"}), ends(2, R"(did you mean "--threads"?)"));
  EXPECT_THAT(moved({"out=a", "--state"}), ends(2, "--state needs DIR"));
  EXPECT_THAT(moved({"--help"}).out,
              testing::AllOf(HasSubstr(" out=..."), HasSubstr("[step=...]")));
}

TEST_F(Running, NoNameOrTextOfAProgramIsTakenForCode) {
  const std::string name = "-o $(touch x) \"q\" \\ ?, \xC3\xA9\n#error";
  const std::string path = dir.write(name + "/" + name + ".spl", R"(
    composite main {
      graph
        () as weir = Custom() {
          logic onProcess : {
            rstring int = "\"); #error ?\?/\n\\";
            printStringLn(int + getCompileTimeValue("asm"));
            println([0][1]);
          }
        }
    })");
  environment["WEIR_CACHE"] = dir.path(name + "/cache");
  const Result result = weir({"run", path, "asm=\")\n#error", "-v", "--cxx-flags=-H"});
  EXPECT_EQ(result.out, "\"); #error ?\?/\n\\\")\n#error\n");
  EXPECT_THAT(result, ends(1, name + ".spl:8"));
  EXPECT_THAT(result.err, Not(HasSubstr("warning: the job asks")));
  EXPECT_EQ(namesIn(""), (Words{name, "tmp"}));
  // This is how g++ says that it has used a precompiled header.
  if (fs::exists(folderNamedBy("WEIR_BIN") / "../lib/weir/precompiled")) {
    EXPECT_THAT(result.err, testing::ContainsRegex("! [^ ]*job.h.gch"));
  }
}

}  // namespace
}  // namespace weir::test
