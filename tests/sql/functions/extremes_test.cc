// Every function, on the extreme values of every type, gives a value of its type or fails cleanly.

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

#include "sql/eval/calendar.h"
#include "sql/functions/call.h"
#include "sql/functions/expressions.h"
#include "sql/functions/signature.h"
#include "sql/functions/tables.h"

namespace weir::sql::test {
namespace {

bool belongsTo(const Value& value, const Type& type) {
  using enum Value::Form;
  if (value.isNull()) return true;
  switch (value.form()) {
    case Boolean:
      return type.is(Type::Boolean);
    case Single:
      return type.is(Type::Float);
    case Real:
      return type.is(Type::Double);
    case Text:
      return type.isString() || type.isBytes();
    case Decimal:
      return type.is(Type::Decimal) && fitsDigits(value.decimal(), type.precision);
    case Moment:
      return type.isTimestamp() && isInCalendar(dayOf(value.moment())) &&
             truncated(value.moment(), type.precision) == value.moment();
    case Integer:
      if (type.is(Type::Time))
        return value.integer() >= 0 && value.integer() < nanosecondsPerDay &&
               value.integer() % powersOfTen[9 - type.precision] == 0;
      return type.isInteger()      ? fitsBits(value.integer(), type.bits())
             : type.is(Type::Date) ? isInCalendar(value.integer())
                                   : type.isInterval();
    default:
      const Value::Items& items = value.items();
      for (std::size_t i = 0; type.isNested() && i < items.size(); ++i) {
        if (!belongsTo(items[i], type.partAt(i))) return false;
        if (type.is(Type::Map) && i >= 2 && i % 2 == 0 &&
            !std::is_lt(compare(items[i - 2], items[i])))
          return false;
      }
      return type.isNested();
  }
}

Expressions extremes() {
  Expressions all{constantOf({}, {})};
  for (const char* const literal :
       {"0", "1", "-1", "3", "256", "2147483647", "-2147483648", "9223372036854775807",
        "-9223372036854775808", "-9.95", "99999999999999999999999999999999999999",
        "-.99999999999999999999999999999999999999", "0E0", "-1.7E308", "4.9E-324"})
    all.push_back(number(literal));
  for (const char* const content : {"",
                                    " ",
                                    "a",
                                    "é,ß",
                                    "\x80",
                                    "a\xff\xc3",
                                    "\xe6\x97",
                                    "%_\\",
                                    "(a)|",
                                    "%5$-9.3e%c%",
                                    "%,08.2f",
                                    "$..*[0:-1]",
                                    "$[?(@.a<1)]",
                                    "lax $.a",
                                    R"({"a":[1,{"a":null}]})",
                                    "9999-12-31 23:59:59.9",
                                    "0000-01-01",
                                    "yyyy[MMMM]DDD SS X",
                                    "http://[@:/?a#",
                                    "UTF-16",
                                    "HOST",
                                    "Asia/Tokyo",
                                    "MILLENNIUM",
                                    "WEEK",
                                    "HOUR",
                                    "NANOSECOND",
                                    "EPOCH",
                                    "NULL",
                                    "BOTH",
                                    "1e999999999999"})
    all.push_back(text(content));
  for (const Type::Kind kind : {Type::Timestamp, Type::TimestampLtz}) {
    all.push_back(timeLiteral(kind, "0000-01-01 00:00:00", {}));
    all.push_back(timeLiteral(kind, "9999-12-31 23:59:59.999999999", {}));
  }
  const ExpressionPtr list = call("ARRAY", {number("2"), all[0], number("2")});
  all.insert(
      all.end(),
      {timeLiteral(Type::Date, "0000-01-01", {}), timeLiteral(Type::Date, "9999-12-31", {}),
       timeLiteral(Type::Time, "23:59:59", {}), call("SQRT", {number("-1")}),
       cast(number("-128"), Type::TinyInt, {}), cast(number("3E38"), Type::Float, {}),
       cast(text("\xff"), Type::bytes(), {}), call("IS NULL", {all[0]}), list, call("ARRAY", {}),
       call("ARRAY", {text("b"), text("")}), call("MAP", {number("10"), list, number("9"), all[0]}),
       call("ROW", {number("1"), text("a")})});
  for (const std::int64_t count : {std::int64_t{-1}, std::numeric_limits<std::int64_t>::min()})
    for (const Type::Kind kind : {Type::DayInterval, Type::MonthInterval})
      all.push_back(constantOf(Value::ofInteger(count), kind));
  return all;
}

/// Some arguments stay constants, and the others become columns.
template <class Bind>
void tryOn(Expressions arguments, std::mt19937& random, Bind bind) {
  std::vector<Type> types;
  std::vector<Value> row;
  std::string shown;
  for (ExpressionPtr& argument : arguments) {
    shown += ' ' + canonicalText(*argument, {});
    if (random() % 3 == 0) continue;
    types.push_back(argument->type);
    row.push_back(random() % 20 == 0 ? Value() : argument->value);
    argument = columnOf(static_cast<ColumnId>(row.size() - 1), argument->type);
  }
  try {
    static const CallSite site{.zone = *Zone::named("America/St_Johns")};
    const ExpressionPtr expression = bind(arguments, site);
    Value result;
    std::uint32_t kept = 0;
    row.emplace_back();
    Calculation(inputsOf(types), {}, {expression})
        .run(row.data(), row.size(), 1, &result, 1, &kept);
    EXPECT_TRUE(belongsTo(result, expression->type))
        << expression->name << shown << " as " << expression->type.text();
  } catch (const Error& error) {
    EXPECT_STRNE(error.what(), "");
  }
}

/// For each parameter, the samples that it takes. Empty if the function has not so many.
std::vector<Expressions> samplesFor(const Function& form, std::size_t count,
                                    const Expressions& all) {
  const CallSite site;
  std::vector<Expressions> suiting(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (const ExpressionPtr& sample : all) {
      // A bare NULL suits any parameter.
      Call trial(form.names, Expressions(count, all[0]), site);
      trial.arguments[i] = sample;
      if (!applySignature(form.parameters, trial)) suiting[i].push_back(sample);
      if (suiting[i].empty()) return {};
    }
  }
  return suiting;
}

TEST(Extremes, OfFunctions) {
  const Expressions all = extremes();
  std::mt19937 random(1);
  for (const auto& [name, forms] : functionCatalog()) {
    const auto bind = [function = name](const Expressions& given, const CallSite& site) {
      return callFunction(function, given, site);
    };
    for (const Function* const form : forms) {
      for (std::size_t count = 1; count <= 4 && form->names.starts_with(name); ++count) {
        const std::vector<Expressions> suiting = samplesFor(*form, count, all);
        for (int round = 0; round < 100 && !suiting.empty(); ++round) {
          Expressions arguments;
          for (const Expressions& samples : suiting)
            arguments.push_back(samples[random() % samples.size()]);
          tryOn(std::move(arguments), random, bind);
        }
      }
    }
  }
}

TEST(Extremes, OfCasts) {
  const Expressions all = extremes();
  std::vector<Type> types{
      {Type::Char, 2}, {Type::Binary, 2}, Type::mapOf(Type::string(), Type::string())};
  for (const ExpressionPtr& sample : all)
    if (std::ranges::count(types, sample->type) == 0) types.push_back(sample->type);
  std::mt19937 random(1);
  for (const ExpressionPtr& sample : all) {
    for (const Type& type : types)
      tryOn({sample}, random, [&](const Expressions& given, const CallSite& site) {
        return cast(given[0], type, site);
      });
  }
}

}  // namespace
}  // namespace weir::sql::test
