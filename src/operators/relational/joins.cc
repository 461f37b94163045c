#include <algorithm>
#include <array>

#include "operators/relational/join_logic.h"

namespace weir {
namespace detail {

bool JoinLogic::passesNullKey(const void* tuple, KeyContext& key, Timestamp time) const {
  if (!key.keyBytes().empty()) return false;
  if (standsAlone(key.port(), false)) submit(key, time, key.kind(), key.port(), tuple);
  return true;
}

void JoinLogic::wakeAt(KeyContext& key, Timestamp time) {
  key.cancelTimers();
  if (time != maxTime) key.setTimer(time);
}

void JoinLogic::wakeAgainAt(KeyContext& key, Timestamp time) {
  const Timestamp reached = std::max(key.watermarkOf(0), key.watermarkOf(1));
  wakeAt(key, std::max(time, saturatingAdd(reached, tick)));
}

namespace {

std::string describeScope(const JoinSpec& spec) {
  const auto& [lower, upper, windows] = spec.bounds;
  switch (spec.scope) {
    case JoinScope::Interval:
      return "between " + toString(lower) + " and " + toString(upper);
    case JoinScope::Window:
      return "in " + windows.value().describe();
    case JoinScope::AsOf:
      return lower == Duration::min() ? "as of a time" : "as of a time, within " + toString(-lower);
    case JoinScope::Lookup:
      return "with a table that is loaded first";
    default:
      return "of two tables";
  }
}

}  // namespace
}  // namespace detail

JoinRule<JoinScope::Interval> between(Duration lower, Duration upper) {
  constexpr Duration boundMax = std::chrono::years(100);
  if (lower > upper) {
    throw UsageError("a join's lower bound (" + toString(lower) + ") is above its upper (" +
                     toString(upper) + ')');
  }
  if (lower < -boundMax || upper > boundMax)
    throw UsageError("a join's bounds must be within 100 years: anyTime has none");
  return {{lower, upper}};
}

JoinRule<JoinScope::Window> sameWindow(const TimeWindows& windows) {
  if (windows[0].end != windows[1].start)
    throw UsageError("a join's windows must be back to back, unlike " + windows.describe());
  return {{Duration{}, Duration{}, windows}};
}

JoinRule<JoinScope::AsOf> asOf(Duration within) {
  if (within < Duration{})
    throw UsageError("an as-of join cannot look back by " + toString(within));
  return {{within == Duration::max() ? Duration::min() : -within, {}}};
}

KeyedDefinition defineJoin(JoinSpec spec) {
  constexpr std::array kinds{"an inner", "a left", "a right", "a full", "a semi", "an anti"};
  const bool probes = spec.scope == JoinScope::AsOf || spec.scope == JoinScope::Lookup;
  KeyedDefinition definition{.keys = spec.keys,
                             .options = {.arrivalOrder = true, .expiry = spec.expiry},
                             .description = kinds[static_cast<std::size_t>(spec.kind)] +
                                            (" join " + detail::describeScope(spec))};
  definition.takesLate = spec.takesLate;
  if (probes && (spec.kind == JoinKind::Right || spec.kind == JoinKind::Full))
    throw UsageError(definition.description + " has no meaning: only left rows look for partners");
  if (spec.expiry && spec.scope != JoinScope::AnyTime)
    throw UsageError(definition.description + " takes no expiry: only a join of two tables does");
  if (spec.scope == JoinScope::AsOf) {
    detail::defineAsOfJoin(std::move(spec), definition);
  } else if (spec.scope == JoinScope::Interval || spec.scope == JoinScope::Window) {
    detail::defineTimeJoin(std::move(spec), definition);
  } else {
    detail::defineTableJoin(std::move(spec), definition);
  }
  return definition;
}

}  // namespace weir
