#include "compiler/emit/time_source.h"

#include <set>
#include <utility>

#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

/// The name of the input's attribute that is copied to this one, or else its own.
std::string nameAtInput(const OutputPort& output, const std::string& name) {
  const auto index = output.type->indexOf(name);
  const ExpressionPtr value = index ? output.assignments[*index] : nullptr;
  const bool isCopy = value && value->kind == Expression::Kind::Attribute &&
                      value->operands[0]->kind == Expression::Kind::Input;
  return isCopy ? value->text : name;
}

/// Follows an attribute of an output upstream. Returns its name at the source's first port.
std::optional<std::string> nameAtSource(const Program& program, std::size_t source, Endpoint output,
                                        const std::string& attribute, const Type* type) {
  std::vector<std::pair<Endpoint, std::string>> pending{{output, attribute}};
  std::set seen(pending.begin(), pending.end());
  while (!pending.empty()) {
    const auto [from, name] = pending.back();
    pending.pop_back();
    const OutputPort& port = program.invocations[from.invocation].outputs[from.port];
    if (from == Endpoint{source, 0}) {
      const auto index = port.type->indexOf(name);
      if (index && port.type->parts[*index] == type) return name;
    }
    for (const Connection& connection : program.connections) {
      if (connection.to.invocation != from.invocation) continue;
      const std::pair next(connection.from, nameAtInput(port, name));
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<EventTimeAnnotation> likelyEventTime(const Program& program, std::size_t source) {
  const Invocation& own = program.invocations[source];
  if (own.eventTime || (own.spec->name != "CsvSource" && own.spec->name != "JsonSource"))
    return std::nullopt;
  for (std::size_t index = 0; index < program.invocations.size(); ++index) {
    const Invocation& op = program.invocations[index];
    for (std::size_t port = 0; op.eventTime && port < op.outputs.size(); ++port) {
      EventTimeAnnotation annotation = *op.eventTime;
      const Type& tuple = *op.outputs[port].type;
      const auto attribute = tuple.indexOf(annotation.attribute);
      if (!attribute) continue;
      if (const auto name = nameAtSource(program, source, {index, port}, annotation.attribute,
                                         tuple.parts[*attribute])) {
        annotation.attribute = *name;
        return annotation;
      }
    }
  }
  return std::nullopt;
}

}  // namespace weir::compiler
