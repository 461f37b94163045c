// Operators that make tuples wait: Delay, Throttle, Gate, Switch and ThreadedSplit.

#include "compiler/toolkit/utility/utility.h"

namespace weir::compiler::toolkit::utility {
namespace {

void checkPacer(const Invocation& op, Diagnostics& diagnostics) {
  checkSameTuples(op, diagnostics);
  checkNotNegative(op, diagnostics,
                   {"delay", "bufferSize", "period", "maxUnackedTupleCount", "numTuplesToAck"});
  const ExpressionPtr rate = op.value("rate");
  if (rate && !(rate->number().value_or(1) > 0)) {
    diagnostics.error(rate->position, "\"rate\" must be more than 0",
                      "it counts tuples a second, so 0.1 is one in ten seconds");
  }
}

void emitDelay(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> arguments{seconds(op, code, "delay")};
  if (op.has("bufferSize")) arguments.push_back(count(op, code, "bufferSize"));
  code.add(classOf("Delay", {code.type(op.inputs[0].type)}), arguments);
}

void emitThrottle(const Invocation& op, OperatorCode& code) {
  code.add(
      classOf("Throttle", {code.type(op.inputs[0].type)}),
      {code.value(op.value("rate")), "weir::ThrottleOptions{" + seconds(op, code, "period") + ", " +
                                         boolean(op.flag("includePunctuations")) + '}'});
}

void emitGate(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> types{code.type(op.inputs[0].type), code.type(op.inputs[1].type)};
  std::vector<std::string> arguments{count(op, code, "maxUnackedTupleCount")};
  if (const ExpressionPtr acknowledged = op.value("numTuplesToAck")) {
    types.push_back(declare(code, "acknowledged", code.function(acknowledged, {.inputs = {1}})));
    arguments.emplace_back("acknowledged");
  }
  code.add(classOf("Gate", types), arguments);
}

void emitSwitch(const Invocation& op, OperatorCode& code) {
  const std::string status =
      declare(code, "status", code.function(op.value("status"), {.inputs = {1}}));
  code.add(classOf("Switch", {code.type(op.inputs[0].type), code.type(op.inputs[1].type), status}),
           {op.has("initialStatus") ? code.value(op.value("initialStatus")) : "false", "status"});
}

void emitThreadedSplit(const Invocation& op, OperatorCode& code) {
  code.add(classOf("ThreadedSplit", {code.type(op.inputs[0].type)}),
           {std::to_string(op.outputs.size()) + 'U', count(op, code, "bufferSize")});
}

}  // namespace

void addPacers(Specs& specs) {
  const auto add = [&](const char* name, std::size_t inputs, auto emit,
                       const std::vector<ParameterSpec>& parameters) {
    specs.push_back({.space = "spl.utility",
                     .name = name,
                     .inputs = {inputs, inputs},
                     .outputs = {1, 1},
                     .parameters = parameters,
                     .model =
                         [](const Invocation& op) {
                           return detail::holderModel(op.inputs.size(), op.outputs.size());
                         },
                     .check = checkPacer,
                     .emit = emit});
  };
  add("Delay", 1, emitDelay, {{"delay", "float64", Mode::Setting, true}, {"bufferSize", anyCount}});
  add("Throttle", 1, emitThrottle,
      {{"rate", "float64", Mode::Setting, true},
       {"period", "float64"},
       {"includePunctuations", "boolean", Mode::Constant},
       // It needs no busy wait to hold its rate, so this changes nothing.
       withRole(Role::Inert, flag("precise"))});
  add("Gate", 2, emitGate,
      {{"maxUnackedTupleCount", anyCount, Mode::Setting, true},
       {"numTuplesToAck", anyCount, Mode::Expression, false, 1, {}, 1}});
  add("Switch", 2, emitSwitch,
      {{"status", "boolean", Mode::Expression, true, 1, {}, 1}, {"initialStatus", "boolean"}});
  add("ThreadedSplit", 1, emitThreadedSplit, {{"bufferSize", anyCount, Mode::Setting, true}});
  specs.back().outputs.most = unlimited;
  // The queues' real size is known only when the job starts.
  specs.back().model = [](const Invocation& op) {
    return detail::holderModel(1, op.outputs.size(), 1);
  };
}

}  // namespace weir::compiler::toolkit::utility
