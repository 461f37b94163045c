// Holds the rows of each key for its search, and tells that when time is up.

#include <algorithm>
#include <memory>
#include <utility>

#include "operators/pattern/search.h"

namespace weir {
namespace detail::pattern {
namespace {

/// A key's one timer fires before any row that is too late for its oldest. So all the rows that it
/// holds are within the time limit of each other.
class MatchLogic final : public KeyedLogic {
 public:
  MatchLogic(PatternSpec pattern, MatchSpec::Measure measure, MatchSpec::Measure timedOut)
      : plan_(std::move(pattern)), measure_(std::move(measure)), timedOut_(std::move(timedOut)) {}

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& own = key.state<KeyRows>();
    if (!plan_.tieOrder && own.rows.empty() && !Search(plan_, key, tuple, key.time()).mayStart())
      return;
    own.rows.push({key.time(), key.rows().pack<0>(tuple)});
    if (plan_.tieOrder) {
      ++own.waiting;
    } else {
      decide(key, tuple, key.time(), minTime);
    }
    checkHeld(own);
    wait(key);
  }

  void onTimer(KeyContext& key) const override {
    auto& own = key.state<KeyRows>();
    if (own.waiting > 0) {
      orderTies(key);
      decide(key, nullptr, key.time(), minTime);
    }
    while (plan_.within && !own.rows.empty()) {
      const Timestamp last = lastInstant(own.rows[0]);
      if (last > key.time() && !key.inputEnded()) break;
      decide(key, nullptr, last + tick, own.rows[0].time);
    }
    wait(key);
  }

  void onExpiry(KeyContext& key) const override { decide(key, nullptr, key.time(), maxTime); }
  void onEnd(KeyContext& key) const override { decide(key, nullptr, key.time(), maxTime); }

 private:
  /// Submits, with the time `now`, all that the key's rows decide. No more rows will come for the
  /// attempts that start at or before `closed`.
  void decide(KeyContext& key, const void* newest, Timestamp now, Timestamp closed) const {
    using enum Search::Outcome;
    const auto& rows = key.state<KeyRows>().rows;
    for (Search search(plan_, key, newest, now); search.hasRows();) {
      const Search::Outcome outcome = search.run(rows[0].time <= closed);
      if (outcome == Undecided) return;
      if (outcome == Matched)
        key.submit(now, ChangeKind::Insert, [&](void* result) { measure_(result, search); });
      if (outcome == TimedOut && timedOut_) timedOut_(key.addResult(1, now), search);
      search.moveOn(outcome);
    }
  }

  void wait(KeyContext& key) const {
    const auto& own = key.state<KeyRows>();
    if (own.rows.empty()) return key.clear();
    key.cancelTimers();
    if (own.waiting > 0) {
      key.setTimer(key.time());
    } else if (plan_.within) {
      key.setTimer(lastInstant(own.rows[0]));
    }
  }

  /// The latest time of any row in a match that starts with this one.
  Timestamp lastInstant(const HeldRow& start) const {
    return saturatingAdd(start.time, *plan_.within) - tick;
  }

  void orderTies(KeyContext& key) const {
    auto& own = key.state<KeyRows>();
    checkLoaded(own.waiting <= own.rows.size());
    const std::span ties(own.rows.end() - std::exchange(own.waiting, 0), own.rows.end());
    if (ties.size() == 1) return;
    std::vector<std::pair<std::string, PackedRow<0>>> ordered(ties.size());
    for (std::size_t i = 0; i < ties.size(); ++i) {
      plan_.tieOrder->write(key.rows().unpack(ties[i].row), ordered[i].first);
      ordered[i].second = std::move(ties[i].row);
    }
    std::ranges::stable_sort(ordered, {}, [](const auto& each) -> auto& { return each.first; });
    for (std::size_t i = 0; i < ties.size(); ++i) ties[i].row = std::move(ordered[i].second);
  }

  void checkHeld(const KeyRows& own) const {
    if (own.rows.size() <= plan_.limits.rowsMax) return;
    throw DataError("a partial match of \"" + plan_.text() + "\" holds more than " +
                    std::to_string(plan_.limits.rowsMax) + " rows of one key: give the pattern a " +
                    (plan_.within ? "shorter " : "") + "time limit, or raise rowsMax");
  }

  Plan plan_;
  MatchSpec::Measure measure_, timedOut_;
};

std::string describePattern(const PatternSpec& pattern) {
  std::string text = "matches of " + pattern.text();
  if (pattern.within) text += " within " + toString(*pattern.within);
  if (pattern.skip == AfterMatch::ToNextRow) text += ", then the next row";
  if (pattern.skip == AfterMatch::ToFirst) text += ", then the first " + pattern.skipTarget;
  if (pattern.skip == AfterMatch::ToLast) text += ", then the last " + pattern.skipTarget;
  return pattern.tieOrder ? text + ", with ties " + pattern.tieOrder->describe() : text;
}

}  // namespace
}  // namespace detail::pattern

KeyedDefinition defineMatch(MatchSpec spec) {
  using namespace detail::pattern;
  const bool hasLimit = spec.pattern.within.has_value();
  const bool hasTimers = hasLimit || spec.pattern.tieOrder;
  std::string description = describePattern(spec.pattern);
  return {.logic = std::make_shared<const MatchLogic>(
              std::move(spec.pattern), std::move(spec.measure), std::move(spec.timedOut)),
          .keys = std::move(spec.keys),
          .state = StateType::of(KeyRows(), spec.rows),
          .options = {.expiry = spec.expiry},
          .description = std::move(description),
          .inputs = {{.needsEventTime = hasTimers, .changes = InputChanges::Refused}},
          .atEnd = hasLimit ? KeyedDefinition::AtEnd::Nothing : KeyedDefinition::AtEnd::EachKey,
          .timerSubject = "row or partial match that waits"};
}

}  // namespace weir
