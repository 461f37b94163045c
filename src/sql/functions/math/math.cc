// Powers, logarithms, trigonometry and bits.

#include <cmath>
#include <functional>
#include <numbers>

#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

template <double (*Compute)(double)>
void ofReal(Arguments arguments, Value& result) {
  result.setReal(Compute(arguments.real(0)));
}

template <double (*Compute)(double, double)>
void ofReals(Arguments arguments, Value& result) {
  result.setReal(Compute(arguments.real(0), arguments.real(1)));
}

double cotangent(double angle) { return 1 / std::tan(angle); }
double toDegrees(double radians) { return radians * (180 / std::numbers::pi); }
double toRadians(double degrees) { return degrees * (std::numbers::pi / 180); }
double logarithm(double base, double number) { return std::log(number) / std::log(base); }

template <class Combine>
ExpressionPtr bindBitwise(Call& call) {
  const Type type = call.unify();
  return call.strict(type, [](Arguments arguments, Value& result) {
    result.setInteger(Combine()(arguments.integer(0), arguments.integer(1)));
  });
}

ExpressionPtr bindComplement(Call& call) {
  return call.strict(call.type(0), [](Arguments arguments, Value& result) {
    result.setInteger(~arguments.integer(0));
  });
}

}  // namespace

FunctionTable mathFunctions() {
  static constexpr Function table[] = {
      {"POWER|POW", "DOUBLE, DOUBLE", Type::Double, ofReals<std::pow>},
      {"SQRT", "DOUBLE", Type::Double, ofReal<std::sqrt>},
      {"CBRT", "DOUBLE", Type::Double, ofReal<std::cbrt>},
      {"EXP", "DOUBLE", Type::Double, ofReal<std::exp>},
      {"LN", "DOUBLE", Type::Double, ofReal<std::log>},
      {"LOG", "DOUBLE", Type::Double, ofReal<std::log>},
      {"LOG", "DOUBLE, DOUBLE", Type::Double, ofReals<logarithm>},
      {"LOG2", "DOUBLE", Type::Double, ofReal<std::log2>},
      {"LOG10", "DOUBLE", Type::Double, ofReal<std::log10>},
      {"SIN", "DOUBLE", Type::Double, ofReal<std::sin>},
      {"COS", "DOUBLE", Type::Double, ofReal<std::cos>},
      {"TAN", "DOUBLE", Type::Double, ofReal<std::tan>},
      {"COT", "DOUBLE", Type::Double, ofReal<cotangent>},
      {"ASIN", "DOUBLE", Type::Double, ofReal<std::asin>},
      {"ACOS", "DOUBLE", Type::Double, ofReal<std::acos>},
      {"ATAN", "DOUBLE", Type::Double, ofReal<std::atan>},
      {"ATAN2", "DOUBLE, DOUBLE", Type::Double, ofReals<std::atan2>},
      {"SINH", "DOUBLE", Type::Double, ofReal<std::sinh>},
      {"COSH", "DOUBLE", Type::Double, ofReal<std::cosh>},
      {"TANH", "DOUBLE", Type::Double, ofReal<std::tanh>},
      {"DEGREES", "DOUBLE", Type::Double, ofReal<toDegrees>},
      {"RADIANS", "DOUBLE", Type::Double, ofReal<toRadians>},
      {"PI", "", Type::Double, [](Arguments, Value& result) { result.setReal(std::numbers::pi); }},
      {"E", "", Type::Double, [](Arguments, Value& result) { result.setReal(std::numbers::e); }},
      {"ISNAN", "DOUBLE", Type::Boolean,
       [](Arguments arguments, Value& result) {
         result.setBoolean(std::isnan(arguments.real(0)));
       }},
      {"BITAND", "INT, INT", bindBitwise<std::bit_and<>>},
      {"BITOR", "INT, INT", bindBitwise<std::bit_or<>>},
      {"BITXOR", "INT, INT", bindBitwise<std::bit_xor<>>},
      {"BITNOT", "INT", bindComplement},
  };
  return table;
}

}  // namespace weir::sql
