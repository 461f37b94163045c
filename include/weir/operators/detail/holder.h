#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

#include "weir/operators/detail/functions.h"
#include "weir/runtime/operator.h"

namespace weir::detail {

/// A place in a `Holder`'s line.
struct Ticket {
  enum class Kind : std::uint8_t { Tuple, WindowMarker, FinalMarker };
  Kind kind = Kind::Tuple;
  /// On the wall clock.
  Timestamp arrival;
  /// The event time, and the watermark that was in force.
  Timestamp time, watermark;
};
WEIR_FIELDS(Ticket, kind, arrival, time, watermark);

/// An operator that passes on the tuples and markers of its first input in order, each when it may.
/// Those that wait are its state. They hold back the watermark and, when they are many, the
/// sources.
template <class T, class... Control>
class Holder : public Operator<Inputs<T, Control...>, Outputs<T>>, public StateHandler {
  using Base = Operator<Inputs<T, Control...>, Outputs<T>>;

 public:
  using Base::process;
  void process(Punctuation punctuation, std::size_t port) final {
    if (port != 0) return;
    const bool final = punctuation == Punctuation::FinalMarker;
    arrive(final ? Ticket::Kind::FinalMarker : Ticket::Kind::WindowMarker, nullptr);
  }

  void allPortsReady() final { pushBack(); }
  void onTimer(Timestamp) final { release(); }

  std::string describeState() const final { return "a line of " + describeSaved<T>(); }
  void drain() final { cutting_ = true; }
  void checkpoint(Checkpoint& checkpoint) final {
    save(checkpoint, tickets_, tuples_);
    resume();
  }
  void reset(Checkpoint& checkpoint) final {
    load(checkpoint, tickets_, tuples_);
    std::size_t tuples = 0;
    for (const Ticket& ticket : tickets_) tuples += ticket.kind == Ticket::Kind::Tuple;
    checkLoaded(tuples <= tuples_.size());
    resume();
  }
  void resetToInitialState() final {
    tickets_.clear();
    tuples_.clear();
    resume();
  }

 protected:
  using Base::Base;

  /// When the first in line may go: `maxTime` if that is not a matter of time.
  virtual Timestamp opensAt(const Ticket& ticket) const = 0;
  /// It goes now. Returns a tuple's output port.
  virtual std::size_t pass(const Ticket& /*ticket*/, Timestamp /*now*/) { return 0; }
  /// How many may wait before the sources are held back.
  virtual std::size_t capacity() const = 0;
  /// Some are waiting.
  virtual void onWaiting() {}

  void hold(const T& tuple) { arrive(Ticket::Kind::Tuple, &tuple); }

  /// Lets those go that may, and returns whether any are left.
  bool release() {
    // What a loop brings during a cut must cause no output until the cut is over.
    if (cutting_) return !tickets_.empty();
    const Timestamp now = this->now();
    Timestamp next = now;
    while (!tickets_.empty() && (next = opensAt(tickets_.front())) <= now) {
      const Ticket ticket = tickets_.front();
      tickets_.pop_front();
      this->holdWatermark(ticket.watermark);
      const bool isTuple = ticket.kind == Ticket::Kind::Tuple;
      send(ticket, isTuple ? &tuples_.front() : nullptr, now);
      if (isTuple) tuples_.pop_front();
    }
    this->setTimer(tickets_.empty() ? maxTime : next);
    pushBack();
    return !tickets_.empty();
  }

 private:
  void arrive(Ticket::Kind kind, const T* tuple) {
    const Ticket ticket{kind, this->now(), this->eventTime(), this->watermark()};
    const Timestamp due = tickets_.empty() ? opensAt(ticket) : maxTime;
    if (due <= ticket.arrival) {
      send(ticket, tuple, ticket.arrival);
    } else {
      if (tickets_.empty()) this->setTimer(due);
      tickets_.push_back(ticket);
      if (tuple != nullptr) tuples_.push_back(*tuple);
    }
    pushBack();
  }

  void send(const Ticket& ticket, const T* tuple, Timestamp now) {
    const std::size_t chosen = pass(ticket, now);
    if (tuple != nullptr) {
      // Taking it in hand again gives it back its event time.
      return this->submit(this->select(Batch<T>{{tuple, 1}, {&ticket.time, &minTime}}, 0), chosen);
    }
    const bool final = ticket.kind == Ticket::Kind::FinalMarker;
    for (std::size_t port = 0; port < this->model().outputs.size(); ++port) {
      this->submit(final ? Punctuation::FinalMarker : Punctuation::WindowMarker, port);
    }
  }

  void pushBack() {
    const std::size_t most = capacity();
    this->setRoom(0, most - std::min(most, tickets_.size()));
    this->holdWatermark(tickets_.empty() ? maxTime : tickets_.front().watermark);
    if (!tickets_.empty()) onWaiting();
  }

  void resume() {
    cutting_ = false;
    if (!tickets_.empty()) this->setTimer(this->now());
    pushBack();
  }

  std::deque<Ticket> tickets_;
  std::deque<T> tuples_;
  bool cutting_ = false;
};

}  // namespace weir::detail
