#include "compiler/check/conversions.h"

#include <algorithm>

#include "compiler/check/expressions.h"
#include "compiler/check/fractions.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;

bool isByteList(const Type* type) {
  return type->is(Kind::List) && type->parts[0]->is(Kind::Uint8);
}

bool canCast(const Type* from, const Type* to) {
  const auto either = [&](const auto& test) { return test(from, to) || test(to, from); };
  if (from == to) return true;
  if (to->is(Kind::Optional)) {
    return canCast(from->is(Kind::Optional) ? from->parts[0] : from, to->parts[0]);
  }
  if (from->isString() || to->isString() || (from->isNumber() && to->isNumber())) return true;
  if (either([](const Type* a, const Type* b) {
        return (a->isInteger() && b->is(Kind::Enum)) || (isByteList(a) && b->is(Kind::Blob)) ||
               (a->is(Kind::Float64) && b->is(Kind::Timestamp));
      })) {
    return true;
  }
  if (from->kind != to->kind || (!to->isCollection() && !to->is(Kind::Tuple))) return false;
  for (std::size_t i = 0; i < to->parts.size(); ++i) {
    const auto source = to->is(Kind::Tuple) ? from->indexOf(to->names[i]) : i;
    if (!source || !canCast(from->parts[*source], to->parts[i])) return false;
  }
  return true;
}

ExpressionPtr cast(const ExpressionPtr& value, const Type* type) {
  return make(Expression::Kind::Cast, type, value->position, {}, {value});
}

/// A literal of a collection or tuple is converted part by part.
ExpressionPtr convertElements(const Expression& literal, const Type* type, Conversion how,
                              const Scope& scope) {
  std::vector<ExpressionPtr> parts;
  for (const ExpressionPtr& operand : literal.operands) {
    parts.push_back(
        tryConvert(operand, type->parts[parts.size() % type->parts.size()], how, scope));
    if (parts.back() == nullptr) return nullptr;
  }
  const Type* unbounded = type->bound > 0 ? scope.types().get(type->kind, type->parts) : type;
  const ExpressionPtr result =
      make(literal.kind, unbounded, literal.position, {}, std::move(parts));
  return unbounded == type ? result : cast(result, type);
}

ExpressionPtr convertNumber(const ExpressionPtr& value, const Type* type) {
  if (!value->type->isNumber() || !type->isNumber() || !value->constant) return nullptr;
  const ExpressionPtr result = cast(value, type);
  const bool rounds = value->type->isFloat() && type->isFloat();
  return result->constant && (rounds || result->number() == value->number()) ? result : nullptr;
}

const Type* commonType(const Type* a, const Type* b, Types& types) {
  if (a == b || a == nullptr || b == nullptr) return a == b ? a : nullptr;
  // Incomplete kinds come last, and before them `Optional`.
  if (a->kind > b->kind) std::swap(a, b);
  if (b->is(Kind::Null) || b->is(Kind::Optional)) {
    const auto held = [](const Type* type) {
      return type->is(Kind::Optional) ? type->parts[0] : type;
    };
    const Type* inner = b->is(Kind::Null) ? held(a) : commonType(held(a), held(b), types);
    return inner == nullptr ? nullptr : types.get(Kind::Optional, {inner});
  }
  if (a->is(Kind::Optional)) {
    const Type* inner = commonType(a->parts[0], b, types);
    return inner == nullptr ? nullptr : types.get(Kind::Optional, {inner});
  }
  if (b->is(Kind::EmptyList)) return a->is(Kind::List) ? a : nullptr;
  if (b->is(Kind::EmptyBraces)) return a->kind >= Kind::Set && a->kind <= Kind::Tuple ? a : nullptr;
  if (a->kind != b->kind || a->names != b->names) return nullptr;
  std::vector<const Type*> parts;
  for (std::size_t i = 0; i < a->parts.size(); ++i) {
    parts.push_back(commonType(a->parts[i], b->parts[i], types));
    if (parts.back() == nullptr) return nullptr;
  }
  return types.get(a->kind, std::move(parts), a->names);
}

bool isEnumerator(const ExpressionPtr& value) {
  return value->kind == Expression::Kind::Literal && value->type->is(Kind::Enum);
}

std::string adviceOnTuples(const Type* from, const Type* to) {
  for (std::size_t i = 0; i < to->parts.size(); ++i) {
    const std::string name = quote(to->names[i]);
    const auto index = from->indexOf(to->names[i]);
    if (!index) return "give the attribute " + name + " too";
    if (const Type* part = from->parts[*index]; part != to->parts[i] && isComplete(part)) {
      return "the attribute " + name + " must be " + to->parts[i]->text + ", not " + part->text;
    }
  }
  for (const std::string& name : from->names) {
    if (!to->indexOf(name)) return "leave out the attribute " + quote(name) + ", or cast the tuple";
  }
  return from->names == to->names
             ? ""
             : "put the attributes in the order of the type, or cast the tuple";
}

}  // namespace

bool isComplete(const Type* type) {
  return !type->contains(
      [](const Type& part) { return part.is(Kind::Void) || part.kind > Kind::Optional; });
}

ExpressionPtr tryConvert(const ExpressionPtr& value, const Type* type, Conversion how,
                         const Scope& scope) {
  const Step step(*scope.environment, value->position);
  const Type* from = value->type;
  if (from == type || from->is(Kind::Error)) return value;
  if (type->is(Kind::Error)) return scope.wrong();
  if ((from->is(Kind::Null) && type->is(Kind::Optional)) ||
      (from->is(Kind::EmptyList) && (type->is(Kind::List) || type->is(Kind::Blob))) ||
      (from->is(Kind::EmptyBraces) && type->kind >= Kind::Set && type->kind <= Kind::Tuple)) {
    return make(Expression::Kind::Default, type, value->position);
  }
  // Several enums in scope may have an enumerator of one name.
  if (isEnumerator(value) && type->is(Kind::Enum)) {
    const auto index = type->indexOf(from->names[*value->integer()]);
    return index ? makeLiteral(type, value->position, static_cast<std::int64_t>(*index)) : nullptr;
  }
  if (value->kind == Expression::Kind::Elements && from->kind == type->kind &&
      from->names == type->names) {
    return convertElements(*value, type, how, scope);
  }
  if (type->is(Kind::Optional) && !from->is(Kind::Optional)) {
    const ExpressionPtr held = tryConvert(value, type->parts[0], how, scope);
    return held ? cast(held, type) : nullptr;
  }
  if (value->kind == Expression::Kind::Conditional && !isComplete(from)) {
    const ExpressionPtr yes = tryConvert(value->operands[1], type, how, scope);
    const ExpressionPtr no = tryConvert(value->operands[2], type, how, scope);
    return yes && no ? make(value->kind, type, value->position, {}, {value->operands[0], yes, no})
                     : nullptr;
  }
  if (!isComplete(from) || !isComplete(type)) return nullptr;
  if (how == Conversion::Cast && value->kind == Expression::Kind::Elements &&
      type->is(Kind::Blob)) {
    const Type* bytes = scope.types().get(Kind::List, {scope.type(Kind::Uint8)});
    const ExpressionPtr list = tryConvert(value, bytes, how, scope);
    return list ? cast(list, type) : nullptr;
  }
  if (how == Conversion::Cast ? canCast(from, type)
                              : scope.types().unbounded(from) == scope.types().unbounded(type)) {
    return cast(value, type);
  }
  return how == Conversion::Literal ? convertNumber(value, type) : nullptr;
}

ExpressionPtr convert(const ExpressionPtr& value, const Type* type, Conversion how,
                      const std::string& what, const Scope& scope) {
  if (ExpressionPtr result = tryConvert(value, type, how, scope)) return result;
  ExpressionPtr fraction = withFraction(value, type, scope);
  if (fraction && scope.invocation->spec->keepsFractions) return fraction;
  const Expression* cut = findCutFraction(*value, *type, scope);
  return scope.wrong(value->position,
                     what + " must be " + type->text + ", but this is " + value->type->text,
                     cut ? adviceOnFraction(*cut) : adviceOn(value->type, type));
}

const Type* unify(std::vector<ExpressionPtr>& values, const Scope& scope) {
  const auto wrong = std::find_if(values.begin(), values.end(), isWrong);
  if (wrong != values.end()) return (*wrong)->type;
  const bool allEnumerators = std::all_of(values.begin(), values.end(), isEnumerator);
  const Type* common = nullptr;
  for (const ExpressionPtr& value : values) {
    if (value->type->is(Kind::Void)) return nullptr;
    if (isEnumerator(value) && !allEnumerators) continue;
    common = common == nullptr || allEnumerators ? value->type
                                                 : commonType(common, value->type, scope.types());
    if (common == nullptr) return nullptr;
  }
  if (common == nullptr) return nullptr;
  if (common->is(Kind::Null)) {
    const auto enumerator = std::find_if(values.begin(), values.end(), isEnumerator);
    if (enumerator != values.end())
      common = scope.types().get(Kind::Optional, {(*enumerator)->type});
  }
  std::vector<ExpressionPtr> converted;
  for (const ExpressionPtr& value : values) {
    converted.push_back(tryConvert(value, common, Conversion::Implicit, scope));
    if (converted.back() == nullptr) return nullptr;
  }
  values = std::move(converted);
  return common;
}

std::string adviceOn(const Type* from, const Type* to) {
  if (from->is(Kind::Void)) return "an assignment, or a call of a void function, has no value";
  if (from->is(Kind::Optional) && from->parts[0] == to) {
    return "unwrap it with x!, or give a fallback with x ?: y";
  }
  if (from->is(Kind::Tuple) && to->is(Kind::Tuple)) return adviceOnTuples(from, to);
  if (from->isNumber() && to->is(Kind::Boolean)) return "compare it with zero";
  return isComplete(from) && canCast(from, to) ? "cast it with (" + to->text + ")" : "";
}

}  // namespace weir::compiler
