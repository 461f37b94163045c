// The operators that read and write SPL's formats, in running jobs.

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <future>

#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/core/clock.h"
#include "weir/io/compress_operators.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/testing/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using std::string;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<string>;

const SplRecords lines{SplFormat::Line};

/// Each entry as "step:text", with W and F for markers.
Lines show(const Transcript<string>& transcript) {
  Lines shown;
  for (const auto& entry : transcript.entries) {
    const char* const marker = entry.punctuation == Punctuation::WindowMarker ? "W" : "F";
    shown.push_back(std::to_string(entry.step) + ':' + entry.tuple.value_or(marker));
  }
  return shown;
}

template <class Op, class... Arguments>
auto through(const Arguments&... arguments) {
  return [=](const Stream<string>& in) { return in.through<Op>("op", arguments...); };
}

TEST(Parse, KeepsAnUnfinishedRecordAndEndsWithAWindowMarker) {
  const auto number = [](string& tuple, const RecordPlace& origin) {
    tuple += std::to_string(origin.number);
  };
  const auto script =
      Script<string>().tuple("head").tuple("er\na\n'b").windowMarker().tuple("'\nc");
  EXPECT_THAT(show(Script(script).end().verify(through<Parse<string, string>>(
                  SplReadOptions{.headerLines = 1}, nullptr, number))),
              ElementsAre("1:a1", "3:b2", "4:c3", "4:W", "4:F"));
}

TEST(Parse, WaitsOutDelaysBeforeItEnds) {
  const auto script =
      Script<string>().tuple("0,a\n2,b\n0.5,c").end().advanceClock(2s).advanceClock(1s);
  EXPECT_THAT(
      show(script.run(through<Parse<string, string>>(SplReadOptions{{.hasDelayField = true}}))),
      ElementsAre("0:a", "2:b", "3:c", "3:W", "3:F"));
}

TEST(Format, WritesDelaysAndMarkersThatParseReads) {
  const auto script = Script<string>().advanceClock(1500ms).tuple("a").windowMarker().end();
  using Op = Format<string, string>;
  EXPECT_THAT(show(script.verify(through<Op>(SplWriteOptions()))),
              ElementsAre("1:\"a\"\n", "2:W", "3:F"));
  EXPECT_THAT(show(script.run(through<Op>(
                  SplWriteOptions{{.hasDelayField = true, .hasPunctuations = true}, false}))),
              ElementsAre("1:1.5,a\n", "2:0,Punctuation received: WindowMarker\n",
                          "3:0,Punctuation received: FinalMarker\n", "3:F"));
  const SplRecords bin{.format = SplFormat::Bin, .hasPunctuations = true};
  EXPECT_THAT(show(script.verify([&](const Stream<string>& in) {
                return in.through<Op>("format", SplWriteOptions{bin})
                    .through<Parse<string, string>>("parse", SplReadOptions{bin});
              })),
              ElementsAre("1:a", "2:W", "3:F"));
}

TEST(Compress, RoundTripsWithTheMarkersOfEachMode) {
  const auto script = Script<string>().tuple("ab").tuple("c").windowMarker().tuple("d").end();
  for (const Compression compression :
       {Compression::Gzip, Compression::Zlib, Compression::Bzip2, Compression::Zstd}) {
    const auto both = [&](StreamEnd end) {
      return show(script.run([&](const Stream<string>& in) {
        return in.through<Compress<string, string>>("in", CompressOptions{compression, end})
            .through<Decompress<string, string>>("out", CompressOptions{compression, end});
      }));
    };
    EXPECT_THAT(both(StreamEnd::FinalMarker), ElementsAre("4:abcd", "4:W", "4:F"));
    EXPECT_THAT(both(StreamEnd::WindowMarker), ElementsAre("2:abc", "2:W", "4:d", "4:W", "4:F"));
    EXPECT_THAT(both(StreamEnd::Tuple), ElementsAre("0:ab", "1:c", "2:W", "3:d", "4:F"));
  }
}

TEST(Decompress, RefusesATupleThatExpandsTooFar) {
  const auto run = [](std::size_t bytes) {
    const CompressOptions options{.end = StreamEnd::Tuple, .tupleBytesMax = 100'000};
    Script<string>().tuple(string(bytes, 'a')).end().run([&](const Stream<string>& in) {
      return in.through<Compress<string, string>>("in", options)
          .through<Decompress<string, string>>("out", options);
    });
  };
  run(100'000);
  EXPECT_THAT(messageOf<Error>([&] { run(100'001); }), HasSubstr("more than 100000 bytes"));
}

/// Notes what it is sent, passes it on, and calls `heard` after each tuple.
class Tap final : public Operator<Inputs<string>, Outputs<string>> {
 public:
  explicit Tap(Lines& seen) : seen_(seen) {}

  void process(const string& tuple, std::size_t) override {
    seen_.push_back(tuple);
    submit(tuple);
    if (heard) heard(tuple);
  }
  void process(Punctuation punctuation, std::size_t) override {
    seen_.emplace_back(punctuation == Punctuation::WindowMarker ? "W" : "F");
    forwardWindowPunctuation(punctuation);
  }

  std::function<void(const string&)> heard;

 private:
  Lines& seen_;
};

/// A file source, and a tap behind it.
struct Reading {
  explicit Reading(const SplFileInput& input)
      : source(graph.add<SplFileSource<string>>("source", input)), tap(tapOf(source.out(), seen)) {}

  OperatorRef<Tap> tapOf(OutputPort<string> port, Lines& into) {
    const auto added = graph.add<Tap>("tap", into);
    graph.connect(port, added.in());
    return added;
  }

  template <class Op, class... Arguments>
  OperatorRef<Op> then(const Arguments&... arguments) {
    const auto op = graph.add<Op>("next", arguments...);
    graph.connect(tap.out(), op.in());
    return op;
  }

  Lines run() {
    report = graph.run();
    return seen;
  }

  Lines seen;
  Graph graph;
  OperatorRef<SplFileSource<string>> source;
  OperatorRef<Tap> tap;
  Report report;
};

class Files : public testing::Test {
 protected:
  SplFileInput input(const string& content) const { return {dir.write("in", content), {lines}}; }
  SplFileOutput output(const string& path) const { return {path, {lines}, dir.path("")}; }
  bool exists(const string& name) const { return std::filesystem::exists(dir.path(name)); }
  void shell(const string& command) const {
    ASSERT_EQ(std::system(("cd " + dir.path("") + " && " + command).c_str()), 0) << command;
  }

  TempDir dir;
};

TEST_F(Files, ABadRowStopsTheJobOrIsCounted) {
  SplFileInput bad{dir.write("in", "a\nb,c\nd\n")};
  Reading strict(bad);
  EXPECT_THAT(messageOf<OperatorError>([&] { strict.run(); }), HasSubstr(bad.path + ":2: "));
  EXPECT_THAT(strict.seen, ElementsAre("a"));
  bad.read.badRows = BadRows::Skip;
  Reading permissive(bad);
  EXPECT_THAT(permissive.run(), ElementsAre("a", "d", "W", "F"));
  EXPECT_THAT(permissive.report.warnings, ElementsAre(HasSubstr("in the row \"b,c\"")));
  EXPECT_EQ(permissive.report.operators[0].counters["skipped"], 1);
}

TEST_F(Files, AgreeWithOtherToolsOnCompressionAndEncoding) {
  for (const auto& [compression, tool] :
       {std::pair{Compression::Gzip, "gzip"s}, {Compression::Bzip2, "bzip2"}}) {
    dir.write("plain", "\xe9\nb\n");
    shell(tool + " < plain > one && cat one one > in");
    Reading job({.path = dir.path("in"), .read = {lines}, .encoding = "ISO-8859-1"});
    SplFileOutput out = output("out");
    out.compression = compression;
    out.encoding = "UTF-16BE";
    job.then<SplFileSink<string>>(out);
    EXPECT_THAT(job.run(), ElementsAre("é", "b", "é", "b", "W", "F"));
    shell(tool + " -d < out > back && truncate -s -4 in");
    EXPECT_EQ(dir.read("back"), "\0\xe9\0\n\0b\0\n\0\xe9\0\n\0b\0\n"s);
    EXPECT_THAT(messageOf<OperatorError>([&] { Reading({dir.path("in"), {lines}}).run(); }),
                HasSubstr("the " + tool + " data is truncated"));
  }
}

struct Status {
  std::int32_t error = 0;
  string path;
};
WEIR_FIELDS(Status, error, path);

TEST_F(Files, AReaderReportsMovesAndMarksEachFile) {
  dir.write("a", "1\n2\n");
  dir.write("done/b", "old");
  dir.write("b", "3");
  Reading job(input("a\nnone\nb\n"));
  const auto reader = job.then<SplFileReader<string, string, Status>>(
      SplFileInput{.directory = dir.path(""), .ignoreOpenErrors = true, .moveToDirectory = "done"},
      CompleteTuple<string>([](string& tuple, const RecordPlace& origin) {
        tuple += origin.file + std::to_string(origin.number);
      }));
  Lines rows;
  job.tapOf(reader.out(), rows);
  const SplFileOutput log{dir.path("log"), {.quoteStrings = false}};
  job.graph.connect(reader.out<1>(), job.graph.add<SplFileSink<Status>>("log", log).in());
  job.run();
  EXPECT_THAT(rows, ElementsAre("1a1", "2a2", "W", "3b1", "W", "F"));
  EXPECT_EQ(dir.read("log"),
            "0," + dir.path("a") + "\n2," + dir.path("none") + "\n0," + dir.path("b") + "\n");
  EXPECT_EQ(dir.read("done/b"), "3");
  EXPECT_FALSE(exists("a"));
}

TEST_F(Files, AHotFileIsFollowedAndStartsAgainIfItShrinks) {
  SplFileInput hot = input("first\nsec");
  hot.hot = true;
  Reading job(hot);
  job.tap->heard = [&](const string& line) {
    if (line == "first") shell("echo ond >> in");
    if (line == "second") dir.write("in", "new\n");
    if (line == "new") job.graph.stop();
  };
  EXPECT_THAT(job.run(), ElementsAre("first", "second", "new"));
}

TEST_F(Files, AHotFileThatIsTruncatedLosesNoRowToItsHeaderLine) {
  for (const char* encoding : {"", "ISO-8859-1"}) {
    SplFileInput hot = input("name\nfirst\n");
    hot.hot = true;
    hot.read = {.headerLines = 1};
    hot.encoding = encoding;
    Reading job(hot);
    job.tap->heard = [&](const string& line) {
      if (line == "first") dir.write("in", string(11, '\0') + "second\nthird\n");
      if (line == "third") dir.write("in", "name\nlast\n");
      if (line == "last") job.graph.stop();
    };
    EXPECT_THAT(job.run(), ElementsAre("first", "second", "third", "last"));
  }
}

TEST_F(Files, APipeIsReadAsItIsWritten) {
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  Reading job({dir.path("pipe")});
  std::promise<void> heard;
  job.tap->heard = [&](const string& line) {
    if (line == "a") heard.set_value();
  };
  job.graph.start();
  std::ofstream pipe(dir.path("pipe"));
  pipe << "a\n" << std::flush;
  heard.get_future().wait();
  pipe << "b";
  pipe.close();
  job.graph.wait();
  EXPECT_THAT(job.seen, ElementsAre("a", "b", "W", "F"));
}

TEST_F(Files, EachCloseModeEndsItsFiles) {
  const auto script = Script<string>().tuple("a").tuple("a").tuple("bb").windowMarker();
  const auto contents = [&](CloseMode mode, std::uint64_t limit) {
    SplFileOutput out = output(mode == CloseMode::Dynamic ? "" : "{gmtime:%Y}-{id}");
    out.closeMode = mode;
    out.limit = limit;
    out.timePerFile = 1min;
    const auto pathOf = [](const string& line) { return line; };
    Lines files;
    for (const string& path : Script(script)
                                  .tuple("c")
                                  .advanceClock(1min)
                                  .tuple("d")
                                  .end()
                                  .run(through<SplFileSink<string, string>>(out, pathOf))
                                  .tuples()) {
      const string name = path.substr(dir.path("").size());
      files.push_back(name + '=' + dir.read(name));
    }
    return files;
  };
  EXPECT_THAT(contents(CloseMode::Never, 0), ElementsAre("1970-0=a\na\nbb\nc\nd\n"));
  EXPECT_THAT(contents(CloseMode::Punct, 0), ElementsAre("1970-0=a\na\nbb\n", "1970-1=c\nd\n"));
  EXPECT_THAT(contents(CloseMode::Count, 4), ElementsAre("1970-0=a\na\nbb\nc\n", "1970-1=d\n"));
  EXPECT_THAT(contents(CloseMode::Size, 4),
              ElementsAre("1970-0=a\na\n", "1970-1=bb\nc\n", "1970-2=d\n"));
  EXPECT_THAT(contents(CloseMode::Time, 0), ElementsAre("1970-0=a\na\nbb\nc\n", "1970-1=d\n"));
  EXPECT_THAT(contents(CloseMode::Dynamic, 0),
              ElementsAre("a=a\na\n", "bb=bb\n", "c=c\n", "d=d\n"));
}

TEST_F(Files, SinksShareAFileOutsideRegionsButNeverWithItsReader) {
  const auto run = [&](const string& path, const RunOptions& options) {
    Reading job(input("a\n"));
    job.then<SplFileSink<string>>(output(path));
    job.then<SplFileSink<string>>(output(path));
    return job.graph.run(options).warnings;
  };
  dir.write("both", "earlier");
  EXPECT_THAT(run("both", {}), ElementsAre(HasSubstr("their rows are mixed")));
  EXPECT_EQ(dir.read("both"), "a\na\n");
  EXPECT_THROW(run("both.gz", {}), GraphError);
  EXPECT_THAT(run("/dev/null", {.stateDirectory = dir.path("state")}), IsEmpty());
  EXPECT_THROW(run("out", {.stateDirectory = dir.path("other")}), GraphError);
  EXPECT_THROW(run("in", {}), GraphError);
  EXPECT_EQ(dir.read("in"), "a\n");
}

TEST_F(Files, ASinkInARegionSharesNoFileThatATupleNames) {
  SplFileOutput byTuple = output("");
  byTuple.closeMode = CloseMode::Dynamic;
  byTuple.append = true;
  Reading job(input("own\nboth\n"));
  job.then<SplFileSink<string>>(byTuple, [](const string& name) { return name; });
  job.then<SplFileSink<string>>(output("both"));
  EXPECT_THAT(messageOf<Error>([&] { job.graph.run({.stateDirectory = dir.path("state")}); }),
              HasSubstr("a sink in a consistent region cannot share a file"));
}

TEST_F(Files, ReplacingAFileInMidRunKeepsWhatAnotherThreadAppends) {
  constexpr int rows = 5000;
  dir.write("both", "earlier\n");
  SplFileOutput appended = output("both"), byTuple = output("");
  appended.append = true;
  byTuple.closeMode = CloseMode::Dynamic;
  string text;
  for (int row = 0; row < rows; ++row) text += row == 0 ? "both\n" : "own\n";
  Reading job(input(text));
  job.then<SplFileSink<string>>(appended);
  const auto nameOf = [](const string& row) { return row; };
  job.graph.threaded(job.then<SplFileSink<string>>(byTuple, nameOf).in());
  job.graph.run({.batchSize = 1});
  EXPECT_EQ(dir.read("both").size(), text.size() + "both\n"s.size());
}

TEST_F(Files, OneMissingFolderIsCreated) {
  Reading job(input("a\n"));
  job.then<SplFileSink<string>>(output("new/out"));
  EXPECT_THAT(messageOf<IoError>([&] { job.then<SplFileSink<string>>(output("two/deep/out")); }),
              HasSubstr("does not exist"));
  job.run();
  EXPECT_EQ(dir.read("new/out"), "a\n");
  EXPECT_THAT(job.report.warnings, ElementsAre(HasSubstr("created the folder")));
}

TEST_F(Files, AFailedWriteStopsTheJobUnlessItIsIgnored) {
  SplFileOutput full = output("/dev/full");
  Reading stops(input("a\n"));
  stops.then<SplFileSink<string>>(full);
  EXPECT_THAT(messageOf<OperatorError>([&] { stops.run(); }), HasSubstr("No space left"));
  full.ignoreWriteErrors = true;
  Reading goesOn(input("a\n"));
  goesOn.then<SplFileSink<string>>(full);
  goesOn.run();
  EXPECT_THAT(goesOn.report.warnings, ElementsAre(HasSubstr("No space left")));
}

class Regions : public Files {
 protected:
  static string numbers(int from, int to) {
    string text;
    for (int n = from; n <= to; ++n) text += std::to_string(n) + '\n';
    return text;
  }

  /// Stops after every few tuples, and fails once in each run, until the job has finished.
  void runInLegs(const SplFileInput& in, const std::function<void(Reading&)>& build) {
    int legs = 0;
    for (bool stopped = true; stopped; ++legs) {
      ASSERT_LT(legs, 100);
      Reading job(in);
      build(job);
      int count = 0;
      job.tap->heard = [&](const string&) {
        if (++count == 3) throw std::runtime_error("a passing fault");
        if (count == 8) job.graph.stop();
      };
      stopped = job.graph.run(options()).stopped;
    }
    EXPECT_GT(legs, 2);
  }

  RunOptions options() const {
    return {.batchSize = 2, .stateDirectory = dir.path("state"), .period = 1h};
  }
};

TEST_F(Regions, EachRowIsWrittenOnce) {
  dir.write("rows", "header\n" + numbers(1, 30));
  shell("gzip rows");
  SplFileOutput plain = output("plain"), rolled = output("part{id}");
  rolled.closeMode = CloseMode::Count;
  rolled.limit = 11;
  rolled.compression = Compression::Gzip;
  rolled.moveToDirectory = "done";
  runInLegs({dir.path("rows.gz"), {.headerLines = 1}}, [&](Reading& job) {
    job.then<SplFileSink<string>>(plain);
    job.then<SplFileSink<string>>(rolled);
  });
  EXPECT_EQ(dir.read("plain"), numbers(1, 30));
  shell("for n in 0 1 2; do gzip -d < done/part$n; echo; done > parts");
  EXPECT_EQ(dir.read("parts"),
            numbers(1, 11) + '\n' + numbers(12, 22) + '\n' + numbers(23, 30) + '\n');
}

TEST_F(Regions, AContinuedFileHasOneByteOrderMark) {
  SplFileOutput plain = output("plain"), varying = output("part{id}");
  plain.encoding = varying.encoding = "UTF-16";
  runInLegs(input(numbers(1, 30)), [&](Reading& job) {
    job.then<SplFileSink<string>>(plain);
    job.then<SplFileSink<string>>(varying);
  });
  shell("iconv -f UTF-8 -t UTF-16 in > expected");
  EXPECT_EQ(dir.read("plain"), dir.read("expected"));
  EXPECT_EQ(dir.read("part0"), dir.read("expected"));

  plain.append = true;
  Reading more(input(numbers(31, 31)));
  more.then<SplFileSink<string>>(plain);
  more.run();
  shell("seq 31 | iconv -f UTF-8 -t UTF-16 > expected");
  EXPECT_EQ(dir.read("plain"), dir.read("expected"));
}

TEST_F(Regions, ACutMayFallWithinACompressedStreamAndARecord) {
  dir.write("rows", numbers(1, 60));
  shell("gzip rows");
  runInLegs({dir.path("rows.gz"), {.records = {SplFormat::Block}, .blockSize = 3}},
            [&](Reading& job) {
              const auto bytes = job.then<Decompress<string, string>>(CompressOptions());
              const auto rows = job.graph.add<Parse<string, string>>("rows", SplReadOptions{lines});
              job.graph.connect(bytes.out(), rows.in());
              job.graph.connect(rows.out(),
                                job.graph.add<SplFileSink<string>>("sink", output("out")).in());
            });
  EXPECT_EQ(dir.read("out"), numbers(1, 60));
}

TEST_F(Regions, AReaderResumesWithinItsFiles) {
  string names;
  for (int n = 0; n < 20; ++n)
    names += dir.write(std::to_string(n), numbers(5 * n, 5 * n + 4)) + '\n';
  runInLegs(input(names), [&](Reading& job) {
    const auto reader = job.then<SplFileReader<string, string>>(SplFileInput());
    job.graph.connect(reader.out(), job.graph.add<SplFileSink<string>>("sink", output("out")).in());
  });
  EXPECT_EQ(dir.read("out"), numbers(0, 99));
}

TEST_F(Regions, AFileThatHasChangedIsRefused) {
  Reading first(input(numbers(1, 9)));
  first.tap->heard = [&](const string& line) {
    if (line == "2") first.graph.stop();
  };
  first.graph.run(options());
  Reading second(input(numbers(2, 9)));
  EXPECT_THAT(messageOf<Error>([&] { second.graph.run(options()); }),
              HasSubstr("have changed since they were read"));
}

TEST_F(Regions, ASourceDrivesItsRegionAndKeepsItsFile) {
  Reading job(input("a\n"));
  job.graph.consistent(job.source, {.trigger = RegionTrigger::OperatorDriven});
  job.then<SplFileSink<string>>(output("out"));
  EXPECT_THAT(job.run(), ElementsAre("a", "W", "F"));
  EXPECT_EQ(dir.read("out"), "a\n");

  SplFileInput deleting = input("a\n");
  deleting.deleteFile = true;
  EXPECT_THAT(messageOf<Error>([&] { Reading(deleting).graph.run(options()); }),
              HasSubstr("cannot delete or move it"));
  EXPECT_TRUE(exists("in"));
  Reading(deleting).run();
  EXPECT_FALSE(exists("in"));
}

}  // namespace
}  // namespace weir::test
