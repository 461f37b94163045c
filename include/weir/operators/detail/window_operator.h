#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/key.h"
#include "weir/operators/detail/finish.h"
#include "weir/operators/detail/late_blame.h"
#include "weir/runtime/operator.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/shard.h"
#include "weir/window/window_result.h"

namespace weir::detail {

OperatorModel windowModel(bool punctuate, Keying keying);

/// Runs event-time windows in a job. Results leave by the first port, late tuples by the second.
///
/// Each of the job's threads gets a `Shard` with a share of the keys. All look at the same
/// batch, so no tuple is copied or queued, and their results are merged by rank into the order
/// that a single shard gives. One that `SharesItself` is left to do so.
template <class Shard, class Finish = NoFinish, class T = typename Shard::Tuple,
          class Result = WindowResult<typename Shard::Key, typename Shard::Value>>
class WindowOperator final
    : public Operator<Inputs<Batch<T>>, Outputs<FinishedAs<Finish, Result>, T>>,
      public StateHandler {
 public:
  /// With `punctuate`, a window marker follows the results that fire together. `contents` describes
  /// the keys and aggregates.
  WindowOperator(std::function<Shard(KeyShare)> makeShard, bool punctuate, std::string contents,
                 Finish finish = {})
      : WindowOperator::Operator(
            windowModel(punctuate, {.splits = !std::is_same_v<typename Shard::Key, NoKey>,
                                    .firesInOrderOfTime = true,
                                    .firesOnlyAtEnds = Shard::firesOnlyAtEnds,
                                    .hashOfKey = hashOfKeys<T>(makeShard({}).keyOf())})),
        makeShard_(std::move(makeShard)),
        finish_(std::move(finish)),
        punctuate_(punctuate),
        contents_(std::move(contents)) {
    this->declareState(blame_);
  }

  void allPortsReady() override { resetToInitialState(); }

  void process(const Batch<T>& batch, std::size_t) override {
    advanceClock();
    run(batch.size(), [&](Share& share) { share.shard.insert(batch, share); });
    submitLate(batch);
    watermark_ = batch.timeline.after;
  }

  void process(Punctuation punctuation, std::size_t) override {
    if (punctuation != Punctuation::FinalMarker) return;
    if (const std::string warning = blame_.warning(); !warning.empty()) this->warn(warning);
  }

  void onTimer(Timestamp) override { advanceClock(); }

  std::optional<OpenWindows> openWindows() override {
    OpenWindows open;
    for (const auto& share : shares_) {
      open.count += share->shard.openCount();
      open.due = std::min(open.due, share->shard.nextDue());
    }
    return open;
  }

  std::string describeState() const override { return makeShard_({}).describe() + " " + contents_; }

  std::string describeOtherForm() const override {
    if constexpr (requires(Shard shard) { shard.describeEarlier(); }) {
      return makeShard_({}).describeEarlier() + " " + contents_;
    }
    return {};
  }

  void checkpoint(Checkpoint& checkpoint) override {
    checkpoint << shares_.size();
    for (const auto& share : shares_) share->shard.save(checkpoint);
  }

  /// The state may come from any number of shards.
  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    expectKeys(checkpoint, spellSaved<typename Shard::Key>);
    for (const auto& share : shares_) {
      checkpoint.rewind();
      for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
        share->shard.absorb(checkpoint);
      }
    }
    setNextTimer();
  }

  void resetToInitialState() override {
    const std::size_t count = lone ? 1 : this->threads();
    shares_ = std::vector<std::unique_ptr<Share>>(count);
    for (std::size_t i = 0; i < count; ++i) {
      shares_[i].reset(new Share{makeShard_({i, count}), count == 1 ? this : nullptr});
    }
    watermark_ = minTime;
  }

 private:
  static constexpr bool usesClock = !std::is_base_of_v<WithoutClock, Shard>;
  static constexpr bool lone =
      std::is_same_v<typename Shard::Key, NoKey> || std::is_base_of_v<SharesItself, Shard>;
  using Ranked = std::pair<Rank, Result>;

  /// A shard and what it has produced from the batch in hand.
  struct alignas(64) Share {
    Shard shard;
    /// Set for a lone shard, whose results need no merging.
    WindowOperator* direct;
    std::vector<Ranked> results;
    std::size_t merged = 0;
    std::vector<std::size_t> lateIndexes;
    std::int64_t dropped = 0;

    void result(Result&& result, const Rank& rank) {
      if (lone || direct != nullptr) return direct->submitResult(std::move(result), rank);
      if constexpr (!lone) results.emplace_back(rank, std::move(result));
    }
    void late(std::size_t index) { lateIndexes.push_back(index); }
    void unflushed(std::int64_t tuples) { dropped += tuples; }

    std::size_t threads() const { return direct->threads(); }
    void parallelFor(std::size_t count, std::size_t tuples,
                     const std::function<void(std::size_t)>& task) const {
      direct->parallelFor(count, tuples, task);
    }
  };

  void onWatermark(Timestamp watermark) override {
    if (watermark <= std::exchange(watermark_, watermark)) return;
    advanceClock();
    // Only the end of the stream is sure to fire enough to be worth sharing.
    run(watermark == maxTime ? SIZE_MAX : 0,
        [&](Share& share) { share.shard.advance(watermark, share); });
  }

  void advanceClock() {
    if constexpr (usesClock) {
      run(0, [now = this->now()](Share& share) { share.shard.advanceClock(now, share); });
    }
  }

  void setNextTimer() {
    if constexpr (usesClock) {
      Timestamp next = maxTime;
      for (const auto& share : shares_) next = std::min(next, share->shard.nextTimer());
      this->setTimer(next);
    }
  }

  template <class Step>
  void run(std::size_t tuples, const Step& step) {
    const std::function<void(std::size_t)> task = [&](std::size_t i) { step(*shares_[i]); };
    if (shares_.size() == 1) {
      task(0);
    } else if constexpr (!lone) {
      this->parallelFor(shares_.size(), tuples, task);
      mergeResults();
    }
    for (const auto& share : shares_) {
      if (share->dropped > 0) this->counter("unflushed").add(std::exchange(share->dropped, 0));
    }
    endFiring();
    setNextTimer();
  }

  void mergeResults() {
    for (;;) {
      Share* least = nullptr;
      for (const auto& share : shares_) {
        if (share->merged == share->results.size()) continue;
        if (least == nullptr ||
            share->results[share->merged].first < least->results[least->merged].first) {
          least = share.get();
        }
      }
      if (least == nullptr) break;
      auto& [rank, result] = least->results[least->merged++];
      submitResult(std::move(result), rank);
    }
    for (const auto& share : shares_) {
      share->results.clear();
      share->merged = 0;
    }
  }

  void submitResult(Result&& result, const Rank& rank) {
    if (!firing_ || !firing_->firesWith(rank)) [[unlikely]] {
      endFiring();
      firing_ = rank;
      this->submitWatermark(rank.watermark);
    }
    // A global window's last instant is `maxTime`, which no tuple may have.
    const Timestamp time = std::min(result.window.last(), maxTime - tick);
    if constexpr (std::is_same_v<Finish, NoFinish>) {
      this->submitAt(time, std::move(result));
    } else {
      finish_(
          result.key, result.value,
          {result.window, result.timing, result.isFinal, static_cast<std::uint64_t>(result.firing)},
          [&](typename Finish::Out&& out) { this->submitAt(time, std::move(out)); });
    }
  }

  void endFiring() {
    if (firing_ && punctuate_) this->submit(Punctuation::WindowMarker);
    firing_.reset();
  }

  void submitLate(const Batch<T>& batch) {
    std::vector<std::size_t>& indexes = shares_.front()->lateIndexes;
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      for (const std::size_t index : shares_[i]->lateIndexes) shares_.front()->late(index);
      shares_[i]->lateIndexes.clear();
    }
    blame_.note(batch.timeline, batch.size(), indexes);
    late_.add(std::ssize(indexes));
    for (const std::size_t index : indexes) this->template submit<1>(batch[index]);
    indexes.clear();
  }

  std::function<Shard(KeyShare)> makeShard_;
  Finish finish_;
  bool punctuate_;
  std::string contents_;
  Counter& late_ = this->counter("late");
  LateBlame blame_;

  std::vector<std::unique_ptr<Share>> shares_;
  /// What the shards have been told.
  Timestamp watermark_ = minTime;
  /// Of the results that are being submitted.
  std::optional<Rank> firing_;
};

}  // namespace weir::detail
