// Weir's own KeyedCustom: logic with state and timers for each key.

#include <algorithm>

#include "compiler/check/expressions.h"
#include "compiler/toolkit/common.h"

namespace weir::compiler::toolkit {
namespace {

/// The first call of that function in the operator's handlers, or null.
const Expression* findIntrinsic(const Invocation& op, const std::string& name) {
  const Expression* found = nullptr;
  op.forEachHandlerExpression([&](const Expression& part) {
    if (found == nullptr && part.kind == Expression::Kind::Intrinsic && part.text == name)
      found = &part;
  });
  return found;
}

void checkAlarms(const Invocation& op, Diagnostics& diagnostics) {
  const Expression* timer = findIntrinsic(op, "setTimer");
  if (timer == nullptr) timer = findIntrinsic(op, "setClockTimer");
  if (timer != nullptr && !op.onProcess) {
    diagnostics.error(timer->position, "nothing would happen when this timer fires",
                      "add onProcess : { ... }, which runs for the timer's key");
  } else if (timer == nullptr && op.onProcess && !op.has("expiry")) {
    diagnostics.error(op.onProcess->position, "this onProcess would never run",
                      "call setTimer or setClockTimer in onTuple, or give the parameter expiry");
  } else if (timer != nullptr && op.has("expiry") && findIntrinsic(op, "isExpiry") == nullptr) {
    diagnostics.warning(op.onProcess->position,
                        "this onProcess runs for timers, and also when a key expires",
                        "tell them apart, as with if (isExpiry()) return;");
  }
  if (const ExpressionPtr expiry = op.value("expiry"); expiry && expiry->number().value_or(1) <= 0)
    diagnostics.error(expiry->position, "the expiry must be more than 0", "give it in seconds");
}

void checkLateOutputs(const Invocation& op, Diagnostics& diagnostics) {
  const std::vector<ExpressionPtr> late = op.values("late");
  if (late.empty()) return;
  const Position& position = op.parameters.at("late").position;
  if (!op.inputEventTime || op.flag("arrivalOrder")) {
    return diagnostics.error(
        position, "no tuple is late here",
        op.inputEventTime ? "remove arrivalOrder" : "put @eventTime on an operator upstream");
  }
  if (late.size() > op.inputs.size())
    return diagnostics.error(position, "this names more outputs than there are inputs",
                             "name one for each input");
  for (std::size_t i = 0; i < late.size(); ++i) {
    const auto port = static_cast<std::size_t>(late[i]->integer().value());
    const OutputPort& output = op.outputs[port];
    const InputPort& input = op.inputs[i];
    if (port + late.size() != op.outputs.size() + i) {
      diagnostics.error(late[i]->position, quote(output.name) + " is out of place",
                        "declare the outputs for late tuples last, in the order of the inputs");
    } else if (output.type != input.type) {
      diagnostics.error(output.position,
                        quote(output.name) + " has the late tuples of " + quote(input.name) +
                            ", so it must have their type, " + input.type->text,
                        "declare it as stream<" + input.name + '>');
    }
  }
}

void checkKeyedCustom(const Invocation& op, Diagnostics& diagnostics) {
  for (const ExpressionPtr& part : op.values("partitionBy")) {
    if (part->isPure()) continue;
    diagnostics.error(part->position, "a key must depend on its tuple alone, and have no effect",
                      "work it out in a Functor upstream");
  }
  checkAlarms(op, diagnostics);
  checkLateOutputs(op, diagnostics);
}

OperatorModel keyedModel(const Invocation& op) {
  OperatorModel model{.outputs = std::vector<OutputModel>(op.resultPorts()),
                      .inputOrder = InputOrder::Always};
  model.outputs.resize(op.outputs.size(), {.time = OutputTime::None});
  return model;
}

/// The type `Process` is written with the invocation's logic.
void emitKeyedCustom(const Invocation& op, OperatorCode& code) {
  const std::size_t parts = op.values("partitionBy").size() / op.inputs.size();
  std::vector<std::string> keys;
  for (const InputPort& input : op.inputs) {
    const ExpressionPtr key = parts == 1 ? input.key[0]
                                         : make(Expression::Kind::Elements, op.keyType,
                                                input.key[0]->position, {}, input.key);
    keys.push_back(code.function(key, {.inputs = {keys.size()}}));
  }
  const std::string options =
      "weir::ProcessOptions{.arrivalOrder = " + boolean(op.flag("arrivalOrder")) +
      ", .expiry = " + seconds(op, code, "expiry", "std::nullopt") + '}';
  code.add(classOf("ProcessOperator",
                   {"Process", inputTypes(op, code), declare(code, "keys", tupleOf(keys))}),
           {"Process(*this)", "keys", options});
  code.costs(3);
}

}  // namespace

void addKeyedCustom(Specs& specs) {
  specs.push_back(
      {.space = "weir",
       .name = "KeyedCustom",
       .inputs = {1, unlimited},
       .outputs = {0, unlimited},
       .parameters =
           {{.name = "partitionBy",
             .mode = Mode::Expression,
             .required = true,
             .most = unlimited,
             .role = Role::Key},
            {.name = "expiry", .type = "float64"},
            flag("arrivalOrder"),
            // The operator has these ports whether or not they are named.
            {.name = "late", .mode = Mode::Output, .most = unlimited, .role = Role::Inert}},
       .model = keyedModel,
       .check = checkKeyedCustom,
       .emit = emitKeyedCustom,
       .ignoresMarkers = always,
       .needsWholeKeys = true,
       .keepsStateByKey = true});
}

}  // namespace weir::compiler::toolkit
