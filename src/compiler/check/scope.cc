#include "compiler/check/scope.h"

namespace weir::compiler {

Step::Step(Environment& environment, const Position& position) : environment_(environment) {
  constexpr int depthMax = 1000;
  constexpr std::size_t stepsMax = 1'000'000;
  if (environment.depth == depthMax) {
    environment.diagnostics.error(position, "this expands without end, or nests too deeply",
                                  "look for a parameter or composite that refers to itself");
    throw Abandoned{};
  }
  if (++environment.steps > stepsMax) {
    environment.diagnostics.error(position, "the program expands to more than a million parts",
                                  "use functions in place of repeated expressions");
    throw Abandoned{};
  }
  ++environment.depth;
}

Scope Scope::inner() const {
  return {environment, file,          instance,        invoke,   invocation, isArgument, part,
          port,        preferredPort, outputFunctions, function, inLoop,     this};
}

Scope Scope::of(Environment& environment, Instance& instance, const syntax::Invoke* invoke) {
  return {&environment, instance.file, &instance, invoke};
}

ExpressionPtr Scope::wrong(const Position& position, std::string message, std::string fix) const {
  error(position, std::move(message), std::move(fix));
  return wrong();
}

ExpressionPtr Scope::wrong() const {
  return std::make_shared<Expression>(Expression::Kind::Default, type(Type::Kind::Error));
}

std::optional<Substitute> substituteFor(const syntax::Name& name, const Scope& scope) {
  Instance* instance = scope.instance;
  if (instance == nullptr || !name.space.empty()) return std::nullopt;
  const auto found = instance->arguments.find(name.text);
  if (found == instance->arguments.end()) return std::nullopt;
  const auto& [formal, setting, isDefault] = found->second;
  Scope there = isDefault ? Scope::of(*scope.environment, *instance)
                          : Scope::of(*scope.environment, *instance->parent, instance->invoke);
  there.invocation = scope.invocation;
  there.isArgument = true;
  there.part = scope.part;
  there.port = scope.port;
  there.preferredPort = scope.preferredPort;
  there.outputFunctions = scope.outputFunctions;
  return Substitute{formal, setting, std::move(there)};
}

void forEachSubstituted(const std::vector<syntax::Expr>& values, const Scope& scope,
                        const std::function<void(const syntax::Expr&, const Scope&)>& visit) {
  for (const syntax::Expr& value : values) {
    const Step step(*scope.environment, value.position);
    const auto substitute = value.isBareName() ? substituteFor(value.name(), scope) : std::nullopt;
    // One with a declared type is left to be checked against it.
    if (substitute && !substitute->formal->type && !substitute->setting->values.empty()) {
      forEachSubstituted(substitute->setting->values, substitute->scope, visit);
    } else {
      visit(value, scope);
    }
  }
}

const std::string* findUnsupported(const syntax::Name& name, const Scope& scope) {
  const auto& unsupported = scope.environment->options.unsupported;
  for (const std::string& space : scope.library().spacesFor(name, *scope.file)) {
    const auto found = unsupported.find(syntax::Name{name.text, {}, space}.full());
    if (found != unsupported.end()) return &found->second;
  }
  return nullptr;
}

std::pair<syntax::Name, Scope> followName(const syntax::Name& name, const Scope& scope) {
  const Step step(*scope.environment, name.position);
  const auto substitute = substituteFor(name, scope);
  if (!substitute) return {name, scope.inner()};
  const std::vector<syntax::Expr>& values = substitute->setting->values;
  if (values.size() != 1 || values[0].kind != syntax::Expr::Kind::Name)
    return {name, scope.inner()};
  auto result = followName(values[0].name(), substitute->scope);
  result.second.outer = nullptr;
  return result;
}

}  // namespace weir::compiler
