// What a name means in an expression: a local variable, an input's attribute, a state variable, an
// input's tuple, or an enumerator, in that order.

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

std::shared_ptr<const Variable> findVariable(const std::string& name, const Scope& scope) {
  for (const Scope* block = &scope; block != nullptr; block = block->outer) {
    if (block->variables.contains(name)) return block->variables.at(name);
  }
  return nullptr;
}

ExpressionPtr valueOf(const std::shared_ptr<const Variable>& variable, const Position& position) {
  auto result = std::make_shared<Expression>(Expression::Kind::Variable, variable->type, position);
  result->variable = variable;
  if (!variable->isMutable && variable->initial) result->constant = variable->initial->constant;
  return result;
}

std::vector<std::size_t> readablePorts(const Scope& scope) {
  if (scope.invocation == nullptr) return {};
  if (scope.port) return {*scope.port};
  std::vector<std::size_t> ports;
  ports.reserve(scope.invocation->inputs.size());
  for (std::size_t port = 0; port < scope.invocation->inputs.size(); ++port) ports.push_back(port);
  return ports;
}

ExpressionPtr findAttribute(const Expr& name, const Scope& scope) {
  if (const auto port = scope.preferredPort) {
    if (const auto index = scope.invocation->inputs[*port].type->indexOf(name.text))
      return attributeOf(inputTuple(*port, name.position, scope), *index, name.position);
  }
  ExpressionPtr found;
  for (const std::size_t port : readablePorts(scope)) {
    const InputPort& input = scope.invocation->inputs[port];
    if (input.type->is(Kind::Error)) return scope.wrong();
    const auto index = input.type->indexOf(name.text);
    if (!index) continue;
    if (found && scope.preferredPort) break;
    if (found) {
      return scope.wrong(name.position, "several inputs have an attribute " + quote(name.text),
                         "say which, as in " + input.name + '.' + name.text);
    }
    found = attributeOf(inputTuple(port, name.position, scope), *index, name.position);
  }
  return found;
}

/// A composite's argument knows a stream by the caller's name, so there its type identifies it.
std::optional<std::size_t> findPort(const std::string& name, const Scope& scope) {
  if (scope.invocation == nullptr) return std::nullopt;
  if (scope.isArgument) {
    const Type* type = nullptr;
    if (scope.instance->streams.contains(name)) type = streamType({name}, scope);
    for (std::size_t i = 0; scope.invoke != nullptr && i < scope.invoke->inputs.size(); ++i) {
      if (scope.invoke->inputs[i].answersTo(name)) type = inputType(scope.invoke->inputs[i], scope);
    }
    for (const std::size_t port : readablePorts(scope)) {
      if (scope.invocation->inputs[port].type == type) return port;
    }
    return std::nullopt;
  }
  const std::vector<syntax::Port>& inputs = scope.invoke->inputs;
  if (scope.port && inputs[*scope.port].answersTo(name)) return scope.port;
  return syntax::findPort(inputs, name);
}

ExpressionPtr checkArgument(const Expr& name, const Substitute& argument, const Scope& scope) {
  const syntax::Formal& formal = *argument.formal;
  const syntax::Setting& setting = *argument.setting;
  if (formal.mode != "expression" && formal.mode != "attribute") return nullptr;
  if (setting.values.size() != 1) {
    return scope.wrong(setting.name.position, "one value is wanted for " + name.text);
  }
  if (!formal.type) return checkLoosely(setting.values[0], argument.scope);
  Scope there = argument.scope.inner();
  // Its enumerators are in scope, wherever it is defined.
  const Type* type = there.localTypes[""] =
      resolveType(*formal.type, Scope::of(*scope.environment, *scope.instance));
  return convert(checkLoosely(setting.values[0], there), type, Conversion::Literal,
                 "the parameter " + name.text, scope);
}

ExpressionPtr enumerator(const Type* type, const Expr& name) {
  if (type->is(Kind::Error)) return make(Expression::Kind::Default, type, name.position);
  return makeLiteral(type, name.position, static_cast<std::int64_t>(*type->indexOf(name.text)));
}

std::vector<std::string> visibleNames(const Scope& scope) {
  std::vector<std::string> names;
  for (const Scope* block = &scope; block != nullptr; block = block->outer) {
    for (const auto& [name, variable] : block->variables) names.push_back(name);
  }
  for (const std::size_t port : readablePorts(scope)) {
    const InputPort& input = scope.invocation->inputs[port];
    names.push_back(input.name);
    names.insert(names.end(), input.type->names.begin(), input.type->names.end());
  }
  if (scope.instance != nullptr) {
    for (const auto& [name, argument] : scope.instance->arguments) names.push_back(name);
  }
  return names;
}

ExpressionPtr noTuple(const Expr& name, const Scope& scope) {
  const char* fix = "use a constant or a submission value";
  if (scope.part == Scope::Part::OnPunct) fix = "keep what is needed in a state variable";
  if (scope.part == Scope::Part::OnProcess)
    fix = "call currentKey(), or keep what is needed in a state variable";
  return scope.wrong(name.position,
                     quote(name.text) + " needs a tuple, and there is none in hand here", fix);
}

/// `Type.enumerator` or `Composite.enumerator`. Null if the first part is neither.
ExpressionPtr findQualified(const Expr& expr, const Scope& scope) {
  const Expr& owner = expr.operands[0];
  const Expr& first = owner.kind == Expr::Kind::Member ? owner.operands[0] : owner;
  if (first.kind != Expr::Kind::Name || findValue(first, scope)) return nullptr;
  const Type* type = typeNamedBy(owner, scope);
  if (type == nullptr && &first == &owner) {
    const Definition composite =
        scope.library().findOne(Category::Composite, owner.name(), *scope.file);
    if (composite.composite == nullptr) return nullptr;
    type = enumWith(expr.text, composite, scope);
    if (type == nullptr)
      return scope.wrong(expr.position,
                         quote(owner.text) + " has no enumerator " + quote(expr.text));
  }
  if (type == nullptr || (!type->is(Kind::Enum) && !type->is(Kind::Error))) return nullptr;
  if (type->is(Kind::Error) || type->indexOf(expr.text)) return enumerator(type, expr);
  return scope.wrong(expr.position, type->text + " has no enumerator " + quote(expr.text),
                     didYouMean(expr.text, type->names));
}

}  // namespace

ExpressionPtr inputTuple(std::size_t port, const Position& position, const Scope& scope) {
  auto result = std::make_shared<Expression>(Expression::Kind::Input,
                                             scope.invocation->inputs[port].type, position);
  result->port = port;
  return result;
}

ExpressionPtr attributeOf(const ExpressionPtr& tuple, std::size_t index, const Position& position) {
  return make(Expression::Kind::Attribute, tuple->type->parts[index], position,
              tuple->type->names[index], {tuple});
}

ExpressionPtr findValue(const Expr& name, const Scope& scope) {
  if (!name.isBareName()) return nullptr;
  if (const auto argument = substituteFor(name.name(), scope))
    return checkArgument(name, *argument, scope);
  const auto variable = findVariable(name.text, scope);
  if (scope.hasTuples() && (!variable || variable->isState)) {
    if (ExpressionPtr attribute = findAttribute(name, scope)) return attribute;
  }
  if (variable) return valueOf(variable, name.position);
  const auto port = findPort(name.text, scope);
  if (!port) return nullptr;
  if (!scope.hasTuples()) return noTuple(name, scope);
  if (port == scope.port.value_or(*port)) return inputTuple(*port, name.position, scope);
  return scope.wrong(
      name.position,
      "only a tuple of " + quote(scope.invocation->inputs[*scope.port].name) + " is in hand here",
      "keep what is needed of " + quote(name.text) + " in a state variable");
}

ExpressionPtr checkName(const Expr& expr, const Scope& scope) {
  if (ExpressionPtr value = findValue(expr, scope)) return value;
  Scope within = scope.inner();
  syntax::File elsewhere{.space = expr.space};
  if (!expr.space.empty()) within = {scope.environment, &elsewhere};
  if (const Type* type = enumWith(expr.text, within)) return enumerator(type, expr);
  if (!scope.hasTuples() && findAttribute(expr, scope)) return noTuple(expr, scope);

  const std::string name = quote(expr.name().full());
  if (typeNamedBy(expr, scope) != nullptr) {
    return scope.wrong(expr.position, name + " is a type or another stream, and not a value here");
  }
  if (!scope.library().find(Category::Function, expr.name(), *scope.file).empty()) {
    return scope.wrong(expr.position, name + " is a function, not a value",
                       "call it, as in " + expr.text + "(...)");
  }
  std::vector<std::string> known = visibleNames(scope);
  std::string fix;
  if (scope.invocation != nullptr && scope.invocation->spec->adviceOnName)
    fix = scope.invocation->spec->adviceOnName(*scope.invocation, expr.text);
  if (fix.empty()) fix = didYouMean(expr.text, known);
  if (fix.empty() && !known.empty() && known.size() <= 12)
    fix = "in scope are " + listOf(known, "and");
  return scope.wrong(expr.position, "nothing here is called " + name, fix);
}

ExpressionPtr checkMember(const Expr& expr, const Scope& scope) {
  if (ExpressionPtr qualified = findQualified(expr, scope)) return qualified;
  ExpressionPtr tuple = checkValue(expr.operands[0], scope);
  const Type* type = tuple->type;
  if (isWrong(tuple)) return tuple;
  if (!type->is(Kind::Tuple)) {
    return scope.wrong(expr.position, type->text + " has no attributes",
                       type->is(Kind::Optional) ? "unwrap it first, as in x!." + expr.text : "");
  }
  if (const auto index = type->indexOf(expr.text)) return attributeOf(tuple, *index, expr.position);
  return scope.wrong(expr.position, type->text + " has no attribute " + quote(expr.text),
                     didYouMean(expr.text, type->names));
}

}  // namespace weir::compiler
