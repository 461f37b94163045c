#include <gtest/gtest.h>

#include <random>

#include "sql/functions/expressions.h"

namespace weir::sql::test {
namespace {

using Characters = std::span<const std::string>;

/// LIKE by its definition.
bool isLike(Characters subject, Characters pattern) {
  if (pattern.empty()) return subject.empty();
  if (pattern[0] == "%")
    return isLike(subject, pattern.subspan(1)) ||
           (!subject.empty() && isLike(subject.subspan(1), pattern));
  return !subject.empty() && (pattern[0] == "_" || pattern[0] == subject[0]) &&
         isLike(subject.subspan(1), pattern.subspan(1));
}

TEST(Patterns, LikeAndSimilarAgreeWithTheDefinition) {
  std::mt19937 random(1);
  const auto draw = [&](std::size_t kinds, std::string& joined) {
    std::vector<std::string> characters(random() % 7);
    for (std::string& character : characters)
      joined += character = std::array{"a", "é", "_", "%"}[random() % kinds];
    return characters;
  };
  for (int round = 0; round < 2000; ++round) {
    std::string subject, pattern;
    const std::vector<std::string> characters = draw(2, subject);
    const char* const expected = isLike(characters, draw(4, pattern)) ? "TRUE" : "FALSE";
    for (const char* const function : {"LIKE", "SIMILAR TO"}) {
      EXPECT_EQ(outcomeOf(call(function, {text(subject), text(pattern)})), expected)
          << subject << ' ' << pattern;
      EXPECT_EQ(outcomeOf(call(function, {text(subject), columnOf(0, Type::string())}),
                          {Type::string()}, {Value::ofText(pattern)}),
                expected);
    }
  }
}

TEST(Patterns, PositionAgreesWithAPlainSearch) {
  std::mt19937 random(1);
  const auto draw = [&](std::size_t sizeMax) {
    std::string letters(random() % sizeMax, 'a');
    for (char& c : letters) c = static_cast<char>('a' + random() % 3);
    return letters;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string subject = draw(80), part = draw(6);
    EXPECT_EQ(outcomeOf(call("POSITION", {text(part), text(subject)})),
              std::to_string(subject.find(part) + 1));
  }
}

TEST(Patterns, RegularExpressionsTakeJavasEscapes) {
  EXPECT_EQ(
      outcomeOf(call("REGEXP_EXTRACT", {text("1 café!"), text(R"([\p{Alpha}\u00e9]+\p{Punct})")})),
      "café!");
  EXPECT_EQ(outcomeOf(call("REGEXP_EXTRACT", {text(R"(a\u0061)"), text(R"(\Q\u0061\E)")})),
            R"(\u0061)");
  EXPECT_EQ(outcomeOf(call("REGEXP_REPLACE", {text("aéb"), text("b*"), text("-")})), "-a-é--");
}

TEST(Patterns, RegularExpressionsTakeAnyText) {
  const auto replaced = [](std::string_view subject, std::string_view pattern) {
    return outcomeOf(call("REGEXP_REPLACE", {text(subject), text(pattern), text("|")}));
  };
  EXPECT_EQ(replaced("/ü 日本", R"(\S+)"), "| |");
  EXPECT_EQ(replaced("Straße été", R"(\b)"), "|Straße| |été|");
  EXPECT_EQ(replaced("été", R"(\B)"), "é|t|é");
  EXPECT_EQ(replaced("a\r\nb", ".+"), "|\r\n|");
  EXPECT_EQ(replaced("\xff-é\xc3-", "-"), "\xff|é\xc3|");
}

TEST(Patterns, JsonIsWhatItsGrammarAllows) {
  const auto isJson = [](const std::string& json) {
    return outcomeOf(call("IS JSON", {text(json), text("VALUE")}));
  };
  for (const char* const json :
       {"0", " -1.5e+400 ", "null", "\"\"", "[[], {}]", R"({"a": {"b": [true]}})"})
    EXPECT_EQ(isJson(json), "TRUE") << json;
  for (const char* const json : {"", "01", "1.", "nul", "1 2", "1,2", "1],[2", "1]", "[1,]", "[1",
                                 "{\"a\"}", "{\"a\":1,}", R"("\x")", "\"\xff\"", "}"})
    EXPECT_EQ(isJson(json), "FALSE") << json;
  EXPECT_EQ(isJson(std::string(100'000, '[') + std::string(100'000, ']')), "FALSE");
}

TEST(Patterns, DaysFollowTheZoneAndHoursKeepTheirOffset) {
  const CallSite newYork{.zone = *Zone::named("America/New_York")};
  // Clocks there showed 01:30 for the second time at 06:30 UTC.
  const ExpressionPtr instant =
      cast(text("2024-11-03T06:30:00Z"), {Type::TimestampLtz, 0}, newYork);
  EXPECT_EQ(outcomeOf(callFunction("FLOOR", {instant, text("HOUR")}, newYork)),
            "2024-11-03 06:00:00");
  EXPECT_EQ(outcomeOf(callFunction("FLOOR", {instant, text("DAY")}, newYork)),
            "2024-11-03 04:00:00");
  EXPECT_EQ(outcomeOf(callFunction("DATE_FORMAT", {instant, text("HH:mm XXX Z")}, newYork)),
            "01:30 -05:00 -0500");
}

}  // namespace
}  // namespace weir::sql::test
