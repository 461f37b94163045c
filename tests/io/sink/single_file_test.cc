#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "io/sink/driven_sink.h"
#include "io/sink/job_outputs.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "support/temp_dir.h"
#include "weir/io/detail/json.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class SingleFile : public testing::Test {
 protected:
  /// Publishes 1 to 3, 4 to 6 and 7 to 9, and returns the three checkpoints.
  std::vector<std::string> threeCuts() {
    std::vector<std::string> saved;
    for (const int first : {1, 4, 7}) {
      sink.write(first, first + 2);
      saved.push_back(sink.cut());
    }
    return saved;
  }

  SimulatedFileSystem files;
  DrivenSink sink{files, numbersTo("out.csv")};
};

TEST_F(SingleFile, AnEarlierFileStaysUntilThereIsACommittedRow) {
  files.put("out.csv", "earlier");
  sink.cut();
  sink.write(1, 2);
  sink.save();
  sink.write(3, 3);
  EXPECT_EQ(files.peek("out.csv"), "earlier");
  sink.publish();
  sink.output.close();
  EXPECT_EQ(files.peek("out.csv"), "value\n1\n2\n");
  EXPECT_THAT(files.peekNames("."), ElementsAre("out.csv"));
}

TEST_F(SingleFile, AnEmptyStreamGivesAHeaderOrAnEmptyFile) {
  sink.finish();
  EXPECT_EQ(files.peek("out.csv"), "value\n");
  files.put("out.jsonl", "earlier");
  DrivenSink(files, {"out.jsonl", writeJsonLines}).finish();
  EXPECT_EQ(files.peek("out.jsonl"), "");
}

TEST_F(SingleFile, ResetChangesNothingAndTheNoticeCompletesTheAppend) {
  const std::string saved = threeCuts().back();
  files.put("out.csv", fileOf(1, 6) + "7?");
  files.observe([] { ADD_FAILURE() << "reset has changed a file"; });
  sink.reset(saved);
  files.observe(nullptr);
  sink.publish();
  EXPECT_EQ(files.peek("out.csv"), fileOf(1, 9));
}

TEST_F(SingleFile, RefusesAFileThatIsNotAsItWasLeft) {
  const std::string saved = threeCuts().back();
  const auto refusal = [&](const std::optional<std::string>& content) {
    files.put("out.csv", content);
    return messageOf<StateError>([&] { sink.reset(saved); });
  };
  EXPECT_THAT(refusal(std::nullopt), HasSubstr("out.csv: it is missing"));
  EXPECT_THAT(refusal(fileOf(1, 5)), HasSubstr("out.csv: it has 16 bytes, fewer than the 18"));
  EXPECT_THAT(refusal(fileOf(1, 10)), HasSubstr("out.csv: it has 27 bytes, more than the 24"));
  EXPECT_THAT(refusal(fileOf(2, 9)), HasSubstr("out.csv: its content is not what was written"));
}

TEST_F(SingleFile, KnowsALongFileByItsStartAndEnd) {
  for (const int first : {1, 2001}) {
    sink.write(first, first + 1999);
    sink.cut();
  }
  const std::string saved = sink.cut(), whole = fileOf(1, 4000);
  EXPECT_LT(saved.size(), 3000);
  sink.reset(saved);
  for (const std::size_t changed : {std::size_t{9}, whole.size() - 9}) {
    files.put("out.csv", std::string(whole).replace(changed, 1, "x"));
    EXPECT_THROW(sink.reset(saved), StateError);
  }
}

TEST_F(SingleFile, RollsBackOnlyIfNothingLaterIsInTheFile) {
  const std::string beforeAnyRow = sink.cut();
  sink.reset(beforeAnyRow);
  EXPECT_TRUE(sink.output.canRollBack());

  const std::vector<std::string> saved = threeCuts();
  for (const std::string& early : {beforeAnyRow, saved[0]}) {
    sink.reset(early);
    EXPECT_FALSE(sink.output.canRollBack());
  }
  EXPECT_THROW(sink.reset(saved[1]), StateError);
  for (const int cut : {0, 1}) {
    files.put("out.csv", fileOf(1, 3 * cut + 3));
    sink.reset(saved[cut]);
    EXPECT_TRUE(sink.output.canRollBack());
  }
}

TEST_F(SingleFile, SavesBesideNewTuples) {
  sink.write(1, 1000);
  ASSERT_TRUE(sink.output.prepareForNonBlockingCheckpoint(1));
  Checkpoint checkpoint;
  std::thread background([&] { sink.output.checkpoint(checkpoint); });
  sink.write(1001, 2000);
  background.join();
  sink.publish();
  EXPECT_EQ(files.peek("out.csv"), fileOf(1, 1000));
}

TEST_F(SingleFile, AsksOnceForACutWhenItHoldsMuch) {
  struct Verbatim final : RecordWriter {
    void appendHeader(std::string&) override {}
    void append(const void*, std::size_t count, std::string& bytes) override {
      bytes.append(count << 20, 'x');
    }
  };
  DrivenSink large(files, {"out", [](const Schema&) { return std::make_unique<Verbatim>(); }});
  large.write(1, 63);
  EXPECT_EQ(large.region.cutsAskedFor, 0);
  large.write(1, 1);
  large.write(1, 1);
  EXPECT_EQ(large.region.cutsAskedFor, 1);
  large.output.prepareForNonBlockingCheckpoint(1);
  large.write(1, 1);
  EXPECT_EQ(large.region.cutsAskedFor, 1);
}

TEST_F(SingleFile, DescribesItsPathFormatAndColumns) {
  EXPECT_EQ(sink.output.describeState(), "writes {value: integer} to out.csv as CSV");
  using Row = std::pair<std::optional<double>, std::vector<std::string>>;
  EXPECT_EQ(DrivenSink(files, numbersTo("{}.csv").rolling({.rows = 5}), schemaOf<Row>())
                .output.describeState(),
            "writes {1: optional<float>, 2: list<string>} to {}.csv as CSV, rolling at 5 rows");
  EXPECT_EQ(sink.output.caveat(), "");
}

TEST(RealFile, IsReplacedThroughALinkAndKeepsItsPermissions) {
  const TempDir dir;
  fs::permissions(dir.write("data/target.csv", "earlier"), fs::perms(0660));
  fs::create_symlink("data/target.csv", dir.path("link.csv"));
  DrivenSink sink(systemFileSystem(), numbersTo(dir.path("link.csv")));
  sink.write(1, 2);
  sink.cut();
  sink.write(3, 4);
  sink.finish();
  EXPECT_TRUE(fs::is_symlink(dir.path("link.csv")));
  EXPECT_EQ(dir.read("data/target.csv"), fileOf(1, 4));
  EXPECT_EQ(fs::status(dir.path("link.csv")).permissions(), fs::perms(0660));
}

TEST(RealFile, IsCompressedSoThatGzipAndZstdReadItAfterEveryCut) {
  for (const std::string program : {"gzip", "zstd"}) {
    const TempDir dir;
    const std::string path = dir.path(program == "gzip" ? "out.gz" : "out.zst");
    const auto plain = [&] {
      const std::string command = (program + " -dc <").append(path) + " >" + dir.path("plain");
      return std::system(command.c_str()) == 0 ? dir.read("plain") : "failed";
    };
    DrivenSink first(systemFileSystem(), numbersTo(path));
    first.write(1, 100);
    first.cut();
    EXPECT_EQ(plain(), fileOf(1, 100));
    first.write(101, 200);
    const std::string saved = first.cut();
    fs::resize_file(path, fs::file_size(path) - 20);

    DrivenSink second(systemFileSystem(), numbersTo(path));
    second.reset(saved);
    second.publish();
    second.write(201, 300);
    second.finish();
    EXPECT_EQ(plain(), fileOf(1, 300));
  }
}

TEST(Pipe, GetsEachCommittedRowOnceAcrossResetsAndHasACaveat) {
  const TempDir dir;
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  const int reader = open(dir.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  const auto received = [&] {
    std::string text(100, '\0');
    return text.substr(0, std::max<ssize_t>(0, read(reader, text.data(), text.size())));
  };
  DrivenSink sink(systemFileSystem(), numbersTo(dir.path("pipe")));
  EXPECT_THAT(sink.output.caveat(), AllOf(HasSubstr("pipe"), HasSubstr("repeat or be lost")));

  sink.write(1, 2);
  const std::string saved = sink.save();
  EXPECT_EQ(received(), "");
  sink.reset(saved);
  sink.publish();
  EXPECT_EQ(received(), "value\n1\n2\n");

  sink.write(3, 4);
  sink.save();
  sink.reset(saved);
  EXPECT_FALSE(sink.output.canRollBack());
  sink.publish();
  sink.write(3, 3);
  sink.finish();
  EXPECT_EQ(received(), "3\n");
  close(reader);

  EXPECT_THAT(DrivenSink(systemFileSystem(), numbersTo("-")).output.caveat(),
              HasSubstr("standard output"));
}

TEST(OutsideARegion, ACheckpointHoldsNothingAndAResetDoesNothing) {
  const TempDir dir;
  detail::JobOutputs outputs{detail::JobOutputs::Run()};
  detail::FileOutput output(numbersTo(dir.path("out.csv")), schemaOf<int>(),
                            [] { return nullptr; });
  output.start(outputs, false);
  const int number = 1;
  output.write(&number, 1);
  EXPECT_EQ(dir.read("out.csv"), "value\n1\n");
  Checkpoint checkpoint;
  EXPECT_FALSE(output.prepareForNonBlockingCheckpoint(1));
  output.checkpoint(checkpoint);
  output.reset(checkpoint);
  output.resetToInitialState();
  output.write(&number, 1);
  EXPECT_EQ(dir.read("out.csv"), "value\n1\n1\n");

  DrivenSink inside(systemFileSystem(), numbersTo(dir.path("out.csv")));
  EXPECT_THAT(messageOf<StateError>([&] { inside.reset(checkpoint.bytes()); }),
              HasSubstr("outside a consistent region"));
}

}  // namespace
}  // namespace weir::test
