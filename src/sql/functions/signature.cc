#include "sql/functions/signature.h"

#include <algorithm>
#include <array>
#include <vector>

#include "io/text/ascii.h"

namespace weir::sql {
namespace {

/// A word for a range of kinds.
struct Family {
  std::string_view word;
  Type::Kind first, last;
};

constexpr std::array families{Family{"ANY", Type::Null, Type::Row},
                              Family{"BOOLEAN", Type::Boolean, Type::Boolean},
                              Family{"INT", Type::TinyInt, Type::BigInt},
                              Family{"NUMBER", Type::TinyInt, Type::Double},
                              Family{"DOUBLE", Type::TinyInt, Type::Double},
                              Family{"STRING", Type::Char, Type::VarChar},
                              Family{"BYTES", Type::Binary, Type::VarBinary},
                              Family{"DATE", Type::Date, Type::Date},
                              Family{"TIME", Type::Time, Type::Time},
                              Family{"TIMESTAMP", Type::Timestamp, Type::TimestampLtz},
                              Family{"INTERVAL", Type::DayInterval, Type::MonthInterval},
                              Family{"ARRAY", Type::Array, Type::Array},
                              Family{"MAP", Type::Map, Type::Multiset},
                              Family{"unit", Type::Char, Type::VarChar}};

Type typeOfNull(const Family& family) {
  switch (family.first) {
    case Type::TinyInt:
      return Type::Int;
    case Type::Char:
      return Type::string();
    case Type::Binary:
      return Type::bytes();
    case Type::Timestamp:
      return {Type::Timestamp, 3};
    case Type::Array:
      return Type::arrayOf({});
    case Type::Map:
      return Type::mapOf({}, {});
    default:
      return family.first;
  }
}

/// What an argument of that type is converted to, if the parameter takes it.
std::optional<Type> passedAs(std::string_view parameter, const Type& type) {
  do {
    const std::string_view word = consumeWhile(parameter, isLetter);
    const Family& family = *std::ranges::find(families, word, &Family::word);
    if (!type.is(Type::Null) && (type.kind < family.first || type.kind > family.last)) continue;
    if (word == "DOUBLE") return Type::Double;
    return type.is(Type::Null) ? typeOfNull(family) : type;
  } while (consume(parameter, "|"));
  return std::nullopt;
}

}  // namespace

std::optional<Mismatch> applySignature(std::string_view parameters, Call& call) {
  std::vector<std::string_view> listed;
  std::size_t required = 0;
  const bool repeats = parameters.find("...") != std::string_view::npos;
  const auto isOfWord = [](char c) { return isLetter(c) || c == '|'; };
  for (bool optional = false;;) {
    const auto gap = consumeWhile(parameters, [&](char c) { return !isOfWord(c); });
    if (parameters.empty()) break;
    optional |= gap.find('[') != std::string_view::npos;
    listed.push_back(consumeWhile(parameters, isOfWord));
    required += optional ? 0 : 1;
  }
  if (call.size() < required || (call.size() > listed.size() && !repeats)) return Mismatch{};

  std::vector<Type> types;
  for (std::size_t i = 0; i < call.size(); ++i) {
    const std::string_view parameter = listed[std::min(i, listed.size() - 1)];
    const std::optional<Type> type = passedAs(parameter, call.type(i));
    if (!type) return Mismatch{i, parameter};
    types.push_back(*type);
  }
  for (std::size_t i = 0; i < call.size(); ++i) call.convert(i, types[i]);
  return std::nullopt;
}

}  // namespace weir::sql
