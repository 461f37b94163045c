#include "compiler/check/types.h"

#include <algorithm>
#include <set>

#include "compiler/check/expressions.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::TypeExpr;

const Type* wrongType(const Scope& scope, const Position& position, std::string message,
                      std::string fix = {}) {
  return scope.wrong(position, std::move(message), std::move(fix))->type;
}

const Type* definedType(const syntax::TypeDefinition& definition, Instance& holder,
                        const Scope& there) {
  const auto [known, isNew] = holder.types.try_emplace(&definition, nullptr);
  if (isNew) known->second = resolveType(definition.type, there);
  if (known->second != nullptr) return known->second;
  return wrongType(there, definition.name.position,
                   "the type " + quote(definition.name.text) + " is defined in terms of itself");
}

const Type* typeWithin(Instance& instance, const std::string& name, Environment& environment) {
  for (const syntax::TypeDefinition& definition : instance.composite->types) {
    if (definition.name.text != name) continue;
    return definedType(definition, instance, Scope::of(environment, instance));
  }
  return nullptr;
}

const Type* staticType(const Definition& composite, const std::string& name, const Scope& scope) {
  Environment& environment = *scope.environment;
  Instance& instance =
      environment.statics
          .try_emplace(composite.composite, Instance{composite.composite, composite.file})
          .first->second;
  return typeWithin(instance, name, environment);
}

const Type* argumentType(const Substitute& argument) {
  const syntax::Setting& setting = *argument.setting;
  if (argument.formal->mode != "type") return nullptr;
  if (setting.type) return resolveType(*setting.type, argument.scope);
  const Type* named =
      setting.values.size() == 1 ? typeNamedBy(setting.values[0], argument.scope) : nullptr;
  if (named != nullptr) return named;
  return wrongType(argument.scope, setting.values[0].position,
                   "the parameter " + argument.formal->setting.name.text + " takes a type");
}

const Type* aliasType(const std::string& name, const Scope& scope) {
  if (scope.invoke == nullptr) return nullptr;
  for (const auto* ports : {&scope.invoke->inputs, &scope.invoke->outputs}) {
    for (const syntax::Port& port : *ports) {
      if (port.alias && port.alias->text == name) return streamType(port.streams.front(), scope);
    }
  }
  return nullptr;
}

const Type* findType(const syntax::Name& name, const Scope& scope) {
  const Step step(*scope.environment, name.position);
  if (name.space.empty()) {
    for (const Scope* block = &scope; block != nullptr; block = block->outer) {
      if (block->localTypes.contains(name.text)) return block->localTypes.at(name.text);
    }
    if (const auto argument = substituteFor(name, scope)) return argumentType(*argument);
    if (Instance* instance = scope.instance) {
      if (const Type* own = typeWithin(*instance, name.text, *scope.environment)) return own;
    }
  }
  if (name.space.empty() && scope.instance != nullptr) {
    if (const Type* aliased = aliasType(name.text, scope)) return aliased;
    // A stream hides a type, but in `stream<Trade> Trade` the first is the type.
    const auto stream = scope.instance->streams.find(name.text);
    if (stream != scope.instance->streams.end() &&
        (!stream->second.resolving ||
         scope.library().find(Category::Type, name, *scope.file).empty())) {
      return streamType(name, scope);
    }
  }
  const Definition global = scope.library().findOne(Category::Type, name, *scope.file);
  if (global.type == nullptr) return nullptr;
  return definedType(*global.type, scope.environment->global, {scope.environment, global.file});
}

const Type* findStaticType(const syntax::Name& owner, const std::string& name, const Scope& scope) {
  const Definition composite = scope.library().findOne(Category::Composite, owner, *scope.file);
  return composite.composite == nullptr ? nullptr : staticType(composite, name, scope);
}

const Type* resolveNamed(const TypeExpr& type, const Scope& scope) {
  if (!type.names.empty()) {
    const syntax::Name& member = type.names[0];
    if (const Type* found = findStaticType(type.name, member.text, scope)) return found;
    return wrongType(scope, member.position,
                     "there is no type " + quote(type.name.full() + '.' + member.text),
                     scope.library().advice(Category::Composite, type.name, *scope.file));
  }
  if (const Type* found = findType(type.name, scope)) return found;

  static const std::map<std::string, std::string> foreign{
      {"int", "int32"},    {"long", "int64"},     {"double", "float64"}, {"float", "float32"},
      {"bool", "boolean"}, {"string", "rstring"}, {"String", "rstring"}};
  std::vector<std::string> known{"boolean", "int32",   "int64",   "uint32",   "uint64",
                                 "float32", "float64", "rstring", "timestamp"};
  if (scope.instance != nullptr) {
    for (const auto& definition : scope.instance->composite->types)
      known.push_back(definition.name.text);
    for (const auto& [name, stream] : scope.instance->streams) known.push_back(name);
  }
  return wrongType(scope, type.name.position, "there is no type " + quote(type.name.full()),
                   foreign.contains(type.name.text)
                       ? "write " + foreign.at(type.name.text)
                       : scope.library().advice(Category::Type, type.name, *scope.file, known));
}

const Type* resolveTuple(const TypeExpr& type, const Scope& scope) {
  std::vector<const Type*> parts;
  std::vector<std::string> names;
  std::map<std::string, const Type*> seen;
  const bool extends = type.kind == TypeExpr::Kind::Extension;
  const auto add = [&](const std::string& name, const Type* part, const Position& position) {
    const auto [known, isNew] = seen.try_emplace(name, part);
    if (isNew) {
      names.push_back(name);
      parts.push_back(part);
    } else if (!extends || known->second != part) {
      scope.error(position, "this tuple already has an attribute " + quote(name),
                  "rename one of them");
    }
  };
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    const Type* part = resolveType(type.parts[i], scope);
    const Position& position = extends ? type.parts[i].name.position : type.names[i].position;
    if (!extends) {
      add(type.names[i].text, part, position);
    } else if (part->is(Kind::Tuple)) {
      for (std::size_t j = 0; j < part->parts.size(); ++j)
        add(part->names[j], part->parts[j], position);
    } else if (part->is(Kind::Error)) {
      parts.push_back(part);
    } else {
      parts.push_back(wrongType(scope, position, part->text + " is not a tuple type",
                                "give the attribute a name"));
    }
  }
  return makeType(type.name.position, scope, Kind::Tuple, std::move(parts), std::move(names));
}

std::uint32_t resolveBound(const syntax::Expr& expr, const Scope& scope) {
  const ExpressionPtr bound = checkValue(expr, scope);
  const std::int64_t value = bound->type->isInteger() ? bound->integer().value_or(0) : 0;
  if (value > 0 && value <= INT32_MAX) return static_cast<std::uint32_t>(value);
  if (!bound->type->is(Kind::Error)) {
    scope.error(expr.position, "a bound must be a positive integer that is known at compile time");
  }
  return 0;
}

const Type* resolveKeyword(const TypeExpr& type, const Scope& scope) {
  static const std::map<std::string, Kind> compound{
      {"list", Kind::List}, {"set", Kind::Set},           {"map", Kind::Map},
      {"enum", Kind::Enum}, {"optional", Kind::Optional}, {"rstring", Kind::Rstring}};
  const auto& [word, position, space] = type.name;
  if (!compound.contains(word)) {
    if (const Type* primitive = scope.types().primitive(word)) return primitive;
    return wrongType(scope, position, "the type " + word + " is not supported",
                     word == "xml"              ? "keep the text in an rstring"
                     : word.starts_with("comp") ? "use a tuple of two floats"
                                                : "use float64, or an int64 of the least unit");
  }
  std::vector<const Type*> parts;
  parts.reserve(type.parts.size());
  for (const TypeExpr& part : type.parts) parts.push_back(resolveType(part, scope));
  if (word == "optional" && parts[0]->is(Kind::Optional)) {
    return wrongType(scope, position, "an optional cannot hold another optional");
  }
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const syntax::Name& name : type.names) {
    if (seen.insert(name.text).second) {
      names.push_back(name.text);
    } else {
      scope.error(name.position, "this enum already has " + quote(name.text));
    }
  }
  return makeType(position, scope, compound.at(word), std::move(parts), std::move(names),
                  type.bound ? resolveBound(*type.bound, scope) : 0);
}

const Type* enumWithin(const Type* type, const std::string& enumerator) {
  if (type->is(Kind::Enum)) return type->indexOf(enumerator) ? type : nullptr;
  for (const Type* part : type->parts) {
    if (const Type* found = enumWithin(part, enumerator)) return found;
  }
  return nullptr;
}

/// Resolves only the enum, so that a wrong type which nothing uses is not reported.
const Type* enumWithin(const TypeExpr& type, const std::string& enumerator, const Scope& scope) {
  const auto matches = [&](const syntax::Name& name) { return name.text == enumerator; };
  if (type.name.text == "enum" && std::any_of(type.names.begin(), type.names.end(), matches)) {
    return resolveKeyword(type, scope);
  }
  for (const TypeExpr& part : type.parts) {
    if (const Type* found = enumWithin(part, enumerator, scope)) return found;
  }
  return nullptr;
}

}  // namespace

const Type* makeType(const Position& position, const Scope& scope, Kind kind,
                     std::vector<const Type*> parts, std::vector<std::string> names,
                     std::uint32_t bound) {
  constexpr int depthMax = 64;
  constexpr std::size_t textMax = 1 << 20;
  std::size_t text = 0;
  for (const Type* part : parts) {
    text += part->text.size();
    if (part->depth < depthMax && text <= textMax) continue;
    return wrongType(scope, position,
                     text > textMax ? "this type is too large: written out, it is over 1 MiB"
                                    : "this type is nested more than 64 levels deep");
  }
  // Large types cost every later step more.
  scope.environment->steps += text / 256;
  return scope.types().get(kind, std::move(parts), std::move(names), bound);
}

const Type* resolveResult(const TypeExpr& type, const Scope& scope) {
  const Step step(*scope.environment, type.name.position);
  if (type.kind == TypeExpr::Kind::Named) return resolveNamed(type, scope);
  return type.kind == TypeExpr::Kind::Keyword ? resolveKeyword(type, scope)
                                              : resolveTuple(type, scope);
}

const Type* resolveType(const TypeExpr& type, const Scope& scope) {
  const Type* result = resolveResult(type, scope);
  if (!result->is(Kind::Void)) return result;
  return wrongType(scope, type.name.position, "only a function's result can be void");
}

const Type* typeNamedBy(const syntax::Expr& expr, const Scope& scope) {
  using syntax::Expr;
  if (expr.kind == Expr::Kind::Name) return findType(expr.name(), scope);
  if (expr.kind != Expr::Kind::Member || expr.operands[0].kind != Expr::Kind::Name) return nullptr;
  return findStaticType(expr.operands[0].name(), expr.text, scope);
}

const Type* systemType(const std::string& name, const Scope& scope) {
  const syntax::File& file = Library::system();
  return staticType({&file, &file.composites.front()}, name, scope);
}

const Type* streamType(const syntax::Name& name, const Scope& scope) {
  const Step step(*scope.environment, name.position);
  Instance& instance = *scope.instance;
  const auto found = instance.streams.find(name.text);
  if (found == instance.streams.end()) {
    std::vector<std::string> known;
    known.reserve(instance.streams.size());
    for (const auto& [other, stream] : instance.streams) known.push_back(other);
    return wrongType(scope, name.position, "there is no stream " + quote(name.text),
                     didYouMean(name.text, known));
  }
  Instance::Stream& stream = found->second;
  if (stream.type != nullptr) return stream.type;
  if (std::exchange(stream.resolving, true)) {
    return wrongType(
        scope, name.position,
        "the type of the stream " + quote(name.text) + " is defined in terms of itself",
        "list its attributes");
  }
  Environment& environment = *scope.environment;
  if (stream.producer == nullptr) {
    stream.type = inputType(instance.invoke->inputs[stream.port],
                            Scope::of(environment, *instance.parent, instance.invoke));
  } else {
    stream.type = resolveType(*stream.producer->outputs[stream.port].type,
                              Scope::of(environment, instance, stream.producer));
  }
  stream.resolving = false;
  return stream.type;
}

const Type* inputType(const syntax::Port& port, const Scope& scope) {
  const Type* expected = port.type ? resolveType(*port.type, scope) : nullptr;
  for (const syntax::Name& stream : port.streams) {
    const Type* type = streamType(stream, scope);
    if (expected == nullptr || expected->is(Kind::Error)) expected = type;
    if (type == expected || type->is(Kind::Error)) continue;
    scope.error(stream.position,
                "the stream " + quote(stream.text) + " carries " + type->text +
                    ", but its port takes " + expected->text,
                "streams of different types need ports of their own, with ; between them");
  }
  return expected;
}

const Type* enumWith(const std::string& enumerator, const Scope& scope) {
  const Type* found = nullptr;
  const auto search = [&](const Type* type) {
    found = found ? found : enumWithin(type, enumerator);
  };
  for (const Scope* block = &scope; block != nullptr; block = block->outer) {
    for (const auto& [name, type] : block->localTypes) search(type);
    for (const auto& [name, variable] : block->variables) search(variable->type);
  }
  if (scope.function != nullptr) search(scope.function->result);
  if (scope.invocation != nullptr) {
    for (const InputPort& port : scope.invocation->inputs) search(port.type);
    for (const OutputPort& port : scope.invocation->outputs) search(port.type);
  }
  if (Instance* instance = scope.instance) {
    if (!found) found = enumWith(enumerator, {instance->file, instance->composite}, scope);
    for (const auto& [name, stream] : instance->streams) {
      if (stream.type != nullptr) search(stream.type);
    }
  }
  if (found) return found;
  std::vector<Definition> visible = scope.library().visible(Category::Type, *scope.file);
  // The program's own enumerators hide Weir's.
  std::ranges::stable_partition(visible,
                                [](const Definition& each) { return each.file->space != "weir"; });
  for (const Definition& definition : visible) {
    if (!found) found = enumWithin(definition.type->type, enumerator, scope);
  }
  return found;
}

const Type* enumWith(const std::string& enumerator, const Definition& composite,
                     const Scope& scope) {
  for (const syntax::TypeDefinition& definition : composite.composite->types) {
    if (const Type* found = enumWithin(definition.type, enumerator, scope)) return found;
  }
  for (const syntax::Formal& formal : composite.composite->formals) {
    if (const Type* found = formal.type ? enumWithin(*formal.type, enumerator, scope) : nullptr)
      return found;
  }
  return nullptr;
}

}  // namespace weir::compiler
