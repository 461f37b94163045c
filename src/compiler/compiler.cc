#include "compiler/compiler.h"

#include <algorithm>

#include "compiler/check/changes.h"
#include "compiler/check/clauses.h"
#include "compiler/check/expansion.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/check/graph_rules.h"
#include "compiler/check/main_composite.h"
#include "compiler/emit/unread_parameters.h"
#include "compiler/markers.h"
#include "compiler/parallel_routing.h"

namespace weir::compiler {
namespace {

/// Whether it uses something that was reported as wrong elsewhere.
bool inheritsError(const Invocation& invocation) {
  const auto hasWrongType = [](const auto& port) { return port.type->is(Type::Kind::Error); };
  bool found = std::any_of(invocation.inputs.begin(), invocation.inputs.end(), hasWrongType) ||
               std::any_of(invocation.outputs.begin(), invocation.outputs.end(), hasWrongType);
  invocation.forEachClauseExpression(
      [&](const ExpressionPtr& expression) { found |= isWrong(expression); });
  return found;
}

void check(Environment& environment) {
  Program& program = environment.program;
  Diagnostics& diagnostics = environment.diagnostics;
  const Definition main = findMain(environment);
  program.name = syntax::Name{main.name().text, {}, main.file->space}.full();
  program.applicationFolder = environment.options.applicationFolder;
  program.toolkits = environment.options.toolkits;
  Expansion expansion;
  expand(main, environment, expansion);

  std::vector<bool> sound;
  for (const Expansion::Origin& origin : expansion.origins) {
    const std::size_t errors = diagnostics.errorCount();
    Scope scope = Scope::of(environment, *origin.instance, origin.invoke);
    scope.invocation = &program.invocations[sound.size()];
    checkClauses(scope);
    sound.push_back(diagnostics.errorCount() == errors && !inheritsError(*scope.invocation));
  }
  checkBodies(environment);
  for (std::size_t i = 0; i < sound.size(); ++i) {
    const Invocation& invocation = program.invocations[i];
    const std::size_t errors = diagnostics.errorCount();
    if (sound[i] && invocation.spec->check) invocation.spec->check(invocation, diagnostics);
    if (diagnostics.errorCount() > errors) sound[i] = false;
  }
  checkChanges(program, sound, diagnostics);
  if (expansion.isWhole) checkGraphRules(program, sound, diagnostics);
}

}  // namespace

Compilation::Compilation(std::vector<Source> sources, CompileOptions options)
    : options_(std::move(options)),
      sources_(std::make_move_iterator(sources.begin()), std::make_move_iterator(sources.end())) {
  Environment environment{sources_, types_, functions_, primitives_, diagnostics_, options_};
  try {
    check(environment);
  } catch (const Abandoned&) {
    return;
  }
  if (diagnostics_.errorCount() > 0) return;
  noteHeardMarkers(environment.program);
  routeByKeys(environment.program, diagnostics_);
  reportUnreadParameters(environment.program, diagnostics_);
  if (diagnostics_.errorCount() == 0) program_ = std::move(environment.program);
}

}  // namespace weir::compiler
