// Positions as the readers of CSV and JSON Lines give and take them.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "io/csv/chunk_size.h"
#include "io/resume/samples.h"
#include "io/text/text_position.h"
#include "io/transport/decompress.h"
#include "support/errors.h"
#include "support/memory_source.h"
#include "weir/io/detail/csv.h"
#include "weir/io/detail/files.h"
#include "weir/io/detail/json.h"

namespace weir::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A file that never changes, and counts the bytes that are read from it.
class Disk final : public ByteSource {
 public:
  Disk(std::string bytes, std::size_t& bytesRead) : bytes_(std::move(bytes)), read_(bytesRead) {}

  std::string name() const override { return "disk"; }
  bool live() const override { return false; }
  void interrupt() override {}
  std::string version() override { return "1"; }

  bool seek(std::uint64_t offset) override {
    offset_ = offset;
    return true;
  }

  std::size_t read(std::span<char> into) override {
    const std::size_t count = bytes_.copy(into.data(), into.size(), offset_);
    offset_ += count;
    read_ += count;
    return count;
  }

 private:
  std::string bytes_;
  std::size_t offset_ = 0;
  std::size_t& read_;
};

std::unique_ptr<ChunkReader> readerOf(Format format, std::unique_ptr<ByteSource> source,
                                      std::size_t chunkBytes = 1 << 16) {
  source = detail::decompress(std::move(source));
  if (format == Format::Json) {
    return readJsonLines(std::move(source), schemaOf<Row>(), {.badRows = BadRows::Skip});
  }
  return csv_text::readCsvInChunksOf(chunkBytes, std::move(source), schemaOf<Row>(),
                                     {.badRows = BadRows::Skip});
}

struct Reading {
  std::vector<std::string> records;
  /// After every `stride`th record.
  std::vector<std::string> positions;
};

Reading readFrom(ChunkReader& reader, const std::string& position, std::size_t stride = SIZE_MAX) {
  EXPECT_TRUE(reader.resume(position));
  Reading reading;
  std::vector<Row> rows(7);
  while (const std::unique_ptr<Chunk> chunk = reader.next()) {
    const std::size_t before = reading.records.size();
    for (std::size_t count = 1; count > 0;) {
      count = chunk->read(rows.data(), rows.size());
      for (const BadRow& bad : std::exchange(chunk->badRows, {})) {
        reading.records.push_back("line " + std::to_string(bad.line));
      }
      for (const Row& row : std::span(rows).first(count)) {
        reading.records.push_back(std::to_string(row.id) + row.text);
      }
    }
    for (std::size_t passed = before + 1; passed <= reading.records.size(); ++passed) {
      if (passed % stride == 0) reading.positions.push_back(chunk->positionAfter(passed - before));
    }
  }
  return reading;
}

std::vector<std::string> recordsOf(const Sample& sample, std::size_t from) {
  std::vector<std::string> all;
  for (const auto& [row, line, bad] : std::span(sample.records).subspan(from)) {
    all.push_back(bad ? "line " + std::to_string(line) : std::to_string(row.id) + row.text);
  }
  return all;
}

TEST(Readers, ResumeAfterEveryRecordInEveryEncoding) {
  unsigned seed = 0;
  for (const Format format : {Format::Csv, Format::Json}) {
    for (const Encoding encoding : {Encoding::Detect, Encoding::Utf8, Encoding::Windows1252,
                                    Encoding::Utf16LittleEndian, Encoding::Utf16BigEndian}) {
      const Sample sample(format, ++seed, 60);
      const auto open = [&](std::size_t size) {
        return readerOf(format, memorySource(encode(sample.text, encoding), {size}), size);
      };
      const Reading whole = readFrom(*open(100), "", 1);
      ASSERT_EQ(whole.records, recordsOf(sample, 0));
      for (std::size_t passed = 1; passed <= 60; ++passed) {
        const Reading rest = readFrom(*open(passed * 3), whole.positions[passed - 1], 1);
        ASSERT_EQ(rest.records, recordsOf(sample, passed)) << seed << " " << passed;
      }
    }
  }
}

TEST(Readers, SeekInPlainTextAndGoOnHashing) {
  for (const Format format : {Format::Csv, Format::Json}) {
    for (const Encoding encoding : {Encoding::Detect, Encoding::Utf8}) {
      const Sample sample(format, 1, 30'000);
      const std::string bytes = encode(sample.text, encoding);
      std::size_t bytesRead = 0;
      const auto open = [&] { return readerOf(format, std::make_unique<Disk>(bytes, bytesRead)); };
      const std::string position = readFrom(*open(), "", 29'000).positions.front();

      bytesRead = 0;
      const std::unique_ptr<ChunkReader> reader = open();
      const Reading rest = readFrom(*reader, position, 500);
      EXPECT_EQ(rest.records, recordsOf(sample, 29'000));
      EXPECT_LT(bytesRead, bytes.size() / 4);

      // A source with no version has to be hashed from its start.
      EXPECT_EQ(readFrom(*readerOf(format, memorySource(bytes)), rest.positions.front()).records,
                recordsOf(sample, 29'500));

      bytesRead = 0;
      EXPECT_TRUE(readFrom(*open(), reader->position()).records.empty());
      EXPECT_EQ(bytesRead, 0);
    }
  }
}

TEST(Readers, RememberWhatTheEncodingTurnedOutToBe) {
  // What settles the encoding lies beyond the top of the file, which is read again.
  const auto lastTexts = [](const std::string& early, const std::string& late) {
    const std::string bytes = plainRows(0, 10'000) + "1,1,1," + early + "\n" +
                              plainRows(1, 20'000) + "2,2,2," + late + "\n";
    std::size_t bytesRead = 0;
    const auto open = [&] {
      return readerOf(Format::Csv, std::make_unique<Disk>(bytes, bytesRead));
    };
    return readFrom(*open(), readFrom(*open(), "", 30'000).positions.front()).records;
  };
  EXPECT_THAT(lastTexts("é", "\xFC é"), ElementsAre("line 30002"));
  EXPECT_THAT(lastTexts("\xFC", "é"), ElementsAre("2Ã©"));
  EXPECT_THAT(lastTexts("\xcc\xee\xf1\xea\xe2\xe0", "\xFC"), ElementsAre("2ь"));
}

// Such a position counts text that is Windows-1252 wherever it is not UTF-8.
TEST(Readers, ResumeFromFormat1WhereTheTextWasDecodedOtherwise) {
  const auto rest = [](const std::string& bytes, const std::string& text, bool sawUtf8) {
    TextTrail trail;
    trail.add(plainRows(0, 0) + text);
    Checkpoint position;
    detail::save(position, std::uint8_t{1}, trail.offset, std::uint64_t{2}, trail.blocksHash,
                 trail.hash(), std::string(), false, sawUtf8, false, false, 'p', false);
    const auto open = [&] { return readerOf(Format::Csv, memorySource(plainRows(0, 0) + bytes)); };
    const Reading first = readFrom(*open(), std::move(position).bytes(), 1);
    EXPECT_THAT(readFrom(*open(), first.positions.front()).records,
                ElementsAre(first.records.back()));
    return first.records;
  };
  EXPECT_THAT(
      rest("1,1,1,\xcc\xee\xf1\xea\xe2\xe0\n2,2,2,\xFC\n3,3,3,\xE9\n", "1,1,1,Ìîñêâà", false),
      ElementsAre("2ü", "3é"));
  EXPECT_THAT(rest("1,1,1,é \xFC\n2,2,2,\xFC\n3,3,3,é\n", "1,1,1,é ü", true),
              ElementsAre("2ü", "3é"));
}

TEST(Readers, RememberTheDecimalMark) {
  const auto open = [](const std::string& text) {
    return readCsv(memorySource(text), schemaOf<std::pair<int, double>>(), {});
  };
  const std::string text = "a;b\n1;2,5\n";
  const std::unique_ptr<ChunkReader> first = open(text);
  first->resume("");
  first->next();

  // Read from its top, this file would show both marks, and 1.250 would be ambiguous.
  const std::unique_ptr<ChunkReader> second = open(text + "2;1.250\n3;0.5\n");
  second->resume(first->position());
  std::pair<int, double> row;
  ASSERT_EQ(second->next()->read(&row, 1), 1);
  EXPECT_EQ(row.second, 1250);
}

TEST(Readers, RefuseThePositionOfAnotherFormat) {
  const std::string position =
      readFrom(*readerOf(Format::Csv, memorySource(plainRows(0, 3))), "", 1).positions.front();
  for (const std::string& wrong : {position, std::string("17")}) {
    EXPECT_THAT(
        messageOf<StateError>([&] { readerOf(Format::Json, memorySource("{}"))->resume(wrong); }),
        HasSubstr("not one in JSON"));
  }
}

TEST(FileSource, HasAVersionAndSeeks) {
  // A file that has only just been written has no version yet.
  const std::string path = "/bin/sh";
  const std::unique_ptr<ByteSource> file = openFile(path);
  EXPECT_NE(file->version(), "");
  EXPECT_EQ(file->version(), openFile(path)->version());

  std::string found(16, '\0'), expected = found;
  file->read(found);
  ASSERT_TRUE(file->seek(1000));
  file->read(found);
  std::ifstream(path, std::ios::binary).seekg(1000).read(expected.data(), 16);
  EXPECT_EQ(found, expected);
}

TEST(Readers, HashAsTheFormatSays) {
  const Reading reading =
      readFrom(*readerOf(Format::Csv, memorySource(plainRows(0, 3000))), "", 2500);
  const TextPosition position =
      TextPosition::load(reading.positions.front()).value_or(TextPosition{});
  // Computed with Python's xxhash.
  EXPECT_EQ(position.offset, 42801);
  EXPECT_EQ(position.line, 2501);
  EXPECT_EQ(position.blocksHash, 0xff3e0c4fbc74b391U);
  EXPECT_EQ(position.hash, 0x3c2f07653537584bU);
}

}  // namespace
}  // namespace weir::test
