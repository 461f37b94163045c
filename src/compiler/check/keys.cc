#include "compiler/check/keys.h"

#include <algorithm>
#include <utility>

#include "compiler/check/expressions.h"
#include "compiler/operator_code.h"

namespace weir::compiler {
namespace {

/// Reports it, if the value reads a variable that belongs to a key.
bool readsKeyState(const Expression& value, const std::string& reader, const Scope& scope) {
  return value.any([&](const Expression& part) {
    if (!part.variable || !part.variable->isMutable) return false;
    scope.error(part.position,
                reader + " cannot read " + quote(part.variable->name) + ", which belongs to a key",
                "use a constant");
    return true;
  });
}

/// Adds it to the key of each input that it suits. False after an error.
bool addKeyPart(const syntax::Expr& expr, Scope scope) {
  std::vector<InputPort>& inputs = scope.invocation->inputs;
  bool isTaken = false;
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    scope.preferredPort = port;
    const ExpressionPtr value = checkValue(expr, scope);
    if (isWrong(value) || (scope.invocation->isKeyed() && readsKeyState(*value, "a key", scope)))
      return false;
    const auto strays = [port](const Expression& part) {
      return part.kind == Expression::Kind::Input && part.port != port;
    };
    if (value->any(strays)) continue;
    inputs[port].key.push_back(value);
    isTaken = true;
  }
  if (!isTaken) {
    scope.error(expr.position, "this reads several inputs, but a key comes from one tuple",
                "give an expression for each input, with commas between");
  }
  return isTaken;
}

std::vector<const Type*> keyTypesOf(const InputPort& input, Types& types) {
  std::vector<const Type*> parts;
  parts.reserve(input.key.size());
  for (const ExpressionPtr& part : input.key) parts.push_back(types.unbounded(part->type));
  return parts;
}

/// The types in which the input's key is compared with another's.
std::vector<const Type*> comparedTypesOf(const InputPort& input, const Scope& scope) {
  std::vector<const Type*> parts = keyTypesOf(input, scope.types());
  for (const Type*& part : parts) {
    if (scope.invocation->spec->joinsByKey && part->is(Type::Kind::Optional)) part = part->parts[0];
  }
  return parts;
}

std::string describeKey(const InputPort& input) {
  std::vector<std::string> names;
  names.reserve(input.key.size());
  for (const ExpressionPtr& part : input.key) names.push_back(part->type->text);
  return "the key of " + quote(input.name) + " is " + join(names);
}

bool keysAgree(const Position& position, const Scope& scope) {
  const std::vector<InputPort>& inputs = scope.invocation->inputs;
  const auto isKeyless = [](const InputPort& input) { return input.key.empty(); };
  if (const auto input = std::ranges::find_if(inputs, isKeyless); input != inputs.end()) {
    scope.error(
        position, "this gives no key for " + quote(input->name),
        "add an expression that reads it, as in " + input->name + '.' + input->type->names.front());
    return false;
  }
  return std::ranges::all_of(inputs, [&](const InputPort& input) {
    if (comparedTypesOf(input, scope) == comparedTypesOf(inputs[0], scope)) return true;
    scope.error(input.key[0]->position, describeKey(input) + ", but " + describeKey(inputs[0]),
                "give each input the same types, in the same order");
    return false;
  });
}

/// Several parts make a tuple. A part is named as its attribute is, or else by its place.
const Type* keyTypeOf(const InputPort& input, Types& types) {
  std::vector<const Type*> parts = keyTypesOf(input, types);
  if (parts.size() == 1) return parts[0];
  std::vector<std::string> names;
  for (const ExpressionPtr& part : input.key) {
    std::string name = part->kind == Expression::Kind::Attribute ? part->text : "";
    if (name.empty() || std::ranges::count(names, name) > 0)
      name = "key" + std::to_string(names.size());
    while (std::ranges::count(names, name) > 0) name += '_';
    names.push_back(std::move(name));
  }
  return types.get(Type::Kind::Tuple, std::move(parts), std::move(names));
}

}  // namespace

void separateKeyState(const Scope& scope) {
  Invocation& invocation = *scope.invocation;
  std::vector<const Type*> types;
  std::vector<std::string> names;
  for (const auto& variable : std::exchange(invocation.state, {})) {
    if (variable->isMutable) {
      invocation.keyState.push_back(variable);
      types.push_back(variable->type);
      names.push_back(variable->name);
    } else {
      invocation.state.push_back(variable);
      if (variable->initial) readsKeyState(*variable->initial, "a constant", scope);
    }
  }
  invocation.keyStateType = scope.types().get(Type::Kind::Tuple, types, names);
}

void checkSharedSetting(const Expression& value, const Scope& scope) {
  readsKeyState(value, "a parameter", scope);
}

std::vector<ExpressionPtr> checkKeys(const syntax::Setting& setting, const Scope& scope) {
  Invocation& invocation = *scope.invocation;
  bool isRight = std::ranges::none_of(
      invocation.inputs, [](const InputPort& input) { return input.type->is(Type::Kind::Error); });
  forEachSubstituted(setting.values, scope, [&](const syntax::Expr& value, const Scope& there) {
    isRight &= addKeyPart(value, there);
  });
  if (!isRight || !keysAgree(setting.name.position, scope)) return {scope.wrong()};
  invocation.keyType = keyTypeOf(invocation.inputs[0], scope.types());
  std::vector<ExpressionPtr> all;
  for (const InputPort& input : invocation.inputs)
    all.insert(all.end(), input.key.begin(), input.key.end());
  return all;
}

}  // namespace weir::compiler
