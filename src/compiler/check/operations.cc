// The types that SPL's prefix, infix and postfix operators take and give.

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

bool isShift(const std::string& op) { return op == "<<" || op == ">>"; }
bool isEquality(const std::string& op) { return op == "==" || op == "!="; }
bool isOrder(const std::string& op) { return op == "<" || op == "<=" || op == ">" || op == ">="; }

bool accepts(const std::string& op, const Type& type) {
  if (isEquality(op)) return true;
  if (isOrder(op)) return type.isOrdered();
  if (op == "&&" || op == "||") return type.is(Kind::Boolean);
  if (op == "&" || op == "|") return type.isInteger() || type.is(Kind::Boolean);
  if (op == "+" && type.isString()) return true;
  if ((op == "+" || op == "-") && type.is(Kind::Timestamp)) return true;
  return op == "+" || op == "-" || op == "*" || op == "/" ? type.isNumber() : type.isInteger();
}

/// The result for two values that are taken whole. Null if the operator does not apply.
const Type* resultOf(const std::string& op, const Type* a, const Type* b, const Scope& scope) {
  if (!accepts(op, *a)) return nullptr;
  const Type* plain = scope.types().unbounded(a);
  if (isShift(op) ? !b->isInteger() : plain != scope.types().unbounded(b)) return nullptr;
  return isEquality(op) || isOrder(op) ? scope.type(Kind::Boolean) : plain;
}

/// A list's elements or a map's values, to which an operator may apply one by one.
const Type* mapped(const Type* type) {
  return type->is(Kind::List) || type->is(Kind::Map) ? type->parts.back() : nullptr;
}

const Type* withElements(const Type* collection, const Type* element, const Scope& scope) {
  if (element == nullptr) return nullptr;
  std::vector<const Type*> parts = collection->parts;
  parts.back() = element;
  return scope.types().get(collection->kind, std::move(parts));
}

/// For a collection and one value, or with a dotted operator two collections.
const Type* resultOfEach(const std::string& op, const Type* a, const Type* b, const Scope& scope) {
  if (op[0] == '.') {
    if (!mapped(a) || a->kind != b->kind || (a->is(Kind::Map) && a->parts[0] != b->parts[0]))
      return nullptr;
    return withElements(a, resultOf(op.substr(1), mapped(a), mapped(b), scope), scope);
  }
  const Type* result =
      mapped(a) ? withElements(a, resultOf(op, mapped(a), b, scope), scope) : nullptr;
  if (result != nullptr || !mapped(b)) return result;
  return withElements(b, resultOf(op, a, mapped(b), scope), scope);
}

std::string adviceOnOperands(const std::string& op, const Type* a, const Type* b) {
  if (a->is(Kind::Optional) || b->is(Kind::Optional))
    return "unwrap the optional with x!, or give a fallback with x ?: y";
  if (op == "+" && a->isString() != b->isString()) return "cast the other operand with (rstring)";
  if (op == "%" && a->isFloat()) return "use fmod";
  if (a->isNumber() && b->isNumber() && a != b)
    return "SPL converts no numbers by itself: cast one, as with (" +
           (a->kind > b->kind ? a : b)->text + ")";
  return a == b && mapped(a) && op[0] != '.'
             ? "." + op + " applies it element by element, and concat joins lists"
             : "";
}

ExpressionPtr applyBinary(const std::string& op, const Position& position,
                          std::vector<ExpressionPtr> operands, const Scope& scope) {
  const bool hasOptional =
      operands[0]->type->is(Kind::Optional) || operands[1]->type->is(Kind::Optional);
  if (isEquality(op) || (!isShift(op) && !hasOptional)) unify(operands, scope);
  if (isEquality(op) && operands[0]->type->is(Kind::Null) != operands[1]->type->is(Kind::Null)) {
    return scope.wrong(position, "only an optional can be compared with null");
  }
  for (ExpressionPtr& operand : operands) {
    operand = asValue(operand, scope);
    if (isWrong(operand)) return operand;
  }
  const Type *a = operands[0]->type, *b = operands[1]->type;
  if (const Type* whole = op[0] == '.' ? nullptr : resultOf(op, a, b, scope)) {
    return make(Expression::Kind::Binary, whole, position, op, std::move(operands));
  }
  if (const Type* each = resultOfEach(op, a, b, scope)) {
    return make(Expression::Kind::Each, each, position, op, std::move(operands));
  }
  return scope.wrong(position,
                     "the operator " + op + " does not take " + a->text + " and " + b->text,
                     adviceOnOperands(op, a, b));
}

ExpressionPtr checkMembership(const Expr& expr, const Scope& scope) {
  const ExpressionPtr element = checkLoosely(expr.operands[0], scope);
  const ExpressionPtr collection = checkValue(expr.operands[1], scope);
  const Type* type = elementOf(collection->type, scope);
  if (type == nullptr) {
    return scope.wrong(collection->position, "\"in\" looks into a list, set or map, but this is " +
                                                 collection->type->text);
  }
  const ExpressionPtr sought = convert(element, scope.types().unbounded(type), Conversion::Implicit,
                                       "what is sought", scope);
  return make(Expression::Kind::Binary, scope.type(Kind::Boolean), expr.position, "in",
              {sought, collection});
}

}  // namespace

ExpressionPtr checkOptional(const std::string& op, const Position& position,
                            std::vector<ExpressionPtr> operands, const Scope& scope) {
  ExpressionPtr value = operands[0] = asValue(operands[0], scope);
  if (isWrong(value)) return value;
  if (!value->type->is(Kind::Optional)) {
    return scope.wrong(
        position, "the operator " + op + " takes an optional, but this is " + value->type->text);
  }
  const Type* held = value->type->parts[0];
  if (op != "?:") {
    return make(Expression::Kind::Postfix, op == "!" ? held : scope.type(Kind::Boolean), position,
                op, std::move(operands));
  }
  const bool staysOptional = operands[1]->type == value->type;
  if (!staysOptional)
    operands[1] = convert(operands[1], held, Conversion::Implicit, "the fallback", scope);
  return make(Expression::Kind::Binary, staysOptional ? value->type : held, position, op,
              std::move(operands));
}

ExpressionPtr checkUnary(const Expr& expr, const Scope& scope) {
  const std::string& op = expr.text;
  const bool isPostfix = expr.kind == Expr::Kind::Postfix, steps = op == "++" || op == "--";
  if (op == "-" && expr.operands[0].kind == Expr::Kind::Number)
    return checkNumber(expr.operands[0], true, scope);
  ExpressionPtr operand = checkValue(expr.operands[0], scope);
  if (isPostfix && !steps) return checkOptional(op, expr.position, {operand}, scope);
  const Type* type = operand->type;
  if (isWrong(operand)) return operand;
  if (!(op == "!" ? type->is(Kind::Boolean) : op == "~" ? type->isInteger() : type->isNumber())) {
    return scope.wrong(expr.position, "the operator " + op + " does not take " + type->text,
                       op == "!" ? adviceOn(type, scope.type(Kind::Boolean)) : "");
  }
  if (steps && !checkMutable(*operand, scope)) return scope.wrong();
  return make(isPostfix ? Expression::Kind::Postfix : Expression::Kind::Unary, type, expr.position,
              op, {operand});
}

ExpressionPtr checkBinary(const Expr& expr, const Scope& scope) {
  if (expr.text == "in") return checkMembership(expr, scope);
  std::vector<ExpressionPtr> operands{checkLoosely(expr.operands[0], scope),
                                      checkLoosely(expr.operands[1], scope)};
  if (expr.text == "?:") return checkOptional(expr.text, expr.position, std::move(operands), scope);
  return applyBinary(expr.text, expr.position, std::move(operands), scope);
}

ExpressionPtr checkAssign(const Expr& expr, const Scope& scope) {
  const ExpressionPtr target = checkValue(expr.operands[0], scope);
  ExpressionPtr value = checkLoosely(expr.operands[1], scope);
  if (!checkMutable(*target, scope)) return scope.wrong();
  if (expr.text == "=") {
    value = convert(value, target->type, Conversion::Implicit, "the value", scope);
  } else {
    ExpressionPtr result = applyBinary(expr.text.substr(0, expr.text.size() - 1), expr.position,
                                       {target, value}, scope);
    result = convert(result, target->type, Conversion::Implicit, "the result", scope);
    if (isWrong(result)) return result;
  }
  return make(Expression::Kind::Assign, scope.type(Kind::Void), expr.position, expr.text,
              {target, value});
}

}  // namespace weir::compiler
