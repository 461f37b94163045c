#include "compiler/toolkit/relational/missing_rows.h"

#include <algorithm>
#include <bitset>
#include <map>

#include "compiler/canonical.h"

namespace weir::compiler::toolkit::relational {
namespace {

/// By input port.
using Sides = std::bitset<2>;

bool asksForPresence(const Expression& value) {
  return value.kind == Expression::Kind::OutputFunction;
}

ExpressionPtr derived(const Expression& from, Expression::Kind kind, const Type* type,
                      std::vector<ExpressionPtr> operands = {}) {
  return std::make_shared<Expression>(kind, type, from.position, "", std::move(operands));
}

/// `hasRow(input) ? value : otherwise`
ExpressionPtr ifPresent(const Invocation& op, std::size_t port, const ExpressionPtr& value,
                        const ExpressionPtr& otherwise) {
  using enum Expression::Kind;
  static const Type truth{.kind = Type::Kind::Boolean, .text = "boolean"};
  const auto tuple = std::make_shared<Expression>(Input, op.inputs[port].type, value->position);
  tuple->port = port;
  return derived(*value, Conditional, value->type,
                 {derived(*value, OutputFunction, &truth, {tuple}), value, otherwise});
}

/// The sides that have a row if the condition has that outcome. One side always has.
Sides presentIf(const Expression& condition, bool outcome) {
  const auto& operands = condition.operands;
  if (asksForPresence(condition))
    return Sides().set(outcome ? operands[0]->port : 1 - operands[0]->port);
  if (condition.kind == Expression::Kind::Unary && condition.text == "!")
    return presentIf(*operands[0], !outcome);
  if (condition.kind == Expression::Kind::Binary && condition.text == (outcome ? "&&" : "||"))
    return presentIf(*operands[0], outcome) | presentIf(*operands[1], outcome);
  return {};
}

/// What else is known where that operand is worked out.
Sides presentAt(const Expression& whole, std::size_t operand) {
  if (operand == 0) return {};
  if (whole.kind == Expression::Kind::Conditional)
    return presentIf(*whole.operands[0], operand == 1);
  if (whole.kind == Expression::Kind::Binary && (whole.text == "&&" || whole.text == "||"))
    return presentIf(*whole.operands[0], whole.text == "&&");
  return {};
}

/// By side, the first place at which it is read where it may have no row.
using Unguarded = std::map<std::size_t, Position>;

void findUnguarded(const ExpressionPtr& value, Sides present, Unguarded& found) {
  if (!value || !value->readsInput() || asksForPresence(*value)) return;
  if (value->kind == Expression::Kind::Input && !present[value->port])
    found.try_emplace(value->port, value->position);
  for (std::size_t i = 0; i < value->operands.size(); ++i)
    findUnguarded(value->operands[i], present | presentAt(*value, i), found);
}

/// Null unless the value is a part of the key of a side that may be missing, and the same part of
/// the other side's key fits its type.
ExpressionPtr eitherKey(const Invocation& op, const ExpressionPtr& value, Sides present) {
  const bool isOptional = value->type->is(Type::Kind::Optional);
  const bool isWrapped = isOptional && value->kind == Expression::Kind::Cast &&
                         value->operands[0]->type == value->type->parts[0];
  const std::string text = CanonicalText().of(isWrapped ? *value->operands[0] : *value);
  for (std::size_t port = 0; port < 2 && value->readsInput(); ++port) {
    const std::vector<ExpressionPtr>& key = op.inputs[port].key;
    for (std::size_t i = 0; i < key.size() && !present[port]; ++i) {
      if (CanonicalText().of(*key[i]) != text) continue;
      const ExpressionPtr& other = op.inputs[1 - port].key[i];
      if (!isOptional && other->type->is(Type::Kind::Optional)) continue;
      return ifPresent(op, port, value,
                       derived(*value, Expression::Kind::Cast, value->type, {other}));
    }
  }
  return nullptr;
}

}  // namespace

OutputPort guardMissingRows(const Invocation& op, std::array<bool, 2> mayLack,
                            Diagnostics& diagnostics) {
  OutputPort output = op.outputs[0];
  for (std::size_t index = 0; index < output.assignments.size(); ++index) {
    ExpressionPtr& value = output.assignments[index];
    const std::string& name = output.type->names[index];
    const bool isOptional = value->type->is(Type::Kind::Optional);
    const Sides present = Sides().set(0, !mayLack[0]).set(1, !mayLack[1]);
    const bool swapsKey = !isOptional || std::ranges::count(output.written, index) == 0;
    if (const ExpressionPtr key = swapsKey ? eitherKey(op, value, present) : nullptr) {
      value = key;
      continue;
    }
    Unguarded unguarded;
    findUnguarded(value, present, unguarded);
    for (const auto& [port, position] : unguarded) {
      const std::string& input = op.inputs[port].name;
      if (isOptional) {
        value = ifPresent(op, port, value, derived(*value, Expression::Kind::Default, value->type));
        continue;
      }
      diagnostics.error(position,
                        quote(name) + " reads " + quote(input) +
                            ", which may have no row in a result of this join",
                        "declare it as optional<" + value->type->text + ">, or write " + name +
                            " = hasRow(" + input + ") ? ... : ...");
    }
  }
  return output;
}

}  // namespace weir::compiler::toolkit::relational
