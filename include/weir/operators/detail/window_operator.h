#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/key.h"
#include "weir/operators/detail/late_blame.h"
#include "weir/runtime/operator.h"
#include "weir/window/detail/partition.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// Runs event-time windows in a job. Results leave by the first port, late tuples by the second.
///
/// Each of the job's threads gets a `Partition` with a share of the keys. All look at the same
/// batch, so no tuple is copied or queued, and their results are merged by rank into the order
/// that a single partition gives.
template <class Partition, class T = typename Partition::Tuple,
          class Result = WindowResult<typename Partition::Key, typename Partition::Value>>
class WindowOperator final : public Operator<Inputs<Batch<T>>, Outputs<Result, T>>,
                             public StateHandler {
 public:
  /// With `punctuate`, a window marker follows the results that fire together. `contents` describes
  /// the keys and aggregates.
  WindowOperator(std::function<Partition(KeyShare)> makePartition, bool punctuate,
                 std::string contents)
      : WindowOperator::Operator(
            {.inputs = {{.needsEventTime = true}},
             .outputs = {{.punctuation =
                              punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free},
                         {.time = OutputTime::None}}}),
        makePartition_(std::move(makePartition)),
        punctuate_(punctuate),
        contents_(std::move(contents)) {
    this->declareState(blame_);
  }

  void allPortsReady() override { resetToInitialState(); }

  void process(const Batch<T>& batch, std::size_t) override {
    advanceClock();
    run(batch.size(), [&](Partition& partition, auto& out) { partition.insert(batch, out); });
    submitLate(batch);
    watermark_ = batch.timeline.after;
  }

  void process(Punctuation punctuation, std::size_t) override {
    if (punctuation != Punctuation::FinalMarker) return;
    if (const std::string warning = blame_.warning(); !warning.empty()) this->warn(warning);
  }

  void onTimer(Timestamp) override { advanceClock(); }

  std::string describeState() const override {
    return makePartition_({}).describe() + " " + contents_;
  }

  void checkpoint(Checkpoint& checkpoint) override {
    checkpoint << shares_.size();
    for (const Share& share : shares_) share.partition.save(checkpoint);
  }

  /// The state may come from any number of partitions.
  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    for (Share& share : shares_) {
      checkpoint.rewind();
      for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
        share.partition.absorb(checkpoint);
      }
    }
    setNextTimer();
  }

  void resetToInitialState() override {
    shares_.clear();
    const std::size_t count = std::is_same_v<typename Partition::Key, NoKey> ? 1 : this->threads();
    for (std::size_t i = 0; i < count; ++i) shares_.push_back({makePartition_({i, count})});
    watermark_ = minTime;
  }

 private:
  static constexpr bool usesClock = !std::is_base_of_v<WithoutClock, Partition>;
  using Ranked = std::pair<Rank, Result>;

  /// A partition and what it has produced from the batch in hand.
  struct alignas(64) Share {
    Partition partition;
    std::vector<Ranked> results;
    std::vector<std::size_t> lateIndexes;

    void result(Result&& result, const Rank& rank) {
      results.emplace_back(rank, std::move(result));
    }
    void late(std::size_t index) { lateIndexes.push_back(index); }
  };

  /// A lone partition's results need no merging.
  struct Direct {
    WindowOperator& op;

    void result(Result&& result, const Rank& rank) { op.submitResult(std::move(result), rank); }
    void late(std::size_t index) { op.shares_.front().late(index); }
  };

  void onWatermark(Timestamp watermark) override {
    if (watermark <= std::exchange(watermark_, watermark)) return;
    advanceClock();
    // Only the end of the stream is sure to fire enough to be worth sharing.
    run(watermark == maxTime ? SIZE_MAX : 0,
        [&](Partition& partition, auto& out) { partition.advance(watermark, out); });
  }

  void advanceClock() {
    if constexpr (usesClock) {
      run(0, [now = this->now()](Partition& partition, auto& out) {
        partition.advanceClock(now, out);
      });
    }
  }

  void setNextTimer() {
    if constexpr (usesClock) {
      Timestamp next = maxTime;
      for (const Share& share : shares_) next = std::min(next, share.partition.nextTimer());
      this->setTimer(next);
    }
  }

  template <class Step>
  void run(std::size_t tuples, const Step& step) {
    if (shares_.size() == 1) {
      Direct out{*this};
      step(shares_.front().partition, out);
    } else {
      this->parallelFor(shares_.size(), tuples,
                        [&](std::size_t i) { step(shares_[i].partition, shares_[i]); });
      mergeResults();
    }
    endFiring();
    setNextTimer();
  }

  void mergeResults() {
    for (Share& share : shares_) {
      if (!share.results.empty()) runs_.emplace_back(share.results);
    }
    while (!runs_.empty()) {
      std::size_t least = 0;
      for (std::size_t i = 1; i < runs_.size(); ++i) {
        least = runs_[i].front().first < runs_[least].front().first ? i : least;
      }
      auto& [rank, result] = runs_[least].front();
      submitResult(std::move(result), rank);
      runs_[least] = runs_[least].subspan(1);
      if (runs_[least].empty()) runs_.erase(runs_.begin() + least);
    }
    for (Share& share : shares_) share.results.clear();
  }

  void submitResult(Result&& result, const Rank& rank) {
    if (!firing_ || !firing_->firesWith(rank)) [[unlikely]] {
      endFiring();
      firing_ = rank;
      this->submitWatermark(rank.watermark);
    }
    // A global window's last instant is `maxTime`, which no tuple may have.
    const Timestamp time = std::min(result.window.last(), maxTime - tick);
    this->submitAt(time, std::move(result));
  }

  void endFiring() {
    if (firing_ && punctuate_) this->submit(Punctuation::WindowMarker);
    firing_.reset();
  }

  void submitLate(const Batch<T>& batch) {
    std::vector<std::size_t>& indexes = shares_.front().lateIndexes;
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      std::vector<std::size_t>& more = shares_[i].lateIndexes;
      indexes.insert(indexes.end(), more.begin(), more.end());
      more.clear();
    }
    std::sort(indexes.begin(), indexes.end());
    blame_.note(batch.timeline, batch.size(), indexes);
    late_.add(std::ssize(indexes));
    for (const std::size_t index : indexes) this->template submit<1>(batch[index]);
    indexes.clear();
  }

  std::function<Partition(KeyShare)> makePartition_;
  bool punctuate_;
  std::string contents_;
  Counter& late_ = this->counter("late");
  LateBlame blame_;

  std::deque<Share> shares_;
  /// What the partitions have been told.
  Timestamp watermark_ = minTime;
  std::vector<std::span<Ranked>> runs_;
  /// Of the results that are being submitted.
  std::optional<Rank> firing_;
};

}  // namespace weir::detail
