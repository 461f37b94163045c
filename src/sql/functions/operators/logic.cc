// Three-valued logic, and the functions that choose among their arguments.

#include <utility>

#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

ExpressionPtr bindAnd(Call& call) { return call.make(Type::Boolean, {.flow = Routine::Flow::And}); }
ExpressionPtr bindOr(Call& call) { return call.make(Type::Boolean, {.flow = Routine::Flow::Or}); }

ExpressionPtr bindNot(Call& call) {
  return call.make(Type::Boolean, unaryRoutine([](const Value& truth, Value& result) {
                     result.setBoolean(!truth.boolean());
                   }));
}

bool isNullValue(const Value& value) { return value.isNull(); }
bool isTrueValue(const Value& value) { return value.isTrue(); }
bool isFalseValue(const Value& value) { return !value.isNull() && !value.boolean(); }

template <bool (*Test)(const Value&)>
ExpressionPtr bindTest(Call& call) {
  return call.make(
      Type::Boolean,
      {.flow = Routine::Flow::Eager,
       .scalar = [](Arguments arguments, Value& result) { result.setBoolean(Test(arguments[0])); },
       .loop =
           [](const Operand* operands, Selection rows, Target results) {
             const Operand values = operands[0];
             for (const RowIndex row : rows) results[row].setBoolean(Test(values[row]));
           }});
}

ExpressionPtr bindCase(Call& call) {
  if (call.size() % 2 == 0) call.arguments.push_back(call.null({}));
  Call branches(call.name, {}, call.site);
  const auto isBranch = [&](std::size_t i) { return i % 2 == 1 || i + 1 == call.size(); };
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (isBranch(i)) {
      branches.arguments.push_back(call.arguments[i]);
    } else if (!isAssignable(call.type(i), Type::Boolean)) {
      throw Mistake(call.spanOf(i),
                    "a condition must be BOOLEAN, but this is " + call.type(i).text());
    }
  }
  const Type type = branches.unify();
  for (std::size_t i = 0; i < call.size(); ++i)
    if (isBranch(i)) call.arguments[i] = branches.arguments[i / 2];
  call.name = "CASE";
  return call.make(type, {.flow = Routine::Flow::Case});
}

ExpressionPtr bindCoalesce(Call& call) {
  const Type type = call.unify();
  call.name = "COALESCE";
  return call.make(type, {.flow = Routine::Flow::Coalesce});
}

ExpressionPtr bindNullIf(Call& call) {
  return call.nested(
      "CASE", {call.nested("=", call.arguments), call.null(call.type(0)), call.arguments[0]});
}

template <bool Greatest>
ExpressionPtr bindExtreme(Call& call) {
  const Type type = call.unify();
  return call.strict(type, [](Arguments arguments, Value& result) {
    const Value* best = &arguments[0];
    for (const Value* const other : arguments.all())
      if (std::is_gt(Greatest ? compare(*other, *best) : compare(*best, *other))) best = other;
    result = *best;
  });
}

ExpressionPtr bindTypeOf(Call& call) {
  return constantOf(Value::ofText(call.type(0).text()), Type::string(), call.site.span);
}

}  // namespace

FunctionTable logicFunctions() {
  static constexpr Function table[] = {
      {"AND", "BOOLEAN, ...", bindAnd},
      {"OR", "BOOLEAN, ...", bindOr},
      {"NOT", "BOOLEAN", bindNot},
      {"IS NULL", "ANY", bindTest<isNullValue>},
      {"IS TRUE", "BOOLEAN", bindTest<isTrueValue>},
      {"IS FALSE", "BOOLEAN", bindTest<isFalseValue>},
      {"CASE", "ANY, ANY, ...", bindCase},
      {"IF", "BOOLEAN, ANY, ANY", bindCase},
      {"COALESCE", "ANY, ...", bindCoalesce},
      {"IFNULL|NVL", "ANY, ANY", bindCoalesce},
      {"NULLIF", "ANY, ANY", bindNullIf},
      {"GREATEST", "ANY, ...", bindExtreme<true>},
      {"LEAST", "ANY, ...", bindExtreme<false>},
      {"TYPEOF", "ANY [, BOOLEAN]", bindTypeOf},
  };
  return table;
}

}  // namespace weir::sql
