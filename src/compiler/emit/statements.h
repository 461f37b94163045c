#pragma once

#include <functional>
#include <string>

#include "compiler/emit/expressions.h"

namespace weir::compiler {

/// Writes the body of a C++ function, in which a failure is given its SPL line.
class BodyWriter {
 public:
  explicit BodyWriter(ExpressionWriter& expressions) : expressions_(expressions) {}

  void write(const Statement& statement);

  /// Writes `before`, the expression, and `after`.
  void write(const std::string& before, const Expression& expression,
             const std::string& after = ";");
  void line(const std::string& text);

  /// In its braces.
  std::string finish() const;

  /// Says at which loops of `onProcess` a region may take the state, and a stop may end it.
  std::function<bool(const Statement& loop)> yieldsAt;

 private:
  /// What notes the expression's line, as "at = ...". Empty if it cannot fail.
  std::string locate(const Expression& expression);
  std::string condition(const Expression& expression);
  void writeBranch(const Statement& statement);
  void writeIf(const Statement& statement);
  void writeFor(const Statement& statement);

  ExpressionWriter& expressions_;
  std::string text_;
  int depth_ = 1;
  bool canFail_ = false;
};

}  // namespace weir::compiler
