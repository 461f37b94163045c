#include "compiler/program.h"

#include <algorithm>
#include <stdexcept>

#include "compiler/operator_spec.h"

namespace weir::compiler {

bool Invocation::isCustom() const { return spec != nullptr && spec->name == "Custom"; }

bool Invocation::isKeyed() const { return spec != nullptr && spec->keepsStateByKey; }

std::size_t Invocation::resultPorts() const {
  return outputs.size() - (isKeyed() ? std::min(values("late").size(), outputs.size()) : 0);
}

bool Invocation::has(const std::string& parameter) const {
  if (parameters.contains(parameter)) return true;
  const auto declares = [&](const OperatorSpec& each) {
    return each.findParameter(parameter) != nullptr;
  };
  if (!declares(*spec) && std::ranges::none_of(standardOperators(), declares)) {
    throw std::logic_error(spec->name + " looks for the parameter " + parameter +
                           ", which no operator declares");
  }
  return false;
}

ExpressionPtr Invocation::value(const std::string& parameter) const {
  return has(parameter) ? values(parameter).front() : nullptr;
}

std::vector<ExpressionPtr> Invocation::values(const std::string& parameter) const {
  if (!has(parameter)) return {};
  const Parameter& given = parameters.at(parameter);
  given.isRead = true;
  return given.values;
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
  for (const auto& variable : keyState) offer(variable->initial);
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

void Invocation::forEachHandlerExpression(
    const std::function<void(const Expression&)>& visit) const {
  for (const InputPort& input : inputs) {
    if (input.onTuple) input.onTuple->forEachExpression(visit);
    if (input.onPunct) input.onPunct->forEachExpression(visit);
  }
  if (onProcess) onProcess->forEachExpression(visit);
}

}  // namespace weir::compiler
