#include "compiler/toolkit/common.h"

#include "weir/core/error.h"
#include "weir/core/time_zone.h"

namespace weir::compiler::toolkit {
namespace {

std::string typesOf(const std::vector<ExpressionPtr>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const ExpressionPtr& value : values) names.push_back(value->type->text);
  return join(names);
}

std::string converted(const std::string& function, const std::string& parameter,
                      const std::string& value) {
  return "weir::spl::" + function + '(' + cppString(parameter) + ", " + value + ')';
}

}  // namespace

ParameterSpec withRole(Role role, ParameterSpec parameter) {
  parameter.role = role;
  return parameter;
}

ParameterSpec flag(const std::string& name) { return {name, "boolean", Mode::Constant}; }

ParameterSpec oneOf(const std::string& name, std::vector<std::string> words) {
  return {.name = name, .mode = Mode::Word, .words = std::move(words)};
}

bool isStandardOutput(const Expression& path) {
  return path.string() == "-" || path.string() == "/dev/stdout";
}

std::function<OperatorModel(const Invocation&)> member(OutputPunctuation punctuation) {
  return [punctuation](const Invocation& op) {
    return detail::memberModel(op.inputs.size(), op.outputs.size(), punctuation);
  };
}

void checkSameTuples(const Invocation& op, Diagnostics& diagnostics, std::size_t first) {
  const InputPort& input = op.inputs[0];
  for (std::size_t port = first; port < op.outputs.size(); ++port) {
    const OutputPort& output = op.outputs[port];
    if (output.type == input.type) continue;
    diagnostics.error(output.position,
                      op.spec->name + " passes tuples on as they are, so " + quote(output.name) +
                          " must have the type of " + quote(input.name) + ", " + input.type->text,
                      "declare it as stream<" + input.name + ">, and change tuples in a Functor");
  }
}

void checkNotNegative(const Invocation& op, Diagnostics& diagnostics,
                      const std::vector<std::string>& parameters) {
  for (const std::string& parameter : parameters) {
    const ExpressionPtr value = op.value(parameter);
    if (!value) continue;
    const bool negative = value->type->isFloat()
                              ? value->number().value_or(0) < 0
                              : value->type->isSigned() && value->integer().value_or(0) < 0;
    if (negative) diagnostics.error(value->position, quote(parameter) + " cannot be negative");
  }
}

void checkTogether(const Invocation& op, Diagnostics& diagnostics, const std::string& one,
                   const std::string& other) {
  if (op.has(one) == op.has(other)) return;
  const auto& [given, missing] = op.has(one) ? std::tie(one, other) : std::tie(other, one);
  diagnostics.error(op.parameters.at(given).position,
                    quote(given) + " needs the parameter " + quote(missing));
}

void checkExclusive(const Invocation& op, Diagnostics& diagnostics,
                    const std::vector<std::string>& parameters) {
  const std::string* first = nullptr;
  for (const std::string& parameter : parameters) {
    if (!op.has(parameter)) continue;
    if (first != nullptr) {
      diagnostics.error(op.parameters.at(parameter).position,
                        quote(parameter) + " cannot be given together with " + quote(*first),
                        "remove one of them");
    } else {
      first = &parameter;
    }
  }
}

void checkSameKey(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter,
                  const std::string& model) {
  const std::string found = typesOf(op.values(parameter)), wanted = typesOf(op.values(model));
  if (found == wanted) return;
  diagnostics.error(op.parameters.at(parameter).position,
                    quote(parameter) + " has " + found + ", but " + quote(model) + " has " + wanted,
                    "give both the same types, in the same order");
}

std::string seconds(const Invocation& op, OperatorCode& code, const std::string& parameter,
                    const std::string& otherwise) {
  if (!op.has(parameter)) return otherwise;
  return converted("secondsParameter", parameter, code.value(op.value(parameter)));
}

std::string count(const Invocation& op, OperatorCode& code, const std::string& parameter,
                  const std::string& otherwise) {
  if (!op.has(parameter)) return otherwise;
  return converted("countParameter", parameter, code.value(op.value(parameter)));
}

std::string boolean(bool value) { return value ? "true" : "false"; }

std::string declare(OperatorCode& code, const std::string& variable, const std::string& value) {
  code.line("auto " + variable + " = " + value + ';');
  return "decltype(" + variable + ')';
}

std::string inputTypes(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> types;
  types.reserve(op.inputs.size());
  for (const InputPort& input : op.inputs) types.push_back(code.type(input.type));
  return classOf("Inputs", types);
}

std::string classOf(const std::string& name, const std::vector<std::string>& arguments) {
  return "weir::" + name + '<' + join(arguments) + '>';
}

std::string tupleOf(const std::vector<std::string>& values) {
  return "std::make_tuple(" + join(values) + ')';
}

void checkTimeZone(const Invocation& op, Diagnostics& diagnostics) {
  const ExpressionPtr zone = op.value("timeZone");
  try {
    if (zone) [[maybe_unused]]
      const TimeZone known(zone->string().value_or("UTC"));
  } catch (const UsageError& error) {
    diagnostics.error(zone->position, error.what());
  }
}

}  // namespace weir::compiler::toolkit
