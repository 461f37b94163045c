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
        host_(op, plan_.ports.outputs, [this] { return makeProcessShard(plan_); },
              {.clock = KeyedHost::Clock::Running}),
        late_(op.counter("late")) {
    if (plan_.options.expiry) checkExpiry(*plan_.options.expiry);
    if (std::ranges::any_of(plan_.ports.inputs, &TupleType::changes))
      plan_.lostRetractions = &op.counter("unknown retractions");
  }

  void allPortsReady() override {
    plan_.hasEventTime = op_.hasEventTime();
    if (!plan_.ports.outputs.empty()) plan_.demand = op_.demandFor(0);
    plan_.inputExpiry = op_.expiryBefore(0);
    resetToInitialState();
  }

  void process(std::span<const PortRun> runs) override {
    plan_.events.all.clear();
    Timestamp watermark = plan_.watermark;
    for (const PortRun& run : runs) {
      addEvents(run, watermark);
      watermark = std::max(watermark, run.batch.timeline.after);
    }
    if (host_.hasManyShards() || !plan_.sorts()) plan_.events.findKeys(plan_.keys);
    if (takesChanges() && !plan_.sorts()) plan_.events.markUpdates();
    // Someone who watches a few rows is to see each change.
    constexpr std::size_t largeBatch = 128;
    if (plan_.mergesChanges && plan_.demand != ChangeDemand::FinalTable &&
        plan_.events.all.size() >= largeBatch)
      plan_.events.markAllButLast();
    advance(watermark);
    if (takesChanges() && plan_.lostRetractions->value() > 0 && !std::exchange(hasWarned_, true)) {
      op_.warn(
          "it was to take back a row that it does not have, and left its results as they were: the "
          "row has expired, or was never added");
    }
  }

  Timestamp onWatermark(Timestamp watermark) override {
    plan_.events.all.clear();
    plan_.isEnding = watermark == maxTime;
    // Later timers wait for `closeInput`, so that the results of those on the clock are not late.
    if (plan_.isEnding) watermark = plan_.greatest;
    if (watermark > plan_.watermark) advance(watermark);
    return plan_.holdBack > Duration{} ? saturatingAdd(watermark, -plan_.holdBack) : maxTime;
  }

  Timestamp onInputAhead(Timestamp watermark) override {
    // A timer for later than this must still be possible.
    watermark = std::min(watermark, maxTime - 2 * tick);
    passedAhead_ = std::max(passedAhead_, watermark);
    if (watermark > plan_.watermark && host_.nextDue() <= watermark) {
      plan_.events.all.clear();
      plan_.ahead = watermark;
      op_.counter("ran ahead").add();
      host_.process(0, {}, watermark);
      plan_.ahead.reset();
    }
    if (greatestBehind_ == minTime) return minTime;
    return saturatingAdd(plan_.logic->lateAt(greatestBehind_), plan_.holdBack);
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
    if (plan_.atEnd != KeyedDefinition::AtEnd::Nothing) endKeys();
    host_.process(0, {}, maxTime);
    host_.clear();
  }

  OpenWindows openKeys() const override {
    OpenWindows open = host_.open();
    open.subject = plan_.timerSubject;
    const bool waitsForEnd = plan_.atEnd != KeyedDefinition::AtEnd::Nothing &&
                             (plan_.demand == ChangeDemand::FinalTable ||
                              op_.model().inputs[0].changes == InputChanges::AtEnd);
    open.otherwise = waitsForEnd ? "Its results come at the end of its input."
                                 : "It waits for tuples, and not for event time.";
    return open;
  }

  std::string describeState() const override {
    std::string text = (plan_.description.empty() ? "" : plan_.description + "; ") + "keys of " +
                       plan_.keys.type + "; a state of " + plan_.state.saved.describe();
    if (plan_.options.arrivalOrder) return text;
    for (const SavedType& type : plan_.ports.savedInputs)
      text += "; waiting tuples of " + type.describe();
    return text;
  }

  void checkpoint(Checkpoint& checkpoint) override {
    host_.save({plan_.keys.type, plan_.tables()}, checkpoint);
    checkpoint << plan_.watermark << plan_.greatest << plan_.isEnding << arrivals_ << passedAhead_
               << greatestBehind_;
  }

  void reset(Checkpoint& checkpoint) override {
    const KeyedTables saved = takeTables(checkpoint, {plan_.keys.type, plan_.tables()});
    checkpoint >> plan_.watermark >> plan_.greatest >> plan_.isEnding >> arrivals_ >>
        passedAhead_ >> greatestBehind_;
    checkLoaded(arrivals_ <= INT64_MAX && plan_.watermark != maxTime);
    plan_.now = op_.runningTime();
    plan_.endsKeys = false;
    plan_.ahead.reset();
    host_.load(saved);
  }

  void resetToInitialState() override {
    host_.clear();
    plan_.watermark = plan_.greatest = passedAhead_ = greatestBehind_ = minTime;
    plan_.isEnding = plan_.endsKeys = false;
    plan_.ahead.reset();
    arrivals_ = 0;
  }

 private:
  bool takesChanges() const { return plan_.lostRetractions != nullptr; }

  void addEvents(const PortRun& run, Timestamp floor) {
    const TupleType& type = *plan_.ports.inputs[run.port];
    const Timeline& timeline = run.batch.timeline;
    const bool isTimed = timeline.times != nullptr, sorts = plan_.sorts();
    const bool dropsLate = isTimed && (sorts || plan_.dropsLate);
    const bool mayRunAhead = op_.model().inputs[run.port].mayRunAhead;
    const Timestamp passed = mayRunAhead ? passedAhead_ : minTime;
    Timestamp greatest = minTime;
    const char* tuple = static_cast<const char*>(run.batch.tuples);
    for (std::size_t i = 0; i < run.batch.size; ++i, tuple += type.size) {
      const Timestamp time = isTimed ? timeline.times[i] : minTime;
      // One without event time is not sorted, and so overtakes what this input makes due.
      const Timestamp watermark = isTimed ? std::max(floor, timeline.watermarkAt(i))
                                  : sorts ? plan_.watermark
                                          : floor;
      const Timestamp limit = std::max(watermark, passed);
      const bool isLate = dropsLate && time <= limit && plan_.logic->lateAt(time) <= limit;
      if (isLate) late_.add();
      if (isLate && !plan_.takesLate) {
        op_.submitBatch(plan_.ports.outputs.size() + run.port, {tuple, 1});
      } else {
        greatest = std::max(greatest, time);
        plan_.events.all.emplace_back(tuple, time, watermark, arrivals_++,
                                      static_cast<std::uint32_t>(run.port),
                                      type.changes() ? type.kindOf(tuple) : ChangeKind::Insert);
      }
    }
    plan_.greatest = std::max(plan_.greatest, greatest);
    if (!mayRunAhead) greatestBehind_ = std::max(greatestBehind_, greatest);
  }

  void advance(Timestamp watermark) {
    plan_.now = op_.runningTime();
    runShards(watermark);
    plan_.watermark = watermark;
  }

  void runShards(Timestamp watermark) {
    hashes_.clear();
    if (host_.hasManyShards()) {
      for (const KeyedEvent& event : plan_.events.all) hashes_.push_back(event.hash);
    }
    host_.process(plan_.events.all.size(), hashes_, watermark);
  }

  void endKeys() {
    std::string scratch;
    if (plan_.atEnd == KeyedDefinition::AtEnd::NoKey) {
      const PackedKey key = packKey(NoKey(), scratch);
      KeyedEvent& event = plan_.events.all.emplace_back(nullptr, minTime, minTime, arrivals_, 0,
                                                        ChangeKind::Insert);
      event.key = key;
      event.hash = key.hash();
    }
    plan_.endsKeys = true;
    runShards(maxTime);
    plan_.endsKeys = false;
    plan_.events.all.clear();
  }

  OperatorContext& op_;
  ProcessPlan plan_;
  KeyedHost host_;
  Counter& late_;
  std::uint64_t arrivals_ = 0;
  std::vector<std::uint64_t> hashes_;
  /// The input that `mayRunAhead` is late up to here, even if it had only been idle.
  Timestamp passedAhead_ = minTime;
  /// Of the other input's times.
  Timestamp greatestBehind_ = minTime;
  bool hasWarned_ = false;
};

}  // namespace

void checkExpiry(Duration expiry) {
  if (expiry <= Duration{})
    throw UsageError("the expiry must be more than 0, not " + toString(expiry));
}

}  // namespace detail

OperatorModel KeyedRunner::modelOf(const KeyedDefinition& definition, const KeyedPorts& ports) {
  const std::size_t inputs = ports.inputs.size(), outputs = ports.outputs.size();
  OperatorModel model{.inputs = definition.inputs,
                      .outputs = std::vector<OutputModel>(outputs),
                      .inputOrder = definition.inputOrder};
  for (OutputModel& output : model.outputs) {
    output.isSorted = !definition.options.arrivalOrder || (definition.dropsLate && inputs == 1);
    output.changesByArrival = definition.atEnd != KeyedDefinition::AtEnd::Nothing &&
                              !output.isSorted && !definition.inputs[0].needsEventTime;
    output.expiry = definition.options.expiry;
    output.lag = definition.holdBack;
  }
  model.outputs.resize(outputs + inputs, {.time = OutputTime::None});
  model.inputs.resize(inputs);
  for (std::size_t port = 0; port < outputs; ++port) model.outputs[port].type = ports.outputs[port];
  for (std::size_t port = 0; port < inputs; ++port)
    model.inputs[port].type = model.outputs[outputs + port].type = ports.inputs[port];
  // It does not split, since `inputEnded` depends on the tuples of all keys.
  model.keying = {.hashOfKey = [keyOf = definition.keys.of](const void* tuple, std::size_t port) {
    std::string scratch;
    return keyOf(tuple, port, scratch).hash();
  }};
  return model;
}

std::unique_ptr<KeyedRunner> KeyedRunner::of(OperatorContext& op, KeyedDefinition definition,
                                             KeyedPorts ports) {
  return std::make_unique<detail::ProcessRunner>(
      op, detail::ProcessPlan{std::move(definition), std::move(ports)});
}

}  // namespace weir
