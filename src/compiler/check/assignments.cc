// The `output` clause, and the assignments that go without saying.

#include <algorithm>

#include "compiler/check/clauses.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/syntax/parse.h"

namespace weir::compiler {
namespace {

using syntax::Expr;

Assignments ruleFor(const OperatorSpec& spec, std::size_t port) {
  return spec.assignments[std::min(port, spec.assignments.size() - 1)];
}

bool isFilledIn(const OutputPort& output, std::size_t index, const Scope& scope) {
  const Invocation& op = *scope.invocation;
  return op.spec->fillsIn && &output == op.outputs.data() &&
         op.spec->fillsIn(*output.type->parts[index]);
}

void checkAssignment(const Expr& expr, OutputPort& output, const Scope& scope) {
  if (expr.kind != Expr::Kind::Assign || expr.text != "=" || !expr.operands[0].isBareName()) {
    return scope.error(expr.position, "an assignment to an attribute is wanted here",
                       "write name = value");
  }
  const syntax::Name name = followName(expr.operands[0].name(), scope).first;
  const auto index = output.type->indexOf(name.text);
  if (!index) {
    return scope.error(name.position, quote(output.name) + " has no attribute " + quote(name.text),
                       didYouMean(name.text, output.type->names));
  }
  if (output.assignments[*index])
    return scope.error(name.position, quote(name.text) + " is assigned twice");
  if (isFilledIn(output, *index, scope)) {
    return scope.error(name.position,
                       scope.invocation->spec->name + " sets " + quote(name.text) + " itself",
                       "remove this assignment");
  }
  Scope within = scope.inner();
  const Type* type = output.type->parts[*index];
  if (scope.invocation->spec->primitive) within.assigned = type;
  output.assignments[*index] = checkAs(expr.operands[1], type, quote(name.text), within);
  output.written.push_back(*index);
}

/// Takes the first input attribute of that name and type. `clash` is any of another type.
ExpressionPtr automaticValue(const OutputPort& output, std::size_t index, const Scope& scope,
                             const Type*& clash) {
  const std::vector<InputPort>& inputs = scope.invocation->inputs;
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (inputs[port].type->is(Type::Kind::Error)) return scope.wrong();
    const auto source = inputs[port].type->indexOf(output.type->names[index]);
    if (!source) continue;
    const ExpressionPtr attribute =
        attributeOf(inputTuple(port, output.position, scope), *source, output.position);
    if (ExpressionPtr value =
            tryConvert(attribute, output.type->parts[index], Conversion::Implicit, scope))
      return value;
    clash = attribute->type;
  }
  return nullptr;
}

void assignTheRest(OutputPort& output, bool mustComplete, const Scope& scope) {
  for (std::size_t i = 0; i < output.assignments.size(); ++i) {
    const Type* clash = nullptr;
    if (isFilledIn(output, i, scope))
      output.assignments[i] =
          make(Expression::Kind::Default, output.type->parts[i], output.position);
    if (!output.assignments[i]) output.assignments[i] = automaticValue(output, i, scope, clash);
    if (output.assignments[i] || !mustComplete) continue;
    const std::string& name = output.type->names[i];
    scope.error(
        output.position,
        "nothing is assigned to " + quote(name) + ", and " +
            (clash ? "the input's is " + clash->text + ", not " + output.type->parts[i]->text
                   : "no input has it"),
        "add output " + output.name + " : " + name + " = ...;");
  }
}

}  // namespace

const std::vector<const Function*>& outputFunctionsOf(const OperatorSpec& spec,
                                                      Environment& environment) {
  const auto [known, isNew] = environment.outputFunctions.try_emplace(&spec);
  auto& [file, functions] = known->second;
  if (!isNew) return functions;
  file = syntax::parsePrototypes(
      environment.sources.emplace_back(Source{'<' + spec.name + '>', spec.outputFunctions}),
      spec.space);
  environment.library.require({&file});
  for (const syntax::Function& function : file.functions) {
    functions.push_back(&signatureOf({.file = &file, .function = &function}, environment));
  }
  return functions;
}

void checkAssignments(const Scope& outer) {
  Invocation& invocation = *outer.invocation;
  const OperatorSpec& spec = *invocation.spec;
  Scope scope = outer.inner();
  scope.part = Scope::Part::Tuples;
  scope.outputFunctions = &outputFunctionsOf(spec, *scope.environment);
  for (OutputPort& output : invocation.outputs)
    output.assignments.resize(output.type->parts.size());

  const std::size_t errors = scope.environment->diagnostics.errorCount();
  for (const syntax::Setting& clause : scope.invoke->assignments) {
    const auto port = portNamed(clause.name, scope.invoke->outputs, "output", scope);
    if (!port || invocation.outputs[*port].type->is(Type::Kind::Error)) continue;
    if (clause.type || ruleFor(spec, *port) == Assignments::None) {
      scope.error(clause.name.position,
                  clause.type ? "assignments are wanted here"
                              : spec.name + " takes no output clause for this port",
                  invocation.isCustom() || invocation.isKeyed()
                      ? "send tuples with submit"
                      : "assign attributes in a Functor downstream");
      continue;
    }
    for (const Expr& assignment : clause.values)
      checkAssignment(assignment, invocation.outputs[*port], scope);
  }
  // A wrong assignment may have been meant for an attribute that now lacks one.
  const bool allRight = scope.environment->diagnostics.errorCount() == errors;
  for (std::size_t port = 0; port < invocation.outputs.size(); ++port) {
    const Assignments rule = ruleFor(spec, port);
    if (rule >= Assignments::Automatic)
      assignTheRest(invocation.outputs[port], allRight && rule == Assignments::Complete, scope);
  }
}

}  // namespace weir::compiler
