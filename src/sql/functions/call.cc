#include "sql/functions/call.h"

#include <algorithm>
#include <utility>

#include "io/text/ascii.h"
#include "sql/eval/calculation.h"

namespace weir::sql {
namespace {

bool isTimeOfCalendarOrClock(const Type& type) {
  return type.is(Type::Date) || type.is(Type::Time) || type.isTimestamp();
}

}  // namespace

Call::Call(std::string_view function, Expressions operands, const CallSite& where)
    : name(function), arguments(std::move(operands)), site(where) {}

const Span& Call::spanOf(std::size_t index) const {
  return arguments[index]->span.source != nullptr ? arguments[index]->span : site.span;
}

const Value* Call::constant(std::size_t index) const {
  if (index >= size() || !arguments[index]->isConstant()) return nullptr;
  const Value& value = arguments[index]->value;
  return value.isNull() ? nullptr : &value;
}

std::size_t Call::keyword(std::size_t index, std::span<const std::string_view> words) const {
  const Value* const word = type(index).isString() ? constant(index) : nullptr;
  for (std::size_t i = 0; word != nullptr && i < words.size(); ++i)
    if (equalIgnoringCase(word->text(), words[i])) return i;
  const std::vector<std::string> known(words.begin(), words.end());
  throw Mistake(
      site.span,
      name + (word != nullptr ? " cannot take " + excerpt(word->text()) + " here"
                              : " needs a fixed word as argument " + std::to_string(index + 1)),
      "use " + listOf(known));
}

const Zone& Call::zone() {
  usesZone_ = true;
  return site.zone;
}

void Call::convert(std::size_t index, const Type& type) {
  const ExpressionPtr operand = arguments[index];
  const CallSite own{spanOf(index), site.zone};
  arguments[index] = cast(operand, type, own);
  if (operand->isConstant() && operand->type.isString() && !arguments[index]->isConstant())
    throw Mistake(own.span, excerpt(operand->value.text()) + " is no " + type.text());
}

Type Call::unify(std::size_t first, std::size_t step) {
  Type common;
  // Literals come last, since one may spell a time that another argument calls for.
  for (const bool literals : {false, true}) {
    for (std::size_t i = first; i < size(); i += step) {
      if (literals != (type(i).isString() && arguments[i]->isConstant())) continue;
      if (literals && isTimeOfCalendarOrClock(common)) continue;
      const std::optional<Type> both = commonType(common, type(i));
      if (!both) {
        throw Mistake(site.span, name + " cannot mix " + common.text() + " and " + type(i).text(),
                      "use CAST to give them one type");
      }
      common = *both;
    }
  }
  for (std::size_t i = first; i < size(); i += step) convert(i, common);
  return common;
}

ExpressionPtr Call::make(Type type, Routine routine) {
  if (usesZone_) routine.context += "AT TIME ZONE '" + site.zone.name() + '\'';
  const bool isKnown = !isVolatile && std::ranges::all_of(arguments, &Expression::isConstant);
  auto call = std::make_shared<const Expression>(
      Expression{.kind = Expression::Kind::Call,
                 .type = std::move(type),
                 .span = site.span,
                 .name = name,
                 .arguments = std::move(arguments),
                 .routine = std::make_shared<const Routine>(std::move(routine)),
                 .isVolatile = isVolatile,
                 .mayFail = mayFail});
  if (!isKnown) return call;
  try {
    Value value;
    Calculation({}, {}, {call}).runOne(nullptr, 0, nullptr, &value);
    // It keeps the name, by which other functions know an argument that is JSON or a ROW(...).
    return std::make_shared<const Expression>(
        Expression{.type = call->type, .span = site.span, .value = std::move(value), .name = name});
  } catch (const DataError&) {
    // It may stand in a branch that no row takes.
    auto failing = std::make_shared<Expression>(*call);
    failing->mayFail = true;
    return failing;
  }
}

ExpressionPtr Call::strict(Type type, Routine::Scalar scalar) {
  return make(std::move(type), {.scalar = std::move(scalar)});
}

ExpressionPtr Call::eager(Type type, Routine::Scalar scalar) {
  return make(std::move(type), {.flow = Routine::Flow::Eager, .scalar = std::move(scalar)});
}

void Call::refuse(const std::string& fix) const {
  std::vector<std::string> types;
  for (const ExpressionPtr& argument : arguments) types.push_back(argument->type.text());
  throw Mistake(site.span,
                (isLetter(name.front()) ? name : quote(name)) +
                    (types.empty() ? " needs arguments" : " cannot take " + listOf(types, "and")),
                fix);
}

void checkResultSize(Int128 bytes) {
  if (bytes > Int128{resultBytesMax})
    throw Failure("the result would be larger than the limit of 64 MiB");
}

void overflow(std::string_view type) {
  throw Failure("overflow: the result does not fit " + std::string(type));
}

void overflow(Type::Kind kind, int precision, int scale) {
  overflow(Type(kind, precision, scale).text());
}

}  // namespace weir::sql
