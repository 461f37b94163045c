#pragma once

// Builds and evaluates expressions without a parser.

#include <string>
#include <utility>
#include <vector>

#include "sql/eval/calculation.h"
#include "sql/functions/functions.h"

namespace weir::sql::test {

inline ExpressionPtr call(std::string_view name, Expressions arguments) {
  return callFunction(name, std::move(arguments), {});
}
inline ExpressionPtr number(std::string_view literal) { return numberLiteral(literal, {}); }
inline ExpressionPtr text(std::string_view content) {
  return constantOf(Value::ofText(content), Type::string());
}

/// Columns that are numbered from 0 and named from "a".
inline std::vector<Calculation::Input> inputsOf(const std::vector<Type>& types) {
  std::vector<Calculation::Input> inputs;
  inputs.reserve(types.size());
  for (ColumnId column = 0; column < types.size(); ++column)
    inputs.push_back({column, std::string(1, static_cast<char>('a' + column)), types[column]});
  return inputs;
}

/// The result for one row as text, or the cause of its failure.
inline std::string outcomeOf(const ExpressionPtr& expression, const std::vector<Type>& types = {},
                             const std::vector<Value>& row = {}) {
  try {
    Value result;
    Calculation(inputsOf(types), {}, {expression}).runOne(row.data(), row.size(), nullptr, &result);
    return textOf(result, expression->type);
  } catch (const DataError& error) {
    const std::string message = error.what();
    return message.substr(0, message.find_first_of(":\n"));
  }
}

}  // namespace weir::sql::test
