#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <limits>
#include <random>

#include "support/errors.h"
#include "support/memory_source.h"
#include "support/written.h"
#include "weir/io/detail/json.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using test::memorySource;
using test::messageOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Reading {
  LineNumber line;
  int n = 0;
  bool operator==(const Reading&) const = default;
};
WEIR_FIELDS(Reading, line, n);

struct Item {
  std::int64_t id = 0;
  std::optional<std::string> note;
  bool operator==(const Item&) const = default;
};
WEIR_FIELDS(Item, id, note);

struct Order {
  Timestamp time;
  double totalPrice = 0;
  bool paid = false;
  std::vector<Item> items;
  std::optional<Item> gift;
  bool operator==(const Order&) const = default;
};
WEIR_FIELDS(Order, time, totalPrice, paid, items, gift);

template <class T>
struct Result {
  std::vector<T> rows;
  std::vector<BadRow> badRows;
  std::string error;
};

template <class T>
void drain(Chunk& chunk, std::vector<T>& batch, Result<T>& result) {
  while (const std::size_t count = chunk.read(batch.data(), batch.size())) {
    result.rows.insert(result.rows.end(), batch.begin(), batch.begin() + count);
  }
  result.badRows.insert(result.badRows.end(), chunk.badRows.begin(), chunk.badRows.end());
}

template <class T>
Result<T> readFrom(std::unique_ptr<ByteSource> source, const JsonReadOptions& options,
                   std::size_t capacity) {
  Result<T> result;
  const auto reader = readJsonLines(std::move(source), schemaOf<T>(), options);
  std::vector<T> batch(capacity);
  try {
    while (const auto chunk = reader->next()) drain(*chunk, batch, result);
  } catch (const DataError& error) {
    result.error = error.what();
  }
  return result;
}

template <class T>
std::string jsonOf(const std::vector<T>& tuples) {
  return test::written(*writeJsonLines(schemaOf<T>()), tuples);
}

/// Also checks that neither the capacity nor the cuts change the result.
template <class T>
Result<T> read(const std::string& text, const JsonReadOptions& options = {}) {
  Result<T> result = readFrom<T>(memorySource(text), options, 512);
  for (const std::size_t size : {1, 7}) {
    const auto other =
        readFrom<T>(memorySource(text, {.readBytesMax = size, .live = true}), options, size);
    EXPECT_EQ(jsonOf(other.rows), jsonOf(result.rows));
    EXPECT_EQ(other.error, result.error);
    if (result.error.empty()) {
      EXPECT_EQ(jsonOf(other.badRows), jsonOf(result.badRows));
    }
  }
  return result;
}

template <class T>
std::vector<T> rowsOf(const std::string& text, const JsonReadOptions& options = {}) {
  Result<T> result = read<T>(text, options);
  EXPECT_EQ(result.error, "");
  return result.rows;
}

template <class T>
T valueOf(const std::string& json, const JsonReadOptions& options = {}) {
  return rowsOf<T>("{\"value\":" + json + "}", options).at(0);
}

template <class T>
std::string errorOf(const std::string& json, const JsonReadOptions& options = {}) {
  return read<T>("{\"value\":" + json + "}", options).error;
}

std::string textAt(const ColumnNames& path, const std::string& record) {
  return rowsOf<std::optional<std::string>>(record, {.columns = {{"value", path}}})
      .at(0)
      .value_or("absent");
}

std::string numberedLines(int count) {
  std::string text;
  for (int n = 1; n <= count; ++n) {
    text += "{\"n\":" + std::to_string(n) + R"(,"pad":")" + std::string(n % 90, 'x') + "\"}\n";
  }
  return text;
}

const std::vector<Order> orders{
    {Timestamp(1'700'000'000'250ms), 9.5, true, {{1, "a\n\"é\""}, {2, {}}}, Item{3, "NA"}},
    {Timestamp(0s), 100000, false, {}, {}}};

const std::string ordersText =
    R"({"time":"2023-11-14T22:13:20.250Z","totalPrice":9.5,"paid":true,)"
    R"("items":[{"id":1,"note":"a\n\"é\""},{"id":2,"note":null}],"gift":{"id":3,"note":"NA"}})"
    "\n"
    R"({"time":"1970-01-01T00:00:00Z","totalPrice":100000,"paid":false,"items":[],"gift":null})"
    "\n";

TEST(JsonWriter, WritesNestedValues) { EXPECT_EQ(jsonOf(orders), ordersText); }

TEST(JsonWriter, WritesFloatsThatAreNotFiniteAsStrings) {
  EXPECT_EQ(jsonOf<std::vector<double>>({{std::nan(""), infinity, -infinity, 1e300}}),
            "{\"value\":[\"NaN\",\"Infinity\",\"-Infinity\",1e+300]}\n");
}

// The expected text is what JavaScript's toWellFormed gives.
TEST(JsonReader, HalfASurrogatePairIsAReplacementCharacter) {
  EXPECT_EQ(valueOf<std::string>(R"("cut \ud83d")"), "cut \uFFFD");
  EXPECT_EQ(valueOf<std::string>(R"("\uDE00\ud83d\ud83d\ude00\ud83d\u0041")"),
            "\uFFFD\uFFFD😀\uFFFDA");
  EXPECT_EQ(valueOf<std::string>(R"("\ude00")"), "\uFFFD");
  EXPECT_EQ(valueOf<std::string>(R"("\ud83d\u0041")"), "\uFFFDA");
  EXPECT_EQ(valueOf<std::string>(R"("\\ud83d\ud83d\n")"), "\\ud83d\uFFFD\n");
  EXPECT_THAT(rowsOf<Item>(R"({"\ud800":1e999,"x":["\udc00"],"id":7})"), ElementsAre(Item{7}));
  EXPECT_THAT(rowsOf<Item>(R"({"x":1e999,"y":"\udc00","id":7})"), ElementsAre(Item{7}));
  EXPECT_THAT(read<Item>(R"({"id":7,"x":"\ud83d\u12"})").error, HasSubstr("bad escape"));
}

TEST(JsonWriter, EscapesControlsAndReplacesInvalidUtf8) {
  const auto escaped = [](const std::string& text) {
    const std::string line = jsonOf<std::string>({text});
    return line.substr(10, line.size() - 13);
  };
  EXPECT_EQ(escaped("\0\x1f\b\f\r\t\\/"s), R"(\u0000\u001f\b\f\r\t\\/)");
  EXPECT_EQ(escaped("é€😀"), "é€😀");
  EXPECT_EQ(escaped("caf\xe9!"), R"(caf\ufffd!)");
  EXPECT_EQ(escaped("\xc0\x80"), R"(\ufffd\ufffd)");
  EXPECT_EQ(escaped("\xed\xa0\x80"), R"(\ufffd\ufffd\ufffd)");
  EXPECT_EQ(escaped("\xe2\x82"), R"(\ufffd\ufffd)");
}

TEST(JsonWriter, AnyBytesGiveValidJson) {
  std::mt19937 random(1);
  std::vector<std::string> texts(3000);
  for (std::string& text : texts) {
    for (int i = 0; i < 6; ++i) text += static_cast<char>(random() | (i % 3 == 0 ? 0 : 0x80));
  }
  const auto result = readFrom<std::string>(memorySource(jsonOf(texts)),
                                            {.encoding = Encoding::Utf8}, texts.size());
  EXPECT_EQ(result.error, "");
  EXPECT_EQ(result.rows.size(), texts.size());
}

TEST(JsonReader, ReadsNestedValues) { EXPECT_EQ(rowsOf<Order>(ordersText), orders); }

TEST(JsonReader, AnAbsentOrNullValueLeavesAnOptionalEmpty) {
  using Number = std::optional<int>;
  EXPECT_THAT(rowsOf<Number>("{\"value\":1}\n{}\n{\"value\":2}\n{\"value\":null}\n"),
              ElementsAre(1, std::nullopt, 2, std::nullopt));
  EXPECT_EQ(valueOf<Number>("\"\""), std::nullopt);
  EXPECT_EQ(valueOf<Number>("\"NA\""), std::nullopt);
  EXPECT_EQ(valueOf<std::optional<std::string>>("\"\""), "");
  EXPECT_THAT(errorOf<std::string>("null"), HasSubstr("type optional"));
}

TEST(JsonReader, IntegersAreExact) {
  EXPECT_EQ(valueOf<std::int64_t>("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(valueOf<std::uint64_t>("18446744073709551615"), UINT64_MAX);
  for (const char* json :
       {"9007199254740993", "9007199254740993.0", "9.007199254740993e15", "\"9007199254740993\""}) {
    EXPECT_EQ(valueOf<std::int64_t>(json), 9007199254740993) << json;
  }
  EXPECT_THAT(errorOf<int>("1.00000000000000000001"), HasSubstr("not a whole number"));
  EXPECT_THAT(errorOf<std::uint8_t>("256"), HasSubstr("\"256\" is outside"));
  EXPECT_THAT(errorOf<std::uint64_t>("18446744073709551616"), HasSubstr("is outside"));
}

TEST(JsonReader, FloatsAreRoundedOnce) {
  // Just above the midpoint of two floats, which is the nearest double.
  EXPECT_EQ(valueOf<float>("1.00000005960464477539062500001"), 1.00000012F);
  EXPECT_EQ(valueOf<float>("0.1"), 0.1F);
  EXPECT_EQ(valueOf<double>("123456789012345678901234567890"), 1.2345678901234568e29);
  EXPECT_THAT(errorOf<float>("1e39"), HasSubstr("too large"));
  EXPECT_TRUE(std::signbit(rowsOf<double>(jsonOf<double>({-0.0})).at(0)));
}

TEST(JsonReader, ReadsFloatsThatAreNotFiniteBareOrQuoted) {
  EXPECT_THAT(valueOf<std::vector<double>>(R"([NaN, -Infinity, "Infinity", "NaN", 1.5])"),
              ElementsAre(testing::IsNan(), -infinity, infinity, testing::IsNan(), 1.5));
}

TEST(JsonReader, ANumberThatIsNotReadCannotSpoilARow) {
  EXPECT_THAT(rowsOf<Reading>(R"({"a\"1":"\\","big":123456789012345678901234,"b":1e999,"n":7})"),
              ElementsAre(Reading{{1}, 7}));
}

TEST(JsonReader, TextKeepsTheDigitsOfANumber) {
  EXPECT_THAT(valueOf<std::vector<std::string>>("[1.10, 42, true, 1E3]"),
              ElementsAre("1.10", "42", "true", "1E3"));
}

TEST(JsonReader, TextTakesAnObjectOrArrayAsJson) {
  EXPECT_EQ(valueOf<std::string>(R"({ "id" : 7, "a 1": [1.50, -2e3, "x\" 4", null] })"),
            R"({"id":7,"a 1":[1.50,-2e3,"x\" 4",null]})");
}

TEST(JsonReader, TheDecimalMarkAppliesToStringsOnly) {
  EXPECT_THAT(
      valueOf<std::vector<double>>(R"(["1,234", 1.234, NaN])", {.decimalMark = DecimalMark::Comma}),
      ElementsAre(1.234, 1.234, testing::IsNan()));
  EXPECT_THAT(errorOf<double>("\"1,234\""), HasSubstr("decimalMark"));
}

TEST(JsonReader, TimesAreExact) {
  const Timestamp time(1'700'000'000'123'456'789ns);
  for (const char* json : {"1700000000123456789", "1700000000.123456789", "1700000000123.456789",
                           "\"1700000000123456789\"", "\"2023-11-14T23:13:20.123456789+01:00\""}) {
    EXPECT_EQ(valueOf<Timestamp>(json), time) << json;
  }
  EXPECT_EQ(valueOf<Timestamp>("5", {.time = {.epochUnit = EpochUnit::Milliseconds}}),
            Timestamp(5ms));
  EXPECT_EQ(valueOf<Timestamp>("\"1970-01-01 02:00:00\"", {.time = {.zone = "Europe/Paris"}}),
            Timestamp(1h));
  EXPECT_EQ(valueOf<Timestamp>("\"1970-02-01 00:00:00\"", {.time = {.format = "%Y-%d-%m %T"}}),
            Timestamp(24h));
}

TEST(JsonReader, AnAmbiguousDateIsNeverSkipped) {
  EXPECT_THAT(errorOf<Timestamp>("\"03/04/2024\"", {.badRows = BadRows::Skip}),
              AllOf(HasSubstr("03/04/2024"), HasSubstr("dateOrder")));
}

TEST(JsonReader, FollowsPaths) {
  const std::string record =
      R"({"user":{"address":{"city":"Oslo"},"a.b":{"c":"inner"}},)"
      R"("items":[{"id":"first"},[0,"deep"]],"x.y":"flat","x":{"z":"nested"},)"
      R"("k[0]":"key","user_id":"other","day":"2024-03-04","hour":5})";
  EXPECT_EQ(textAt("user.address.city", record), "Oslo");
  EXPECT_EQ(textAt("User.ADDRESS.city", record), "Oslo");
  EXPECT_EQ(textAt("user.a.b.c", record), "inner");
  EXPECT_EQ(textAt("items[0].id", record), "first");
  EXPECT_EQ(textAt("items[1][1]", record), "deep");
  EXPECT_EQ(textAt("x.y", record), "flat");
  EXPECT_EQ(textAt("x.z", record), "nested");
  EXPECT_EQ(textAt("k[0]", record), "key");
  EXPECT_EQ(textAt({"day", "hour"}, record), "2024-03-04 5");
  EXPECT_EQ(textAt({"day", "none"}, record), "absent");
  for (const char* path : {"user.id", "items[2]", "items.id", "day.x", "day[0]"}) {
    EXPECT_EQ(textAt(path, record), "absent") << path;
  }
}

TEST(JsonReader, ThePathOfANestedMemberStartsAtItsObject) {
  EXPECT_THAT(
      rowsOf<std::vector<Item>>(R"({"lines":[{"sku":{"code":4}}]})",
                                {.columns = {{"value", "lines"}, {"value.id", "sku.code"}}}),
      ElementsAre(ElementsAre(Item{4})));
}

TEST(JsonReader, MatchesKeysLooselyButPrefersTheClosest) {
  EXPECT_EQ(textAt("totalPrice", R"({"Total Price":"a"})"), "a");
  EXPECT_EQ(textAt("totalPrice", R"({"total_price":"a","TOTALPRICE":"b"})"), "b");
  EXPECT_EQ(textAt("id", R"({"_id":"a","ID":"b","\u0069d":"c"})"), "c");
  EXPECT_THAT(rowsOf<Item>("{\"ID\":1,\"Note\":\"a\"}\n{\"Note\":\"b\",\"x\":0,\"ID\":2}"),
              ElementsAre(Item{1, "a"}, Item{2, "b"}));
  EXPECT_THAT(rowsOf<Item>(R"({"key":1})", {.columns = {{"id", "key"}, {"note", "Key"}}}),
              ElementsAre(Item{1}));
  EXPECT_THAT(read<Reading>(R"({"n":1,"n":2})").error, HasSubstr("more than one key"));
}

TEST(JsonReader, FindsAKeyAmongThousands) {
  std::string record = "{\"" + std::string(500, 'k') + "\":0,";
  for (int i = 0; i < 1500; ++i) record += "\"k" + std::to_string(i) + "\":0,";
  EXPECT_THAT(rowsOf<Reading>(record + "\"N\":5}"), ElementsAre(Reading{{1}, 5}));
}

TEST(JsonReader, CountsPhysicalLinesInFilesAsPeopleSaveThem) {
  const std::string text = "\r\n{\"n\":1}\r\n \t\n\n  {\"n\":2} ";
  std::string utf16 = "\xFF\xFE";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, utf16, text + "\n\xEF\xBB\xBF\n"}) {
    EXPECT_THAT(rowsOf<Reading>(bytes), ElementsAre(Reading{{2}, 1}, Reading{{5}, 2}));
  }
  EXPECT_EQ(valueOf<std::string>("\"caf\xe9\""), "café");
  EXPECT_THAT(rowsOf<Reading>(""), IsEmpty());
}

TEST(JsonReader, ABadRowStopsAfterTheRowsBeforeIt) {
  const auto result = read<Reading>("{\"n\":5}\n{\"n\":\"abc\"}\n{\"n\":7}\n");
  EXPECT_THAT(result.rows, ElementsAre(Reading{{1}, 5}));
  EXPECT_EQ(result.error, "memory:2: key \"n\": \"abc\" is not a number");
}

TEST(JsonReader, ABadRowMayBeSkippedAndKept) {
  const auto result = read<Reading>(
      "[INFO] start\n{\"n\":5}\n{\"n\":\"abc\"}\r\n{\"n\":7}\n{\"n\":", {.badRows = BadRows::Skip});
  EXPECT_THAT(result.rows, ElementsAre(Reading{{2}, 5}, Reading{{4}, 7}));
  const auto invalid = HasSubstr("not valid JSON");
  EXPECT_THAT(result.badRows,
              ElementsAre(FieldsAre("memory", 1, "", "", invalid, "[INFO] start"),
                          FieldsAre("memory", 3, "n", "abc", "is not a number", R"({"n":"abc"})"),
                          FieldsAre("memory", 5, "", "", invalid, "{\"n\":")));
}

TEST(JsonReader, AnErrorGivesThePathAndTheText) {
  EXPECT_THAT(errorOf<std::vector<Item>>(R"([{"id":1},{"id":2.50}])"),
              HasSubstr(R"(key "value[1].id": "2.50" is not a whole number)"));
  EXPECT_THAT(errorOf<std::vector<Item>>(R"([{"di":1,"x":2}])"),
              HasSubstr(R"(key "value[0].id" is missing from an object with the keys "di", "x")"));
  EXPECT_THAT(errorOf<std::vector<Item>>("[1.50]"), HasSubstr("\"1.50\" is not an object"));
  EXPECT_THAT(errorOf<std::vector<int>>("{}"), HasSubstr("is not an array"));
  EXPECT_THAT(errorOf<int>("[]"), HasSubstr("is an array"));
  EXPECT_THAT(errorOf<int>("1,"), HasSubstr("a comma has nothing after it"));
  EXPECT_THAT(read<Reading>("// exported").error, HasSubstr("no comments"));
  EXPECT_THAT(read<Reading>("42").error, HasSubstr("is not a JSON object"));
}

TEST(JsonReader, InvalidJsonIsRefusedEvenInAValueThatIsNotRead) {
  for (const char* json : {"01", "1.", "1.2.3", "-", "+1", "1 2", "tru", "'a'", "\"a", R"("\x")",
                           "[1,]", "{1:2}", "NaN1", "Inf"}) {
    EXPECT_THAT(read<Reading>("{\"n\":1,\"x\":"s + json + "}").error, HasSubstr("not valid JSON"))
        << json;
  }
  EXPECT_THAT(errorOf<int>(std::string(2000, '[') + std::string(2000, ']')),
              HasSubstr("nested too deeply"));
}

TEST(JsonReader, ReadsArraysAndPrettyPrintedObjects) {
  using Lines = std::pair<std::uint64_t, std::uint64_t>;
  const std::vector<std::pair<const char*, Lines>> files{
      {R"([{"n":1,"x":"]}\""},{"n":2}])", {1, 1}},
      {"\n[\n{\"n\":1},\n{\"n\":2}\n]\n", {3, 4}},
      {"{\r\n  \"n\": 1\r\n}\r\n{\r\n  \"n\": 2\r\n}", {1, 4}},
      {"{\"n\": 1,\n \"m\": [{}]}\n{\"n\": 2}", {1, 3}},
      {"[{\"n\":1}]\n[]\n[{\"n\":2}]\n", {1, 3}},
      {"{\"n\":1},\n{\"n\":2},\n", {1, 2}},
      {R"({"n":1}{"n":2})", {1, 1}},
      {"{\"n\":1}\r{\"n\":2}\r", {1, 1}}};
  for (const auto& [text, lines] : files) {
    EXPECT_THAT(rowsOf<Reading>(text),
                ElementsAre(Reading{{lines.first}, 1}, Reading{{lines.second}, 2}))
        << text;
  }
  EXPECT_THAT(rowsOf<Reading>("[ ]"), IsEmpty());
}

TEST(JsonReader, FollowsAPathToItsRows) {
  const std::string page =
      R"({"items":[{"n":9}],"data":{"n":8,"items":[{"n":1},{"n":2}],"z":[{}]}})";
  EXPECT_THAT(rowsOf<Reading>(page + "\n" + page, {.rows = "data.items"}),
              ElementsAre(Reading{{1}, 1}, Reading{{1}, 2}, Reading{{2}, 1}, Reading{{2}, 2}));
  EXPECT_THAT(rowsOf<Reading>(R"({"a":[]} {"a":null})", {.rows = "a"}), IsEmpty());
  EXPECT_THAT(read<Reading>(page, {.rows = "Records"}).error, HasSubstr("has no key \"Records\""));
  EXPECT_THAT(read<Reading>(page).error, HasSubstr("\"items\", name that in the option rows"));
}

TEST(JsonReader, AnArrayThatIsCutOffStopsAfterItsWholeRows) {
  for (const char* text : {"[{\"n\":1},\n{\"n\":", "[{\"n\":1}\n"}) {
    const auto result = read<Reading>(text, {.badRows = BadRows::Skip});
    EXPECT_THAT(result.rows, ElementsAre(Reading{{1}, 1}));
    EXPECT_THAT(result.error, AllOf(StartsWith("memory:2:"), HasSubstr("cut off")));
  }
}

TEST(JsonReader, AnArrayIsNotHeldInMemory) {
  std::string text = "[";
  while (text.size() < 4'000'000) text += R"({"n":1},)";
  auto source = memorySource(text);
  const test::MemorySource& observed = *source;
  const auto reader = readJsonLines(std::move(source), schemaOf<Reading>(), {});
  Reading row;
  EXPECT_EQ(reader->next()->read(&row, 1), 1);
  EXPECT_LT(observed.position(), 1'000'000);
}

TEST(JsonReader, ALineMayBeAsLongAsTheLimitAndNoLonger) {
  const auto result = read<Reading>("{\"n\":10}\r\n{\"n\":100}\n{\"n\":1}\n",
                                    {.badRows = BadRows::Skip, .recordBytesMax = 8});
  EXPECT_THAT(result.rows, ElementsAre(Reading{{1}, 10}));
  EXPECT_THAT(result.error, AllOf(StartsWith("memory:2:"), HasSubstr("recordBytesMax")));

  const std::string large(600'000, 'x');
  const auto rows = readFrom<std::string>(memorySource(jsonOf<std::string>({large, "a"})), {}, 1);
  EXPECT_TRUE(rows.rows == std::vector({large, "a"s}));
}

TEST(JsonReader, AnEndlessLineIsNotReadToItsEnd) {
  auto source = memorySource(std::string(1 << 20, 'x'), {.staysOpen = true});
  EXPECT_THAT(readFrom<Reading>(std::move(source), {.recordBytesMax = 1000}, 1).error,
              HasSubstr("longer than 1000 bytes"));
}

TEST(JsonReader, LiveInputNeverWaitsForASecondRecord) {
  auto source = memorySource("{\"n\":1}\n{\"n", {.live = true, .staysOpen = true});
  const test::MemorySource& pipe = *source;
  const auto reader = readJsonLines(std::move(source), schemaOf<Reading>(), {});
  EXPECT_EQ(pipe.position(), 0);
  std::vector<Reading> batch(512);
  EXPECT_EQ(reader->next()->read(batch.data(), batch.size()), 1);
  EXPECT_THROW(reader->next(), test::WouldWait);
}

/// Fails where its text ends.
class TruncatedSource final : public ByteSource {
 public:
  explicit TruncatedSource(std::string text) : text_(std::move(text)) {}
  std::string name() const override { return text_.name(); }
  bool live() const override { return false; }
  void interrupt() override { text_.interrupt(); }
  std::size_t read(std::span<char> into) override {
    if (const std::size_t count = text_.read(into)) return count;
    throw DataError("truncated");
  }

 private:
  test::MemorySource text_;
};

TEST(JsonReader, TheLinesBeforeAFailureOfTheSourceAreRead) {
  const auto result =
      readFrom<Reading>(std::make_unique<TruncatedSource>("{\"n\":1}\n{\"n\""), {}, 7);
  EXPECT_THAT(result.rows, ElementsAre(Reading{{1}, 1}));
  EXPECT_EQ(result.error, "truncated");

  const auto guessed = readFrom<std::string>(
      std::make_unique<TruncatedSource>("{\"value\":\"caf\xe9\"}\n{\"va"), {}, 7);
  EXPECT_THAT(guessed.rows, ElementsAre("café"));
  EXPECT_EQ(guessed.error, "truncated");
}

TEST(JsonReader, ChunksAreReadOnSeveralThreadsAtOnce) {
  constexpr int lines = 20'000;
  const auto reader = readJsonLines(memorySource(numberedLines(lines)), schemaOf<Reading>(), {});
  std::vector<std::future<Result<Reading>>> parts;
  while (auto next = reader->next()) {
    parts.push_back(std::async(std::launch::async, [chunk = std::move(next)] {
      Result<Reading> result;
      std::vector<Reading> batch(7);
      drain(*chunk, batch, result);
      return result;
    }));
  }
  EXPECT_GT(parts.size(), 3);
  int n = 0;
  for (auto& part : parts) {
    for (const Reading& row : part.get().rows) {
      ++n;
      ASSERT_EQ(row, (Reading{{static_cast<std::uint64_t>(n)}, n}));
    }
  }
  EXPECT_EQ(n, lines);
}

TEST(JsonReader, EachDamagedLineIsARowOrABadRow) {
  std::mt19937 random(1);
  constexpr std::string_view damage = "{}[]\",:.-e0\\ N";
  const std::string good = ordersText.substr(0, ordersText.find('\n'));
  constexpr std::size_t lines = 2000;
  std::string text = good + "\n";
  for (std::size_t i = 1; i < lines; ++i) {
    std::string line = good;
    // The time is spared, since it could become ambiguous.
    const std::size_t at = good.find(',') + random() % (good.size() - good.find(','));
    text += line.replace(at, random() % 3, 1, damage[random() % damage.size()]) + "\n";
  }
  const auto result = readFrom<Order>(memorySource(text), {.badRows = BadRows::Skip}, 7);
  EXPECT_EQ(result.error, "");
  EXPECT_EQ(result.rows.size() + result.badRows.size(), lines);
}

TEST(JsonReader, WrongOptionsAreRefusedWithoutInput) {
  const auto refusal = [](const JsonReadOptions& options) {
    return messageOf<UsageError>([&] { checkJsonOptions(schemaOf<Order>(), options); });
  };
  EXPECT_THAT(refusal({.columns = {{"tme", "t"}}}), AllOf(HasSubstr("tme"), HasSubstr("gift.id")));
  EXPECT_THAT(refusal({.columns = {{"time", ""}}}), HasSubstr("empty path"));
  EXPECT_THAT(refusal({.columns = {{"items", {"a", "b"}}}}), HasSubstr("several paths"));
  EXPECT_THAT(refusal({.time = {.zone = "Mars/Olympus"}}), HasSubstr("Mars/Olympus"));
  EXPECT_THAT(refusal({.recordBytesMax = 0}), HasSubstr("recordBytesMax"));
  EXPECT_THROW(checkJsonOptions(schemaOf<Reading>(), {.columns = {{"line", "l"}}}), UsageError);
}

}  // namespace
}  // namespace weir
