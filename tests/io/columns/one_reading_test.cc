// Each column has one reading, whatever the chunks, threads and resumes.

#include <optional>

#include "io/columns/reading.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

template <class T>
struct Padded {
  std::optional<T> v;
};
using TimeRow = Padded<Timestamp>;
using NumberRow = Padded<double>;
WEIR_FIELDS(TimeRow, v);
WEIR_FIELDS(NumberRow, v);

/// Stands for enough missing values to fill a chunk.
constexpr const char* gap = "...";

/// The values as a column of CSV, of JSON Lines, of a JSON array and of a log, which must agree.
/// Bad rows are "bad", and an error is its reason.
template <class Row>
Records readColumn(const Lines& values, const TimeOptions& time = {}) {
  std::string table = "v|pad\n", lines, array = "[";
  for (const std::string& value : values) {
    const std::string text = value == gap ? "" : value, pad(value == gap ? 3000 : 1, 'x');
    const std::string object =
        std::string(R"({"v":")").append(text).append(R"(","pad":")").append(pad) + "\"}";
    for (int rows = value == gap ? 100 : 1; rows > 0; --rows) {
      table.append(text).append("|").append(pad) += '\n';
      lines.append(object) += '\n';
      array.append(array.size() > 1 ? "," : "") += object;
    }
  }
  const auto simplified = [](Records result) {
    std::erase(result.records, "\"\"");
    for (std::string& record : result.records) {
      if (record.starts_with("bad")) record = "bad";
      if (record.starts_with("memory:")) record.erase(0, record.find("\" ") + 2);
    }
    return result;
  };
  constexpr BadRows skip = BadRows::Skip;
  Records result = simplified(readEveryWay(csv<Row>("", {.time = time, .badRows = skip}), table));
  const auto json = jsonLines<Row>("", {.time = time, .badRows = skip});
  const auto logs = logLines<Row>("", {.pattern = R"(^(?<v>.*)\|)", .time = time, .badRows = skip});
  for (const Records& other : {readEveryWay(json, lines), readEveryWay(json, array + "]"),
                               readEveryWay(logs, table.substr(table.find('\n') + 1))}) {
    EXPECT_EQ(simplified(other).records, result.records);
    EXPECT_EQ(other.warnings.size(), result.warnings.size());
  }
  return result;
}

Lines timesOf(const Lines& values, const TimeOptions& time = {}) {
  return readColumn<TimeRow>(values, time).records;
}
Lines numbersOf(const Lines& values) { return readColumn<NumberRow>(values).records; }

// The expected times are from Python's datetime and zoneinfo.
TEST(AColumn, HasOneUnit) {
  EXPECT_THAT(timesOf({"1714978800000", "253402300799000", "1714978800", "0", "20240506"}),
              ElementsAre("2024-05-06T07:00:00Z", "bad", "bad", "bad", "bad"));
  EXPECT_THAT(timesOf({gap, "1714978800", gap, "1714978800000", "1714978801.5"}),
              ElementsAre("2024-05-06T07:00:00Z", "bad", "2024-05-06T07:00:01.500Z"));
  EXPECT_THAT(timesOf({"20240506", "1714978800"}), ElementsAre("2024-05-06T00:00:00Z", "bad"));
}

TEST(AColumn, OfDigitsThatSpellHoursIsAmbiguous) {
  EXPECT_THAT(timesOf({"2024050622", "2024050623"}), ElementsAre(HasSubstr("set epochUnit")));
  EXPECT_THAT(timesOf({"2024050622", "2024050699"}),
              ElementsAre("2034-02-20T12:17:02Z", "2034-02-20T12:18:19Z"));
}

TEST(AColumn, HasOneDateOrder) {
  EXPECT_THAT(
      timesOf({"03/04/2024", "13/04/2024", "04/14/2024", "2024-04-15"}),
      ElementsAre("2024-04-03T00:00:00Z", "2024-04-13T00:00:00Z", "bad", "2024-04-15T00:00:00Z"));
  EXPECT_THAT(timesOf({gap, "04/13/2024", gap, "03/04/2024", "14/04/2024"}),
              ElementsAre("2024-04-13T00:00:00Z", "2024-03-04T00:00:00Z", "bad"));
  EXPECT_THAT(timesOf({"03/04/2024", gap, "13/04/2024"}), ElementsAre(HasSubstr("set dateOrder")));
  EXPECT_THAT(timesOf({"24-05-13", "24-05-14"}), ElementsAre(HasSubstr("yearFirst")));
  EXPECT_THAT(timesOf({"05/04/24", "05/13/24"}),
              ElementsAre("2024-05-04T00:00:00Z", "2024-05-13T00:00:00Z"));
}

TEST(AColumn, HasOneDecimalMark) {
  EXPECT_THAT(numbersOf({"1.250", "2,5", "0.5"}), ElementsAre("1250", "2.5", "bad"));
  EXPECT_THAT(numbersOf({"7", gap, "0.5", gap, "2,5", "1,250"}),
              ElementsAre("7", "0.5", "bad", "1250"));
  EXPECT_THAT(numbersOf({gap, "2,5", gap, "0.5", "1.250"}), ElementsAre("2.5", "bad", "1250"));
}

struct Pair {
  double a = 0, b = 0;
};
WEIR_FIELDS(Pair, a, b);

Records pairsOf(const std::string& text, DecimalMark mark = DecimalMark::Detect) {
  return readEveryWay(csv<Pair>("", {.decimalMark = mark}), text);
}

TEST(AColumn, TakesTheMarkOfOthersIfTheSeparatorAgreesAndSaysSo) {
  for (const char* text : {"a;b\n1,5;3.125\n", "a,b\n1.5,\"3,125\"\n"}) {
    EXPECT_THAT(pairsOf(text).records, ElementsAre("1.5,3125"));
    EXPECT_THAT(pairsOf(text).warnings, ElementsAre(HasSubstr("\"b\" is taken for thousands")));
  }
  for (const char* text : {"a;b\n1,5;3,125\n", "a;b\n1.5;3.125\n", "a,b\n1.5,3.125\n"}) {
    EXPECT_THAT(pairsOf(text).records, ElementsAre("1.5,3.125"));
    EXPECT_THAT(pairsOf(text).warnings, IsEmpty());
  }
  for (const char* text : {"a\tb\n1,5\t3.125\n", "a,b\n\"1,5\",3.125\n", "a;b\n1.5;3,125\n"})
    EXPECT_THAT(pairsOf(text).records, ElementsAre(HasSubstr("set decimalMark")));
  EXPECT_THAT(pairsOf("a;b\n1,5;3.125\n", DecimalMark::Comma).warnings, IsEmpty());
}

TEST(AColumn, OfDatesMayEndInDots) {
  EXPECT_THAT(timesOf({"2019.04.19.", "2019. 4. 20. 10:30"}),
              ElementsAre("2019-04-19T00:00:00Z", "2019-04-20T10:30:00Z"));
}

TEST(AColumn, HasOneCurrency) {
  EXPECT_THAT(numbersOf({"0", "$4.50", gap, "€3", "($3.25)"}),
              ElementsAre("0", "4.5", "bad", "-3.25"));
}

const TimeOptions paris{.zone = "Europe/Paris"};

Records clocksInParis(const Lines& clocks) {
  Lines values;
  for (const std::string& clock : clocks)
    values.push_back(clock == gap ? gap : "2023-10-29 " + clock);
  Records result = readColumn<TimeRow>(values, paris);
  for (std::string& record : result.records) record = record.substr(11, 5);
  return result;
}

// As pandas has them with ambiguous="infer".
TEST(TheRepeatedHour, IsSettledByTheStepBack) {
  const Records halves =
      clocksInParis({"01:30", "02:00", "02:30", gap, "02:00", gap, "02:30", "03:00"});
  EXPECT_THAT(halves.records, ElementsAre("23:30", "00:00", "00:30", "01:00", "01:30", "02:00"));
  EXPECT_THAT(halves.warnings, IsEmpty());
  const Records hours = clocksInParis({"00:00", "01:00", "02:00", "02:00", "03:00"});
  EXPECT_THAT(hours.records, ElementsAre("22:00", "23:00", "00:00", "01:00", "02:00"));
  EXPECT_THAT(hours.warnings, IsEmpty());
}

TEST(TheRepeatedHour, LeavesRowsOfOneTimeTogetherAndOffsetsAlone) {
  EXPECT_THAT(clocksInParis({"02:10", "02:10", "02:09:50", "02:50", "02:10"}).records,
              ElementsAre("00:10", "00:10", "00:09", "00:50", "01:10"));
  EXPECT_THAT(clocksInParis({"02:50+02:00", "02:10+02:00"}).records, ElementsAre("00:50", "00:10"));
}

TEST(TheRepeatedHour, GetsAWarningWhereTheOrderDoesNotTell) {
  for (const Lines& clocks : {Lines{"01:30", "02:15", "03:00"}, Lines{"09:00", "02:15"}})
    EXPECT_THAT(clocksInParis(clocks).warnings, ElementsAre(HasSubstr("showed twice")));
}

TEST(TimesWithNoYear, MoveOnAtNewYear) {
  const Lines values{"Dec 31 23:59:59", gap,
                     "Jan  1 00:00:01", "Dec 31 23:59:58",
                     "Feb 28 00:00:00", "Feb 29 00:00:00"};
  const Lines times{"2023-12-31T23:59:59Z", "2024-01-01T00:00:01Z", "2023-12-31T23:59:58Z",
                    "2024-02-28T00:00:00Z", "2024-02-29T00:00:00Z"};
  EXPECT_EQ(timesOf(values, {.year = 2023}), times);
  EXPECT_EQ(timesOf(values, {.format = "%b %e %T", .year = 2023}), times);
}

TEST(TimesWithNoYear, ReachALeapDayStraightFromDecember) {
  const Lines values{"Dec 31 23:59:59", "Feb 29 00:00:00"};
  EXPECT_THAT(timesOf(values, {.year = 2023}),
              ElementsAre("2023-12-31T23:59:59Z", "2024-02-29T00:00:00Z"));
  EXPECT_THAT(timesOf({"Feb 28 00:00:00", "Feb 29 00:00:00"}, {.year = 2023}),
              ElementsAre("2023-02-28T00:00:00Z", "bad"));
}

struct Tick {
  std::optional<int> id;
};
WEIR_FIELDS(Tick, id);

Records ticksOf(const std::string& text) {
  Records result = readEveryWay(jsonLines<Tick>("", {.badRows = BadRows::Skip}), text);
  std::erase(result.records, "\"\"");
  return result;
}

TEST(AMember, HasOneKey) {
  const std::string filler = R"({"pad":")" + std::string(300'000, 'x') + "\"}\n";
  EXPECT_THAT(ticksOf("{\"ID\":1}\n{\"id\":2,\"ID\":3}\n{\"ID\":4}\n").records, ElementsAre("2"));
  const Records late =
      ticksOf(filler + "{\"id\":1,\"ID\":2}\n" + filler + "{\"ID\":3}\n{\"id\":4}\n");
  EXPECT_THAT(late.records, ElementsAre("1", "4"));
  EXPECT_THAT(late.warnings, ElementsAre(HasSubstr("\"ID\" is not the key")));
  EXPECT_THAT(ticksOf("{\"ID\":1}\n" + filler + "{\"id\":2,\"ID\":3}\n").records,
              ElementsAre("1", "bad 3"));
}

TEST(AMember, ThatNeverOccursGetsAWarningWithTheNearestName) {
  EXPECT_THAT(ticksOf("{\"x\":1}\n{\"id\":null}\n").warnings, IsEmpty());
  const auto discounts = jsonLines<Tick>("", {.columns = {{"id", "discount"}}});
  EXPECT_THAT(readEveryWay(discounts, "{\"n\":1}\n{\"discont\":2}\n").warnings,
              ElementsAre(AllOf(HasSubstr("\"discount\""), HasSubstr("mean \"discont\"?"))));
}

}  // namespace
}  // namespace weir::test
