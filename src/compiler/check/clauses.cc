#include "compiler/check/clauses.h"

#include "compiler/check/keys.h"
#include "compiler/check/statements.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

void checkHandler(const syntax::Handler& handler, const Scope& outer) {
  Invocation& invocation = *outer.invocation;
  const std::string& event = handler.event.text;
  Scope scope = outer.inner();
  std::optional<Statement>* slot = &invocation.onProcess;
  if (event == "onProcess") {
    scope.part = Scope::Part::OnProcess;
    if (!invocation.isKeyed() && (!invocation.isCustom() || !invocation.inputs.empty())) {
      return scope.error(handler.event.position, "only a Custom with no input has onProcess",
                         "use onTuple, or for timers a KeyedCustom");
    }
  } else if (event == "onPunct" && invocation.isKeyed()) {
    return scope.error(handler.event.position, "a marker belongs to no key",
                       "set a timer: all that are left fire when the input ends");
  } else {
    scope.port = portNamed(handler.port, scope.invoke->inputs, "input", scope);
    if (!scope.port) return;
    InputPort& input = invocation.inputs[*scope.port];
    scope.part = event == "onTuple" ? Scope::Part::OnTuple : Scope::Part::OnPunct;
    slot = event == "onTuple" ? &input.onTuple : &input.onPunct;
  }
  if (*slot)
    scope.error(handler.event.position, "there is already such an " + event, "join the two");
  *slot = checkStatement(handler.body, scope);
}

void checkWindows(const Scope& scope) {
  const Invocation& invocation = *scope.invocation;
  const std::string& name = invocation.spec->name;
  const auto ruleAt = [&rules = invocation.spec->windowing](std::size_t port) {
    return rules[std::min(port, rules.size() - 1)];
  };
  bool allFound = true;
  for (const syntax::Setting& clause : scope.invoke->windows) {
    const auto port = portNamed(clause.name, scope.invoke->inputs, "input", scope);
    allFound &= port.has_value();
    if (ruleAt(port.value_or(0)) == Windowing::None) {
      scope.error(
          clause.name.position,
          name + " takes no window clause" + (invocation.spec->primitive ? " for this port" : ""),
          name == "Window"       ? "describe its windows with parameters, as size : 60.0"
          : invocation.isKeyed() ? "keep tuples in a state variable and set a timer, or use Window"
                                 : "Aggregate, Sort and Join do");
    } else if (port && invocation.inputs[*port].window) {
      scope.error(clause.name.position, "this port already has a window");
    } else if (port) {
      checkWindow(clause, *port, scope);
    }
  }
  for (std::size_t port = 0; port < invocation.inputs.size(); ++port) {
    const InputPort& input = invocation.inputs[port];
    if (ruleAt(port) != Windowing::Required || input.window || !allFound) continue;
    scope.error(input.position, name + " needs a window on this port",
                "add window " + input.name + " : sliding, count(10);");
  }
}

}  // namespace

std::optional<std::size_t> portNamed(const syntax::Name& name,
                                     const std::vector<syntax::Port>& ports,
                                     const std::string& noun, const Scope& scope) {
  if (const auto port = syntax::findPort(ports, name.text)) return port;
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const syntax::Port& port : ports) names.push_back(port.name().text);
  scope.error(name.position, "this operator has no " + noun + ' ' + quote(name.text),
              names.empty() ? "" : "it has " + listOf(names, "and"));
  return std::nullopt;
}

void checkClauses(Scope scope) {
  scope.part = Scope::Part::Setting;
  for (const syntax::Declaration& declaration : scope.invoke->state) {
    scope.invocation->state.push_back(checkDeclaration(declaration, true, scope));
  }
  // The handlers of a keyed operator need to know its key and its outputs.
  const bool isKeyed = scope.invocation->isKeyed();
  if (isKeyed) {
    separateKeyState(scope);
    checkParameters(scope);
  }
  for (const syntax::Handler& handler : scope.invoke->handlers) checkHandler(handler, scope);
  checkWindows(scope);
  if (!isKeyed) checkParameters(scope);
  checkAssignments(scope);
}

}  // namespace weir::compiler
