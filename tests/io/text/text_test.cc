#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/text/ascii.h"
#include "io/text/decode.h"
#include "io/text/names.h"
#include "io/text/time_parser.h"
#include "io/text/value_parser.h"
#include "support/errors.h"
#include "support/memory_source.h"

namespace weir {
namespace {

using namespace std::string_literals;
using test::memorySource;
using test::messageOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string readAll(ByteSource& source, std::size_t bufferBytes) {
  std::string text, buffer(bufferBytes, '\0');
  while (const std::size_t count = source.read(buffer)) text.append(buffer, 0, count);
  return text;
}

void expectDecoded(const std::string& bytes, const std::string& text,
                   const Encoding& encoding = Encoding::Detect) {
  for (const std::size_t readBytes : {1, 2, 3, 5, 1000}) {
    for (const std::size_t bufferBytes : {1, 7, 8, 9, 1000}) {
      const auto source = decodeText(memorySource(bytes, {.readBytesMax = readBytes}), encoding);
      EXPECT_EQ(readAll(*source, bufferBytes), text) << readBytes << " " << bufferBytes;
    }
  }
}

TEST(Decode, Utf8) {
  for (const std::string text : {"", "a", "é", "plain text\n", "Zoë 碧 😀 and more 😀"}) {
    expectDecoded(text, text);
    expectDecoded("\xEF\xBB\xBF" + text, text);
  }
}

TEST(Decode, Utf16) {
  const std::string little = "a\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE\n\0"s;
  const std::string big = "\0a\0\xE9\x20\xAC\xD8\x3D\xDE\x00\0\n"s;
  for (const std::string& bytes : {little, big, "\xFF\xFE" + little, "\xFE\xFF" + big}) {
    expectDecoded(bytes, "aé€😀\n");
  }
  expectDecoded("\x16\x04x\0"s, "Жx", Encoding::Utf16LittleEndian);
  expectDecoded("\xFF\xFE\x3D\xD8x\0\x00\xDCy"s, "\uFFFDx\uFFFD\uFFFD");
}

TEST(Decode, Windows1252) {
  expectDecoded("caf\xE9 \x80 \x93x\x94 \x9F\xFF", "café € “x” Ÿÿ");
  expectDecoded("caf\xE9", "café");
  expectDecoded("\xEF\xBB", "ï»");
  // The last two bytes would also be UTF-8.
  expectDecoded("\x84Gru\xDF\x93", "„Gruß“");
  expectDecoded("\xC3\xA9", "Ã©", Encoding::Windows1252);
}

TEST(Decode, Utf8PassesAsItIs) {
  expectDecoded("é\n\xE9 é", "é\n\xE9 é");
  expectDecoded("\xE9 é", "\xE9 é", Encoding::Utf8);
}

// The bytes are from Python's codecs.
TEST(Decode, AnyCodePageThatIconvKnows) {
  expectDecoded("\x93\x8c\x8b\x9e,1", "東京,1", "Shift_JIS");
  expectDecoded(
      "\xa3\xf3"
      "d\x9f",
      "Łódź", "windows-1250");
  EXPECT_THAT(messageOf<UsageError>([] { checkEncoding("Klingon"); }), HasSubstr("iconv -l"));
  const auto source = decodeText(memorySource("ab\x98"), "windows-1251");
  EXPECT_THAT(messageOf<DataError>([&] { readAll(*source, 9); }), HasSubstr("the byte 98"));
}

TEST(Decode, ARecalledCodePageStartsAtTheFirstByteBeyondAscii) {
  const auto source = decodeText(memorySource("a\\b \x93\x8c"), Encoding::Detect);
  source->recall("SHIFT_JIS", false);
  EXPECT_EQ(readAll(*source, 100), "a\\b 東");
}

TEST(Decode, GuessesACodePageAndSaysSo) {
  const std::string russian = "1,\xcc\xee\xf1\xea\xe2\xe0\n2,\xca\xe0\xe7\xe0\xed\xfc\n";
  expectDecoded(russian, "1,Москва\n2,Казань\n");
  expectDecoded(
      "Espa\xf1"
      "a,1\n",
      "España,1\n");
  expectDecoded("it\x92s,1\n", "it’s,1\n");
  const auto source = decodeText(memorySource(russian), Encoding::Detect);
  readAll(*source, 100);
  EXPECT_THAT(source->takeWarning(), HasSubstr("is read as WINDOWS-1251"));
}

TEST(Decode, FirstAccentComesLate) {
  const std::string ascii(3'000'001, 'x');
  const auto source = decodeText(memorySource(ascii + "\xFC!"), Encoding::Detect);
  EXPECT_TRUE(readAll(*source, 65536) == ascii + "ü!");
}

TEST(Decode, LiveInputIsNotHeldBack) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a\n", "a\n"}, {"\xE9\n", "é\n"}, {"ab\xC3", "ab"}, {"\xFF\xFEz\0"s, "z"}};
  for (const auto& [bytes, text] : cases) {
    const auto source =
        decodeText(memorySource(bytes, {.live = true, .staysOpen = true}), Encoding::Detect);
    std::string buffer(100, '\0');
    buffer.resize(source->read(buffer));
    EXPECT_EQ(buffer, text);
  }
}

std::string describe(const Problem& problem) {
  return (problem.ambiguous ? "ambiguous: " : "bad: ") + problem.reason;
}

std::string timeOf(std::string_view text, const TimeOptions& options = {}) {
  Timestamp time;
  const Outcome problem = TimeParser(options).parse(text, time);
  return problem ? describe(*problem) : toString(time);
}

auto isAmbiguous(const char* option) {
  return testing::AllOf(StartsWith("ambiguous"), HasSubstr(option));
}

TEST(TimeParser, SpellingsOfOneInstant) {
  for (const char* text : {"2024-03-04T14:30:00Z",
                           "2024-03-04 14:30",
                           "2024-03-04t14:30:00.000z",
                           "2024-03-04 14:30:00 UTC",
                           "2024-03-04T20:00:00+05:30",
                           "2024-03-04T09:30:00-0500",
                           "2024-03-04 15:30:00+01",
                           "2024-03-04 15:30:00 +0100 CET",
                           "20240304T143000Z",
                           "2024-03-04T15:30+01:00[Europe/Paris]",
                           "20240304T1430",
                           "20240304143000",
                           "2024/3/4 2:30 PM",
                           "04-MAR-2024 14:30:00",
                           "4 March 2024, 2:30pm",
                           "04MAR2024:14:30:00",
                           "March 4th, 2024 2:30:00\u202FPM",
                           "Mon, 04 Mar 2024 14:30:00 GMT",
                           "Mon Mar  4 14:30:00 2024",
                           "Mon Mar 04 15:30:00 +0100 2024",
                           "04.03.2024 14:30",
                           "04/Mar/2024:06:30:00 -0800",
                           "1709562600",
                           "1709562600000",
                           "1709562600000000",
                           "1709562600000000000",
                           "1.7095626e9"}) {
    EXPECT_EQ(timeOf(text), "2024-03-04T14:30:00Z") << text;
  }
}

TEST(TimeParser, EdgesOfDaysAndSeconds) {
  EXPECT_EQ(timeOf("2024-02-29"), "2024-02-29T00:00:00Z");
  EXPECT_EQ(timeOf("20240229"), "2024-02-29T00:00:00Z");
  EXPECT_EQ(timeOf("2024-02-29T24:00"), "2024-03-01T00:00:00Z");
  EXPECT_EQ(timeOf("2024-02-29 12:05 AM"), "2024-02-29T00:05:00Z");
  EXPECT_EQ(timeOf("2024-02-29 12:05 PM"), "2024-02-29T12:05:00Z");
  EXPECT_EQ(timeOf("2016-12-31T23:59:60.5Z"), "2017-01-01T00:00:00Z");
  EXPECT_EQ(timeOf("1969-12-31T23:59:59,1234567899"), "1969-12-31T23:59:59.123456789Z");
  EXPECT_EQ(timeOf("1709562600.123456789"), "2024-03-04T14:30:00.123456789Z");
}

TEST(TimeParser, RefusesWhatIsNoTime) {
  for (const char* text :
       {"", "soon", "14:30", "2023-02-29", "2024-13-01", "2024-03-04T24:01", "2024-03-04T14:60",
        "2024-03-04T", "2024-03-04T14:3", "2024-03-04 14:30.5", "2024-03-04 13:00 PM", "2024-03",
        "2024-03-04T14:30+25:00", "2024-03-04 14:30 EST", "2024-03-04T14:30:00Z x",
        "2024-03-04-10:30", "1677-01-01", "2263-01-01", "2262-04-11T23:47:16.854775807"}) {
    EXPECT_THAT(timeOf(text), StartsWith("bad")) << text;
  }
}

TEST(TimeParser, DayAndMonthOrder) {
  EXPECT_THAT(timeOf("03/04/2024"), isAmbiguous("dateOrder"));
  EXPECT_THAT(timeOf("13/04/24"), isAmbiguous("dateOrder"));
  EXPECT_EQ(timeOf("13/04/2024"), "2024-04-13T00:00:00Z");
  EXPECT_EQ(timeOf("04/13/2024"), "2024-04-13T00:00:00Z");
  EXPECT_EQ(timeOf("03/04/2024", {.dateOrder = DateOrder::DayFirst}), "2024-04-03T00:00:00Z");
  EXPECT_EQ(timeOf("3/4/99", {.dateOrder = DateOrder::MonthFirst}), "1999-03-04T00:00:00Z");
  EXPECT_THAT(timeOf("13/04/2024", {.dateOrder = DateOrder::MonthFirst}), StartsWith("bad"));
}

TEST(TimeParser, EpochUnits) {
  for (const char* text : {"12", "45355.6", "-1709562600", "17095626000", "202403041430"}) {
    EXPECT_THAT(timeOf(text), isAmbiguous("epochUnit")) << text;
  }
  EXPECT_THAT(timeOf("45355"), HasSubstr("spreadsheet"));
  EXPECT_EQ(timeOf("-1.5", {.epochUnit = EpochUnit::Seconds}), "1969-12-31T23:59:58.500Z");
  EXPECT_EQ(timeOf("12", {.epochUnit = EpochUnit::Microseconds}), "1970-01-01T00:00:00.000012Z");
  EXPECT_THAT(timeOf("1e99", {.epochUnit = EpochUnit::Seconds}), HasSubstr("range"));
}

TEST(TimeParser, Zones) {
  const TimeOptions newYork{.zone = "America/New_York"};
  EXPECT_EQ(timeOf("2013-07-01 12:00", newYork), "2013-07-01T16:00:00Z");
  EXPECT_EQ(timeOf("2013-07-01 12:00Z", newYork), "2013-07-01T12:00:00Z");
  EXPECT_EQ(timeOf("2013-03-10 02:30:00.5", newYork), "2013-03-10T07:00:00Z");
  EXPECT_EQ(timeOf("2013-11-03 01:30", newYork), "2013-11-03T05:30:00Z");
  EXPECT_THAT(messageOf<UsageError>([] { timeOf("", {.zone = "Mars"}); }), HasSubstr("Mars"));
}

TEST(TimeParser, Formats) {
  EXPECT_EQ(timeOf("04|03|24 02h30 PM", {.format = "%d|%m|%y %Ih%M %p", .zone = "Asia/Tokyo"}),
            "2024-03-04T05:30:00Z");
  EXPECT_EQ(timeOf("20240304 143000.25+0100", {"%Y%m%d %H%M%S.%f%z", "Asia/Tokyo"}),
            "2024-03-04T13:30:00.250Z");
  EXPECT_THAT(timeOf("2024-03-04", {"%d/%m/%Y"}), HasSubstr("%d/%m/%Y"));
  EXPECT_THAT(timeOf("99999-03-04", {"%Y-%m-%d"}), HasSubstr("range"));
  EXPECT_THAT(timeOf("01/01/-9223372036854775808 +0100", {"%d/%m/%Y %z"}), HasSubstr("range"));
  EXPECT_THAT(timeOf("9223372036854775807-12-31 23:59:60", {"%F %T"}), HasSubstr("range"));
  for (const char* format : {"yyyy-MM-dd", "%Y-%j", "%F %Z", "%F %"}) {
    EXPECT_THAT(messageOf<UsageError>([&] { timeOf("", {format}); }), HasSubstr(format));
  }
}

TEST(TimeParser, RefusesAFormatThatWouldGiveAWrongTime) {
  const auto refusal = [](const char* format) {
    return messageOf<UsageError>([&] { timeOf("", {format}); });
  };
  EXPECT_THAT(refusal("%F %H:%M %p"), HasSubstr("goes with the hour %I"));
  EXPECT_THAT(refusal("%F %I:%M"), HasSubstr("needs %p"));
  EXPECT_THAT(refusal("%Y-%M-%d %H:%M"), HasSubstr("twice"));
  EXPECT_THAT(refusal("%Y-%M-%d"), HasSubstr("no month"));
  EXPECT_THAT(refusal("%b %e %T"), HasSubstr("no year"));
}

TEST(TimeParser, TakesAYearAndAnOffsetFromItsOptions) {
  EXPECT_THAT(timeOf("Feb 29 14:30"), isAmbiguous("year"));
  EXPECT_EQ(timeOf("Feb 29 14:30", {.year = 2024}), "2024-02-29T14:30:00Z");
  EXPECT_EQ(timeOf("29/02", {.format = "%d/%m", .year = 2024}), "2024-02-29T00:00:00Z");
  EXPECT_EQ(timeOf("2024-05-06 22:30", {.zone = "GMT-04:00"}), "2024-05-07T02:30:00Z");
  EXPECT_EQ(timeOf("24-05-13", {.dateOrder = DateOrder::YearFirst}), "2024-05-13T00:00:00Z");
}

template <class T>
T valueOf(std::string_view text, const ValueRules& rules = {}) {
  T value{};
  const Outcome problem = ValueParser(rules).parse(text, schemaOf<T>(), &value);
  EXPECT_FALSE(problem) << text << " " << problem->reason;
  return value;
}

template <class T>
std::string problemOf(std::string_view text, const ValueRules& rules = {}) {
  T value{};
  const Outcome problem = ValueParser(rules).parse(text, schemaOf<T>(), &value);
  return problem ? describe(*problem) : "";
}

TEST(ValueParser, Integers) {
  for (const char* text : {"1200", " +1200 ", "01200", "1200.0", "1.2E+3", "1 200", "1'200"}) {
    EXPECT_EQ(valueOf<int>(text), 1200) << text;
  }
  EXPECT_EQ(valueOf<std::int8_t>("−128"), -128);
  EXPECT_EQ(valueOf<std::int64_t>("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(valueOf<std::uint64_t>("18446744073709551615.0"), UINT64_MAX);
  EXPECT_THAT(problemOf<std::int8_t>("128"), HasSubstr("-128 to 127"));
  EXPECT_THAT(problemOf<std::uint16_t>("-1"), HasSubstr("0 to 65535"));
  EXPECT_THAT(problemOf<std::int64_t>("1e99999999999999999999"), HasSubstr("range"));
  EXPECT_THAT(problemOf<int>("1.5"), HasSubstr("whole"));
}

TEST(ValueParser, Floats) {
  EXPECT_EQ(valueOf<double>(".5"), 0.5);
  EXPECT_EQ(valueOf<double>("9007199254740993.0001"), 9007199254740994.0);
  EXPECT_EQ(valueOf<float>("0.1"), 0.1F);
  EXPECT_EQ(valueOf<double>("1e-999"), 0.0);
  EXPECT_EQ(valueOf<double>("-Infinity"), -std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(valueOf<double>("NaN")));
  EXPECT_THAT(problemOf<float>("1e39"), HasSubstr("too large"));
  for (const char* text : {"-", ".", "1e", "0x10", "12 kg", "1 2", "1.2.3", "5%", "--1"}) {
    EXPECT_THAT(problemOf<double>(text), StartsWith("bad: is not a number")) << text;
  }
  EXPECT_THAT(problemOf<double>("１２"), HasSubstr("full-width"));
}

TEST(ValueParser, Money) {
  const std::vector<std::pair<const char*, double>> amounts{{"$4.50", 4.5},
                                                            {"-$1,200.00", -1200},
                                                            {"$-3", -3},
                                                            {"($3.25)", -3.25},
                                                            {"$(3.25)", -3.25},
                                                            {"12,50 €", 12.5},
                                                            {"3,00-", -3},
                                                            {"(12)", -12},
                                                            {"$1,200", 1200},
                                                            {"$.50", 0.5},
                                                            {"R$ 1.200,50", 1200.5},
                                                            {"CHF 1'200.5", 1200.5},
                                                            {"7\u00A0zł", 7},
                                                            {"−£2", -2},
                                                            {"€ 3,00-", -3},
                                                            {"1.5 USD", 1.5}};
  for (const auto& [text, value] : amounts) EXPECT_EQ(valueOf<double>(text), value) << text;
  EXPECT_EQ(valueOf<int>("($1,200)"), -1200);
  for (const char* text :
       {"$", "(3", "3)", "(-3)", "-3-", "$3€", "65+", "12 PCS", "ABC123", "3(1)"})
    EXPECT_THAT(problemOf<double>(text), StartsWith("bad: is not a number")) << text;
  EXPECT_THAT(problemOf<double>("1.200 €"), isAmbiguous("decimalMark"));
}

TEST(ValueParser, DecimalMarks) {
  EXPECT_EQ(valueOf<double>("0,125"), 0.125);
  EXPECT_EQ(valueOf<double>("1.234"), 1.234);
  EXPECT_EQ(valueOf<double>("1.234,5"), 1234.5);
  EXPECT_EQ(valueOf<double>("12,34,567.5"), 1234567.5);
  EXPECT_THAT(problemOf<double>("1,234"), isAmbiguous("decimalMark"));
  EXPECT_THAT(problemOf<double>("1.234", {Notation::Unknown}), isAmbiguous("decimalMark"));
  EXPECT_EQ(valueOf<double>("1,234", {Notation::Point}), 1234);
  EXPECT_EQ(valueOf<double>("1,234", {Notation::Comma}), 1.234);
  EXPECT_THAT(problemOf<double>("12,5", {Notation::Point}), HasSubstr("decimalMark"));
}

TEST(ValueParser, BoolsAndMissingValues) {
  EXPECT_TRUE(valueOf<bool>("TRUE"));
  EXPECT_FALSE(valueOf<bool>("no"));
  EXPECT_THAT(problemOf<bool>("2"), StartsWith("bad"));
  EXPECT_EQ(valueOf<std::optional<int>>("NA"), std::nullopt);
  EXPECT_EQ(valueOf<std::optional<std::string>>(""), std::nullopt);
  EXPECT_EQ(valueOf<std::optional<std::string>>("NA", {.missing = {}}), "NA");
  EXPECT_EQ(valueOf<std::string>("NA"), "NA");
  EXPECT_THAT(problemOf<int>("null"), HasSubstr("type optional"));
}

TEST(Names, TheMostAlikeWins) {
  const std::vector<std::string> names = {"Unit Price", "#RIC", "id", "ID", "a_b", "a-b", "", "%"};
  EXPECT_EQ(matchName("unitPrice", names).index, 0);
  EXPECT_EQ(matchName("ric", names).index, 1);
  EXPECT_EQ(matchName("ID", names).index, 3);
  EXPECT_EQ(matchName("ID", names).rival, std::nullopt);
  EXPECT_EQ(matchName("A_B", names).rival, std::nullopt);
  EXPECT_EQ(matchName("aB", names).rival, 5);
  EXPECT_EQ(matchName("price", names).index, std::nullopt);
  EXPECT_EQ(matchName("_", names).index, std::nullopt);
}

TEST(Excerpt, FitsOnOneLine) {
  EXPECT_EQ(excerpt("a\n\x1B"), R"("a\n\x1b")");
  EXPECT_EQ(excerpt(std::string(79, 'x') + "é"), '"' + std::string(79, 'x') + "...\"");
}

}  // namespace
}  // namespace weir
