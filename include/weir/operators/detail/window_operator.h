#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/key.h"
#include "weir/runtime/operator.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// Runs event-time windows in a job. Results leave by the first port, late tuples by the second.
///
/// Each of the job's threads gets a `Partition` with a share of the keys. All look at the same
/// batch, so no tuple is copied or queued, and their results are merged by rank into the order
/// that a single partition gives.
template <class Partition, class T = typename Partition::Tuple,
          class Result = WindowResult<typename Partition::Key, typename Partition::Value>>
class WindowOperator final : public Operator<Inputs<Batch<T>>, Outputs<Result, T>> {
 public:
  /// With `punctuate`, a window marker follows the results of each window.
  WindowOperator(std::function<Partition(KeyShare)> makePartition, bool punctuate)
      : WindowOperator::Operator(
            {.inputs = {{.needsEventTime = true}},
             .outputs = {{.punctuation =
                              punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free},
                         {.time = OutputTime::None}}}),
        makePartition_(std::move(makePartition)),
        punctuate_(punctuate) {}

  void allPortsReady() override {
    const std::size_t count = std::is_same_v<Key, NoKey> ? 1 : this->threads();
    for (std::size_t i = 0; i < count; ++i) shares_.push_back({makePartition_({i, count})});
  }

  void process(const Batch<T>& batch, std::size_t) override {
    run(batch.size(), [&](Partition& partition, auto& out) { partition.insert(batch, out); });
    submitLate(batch);
  }

 private:
  using Key = typename Partition::Key;
  using Value = typename Partition::Value;
  using Rank = typename Partition::Rank;

  /// A partition and what it has produced from the batch in hand.
  struct alignas(64) Share {
    Partition partition;
    std::vector<std::pair<Rank, Result>> results;
    std::vector<std::size_t> lateIndexes;

    void result(Window window, const Key& key, Value&& value, Rank rank) {
      results.emplace_back(rank, Result{window, key, std::move(value)});
    }
    void late(std::size_t index) { lateIndexes.push_back(index); }
  };

  /// A lone partition's results need no merging.
  struct Direct {
    WindowOperator& op;

    void result(Window window, const Key& key, Value&& value, Rank) {
      op.submitResult({window, key, std::move(value)});
    }
    void late(std::size_t index) { op.shares_.front().late(index); }
  };

  void onWatermark(Timestamp watermark) override {
    const auto due = [&](const Share& share) { return share.partition.due(watermark); };
    if (std::none_of(shares_.begin(), shares_.end(), due)) return;
    // Only the end of the stream is sure to fire enough to be worth sharing.
    run(watermark == maxTime ? SIZE_MAX : 0,
        [&](Partition& partition, auto& out) { partition.advance(watermark, out); });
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
    endWindow();
  }

  void mergeResults() {
    using Entry = std::pair<Rank, Result>;
    std::vector<std::span<Entry>>& runs = runs_;
    for (Share& share : shares_) {
      if (!share.results.empty()) runs.emplace_back(share.results);
    }
    while (!runs.empty()) {
      std::size_t least = 0;
      for (std::size_t i = 1; i < runs.size(); ++i) {
        least = runs[i].front().first < runs[least].front().first ? i : least;
      }
      submitResult(std::move(runs[least].front().second));
      runs[least] = runs[least].subspan(1);
      if (runs[least].empty()) runs.erase(runs.begin() + least);
    }
    for (Share& share : shares_) share.results.clear();
  }

  void submitResult(Result&& result) {
    const Timestamp time = result.window.last();
    if (result.window != firing_) [[unlikely]] {
      endWindow();
      firing_ = result.window;
      // Every earlier window has fired. Saying so here, and not where a batch happens to end, gives
      // the next stage the same watermarks at any batch size.
      this->submitWatermark(time - tick);
    }
    this->submitAt(time, std::move(result));
  }

  void endWindow() {
    if (std::exchange(firing_, {}) != Window{} && punctuate_) {
      this->submit(Punctuation::WindowMarker);
    }
  }

  void submitLate(const Batch<T>& batch) {
    std::vector<std::size_t>& indexes = shares_.front().lateIndexes;
    for (std::size_t i = 1; i < shares_.size(); ++i) {
      std::vector<std::size_t>& more = shares_[i].lateIndexes;
      indexes.insert(indexes.end(), more.begin(), more.end());
      more.clear();
    }
    if (indexes.empty()) return;
    std::sort(indexes.begin(), indexes.end());
    late_.add(std::ssize(indexes));
    for (const std::size_t index : indexes) this->template submit<1>(batch[index]);
    indexes.clear();
  }

  std::function<Partition(KeyShare)> makePartition_;
  bool punctuate_;
  Counter& late_ = this->counter("late");
  std::deque<Share> shares_;
  std::vector<std::span<std::pair<Rank, Result>>> runs_;
  /// The window whose results are being submitted; empty between windows.
  Window firing_{};
};

}  // namespace weir::detail
