#include "compiler/check/functions.h"

#include <algorithm>

#include "compiler/check/statements.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

bool returns(const Statement& statement) {
  return statement.kind == Statement::Kind::Return ||
         std::any_of(statement.body.begin(), statement.body.end(), returns);
}

void checkBody(const Definition& definition, Function& function, Environment& environment) {
  Scope scope{.environment = &environment, .file = definition.file, .function = &function};
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    declare(function.parameters[i], definition.function->parameters[i].name.position, scope);
  }
  function.body = checkStatement(*definition.function->body, scope);
  if (function.result->kind > Type::Kind::Void && !returns(*function.body)) {
    scope.error(function.position,
                quote(function.name) + " never returns its " + function.result->text,
                "add a return statement");
  }
}

/// A function has the effects of those that it calls, which may call it in turn.
void spreadEffects(const std::vector<Function*>& functions) {
  std::multimap<const Function*, Function*> callers;
  std::vector<const Function*> changed;
  for (Function* function : functions) {
    function->body->forEachExpression([&](const Expression& part) {
      if (part.kind != Expression::Kind::Call) return;
      callers.emplace(part.function, function);
      changed.push_back(part.function);
    });
  }
  while (!changed.empty()) {
    const Function* callee = changed.back();
    changed.pop_back();
    const auto [begin, end] = callers.equal_range(callee);
    for (auto entry = begin; entry != end; ++entry) {
      Function& caller = *entry->second;
      if (caller.isStateful >= callee->isStateful && caller.prints >= callee->prints) continue;
      caller.isStateful |= callee->isStateful;
      caller.prints |= callee->prints;
      changed.push_back(&caller);
    }
  }
}

}  // namespace

Function& signatureOf(const Definition& definition, Environment& environment) {
  const syntax::Function& written = *definition.function;
  const auto [known, isNew] = environment.signatures.try_emplace(&written, nullptr);
  if (!isNew) return *known->second;
  Function& function = *(known->second = &environment.functions.emplace_back());
  const auto has = [&](const char* modifier) {
    return std::count(written.modifiers.begin(), written.modifiers.end(), modifier) > 0;
  };
  function.space = definition.file->space;
  function.name = written.name.text;
  function.position = written.name.position;
  function.prints = has("prints");
  function.native = definition.native;
  // Toolkits seldom say that a function is stateful, and never that threads may share it.
  function.isStateful = has("stateful") || function.prints || function.native;
  function.needsContext = has("contextual") || written.body || function.native;
  // A bound within the signature may call the function itself.
  function.result = environment.types.get(Type::Kind::Error);

  Scope scope{&environment, definition.file};
  for (const auto& [constraint, name] : written.typeVariables) {
    function.typeVariables.push_back({constraint, name});
    scope.localTypes[name] = environment.types.get(Type::Kind::Variable, {}, {name});
  }
  std::vector<std::shared_ptr<const Variable>> parameters;
  parameters.reserve(written.parameters.size());
  for (const syntax::Declaration& parameter : written.parameters) {
    parameters.push_back(
        std::make_shared<Variable>(parameter.name.text, resolveType(*parameter.type, scope),
                                   parameter.isMutable, false, environment.nextId++));
  }
  function.result = resolveResult(written.result, scope);
  function.parameters = std::move(parameters);
  return function;
}

void checkBodies(Environment& environment) {
  std::vector<Function*> checked;
  for (std::size_t i = 0; i < environment.called.size(); ++i) {
    const Definition definition = environment.called[i];
    Function& function = signatureOf(definition, environment);
    if (function.body) continue;
    environment.library.require({definition.file});
    function.id = environment.nextId++;
    checkBody(definition, function, environment);
    checked.push_back(&function);
  }
  spreadEffects(checked);
  environment.program.functions.assign(checked.begin(), checked.end());
}

}  // namespace weir::compiler
