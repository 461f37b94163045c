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

}  // namespace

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
