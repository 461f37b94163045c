#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "weir/runtime/event_time_options.h"
#include "weir/runtime/operator.h"
#include "weir/runtime/stage.h"

namespace weir {
namespace detail {

/// The rules of `idleTimeout` and `advanceAfter`.
class Silence {
 public:
  struct Verdict {
    bool idle = false;
    Timestamp watermark = minTime;
    Timestamp lookAgain;
  };

  explicit Silence(const EventTimeOptions& options) : options_(options) {}

  void end(Timestamp now) { since_ = now; }
  Verdict judge(Timestamp now, Timestamp watermark) const;

  /// No second tuple comes to confirm the time of the first, so a silence counts from that.
  void noteUnconfirmed(Timestamp time);

 private:
  EventTimeOptions options_;
  Timestamp since_;
  /// The watermark that the unconfirmed time would give.
  Timestamp unconfirmed_ = minTime;
};

}  // namespace detail

/// Follows an `AssignTime` that has an `idleTimeout` or `advanceAfter`, and acts when no tuple
/// comes.
template <class T>
class WatchSilence final : public Operator<Inputs<Batch<T>>, Outputs<T>> {
 public:
  /// `type` is as in `InputModel`.
  explicit WatchSilence(const EventTimeOptions& options, const detail::TupleType* type = nullptr)
      : WatchSilence::Operator(detail::stageModel(OutputTime::Inherited, {}, type)),
        silence_(options) {}

  void allPortsReady() override {
    silence_.end(this->now());
    act();
  }

  void process(const Batch<T>& batch, std::size_t) override {
    this->submit(batch);
    if (batch.size() == 0) return;
    silence_.end(this->now());
    if (batch.timeline.after != minTime) return;
    // The time of the tuple in hand is saved.
    this->select(batch, batch.size() - 1);
    silence_.noteUnconfirmed(this->eventTime());
  }
  void process(Punctuation marker, std::size_t) override { this->forwardWindowPunctuation(marker); }

  // A thread that was busy has heard nothing either. Its queue is emptied between two turns.
  void onTimer(Timestamp now) override {
    if (!std::exchange(hasLooked_, true)) silence_.noteUnconfirmed(this->eventTime());
    this->setTimer(silence_.judge(now, this->watermark()).lookAgain);
    turns_ = 2;
    this->produceAgain();
  }
  bool produce() override {
    if (turns_ == 2) wasQuiet_ = this->sourcesAreQuiet();
    if (--turns_ > 0) return true;
    if (!wasQuiet_) silence_.end(this->now());
    act();
    return false;
  }

 private:
  void act() {
    const detail::Silence::Verdict verdict = silence_.judge(this->now(), this->watermark());
    this->submitWatermark(verdict.watermark);
    if (verdict.idle) this->submitIdle();
    this->setTimer(verdict.lookAgain);
  }

  detail::Silence silence_;
  int turns_ = 0;
  bool wasQuiet_ = false, hasLooked_ = false;
};

}  // namespace weir
