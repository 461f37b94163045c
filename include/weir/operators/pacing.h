#pragma once

// Operators that make tuples wait. None blocks its thread: when too many wait, the sources pause.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "weir/operators/detail/by_port.h"
#include "weir/operators/detail/holder.h"
#include "weir/operators/detail/models.h"
#include "weir/operators/detail/pacer.h"

namespace weir {

/// Passes each tuple and marker on `delay` after it came. About `bufferSize` wait at most.
template <class T>
class Delay final : public detail::Holder<T> {
 public:
  explicit Delay(Duration delay, std::size_t bufferSize = 1000)
      : Delay::Holder(detail::holderModel(1)),
        delay_(delay),
        bufferSize_(std::max<std::size_t>(bufferSize, 1)) {
    if (delay < Duration{}) throw UsageError("a delay cannot be negative");
  }

  using Delay::Holder::process;
  void process(const T& tuple, std::size_t) override { this->hold(tuple); }

 private:
  Timestamp opensAt(const detail::Ticket& ticket) const override {
    return saturatingAdd(ticket.arrival, delay_);
  }
  std::size_t capacity() const override { return bufferSize_; }

  Duration delay_;
  std::size_t bufferSize_;
};

/// How a `Throttle` counts towards its rate.
struct ThrottleOptions {
  /// After a lull, it makes up for this much time at most. Zero stands for the time of ten tuples.
  Duration period{};
  /// A window marker counts as a tuple.
  bool includePunctuations = false;
};

namespace detail {

/// Throws `UsageError` unless the rate is positive.
Pacer throttlePacer(double rate, Duration period);
std::size_t throttleCapacity(double rate);

struct One {
  std::uint64_t operator()(const auto&) const { return 1; }
};

}  // namespace detail

/// Passes on `rate` tuples a second at most.
template <class T>
class Throttle final : public detail::Holder<T> {
 public:
  explicit Throttle(double rate, const ThrottleOptions& options = {})
      : Throttle::Holder(detail::holderModel(1)),
        pacer_(detail::throttlePacer(rate, options.period)),
        capacity_(detail::throttleCapacity(rate)),
        countsMarkers_(options.includePunctuations) {
    this->declareState(pacer_);
  }

  using Throttle::Holder::process;
  void process(const T& tuple, std::size_t) override { this->hold(tuple); }

 private:
  bool counts(const detail::Ticket& ticket) const {
    using Kind = detail::Ticket::Kind;
    return ticket.kind == Kind::Tuple || (countsMarkers_ && ticket.kind == Kind::WindowMarker);
  }
  Timestamp opensAt(const detail::Ticket& ticket) const override {
    return counts(ticket) ? pacer_.due() : minTime;
  }
  std::size_t pass(const detail::Ticket& ticket, Timestamp now) override {
    if (counts(ticket)) pacer_.take(now);
    return 0;
  }
  std::size_t capacity() const override { return capacity_; }

  detail::Pacer pacer_;
  std::size_t capacity_;
  bool countsMarkers_;
};

/// Lets `maxUnacked` tuples through ahead of their acknowledgements. Each tuple at the second port
/// acknowledges `count(tuple)` of them, and may have come round a loop.
template <class T, class Ack, class CountOf = detail::One>
class Gate final : public detail::ByPort<Gate<T, Ack, CountOf>, detail::Holder<T, Ack>, 0, T, Ack> {
 public:
  explicit Gate(std::size_t maxUnacked, CountOf count = {})
      : Gate::ByPort(detail::holderModel(2)),
        maxUnacked_(std::clamp<std::size_t>(maxUnacked, 1, SIZE_MAX - 1)),
        count_(std::move(count)) {
    this->declareState(unacked_);
  }

  template <std::size_t Port>
  void take(const auto& tuple) {
    if constexpr (Port == 0) {
      this->hold(tuple);
    } else {
      const auto count = std::invoke(std::as_const(count_), tuple);
      if (std::cmp_less(count, 0)) throw DataError("a negative number of tuples is acknowledged");
      unacked_ -= std::min(unacked_, static_cast<std::size_t>(count));
      this->release();
    }
  }

 private:
  Timestamp opensAt(const detail::Ticket& ticket) const override {
    const bool final = ticket.kind == detail::Ticket::Kind::FinalMarker;
    return final || unacked_ < maxUnacked_ ? minTime : maxTime;
  }
  std::size_t pass(const detail::Ticket& ticket, Timestamp) override {
    if (ticket.kind == detail::Ticket::Kind::Tuple) ++unacked_;
    return 0;
  }
  std::size_t capacity() const override {
    return maxUnacked_ - std::min(maxUnacked_, unacked_) + 1;
  }

  std::size_t maxUnacked_, unacked_ = 0;
  CountOf count_;
};

/// Lets tuples and markers through while it is open. Each tuple at the second port opens or shuts
/// it, as `status(tuple)` says.
template <class T, class Control, class Status = Unchanged>
class Switch final
    : public detail::ByPort<Switch<T, Control, Status>, detail::Holder<T, Control>, 0, T, Control> {
 public:
  explicit Switch(bool open = false, Status status = {})
      : Switch::ByPort(detail::holderModel(2)), open_(open), status_(std::move(status)) {
    this->declareState(open_);
  }

  template <std::size_t Port>
  void take(const auto& tuple) {
    if constexpr (Port == 0) {
      this->hold(tuple);
    } else {
      open_ = static_cast<bool>(std::invoke(std::as_const(status_), tuple));
      this->release();
    }
  }

 private:
  Timestamp opensAt(const detail::Ticket&) const override { return open_ ? minTime : maxTime; }
  std::size_t capacity() const override { return open_ ? SIZE_MAX : 1; }

  bool open_;
  Status status_;
};

/// Gives each output a thread and a queue for `bufferSize` tuples, and deals tuples in turn to
/// those that have room. Which one gets a tuple depends on timing. Window markers go to all.
template <class T>
class ThreadedSplit final : public detail::Holder<T> {
 public:
  ThreadedSplit(std::size_t ports, std::size_t bufferSize)
      : ThreadedSplit::Holder(detail::holderModel(1, ports, std::max<std::size_t>(bufferSize, 1))),
        ports_(ports) {
    if (ports == 0) throw UsageError("a ThreadedSplit needs an output");
  }

  using ThreadedSplit::Holder::process;
  void process(const T& tuple, std::size_t) override { this->hold(tuple); }

  bool produce() override { return this->release(); }

 private:
  Timestamp opensAt(const detail::Ticket& ticket) const override {
    if (ticket.kind != detail::Ticket::Kind::Tuple) return minTime;
    for (std::size_t tried = 0; tried < ports_; ++tried, turn_ = (turn_ + 1) % ports_) {
      if (this->room(turn_) > 0) return minTime;
    }
    return maxTime;
  }
  std::size_t pass(const detail::Ticket& ticket, Timestamp) override {
    const bool isTuple = ticket.kind == detail::Ticket::Kind::Tuple;
    return isTuple ? std::exchange(turn_, (turn_ + 1) % ports_) : 0;
  }
  std::size_t capacity() const override { return this->batchSize(); }
  void onWaiting() override { this->produceAgain(); }

  std::size_t ports_;
  /// The port to try next. It need not be saved, since any may get any tuple.
  mutable std::size_t turn_ = 0;
};

}  // namespace weir
