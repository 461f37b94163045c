// SPL's values in its own text and binary forms, and in CSV and JSON Lines.

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <random>

#include "io/spl/record_decoder.h"
#include "io/spl/record_encoder.h"
#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/io/detail/csv.h"
#include "weir/io/detail/files.h"
#include "weir/io/detail/json.h"
#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/text.h"
#include "weir/spl/detail/values.h"

namespace weir::test {
namespace {

using namespace std::string_literals;
using spl::fromText;
using spl::toText;
using testing::ElementsAre;
using testing::HasSubstr;
using Lines = std::vector<std::string>;

enum class Side : std::uint32_t { Buy, NA };
std::span<const std::string_view> weirEnumerators(Side) {
  static constexpr std::array<std::string_view, 2> names{"buy", "NA"};
  return names;
}

struct Point {
  std::int8_t x = 0;
  std::string s;
  bool operator==(const Point&) const = default;
};
WEIR_FIELDS(Point, x, s);

struct All {
  Side side{};
  std::vector<bool> flags;
  spl::Set<std::int32_t> set;
  spl::Map<std::int32_t, Point> map;
  spl::Map<Point, float> pairs;
  spl::Ustring text;
  spl::Blob blob;
  spl::Instant time;
  std::optional<Side> maybe;
  bool operator==(const All&) const = default;
};
WEIR_FIELDS(All, side, flags, set, map, pairs, text, blob, time, maybe);

All sample() {
  return {Side::NA, {true, false}, {7},        {{-1, {2, "a"}}}, {{{3, "b"}, 0.5F}},
          {"é😀"},  {"\x0a\xff"},  {-1, 5, 0}, Side::NA};
}

TEST(SplText, SpellsEveryType) {
  const std::string text =
      R"({side=NA,flags=[true,false],set={7},map={-1:{x=2,s="a"}},pairs={{x=3,s="b"}:0.5},)"
      R"(text="é😀",blob=0aff,time=(-1,5,0),maybe=NA})";
  EXPECT_EQ(toText(sample()), text);
  EXPECT_EQ(fromText<All>(text), sample());
  EXPECT_EQ(toText(fromText<All>(R"( { side = buy , flags=[ ], set={},map={ }, pairs={},)"
                                 "\n text='', blob=, time=( 1 , 2 ), maybe=null } ")),
            R"({side=buy,flags=[],set={},map={},pairs={},text="",blob=,time=(1,2,0),maybe=null})");
}

TEST(SplText, EscapesStrings) {
  const std::string bytes = "\\\"'\0\t\r\n\a\b\f\v\x01\x7f\xc2\x85\xc2\xa0\xff"s;
  const std::string text = R"("\\\"'\0\t\r\n\a\b\f\v\u0001\u007f\u0085)"
                           "\xc2\xa0\xff\"";
  EXPECT_EQ(toText(bytes), text);
  EXPECT_EQ(fromText<std::string>(text), bytes);
  EXPECT_EQ(fromText<std::string>(R"('\ud83d\uDE00\?\'\ud83d')"), "😀?'\uFFFD");
  EXPECT_EQ(fromText<spl::Ustring>("\"a\xe2\x82z\xff\"").utf8, "a\uFFFDz\uFFFD");
}

TEST(SplText, PrintsFloatsAsPrintfDoes) {
  std::vector<double> values{0, -0.0, 1e15, 1e-5, 0.001, 999999.5, 1e6, INFINITY, -NAN, 5e-324};
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const auto digits = static_cast<double>(random() >> (random() % 64));
    values.insert(values.end(), {std::bit_cast<double>(random()),
                                 -digits / std::pow(10.0, static_cast<double>(random() % 20))});
  }
  std::array<char, 64> expected{};
  for (const double value : values) {
    std::snprintf(expected.data(), expected.size(), "%.15g", value);
    ASSERT_EQ(toText(value), expected.data());
    const auto narrow = static_cast<float>(value);
    std::snprintf(expected.data(), expected.size(), "%.6g", static_cast<double>(narrow));
    ASSERT_EQ(toText(narrow), expected.data());
  }
}

template <class T>
std::string refusal(const std::string& text) {
  return messageOf<spl::RuntimeError>([&] { fromText<T>(text); });
}

TEST(SplText, TakesWholeValuesOnly) {
  EXPECT_EQ(fromText<std::int8_t>(" -128\n"), -128);
  EXPECT_EQ(fromText<std::uint64_t>("+18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(fromText<float>("1e-60"), 0);
  EXPECT_EQ(fromText<double>("+.5e1"), 5);
  EXPECT_THAT(refusal<std::int32_t>("3.5"), HasSubstr(R"(cannot convert "3.5" to int32)"));
  EXPECT_THAT(refusal<std::int8_t>("128"), HasSubstr("beyond the range of int8"));
  EXPECT_THAT(refusal<std::uint8_t>("-1"), HasSubstr("beyond the range of uint8"));
  EXPECT_THAT(refusal<float>("1e39"), HasSubstr("beyond the range of float32"));
  EXPECT_THAT(refusal<double>(""), HasSubstr("expected a number, but found the end"));
  EXPECT_THAT(refusal<bool>("truer"), HasSubstr("true or false"));
  EXPECT_THAT(refusal<Side>("sell"), HasSubstr("one of buy, NA"));
  EXPECT_THAT(refusal<spl::Blob>("abc"), HasSubstr("pairs of hexadecimal digits"));
  EXPECT_THAT(refusal<spl::Instant>("(1,1000000000)"), HasSubstr("more nanoseconds"));
  EXPECT_THAT(refusal<std::vector<std::string>>(R"(["a",])"), HasSubstr("to list<rstring>"));
  EXPECT_THAT(refusal<Point>(R"({s="a",x=1})"), HasSubstr("expected the attribute x"));
}

template <class T>
std::string written(RecordWriter&& writer, const std::vector<T>& rows) {
  std::string text;
  writer.appendHeader(text);
  writer.append(rows.data(), rows.size(), text);
  return text;
}

auto readAnyCsv(std::unique_ptr<ByteSource> source, const Schema& schema,
                const CsvReadOptions& options) {
  return readCsv(std::move(source), schema, options);
}

template <class T, class Read, class Options>
std::vector<T> readWith(Read read, const std::string& text, const Options& options) {
  const TempDir dir;
  const auto reader = read(openFile(dir.write("in", text)), schemaOf<T>(), options);
  std::vector<T> rows;
  while (const auto chunk = reader->next()) {
    for (T row{}; chunk->read(&row, 1) == 1;) rows.push_back(row);
  }
  return rows;
}

TEST(SplValues, PassThroughCsvAndJsonLines) {
  const std::vector<All> rows{sample(), {}};
  const std::string csv =
      "side,flags,set,map,pairs,text,blob,time,maybe\n"
      R"(NA,"[true,false]",[7],"{""-1"":{""x"":2,""s"":""a""}}","[[{""x"":3,""s"":""b""},0.5]]",)"
      "é😀,0aff,1969-12-31T23:59:59.000000005Z,\"NA\"\n"
      "buy,[],[],{},[],,,1970-01-01T00:00:00Z,\n";
  EXPECT_EQ(written(std::move(*writeCsv(schemaOf<All>(), {})), rows), csv);
  EXPECT_EQ(readWith<All>(readAnyCsv, csv, CsvReadOptions()), rows);

  const std::string json = written(std::move(*writeJsonLines(schemaOf<All>())), rows);
  EXPECT_THAT(json,
              HasSubstr(R"({"side":"NA","flags":[true,false],"set":[7],"map":{"-1":{"x":2,)"));
  EXPECT_THAT(json, HasSubstr(R"("blob":"","time":"1970-01-01T00:00:00Z","maybe":null})"));
  EXPECT_EQ(readWith<All>(readJsonLines, json, JsonReadOptions()), rows);
}

TEST(SplValues, AnInstantTakesTheTimeOptionsAndAnyYearIsWritten) {
  EXPECT_THAT(readWith<spl::Instant>(readAnyCsv, "t\n01/02/2024 00:00\n",
                                     CsvReadOptions{.time = {.zone = "Europe/Paris",
                                                             .dateOrder = DateOrder::DayFirst}}),
              ElementsAre(spl::Instant{1706742000}));
  EXPECT_THAT(readWith<spl::Instant>(readAnyCsv, "t\n1706742000250\n", CsvReadOptions()),
              ElementsAre(spl::Instant{1706742000, 250'000'000}));
  const std::vector<spl::Instant> far{{253402300799}, {253402300800}, {-62135596800}};
  EXPECT_EQ(written(std::move(*writeCsv(schemaOf<spl::Instant>(), {.header = false})), far),
            "9999-12-31T23:59:59Z\n+10000-01-01T00:00:00Z\n0001-01-01T00:00:00Z\n");
}

TEST(SplValues, ABadCollectionInCsvIsABadRow) {
  const auto error = [](const std::string& field) {
    return messageOf<DataError>(
        [&] { readWith<std::vector<int>>(readAnyCsv, "value\n" + field, CsvReadOptions()); });
  };
  EXPECT_THAT(error("[1"), HasSubstr(R"(:2: column "value": "[1" is not a collection in JSON)"));
  EXPECT_THAT(error("[1.5]"), HasSubstr("has a value at [0] that is not a whole number"));
}

/// Each record as its tuple's text or its fault.
template <class T>
Lines decodeInPieces(const std::string& input, const SplReadOptions& options, const T& defaults,
                     std::size_t pieceBytes) {
  using Kind = detail::RecordDecoder::Record::Kind;
  detail::RecordDecoder decoder(schemaOf<T>(), options, &defaults);
  decoder.start("in");
  Lines found;
  T tuple{};
  for (std::size_t offset = 0; !decoder.ended(); offset += pieceBytes) {
    offset < input.size() ? decoder.append(input.substr(offset, pieceBytes)) : decoder.end();
    for (auto record = decoder.peek(&tuple); record.kind != Kind::None;
         record = decoder.peek(&tuple)) {
      found.push_back(record.kind == Kind::Bad ? decoder.describe(record) : toText(tuple));
      decoder.pass(record);
    }
  }
  return found;
}

template <class T>
Lines decode(const std::string& input, const SplReadOptions& options = {}, const T& defaults = {}) {
  const Lines whole = decodeInPieces(input, options, defaults, input.size() + 1);
  for (const std::size_t pieceBytes : {1, 2, 7}) {
    EXPECT_EQ(decodeInPieces(input, options, defaults, pieceBytes), whole) << input;
  }
  return whole;
}

TEST(SplRecords, CsvFollowsIbmsDialect) {
  EXPECT_THAT(decode<Point>("\xEF\xBB\xBF# note\r\n\r\n 1 ,  raw text \r\n  # 9,x\n"
                            "2,'it\\'s,\nhere'\n,\n-3,a\"b\r4,\"\"",
                            {}, {9, "none"}),
              ElementsAre(R"({x=1,s="raw text "})", R"({x=2,s="it's,\nhere"})", R"({x=9,s="none"})",
                          R"({x=-3,s="a\"b"})", R"({x=4,s=""})"));
  EXPECT_THAT(
      decode<Point>("x\ts\n#\n\ta\tmore\n",
                    {.records = {.separator = '\t'}, .headerLines = 1, .ignoreExtraValues = true}),
      ElementsAre(R"({x=0,s="a"})"));
  EXPECT_THAT(decode<int>("title\r\nhead\r1\r2", {.headerLines = 2}), ElementsAre("1", "2"));
  EXPECT_THAT(decode<Point>("1\r,a\r\n2\r\n3,b", {.joinsAtCr = true}),
              ElementsAre(R"({x=1,s="a"})", HasSubstr("in:2: expected"), R"({x=3,s="b"})"));
  EXPECT_THAT(decode<int>("id\n"), ElementsAre(HasSubstr("check hasHeaderLine")));
  EXPECT_THAT(decode<std::optional<std::string>>("null\nnullish\n\"null\"\n"),
              ElementsAre("null", R"("nullish")", R"("null")"));
}

TEST(SplRecords, ABadRowIsNamedAndTheNextIsRead) {
  EXPECT_THAT(
      decode<Point>("1,\"a\nb\"\n300,a\n1\n1,a,b\n1x,a\n1,\"a\"\"b\"\n5,\"open\n6,ok"),
      ElementsAre(R"({x=1,s="a\nb"})",
                  R"(in:3: attribute x: "300" is beyond the range of int8, in the row "300,a")",
                  HasSubstr(R"(in:4: expected "," and the attribute s, but found the end)"),
                  HasSubstr("in:5: there are more than 2 fields"),
                  HasSubstr(R"(in:6: attribute x: expected the end of the field, but found "x")"),
                  HasSubstr("in:7: attribute s"), HasSubstr("has no closing quote"),
                  R"({x=6,s="ok"})"));
  EXPECT_THAT(decode<Point>("{x=1,\n s=\"}\"} {x=2,s=''}\n{x=3,\n{x=4,s=''}",
                            {.records = {.format = SplFormat::Txt}}),
              ElementsAre(R"({x=1,s="}"})", R"({x=2,s=""})",
                          HasSubstr("in:3: expected the attribute s"), R"({x=4,s=""})"));
}

// A blank before a field keeps it from the fast path.
TEST(SplRecords, TheFastPathReadsAsThePlainOne) {
  using Row = std::tuple<std::int16_t, std::uint64_t, float, double, std::string>;
  std::mt19937 random(2);
  const auto field = [&](std::string_view alphabet, std::size_t sizeMax) {
    std::string text = random() % 8 == 0 ? "-" : "";
    for (std::size_t n = random() % sizeMax + 1; n > 0; --n) {
      text += alphabet[random() % alphabet.size()];
    }
    return text;
  };
  std::size_t good = 0;
  for (int i = 0; i < 10'000; ++i) {
    const std::array fields{field("0123456789", 5), field("0123456789", 20), field("01234789.", 9),
                            field("0123456789.", 18), field("abc \"'\\é", 12)};
    const auto read = [&](const char* blank) {
      std::string line;
      for (const std::string& text : fields) line += (line.empty() ? "" : ",") + (blank + text);
      Row row;
      detail::RecordDecoder decoder(schemaOf<Row>(), {}, &row);
      decoder.append(line);
      decoder.end();
      const bool isTuple = decoder.peek(&row).kind == detail::RecordDecoder::Record::Kind::Tuple;
      return isTuple ? std::optional(row) : std::nullopt;
    };
    ASSERT_EQ(read(""), read(" ")) << testing::PrintToString(fields);
    good += read("").has_value();
  }
  EXPECT_GT(good, 2000);
}

TEST(SplRecords, LinesAndBlocks) {
  const SplRecords lines{.format = SplFormat::Line, .eolMarker = "\r\n"};
  EXPECT_THAT(decode<std::string>("# a\rb\r\n\r\nc\n", {lines}),
              ElementsAre(R"("# a\rb")", R"("")", R"("c\n")"));
  EXPECT_THAT(decode<spl::Blob>("abcde", {.records = {SplFormat::Block}, .blockSize = 2}),
              ElementsAre("6162", "6364", "65"));
  EXPECT_THAT(decode<spl::Blob>("abc", {{SplFormat::Block}}), ElementsAre("616263"));
}

TEST(SplRecords, BinIsBigEndianWithShortLengths) {
  const SplRecords bin{SplFormat::Bin};
  const auto encode = [&]<class T>(const T& tuple) {
    std::string bytes;
    detail::RecordEncoder(schemaOf<T>(), {bin}).append(&tuple, bytes);
    return bytes;
  };
  const std::string bytes = encode(sample());
  EXPECT_EQ(toText(spl::Blob{bytes}),
            "00000001"
            "020100"
            "0100000007"
            "01ffffffff020161"
            "010301623f000000"
            "0300e9d83dde00"
            "00000000000000020aff"
            "ffffffffffffffff0000000500000000"
            "0100000001");
  EXPECT_EQ(encode(std::string(128, 'a')), "\x80\0\0\0\x80"s + std::string(128, 'a'));
  EXPECT_THAT(decode<All>(bytes + bytes + bytes.substr(0, 20), {bin}),
              ElementsAre(toText(sample()), toText(sample()),
                          "in: record 3, at byte 132: the data ends within it"));
  EXPECT_THAT(decode<All>("\0\0\0\2"s + bytes, {bin}), ElementsAre(HasSubstr("no value number 2")));
}

TEST(SplRecords, ATextThatNeverEndsIsRefused) {
  const auto refusal = [](const std::string& start, SplReadOptions options) {
    options.recordBytesMax = 50;
    return messageOf<DataError>(
        [&] { decodeInPieces(start + std::string(60, 'a'), options, std::string(), 7); });
  };
  const auto isTooLong = HasSubstr("in:1: the record is longer than 50 bytes");
  EXPECT_THAT(refusal("", {{SplFormat::Line}}), isTooLong);
  EXPECT_THAT(refusal("", {.badRows = BadRows::Skip}), isTooLong);
  EXPECT_THAT(refusal("", {.headerLines = 1}), isTooLong);
  EXPECT_THAT(refusal("#", {{SplFormat::Txt}}), isTooLong);
  EXPECT_THAT(refusal("'a\nb\n", {}), HasSubstr("a quote that is not closed"));
}

TEST(SplRecords, AnImpossibleLengthInBinIsRefusedAtOnce) {
  EXPECT_THAT(decode<std::string>("\x80\x7f\xff\xff\xff", {{SplFormat::Bin}}),
              ElementsAre("in: record 1, at byte 0: it would be longer than 256 MiB"));
}

TEST(SplRecords, AnOpenStringIsNotReadAgainUntilItMayHaveClosed) {
  using Kind = detail::RecordDecoder::Record::Kind;
  Point point;
  detail::RecordDecoder decoder(schemaOf<Point>(), {}, &point);
  const auto add = [&](std::string_view piece) {
    point.x = 0;
    decoder.append(piece);
    return decoder.peek(&point).kind;
  };
  EXPECT_EQ(add("1,'a\n"), Kind::None);
  for (const char* piece : {"b\n", "\\", "'\n", "\\\\"}) {
    EXPECT_EQ(add(piece), Kind::None);
    EXPECT_EQ(point.x, 0) << piece;
  }
  EXPECT_EQ(add("'\n"), Kind::Tuple);
  EXPECT_EQ(point, (Point{1, "a\nb\n'\n\\"}));
}

TEST(SplRecords, DamagedInputIsReadAlikeInAnyPieces) {
  std::mt19937 random(3);
  const All tuple = sample();
  for (const SplFormat format : {SplFormat::Csv, SplFormat::Txt, SplFormat::Bin}) {
    std::string clean;
    detail::RecordEncoder encoder(schemaOf<All>(), {{format}});
    for (int i = 0; i < 2; ++i) encoder.append(&tuple, clean);
    ASSERT_THAT(decode<All>(clean, {{format}}), ElementsAre(toText(tuple), toText(tuple)));
    for (int i = 0; i < 100; ++i) {
      std::string damaged = clean;
      damaged[random() % damaged.size()] = "\n\"\\,}] \x80\x7f"[random() % 10];
      decode<All>(damaged, {{format}});
    }
  }
}

}  // namespace
}  // namespace weir::test
