#include <algorithm>
#include <utility>

#include "operators/keyed/process_shard.h"

namespace weir {
namespace detail {
namespace {

/// Turns an operator's input into events for its shards, and passes on the late tuples.
class ProcessRunner final : public KeyedRunner {
 public:
  ProcessRunner(OperatorContext& op, ProcessPlan plan)
      : op_(op),
        plan_(std::move(plan)),
        host_(op, plan_.types.outputs, [this] { return makeProcessShard(plan_); },
              {.clock = KeyedHost::Clock::Running}),
        late_(op.counter("late")) {
    if (plan_.options.expiry && *plan_.options.expiry <= Duration{})
      throw UsageError("the expiry must be more than 0, not " + toString(*plan_.options.expiry));
  }

  void allPortsReady() override {
    plan_.hasEventTime = op_.hasEventTime();
    resetToInitialState();
  }

  void process(std::span<const PortRun> runs) override {
    plan_.events.all.clear();
    Timestamp watermark = plan_.watermark;
    for (const PortRun& run : runs) {
      addEvents(run, watermark);
      watermark = std::max(watermark, run.batch.timeline.after);
    }
    if (host_.hasManyShards() || !plan_.sorts()) plan_.events.findKeys(*plan_.logic);
    hashes_.clear();
    if (host_.hasManyShards()) {
      for (const KeyedEvent& event : plan_.events.all) hashes_.push_back(event.hash);
    }
    advance(watermark);
  }

  void onWatermark(Timestamp watermark) override {
    plan_.events.all.clear();
    plan_.isEnding = watermark == maxTime;
    // Later timers wait for `closeInput`, so that the results of those on the clock are not late.
    if (plan_.isEnding) watermark = plan_.greatest;
    if (watermark > plan_.watermark) advance(watermark);
  }

  void onTimer() override { host_.advanceClock(op_.runningTime()); }

  void closeInput() override {
    plan_.events.all.clear();
    if (!op_.inputsHaveEnded()) {
      // Only a live table is left, which may never end.
      if (plan_.isEnding) advance(maxTime - tick);
      return;
    }
    plan_.isEnding = true;
    host_.advanceClock(maxTime);
    plan_.now = maxTime;
    host_.process(0, {}, maxTime);
    host_.clear();
  }

  OpenWindows openKeys() const override { return host_.open(); }

  std::string describeState() const override {
    std::string text =
        "keys of " + plan_.types.key + "; a state of " + plan_.types.state.saved.describe();
    if (plan_.options.arrivalOrder) return text;
    for (const SavedType& type : plan_.types.savedInputs)
      text += "; waiting tuples of " + type.describe();
    return text;
  }

  void checkpoint(Checkpoint& checkpoint) override {
    host_.save({plan_.types.key, plan_.tables()}, checkpoint);
    checkpoint << plan_.watermark << plan_.greatest << plan_.isEnding << arrivals_;
  }

  void reset(Checkpoint& checkpoint) override {
    const KeyedTables saved = takeTables(checkpoint, {plan_.types.key, plan_.tables()});
    checkpoint >> plan_.watermark >> plan_.greatest >> plan_.isEnding >> arrivals_;
    checkLoaded(arrivals_ <= INT64_MAX && plan_.watermark != maxTime);
    plan_.now = op_.runningTime();
    host_.load(saved);
  }

  void resetToInitialState() override {
    host_.clear();
    plan_.watermark = plan_.greatest = minTime;
    plan_.isEnding = false;
    arrivals_ = 0;
  }

 private:
  void addEvents(const PortRun& run, Timestamp floor) {
    const TupleType& type = *plan_.types.inputs[run.port];
    const Timeline& timeline = run.batch.timeline;
    const bool isTimed = timeline.times != nullptr, sorts = plan_.sorts();
    const char* tuple = static_cast<const char*>(run.batch.tuples);
    for (std::size_t i = 0; i < run.batch.size; ++i, tuple += type.size) {
      const Timestamp time = isTimed ? timeline.times[i] : minTime;
      // One without event time is not sorted, and so overtakes what this input makes due.
      const Timestamp watermark = isTimed ? std::max(floor, timeline.watermarkAt(i))
                                  : sorts ? plan_.watermark
                                          : floor;
      if (sorts && isTimed && time <= watermark) {
        late_.add();
        op_.submitBatch(plan_.types.outputs.size() + run.port, {tuple, 1});
      } else {
        plan_.greatest = std::max(plan_.greatest, time);
        plan_.events.all.push_back({tuple, time, watermark, arrivals_++, run.port});
      }
    }
  }

  void advance(Timestamp watermark) {
    plan_.now = op_.runningTime();
    host_.process(plan_.events.all.size(), hashes_, watermark);
    plan_.watermark = watermark;
  }

  OperatorContext& op_;
  ProcessPlan plan_;
  KeyedHost host_;
  Counter& late_;
  std::uint64_t arrivals_ = 0;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace
}  // namespace detail

OperatorModel KeyedRunner::modelOf(std::shared_ptr<const KeyedLogic> logic, std::size_t inputs,
                                   std::size_t outputs) {
  OperatorModel model{.outputs = std::vector<OutputModel>(outputs),
                      .inputOrder = InputOrder::Always};
  model.outputs.resize(outputs + inputs, {.time = OutputTime::None});
  // It does not split, since `inputEnded` depends on the tuples of all keys.
  model.keying = {.hashOfKey = [logic = std::move(logic)](const void* tuple, std::size_t port) {
    std::string scratch;
    return logic->keyOf(tuple, port, scratch).hash();
  }};
  return model;
}

std::unique_ptr<KeyedRunner> KeyedRunner::of(OperatorContext& op,
                                             std::shared_ptr<const KeyedLogic> logic,
                                             KeyedTypes types, const ProcessOptions& options) {
  return std::make_unique<detail::ProcessRunner>(
      op, detail::ProcessPlan{std::move(logic), std::move(types), options});
}

}  // namespace weir
