#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/key_table.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/partition.h"
#include "weir/window/detail/timer_wheel.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// The partition for sessions that fire once, when the watermark reaches their last instant.
/// A key's latest session lies in the key's slot, so a tuple touches one place in memory, and a key
/// has one alarm, which is not moved as its sessions grow but set again when it rings.
template <class T, class KeyOf, class Assigner, class Aggregate>
class SessionWindows : public WithoutClock {
 public:
  using Tuple = T;
  using Key = KeyFrom<KeyOf, T>;
  using Value = ResultOf<Aggregate>;

  SessionWindows(Assigner assigner, KeyOf keyOf, Aggregate aggregate, KeyShare share)
      : assigner_(std::move(assigner)),
        keyOf_(std::move(keyOf)),
        aggregate_(std::move(aggregate)),
        share_(share) {}

  template <class Out>
  void insert(const Batch<T>& batch, Out& out) {
    for (std::size_t i = 0; i < batch.size(); ++i, ++arrivals_) {
      if (i + prefetchDistance < batch.size())
        keys_.prefetch(std::invoke(keyOf_, batch[i + prefetchDistance]));
      advance(batch.timeline.watermarkAt(i), out);
      const auto& key = std::invoke(keyOf_, batch[i]);
      if (share_.count > 1 && !share_.owns(hashKey(key))) continue;
      if (!add(key, batch[i], assigner_.windowOf(batch[i], batch.timeline.times[i]))) out.late(i);
    }
    advance(batch.timeline.after, out);
  }

  template <class Out>
  void advance(Timestamp watermark, Out& out) {
    watermark_ = std::max(watermark_, watermark);
    if (watermark >= deadline_) [[unlikely]] {
      ring(out);
    }
  }

  std::size_t openCount() const { return keys_.size(); }
  Timestamp nextDue() const { return deadline_; }

  std::string describe() const { return assigner_.describe(); }

  void save(Checkpoint& checkpoint) const {
    checkpoint << watermark_ << arrivals_ << keys_.size();
    const SessionList none;
    keys_.forEach([&](const Key& key, const Open& open) {
      detail::save(checkpoint, key, open.latest, open.earlier ? *open.earlier : none);
    });
  }

  void absorb(Checkpoint& checkpoint) {
    checkpoint >> watermark_ >> arrivals_;
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      Key key{};
      Open open;
      load(checkpoint, key, open.latest, earlierOf(open));
      releaseIfEmpty(open);
      if (share_.owns(hashKey(key))) setAlarm(key, keys_[key] = std::move(open));
    }
  }

 private:
  struct Session {
    Window window;
    /// The arrival of the tuple that gave the window its bounds. It orders tied results.
    Arrival birth = 0;
    typename Aggregate::State state{};
    friend WEIR_FIELDS(Session, window, birth, state);
  };
  using SessionList = std::vector<Session>;

  struct Open {
    Session latest;
    /// In order of time; null if there are none.
    std::unique_ptr<SessionList> earlier;
    /// An alarm for any other time has been superseded.
    Timestamp alarm;

    Session& earliest() { return earlier ? earlier->front() : latest; }
  };

  struct Alarm {
    Timestamp time;
    Arrival birth;
    Key key;
    bool reviewed = false;

    bool operator<(const Alarm& other) const {
      return std::tie(time, birth) < std::tie(other.time, other.birth);
    }
  };

  static constexpr std::size_t prefetchDistance = 16;

  /// False if the tuple is late.
  [[gnu::always_inline]] bool add(const auto& key, const T& tuple, Window own) {
    Open* open = keys_.find(key);
    if (open != nullptr && own.start <= open->latest.window.end &&
        own.start >= open->latest.window.start) [[likely]] {
      Session& session = open->latest;
      // Whether a tuple extends its session is unpredictable, so this has no branch.
      const Arrival extends = -static_cast<Arrival>(own.end > session.window.end);
      session.birth = std::max(session.birth, arrivals_ & extends);
      session.window.end = std::max(session.window.end, own.end);
      addTo(aggregate_, session.state, tuple, arrivals_);
      return true;
    }
    return addSlowly(key, open, tuple, own);
  }

  [[gnu::noinline]] bool addSlowly(const auto& key, Open* open, const T& tuple, Window own) {
    Session* session = nullptr;
    if (open == nullptr) {
      if (own.last() <= watermark_) return false;
      open = &keys_[key];
      session = &(open->latest = {own, arrivals_});
      setAlarm(key, *open);
    } else if (own.start > open->latest.window.end) {
      earlierOf(*open).push_back(std::exchange(open->latest, {own, arrivals_}));
      session = &open->latest;
    } else {
      session = join(*open, own);
      if (session == nullptr) return false;
      if (open->earliest().window.last() < open->alarm) setAlarm(key, *open);
    }
    addTo(aggregate_, session->state, tuple, arrivals_);
    return true;
  }

  /// Merges a tuple's window into a key's sessions. Null if it meets none and has expired.
  Session* join(Open& open, Window own) {
    SessionList& all = earlierOf(open);
    all.push_back(std::move(open.latest));
    auto first = std::partition_point(all.begin(), all.end(),
                                      [&](const Session& s) { return s.window.end < own.start; });
    auto end = first;
    while (end != all.end() && end->window.start <= own.end) ++end;
    const bool late = first == end && own.last() <= watermark_;
    if (first != end) {
      const Window cover{std::min(own.start, first->window.start),
                         std::max(own.end, (end - 1)->window.end)};
      if (std::exchange(first->window, cover) != cover) first->birth = arrivals_;
      for (auto other = first + 1; other != end; ++other)
        aggregate_.merge(first->state, other->state);
      all.erase(first + 1, end);
    } else if (!late) {
      first = all.insert(first, {own, arrivals_});
    }
    Session* joined = late ? nullptr : first + 1 == all.end() ? &open.latest : &*first;
    open.latest = std::move(all.back());
    all.pop_back();
    releaseIfEmpty(open);
    return joined;
  }

  SessionList& earlierOf(Open& open) {
    if (!open.earlier) {
      if (spare_.empty()) spare_.push_back(std::make_unique<SessionList>());
      open.earlier = std::move(spare_.back());
      spare_.pop_back();
    }
    return *open.earlier;
  }

  void releaseIfEmpty(Open& open) {
    if (open.earlier->empty()) spare_.push_back(std::move(open.earlier));
  }

  void setAlarm(const auto& key, Open& open) {
    const Session& session = open.earliest();
    open.alarm = session.window.last();
    deadline_ = std::min(deadline_, open.alarm);
    alarms_.push({open.alarm, session.birth, Key(key)});
  }

  /// Puts off, once each, the alarms of sessions that have grown. Most have.
  void review(std::vector<Alarm>& alarms) {
    for (std::size_t i = 0; i < alarms.size(); ++i) {
      if (i + prefetchDistance < alarms.size()) keys_.prefetch(alarms[i + prefetchDistance].key);
      Alarm& alarm = alarms[i];
      Open* open = alarm.reviewed ? nullptr : keys_.find(alarm.key);
      if (open == nullptr || open->alarm != alarm.time) continue;
      const Session& session = open->earliest();
      alarm.reviewed = session.window.last() == alarm.time;
      open->alarm = alarm.time = session.window.last();
      alarm.birth = session.birth;
    }
  }

  template <class Out>
  [[gnu::noinline]] void ring(Out& out) {
    while (alarms_.peek(watermark_, [this](auto& alarms) { review(alarms); }) != nullptr) {
      const Alarm alarm = alarms_.pop();
      Open* open = keys_.find(alarm.key);
      if (open == nullptr || open->alarm != alarm.time) continue;
      Session& session = open->earliest();
      if (session.window.last() == alarm.time && session.birth == alarm.birth) {
        out.result({session.window, alarm.key, aggregate_.result(session.state)},
                   {0, alarm.time, alarm.birth, saturatingAdd(session.window.end, -2 * tick)});
        if (!open->earlier) {
          keys_.erase(alarm.key);
          continue;
        }
        open->earlier->erase(open->earlier->begin());
        releaseIfEmpty(*open);
      }
      setAlarm(alarm.key, *open);
    }
    deadline_ = alarms_.earliest();
  }

  Assigner assigner_;
  KeyOf keyOf_;
  Aggregate aggregate_;
  KeyShare share_;

  KeyIndex<Key, Open> keys_;
  TimerWheel<Alarm> alarms_;
  Timestamp watermark_ = minTime, deadline_ = maxTime;
  Arrival arrivals_ = 0;
  std::vector<std::unique_ptr<SessionList>> spare_;
};

}  // namespace weir::detail
