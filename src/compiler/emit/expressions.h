#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/code.h"
#include "compiler/emit/definitions.h"

namespace weir::compiler {

/// Writes C++ that has exactly an expression's type and meaning, and needs no parentheses.
class ExpressionWriter {
 public:
  using Substitution = std::function<std::string(const Expression&)>;

  /// `context` is the C++ for the operator's `spl::Context`.
  ExpressionWriter(Definitions& definitions, std::string context)
      : definitions_(definitions), context_(std::move(context)) {}

  std::string write(const Expression& expression);
  Definitions& definitions() const { return definitions_; }

  Substitution outputFunction;
  /// If set, it is given each part that is the same for every tuple and costly to work out.
  Substitution hoist;
  /// The line that the code around gives to a failure. A part on another line gives its own.
  std::string place;
  /// The code is a handler of a keyed operator.
  bool hasKey = false;

 private:
  using Operands = std::vector<std::string>;
  using Combine = std::function<std::string(const Operands&)>;

  std::string located(const Expression& expression);
  std::string byKind(const Expression& expression);
  std::string literal(const Expression& expression);
  std::string unary(const Expression& expression);
  std::string binary(const Expression& expression);
  std::string concatenation(const Expression& expression);
  std::string assignment(const Expression& expression);
  std::string elements(const Expression& expression);
  std::string call(const Expression& expression);
  std::string intrinsic(const Expression& expression);
  std::string keyedIntrinsic(const Expression& call, const Operands& operands);
  std::string operation(const std::string& op, const Type* a, const Type* b, const Type* result,
                        const Operands& operands);
  std::string assignFrom(const Type* to, const Type* from, const Operands& operands);

  /// Combines the operands, which C++ may evaluate in any order, so that SPL's goes left to right.
  std::string inOrder(const Expression& whole, const Combine& combine);
  std::string inOrder(const Type* result, const std::vector<const Expression*>& operands,
                      const std::vector<bool>& changed, bool isCall, const Combine& combine);

  /// A variable or a part of one. With `steps`, its subscripts are worked out there beforehand.
  std::string path(const Expression& expression, bool toChange, std::string* steps);
  std::string temporary(const Expression& expression, std::string& steps);

  Definitions& definitions_;
  std::string context_;
  int temporaries_ = 0;
};

/// A part that can fail as the job runs, if possible on the line of the whole. Null if none can.
const Expression* partThatCanFail(const Expression& expression);

/// Whether it is a variable or an input tuple, or a part of one.
bool isPath(const Expression& expression);

/// Whether `expression` itself changes the variable or tuple that `path` lies in.
bool changesRootOf(const Expression& expression, const Expression& path);

}  // namespace weir::compiler
