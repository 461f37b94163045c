#include "compiler/code.h"

namespace weir::compiler {

void Expression::forEach(const std::function<void(const Expression&)>& visit) const {
  visit(*this);
  for (const ExpressionPtr& operand : operands) {
    if (operand) operand->forEach(visit);
  }
}

bool Expression::any(const std::function<bool(const Expression&)>& test) const {
  if (test(*this)) return true;
  for (const ExpressionPtr& operand : operands) {
    if (operand && operand->any(test)) return true;
  }
  return false;
}

bool Expression::readsInput(std::optional<std::size_t> input) const {
  return any([&](const Expression& part) {
    return part.kind == Kind::Input && part.port == input.value_or(part.port);
  });
}

bool Expression::hasOutputFunction() const {
  return any([](const Expression& part) { return part.kind == Kind::OutputFunction; });
}

bool Expression::isPure() const {
  return !any([](const Expression& part) {
    return part.hasEffect() || part.history > 0 || (part.variable && part.variable->isMutable);
  });
}

bool Expression::changes(std::size_t operand) const {
  if (kind == Kind::Call) return function->parameters[operand]->isMutable;
  const bool steps =
      (kind == Kind::Unary || kind == Kind::Postfix) && (text == "++" || text == "--");
  const bool assigns = kind == Kind::Assign || (kind == Kind::Intrinsic && text == "assignFrom");
  return operand == 0 && (steps || assigns);
}

bool Expression::hasEffect() const {
  if (kind == Kind::Call && function->isStateful) return true;
  if (kind == Kind::Intrinsic && (type->is(Type::Kind::Void) || text == "getWatermark"))
    return true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (changes(i)) return true;
  }
  return false;
}

const Expression& Expression::root() const {
  const bool isPart =
      kind == Kind::Attribute || kind == Kind::Index || (kind == Kind::Postfix && text == "!");
  return isPart ? operands[0]->root() : *this;
}

std::optional<std::int64_t> Expression::integer() const {
  const auto* value = constant ? std::get_if<std::int64_t>(&*constant) : nullptr;
  return value ? std::optional(*value) : std::nullopt;
}

std::optional<double> Expression::number() const {
  if (const auto whole = integer()) {
    return type->is(Type::Kind::Uint64) ? static_cast<double>(static_cast<std::uint64_t>(*whole))
                                        : static_cast<double>(*whole);
  }
  const auto* value = constant ? std::get_if<double>(&*constant) : nullptr;
  return value ? std::optional(*value) : std::nullopt;
}

std::optional<std::string> Expression::string() const {
  const auto* value = constant ? std::get_if<std::string>(&*constant) : nullptr;
  return value ? std::optional(*value) : std::nullopt;
}

void Statement::forEachExpression(const std::function<void(const Expression&)>& visit) const {
  if (expression) expression->forEach(visit);
  for (const Statement& inner : body) inner.forEachExpression(visit);
}

bool Statement::any(const std::function<bool(const Expression&)>& test) const {
  bool found = false;
  forEachExpression([&](const Expression& part) { found = found || test(part); });
  return found;
}

}  // namespace weir::compiler
