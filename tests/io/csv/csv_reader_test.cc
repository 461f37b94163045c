#include "weir/io/detail/csv.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <future>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "io/csv/chunk_size.h"
#include "support/errors.h"
#include "support/memory_source.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using test::memorySource;
using test::messageOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct Item {
  std::string name;
  double unitPrice = 0;
  bool operator==(const Item&) const = default;
};
WEIR_FIELDS(Item, name, unitPrice);

struct Note {
  LineNumber line;
  int id = 0;
  std::optional<std::string> text;
  bool operator==(const Note&) const = default;
};
WEIR_FIELDS(Note, line, id, text);

struct Sale {
  Timestamp time;
  Item item;
  std::optional<std::uint8_t> count;
  bool operator==(const Sale&) const = default;
};
WEIR_FIELDS(Sale, time, item, count);

template <class T>
struct Result {
  std::vector<T> rows;
  /// Each as "line|column|text|record".
  std::vector<std::string> skipped;
  std::string error;
  bool operator==(const Result&) const = default;
};

template <class T>
void drain(Chunk& chunk, std::size_t capacity, Result<T>& result) {
  std::vector<T> batch(capacity);
  try {
    while (const std::size_t count = chunk.read(batch.data(), capacity)) {
      result.rows.insert(result.rows.end(), batch.data(), batch.data() + count);
    }
  } catch (const DataError& error) {
    result.error = error.what();
  }
  for (const BadRow& bad : chunk.badRows) {
    result.skipped.push_back(std::to_string(bad.line) + "|" + bad.column + "|" + bad.text + "|" +
                             bad.record);
  }
}

template <class T>
Result<T> drain(ChunkReader& reader, std::size_t capacity) {
  Result<T> result;
  try {
    while (result.error.empty()) {
      const std::unique_ptr<Chunk> chunk = reader.next();
      if (!chunk) break;
      drain(*chunk, capacity, result);
    }
  } catch (const Error& error) {
    result.error = error.what();
  }
  return result;
}

// Also checks that the size of reads, chunks and batches changes nothing.
template <class T>
Result<T> read(const std::string& text, const CsvReadOptions& options = {}) {
  const Result<T> result = drain<T>(*readCsv(memorySource(text), schemaOf<T>(), options), 512);
  for (const auto& [chunkBytes, capacity] : {std::pair(1, 1), {5, 7}, {100, 1}, {20'000, 7}}) {
    const auto reader = csv_text::readCsvInChunksOf(
        chunkBytes, memorySource(text, {.readBytesMax = 3}), schemaOf<T>(), options);
    const Result<T> other = drain<T>(*reader, capacity);
    EXPECT_TRUE(other == result) << "chunks of " << chunkBytes << ": " << other.error;
  }
  return result;
}

template <class T>
std::vector<T> rowsOf(const std::string& text, const CsvReadOptions& options = {}) {
  const Result<T> result = read<T>(text, options);
  EXPECT_EQ(result.error, "") << text;
  return result.rows;
}

const CsvReadOptions skipping{.badRows = BadRows::Skip};

TEST(CsvReader, FilesAsPeopleSaveThem) {
  for (const std::string text : {
           "name,unitPrice\ncafé,12.5\nNA,1000\n",
           "name,unitPrice\ncafé,12.5\nNA,1000",
           "\xEF\xBB\xBFname,unitPrice\r\ncafé,12.5\r\nNA,1000\r\n",
           "name,unitPrice\rcaf\xE9,12.5\rNA,1e3\r",
           "Name;Unit Price\ncafé;12,5\nNA;1.000\n",
           "NAME\tunit_price\ncafé\t12.5\nNA\t1,000\n",
           "x|unit-price|name\n\"|\"|12.5|café\n5\"|1000|NA\n",
           "\"name\",\"unitPrice\"\n\"café\",\"12,5\"\n\"NA\",\"1000\"\n",
           "name , unitPrice\n café , 12.5\n \"NA\" , +1000\n",
           "\"Prices, in euros\n\nname,Ann\n,,\nname,unitPrice\ncafé,12.5\nNA,1000\n",
           "sep=:\nname:unitPrice\ncafé:12.5\nNA:1000\n",
           "\nname,unitPrice\n\ncafé,12.5\n \t\n,\nNA,1000\n,,,\n\n",
           "name,unitPrice,\ncafé,12.5,\nNA,1000\n",
           "name,unitPrice\ncafé,12.5,\nNA,1000,\n",
           "name,\"unit\nprice\"\ncafé,12.5\nNA,1000\n",
       }) {
    EXPECT_THAT(rowsOf<Item>(text), ElementsAre(Item{"café", 12.5}, Item{"NA", 1000})) << text;
  }
}

TEST(CsvReader, Utf16) {
  std::string bytes = "\xFF\xFE";
  for (const char c : "name\tunitPrice\r\ncaf\xE9\t2\r\n"s) bytes += {c, '\0'};
  EXPECT_THAT(rowsOf<Item>(bytes), ElementsAre(Item{"café", 2}));
}

TEST(CsvReader, NoRows) {
  for (const char* text : {"", "\xEF\xBB\xBF", "\r\n \n", "name,unitPrice", "name,unitPrice\r\n"}) {
    EXPECT_THAT(rowsOf<Item>(text), IsEmpty());
  }
}

TEST(CsvReader, QuotesAndLineNumbers) {
  EXPECT_THAT(
      rowsOf<Note>("Title\r\nid,text\r\n1,\"a,\r\n\"\"b\"\"\"\r\n\r\n2,5\" pipe\n3,\" \"\n"),
      ElementsAre(Note{{3}, 1, "a,\r\n\"b\""}, Note{{6}, 2, "5\" pipe"}, Note{{7}, 3, " "}));
  EXPECT_THAT(rowsOf<Note>("id,text\n1,\"a\n", {.quote = std::nullopt}),
              ElementsAre(Note{{2}, 1, "\"a"}));
}

TEST(CsvReader, BackslashEscapes) {
  // As Python's csv module reads them with escapechar set.
  const std::string text = R"(id,text
1,"say \"hi\", now"
2,"C:\\"
3,a\,b\
c
4,\N
)";
  const std::vector<Note> notes{
      {{2}, 1, R"(say "hi", now)"}, {{3}, 2, R"(C:\)"}, {{4}, 3, "a,b\nc"}, {{6}, 4}};
  EXPECT_EQ(rowsOf<Note>(text), notes);
  EXPECT_EQ(rowsOf<Note>(text, {.escape = '\\'}), notes);
  EXPECT_THAT(rowsOf<Note>("id,text\n1,\"C:\\\"\n"), ElementsAre(Note{{2}, 1, R"(C:\)"}));
  EXPECT_THAT(rowsOf<Note>("id,text\n1,a\\", {.escape = '\\'}), ElementsAre(Note{{2}, 1, "a\\"}));
}

TEST(CsvReader, QuotesThatHoldWholeRowsAreAmbiguous) {
  const std::string text = "id\ttext\n1\t\"open\n2\tbolt\n3\tpipe 5\"\n4\tnut\n";
  EXPECT_THAT(read<Note>(text, skipping).error,
              AllOf(StartsWith("memory:2:"), HasSubstr("option quote")));
  EXPECT_EQ(rowsOf<Note>(text, {.quote = std::nullopt}).size(), 4);
  EXPECT_EQ(rowsOf<Note>(text, {.trustQuotes = true}).size(), 2);
  EXPECT_THAT(rowsOf<Note>("id,text\n1,\"High Street\nLondon, UK\"\n"),
              ElementsAre(Note{{2}, 1, "High Street\nLondon, UK"}));
}

TEST(CsvReader, AStrayByteInUtf8MakesABadRow) {
  const std::string text = "id,text\n1,é\n2,\xE9\n3,ü\n";
  const Result<Note> result = read<Note>(text, skipping);
  EXPECT_THAT(result.rows, ElementsAre(Note{{2}, 1, "é"}, Note{{4}, 3, "ü"}));
  EXPECT_THAT(read<Note>(text).error, AllOf(StartsWith("memory:3:"), HasSubstr("option encoding")));
  EXPECT_EQ(rowsOf<Note>(text, {.encoding = Encoding::Utf8}).at(1).text, "\xE9");
}

TEST(CsvReader, MissingValues) {
  EXPECT_THAT(rowsOf<Note>("id,text\n1,\n2,NA\n3,\"NA\"\n4,\"\"\n"),
              ElementsAre(Note{{2}, 1}, Note{{3}, 2}, Note{{4}, 3, "NA"}, Note{{5}, 4, ""}));
  EXPECT_THAT(rowsOf<Note>("\"id\",\"text\"\n\"1\",\"\"\n"), ElementsAre(Note{{2}, 1}));
  EXPECT_THAT(read<Note>("id,text\nNA,a\n").error, HasSubstr("type optional"));
  EXPECT_THAT(read<Note>("id,text\n-999,a\n", {.missing = {"-999"}}).error, HasSubstr("missing"));
}

TEST(CsvReader, NestedAndMappedColumns) {
  const CsvReadOptions options{
      .columns = {{"time", {"Date[G]", "Time[G]"}}, {"item.name", "#RIC"}}};
  const Result<Sale> result = read<Sale>(
      "#RIC,Date[G],Time[G],item.unitPrice,count\n"
      "A,27-DEC-2005,14:30:02.767,1.5,255\nB,1970-01-01,00:01,2,\nC,27-DEC-2005,,1,1\n",
      options);
  EXPECT_THAT(result.rows, ElementsAre(Sale{Timestamp(1135693802767ms), {"A", 1.5}, 255},
                                       Sale{Timestamp(60s), {"B", 2}}));
  EXPECT_THAT(result.error, StartsWith(R"(memory:4: column "Date[G] + Time[G]": "" is a missing)"));
}

TEST(CsvReader, WithoutHeader) {
  EXPECT_THAT(rowsOf<Item>("a;1\nb;2,5\n", {.header = false}),
              ElementsAre(Item{"a", 1}, Item{"b", 2.5}));
  EXPECT_THAT(rowsOf<Item>("\"x\r\ny\r\na,x,1\n",
                           {.columns = {{"unitPrice", "3"}}, .header = false, .skipLines = 2}),
              ElementsAre(Item{"a", 1}));
  EXPECT_THAT(read<Item>("a;1,5\n", {.header = false}).error, HasSubstr("option separator"));
  EXPECT_THAT(read<Item>("a,1\n").error, HasSubstr("set header to false"));
}

TEST(CsvReader, TypesWithoutNames) {
  EXPECT_THAT(rowsOf<double>("price\n1,5\n2\n"), ElementsAre(1.5, 2));
  EXPECT_THAT(rowsOf<double>("a,b\n1,2\n", {.columns = {{"value", "b"}}}), ElementsAre(2));
  EXPECT_THAT(rowsOf<double>("1\n2\n", {.header = false}), ElementsAre(1, 2));
  EXPECT_THAT(read<double>("1\n2\n").error, HasSubstr("set header to false"));
  EXPECT_THAT(read<double>("a,b\n1,2\n").error, HasSubstr("option columns"));
  using Pair = std::tuple<int, std::string>;
  EXPECT_THAT(rowsOf<Pair>("id;word\n1;a\n"), ElementsAre(Pair(1, "a")));
}

TEST(CsvReader, BadRowStopsAfterTheRowsBeforeIt) {
  const Result<Item> result = read<Item>("name,unitPrice\na,5\nb,abc\nc,7\n");
  EXPECT_THAT(result.rows, ElementsAre(Item{"a", 5}));
  EXPECT_EQ(result.error, R"(memory:3: column "unitPrice": "abc" is not a number)");
  EXPECT_EQ(read<Item>("name,unitPrice\nTotal\n").error,
            R"(memory:2: the row "Total" has 1 field instead of 2)");
  EXPECT_THAT(read<Item>("```\nname,unitPrice\n```\n").error, HasSubstr("code fence"));
}

TEST(CsvReader, ARepeatedHeaderIsNamed) {
  const std::string file = "name,unitPrice\na,5\n";
  EXPECT_THAT(read<Item>(file + file).error,
              AllOf(StartsWith("memory:3:"), HasSubstr("repeats the header")));
  EXPECT_THAT(rowsOf<Item>(file + file, skipping), ElementsAre(Item{"a", 5}, Item{"a", 5}));
}

TEST(CsvReader, JsonLinesAreNamed) {
  EXPECT_THAT(read<Item>(R"({"name":"a","unitPrice":5})").error, HasSubstr("jsonLines"));
}

TEST(CsvReader, BadRowsCanBeSkipped) {
  const Result<Item> result = read<Item>(
      "name,unitPrice\r\na,5\r\nb,abc\r\nc\r\nd,1,\r\n\"e\"e,1\r\nf,7\r\n\"g,1\r\n", skipping);
  EXPECT_THAT(result.rows, ElementsAre(Item{"a", 5}, Item{"f", 7}));
  EXPECT_THAT(result.skipped, ElementsAre("3|unitPrice|abc|b,abc", "4|||c", "5|||d,1,",
                                          "6|||\"e\"e,1", "8|||\"g,1"));
  EXPECT_EQ(result.error, "");
}

TEST(CsvReader, LostQuoteInAnUnusedColumnIsNoticed) {
  EXPECT_THAT(read<Item>("name,unitPrice,x\na,1,\"p\nb,2,q\nc,3,\"r\"\n").error,
              AllOf(StartsWith("memory:2:"), HasSubstr("closing quote of field 3")));
}

TEST(CsvReader, FaultsOfTheFileCannotBeSkipped) {
  const auto errorOf = [](const char* text) { return read<Item>(text, skipping).error; };
  EXPECT_THAT(errorOf("Title\nname,cost\na,1\n"),
              StartsWith(R"(memory:2: no column is named "unitPrice"; the columns found are )"
                         R"("name", "cost")"));
  EXPECT_THAT(errorOf("name,unit_price,unit price\n"), HasSubstr("both match"));
  EXPECT_THAT(errorOf("name,unitPrice\na,\"1,234\"\n"), HasSubstr("decimalMark"));
  EXPECT_THAT(errorOf("name;unitPrice\na;1.234\n"), HasSubstr("decimalMark"));
  EXPECT_THAT(errorOf("name,unitPrice\n\"a,1\nb,2\n"), HasSubstr("never closed"));
  EXPECT_THAT(read<Sale>("time,item.name,item.unitPrice,count\n03/04/2024,a,1,1", skipping).error,
              HasSubstr("dateOrder"));
  EXPECT_THAT(rowsOf<Item>("name;unitPrice\na;1.234\n", {.decimalMark = DecimalMark::Comma}),
              ElementsAre(Item{"a", 1234}));
}

TEST(CsvReader, RecordSizeLimitIsExact) {
  const CsvReadOptions options{.badRows = BadRows::Skip, .recordBytesMax = 20};
  const std::string name(18, 'x');
  const Result<Item> result =
      read<Item>("name,unitPrice\r\n" + name + ",1\r\n" + name + ",12\r\n", options);
  EXPECT_THAT(result.rows, ElementsAre(Item{name, 1}));
  EXPECT_THAT(result.error, AllOf(StartsWith("memory:3:"), HasSubstr("recordBytesMax")));
  EXPECT_THAT(read<Item>(name + name, options).error, HasSubstr("recordBytesMax"));
  const std::string large(100'000, 'x');
  EXPECT_THAT(rowsOf<Item>("name,unitPrice\n" + large + ",1\n"), ElementsAre(Item{large, 1}));
}

TEST(CsvReader, UnclosedQuoteIsRefusedWithoutReadingOn) {
  auto source = memorySource("name,unitPrice\na,1\n\"" + std::string(4'000'000, '\n'));
  const test::MemorySource& observed = *source;
  const auto reader = readCsv(std::move(source), schemaOf<Item>(), {.recordBytesMax = 1000});
  EXPECT_EQ(observed.position(), 0);
  EXPECT_THAT(drain<Item>(*reader, 512).error, StartsWith("memory:3: the record is longer"));
  EXPECT_LT(observed.position(), 1'000'000);
}

TEST(CsvReader, LiveInputWaitsForOneRecord) {
  const auto open = [](const char* text, const CsvReadOptions& options = {}) {
    return readCsv(memorySource(text, {.readBytesMax = 1, .live = true, .staysOpen = true}),
                   schemaOf<Item>(), options);
  };
  Result<Item> result;
  const auto reader = open("Title\nname;unitPrice\na;1,5\nb;2\rc;");
  drain(*reader->next(), 512, result);
  drain(*reader->next(), 512, result);
  EXPECT_THROW(reader->next(), test::WouldWait);
  drain(*open("c,3\n", {.header = false})->next(), 512, result);
  EXPECT_THAT(result.rows, ElementsAre(Item{"a", 1.5}, Item{"b", 2}, Item{"c", 3}));
  EXPECT_THROW(open("name,cost\n")->next(), DataError);
}

TEST(CsvReader, RowsBeforeAFailedReadAreKept) {
  auto source = memorySource("name,unitPrice\na,1\nb,2", {.live = true});
  ByteSource& observed = *source;
  const auto reader = readCsv(std::move(source), schemaOf<Item>(), {});
  const std::unique_ptr<Chunk> chunk = reader->next();
  observed.interrupt();
  EXPECT_THROW(reader->next(), IoError);
  Result<Item> result;
  drain(*chunk, 512, result);
  EXPECT_THAT(result.rows, ElementsAre(Item{"a", 1}));
}

TEST(CsvReader, WrongOptions) {
  const auto errorOf = [](const CsvReadOptions& options) {
    return messageOf<UsageError>([&] { checkCsvOptions(schemaOf<Item>(), options); });
  };
  EXPECT_THAT(errorOf({.columns = {{"price", "p"}}}), HasSubstr("name, unitPrice"));
  EXPECT_THAT(errorOf({.columns = {{"name", "n"}}, .header = false}), HasSubstr("\"1\""));
  EXPECT_THAT(errorOf({.separator = '\n'}), HasSubstr("separator"));
  EXPECT_THAT(errorOf({.separator = '"'}), HasSubstr("quote"));
  EXPECT_THAT(errorOf({.time = {.zone = "Mars"}}), HasSubstr("Mars"));
  EXPECT_THAT(errorOf({.recordBytesMax = 0}), HasSubstr("recordBytesMax"));
  EXPECT_THROW(checkCsvOptions(schemaOf<std::optional<Item>>(), {}), UsageError);
}

// A file, and what it holds.
std::pair<std::string, Result<Note>> randomNotes(int count) {
  const std::vector<std::tuple<std::string, std::optional<std::string>, int>> fields = {
      {"plain", "plain", 0}, {"", std::nullopt, 0},         {"5\" x", "5\" x", 0},
      {"\"a,b\"", "a,b", 0}, {"\"\"\"\r\n\"", "\"\r\n", 1}, {" \"\n\n\"", "\n\n", 2}};
  std::mt19937 random(7);
  std::string text = "id,text\n";
  Result<Note> expected;
  std::uint64_t line = 2;
  for (int id = 0; id < count; ++id) {
    // Stretches with no quotes take other paths.
    const auto& [written, value, lineBreaks] = fields[random() % (id / 2000 % 2 == 0 ? 2 : 6)];
    const bool bad = random() % 50 == 0;
    const std::string record = (bad ? "x" : std::to_string(id)) + "," + written;
    text += record + (random() % 2 == 0 ? "\n" : "\r\n");
    if (bad) {
      expected.skipped.push_back(std::to_string(line) + "|id|x|" + record);
    } else {
      expected.rows.push_back({{line}, id, value});
    }
    line += 1 + lineBreaks;
  }
  return {text, expected};
}

TEST(CsvReader, GeneratedFileReadsBack) {
  const auto [text, expected] = randomNotes(6000);
  EXPECT_TRUE(read<Note>(text, skipping) == expected);
}

TEST(CsvReader, ChunksAreReadAtOnce) {
  const auto [text, expected] = randomNotes(60'000);
  const auto reader = readCsv(memorySource(text), schemaOf<Note>(), skipping);
  std::vector<std::future<Result<Note>>> parts;
  while (std::unique_ptr<Chunk> chunk = reader->next()) {
    parts.push_back(std::async(std::launch::async, [chunk = std::move(chunk)]() mutable {
      Result<Note> part;
      drain(*chunk, 16384, part);
      chunk.reset();
      return part;
    }));
  }
  std::vector<Note> rows;
  for (auto& part : parts) std::ranges::copy(part.get().rows, std::back_inserter(rows));
  EXPECT_GT(parts.size(), 2);
  EXPECT_TRUE(rows == expected.rows);
}

TEST(CsvReader, NoiseReadsAlikeHoweverItIsCut) {
  std::mt19937 random(11);
  std::size_t rows = 0;
  for (int i = 0; i < 200; ++i) {
    std::string text = "id,text\n";
    while (text.size() < 300) text += "111111,,,\n\n\r\" x"[random() % 15];
    rows += read<Note>(text, {.badRows = BadRows::Skip, .recordBytesMax = 80}).rows.size();
  }
  EXPECT_GT(rows, 200);
}

TEST(CsvReader, RunsOfQuotedAndBareFieldsReadAlike) {
  const std::vector<std::pair<std::string, std::string>> names{
      {"a", "a"},        {R"("a")", "a"},     {R"("a""b")", R"(a"b)"}, {R"("a""")", R"(a")"},
      {R"(" a")", " a"}, {R"("a,b")", "a,b"}, {R"("")", ""},           {R"("NA")", "NA"},
      {R"("a" )", "a"},  {"\"a\nb\"", "a\nb"}};
  std::mt19937 random(4);
  std::string text = "name,unitPrice\n";
  std::vector<Item> expected;
  for (int row = 0; row < 500; ++row) {
    const auto& [written, name] = names[random() % 3 == 0 ? random() % names.size() : 1];
    const char* quote = random() % 5 == 0 ? "" : "\"";
    text += written + ',' + quote + std::to_string(row) + ".5" + quote + '\n';
    expected.push_back({name, row + 0.5});
  }
  EXPECT_EQ(rowsOf<Item>(text), expected);
}

TEST(CsvReader, RefusesMoreThanAMillionColumns) {
  const std::string header = "name,unitPrice" + std::string(999'999, ',') + '\n';
  const auto reader = readCsv(memorySource(header), schemaOf<Item>(), {.separator = ','});
  EXPECT_THAT(drain<Item>(*reader, 1).error, HasSubstr("more than 1000000 columns"));
}

}  // namespace
}  // namespace weir
