#include "sql/values/type.h"

#include <array>
#include <utility>

namespace weir::sql {

Type Type::arrayOf(Type element) {
  Type type(Array);
  type.parts = {std::move(element)};
  return type;
}

Type Type::mapOf(Type key, Type value) {
  Type type(Map);
  type.parts = {std::move(key), std::move(value)};
  return type;
}

Type Type::multisetOf(Type element) {
  Type type(Multiset);
  type.parts = {std::move(element), Int};
  return type;
}

Type Type::rowOf(std::vector<std::string> names, std::vector<Type> fields) {
  Type type(Row);
  type.names = std::move(names);
  type.parts = std::move(fields);
  return type;
}

std::string Type::text() const {
  static constexpr std::array words{"NULL",
                                    "BOOLEAN",
                                    "TINYINT",
                                    "SMALLINT",
                                    "INT",
                                    "BIGINT",
                                    "DECIMAL",
                                    "FLOAT",
                                    "DOUBLE",
                                    "CHAR",
                                    "VARCHAR",
                                    "BINARY",
                                    "VARBINARY",
                                    "DATE",
                                    "TIME",
                                    "TIMESTAMP",
                                    "TIMESTAMP_LTZ",
                                    "INTERVAL DAY TO SECOND",
                                    "INTERVAL YEAR TO MONTH",
                                    "ARRAY",
                                    "MAP",
                                    "MULTISET",
                                    "ROW"};
  std::string word = words[static_cast<std::size_t>(kind)];
  if (*this == string()) return "STRING";
  if (*this == bytes()) return "BYTES";
  if (is(Decimal))
    return word + '(' + std::to_string(precision) + ", " + std::to_string(scale) + ')';
  if (isString() || isBytes() || is(Time) || isTimestamp())
    return word + '(' + std::to_string(precision) + ')';
  if (!isNested()) return word;
  word += '<';
  for (std::size_t i = 0; i < (is(Multiset) ? 1 : parts.size()); ++i)
    word += (i > 0 ? ", " : "") + (is(Row) ? '`' + names[i] + "` " : "") + parts[i].text();
  return word + '>';
}

}  // namespace weir::sql
