// The `param` clause of a primitive operator.

#include <algorithm>

#include "compiler/check/clauses.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/keys.h"
#include "compiler/check/types.h"
#include "compiler/syntax/parse.h"

namespace weir::compiler {
namespace {

using Mode = ParameterSpec::Mode;
using syntax::Expr;

std::vector<const Type*> typesOf(const ParameterSpec& spec, const Scope& scope) {
  if (spec.typeIn) return {spec.typeIn(*scope.invocation)};
  Environment& environment = *scope.environment;
  const syntax::File home{.space = scope.invocation->spec->space};
  const auto [known, isNew] = environment.parameterTypes.try_emplace(home.space + ' ' + spec.type);
  if (!isNew || spec.type.empty()) return known->second;
  const Source& source =
      environment.sources.emplace_back(Source{'<' + scope.invocation->spec->name + '>', spec.type});
  for (const syntax::TypeExpr& type : syntax::parseTypes(source, environment.diagnostics)) {
    known->second.push_back(resolveType(type, {&environment, &home}));
  }
  return known->second;
}

ExpressionPtr checkWord(const Expr& expr, const ParameterSpec& spec, const Scope& scope) {
  const bool isQualified = expr.kind == Expr::Kind::Member &&
                           expr.operands[0].kind == Expr::Kind::Name &&
                           expr.operands[0].text == scope.invocation->spec->name;
  if ((expr.isBareName() || isQualified) &&
      std::find(spec.words.begin(), spec.words.end(), expr.text) != spec.words.end()) {
    return make(Expression::Kind::Word, scope.type(Type::Kind::Void), expr.position, expr.text);
  }
  return scope.wrong(expr.position,
                     "the parameter " + quote(spec.name) + " takes " + listOf(spec.words),
                     expr.kind == Expr::Kind::String ? "write the word without quotes"
                                                     : didYouMean(expr.text, spec.words));
}

ExpressionPtr checkTyped(const Expr& expr, const ParameterSpec& spec, const Scope& scope) {
  const std::vector<const Type*> types = typesOf(spec, scope);
  ExpressionPtr value = checkLoosely(expr, scope);
  if (types.empty()) return asValue(value, scope);
  if (std::find(types.begin(), types.end(), value->type) != types.end()) return value;
  std::vector<std::string> names;
  for (const Conversion how : {Conversion::Implicit, Conversion::Literal}) {
    names.clear();
    for (const Type* type : types) {
      if (ExpressionPtr result = tryConvert(value, type, how, scope)) return result;
      names.push_back(type->text);
    }
  }
  return scope.wrong(value->position,
                     "the parameter " + quote(spec.name) + " must be " + listOf(names) +
                         ", but this is " + value->type->text,
                     adviceOn(value->type, types[0]));
}

bool isAttribute(const Expression& value) {
  const Expression& whole = *value.operands[0];
  return (whole.kind == Expression::Kind::Input && whole.history == 0) ||
         (whole.kind == Expression::Kind::Attribute && isAttribute(whole));
}

ExpressionPtr checkOutput(const Expr& expr, const ParameterSpec& spec, const Scope& scope) {
  if (!expr.isBareName() || scope.isArgument) {
    return scope.wrong(expr.position, "the parameter " + quote(spec.name) + " names outputs",
                       "write the name of one of this operator's streams");
  }
  const auto port = portNamed(expr.name(), scope.invoke->outputs, "output", scope);
  if (!port) return scope.wrong();
  return makeLiteral(scope.type(Type::Kind::Int32), expr.position,
                     static_cast<std::int64_t>(*port));
}

ExpressionPtr checkOne(const Expr& expr, const ParameterSpec& spec, const Scope& scope) {
  if (spec.mode == Mode::Output) return checkOutput(expr, spec, scope);
  if (spec.mode == Mode::Word || (!spec.words.empty() && expr.isBareName()))
    return checkWord(expr, spec, scope);
  ExpressionPtr value = checkTyped(expr, spec, scope);
  if (isWrong(value)) return value;
  if (scope.invocation->isKeyed()) checkSharedSetting(*value, scope);
  const std::string subject = "the parameter " + quote(spec.name);
  if (spec.mode == Mode::Constant && !value->constant) {
    return scope.wrong(value->position, subject + " must be known at compile time",
                       "use a literal, or getCompileTimeValue");
  }
  if (spec.mode == Mode::Attribute &&
      (value->kind != Expression::Kind::Attribute || !isAttribute(*value))) {
    return scope.wrong(value->position, subject + " takes an attribute of the input",
                       "work the value out in a Functor upstream");
  }
  return value;
}

void checkParameter(const syntax::Setting& setting, const ParameterSpec& spec, const Scope& outer) {
  Invocation& invocation = *outer.invocation;
  const Position& position = setting.name.position;
  const auto [entry, isNew] = invocation.parameters.try_emplace(spec.name, Parameter{position});
  if (!isNew) return outer.error(position, quote(spec.name) + " is given twice");
  std::vector<ExpressionPtr>& values = entry->second.values;
  if (setting.type)
    return values.push_back(
        outer.wrong(setting.type->name.position, "a value is wanted here, not a type"));
  if (spec.port && *spec.port >= invocation.inputs.size()) {
    return values.push_back(outer.wrong(
        position, quote(spec.name) + " needs " + countText({*spec.port + 1, unlimited}, "input")));
  }
  Scope scope = outer.inner();
  if (spec.mode == Mode::Expression || spec.mode == Mode::Attribute)
    scope.part = Scope::Part::Tuples;
  scope.port = spec.port;
  if ((invocation.isKeyed() || invocation.spec->joinsByKey) &&
      spec.role == ParameterSpec::Role::Key) {
    values = checkKeys(setting, scope);
    return;
  }
  if (spec.callsOutputFunctions)
    scope.outputFunctions = &outputFunctionsOf(*invocation.spec, *scope.environment);
  forEachSubstituted(setting.values, scope, [&](const Expr& value, const Scope& there) {
    values.push_back(checkOne(value, spec, there));
  });
  if (values.size() > spec.most) {
    scope.error(position, quote(spec.name) + " takes " + countText({1, spec.most}, "value") +
                              ", not " + std::to_string(values.size()));
  }
}

}  // namespace

void checkParameters(const Scope& scope) {
  const Invocation& invocation = *scope.invocation;
  const OperatorSpec& op = *invocation.spec;
  std::vector<std::string> names;
  names.reserve(op.parameters.size());
  for (const ParameterSpec& spec : op.parameters) names.push_back(spec.name);
  bool allKnown = true;
  for (const syntax::Setting& setting : scope.invoke->parameters) {
    const auto& [name, position, space] = setting.name;
    if (const auto found = std::find(names.begin(), names.end(), name); found != names.end()) {
      checkParameter(setting, op.parameters[found - names.begin()], scope);
      continue;
    }
    if (op.takesAnyParameter) {
      checkParameter(setting, {.name = name, .mode = Mode::Expression, .most = unlimited}, scope);
      continue;
    }
    allKnown = false;
    const std::string near = didYouMean(name, names);
    scope.error(position, op.name + " has no parameter " + quote(name),
                near.empty() && !names.empty() ? "it has " + listOf(names, "and") : near);
  }
  for (const ParameterSpec& spec : op.parameters) {
    if (!spec.required || invocation.has(spec.name) || !allKnown) continue;
    scope.error(invocation.position, op.name + " needs the parameter " + quote(spec.name),
                "add param " + spec.name + " : ...;");
  }
}

}  // namespace weir::compiler
