// Union, Sequence, Barrier and Pair.

#include <algorithm>

#include "compiler/toolkit/utility/utility.h"
#include "weir/operators/sequence.h"

namespace weir::compiler::toolkit::utility {
namespace {

/// How many ports a parameter such as partitionBy2 can name.
constexpr std::size_t partitionedPortsMax = 16;

void checkUnion(const Invocation& op, Diagnostics& diagnostics) {
  const Type& out = *op.outputs[0].type;
  for (const InputPort& input : op.inputs) {
    for (std::size_t i = 0; i < out.names.size(); ++i) {
      const std::optional<std::size_t> found = input.type->indexOf(out.names[i]);
      if (found && input.type->parts[*found] == out.parts[i]) continue;
      diagnostics.error(input.position,
                        quote(input.name) + " has no attribute " + quote(out.names[i]) +
                            " of type " + out.parts[i]->text + ", which the output has",
                        "a Union's output has only attributes that every input has");
    }
  }
}

void emitUnion(const Invocation& op, OperatorCode& code) {
  const std::string out = code.type(op.outputs[0].type);
  std::string assign = "[](" + out + "& out, const auto& in) {";
  for (const std::string& name : op.outputs[0].type->names) {
    assign += " out." + cppMember(name) + " = in." + cppMember(name) + ';';
  }
  code.add(classOf("Union", {inputTypes(op, code), out, declare(code, "assign", assign + " }")}),
           {"assign"});
}

void checkSequence(const Invocation& op, Diagnostics& diagnostics) {
  for (const InputPort& input : op.inputs) {
    if (input.type == op.outputs[0].type) continue;
    diagnostics.error(
        input.position,
        quote(input.name) + " must have the type of the output, " + op.outputs[0].type->text,
        "convert its tuples with a Functor");
  }
}

void emitSequence(const Invocation& op, OperatorCode& code) {
  code.add(classOf("Sequence", {code.type(op.outputs[0].type)}), {});
}

std::string numbered(std::size_t port) { return "partitionBy" + std::to_string(port); }

/// The parameters that may give a port's key.
std::vector<std::string> keyNames(const Invocation& op, std::size_t port) {
  std::vector<std::string> names;
  if (port == 0) names.emplace_back("partitionByLHS");
  if (port + 1 == op.inputs.size()) names.emplace_back("partitionByRHS");
  if (port < partitionedPortsMax) names.push_back(numbered(port));
  return names;
}

/// The one that does, or else the usual one.
std::string keyName(const Invocation& op, std::size_t port) {
  const std::vector<std::string> names = keyNames(op, port);
  return op.has(names.back()) ? names.back() : names.front();
}

bool isPartitioned(const Invocation& op) {
  return std::any_of(op.parameters.begin(), op.parameters.end(),
                     [](const auto& entry) { return entry.first.starts_with("partitionBy"); });
}

void checkKey(const Invocation& op, std::size_t port, Diagnostics& diagnostics) {
  checkExclusive(op, diagnostics, keyNames(op, port));
  const std::string name = keyName(op, port), input = quote(op.inputs[port].name);
  if (!op.has(name)) {
    return diagnostics.error(op.inputs[port].position,
                             "another input is partitioned, so " + input + " must be too",
                             "add the parameter " + quote(name));
  }
  if (op.has(keyName(op, 0))) checkSameKey(op, diagnostics, name, keyName(op, 0));
  for (const ExpressionPtr& value : op.values(name)) {
    const auto strays = [port](const Expression& part) {
      return part.kind == Expression::Kind::Input && part.port != port;
    };
    if (value->any(strays)) {
      diagnostics.error(value->position, quote(name) + " may read only the tuples of " + input);
    }
  }
}

void checkMatcher(const Invocation& op, Diagnostics& diagnostics) {
  checkNotNegative(op, diagnostics, {"bufferSize"});
  if (!isPartitioned(op)) return;
  if (op.inputs.size() > partitionedPortsMax + 1) {
    return diagnostics.error(op.position, "at most " + std::to_string(partitionedPortsMax + 1) +
                                              " inputs can be partitioned");
  }
  for (std::size_t port = 0; port < op.inputs.size(); ++port) checkKey(op, port, diagnostics);
}

void checkPair(const Invocation& op, Diagnostics& diagnostics) {
  checkMatcher(op, diagnostics);
  checkSameTuples(op, diagnostics);
  for (const InputPort& input : op.inputs) {
    if (input.type == op.inputs[0].type) continue;
    diagnostics.error(input.position,
                      quote(input.name) + " must have the type of " + quote(op.inputs[0].name) +
                          ", " + op.inputs[0].type->text,
                      "a Barrier matches tuples of different types");
  }
}

std::string declareKeys(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> keys;
  keys.reserve(op.inputs.size());
  for (std::size_t port = 0; port < op.inputs.size(); ++port) {
    const std::vector<ExpressionPtr> key =
        isPartitioned(op) ? op.values(keyName(op, port)) : std::vector<ExpressionPtr>();
    keys.push_back(code.key(key, {.inputs = {port}}));
  }
  return declare(code, "keys", tupleOf(keys));
}

void emitBarrier(const Invocation& op, OperatorCode& code) {
  Signature all;
  for (std::size_t port = 0; port < op.inputs.size(); ++port) all.inputs.push_back(port);
  const std::string assign = declare(code, "assign", code.assigner(0, all));
  code.add(classOf("Barrier", {inputTypes(op, code), code.type(op.outputs[0].type), assign,
                               declareKeys(op, code)}),
           {"assign", "keys", count(op, code, "bufferSize", "SIZE_MAX")});
}

void emitPair(const Invocation& op, OperatorCode& code) {
  code.add(classOf("Pair", {inputTypes(op, code), declareKeys(op, code)}),
           {"keys", count(op, code, "bufferSize", "SIZE_MAX")});
}

OperatorSpec matcher(const char* name, OutputPunctuation punctuation) {
  OperatorSpec spec{
      .space = "spl.utility",
      .name = name,
      .inputs = {2, unlimited},
      .outputs = {1, 1},
      .parameters = {{"bufferSize", anyCount},
                     {"partitionByLHS", "", Mode::Expression, false, unlimited, {}, 0},
                     {"partitionByRHS", "", Mode::Expression, false, unlimited}},
      .takesInputsInStep = true,
      .model = [punctuation](const Invocation& op) {
        return detail::matcherModel(op.inputs.size(), punctuation);
      }};
  for (std::size_t port = 0; port < partitionedPortsMax; ++port) {
    spec.parameters.push_back({numbered(port), "", Mode::Expression, false, unlimited, {}, port});
  }
  for (ParameterSpec& each : spec.parameters) {
    if (each.name.starts_with("partitionBy")) each.role = Role::Key;
  }
  return spec;
}

}  // namespace

void addMergers(Specs& specs) {
  specs.push_back({.space = "spl.utility",
                   .name = "Union",
                   .inputs = {2, unlimited},
                   .outputs = {1, 1},
                   .model = member(OutputPunctuation::Free),
                   .check = checkUnion,
                   .emit = emitUnion});
  specs.push_back({.space = "weir",
                   .name = "Sequence",
                   .inputs = {2, 2},
                   .outputs = {1, 1},
                   .model = [](const Invocation&) { return detail::sequenceModel(); },
                   .check = checkSequence,
                   .emit = emitSequence});

  OperatorSpec& barrier = specs.emplace_back(matcher("Barrier", OutputPunctuation::Free));
  barrier.assignments = {Assignments::Complete};
  barrier.check = checkMatcher;
  barrier.emit = emitBarrier;

  OperatorSpec& pair = specs.emplace_back(matcher("Pair", OutputPunctuation::Generating));
  pair.check = checkPair;
  pair.emit = emitPair;
}

}  // namespace weir::compiler::toolkit::utility
