#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/key.h"
#include "weir/operators/detail/finish.h"
#include "weir/operators/detail/window_runner.h"
#include "weir/runtime/operator.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/window_result.h"

namespace weir::detail {

OperatorModel windowModel(bool punctuate, Keying keying);

/// Gives `Windows` their tuples, and finishes their results on the same thread.
template <class Windows, class Finish>
class TypedWindowShard final : public WindowShard {
 public:
  using Result = WindowResult<typename Windows::Key, typename Windows::Value>;

  TypedWindowShard(const RawBatch& input, const std::function<Windows()>& make, Finish finish)
      : WindowShard(input), windows_(make()), finish_(std::move(finish)) {}

  void result(Result&& result, const ResultRank& rank, Timestamp watermark) {
    out_->begin(rank, watermark);
    // A global window's last instant is `maxTime`, which no tuple may have.
    const Timestamp time = std::min(result.window.last(), maxTime - tick);
    if constexpr (std::is_same_v<Finish, NoFinish>) {
      out_->put(time, std::move(result));
    } else if constexpr (requires { finish_.fill(nullptr, result); }) {
      out_->fill(time, [&](void* tuple) { finish_.fill(tuple, result); });
    } else {
      finish_(
          result.key, result.value,
          {result.window, result.timing, result.isFinal, static_cast<std::uint64_t>(result.firing)},
          [&](typename Finish::Out&& out) { out_->put(time, std::move(out)); });
    }
  }

 private:
  WindowState& state() const override { return windows_; }

  void process(OwnTuples own, Timestamp /*watermark*/, ShardOutput& out) override {
    out_ = &out;
    windows_.insert(input_.as<typename Windows::Tuple>(), own, *this);
  }

  void firePart([[maybe_unused]] Arrival birth, ShardOutput& out) override {
    out_ = &out;
    if constexpr (requires { windows_.firePart(birth, *this); }) windows_.firePart(birth, *this);
  }

  void advanceClock([[maybe_unused]] Timestamp now, ShardOutput& out) override {
    out_ = &out;
    if constexpr (Windows::usesClock) windows_.advanceClock(now, *this);
  }

  mutable Windows windows_;
  Finish finish_;
  ShardOutput* out_ = nullptr;
};

/// Runs event-time windows in a job. Results leave by the first port, late tuples by the second.
template <class Windows, class Finish = NoFinish, class T = typename Windows::Tuple,
          class Out = FinishedAs<Finish, typename TypedWindowShard<Windows, Finish>::Result>>
class WindowOperator final : public Operator<Inputs<Batch<T>>, Outputs<Out, T>>,
                             public WindowRunner {
 public:
  /// With `punctuate`, a window marker follows the results that fire together. `contents` describes
  /// the keys and aggregates.
  WindowOperator(std::function<Windows()> make, bool punctuate, std::string contents,
                 Finish finish = {})
      : WindowOperator(make().keyOf(), make, punctuate, contents, finish) {}

  void allPortsReady() override { resetToInitialState(); }

  void process(const Batch<T>& batch, std::size_t) override {
    for (const std::size_t late : takeBatch(RawBatch::of(batch)))
      this->template submit<1>(batch[late]);
  }

  void process(Punctuation punctuation, std::size_t) override { takePunctuation(punctuation); }
  void onTimer(Timestamp) override { takeClock(); }
  std::optional<OpenWindows> openWindows() override { return open(); }

 private:
  using KeyOf = std::decay_t<decltype(std::declval<Windows>().keyOf())>;
  static constexpr bool hasKeys = !std::is_same_v<typename Windows::Key, NoKey>;

  WindowOperator(const KeyOf& keyOf, std::function<Windows()>& make, bool punctuate,
                 std::string& contents, Finish& finish)
      : WindowOperator::Operator(
            windowModel(punctuate, {.splits = hasKeys,
                                    .firesInOrderOfTime = true,
                                    .firesOnlyAtEnds = Windows::firesOnlyAtEnds,
                                    .hashOfKey = hashOfKeys<T>(keyOf)})),
        WindowRunner(this->operatorContext(),
                     {&tupleType<T>, &tupleType<Out>, std::move(contents), punctuate, hasKeys,
                      Windows::usesClock, Windows::firesInSteps}),
        keyOf_(keyOf),
        make_(std::move(make)),
        finish_(std::move(finish)) {
    this->declareState(blame());
  }

  void onWatermark(Timestamp watermark) override { takeWatermark(watermark); }

  std::unique_ptr<WindowShard> makeShard(const RawBatch& input) const override {
    return std::unique_ptr<WindowShard>(
        new TypedWindowShard<Windows, Finish>(input, make_, finish_));
  }

  void hashKeys(const RawBatch& raw, std::uint64_t* hashes) const override {
    for (const T& tuple : raw.as<T>()) *hashes++ = hashKey(std::invoke(keyOf_, tuple));
  }

  KeyOf keyOf_;
  std::function<Windows()> make_;
  Finish finish_;
};

}  // namespace weir::detail
