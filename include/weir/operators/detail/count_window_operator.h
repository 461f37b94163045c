#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/aggregate_storage.h"
#include "weir/operators/detail/finish.h"
#include "weir/runtime/operator.h"
#include "weir/window/policy/detail/count_windows.h"

namespace weir::detail::policy {

/// Runs `CountWindows` in a job. It gives what a `PolicyOperator` would, a batch at a time. A
/// `Finish` must make one `Result` of each.
template <class T, class Windows, class Result, class Finish = NoFinish>
class CountWindowOperator final : public Operator<Inputs<Batch<T>>, Outputs<Result>>,
                                  public StateHandler {
 public:
  CountWindowOperator(Windows windows, bool punctuate, std::string description, Finish finish = {})
      : CountWindowOperator::Operator(
            aggregateModel(false, false, punctuate, {},
                           {.splits = !std::is_same_v<typename Windows::Key, NoKey>,
                            .hashOfKey = hashOfKeys<T>(windows.keyOf())})),
        windows_(std::move(windows)),
        finish_(std::move(finish)),
        punctuate_(punctuate),
        description_(std::move(description)) {}

  void process(const Batch<T>& batch, std::size_t /*port*/) override {
    if (results_.size() < batch.size()) {
      results_.resize(batch.size());
      causes_.resize(batch.size());
    }
    const auto write = [&, results = results_.data()](std::size_t number, const auto& key,
                                                      auto value) {
      if constexpr (std::is_same_v<Finish, NoFinish>) {
        results[number].value = std::move(value);
        results[number].key = key;
      } else {
        finish_(key, value, Firing{}, [&](Result&& out) { results[number] = std::move(out); });
      }
    };
    const std::size_t count = windows_.insert(batch.tuples, write, causes_.data());
    if (count > 0) submitResults({{results_.data(), count}, timelineOf(batch, count)});
  }

  void process(Punctuation punctuation, std::size_t /*port*/) override {
    if (punctuation != Punctuation::FinalMarker) return;
    unflushed_.add(static_cast<std::int64_t>(windows_.uncovered()));
    windows_.clear();
  }

  std::optional<OpenWindows> openWindows() override { return OpenWindows{windows_.size()}; }

  std::string describeState() const override { return description_ + ", in batches"; }
  /// That of a `PolicyOperator`.
  std::string describeOtherForm() const override { return description_; }
  void checkpoint(Checkpoint& checkpoint) override { windows_.save(checkpoint); }
  void reset(Checkpoint& checkpoint) override { windows_.load(checkpoint); }
  void resetToInitialState() override { windows_.clear(); }

 private:
  void submitResults(const Batch<Result>& results) {
    if (!punctuate_ && !windows_.holdsNothing()) return this->submit(results);
    for (std::size_t i = 0; i < results.size(); ++i) {
      // An empty partition has no result, only the marker.
      if (!windows_.holdsNothing()) {
        this->submit(Batch<Result>{results.tuples.subspan(i, 1),
                                   results.timeline.slice(i, i + 1, results.size())});
      }
      if (punctuate_) this->submit(Punctuation::WindowMarker);
    }
  }

  /// Each result has the time and watermark of the tuple that caused it.
  Timeline timelineOf(const Batch<T>& batch, std::size_t count) {
    const Timeline& input = batch.timeline;
    if (input.times == nullptr || count == batch.size()) return input;
    times_.resize(count);
    watermarks_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      times_[i] = input.times[causes_[i]];
      watermarks_[i] = input.watermarks[causes_[i]];
    }
    return {times_.data(), watermarks_.data(), input.floor, input.after};
  }

  Windows windows_;
  Finish finish_;
  bool punctuate_;
  std::string description_;
  Counter& unflushed_ = this->counter("unflushed");
  std::vector<Result> results_;
  std::vector<std::size_t> causes_;
  std::vector<Timestamp> times_, watermarks_;
};

}  // namespace weir::detail::policy
