#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/key_table.h"
#include "weir/window/assigners.h"
#include "weir/window/detail/format_one.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/pane_alarms.h"
#include "weir/window/detail/shard.h"
#include "weir/window/detail/windows_at.h"
#include "weir/window/triggers.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The shard that follows the rules one tuple and one window at a time, for any trigger,
/// evictor and allowed lateness. One key's share of one window is a *pane*.
template <class T, class KeyOf, class Assigner, class OwnTrigger, class Contents>
class TriggeredWindows final : public WindowState {
 public:
  using Tuple = T;
  using Trigger = OwnTrigger;
  using Key = KeyFrom<KeyOf, T>;
  using Value = ResultOf<decltype(Contents::aggregate)>;
  static constexpr bool firesOnlyAtEnds = std::is_same_v<Trigger, EventTimeTrigger>;
  static constexpr bool firesInSteps = false, usesClock = true;

  /// The state of a pane's entry.
  struct PaneState {
    typename Contents::Data data{};
    typename Trigger::State trigger{};
    WindowTimers timers;
    std::int64_t firings = 0;
    /// How many tuples have come since its last result.
    std::int64_t fresh = 0;
    friend WEIR_FIELDS(PaneState, data, trigger, timers, firings, fresh);
  };

  TriggeredWindows(Assigner assigner, KeyOf keyOf, Trigger trigger, Contents contents,
                   Duration lateness, bool flushes)
      : assigner_(std::move(assigner)),
        keyOf_(std::move(keyOf)),
        trigger_(std::move(trigger)),
        contents_(std::move(contents)),
        lateness_(lateness),
        flushes_(flushes) {}

  template <class Out>
  void insert(const Batch<T>& batch, OwnTuples own, Out& out) {
    const Arrival first = arrivals_;
    const std::size_t count = own.areAll() ? batch.size() : own.indexes.size();
    for (std::size_t next = 0; next < count; ++next, ++arrivals_) {
      const std::size_t i = own.areAll() ? next : own.indexes[next];
      if (arrivals_ != first + i) passOver(batch.timeline, first, i, out);
      advance(batch.timeline.watermarkAt(i), out);
      const auto& key = std::invoke(keyOf_, batch[i]);
      const std::uint64_t hash = merging ? 0 : own.areAll() ? hashKey(key) : own.hashes[i];
      const Timestamp time = batch.timeline.times[i];
      if (!assign(key, hash, batch[i], time, out) && saturatingAdd(time, lateness_) <= watermark_) {
        out.late(i);
      }
    }
    if (arrivals_ != first + batch.size()) passOver(batch.timeline, first, batch.size(), out);
    advance(batch.timeline.after, out);
  }

  template <class Out>
  void advanceClock(Timestamp now, Out& out) {
    now_ = std::max(now_, now);
    ring(clockAlarms_, now_, watermark_, out);
  }

  Timestamp nextTimer() const override { return clockAlarms_.earliest(); }
  std::size_t openCount() const override { return panes_.size() - spare_.size(); }
  Timestamp nextDue() const override { return eventAlarms_.earliest(); }

  const KeyOf& keyOf() const { return keyOf_; }
  std::string describe() const override { return describeWith(trigger_.describe()); }
  std::string describeEarlier() const override {
    if constexpr (requires { typename Trigger::EarlierState; })
      return describeWith(trigger_.describeEarlier());
    return {};
  }

  WindowTypes types() const override {
    WindowTypes types = WindowTypes::forKey<Key>();
    types.states[WindowEntry::Pane] =
        WindowTypes::of<PaneState>(format_one::readPane<TriggeredWindows, State>);
    return types;
  }

  WindowProgress progress() const override { return {watermark_, arrivals_}; }

  void forEachEntry(const WindowEntry::Visit& visit) override {
    for (Pane& pane : panes_) {
      PaneState& state = pane;
      if (pane.live) visit({WindowEntry::Pane, &pane.key, &state, pane.window, pane.birth});
    }
  }

  void resumeAt(const WindowProgress& progress) override {
    watermark_ = progress.watermark;
    arrivals_ = progress.arrivals;
  }

  void adopt(const WindowEntry& entry) override {
    auto&& state = entry.takeState<PaneState>();
    checkLoaded(entry.window.start < entry.window.end && state.timers.event.isSound() &&
                state.timers.processing.isSound());
    checkLoadedCount(state.fresh);
    checkLoadedCount(state.firings);
    const PaneId id = findOrOpen(entry.keyAs<Key>(), entry.window);
    Pane& pane = panes_[id];
    checkLoaded(!pane.alarmFor(Cleanup));
    if constexpr (merging) checkLoaded(standsApart(pane));
    static_cast<PaneState&>(pane) = std::move(state);
    pane.birth = entry.birth;
    setAlarms(id);
  }

  /// For state that lacks `fresh`. Where the trigger's state does not tell, no tuple is lost by
  /// assuming one.
  static std::int64_t estimateFresh(const PaneState& pane, bool hasEnded) {
    if constexpr (std::is_same_v<Trigger, CountTrigger>) return pane.trigger;
    return !Contents::empty(pane.data) && !(firesOnlyAtEnds && hasEnded && pane.firings > 0);
  }

 private:
  using PaneId = std::uint32_t;
  using State = typename Trigger::State;
  static constexpr bool merging = isInstance<Assigner, Sessions>;

  using enum Deadline;

  struct Pane : PaneState {
    Key key{};
    Window window;
    /// The arrival of the tuple that gave the window its bounds. It orders tied timers.
    Arrival birth = 0;

    /// The time of the alarm that is set for each deadline. When a deadline moves later the alarm
    /// stays, and is set again when it rings.
    std::array<std::optional<Timestamp>, 3> alarms;
    std::optional<Timestamp>& alarmFor(Deadline deadline) {
      return alarms[static_cast<std::size_t>(deadline)];
    }
    /// Tells this pane from earlier ones in the same place.
    std::uint32_t serial = 0;
    bool live = false;
  };

  /// Where the results of a hook stand, and the watermark ahead of them.
  struct Turn {
    ResultRank rank;
    Timestamp watermark;
  };

  std::string describeWith(const std::string& trigger) const {
    return assigner_.describe() + " with " + trigger + contents_.describe() +
           " and a lateness of " + toString(lateness_);
  }

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    if (watermark <= watermark_) return;
    const Timestamp before = std::exchange(watermark_, watermark);
    if (eventAlarms_.earliest() <= watermark) ring(eventAlarms_, watermark, before, out);
  }

  /// Takes the watermarks of other shards' tuples, up to the index `end`. An alarm must ring at the
  /// very tuple at which it would in a lone shard.
  template <class Out>
  [[gnu::noinline]] void passOver(const Timeline& timeline, Arrival first, std::size_t end,
                                  Out& out) {
    if (timeline.watermarkAt(end - 1) < eventAlarms_.earliest()) arrivals_ = first + end - 1;
    for (; arrivals_ != first + end; ++arrivals_)
      advance(timeline.watermarkAt(arrivals_ - first), out);
  }

  /// Returns whether any window took the tuple.
  template <class Out>
  bool assign(const auto& key, std::uint64_t hash, const T& tuple, Timestamp time, Out& out) {
    bool taken = false;
    const auto add = [&](PaneId id) {
      Pane& pane = panes_[id];
      contents_.add(pane.data, tuple, time, arrivals_);
      ++pane.fresh;
      auto context = contextOf(pane);
      const Turn turn{{step() + 1}, watermark_};
      act(trigger_.onElement(tuple, time, pane.window, context), pane, timingNow(pane), turn, out);
      if (pane.timers.takeNews() || merging || !pane.alarmFor(Cleanup)) setAlarms(id);
      taken = true;
    };
    if constexpr (merging) {
      if (const auto id = sessionFor(key, assigner_.windowOf(tuple, time))) add(*id);
    } else if constexpr (std::is_same_v<Assigner, GlobalWindow>) {
      if (!expired(GlobalWindow::bounds)) add(paneFor(key, hash, GlobalWindow::bounds));
    } else {
      for (const Window& window : windowsAt_(assigner_, time)) {
        if (!expired(window)) add(paneFor(key, hash, window));
      }
    }
    return taken;
  }

  Timestamp cleanupTime(Window window) const { return saturatingAdd(window.last(), lateness_); }
  bool expired(Window window) const { return cleanupTime(window) <= watermark_; }

  /// The bound that a window shares with no other of its key.
  Timestamp ownBoundOf(const Window& window) const {
    if constexpr (std::is_same_v<Assigner, TimeWindows>) {
      if (assigner_.cumulates()) return window.end;
    }
    return window.start;
  }

  /// The first of a key's panes whose window is not before this one.
  auto placeOf(std::vector<PaneId>& ids, Window window) const {
    return std::partition_point(ids.begin(), ids.end(),
                                [&](PaneId id) { return panes_[id].window < window; });
  }

  /// Whether a session touches no other of its key.
  bool standsApart(const Pane& pane) {
    std::vector<PaneId>& ids = *panesByKey_.find(pane.key);
    const auto place = placeOf(ids, pane.window);
    return (place == ids.begin() || panes_[*(place - 1)].window.end < pane.window.start) &&
           (place + 1 == ids.end() || pane.window.end < panes_[*(place + 1)].window.start);
  }

  [[gnu::always_inline]] PaneId paneFor(const auto& key, std::uint64_t keyHash,
                                        const Window& window) {
    const std::uint64_t hash = keyHash + hashKey(ownBoundOf(window));
    const PaneId guess = guesses_[hash & (guesses_.size() - 1)];
    if (guess < panes_.size()) [[likely]] {
      const Pane& pane = panes_[guess];
      if (pane.live && pane.window == window && sameKey(pane.key, key)) [[likely]] {
        return guess;
      }
    }
    constexpr std::size_t guessesPerPane = 16, guessesMax = 1 << 20;
    if (guesses_.size() < std::min(guessesPerPane * panes_.size(), guessesMax))
      guesses_.resize(2 * guesses_.size());
    return guesses_[hash & (guesses_.size() - 1)] = findOrOpen(key, window);
  }

  [[gnu::noinline]] PaneId findOrOpen(const auto& key, const Window& window) {
    std::vector<PaneId>& ids = panesByKey_[key];
    const auto place = placeOf(ids, window);
    if (place != ids.end() && panes_[*place].window == window) return *place;
    if (spare_.empty()) {
      spare_.push_back(static_cast<PaneId>(panes_.size()));
      panes_.emplace_back();
    }
    const PaneId id = spare_.back();
    spare_.pop_back();
    ids.insert(place, id);
    Pane& pane = panes_[id];
    pane.key = key;
    pane.window = window;
    pane.birth = arrivals_;
    pane.live = true;
    return id;
  }

  /// The session that a tuple with this window of its own belongs to, unless that has expired.
  std::optional<PaneId> sessionFor(const auto& key, Window own) {
    if (std::vector<PaneId>* ids = panesByKey_.find(key)) {
      const auto first = std::partition_point(
          ids->begin(), ids->end(), [&](PaneId id) { return panes_[id].window.end < own.start; });
      auto end = first;
      while (end != ids->end() && panes_[*end].window.start <= own.end) ++end;
      if (first != end) {
        const Window cover{std::min(own.start, panes_[*first].window.start),
                           std::max(own.end, panes_[*(end - 1)].window.end)};
        const PaneId survivor = *first;
        if (cover != panes_[survivor].window) merge({first, end}, cover);
        ids->erase(first + 1, end);
        return survivor;
      }
    }
    if (expired(own)) return std::nullopt;
    return findOrOpen(key, own);
  }

  /// The first pane takes the place of them all.
  void merge(std::span<const PaneId> ids, Window cover) {
    const auto states =
        absorbed_.assign(ids.size(), [&](std::size_t i) { return panes_[ids[i]].trigger; });
    State state{};
    spareTimers_.event.clear();
    spareTimers_.processing.clear();
    TriggerContext<State> merged(state, {&spareTimers_, watermark_, now_});
    trigger_.onMerge(cover, states, merged);

    Pane& survivor = panes_[ids.front()];
    for (const PaneId id : ids) {
      auto context = contextOf(panes_[id]);
      trigger_.clear(panes_[id].window, context);
      if (id == ids.front()) continue;
      contents_.merge(survivor.data, std::move(panes_[id].data));
      survivor.firings += panes_[id].firings;
      survivor.fresh += panes_[id].fresh;
      release(id);
    }
    survivor.window = cover;
    survivor.birth = arrivals_;
    survivor.trigger = std::move(state);
    std::swap(survivor.timers, spareTimers_);
  }

  void release(PaneId id) {
    Pane& pane = panes_[id];
    pane.data = {};
    pane.trigger = {};
    pane.timers.event.clear();
    pane.timers.processing.clear();
    pane.firings = pane.fresh = 0;
    pane.alarms = {};
    pane.live = false;
    ++pane.serial;
    spare_.push_back(id);
  }

  TriggerContext<State> contextOf(Pane& pane, TimerOwners due = 0) const {
    return {pane.trigger,
            {.timers = &pane.timers, .watermark = watermark_, .now = now_, .due = due}};
  }

  Timing timingNow(const Pane& pane) const {
    return pane.window.last() <= watermark_ ? Timing::Late : Timing::Early;
  }

  /// Even for a rise of the watermark, odd for the tuple after it.
  std::int64_t step() const { return static_cast<std::int64_t>(2 * arrivals_); }

  template <class Out>
  void act(TriggerResult result, Pane& pane, Timing timing, const Turn& turn, Out& out) {
    if (fires(result)) emit(pane, timing, false, turn, out);
    if (!purges(result)) return;
    contents_.clear(pane.data);
    out.unflushed(std::exchange(pane.fresh, 0));
  }

  template <class Out>
  void emit(Pane& pane, Timing timing, bool isFinal, const Turn& turn, Out& out) {
    if (contents_.empty(pane.data)) return;
    out.result({pane.window, pane.key, contents_.result(pane.data, pane.window), timing, isFinal,
                pane.firings++},
               turn.rank, turn.watermark);
    pane.fresh = 0;
    auto context = contextOf(pane);
    trigger_.onFire(pane.window, context);
  }

  std::optional<Timestamp> timeOf(const Pane& pane, Deadline deadline) const {
    if (deadline == Cleanup) return cleanupTime(pane.window);
    const TimerSet& timers = deadline == EventTimer ? pane.timers.event : pane.timers.processing;
    if (timers.empty() ||
        (deadline == EventTimer && timers.earliest() >= cleanupTime(pane.window))) {
      return std::nullopt;
    }
    return timers.earliest();
  }

  void setAlarms(PaneId id) {
    Pane& pane = panes_[id];
    for (const Deadline deadline : {EventTimer, Cleanup, ProcessingTimer}) {
      const std::optional<Timestamp> time = timeOf(pane, deadline);
      std::optional<Timestamp>& alarm = pane.alarmFor(deadline);
      if (!time || (alarm && *alarm <= *time)) continue;
      alarm = time;
      (deadline == ProcessingTimer ? clockAlarms_ : eventAlarms_)
          .push({*time, pane.birth, ownBoundOf(pane.window), id, pane.serial, deadline});
    }
  }

  /// Handles every alarm up to `limit`, those set meanwhile too. `before` is the watermark before.
  template <class Out>
  [[gnu::noinline]] void ring(PaneAlarms& alarms, Timestamp limit, Timestamp before, Out& out) {
    ResultRank rank{step(), INT64_MIN};
    for (PaneAlarm alarm{}; alarms.pop(limit, alarm);) {
      Pane& pane = panes_[alarm.pane];
      if (pane.serial != alarm.serial || pane.alarmFor(alarm.deadline) != alarm.time) continue;
      pane.alarmFor(alarm.deadline).reset();
      if (timeOf(pane, alarm.deadline) == alarm.time && pane.birth == alarm.birth) {
        // A timer that was set in the past follows straight on from the one that set it.
        rank = std::max(rank, ResultRank{rank.major, rankOf(alarm.time), alarm.birth});
        handle(alarm, {rank, before}, out);
      }
      if (pane.live) setAlarms(alarm.pane);
    }
  }

  template <class Out>
  void handle(const PaneAlarm& alarm, Turn turn, Out& out) {
    Pane& pane = panes_[alarm.pane];
    const Timestamp time = alarm.time, last = pane.window.last();
    constexpr TimerOwners everyone = ~TimerOwners{0};
    if (alarm.deadline == ProcessingTimer) {
      auto context = contextOf(pane, pane.timers.processing.remove(time, everyone));
      return act(trigger_.onProcessingTime(time, pane.window, context), pane, timingNow(pane), turn,
                 out);
    }
    const Timestamp reached{Duration(turn.rank.minor)};
    const bool wasComplete = last <= turn.watermark;
    const Timing timing = wasComplete || reached > last ? Timing::Late
                          : time == last                ? Timing::OnTime
                                                        : Timing::Early;
    turn.watermark =
        std::max(turn.watermark, saturatingAdd(std::min(reached, maxTime - tick), -tick));

    TimerOwners due = pane.timers.event.remove(time, everyone);
    if (alarm.deadline == Cleanup && time != maxTime) due = everyone;
    auto context = contextOf(pane, due);
    if (due != 0) act(trigger_.onEventTime(time, pane.window, context), pane, timing, turn, out);
    if (alarm.deadline != Cleanup) return;

    if (trigger_.onCleanup(pane.window, context) || (flushes_ && pane.fresh > 0)) {
      emit(pane, timing, true, turn, out);
    }
    out.unflushed(pane.fresh);
    std::vector<PaneId>& ids = *panesByKey_.find(pane.key);
    ids.erase(placeOf(ids, pane.window));
    if (ids.empty()) panesByKey_.erase(pane.key);
    release(alarm.pane);
  }

  Assigner assigner_;
  KeyOf keyOf_;
  Trigger trigger_;
  Contents contents_;
  Duration lateness_;
  /// A pane that has fresh tuples at its cleanup gives one more result, whatever the trigger says.
  bool flushes_;

  std::vector<Pane> panes_;
  std::vector<PaneId> spare_;
  /// In order of window.
  KeyTable<Key, std::vector<PaneId>> panesByKey_;
  /// By a hash of key and window, the pane last found there. It spares a search of the key's panes.
  std::vector<PaneId> guesses_ = std::vector<PaneId>(1);
  PaneAlarms eventAlarms_, clockAlarms_;
  Timestamp watermark_ = minTime, now_ = minTime;
  Arrival arrivals_ = 0;

  WindowsAt windowsAt_;
  StateList<State> absorbed_;
  WindowTimers spareTimers_;
};

}  // namespace weir::detail
