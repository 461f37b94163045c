#include "compiler/toolkit/relational/relational.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "weir/operators/process_options.h"

namespace weir::compiler::toolkit {

void addRelationalOperators(Specs& specs) {
  relational::addJoins(specs);
  relational::addAggregates(specs);
  relational::addTopN(specs);
  relational::addRowOperators(specs);
}

namespace relational {
namespace {

void checkPure(const Expression& value, const std::string& what, Diagnostics& diagnostics) {
  if (value.isPure()) return;
  diagnostics.error(value.position, what + " must depend on tuples alone, and have no effect",
                    "work it out in a Functor upstream");
}

void checkAssigned(const Expression& part, const Invocation& op, Diagnostics& diagnostics) {
  if (part.history > 0) {
    diagnostics.error(part.position,
                      op.spec->name +
                          " makes results from rows that it has kept, so they have no "
                          "tuple before them",
                      "use Lag in an Over upstream");
  }
  if (part.kind != Expression::Kind::OutputFunction) return;
  for (const ExpressionPtr& argument : part.operands)
    checkPure(*argument, "the argument of " + part.text, diagnostics);
}

/// Under `@catch`, has what depends on one tuple alone tried before that tuple reaches any state.
/// No other failure is caught.
void protectState(const Invocation& op, OperatorCode& code) {
  if (op.catches == "none") return;
  code.line("cx.protectWindow();");
  if (op.spec->joinsByKey) {
    for (std::size_t port = 0; port < op.inputs.size(); ++port) {
      for (const ExpressionPtr& part : op.inputs[port].key) code.triesAhead(part, port);
    }
    return;
  }
  // An attribute outside the aggregates of a group is that of its last row.
  const bool isOfOneRow = op.spec->name != "GroupBy";
  std::vector<ExpressionPtr> values = op.values("partitionBy");
  std::ranges::copy(op.values("sortBy"), std::back_inserter(values));
  std::ranges::copy_if(op.outputs[0].assignments, std::back_inserter(values),
                       [&](const auto& value) { return isOfOneRow || value->hasOutputFunction(); });
  for (const ExpressionPtr& value : values) {
    if (!value->hasOutputFunction() && value->isPure()) code.triesAhead(value, 0);
    value->forEach([&](const Expression& part) {
      if (part.kind != Expression::Kind::OutputFunction) return;
      for (const ExpressionPtr& argument : part.operands) code.triesAhead(argument, 0);
    });
  }
}

}  // namespace

void addSpec(Specs& specs, OperatorSpec spec) {
  spec.space = "weir";
  spec.assignments = {Assignments::Complete, Assignments::None};
  spec.ignoresMarkers = always;
  spec.needsWholeKeys = true;
  if (!spec.fillsIn) spec.fillsIn = &Type::isChangeKind;
  specs.push_back(std::move(spec));
}

OperatorModel modelWith(const Invocation& op, std::vector<InputModel> inputs) {
  OperatorModel model{.inputs = std::move(inputs), .outputs = std::vector<OutputModel>(1)};
  model.outputs.resize(op.outputs.size(), {.time = OutputTime::None});
  return model;
}

void checkCommon(const Invocation& op, Diagnostics& diagnostics) {
  windows::checkSeconds(op.value("expiry"), diagnostics, detail::checkExpiry);
  for (const auto& [name, parameter] : op.parameters) {
    if (op.spec->findParameter(name)->mode != Mode::Expression) continue;
    for (const ExpressionPtr& value : parameter.values) checkPure(*value, quote(name), diagnostics);
  }
  for (const ExpressionPtr& value : op.outputs[0].assignments)
    value->forEach([&](const Expression& part) { checkAssigned(part, op, diagnostics); });
  for (std::size_t port = 1; port < op.outputs.size(); ++port) {
    const OutputPort& output = op.outputs[port];
    const InputPort& input = op.inputs[port - 1];
    if (output.type == input.type) continue;
    diagnostics.error(output.position,
                      quote(output.name) + " has the late tuples of " + quote(input.name) +
                          ", so it must have their type, " + input.type->text,
                      "declare it as stream<" + input.name + '>');
  }
}

void checkNoneLate(const Invocation& op, Diagnostics& diagnostics, const std::string& fix) {
  if (op.outputs.size() == 1) return;
  diagnostics.error(op.outputs[1].position, "this output is for late tuples, but none is late here",
                    "remove it, or " + fix);
}

void checkOutputChanges(const Invocation& op, Diagnostics& diagnostics) {
  const OutputPort& output = op.outputs[0];
  if (output.type->changes()) return;
  diagnostics.error(output.position,
                    "the results of this " + op.spec->name + " change, so " + quote(output.name) +
                        " must say what each tuple does",
                    "add the attribute Change change; a FinalTable downstream gives the last rows");
}

void checkOutputRepeats(const Invocation& op, Diagnostics& diagnostics) {
  for (const ExpressionPtr& value : op.outputs[0].assignments) {
    if (value->isPure()) continue;
    diagnostics.error(value->position, "this may give another value when its row is taken back",
                      "work it out in a Functor upstream");
  }
}

std::string keySelectorOf(const Invocation& op, OperatorCode& code, std::size_t port) {
  std::vector<std::string> selectors;
  const std::vector<ExpressionPtr> all = op.values("partitionBy");
  for (const ExpressionPtr& part : op.spec->joinsByKey ? op.inputs[port].key : all)
    selectors.push_back(code.function(part, {.inputs = {port}}));
  if (selectors.empty()) return "weir::detail::Unkeyed()";
  return selectors.size() == 1 ? selectors[0] : "weir::detail::keyOf(" + join(selectors) + ')';
}

std::string expiryOf(const Invocation& op, OperatorCode& code) {
  return seconds(op, code, "expiry", "std::nullopt");
}

std::string withPortTypes(const std::string& name, const Invocation& op, OperatorCode& code) {
  std::vector<std::string> types;
  types.reserve(op.inputs.size() + 1);
  for (const InputPort& input : op.inputs) types.push_back(code.type(input.type));
  types.push_back(code.type(op.outputs[0].type));
  return classOf(name, types);
}

void addKeyed(const Invocation& op, OperatorCode& code, const std::string& definition) {
  protectState(op, code);
  code.add(classOf("KeyedOperator",
                   {inputTypes(op, code), classOf("Outputs", {code.type(op.outputs[0].type)})}),
           {definition});
}

}  // namespace relational
}  // namespace weir::compiler::toolkit
