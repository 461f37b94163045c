// CSV and JSON Lines. An input is accepted if it gives rows, and neither a bad row nor an error.

#include <gtest/gtest.h>

#include <optional>

#include "fuzz/fuzzer.h"
#include "io/csv/chunk_size.h"
#include "support/memory_source.h"
#include "weir/io/detail/csv.h"
#include "weir/io/detail/json.h"

namespace weir::test {
namespace {

using namespace std::string_literals;

struct Item {
  std::string name;
  double price = 0;
};
WEIR_FIELDS(Item, name, price);

struct Sale {
  Timestamp time;
  Item item;
  std::int64_t id = 0;
  std::optional<std::uint8_t> count;
  std::optional<bool> paid;
};
WEIR_FIELDS(Sale, time, item, id, count, paid);

struct Order {
  Timestamp time;
  std::int64_t id = 0;
  std::vector<Item> items;
  std::optional<Item> gift;
  std::optional<bool> paid;
};
WEIR_FIELDS(Order, time, id, items, gift, paid);

struct Table {
  /// As JSON Lines, in which a NaN equals itself.
  std::string rows;
  Texts skipped;
  std::string error;

  bool isClean() const { return !rows.empty() && skipped.empty() && error.empty(); }
};

template <class T>
Table tableOf(ChunkReader& reader, std::size_t capacity) {
  Table table;
  std::vector<T> batch(capacity);
  const auto writer = writeJsonLines(schemaOf<T>());
  std::unique_ptr<Chunk> chunk;
  const auto noteSkipped = [&] {
    for (const BadRow& bad : std::exchange(chunk->badRows, {})) {
      EXPECT_NE(bad.reason, "");
      table.skipped.push_back(std::to_string(bad.line) + "|" + bad.column + "|" + bad.record);
    }
  };
  try {
    while ((chunk = reader.next())) {
      while (const std::size_t count = chunk->read(batch.data(), capacity)) {
        writer->append(batch.data(), count, table.rows);
      }
      noteSkipped();
    }
  } catch (const DataError& error) {
    if (chunk) noteSkipped();
    table.error = error.what();
    EXPECT_NE(table.error, "");
  }
  return table;
}

void expectAlike(const Table& one, const Table& other) {
  EXPECT_EQ(one.rows, other.rows);
  EXPECT_EQ(one.skipped, other.skipped);
  EXPECT_EQ(one.error, other.error);
}

/// Of Latin-1, with a byte order mark.
std::string utf16(const std::string& text, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : text) bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

Texts withUtf16(Texts samples) {
  for (const bool bigEndian : {false, true}) samples.push_back(utf16(samples.front(), bigEndian));
  return samples;
}

Texts withCommonWords(Texts words) {
  words.insert(words.end(), {",",
                             "\"",
                             "\n",
                             "\r",
                             "\r\n",
                             " ",
                             "\t",
                             "\0"s,
                             "\\",
                             "-",
                             "+",
                             ".",
                             "e",
                             "null",
                             "true",
                             "NaN",
                             "-Infinity",
                             "1,234",
                             "1.234,5",
                             "03/04/2024",
                             "é",
                             "😀",
                             "\xFF",
                             "\xC3",
                             "\xED\xA0\x80",
                             "\xEF\xBB\xBF",
                             "\xFF\xFE",
                             "\0\xD8"s,
                             "\xDC\0"s});
  return words;
}

template <class Options>
Options someOptions(Mutator& mutator) {
  Options options;
  if (mutator.oneIn(2)) options.badRows = BadRows::Skip;
  if (mutator.oneIn(8)) options.recordBytesMax = 1 + mutator.below(200);
  if (mutator.oneIn(8))
    options.decimalMark = mutator.oneOf({DecimalMark::Point, DecimalMark::Comma});
  if (mutator.oneIn(8)) {
    options.encoding = mutator.oneOf({Encoding::Utf8, Encoding::Utf16LittleEndian,
                                      Encoding::Utf16BigEndian, Encoding::Windows1252});
  }
  return options;
}

TEST(Fuzz, Csv) {
  const std::string rows =
      "2024-03-10T05:00:00Z,tea,1.5,1,2,true\n"
      "2024-03-10 05:00:01.250,\"a \"\"b\"\",\nc\",-2e3,-22,,false\n"
      "1710046802,\"\",0.125,123456789012,NA,\n";
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a sample has several lines
  const Texts samples = withUtf16(
      {"time,item.name,item.price,id,count,paid\n" + rows,
       "time,item.name,item.price,id,count,paid\n" + rows + rows + rows + rows, rows,
       "\xEF\xBB\xBFsep=;\r\nid;paid;count;item.price;item.name;time\r\n"
       "1;TRUE;3;1.234,5;café;13.03.2024 05:00\r\n2;FALSE;4;0,5;\"x;y\";14.03.2024 06:00\r\n",
       "Sales\n\nTime\tItem.Name\tItem.Price\tID\tCount\tPaid\tMore\n"
       "2024-03-10\tcaf\xE9\t7\t1\t\\N\t1\tx\n2024-03-11\t\x80\t8\t2\t255\t0\ty",
       "\"time\"|\"item.name\"|\"item.price\"|\"id\"|\"count\"|\"paid\"\r"
       "\"1710046802000\"|\"a\"|\"1,234.5\"|\"7\"|\"1\"|\"true\"\r"});
  // NOLINTEND(bugprone-suspicious-missing-comma)
  const Texts words = withCommonWords({";", "|", "\"\"", "\",\"", "sep=", "NA", "time", "id"});
  fuzz("csv", 400, [&](Mutator& mutator) {
    const std::string text = mutator.text(samples, words);
    auto options = someOptions<CsvReadOptions>(mutator);
    options.header = !mutator.oneIn(8);
    if (mutator.oneIn(8)) options.skipLines = mutator.below(4);
    if (mutator.oneIn(8)) options.separator = mutator.oneOf({',', ';', '\t', '|'});
    if (mutator.oneIn(16)) options.quote.reset();
    const Table whole = tableOf<Sale>(*readCsv(memorySource(text), schemaOf<Sale>(), options), 64);

    const std::size_t chunkBytes = 1 + mutator.below(300), readBytes = 1 + mutator.below(70);
    const auto reader = csv_text::readCsvInChunksOf(
        chunkBytes, memorySource(text, {.readBytesMax = readBytes}), schemaOf<Sale>(), options);
    expectAlike(tableOf<Sale>(*reader, 1 + mutator.below(8)), whole);
    return whole.isClean();
  });
}

TEST(Fuzz, Json) {
  const std::string first =
      R"({"time":"2024-03-10T05:00:00Z","id":1,"items":[{"name":"tea","price":1.5}],"paid":true})";
  const std::string second =
      R"({ "id" : "22", "time":1710046802.5, "gift":{"price":"NaN","name":"\u00e9\ud83d\ude00\n"},)"
      R"("more":[[1,{"a":null}],-2e3],"items":[],"paid":null})";
  const Texts samples =
      withUtf16({first + "\n" + second + "\n", first, second + "\r\n\r\n" + first});
  const Texts words = withCommonWords({"{", "}", "[", "]", ":", "{}", "[]", "\\u", "\\ud800",
                                       "\\u0000", R"("id":)", R"("items":)", R"({"a":)"});
  fuzz("json", 400, [&](Mutator& mutator) {
    const auto read = [](const std::string& text, const JsonReadOptions& options,
                         std::size_t readBytes, std::size_t capacity) {
      return tableOf<Order>(*readJsonLines(memorySource(text, {.readBytesMax = readBytes}),
                                           schemaOf<Order>(), options),
                            capacity);
    };
    const std::string text = mutator.text(samples, words);
    const auto options = someOptions<JsonReadOptions>(mutator);
    const Table whole = read(text, options, SIZE_MAX, 64);
    const std::size_t readBytes = 1 + mutator.below(70);
    expectAlike(read(text, options, readBytes, 1 + mutator.below(8)), whole);
    expectAlike(read(whole.rows, {}, SIZE_MAX, 64), {whole.rows});
    return whole.isClean();
  });
}

}  // namespace
}  // namespace weir::test
