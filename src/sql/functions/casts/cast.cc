// CAST and TRY_CAST.

#include <utility>

#include "io/text/ascii.h"
#include "sql/eval/value_text.h"
#include "sql/functions/call.h"
#include "sql/functions/casts/conversion.h"
#include "sql/functions/casts/number_cast.h"

namespace weir::sql {
namespace {

/// What a cast does with a value that it cannot convert.
struct FaultHandler {
  void operator()(Fault fault, const Value& value, Value& result) const {
    if (tries) return result.setNull();
    std::string text = textOf(value, from);
    if (from.isString() || from.isNested()) text = excerpt(text);
    if (fault == Fault::Overflow) throw Failure("overflow: " + text + " does not fit " + to.text());
    throw Failure(text + " is no " + to.text() + "; TRY_CAST would give NULL for it");
  }

  Type from, to;
  bool tries;
};

std::string adviceOnCast(const Type& from, const Type& to) {
  if (from.isNumber() && (to.isTimestamp() || to.is(Type::Date)))
    return "use TO_TIMESTAMP_LTZ(n, 0) for seconds since 1970, or TO_TIMESTAMP_LTZ(n, 3) for "
           "milliseconds";
  if (from.isTimestamp() && to.isNumber())
    return "use EXTRACT(EPOCH FROM t) for seconds since 1970";
  if (from.is(Type::Array) && !to.isNested()) return "take one element, as in a[1]";
  return {};
}

}  // namespace

ExpressionPtr cast(ExpressionPtr operand, const Type& type, const CallSite& site, bool tries) {
  if (operand->type == type) return operand;
  const Type from = operand->type;
  std::optional<Conversion> conversion = conversionOf(from, type, site.zone);
  if (!conversion) {
    throw Mistake(site.span, "there is no cast from " + from.text() + " to " + type.text(),
                  adviceOnCast(from, type));
  }
  Call call(tries ? "TRY_CAST" : "CAST", {std::move(operand)}, site);
  if (!conversion->convert) return call.make(type, {.flow = Routine::Flow::Identity});
  call.mayFail = conversion->mayFail && !tries;
  if (conversion->usesZone) call.zone();

  const auto routineOf = [handler = std::make_shared<const FaultHandler>(
                              FaultHandler{from, type, tries})](const auto& convert) {
    return unaryRoutine([handler, convert](const Value& value, Value& result) {
      if (const Fault fault = convert(value, result); fault != Fault::None) [[unlikely]]
        (*handler)(fault, value, result);
    });
  };
  return call.make(type, from.isNumber() && type.isNumber() ? routineOf(NumberCast(from, type))
                                                            : routineOf(conversion->convert));
}

std::string textOf(const Value& value, const Type& type, const Zone& zone) {
  std::string text;
  appendText(value, type, zone, text);
  return text;
}

}  // namespace weir::sql
