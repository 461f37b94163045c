// How an operator model governs the invocations of its operator.

#include <algorithm>

#include "compiler/native/models.h"

namespace weir::compiler {
namespace {

template <class Set>
const Set& setOf(const std::vector<Set>& sets, std::size_t port) {
  for (const Set& set : sets) {
    if (port < set.count) return set;
    port -= set.count;
  }
  return sets.back();
}

template <class Set>
Range rangeOf(const std::vector<Set>& sets) {
  Range range;
  for (const Set& set : sets) {
    range.most =
        set.count == unlimited || range.most == unlimited ? unlimited : range.most + set.count;
    if (!set.optional) range.least = range.most;
  }
  return range;
}

/// By port, with the last for any further.
template <class Set, class Rule>
void spread(const std::vector<Set>& sets, std::vector<Rule>& rules, const auto& ruleOf) {
  if (rangeOf(sets).most > 0) rules.clear();
  for (const Set& set : sets)
    rules.insert(rules.end(), set.count == unlimited ? 1 : set.count, ruleOf(set));
}

Assignments assignmentsOf(const PrimitiveOperator::Outputs& set) {
  if (set.autoAssignment)
    return set.completeAssignment ? Assignments::Complete : Assignments::Automatic;
  return set.expressionMode == "Nonexistent" ? Assignments::None : Assignments::Partial;
}

OperatorModel portModelOf(const Invocation& op) {
  const PrimitiveOperator& primitive = *op.spec->primitive;
  OperatorModel model;
  for (const InputPort& input : op.inputs) {
    InputModel& own = model.inputs.emplace_back(primitive.input(model.inputs.size()).model);
    own.punctuationWindow =
        input.window && input.window->eviction.kind == WindowPolicy::Kind::Punct;
  }
  while (model.outputs.size() < op.outputs.size()) {
    OutputModel& own = model.outputs.emplace_back(primitive.output(model.outputs.size()).model);
    auto& scope = own.finalPunctuationPortScope;
    // It may name optional ports.
    if (scope) std::erase_if(*scope, [&](std::size_t port) { return port >= op.inputs.size(); });
  }
  return model;
}

template <class Set>
void checkWholeSets(const Invocation& op, const std::vector<Set>& sets, std::size_t given,
                    const std::string& noun, Diagnostics& diagnostics) {
  for (const Set& set : sets) {
    if (set.count == unlimited || given == 0) return;
    if (given < set.count) {
      return diagnostics.error(op.position, op.spec->name + " takes these optional " + noun +
                                                "s as a set of " + std::to_string(set.count));
    }
    given -= set.count;
  }
}

void checkAssignment(const Expression& whole, const PrimitiveOperator::Outputs& set,
                     const std::string& name, Diagnostics& diagnostics) {
  const Expression& value = whole.kind == Expression::Kind::Cast ? *whole.operands[0] : whole;
  const bool isCall = isCustomOutputFunction(value);
  const auto refuse = [&](const std::string& why) {
    diagnostics.error(whole.position, name + why);
  };
  const std::string& mode = set.expressionMode;
  if (mode == "Nonexistent") return refuse(" takes no output clause for this port");
  const auto hasCall = [](const ExpressionPtr& part) {
    return part && part->any(isCustomOutputFunction);
  };
  if (!set.nestsOutputFunctions &&
      std::any_of(value.operands.begin(), value.operands.end(), hasCall))
    return refuse(" takes an output function only as a whole assignment");
  if ((mode == "AttributeFree" || mode == "Constant") && value.readsInput())
    return refuse(" takes no attribute of an input in this port's assignments");
  if (mode == "Attribute" && !isCall && value.root().kind != Expression::Kind::Input)
    refuse(" takes only attributes of an input in this port's assignments");
}

void checkPrimitive(const Invocation& op, Diagnostics& diagnostics) {
  const PrimitiveOperator& primitive = *op.spec->primitive;
  checkWholeSets(op, primitive.inputs, op.inputs.size(), "input", diagnostics);
  checkWholeSets(op, primitive.outputs, op.outputs.size(), "output", diagnostics);
  bool hasLogic = !op.state.empty();
  for (const InputPort& input : op.inputs) {
    hasLogic |= input.onTuple || input.onPunct;
    if (!input.window || input.window->kind != WindowClause::Kind::TimeInterval) continue;
    diagnostics.error(input.window->position, "a C++ primitive operator has no timeInterval window",
                      "use Aggregate or Window");
  }
  if (hasLogic && !primitive.allowsLogic)
    diagnostics.error(op.position, primitive.name + " takes no logic clause");
  for (std::size_t port = 0; port < op.outputs.size(); ++port) {
    const OutputPort& output = op.outputs[port];
    const PrimitiveOperator::Outputs& set = primitive.output(port);
    for (const std::size_t index : output.written)
      checkAssignment(*output.assignments[index], set, primitive.name, diagnostics);
    const auto lacking = std::find(output.assignments.begin(), output.assignments.end(), nullptr);
    if (!set.completeAssignment || set.expressionMode == "Nonexistent" ||
        lacking == output.assignments.end())
      continue;
    const std::string& name = output.type->names[lacking - output.assignments.begin()];
    diagnostics.error(output.position, "nothing is assigned to " + quote(name),
                      "add output " + output.name + " : " + name + " = ...;");
  }
}

}  // namespace

const PrimitiveOperator::Inputs& PrimitiveOperator::input(std::size_t port) const {
  return setOf(inputs, port);
}

const PrimitiveOperator::Outputs& PrimitiveOperator::output(std::size_t port) const {
  return setOf(outputs, port);
}

OperatorSpec specOf(const std::shared_ptr<const PrimitiveOperator>& primitive) {
  OperatorSpec spec{.space = primitive->space,
                    .name = primitive->name,
                    .inputs = rangeOf(primitive->inputs),
                    .outputs = rangeOf(primitive->outputs),
                    .outputFunctions = primitive->outputFunctions,
                    .model = portModelOf,
                    .check = checkPrimitive,
                    .primitive = primitive,
                    .takesAnyParameter = primitive->allowsAnyParameter};
  for (const auto& parameter : primitive->parameters) spec.parameters.push_back(parameter.spec);
  spread(primitive->inputs, spec.windowing, [](const auto& set) { return set.windowing; });
  spread(primitive->outputs, spec.assignments, assignmentsOf);
  return spec;
}

}  // namespace weir::compiler
