#include "compiler/check/expressions.h"

#include "compiler/check/conversions.h"
#include "compiler/check/fractions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

ExpressionPtr checkCast(const ExpressionPtr& value, const Type* type, const Position& position,
                        const Scope& scope) {
  if (const Expression* cut = findCutFraction(*value, *type, scope)) {
    const std::string problem = "this " + cut->text + " is cut to a whole number before it is cast";
    if (!scope.invocation->spec->keepsFractions) {
      scope.environment->diagnostics.warning(position, problem, adviceOnFraction(*cut));
    } else if (ExpressionPtr fraction = withFraction(value, type, scope)) {
      return fraction;
    } else {
      return scope.wrong(position, problem,
                         adviceOnFraction(*cut) + "; or to cut it, cast it to an integer first");
    }
  }
  if (ExpressionPtr result = tryConvert(value, type, Conversion::Cast, scope)) {
    // The result of a cast cannot be assigned to.
    return result == value ? make(Expression::Kind::Cast, type, position, {}, {value}) : result;
  }
  return scope.wrong(
      position, value->type->text + " cannot be cast to " + type->text,
      value->type->is(Kind::Boolean) ? "write x ? 1 : 0" : adviceOn(value->type, type));
}

/// The parser takes `(T)[1]` for a subscript and `(T)-1` for a difference. Null if they are.
ExpressionPtr checkMistakenCast(const Expr& expr, const Scope& scope) {
  const Expr& name = expr.operands[0];
  if (!name.parenthesized || name.kind != Expr::Kind::Name || findValue(name, scope))
    return nullptr;
  const Type* type = typeNamedBy(name, scope);
  if (type == nullptr) return nullptr;
  const Expr operand{expr.kind == Expr::Kind::Index ? Expr::Kind::List : Expr::Kind::Unary,
                     expr.position,
                     expr.text,
                     {},
                     {expr.operands[1]}};
  return checkCast(checkLoosely(operand, scope), type, name.position, scope);
}

ExpressionPtr checkSubscript(const Expr& expr, const Scope& scope) {
  if (expr.kind == Expr::Kind::Omitted) return nullptr;
  ExpressionPtr index = checkValue(expr, scope);
  if (isWrong(index) || index->type->isInteger()) return index;
  return scope.wrong(index->position,
                     "a subscript must be an integer, but this is " + index->type->text);
}

ExpressionPtr checkHistory(const Expression& tuple, const Expr& expr, const Scope& scope) {
  constexpr std::int64_t historyMax = 100'000;
  if (scope.invocation->isKeyed()) {
    return scope.wrong(tuple.position, "a port's earlier tuples may be those of other keys",
                       "keep the key's last tuple in a state variable");
  }
  ExpressionPtr steps = checkSubscript(expr, scope);
  if (isWrong(steps)) return steps;
  const std::int64_t back = steps->integer().value_or(-1);
  if (back < 0 || back > historyMax) {
    return scope.wrong(steps->position, "history is reached by a constant from 0 to 100000",
                       "keep earlier tuples in a list in the operator's state");
  }
  auto result = std::make_shared<Expression>(tuple);
  result->history = static_cast<std::size_t>(back);
  std::size_t& kept = scope.invocation->inputs[tuple.port].history;
  kept = std::max(kept, result->history);
  return result;
}

ExpressionPtr checkIndex(const Expr& expr, const Scope& scope) {
  ExpressionPtr whole = checkValue(expr.operands[0], scope);
  const Type* type = whole->type;
  const bool isSlice = expr.kind == Expr::Kind::Slice;
  if (isWrong(whole)) return whole;
  if (!isSlice && whole->kind == Expression::Kind::Input && whole->history == 0) {
    return checkHistory(*whole, expr.operands[1], scope);
  }
  if (!isSlice && type->is(Kind::Map)) {
    return make(Expression::Kind::Index, type->parts[1], expr.position, {},
                {whole, checkAs(expr.operands[1], type->parts[0], "the key", scope)});
  }
  if (!type->is(Kind::List) && !type->isString() && !type->is(Kind::Blob)) {
    return scope.wrong(expr.position,
                       type->text + (isSlice ? " cannot be sliced" : " takes no subscript"),
                       type->is(Kind::Optional) ? "unwrap it first, as in x![0]"
                       : type->is(Kind::Set)    ? "test for an element with in"
                                                : "");
  }
  std::vector<ExpressionPtr> operands{whole, checkSubscript(expr.operands[1], scope)};
  if (isSlice) operands.push_back(checkSubscript(expr.operands[2], scope));
  const Type* result =
      isSlice ? scope.types().get(type->kind, type->parts) : elementOf(type, scope);
  return make(isSlice ? Expression::Kind::Slice : Expression::Kind::Index, result, expr.position,
              {}, std::move(operands));
}

ExpressionPtr checkConditional(const Expr& expr, const Scope& scope) {
  const ExpressionPtr condition =
      checkAs(expr.operands[0], scope.type(Kind::Boolean), "the condition", scope);
  std::vector<ExpressionPtr> branches{checkLoosely(expr.operands[1], scope),
                                      checkLoosely(expr.operands[2], scope)};
  const Type* type = unify(branches, scope);
  if (type == nullptr) {
    return scope.wrong(expr.position,
                       "both branches must have one type, but these are " +
                           branches[0]->type->text + " and " + branches[1]->type->text,
                       adviceOn(branches[1]->type, branches[0]->type));
  }
  return make(Expression::Kind::Conditional, type, expr.position, {},
              {condition, branches[0], branches[1]});
}

ExpressionPtr checkString(const Expr& expr, const Scope& scope) {
  if (expr.space == "x") {
    return scope.wrong(expr.position, "the type xml is not supported",
                       "keep the text in an rstring");
  }
  ExpressionPtr bytes = makeLiteral(scope.type(Kind::Rstring), expr.position, expr.text);
  if (expr.space != "u") return bytes;
  return make(Expression::Kind::Cast, scope.type(Kind::Ustring), expr.position, {}, {bytes});
}

}  // namespace

ExpressionPtr make(Expression::Kind kind, const Type* type, const Position& position,
                   std::string text, std::vector<ExpressionPtr> operands) {
  for (const ExpressionPtr& operand : operands) {
    if (operand && isWrong(operand)) return operand;
  }
  auto result =
      std::make_shared<Expression>(kind, type, position, std::move(text), std::move(operands));
  if (kind == Expression::Kind::Cast && result->operands[0]->type == type) {
    result->constant = result->operands[0]->constant;
  } else if (!type->is(Kind::Error)) {
    result->constant = fold(*result);
  }
  return result;
}

ExpressionPtr makeLiteral(const Type* type, const Position& position, KnownValue constant) {
  auto result = std::make_shared<Expression>(Expression::Kind::Literal, type, position);
  result->constant = std::move(constant);
  return result;
}

const Type* elementOf(const Type* type, const Scope& scope) {
  if (type->isCollection()) return type->parts[0];
  if (type->is(Kind::Blob)) return scope.type(Kind::Uint8);
  return type->isString() || type->is(Kind::Error) ? scope.type(type->kind) : nullptr;
}

ExpressionPtr checkLoosely(const Expr& expr, const Scope& scope) {
  const Step step(*scope.environment, expr.position);
  if (expr.kind == Expr::Kind::Index || (expr.kind == Expr::Kind::Binary && expr.text == "-")) {
    if (ExpressionPtr cast = checkMistakenCast(expr, scope)) return cast;
  }
  switch (expr.kind) {
    case Expr::Kind::Number:
      return checkNumber(expr, false, scope);
    case Expr::Kind::String:
      return checkString(expr, scope);
    case Expr::Kind::Keyword:
      if (expr.text == "null")
        return make(Expression::Kind::Default, scope.type(Kind::Null), expr.position);
      return makeLiteral(scope.type(Kind::Boolean), expr.position,
                         std::int64_t{expr.text == "true"});
    case Expr::Kind::Name:
      return checkName(expr, scope);
    case Expr::Kind::Member:
      return checkMember(expr, scope);
    case Expr::Kind::Index:
    case Expr::Kind::Slice:
      return checkIndex(expr, scope);
    case Expr::Kind::Call:
      return checkCall(expr, scope);
    case Expr::Kind::Unary:
    case Expr::Kind::Postfix:
      return checkUnary(expr, scope);
    case Expr::Kind::Binary:
      return checkBinary(expr, scope);
    case Expr::Kind::Assign:
      return checkAssign(expr, scope);
    case Expr::Kind::Conditional:
      return checkConditional(expr, scope);
    case Expr::Kind::Cast:
      return checkCast(checkLoosely(expr.operands[0], scope), resolveType(*expr.type, scope),
                       expr.position, scope);
    case Expr::Kind::List:
    case Expr::Kind::Braces:
      return checkElements(expr, scope);
    case Expr::Kind::Omitted:
    case Expr::Kind::Mapping:
      break;
  }
  return scope.wrong(expr.position, "a value is wanted here");
}

ExpressionPtr asValue(const ExpressionPtr& expression, const Scope& scope) {
  const Type* type = expression->type;
  if (isComplete(type)) return expression;
  if (type->contains([](const Type& part) { return part.is(Kind::Void); })) {
    return scope.wrong(expression->position, "a value is wanted here",
                       adviceOn(scope.type(Kind::Void), type));
  }
  return scope.wrong(expression->position, "nothing here tells the type of " + type->text,
                     "cast it, as in (list<int32>)[] or (optional<int32>)null");
}

ExpressionPtr checkValue(const Expr& expr, const Scope& scope) {
  return asValue(checkLoosely(expr, scope), scope);
}

ExpressionPtr checkAs(const Expr& expr, const Type* type, const std::string& what,
                      const Scope& scope) {
  return convert(checkLoosely(expr, scope), type, Conversion::Implicit, what, scope);
}

bool checkMutable(const Expression& target, const Scope& scope) {
  if (target.type->is(Kind::Error)) return false;
  const Expression& root = target.root();
  for (const Expression* part = &target; part != &root; part = part->operands[0].get()) {
    if (!part->operands[0]->type->isString()) continue;
    scope.error(part->position, "a part of a string cannot be changed",
                "build a new string from slices");
    return false;
  }
  if (root.variable && root.variable->isMutable) return true;
  if (root.variable) {
    scope.error(root.position, quote(root.variable->name) + " cannot be changed",
                "declare it mutable");
  } else if (root.kind != Expression::Kind::Input || root.history > 0) {
    scope.error(root.position, "this is not a variable, so it cannot be changed");
  } else if (scope.part == Scope::Part::OnTuple &&
             (scope.invocation->isCustom() || scope.invocation->isKeyed())) {
    return true;
  } else {
    scope.error(root.position, "only Custom may change its input tuple",
                "copy it to a mutable variable");
  }
  return false;
}

}  // namespace weir::compiler
