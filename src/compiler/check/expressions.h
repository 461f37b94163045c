#pragma once

// Gives expressions their meaning and type. After an error the result has the type `Error`.

#include <string>
#include <vector>

#include "compiler/check/scope.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {

/// It may be void, or like `[]` await its type, so it must be converted before it is used.
ExpressionPtr checkLoosely(const syntax::Expr& expr, const Scope& scope);

/// It has a value, of a known type.
ExpressionPtr checkValue(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr asValue(const ExpressionPtr& expression, const Scope& scope);

/// `what` is what must have the type, as "the condition".
ExpressionPtr checkAs(const syntax::Expr& expr, const Type* type, const std::string& what,
                      const Scope& scope);

/// Reports why the expression cannot be changed, if it cannot.
bool checkMutable(const Expression& target, const Scope& scope);

/// It has the type `Error` if an operand has. It is folded if it can be.
ExpressionPtr make(Expression::Kind kind, const Type* type, const Position& position,
                   std::string text = {}, std::vector<ExpressionPtr> operands = {});
ExpressionPtr makeLiteral(const Type* type, const Position& position, KnownValue constant);

/// What a loop over a value of the type gives, or null if there can be none.
const Type* elementOf(const Type* type, const Scope& scope);

inline bool isWrong(const ExpressionPtr& expression) {
  return expression->type->is(Type::Kind::Error);
}

// The parts of `checkLoosely`, each in a file of its own.

ExpressionPtr checkNumber(const syntax::Expr& expr, bool negated, const Scope& scope);
ExpressionPtr checkElements(const syntax::Expr& expr, const Scope& scope);

/// Null if the name is that of no value.
ExpressionPtr findValue(const syntax::Expr& name, const Scope& scope);
ExpressionPtr checkName(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr checkMember(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr attributeOf(const ExpressionPtr& tuple, std::size_t index, const Position& position);
ExpressionPtr inputTuple(std::size_t port, const Position& position, const Scope& scope);

ExpressionPtr checkUnary(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr checkBinary(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr checkAssign(const syntax::Expr& expr, const Scope& scope);
ExpressionPtr checkOptional(const std::string& op, const Position& position,
                            std::vector<ExpressionPtr> operands, const Scope& scope);

ExpressionPtr checkCall(const syntax::Expr& expr, const Scope& scope);
/// Null if the compiler provides no function of that name.
ExpressionPtr checkIntrinsic(const std::string& name, const syntax::Expr& expr, const Scope& scope);
std::vector<std::string> intrinsicNames();

/// The value of an operation on constants, unless it would fail or has no `KnownValue`.
std::optional<KnownValue> fold(const Expression& expression);

}  // namespace weir::compiler
