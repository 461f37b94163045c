// SPL's csv, txt and bin records.

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <span>

#include "fuzz/fuzzer.h"
#include "io/spl/record_decoder.h"
#include "io/spl/record_encoder.h"
#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/values.h"

namespace weir::test {
namespace {

enum class Side : std::uint32_t { Buy, Sell };
std::span<const std::string_view> weirEnumerators(Side) {
  static constexpr std::array<std::string_view, 2> names{"buy", "sell"};
  return names;
}

struct Point {
  std::int8_t x = 0;
  std::string s;
  bool operator==(const Point&) const = default;
};
WEIR_FIELDS(Point, x, s);

struct EveryType {
  std::uint64_t number = 0;
  float ratio = 0;
  std::string name;
  Side side{};
  std::vector<std::vector<bool>> flags;
  spl::Set<std::int32_t> set;
  spl::Map<std::int32_t, Point> map;
  spl::Ustring text;
  spl::Blob blob;
  spl::Instant time;
  std::optional<Side> maybe;
};
WEIR_FIELDS(EveryType, number, ratio, name, side, flags, set, map, text, blob, time, maybe);

struct Records {
  /// The good ones, as they are written again.
  std::string written;
  Texts faults;
};

Records recordsOf(std::string_view input, const SplReadOptions& options, std::size_t pieceBytes) {
  using Kind = detail::RecordDecoder::Record::Kind;
  const EveryType defaults;
  detail::RecordDecoder decoder(schemaOf<EveryType>(), options, &defaults);
  detail::RecordEncoder encoder(schemaOf<EveryType>(), {options.records});
  decoder.start("in");
  Records records;
  EveryType tuple;
  for (std::size_t offset = 0; !decoder.ended(); offset += pieceBytes) {
    offset < input.size() ? decoder.append(input.substr(offset, pieceBytes)) : decoder.end();
    for (auto record = decoder.peek(&tuple); record.kind != Kind::None;
         record = decoder.peek(&tuple)) {
      if (record.kind == Kind::Tuple) encoder.append(&tuple, records.written);
      if (record.kind == Kind::Bad) {
        EXPECT_NE(decoder.fault(), "");
        records.faults.push_back(decoder.describe(record));
      }
      decoder.pass(record);
    }
  }
  return records;
}

std::string sampleIn(SplFormat format) {
  const EveryType full{12345,
                       -2.5F,
                       "a \"b\",\n\\",
                       Side::Sell,
                       {{true, false}, {}},
                       {7, -8},
                       {{-1, {2, "a"}}},
                       {"é😀"},
                       {"\x0a\xff"},
                       {1700000000, 5, 0},
                       Side::Buy};
  const EveryType empty;
  detail::RecordEncoder encoder(schemaOf<EveryType>(), {{format}});
  std::string bytes;
  for (const EveryType* tuple : {&full, &empty, &full}) encoder.append(tuple, bytes);
  return bytes;
}

TEST(Fuzz, SplText) {
  const Texts csv{sampleIn(SplFormat::Csv),
                  "\xEF\xBB\xBF# note\r\n\r\n 1 , 2e3 , raw text ,buy,[ ],{ "
                  "},{},'it\\'s',,(1,2),null\r,,,,,,,,,,\n"};
  const Texts txt{sampleIn(SplFormat::Txt)};
  const std::string bin = sampleIn(SplFormat::Bin);
  const Texts words{
      ",", "\"",   "'",        "\\",  "\\u",  "\\ud83d", "\\0", "\n",   "\r",   "\r\n",
      " ", "#",    "{",        "}",   "[",    "]",       "(",   ")",    ":",    "=",
      "-", "+",    ".",        "0x",  "null", "nan",     "inf", "true", "sell", "WindowMarker",
      "é", "\xFF", "\xE2\x82", {'\0'}};
  fuzz("spl-text", 400, [&](Mutator& mutator) {
    const SplFormat format = mutator.oneOf({SplFormat::Csv, SplFormat::Txt, SplFormat::Bin});
    const std::string input = format == SplFormat::Bin
                                  ? mutator.binary(bin)
                                  : mutator.text(format == SplFormat::Csv ? csv : txt, words);
    SplReadOptions options{{format}};
    if (format == SplFormat::Csv && mutator.oneIn(3)) {
      options.headerLines = mutator.below(3);
      options.ignoreExtraValues = mutator.oneIn(2);
      options.joinsAtCr = mutator.oneIn(2);
    }
    const Records whole = recordsOf(input, options, input.size() + 1);
    const Records pieces = recordsOf(input, options, 1 + mutator.below(40));
    EXPECT_EQ(pieces.written, whole.written);
    EXPECT_EQ(pieces.faults, whole.faults);

    const Records again = recordsOf(whole.written, {{format}}, whole.written.size() + 1);
    EXPECT_EQ(again.written, whole.written);
    EXPECT_EQ(again.faults, Texts());
    return !whole.written.empty() && whole.faults.empty();
  });
}

}  // namespace
}  // namespace weir::test
