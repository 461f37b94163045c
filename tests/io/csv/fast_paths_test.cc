// Each fast path against its plain one, on seeded inputs.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "io/csv/scanner.h"
#include "io/text/fast_scalars.h"
#include "io/text/value_parser.h"
#include "weir/core/calendar.h"
#include "weir/core/decimal.h"

namespace weir::csv_text {
namespace {

class Random {
 public:
  std::size_t below(std::size_t limit) { return engine_() % limit; }

  std::string text(std::string_view alphabet, std::size_t size) {
    std::string result;
    while (result.size() < size) result += alphabet[below(alphabet.size())];
    return result;
  }

  std::string digits(std::size_t sizeMax) { return text("0123456789", below(sizeMax + 1)); }
  std::string oneOf(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

  /// Spoils one text in four.
  std::string spoil(std::string original) {
    if (!original.empty() && below(4) == 0) {
      original[below(original.size())] = text("0169/:.,-+ eTZ\xB0\xFF", 1)[0];
    }
    return original;
  }

 private:
  std::mt19937_64 engine_{20240304};
};

// The offsets of the field ends, the counts at the record ends, and whether quotes are odd.
std::array<std::vector<std::uint32_t>, 3> indexOf(std::string_view text, const Dialect& dialect,
                                                  Scanner scanner) {
  std::vector<std::uint32_t> fields(text.size() + FieldIndex::slack), records = fields;
  FieldIndex index{fields.data(), records.data()};
  indexFields(text, dialect, index, scanner);
  records.resize(index.records);
  fields.resize(records.empty() ? 0 : records.back());
  return {fields, records, {index.oddQuotes}};
}

TEST(Scanner, ScalarFollowsTheSyntax) {
  const std::string text = "5\",\"a,\"\"\n\", \",\"\r\nrest\n\"\n";
  const auto [fields, records, odd] = indexOf(text, {}, Scanner::Scalar);
  EXPECT_EQ(fields, (std::vector<std::uint32_t>{2, 10, 15, 16, 21}));
  EXPECT_EQ(records, (std::vector<std::uint32_t>{3, 4, 5}));
  EXPECT_TRUE(odd[0]);
  Cut cut;
  extendCut(text, {}, cut, Scanner::Scalar);
  EXPECT_EQ(cut.size, 22);
  EXPECT_EQ(cut.lineBreaks, 3);
}

std::string randomCsv(Random& random, const Dialect& dialect) {
  if (random.below(2) == 0) {
    return random.text(random.oneOf({"a,\"\n\r ", "aaaaaaaaaaaaaaaaaaaa,,,,  \n\r\"", "aaa,\r\n",
                                     "aaaaaaaaaaaa,,\"\\\n", "               \","}),
                       random.below(400));
  }
  std::string text;
  while (text.size() < 400) {
    text += random.oneOf({"", "abc", R"("a,b")", R"(   "a""")", R"("")", "a b ", "\"a\r\nb\""});
    text += random.below(4) == 0 ? random.oneOf({"\n", "\r\n"}) : std::string{dialect.separator};
  }
  return text;
}

TEST(Scanner, EveryInstructionSetAgreesWithScalar) {
  const std::array<Dialect, 6> dialects = {
      {{}, {}, {' '}, {',', std::nullopt}, {.escape = '\\'}, {.escape = 'b'}}};
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random;
    for (int i = 0; i < 2000; ++i) {
      const Dialect& dialect = dialects[random.below(dialects.size())];
      const std::string text = randomCsv(random, dialect);
      SCOPED_TRACE(hwy::TargetName(target) + (": " + text));
      ASSERT_EQ(indexOf(text, dialect, Scanner::Simd), indexOf(text, dialect, Scanner::Scalar));
      Cut inSteps, atOnce;
      extendCut(text.substr(0, random.below(400)), dialect, inSteps);
      extendCut(text, dialect, inSteps);
      extendCut(text, dialect, atOnce, Scanner::Scalar);
      ASSERT_EQ(inSteps, atOnce);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Whatever `fast` accepts, the plain path must read as the same value. It must accept a fair share.
template <class T, class Fast, class Generate>
void expectAgreement(Fast fast, const ValueRules& rules, Generate generate,
                     const Schema& schema = schemaOf<T>()) {
  constexpr int trials = 20'000;
  const ValueParser plain(rules);
  Random random;
  int accepted = 0;
  T actual{}, expected{};
  for (int i = 0; i < trials; ++i) {
    const std::string text = random.spoil(generate(random));
    const std::string padding = random.text("19.-:Z", paddingBytes);
    const std::string padded = std::string(padding).append(text).append(padding);
    if (!fast(std::string_view(padded).substr(paddingBytes, text.size()), &actual)) continue;
    ++accepted;
    ASSERT_FALSE(plain.parse(text, schema, &expected)) << text;
    ASSERT_TRUE(actual == expected) << text;
    if constexpr (std::is_floating_point_v<T>) {
      ASSERT_EQ(std::signbit(actual), std::signbit(expected)) << text;
    }
  }
  EXPECT_GT(accepted, trials / 20);
}

template <class... Integers>
void expectIntegersAgree() {
  (expectAgreement<Integers>(PlainInteger<Integers>(), {},
                             [](Random& random) {
                               return random.oneOf({"", "-"}) + random.digits(3 * sizeof(Integers));
                             }),
   ...);
}

TEST(FastValues, PlainInteger) {
  expectIntegersAgree<std::int8_t, std::uint16_t, std::int32_t, std::int64_t, std::uint64_t>();
}

TEST(FastValues, NarrowInteger) {
  for (const int bits : {8, 32, 64}) {
    const auto generate = [&](Random& random) {
      return random.oneOf({"", "-"}) + random.digits(bits / 3 + 1);
    };
    expectAgreement<std::int64_t>(NarrowInteger(bits), {}, generate,
                                  {.kind = Schema::Kind::Signed, .size = 8, .bits = bits});
  }
}

TEST(FastValues, PlainBool) {
  expectAgreement<bool>(PlainBool(), {}, [](Random& random) {
    return random.oneOf({"true", "false", "", "rue", "xtrue", "False"});
  });
}

template <class... Decimals>
void expectDecimalsAgree(Notation notation) {
  const auto generate = [](Random& random) {
    std::string text = random.oneOf({"", "-"});
    text += random.digits(random.below(2) == 0 ? 3 : 20);
    text += random.oneOf({"", ".", ".", ","});
    return text + random.digits(4);
  };
  (expectAgreement<Decimals>(ExactDecimal(schemaOf<Decimals>(), notation, true), {notation},
                             generate),
   ...);
}

TEST(FastValues, ExactDecimal) {
  for (const Notation notation : {Notation::Point, Notation::Comma})
    expectDecimalsAgree<Decimal<5, 2>, Decimal<19, 0>, Decimal<38, 3>, Decimal<20, 15>>(notation);
}

TEST(FastValues, IsoDate) {
  expectAgreement<std::chrono::sys_days>(IsoDate(), {}, [](Random& random) {
    std::string text = random.text("0129", 4) + '-';
    text += random.text("01", 1) + random.text("0123", 1) + '-';
    return text + random.text("0123", 1) + random.text("0189", 1);
  });
}

TEST(FastValues, ShortDecimal) {
  const auto generate = [](Random& random) {
    std::string text = random.oneOf({"", "-"});
    text += random.digits(6);
    text += random.oneOf({"", ".", ".", ","});
    return text + random.digits(6);
  };
  for (const Notation notation :
       {Notation::Point, Notation::Comma, Notation::LikelyPoint, Notation::Unknown}) {
    expectAgreement<double>(ShortDecimal<double>(notation), {notation}, generate);
    expectAgreement<float>(ShortDecimal<float>(notation), {notation}, generate);
  }
}

TEST(FastValues, BareString) {
  expectAgreement<std::string>(
      BareString(), {}, [](Random& random) { return random.text("abc ", random.below(20)); });
}

TEST(FastValues, IsoTime) {
  // Most texts keep the minute and zone of the one before, as in a file.
  std::string minute, zone;
  const auto generate = [&](Random& random) {
    if (minute.empty() || random.below(4) == 0) {
      minute = random.oneOf({"1677", "1700", "1969", "2023", "2024", "2199", "2262"});
      minute += random.oneOf({"-02-29T00:00", "-12-31 23:59", "-03-10T02:30"});
      zone = random.oneOf({"", "Z", "+05:30", "-08:00", "+0100"});
    }
    std::string text = minute + ":" + random.text("0123456", 2);
    text += random.oneOf({"", ".123", "." + random.digits(10)});
    return text + zone;
  };
  expectAgreement<Timestamp>(IsoTime(true), {}, generate);
  expectAgreement<Timestamp>(IsoTime(false), {.time = {.zone = "America/New_York"}}, generate);
  Schema local = schemaOf<LocalTimestamp>();
  for (const bool declared : {false, true}) {
    for (const int precision : {0, 2, 6}) {
      local.precision = precision;
      const ValueRules rules{.time = {.zone = "America/New_York"}, .declared = declared};
      expectAgreement<LocalTimestamp>(isoTimeFor(local, rules.time, declared), rules, generate,
                                      local);
    }
  }
}

TEST(FastValues, EpochTime) {
  const auto fromCount = [](std::string_view text, void* member) {
    std::int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() && EpochTime()(count, member);
  };
  expectAgreement<Timestamp>(fromCount, {}, [](Random& random) { return random.digits(20); });
  for (const EpochUnit unit : {EpochUnit::Detect, EpochUnit::Seconds, EpochUnit::Nanoseconds}) {
    expectAgreement<Timestamp>(EpochTime{unit}, {.time = {.epochUnit = unit}},
                               [](Random& random) { return random.digits(20); });
  }
}

}  // namespace
}  // namespace weir::csv_text
