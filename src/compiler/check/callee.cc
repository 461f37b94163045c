#include "compiler/check/callee.h"

#include <algorithm>
#include <set>

#include "compiler/native/models.h"

namespace weir::compiler {
namespace {

/// What a standard operator that Weir lacks is, and what to use instead.
std::pair<std::string, std::string> absenceOf(const std::string& name) {
  if (name == "Import" || name == "Export")
    return {"an operator that joins jobs in a cluster", "pass the stream through a file or a pipe"};
  if (name == "JavaOp") return {"a Java operator", "write it with Custom"};
  if (name == "XMLParse")
    return {"an operator for the type xml", "convert the data to JSON Lines, and use JsonSource"};
  if (name == "CharacterTransform")
    return {"an operator that changes encodings", "convert the text beforehand"};
  return {};
}

void reportUnknownOperator(const syntax::Name& name, const Scope& scope) {
  auto [what, fix] = absenceOf(name.text);
  if (const std::string* declared = findUnsupported(name, scope)) {
    what = *declared;
    fix.clear();
  }
  if (!what.empty())
    return scope.error(name.position, quote(name.text) + " is " + what + ", which is not supported",
                       fix);
  std::vector<std::string> known;
  for (const OperatorSpec& spec : standardOperators()) known.push_back(spec.name);
  fix = scope.library().advice(Category::Composite, name, *scope.file, known);
  scope.error(name.position, "there is no operator " + quote(name.full()),
              fix.empty() ? "if it belongs to a toolkit, give its folder with -t" : fix);
}

const ModelFile* findModel(const syntax::Name& name, const Scope& scope) {
  for (const std::string& space : scope.library().spacesFor(name, *scope.file)) {
    for (const ModelFile& model : scope.environment->options.models) {
      if (model.name == name.text && model.space == space) return &model;
    }
  }
  return nullptr;
}

/// Null after an error.
const OperatorSpec* specIn(const ModelFile& model, Environment& environment) {
  for (const OperatorSpec& spec : environment.primitives) {
    if (spec.name == model.name && spec.space == model.space) return &spec;
  }
  const auto primitive = readOperatorModel(model, environment.diagnostics);
  return primitive ? &environment.primitives.emplace_back(specOf(primitive)) : nullptr;
}

bool hasPorts(const syntax::Invoke& invoke, const std::string& name, const Range& inputs,
              const Range& outputs, const Scope& scope) {
  const auto has = [&](const Range& range, std::size_t count, const std::string& noun) {
    if (count >= range.least && count <= range.most) return true;
    scope.error(invoke.callee.position,
                name + " has " + countText(range, noun) + ", but is given " + std::to_string(count),
                noun == "input" && count > 0
                    ? "ports have ; between them, and the streams of one port have ,"
                    : "");
    return false;
  };
  const bool inputsFit = has(inputs, invoke.inputs.size(), "input");
  return has(outputs, invoke.outputs.size(), "output") && inputsFit;
}

bool suitsComposite(const syntax::Invoke& invoke, const syntax::Composite& composite,
                    const Scope& scope) {
  for (const Instance* outer = scope.instance; outer != nullptr; outer = outer->parent) {
    if (outer->composite != &composite) continue;
    scope.error(invoke.callee.position,
                "the composite " + quote(composite.name.text) + " invokes itself",
                "a stream may form a loop, but a composite may not");
    return false;
  }
  if (!invoke.state.empty() || !invoke.handlers.empty() || !invoke.windows.empty() ||
      !invoke.assignments.empty()) {
    scope.error(invoke.callee.position, "a composite takes only param and config clauses",
                "put the others on the operators within it");
  }
  const std::size_t inputs = composite.inputs.size(), outputs = composite.outputs.size();
  return hasPorts(invoke, composite.name.text, {inputs, inputs}, {outputs, outputs}, scope);
}

}  // namespace

Callee findCallee(const syntax::Invoke& invoke, const Scope& scope) {
  const auto [name, there] = followName(invoke.callee, scope);
  const Definition definition = scope.library().findOne(Category::Composite, name, *there.file);
  // A composite may wrap the standard operator of its own name.
  if (definition.composite != nullptr && definition.composite != scope.instance->composite) {
    return suitsComposite(invoke, *definition.composite, scope) ? Callee{nullptr, definition}
                                                                : Callee{};
  }
  if (const ModelFile* model = findModel(name, there)) {
    const OperatorSpec* spec = specIn(*model, *scope.environment);
    return {spec && hasPorts(invoke, spec->name, spec->inputs, spec->outputs, scope) ? spec
                                                                                     : nullptr};
  }
  for (const OperatorSpec& spec : standardOperators()) {
    if (spec.name != name.text || (!name.space.empty() && name.space != spec.space)) continue;
    // IBM's Kafka toolkit may be on the path, and these two stand in for its Java.
    if (!spec.needsKafka && findUnsupported(name, there) != nullptr) break;
    return {hasPorts(invoke, spec.name, spec.inputs, spec.outputs, scope) ? &spec : nullptr};
  }
  if (definition.composite != nullptr) {
    suitsComposite(invoke, *definition.composite, scope);
  } else {
    reportUnknownOperator(name, there);
  }
  return {};
}

void bindArguments(Instance& instance, const std::vector<syntax::Setting>& given,
                   const syntax::Name& callee, const Scope& scope) {
  std::vector<std::string> names;
  bool isComplete = true;
  for (const syntax::Formal& formal : instance.composite->formals) {
    const syntax::Setting& fallback = formal.setting;
    const std::string& name = names.emplace_back(fallback.name.text.substr(1));
    const auto actual = std::find_if(given.begin(), given.end(),
                                     [&](const auto& each) { return each.name.text == name; });
    const bool isDefault = actual == given.end();
    if (isDefault && fallback.values.empty() && !fallback.type) {
      scope.error(callee.position, callee.text + " needs the parameter " + quote(name),
                  instance.parent
                      ? "add param " + name + " : ...;"
                      : "give it a default, as getSubmissionTimeValue(" + quote(name) + ")");
      isComplete = false;
    }
    if (!instance.arguments
             .try_emplace(fallback.name.text, &formal, isDefault ? &fallback : &*actual, isDefault)
             .second) {
      scope.error(fallback.name.position, "there is already a parameter " + fallback.name.text);
    }
  }
  std::set<std::string> seen;
  for (const syntax::Setting& setting : given) {
    const auto& [name, position, space] = setting.name;
    if (!seen.insert(name).second) scope.error(position, quote(name) + " is given twice");
    if (instance.arguments.contains('$' + name)) continue;
    scope.error(position, callee.text + " has no parameter " + quote(name),
                didYouMean(name, names));
  }
  if (!isComplete) throw Abandoned{};
}

}  // namespace weir::compiler
