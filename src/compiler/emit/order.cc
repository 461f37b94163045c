// Keeps SPL's order of evaluation, with a temporary only where the order could show.

#include <algorithm>

#include "compiler/emit/expressions.h"
#include "compiler/emit/text.h"
#include "compiler/operator_code.h"

namespace weir::compiler {
namespace {

using Kind = Expression::Kind;

bool sameRoot(const Expression& a, const Expression& b) {
  const Expression &x = a.root(), &y = b.root();
  return x.kind == y.kind && x.variable == y.variable && x.port == y.port;
}

bool hasSubscript(const Expression& path) {
  return path.any([](const Expression& part) { return part.kind == Kind::Index; });
}

}  // namespace

bool isPath(const Expression& expression) {
  const Kind kind = expression.root().kind;
  return kind == Kind::Variable || kind == Kind::Input;
}

bool changesRootOf(const Expression& expression, const Expression& path) {
  if (const auto& variable = path.root().variable; variable && expression.clearsState())
    return variable->isState && variable->isMutable;
  for (std::size_t i = 0; i < expression.operands.size(); ++i) {
    if (expression.changes(i) && sameRoot(*expression.operands[i], path)) return true;
  }
  return false;
}

std::string ExpressionWriter::inOrder(const Expression& whole, const Combine& combine) {
  std::vector<const Expression*> operands;
  std::vector<bool> changed;
  for (const ExpressionPtr& operand : whole.operands) {
    if (!operand) continue;
    changed.push_back(whole.changes(operands.size()));
    operands.push_back(operand.get());
  }
  return inOrder(whole.type, operands, changed, whole.kind == Kind::Call, combine);
}

std::string ExpressionWriter::inOrder(const Type* result,
                                      const std::vector<const Expression*>& operands,
                                      const std::vector<bool>& changed, bool isCall,
                                      const Combine& combine) {
  std::vector<const Expression*> effects;
  for (const Expression* operand : operands) {
    operand->forEach([&](const Expression& part) {
      if (part.hasEffect()) effects.push_back(&part);
    });
  }
  // A path stays where it is unless something changes it meanwhile, and anything else is copied.
  std::vector<bool> stays;
  std::size_t sensitive = 0;
  bool aliases = false;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Expression& operand = *operands[i];
    bool isAliased = false;
    for (std::size_t j = 0; isCall && !changed[i] && j < operands.size(); ++j) {
      isAliased |= changed[j] && sameRoot(*operands[j], operand);
    }
    const auto disturbs = [&](const Expression* effect) { return changesRootOf(*effect, operand); };
    stays.push_back(changed[i] || (isPath(operand) && !isAliased &&
                                   std::none_of(effects.begin(), effects.end(), disturbs)));
    sensitive += !operand.constant && (!stays.back() || hasSubscript(operand));
    aliases |= isAliased;
  }
  const bool isOrdered = aliases || (sensitive > 1 && !effects.empty());

  std::string steps;
  Operands texts;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Expression& operand = *operands[i];
    if (changed[i] || (isOrdered && stays[i] && !operand.constant)) {
      texts.push_back(path(operand, changed[i], isOrdered ? &steps : nullptr));
    } else {
      texts.push_back(isOrdered ? temporary(operand, steps) : write(operand));
    }
  }
  if (steps.empty()) return combine(texts);
  return "[&]() -> " + definitions_.type(result) + " { " + steps + "return " + combine(texts) +
         "; }()";
}

std::string ExpressionWriter::temporary(const Expression& expression, std::string& steps) {
  if (expression.constant) return write(expression);
  const std::string name = 't' + std::to_string(temporaries_++);
  steps +=
      "const " + definitions_.type(expression.type) + ' ' + name + " = " + write(expression) + "; ";
  return name;
}

std::string ExpressionWriter::path(const Expression& expression, bool toChange,
                                   std::string* steps) {
  if (expression.kind == Kind::Variable) return cppName(*expression.variable);
  if (expression.kind == Kind::Input) return write(expression);
  const std::string whole = path(*expression.operands[0], toChange, steps);
  if (expression.kind == Kind::Attribute) return whole + '.' + cppMember(expression.text);
  if (expression.kind == Kind::Postfix) return "weir::spl::op::unwrap(" + whole + ')';
  const Expression& subscript = *expression.operands[1];
  return (toChange ? "weir::spl::op::at(" : "weir::spl::op::get(") + whole + ", " +
         (steps ? temporary(subscript, *steps) : write(subscript)) + ')';
}

}  // namespace weir::compiler
