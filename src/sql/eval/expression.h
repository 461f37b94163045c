#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sql/values/mistake.h"
#include "sql/values/type.h"
#include "sql/values/value.h"

namespace weir::sql {

/// Names one column in a whole plan, through whatever operators it passes.
using ColumnId = std::uint32_t;

/// How a call is computed.
struct Routine;

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;
using Expressions = std::vector<ExpressionPtr>;

/// A typed expression, with its names resolved and its conversions spelled out. It never changes.
struct Expression {
  enum class Kind : std::uint8_t { Constant, Column, Call };

  bool isConstant() const { return kind == Kind::Constant; }
  bool isColumn() const { return kind == Kind::Column; }
  bool calls(std::string_view function) const { return kind == Kind::Call && name == function; }

  Kind kind = Kind::Constant;
  Type type;
  /// What the user wrote, for messages.
  Span span;

  Value value;
  ColumnId column = 0;

  /// As `callFunction` takes it, or "CAST" or "TRY_CAST". Synonyms have one name.
  std::string name;
  Expressions arguments;
  std::shared_ptr<const Routine> routine;
  /// Of this call alone: it may give another result each time, as RAND and NOW do.
  bool isVolatile = false;
  /// Of this call alone: ordinary data can fail it, as a zero divisor or text in a CAST can.
  bool mayFail = false;
};

ExpressionPtr constantOf(Value value, Type type, const Span& span = {});
ExpressionPtr columnOf(ColumnId column, Type type, const Span& span = {});

/// Whether it, or any expression within it, passes the test.
bool contains(const Expression& expression, const std::function<bool(const Expression&)>& test);

/// Replaces each column by what `replacement` gives for it, of the same type, unless that is null.
ExpressionPtr substitute(const ExpressionPtr& expression,
                         const std::function<ExpressionPtr(const Expression& column)>& replacement);

/// SQL that says all that the expression means, in one spelling. It identifies saved state.
std::string canonicalText(const Expression& expression,
                          const std::function<std::string(ColumnId)>& nameOf);

}  // namespace weir::sql
