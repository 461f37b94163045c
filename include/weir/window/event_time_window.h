#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/checkpoint.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/listener_guard.h"
#include "weir/window/serialization_handler.h"
#include "weir/window/window_builder.h"
#include "weir/window/window_result.h"

namespace weir {

namespace detail {
struct StandaloneHost;
void checkEventTime(Timestamp time);
}  // namespace detail

/// Event-time windows on their own, with no job, thread or clock. Made by `eventTimeWindow`.
/// Its listeners are called from within `insert` and the two `advance` functions, and may not
/// change or save it. If one throws, the window refuses all but a reset.
template <class T, class Key, class Value>
class EventTimeWindow final : public StateHandler {
 public:
  using Result = WindowResult<Key, Value>;

  /// For each result. It replaces an earlier listener.
  void onResult(std::function<void(const Result&)> listener) {
    out_.onResult = std::move(listener);
  }

  /// For a tuple that came after all its windows had closed.
  void onLate(std::function<void(const T&)> listener) { out_.onLate = std::move(listener); }
  /// How many such tuples have come. A checkpoint holds the count.
  std::int64_t lateCount() const { return out_.lateCount; }

  /// How many tuples a trigger has let a window drop, with no result that holds them. It counts
  /// from the window's construction.
  std::int64_t unflushedCount() const { return out_.unflushedCount; }

  /// The one listener to the three events of saving and restoring.
  void registerSerializationHandler(SerializationHandler handler) {
    detail::ListenerGuard::checkVacant(std::exchange(hasHandler_, true), "serialization");
    handler_ = std::move(handler);
  }

  /// Leaves the watermark as it is. `minTime` or `maxTime` is a `DataError`.
  void insert(const T& tuple, Timestamp time) {
    detail::checkEventTime(time);
    insert(Batch<T>{{std::addressof(tuple), 1}, {&time, &minTime}});
  }

  /// Takes the batch's watermarks too.
  void insert(Batch<T> batch) {
    out_.listeners.checkIdle();
    if (batch.size() > 0 && batch.timeline.times == nullptr) {
      throw UsageError("an event-time window was given tuples without event time");
    }
    batch.timeline.floor = std::max(batch.timeline.floor, watermark_);
    watermark_ = batch.timeline.after = std::max(batch.timeline.after, batch.timeline.floor);
    out_.tuples = batch.tuples.data();
    engine_->insert(batch, out_);
  }

  /// Promises no more tuples at or before `watermark`. `maxTime` ends the stream.
  void advanceWatermark(Timestamp watermark) { insert(Batch<T>{.timeline = {.after = watermark}}); }
  Timestamp watermark() const { return watermark_; }

  /// Tells the wall-clock time, and runs the triggers' timers that are due. A trigger that uses the
  /// wall clock needs this before each tuple, and again at `nextTimer`.
  void advanceClock(Timestamp now) {
    out_.listeners.checkIdle();
    engine_->advanceClock(now, out_);
  }
  /// When there is next something for `advanceClock` to do, or `maxTime`.
  Timestamp nextTimer() const { return engine_->state().nextTimer(); }

  std::string describeState() const override {
    return engine_->state().describe() +
           (handler_.onCheckpointEvent ? " with a serialization handler" : "");
  }

  void checkpoint(Checkpoint& checkpoint) override {
    out_.listeners.checkIdle();
    checkpoint << describeState() << watermark_ << out_.lateCount;
    detail::saveWindows(engine_->state(), checkpoint);
    if (handler_.onCheckpointEvent) handler_.onCheckpointEvent(checkpoint);
  }

  void reset(Checkpoint& checkpoint) override {
    out_.listeners.checkResettable();
    detail::expectWindows(checkpoint, describeState());
    const auto watermark = checkpoint.take<Timestamp>();
    const auto lateCount = checkpoint.take<std::int64_t>();
    detail::checkLoadedCount(lateCount);
    // Nothing changes unless all of it can be read.
    std::unique_ptr<Engine> engine = makeEngine_();
    detail::loadWindows(engine->state(), checkpoint);
    engine_ = std::move(engine);
    watermark_ = watermark;
    out_.lateCount = lateCount;
    out_.listeners.noteReset();
    if (handler_.onResetEvent) handler_.onResetEvent(checkpoint);
  }

  void resetToInitialState() override {
    out_.listeners.checkResettable();
    engine_ = makeEngine_();
    watermark_ = minTime;
    out_.lateCount = 0;
    out_.listeners.noteReset();
    if (handler_.onResetToInitialStateEvent) handler_.onResetToInitialStateEvent();
  }

 private:
  friend struct detail::StandaloneHost;

  struct Out {
    std::function<void(const Result&)> onResult;
    std::function<void(const T&)> onLate;
    std::int64_t lateCount = 0, unflushedCount = 0;
    const T* tuples = nullptr;
    detail::ListenerGuard listeners;

    void result(Result&& result, const detail::ResultRank&, Timestamp) {
      if (onResult) listeners.run([&] { onResult(result); });
    }
    void unflushed(std::int64_t count) { unflushedCount += count; }
    void late(std::size_t index) {
      ++lateCount;
      if (onLate) listeners.run([&] { onLate(tuples[index]); });
    }
  };

  /// Hides the kind of shard, so that this type is easy to name.
  struct Engine {
    virtual ~Engine() = default;
    virtual void insert(const Batch<T>& batch, Out& out) = 0;
    virtual void advanceClock(Timestamp now, Out& out) = 0;
    virtual detail::WindowState& state() = 0;
  };

  template <class Shard>
  struct EngineOf final : Engine {
    explicit EngineOf(Shard made) : shard(std::move(made)) {}
    void insert(const Batch<T>& batch, Out& out) override { shard.insert(batch, {}, out); }
    void advanceClock([[maybe_unused]] Timestamp now, [[maybe_unused]] Out& out) override {
      if constexpr (Shard::usesClock) shard.advanceClock(now, out);
    }
    detail::WindowState& state() override { return shard; }
    Shard shard;
  };

  template <class Make>
  EventTimeWindow(std::in_place_t, const Make& make)
      : makeEngine_([make] { return std::make_unique<EngineOf<decltype(make())>>(make()); }),
        engine_(makeEngine_()) {}

  std::function<std::unique_ptr<Engine>()> makeEngine_;
  std::unique_ptr<Engine> engine_;
  Out out_;
  Timestamp watermark_ = minTime;
  SerializationHandler handler_;
  bool hasHandler_ = false;
};

namespace detail {

struct StandaloneHost {
  template <class Make, class Shard = std::invoke_result_t<Make>>
  auto complete(const Make& make, const std::vector<std::string>&, bool) const {
    return EventTimeWindow<typename Shard::Tuple, typename Shard::Key, typename Shard::Value>(
        std::in_place, make);
  }
};

}  // namespace detail

/// Starts to describe an `EventTimeWindow` over tuples of type `T`, keyed by the selectors, if any.
///
///     auto window = weir::eventTimeWindow<Trade>(weir::tumbling(1min), &Trade::symbol)
///                       .lateness(5s)
///                       .aggregate(weir::sum(&Trade::volume));
template <class T, detail::Assigner Assigner, class... Selectors>
auto eventTimeWindow(Assigner assigner, Selectors... key) {
  auto keyOf = [&] {
    if constexpr (sizeof...(Selectors) == 0) {
      return detail::Unkeyed();
    } else {
      return detail::keyOf(std::move(key)...);
    }
  }();
  return WindowBuilder<T, detail::StandaloneHost, decltype(keyOf), Assigner>({}, std::move(keyOf),
                                                                             std::move(assigner));
}

}  // namespace weir
