// Data types, and the literals of intervals.

#include <algorithm>
#include <array>
#include <map>

#include "io/text/ascii.h"
#include "sql/syntax/parser.h"

namespace weir::sql::syntax {
namespace {

struct IntervalUnit {
  std::string_view name;
  /// In months or in milliseconds.
  std::int64_t size;
  bool isMonths;
  /// What stands before it where it is not the first field.
  char separator = 0;
};

constexpr std::array<IntervalUnit, 9> intervalUnits{{{"YEAR", 12, true},
                                                     {"MONTH", 1, true, '-'},
                                                     {"QUARTER", 3, true},
                                                     {"WEEK", 604'800'000, false},
                                                     {"DAY", 86'400'000, false},
                                                     {"HOUR", 3'600'000, false, ' '},
                                                     {"MINUTE", 60'000, false, ':'},
                                                     {"SECOND", 1000, false, ':'},
                                                     {"MILLISECOND", 1, false}}};

/// Null if there is none. It may be in the plural.
const IntervalUnit* intervalUnitNamed(std::string_view word) {
  if (word.ends_with('S')) word.remove_suffix(1);
  const auto* found = std::ranges::find(intervalUnits, word, &IntervalUnit::name);
  return found != intervalUnits.end() ? found : nullptr;
}

/// Of a text such as "1 02:03:04.5", with a field for each unit from `first` to `last`.
std::optional<std::int64_t> lengthOf(std::string_view text, const IntervalUnit* first,
                                     const IntervalUnit* last) {
  constexpr std::size_t digitsMax = 9;
  text = trimBlanks(text);
  const bool isNegative = consume(text, "-");
  if (!isNegative) consume(text, "+");
  if (last < first) return std::nullopt;
  std::int64_t total = 0;
  for (const IntervalUnit* unit = first; unit <= last; ++unit) {
    if (unit != first && !consume(text, {&unit->separator, 1})) return std::nullopt;
    const std::string digits(consumeWhile(text, isDigit));
    if (digits.empty() || digits.size() > digitsMax) return std::nullopt;
    const std::int64_t length = std::stoll(digits) * unit->size;
    if (unit != first && length >= unit[-1].size) return std::nullopt;
    total += length;
  }
  if (last->name == "SECOND" && consume(text, ".")) {
    const std::string digits = std::string(consumeWhile(text, isDigit)) + "000";
    if (digits.find_first_not_of('0', 3) != std::string::npos) return std::nullopt;
    total += std::stoi(digits.substr(0, 3));
  }
  if (!text.empty()) return std::nullopt;
  return isNegative ? -total : total;
}

}  // namespace

// type = plainType {[NOT] NULL | ARRAY | MULTISET}
Type Parser::dataType(bool* isNotNull) {
  Level level(*this);
  for (Type type = plainType();; level.deepen()) {
    const bool refusesNull = accept("NOT NULL");
    if (!refusesNull) accept("NULL");
    if (isNotNull != nullptr) *isNotNull = refusesNull;
    if (accept("ARRAY")) {
      type = Type::arrayOf(type);
    } else if (accept("MULTISET")) {
      type = Type::multisetOf(type);
    } else {
      return type;
    }
  }
}

int Parser::precision(int usual, int least, int most) {
  if (!accept("(")) return usual;
  const Span start = here();
  const int number = static_cast<int>(wholeNumber(most));
  if (number < least) throw Mistake(start, "this must be " + std::to_string(least) + " at least");
  if (!sees(",")) expect(")");
  return number;
}

Type Parser::plainType() {
  static const std::map<std::string, Type> types{{"ARRAY", Type::Array},
                                                 {"BIGINT", Type::BigInt},
                                                 {"BINARY", Type::Binary},
                                                 {"BOOLEAN", Type::Boolean},
                                                 {"BYTES", Type::bytes()},
                                                 {"CHAR", Type::Char},
                                                 {"CHARACTER", Type::Char},
                                                 {"DATE", Type::Date},
                                                 {"DEC", Type::Decimal},
                                                 {"DECIMAL", Type::Decimal},
                                                 {"DOUBLE", Type::Double},
                                                 {"FLOAT", Type::Float},
                                                 {"INT", Type::Int},
                                                 {"INTEGER", Type::Int},
                                                 {"INTERVAL", Type::DayInterval},
                                                 {"MAP", Type::Map},
                                                 {"MULTISET", Type::Multiset},
                                                 {"NUMERIC", Type::Decimal},
                                                 {"REAL", Type::Float},
                                                 {"ROW", Type::Row},
                                                 {"SMALLINT", Type::SmallInt},
                                                 {"STRING", Type::string()},
                                                 {"TEXT", Type::string()},
                                                 {"TIME", Type::Time},
                                                 {"TIMESTAMP", Type::Timestamp},
                                                 {"TIMESTAMP_LTZ", Type::TimestampLtz},
                                                 {"TINYINT", Type::TinyInt},
                                                 {"VARBINARY", Type::bytes()},
                                                 {"VARCHAR", Type::string()}};
  const auto found = types.find(peek().key);
  if (found == types.end()) {
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const auto& entry : types) names.push_back(entry.first);
    fail("a type, such as INT or STRING", didYouMean(peek().key, names));
  }
  take();
  Type type = found->second;
  if (type.is(Type::Row)) return rowType();
  if (type.is(Type::Double)) accept("PRECISION");
  if (type.is(Type::Char) && accept("VARYING")) type = Type::string();
  if (type.isString() || type.isBytes()) {
    type.precision = precision(std::max(type.precision, 1), 1, Type::lengthMax);
  } else if (type.is(Type::Decimal)) {
    const bool hasDigits = sees("(");
    type.precision = precision(10, 1, Type::decimalDigitsMax);
    if (hasDigits && tokens_[next_ - 1].key != ")" && accept(",")) {
      type.scale = static_cast<int>(wholeNumber(type.precision));
      expect(")");
    }
  } else if (type.is(Type::Time) || type.isTimestamp()) {
    type.precision = precision(type.is(Type::Time) ? 0 : 6, 0, 9);
    if (type.is(Type::Timestamp) && accept("WITH LOCAL TIME ZONE")) type.kind = Type::TimestampLtz;
    if (sees("WITH TIME ZONE")) throw Mistake(here(), "no type holds a zone", "use TIMESTAMP_LTZ");
    accept("WITHOUT TIME ZONE");
  } else if (type.isInterval()) {
    do {
      const IntervalUnit* const unit = intervalUnitNamed(peek().key);
      if (unit == nullptr) fail("a unit, such as DAY");
      take();
      precision(0, 0, 9);
      if (unit->isMonths) type = Type::MonthInterval;
    } while (accept("TO"));
  } else if (type.isNested()) {
    expect("<");
    type.parts.push_back(dataType());
    if (type.is(Type::Multiset)) type.parts.emplace_back(Type::Int);
    if (type.is(Type::Map)) {
      expect(",");
      type.parts.push_back(dataType());
    }
    expect(">");
  }
  return type;
}

// rowType = "<" field {"," field} ">", or the same in parentheses
// field = name type [string]
Type Parser::rowType() {
  const char* const end = expectOneOf({"<", "("}) == "<" ? ">" : ")";
  Type type(Type::Row);
  do {
    const Name field = name("a field's name");
    if (std::ranges::count(type.names, field.text) > 0)
      throw Mistake(field.span, "the row has two fields called " + quote(field.text));
    type.names.push_back(field.text);
    type.parts.push_back(dataType());
    if (accept("COMMENT") || seesString()) stringLiteral("a comment");
  } while (accept(","));
  expect(end);
  return type;
}

std::string Parser::timeUnit() {
  if (peek().kind != Token::Kind::Word && !seesString()) fail("a unit, such as DAY");
  const std::string word = inCapitals(take().text);
  const IntervalUnit* const unit = intervalUnitNamed(word);
  return unit != nullptr ? std::string(unit->name) : word;
}

// interval = INTERVAL ["-"] (string | number) unit [TO unit] | INTERVAL "'" number unit "'"
TermPtr Parser::intervalLiteral() {
  const Span start = take().span;
  const bool isNegative = accept("-");
  std::string text = peek().kind == Token::Kind::Number ? take().text : stringLiteral("a length");
  const auto unit = [&] {
    const IntervalUnit* const found = intervalUnitNamed(peek().key);
    if (found == nullptr) fail("a unit, such as SECOND or DAY");
    take();
    if (sees("(") && peek(1).kind == Token::Kind::Number) {
      while (!accept(")")) take();
    }
    return found;
  };
  const std::size_t blank = text.rfind(' ');
  const IntervalUnit* first = intervalUnitNamed(inCapitals(text.substr(blank + 1)));
  if (first != nullptr && blank != std::string::npos) {
    text.resize(blank);
  } else {
    first = unit();
  }
  const IntervalUnit* const last = accept("TO") ? unit() : first;
  const std::optional<std::int64_t> length = lengthOf(text, first, last);
  if (!length) {
    throw Mistake(
        since(start), excerpt(text) + " is no length in these units",
        "write whole milliseconds at least, as in '1.5' SECOND or '1 02:30' DAY TO MINUTE");
  }
  return constant(Value::ofInteger(isNegative ? -*length : *length),
                  first->isMonths ? Type::MonthInterval : Type::DayInterval, start);
}

}  // namespace weir::sql::syntax
