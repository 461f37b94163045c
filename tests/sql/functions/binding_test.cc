// What the planner and the user see of a call: its form, its canonical text and its mistakes.

#include <gmock/gmock.h>

#include "sql/functions/expressions.h"

namespace weir::sql::test::binding {
namespace {

using testing::HasSubstr;

const ExpressionPtr count = columnOf(0, Type::Int), name = columnOf(1, Type::string());
const ExpressionPtr instant = columnOf(2, {Type::TimestampLtz, 3});

std::string canonical(const ExpressionPtr& expression) {
  return canonicalText(*expression, [](ColumnId column) { return '$' + std::to_string(column); });
}

std::string mistakeOf(std::string_view function, Expressions arguments) {
  try {
    call(function, std::move(arguments));
  } catch (const Mistake& mistake) {
    return mistake.what();
  }
  return "none";
}

TEST(Binding, FoldsConstantsUnlessTheyFailOrVary) {
  EXPECT_TRUE(call("UPPER", {text("a")})->isConstant());
  EXPECT_TRUE(call("/", {number("1"), number("0")})->mayFail);
  EXPECT_FALSE(call("/", {count, number("2")})->mayFail);
  EXPECT_TRUE(call("PROCTIME", {})->calls("PROCTIME"));
  EXPECT_TRUE(contains(*call("CURRENT_DATE", {}), &Expression::isVolatile));
}

TEST(Binding, GivesTheOperandsOfAnEqualityOneType) {
  const ExpressionPtr wide = columnOf(3, {Type::Decimal, 38, 0}),
                      fine = columnOf(4, {Type::Decimal, 38, 38});
  for (const auto& [left, right] : {std::pair(count, number("2.5")), std::pair(wide, fine),
                                    std::pair(count, columnOf(5, Type::BigInt))}) {
    const ExpressionPtr equality = call("=", {left, right});
    EXPECT_TRUE(equality->calls("="));
    EXPECT_EQ(equality->arguments[0]->type, equality->arguments[1]->type);
  }
  EXPECT_EQ(canonical(call("<", {instant, columnOf(3, {Type::TimestampLtz, 0})})), "($2 < $3)");
  EXPECT_EQ(canonical(call("=", {name, columnOf(3, {Type::Char, 2})})), "($1 = $3)");
}

TEST(Binding, CanonicalTextTellsApartWhatDiffers) {
  EXPECT_EQ(canonical(call("SUBSTR", {name, number("2")})), "SUBSTRING($1, 2)");
  EXPECT_NE(canonical(call("CONCAT", {name, text("a', 'b")})),
            canonical(call("CONCAT", {name, text("a"), text("b")})));
  EXPECT_NE(canonical(call("+", {count, number("1.0")})),
            canonical(call("+", {count, number("1.00")})));
  EXPECT_NE(
      canonical(call("JSON_ARRAY", {text("NULL"), name, text("[]")})),
      canonical(call("JSON_ARRAY", {text("NULL"), name, call("JSON_ARRAY", {text("NULL")})})));
  const CallSite oslo{.zone = *Zone::named("Europe/Oslo")};
  EXPECT_THAT(canonical(callFunction("HOUR", {instant}, oslo)), HasSubstr("Europe/Oslo"));
  EXPECT_EQ(canonical(callFunction("UPPER", {name}, oslo)), "UPPER($1)");
}

TEST(Binding, MistakesSayWhatToDo) {
  EXPECT_THAT(mistakeOf("UPER", {name}), HasSubstr("did you mean \"UPPER\""));
  EXPECT_THAT(mistakeOf("LPAD", {name}), HasSubstr("it takes (STRING, INT, STRING)"));
  EXPECT_THAT(mistakeOf("HEX", {instant}), HasSubstr("HEX takes INT, STRING or BYTES here"));
  EXPECT_THAT(mistakeOf("=", {count, name}), HasSubstr("use CAST"));
  EXPECT_THAT(mistakeOf("||", {count, name}), HasSubstr("use CAST"));
  EXPECT_THAT(mistakeOf("COALESCE", {count, name}), HasSubstr("use CAST"));
  EXPECT_THAT(mistakeOf("+", {name, name}), HasSubstr("use ||"));
  EXPECT_THAT(mistakeOf("+", {instant, count}), HasSubstr("INTERVAL"));
  EXPECT_THAT(mistakeOf(">", {instant, text("noon")}), HasSubstr("is no TIMESTAMP_LTZ"));
  EXPECT_THAT(mistakeOf("DATE_FORMAT", {instant, text("yyyy-MM-ddTHH")}), HasSubstr("apostrophes"));
  EXPECT_THAT(mistakeOf("JSON_VALUE", {name, text("$.a[")}), HasSubstr("is no JSON path"));
  EXPECT_THAT([] { cast(count, {Type::Timestamp, 3}, {}); },
              testing::ThrowsMessage<Mistake>(HasSubstr("TO_TIMESTAMP_LTZ")));
}

TEST(Binding, OverflowStopsWhatTryCastMakesNull) {
  const ExpressionPtr least = number("-2147483648"),
                      lastDay = timeLiteral(Type::Date, "9999-12-31", {});
  for (const ExpressionPtr& expression :
       {call("-", {least}), call("ABS", {least}), call("/", {least, number("-1")}),
        call("ROUND", {least, number("-1")}), cast(number("128"), Type::TinyInt, {}),
        cast(number("1E19"), Type::BigInt, {}), cast(number("1E39"), Type::Float, {}),
        cast(text("99.95"), {Type::Decimal, 3, 1}, {}),
        call("TIMESTAMPADD", {text("DAY"), number("1"), lastDay})})
    EXPECT_EQ(outcomeOf(expression), "overflow") << canonical(expression);
  EXPECT_EQ(outcomeOf(cast(number("128"), Type::TinyInt, {}, true)), "NULL");
  EXPECT_THAT(outcomeOf(call("REPEAT", {text("ab"), number("2000000000")})), HasSubstr("64 MiB"));
}

}  // namespace
}  // namespace weir::sql::test::binding
