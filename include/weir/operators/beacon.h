#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "weir/operators/detail/functions.h"
#include "weir/operators/detail/models.h"
#include "weir/operators/detail/pacer.h"
#include "weir/runtime/operator.h"

namespace weir {

/// How many tuples a `Beacon` sends, and when.
struct BeaconOptions {
  /// Without it, there is no end.
  std::optional<std::uint64_t> iterations;
  /// From one tuple to the next.
  Duration period{};
  /// Before the first tuple.
  Duration initDelay{};
  /// As the start of an operator-driven region, it asks for a cut after each so many tuples.
  std::uint64_t triggerCount = 0;
};

namespace detail {

OperatorModel beaconModel(const BeaconOptions& options);

/// Which of a beacon's tuples are due when.
class BeaconSchedule final : public StateHandler {
 public:
  /// What to do now, in this order.
  struct Turn {
    std::uint64_t begin = 0, end = 0;
    bool windowMarker = false, cut = false;
    /// When to ask again, or `maxTime` for never.
    Timestamp next = maxTime;
  };

  explicit BeaconSchedule(const BeaconOptions& options);

  Turn take(Timestamp now, std::size_t room);
  bool isEndless() const { return !options_.iterations; }
  /// In words, the iterations that are left. Empty if there are none.
  std::string unsent() const;

  std::string describeState() const override { return "a count of iterations"; }
  void checkpoint(Checkpoint& checkpoint) override;
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override;

 private:
  BeaconOptions options_;
  Pacer pacer_;
  std::optional<Timestamp> start_;
  std::uint64_t next_ = 0;
  bool ended_ = false;
};

}  // namespace detail

/// A source of `make(0)`, `make(1)` and so on, with a window marker after the last.
template <class T, class Make>
class Beacon final : public Operator<Inputs<>, Outputs<T>> {
 public:
  explicit Beacon(Make make, const BeaconOptions& options = {})
      : Beacon::Operator(detail::beaconModel(options)), make_(std::move(make)), schedule_(options) {
    this->declareState(schedule_);
  }

  std::string unreadInput() override { return schedule_.unsent(); }

  bool produce() override {
    if (schedule_.isEndless() && this->untilCaughtUp()) return false;
    const Timestamp now = this->now();
    const auto turn = schedule_.take(now, this->room());
    if (turn.begin < turn.end) submitRange(turn.begin, turn.end - turn.begin);
    if (turn.windowMarker) this->submit(Punctuation::WindowMarker);
    ConsistentRegionContext* const region = turn.cut ? this->consistentRegion() : nullptr;
    if (region != nullptr && region->isTriggerOperator()) region->makeConsistentNonBlocking();
    this->setTimer(turn.next > now ? turn.next : maxTime);
    return turn.next <= now;
  }

  void onTimer(Timestamp) override {
    if (produce()) this->produceAgain();
  }

 private:
  /// Made in place, as a whole batch, which spares each tuple a copy and the port's checks.
  void submitRange(std::uint64_t first, std::size_t count) {
    batch_.reserve(count);
    T* const tuples = batch_.tuples<T>();
    for (std::size_t i = 0; i < count; ++i) tuples[i] = detail::build<T>(make_, first + i);
    this->submit(Batch<T>{{tuples, count}, {}});
  }

  detail::TupleBuffer batch_{detail::tupleType<T>};
  Make make_;
  detail::BeaconSchedule schedule_;
};

}  // namespace weir
