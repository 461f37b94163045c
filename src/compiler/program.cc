#include "compiler/program.h"

#include "compiler/operator_spec.h"

namespace weir::compiler {

bool Invocation::isCustom() const { return spec != nullptr && spec->name == "Custom"; }

ExpressionPtr Invocation::value(const std::string& parameter) const {
  return has(parameter) ? parameters.at(parameter).values.front() : nullptr;
}

std::vector<ExpressionPtr> Invocation::values(const std::string& parameter) const {
  return has(parameter) ? parameters.at(parameter).values : std::vector<ExpressionPtr>();
}

std::string Invocation::word(const std::string& parameter, const std::string& otherwise) const {
  return has(parameter) ? value(parameter)->text : otherwise;
}

bool Invocation::flag(const std::string& parameter, bool otherwise) const {
  return has(parameter) ? value(parameter)->integer().value_or(otherwise) != 0 : otherwise;
}

void Invocation::forEachClauseExpression(
    const std::function<void(const ExpressionPtr&)>& visit) const {
  const auto offer = [&](const ExpressionPtr& expression) {
    if (expression) visit(expression);
  };
  for (const auto& variable : state) offer(variable->initial);
  for (const auto& [key, parameter] : parameters) {
    for (const ExpressionPtr& each : parameter.values) offer(each);
  }
  for (const OutputPort& output : outputs) {
    for (const ExpressionPtr& each : output.assignments) offer(each);
  }
  for (const InputPort& input : inputs) {
    if (!input.window) continue;
    for (const WindowPolicy* policy : {&input.window->eviction, &input.window->trigger}) {
      offer(policy->size);
      offer(policy->attribute);
    }
    for (const auto& [key, setting] : input.window->settings) offer(setting);
  }
}

}  // namespace weir::compiler
