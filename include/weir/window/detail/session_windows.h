#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/detail/key_index.h"
#include "weir/window/detail/format_one.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/shard.h"
#include "weir/window/detail/timer_wheel.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The shard for sessions that fire once, when the watermark reaches their last instant.
/// A key has an entry that holds its latest session, and one alarm, which is not moved as its
/// sessions grow but set again when it rings.
template <class T, class KeyOf, class Assigner, class Aggregate>
class SessionWindows final : public WindowState {
 public:
  using Tuple = T;
  using Key = KeyFrom<KeyOf, T>;
  using Value = ResultOf<Aggregate>;
  static constexpr bool firesOnlyAtEnds = true, firesInSteps = false, usesClock = false;

  SessionWindows(Assigner assigner, KeyOf keyOf, Aggregate aggregate)
      : assigner_(std::move(assigner)),
        keyOf_(std::move(keyOf)),
        aggregate_(std::move(aggregate)) {}

  template <class Out>
  void insert(const Batch<T>& batch, OwnTuples own, Out& out) {
    if (batch.size() > 0) advance(batch.timeline.watermarkAt(0), out);
    std::array<Candidate, stride> candidates;
    const std::size_t count = own.areAll() ? batch.size() : own.indexes.size();
    for (std::size_t begin = 0; begin < count; begin += stride) {
      const std::span some(candidates.data(), std::min(stride, count - begin));
      findCandidates(batch, own, begin, some.size(), some.data());
      follow(batch, some, out);
    }
    arrivals_ += batch.size();
    advance(batch.timeline.after, out);
  }

  const KeyOf& keyOf() const { return keyOf_; }
  std::string describe() const override { return assigner_.describe(); }
  std::size_t openCount() const override { return numbers_.size(); }
  Timestamp nextDue() const override { return deadline_; }

  WindowTypes types() const override {
    WindowTypes types = WindowTypes::forKey<Key>();
    types.states[WindowEntry::Session] =
        WindowTypes::of<State>(format_one::readSessions<Key, Session>);
    return types;
  }

  WindowProgress progress() const override { return {watermark_, arrivals_}; }

  void forEachEntry(const WindowEntry::Visit& visit) override {
    for (Open& open : entries_) {
      const auto show = [&](Session& session) {
        visit({WindowEntry::Session, &open.key, &session.state, session.window, session.birth});
      };
      if (open.earlier) std::ranges::for_each(*open.earlier, show);
      if (open.isLive()) show(open.latest);
    }
  }

  void resumeAt(const WindowProgress& progress) override {
    watermark_ = progress.watermark;
    arrivals_ = progress.arrivals;
  }

  void adopt(const WindowEntry& entry) override {
    checkLoaded(minTime < entry.window.start && entry.window.start < entry.window.end);
    Session session{entry.window, entry.birth, entry.takeState<State>()};
    Number& number = numbers_.at(entry.keyAs<Key>());
    if (number != 0) {
      Open& open = entries_[number];
      checkLoaded(open.latest.window.end < session.window.start);
      earlierOf(open).push_back(std::exchange(open.latest, std::move(session)));
      return;
    }
    number = newEntry();
    entries_[number].key = entry.keyAs<Key>();
    entries_[number].latest = std::move(session);
    setAlarm(number);
  }

 private:
  using State = typename Aggregate::State;

  /// Format 1 saved these as they are.
  struct Session {
    Window window;
    /// The arrival of the tuple that gave the window its bounds. It orders tied results.
    Arrival birth = 0;
    State state{};
    friend WEIR_FIELDS(Session, window, birth, state);
  };
  using SessionList = std::vector<Session>;

  /// Of an entry, from 1.
  using Number = std::uint32_t;
  using Index = KeyIndex<Key, Number, Probing::Grouped>;

  struct alignas(64) Open {
    Key key{};
    /// While the entry is spare, no window meets it.
    Session latest{{maxTime, minTime}};
    /// In order of time; null if there are none.
    std::unique_ptr<SessionList> earlier;
    /// An alarm for any other time has been superseded.
    Timestamp alarm = minTime;

    bool isLive() const { return latest.window.end != minTime; }
    Session& earliest() { return earlier ? earlier->front() : latest; }
  };

  struct Alarm {
    Timestamp time;
    Arrival birth;
    Number number;
    bool reviewed = false;

    bool operator<(const Alarm& other) const {
      return std::tie(time, birth) < std::tie(other.time, other.birth);
    }
  };

  /// A tuple of the shard, and its key's entry as it was before the tuples ahead of it, or 0 if
  /// that was not found at a glance.
  struct Candidate {
    std::size_t index;
    Number number;
  };
  static constexpr std::size_t stride = 128;

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    watermark_ = std::max(watermark_, watermark);
    if (watermark >= deadline_) [[unlikely]] {
      ring(out);
    }
  }

  // The index and the entries both miss the cache, so each is fetched a loop before it is needed.
  [[gnu::noinline]] void findCandidates(const Batch<T>& batch, OwnTuples own, std::size_t begin,
                                        std::size_t count, Candidate* __restrict candidates) const {
    std::array<typename Index::Hint, stride> hints;
    const auto aim = [&](std::size_t i, std::size_t index, const auto& key, std::uint64_t hash)
                         __attribute__((always_inline)) {
                           hints[i] = numbers_.hint(key, hash);
                           hints[i].prefetch();
                           candidates[i].index = index;
                         };
    if (own.areAll()) {
      for (std::size_t i = 0; i < count; ++i) {
        const auto& key = std::invoke(keyOf_, batch[begin + i]);
        aim(i, begin + i, key, hashKey(key));
      }
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t index = own.indexes[begin + i];
        aim(i, index, std::invoke(keyOf_, batch[index]), own.hashes[index]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto& key = std::invoke(keyOf_, batch[candidates[i].index]);
      const auto& slot = hints[i].likeliest();
      candidates[i].number = slot.value & -Number{hints[i].confirms(slot, key)};
      __builtin_prefetch(&entries_[candidates[i].number], 1);
    }
  }

  template <class Out>
  [[gnu::noinline]] void follow(const Batch<T>& batch, std::span<const Candidate> candidates,
                                Out& out) {
    const Timeline timeline = batch.timeline;
    for (const auto [i, number] : candidates) {
      if (timeline.watermarks[i] >= deadline_) [[unlikely]] {
        advance(timeline.watermarks[i], out);
      }
      const T& tuple = batch[i];
      const auto& key = std::invoke(keyOf_, tuple);
      const Window own = assigner_.windowOf(tuple, timeline.times[i]);
      const Arrival arrival = arrivals_ + i;
      Open& open = entries_[number];
      Session& session = open.latest;
      if (sameKey(open.key, key) && own.start <= session.window.end &&
          own.start >= session.window.start) [[likely]] {
        // Whether a tuple extends its session is unpredictable, so this has no branch.
        const Arrival extends = -static_cast<Arrival>(own.end > session.window.end);
        session.birth = std::max(session.birth, arrival & extends);
        session.window.end = std::max(session.window.end, own.end);
        addTo(aggregate_, session.state, tuple, arrival);
      } else {
        watermark_ = std::max(watermark_, timeline.watermarks[i]);
        if (!addSlowly(key, number, tuple, {own, arrival})) out.late(i);
      }
    }
  }

  /// False if the tuple is late. `own` is the session that it would make alone.
  [[gnu::noinline]] bool addSlowly(const auto& key, Number number, const T& tuple, Session own) {
    const Arrival arrival = own.birth;
    if (!entries_[number].isLive() || !sameKey(entries_[number].key, key)) {
      const Number* found = numbers_.lookUp(key);
      number = found != nullptr ? *found : 0;
    }
    Open* open = &entries_[number];
    Session* session = &open->latest;
    if (number == 0) {
      if (own.window.last() <= watermark_) return false;
      number = numbers_.at(key) = newEntry();
      open = &entries_[number];
      open->key = key;
      session = &(open->latest = std::move(own));
      setAlarm(number);
    } else if (own.window.start > session->window.end) {
      earlierOf(*open).push_back(std::exchange(*session, std::move(own)));
    } else if (!open->earlier && own.window.end >= session->window.start) {
      widen(*session, own.window, arrival);
    } else {
      session = join(*open, own.window, arrival);
      if (session == nullptr) return false;
      if (open->earliest().window.last() < open->alarm) setAlarm(number);
    }
    addTo(aggregate_, session->state, tuple, arrival);
    return true;
  }

  static void widen(Session& session, Window other, Arrival arrival) {
    const Window cover{std::min(other.start, session.window.start),
                       std::max(other.end, session.window.end)};
    if (std::exchange(session.window, cover) != cover) session.birth = arrival;
  }

  Number newEntry() {
    if (spareEntries_.empty()) {
      entries_.emplace_back();
      return static_cast<Number>(entries_.size() - 1);
    }
    const Number number = spareEntries_.back();
    spareEntries_.pop_back();
    return number;
  }

  /// Merges a tuple's window into a key's sessions. Null if it meets none and has expired.
  Session* join(Open& open, Window own, Arrival arrival) {
    SessionList& all = earlierOf(open);
    all.push_back(std::move(open.latest));
    auto first = std::partition_point(all.begin(), all.end(),
                                      [&](const Session& s) { return s.window.end < own.start; });
    auto end = first;
    while (end != all.end() && end->window.start <= own.end) ++end;
    const bool late = first == end && own.last() <= watermark_;
    if (first != end) {
      widen(*first, {own.start, std::max(own.end, (end - 1)->window.end)}, arrival);
      for (auto other = first + 1; other != end; ++other)
        aggregate_.merge(first->state, other->state);
      all.erase(first + 1, end);
    } else if (!late) {
      first = all.insert(first, {own, arrival});
    }
    Session* joined = late ? nullptr : first + 1 == all.end() ? &open.latest : &*first;
    open.latest = std::move(all.back());
    all.pop_back();
    releaseIfEmpty(open);
    return joined;
  }

  SessionList& earlierOf(Open& open) {
    if (!open.earlier) {
      // Lists take turns, so each would come to need this much.
      if (spare_.empty()) spare_.emplace_back(std::make_unique<SessionList>())->reserve(3);
      open.earlier = std::move(spare_.back());
      spare_.pop_back();
    }
    return *open.earlier;
  }

  void releaseIfEmpty(Open& open) {
    if (open.earlier->empty()) spare_.push_back(std::move(open.earlier));
  }

  void setAlarm(Number number) {
    Open& open = entries_[number];
    const Session& session = open.earliest();
    open.alarm = session.window.last();
    deadline_ = std::min(deadline_, open.alarm);
    alarms_.push({open.alarm, session.birth, number});
  }

  /// Puts off, once each, the alarms of sessions that have grown. Most have.
  void review(std::vector<Alarm>& alarms) {
    for (const Alarm& alarm : alarms) __builtin_prefetch(&entries_[alarm.number], 1);
    for (Alarm& alarm : alarms) {
      Open& open = entries_[alarm.number];
      if (alarm.reviewed || open.alarm != alarm.time) continue;
      const Session& session = open.earliest();
      alarm.reviewed = session.window.last() == alarm.time;
      open.alarm = alarm.time = session.window.last();
      alarm.birth = session.birth;
      if (alarm.reviewed && !open.earlier) numbers_.hint(open.key, hashKey(open.key)).prefetch();
    }
  }

  template <class Out>
  [[gnu::noinline]] void ring(Out& out) {
    while (alarms_.peek(watermark_, [this](auto& alarms) { review(alarms); }) != nullptr) {
      const Alarm alarm = alarms_.pop();
      Open& open = entries_[alarm.number];
      if (open.alarm != alarm.time) continue;
      Session& session = open.earliest();
      if (session.window.last() == alarm.time && session.birth == alarm.birth) {
        out.result({session.window, open.key, aggregate_.result(session.state)},
                   {0, rankOf(alarm.time), alarm.birth},
                   saturatingAdd(session.window.end, -2 * tick));
        if (!open.earlier) {
          numbers_.erase(open.key);
          open = Open{};
          spareEntries_.push_back(alarm.number);
          continue;
        }
        open.earlier->erase(open.earlier->begin());
        releaseIfEmpty(open);
      }
      setAlarm(alarm.number);
    }
    deadline_ = alarms_.earliest();
  }

  Assigner assigner_;
  KeyOf keyOf_;
  Aggregate aggregate_;

  Index numbers_;
  std::vector<Open, TableAllocator<Open>> entries_ = decltype(entries_)(1);
  std::vector<Number> spareEntries_;
  TimerWheel<Alarm> alarms_;
  Timestamp watermark_ = minTime, deadline_ = maxTime;
  Arrival arrivals_ = 0;
  std::vector<std::unique_ptr<SessionList>> spare_;
};

}  // namespace weir::detail
