#include "compiler/check/fractions.h"

#include "compiler/check/conversions.h"

namespace weir::compiler {
namespace {

bool isFractional(const Expression& value) {
  return value.kind == Expression::Kind::OutputFunction &&
         (value.text == "Average" || value.text == "SampleStdDev" ||
          value.text == "PopulationStdDev");
}

/// Whether the types differ only in that one has integers where the other has floats.
bool widensToFloat(const Type& from, const Type& to) {
  if (to.is(Type::Kind::Optional) && !from.is(Type::Kind::Optional))
    return widensToFloat(from, *to.parts[0]);
  const bool nests =
      from.kind == to.kind && (to.is(Type::Kind::Optional) || to.is(Type::Kind::List));
  return nests ? to.bound == 0 && widensToFloat(*from.parts[0], *to.parts[0])
               : from.isInteger() && to.isFloat();
}

bool unwraps(const Expression& value) {
  return (value.kind == Expression::Kind::Postfix && value.text == "!") ||
         (value.kind == Expression::Kind::Binary && value.text == "?:");
}

/// Looks among the operands whose values go into the result.
const Expression* findCut(const Expression& value) {
  using enum Expression::Kind;
  if (!value.type->contains([](const Type& part) { return part.isInteger(); })) return nullptr;
  if (value.kind == OutputFunction) return isFractional(value) ? &value : nullptr;
  if (value.kind == Cast && (value.type->isInteger() || value.type == value.operands[0]->type))
    return nullptr;
  if (value.kind == Index || value.kind == Slice) return findCut(*value.operands[0]);
  for (const ExpressionPtr& operand : value.operands) {
    if (const Expression* found = operand ? findCut(*operand) : nullptr) return found;
  }
  return nullptr;
}

}  // namespace

const Expression* findCutFraction(const Expression& value, const Type& type, const Scope& scope) {
  if (scope.invocation == nullptr || scope.invocation->spec->primitive) return nullptr;
  if (value.kind == Expression::Kind::Elements && value.type->kind == type.kind) {
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      const auto part =
          type.is(Type::Kind::Tuple) ? type.indexOf(value.type->names[i]) : i % type.parts.size();
      if (!part) continue;
      if (const auto* found = findCutFraction(*value.operands[i], *type.parts[*part], scope))
        return found;
    }
    return nullptr;
  }
  // IBM's operators are known to give whole numbers, so their text is no surprise.
  const bool showsFraction = type.contains([](const Type& part) { return part.isFloat(); }) ||
                             (scope.invocation->spec->keepsFractions &&
                              type.contains([](const Type& part) { return part.isString(); }));
  return value.type != &type && showsFraction ? findCut(value) : nullptr;
}

ExpressionPtr withFraction(const ExpressionPtr& value, const Type* type, const Scope& scope) {
  const bool isCall = isFractional(*value);
  if ((!isCall && !unwraps(*value)) || !widensToFloat(*value->type, *type) ||
      scope.invocation == nullptr || scope.invocation->spec->primitive) {
    return nullptr;
  }
  auto copy = std::make_shared<Expression>(*value);
  copy->type = type;
  if (isCall) return copy;
  if (!type->isFloat()) return nullptr;
  copy->operands[0] =
      withFraction(value->operands[0], scope.types().get(Type::Kind::Optional, {type}), scope);
  if (copy->operands.size() > 1)
    copy->operands[1] = tryConvert(value->operands[1], type, Conversion::Cast, scope);
  return copy->operands[0] ? copy : nullptr;
}

std::string adviceOnFraction(const Expression& value) {
  return "cast its argument, as in " + value.text + "((float64)x)";
}

}  // namespace weir::compiler
