#include "weir/operators/relational/over.h"

namespace weir {
namespace detail {
namespace {

class OverLogic final : public KeyedLogic {
 public:
  OverLogic(std::shared_ptr<const FrameAggregates> aggregates, const Frame<true>& frame)
      : aggregates_(std::move(aggregates)), frame_(frame) {}

  void onTuple(const void* tuple, KeyContext& key) const override {
    FrameRows& own = aggregates_->rowsOf(key.rawState());
    const std::int64_t position = frame_.interval ? ticksOf(key.time()) : own.count;
    aggregates_->add(key.rawState(), tuple, position, static_cast<Arrival>(own.count++));
    const std::size_t before = own.rows.size();
    if (frame_.includesTies || aggregates_->retracts || aggregates_->lagMax > 0)
      own.rows.push({position, key.rows().pack<0>(tuple)});
    if (aggregates_->retracts) ++own.inFrame;
    if (frame_.rows) dropBefore(position - *frame_.rows + 1, own, key);
    if (frame_.interval)
      dropBefore(ticksOf(saturatingAdd(key.time(), -*frame_.interval)), own, key);
    if (frame_.includesTies) {
      ++own.waiting;
      key.cancelTimers();
      return key.setTimer(key.time());
    }
    submit(tuple, before, key);
    trim(own);
  }

  /// Either all rows of a time have come, or the last has left the frame.
  void onTimer(KeyContext& key) const override {
    FrameRows& own = aggregates_->rowsOf(key.rawState());
    if (own.waiting == 0) return key.clear();
    for (std::size_t i = own.rows.size() - std::exchange(own.waiting, 0); i < own.rows.size(); ++i)
      submit(key.rows().unpack(own.rows[i].row), i, key);
    trim(own);
    if (frame_.interval && aggregates_->lagMax == 0 && !key.inputEnded())
      key.setTimer(saturatingAdd(key.time(), *frame_.interval));
  }

 private:
  static std::int64_t ticksOf(Timestamp time) { return time.time_since_epoch().count(); }

  void dropBefore(std::int64_t position, FrameRows& own, KeyContext& key) const {
    aggregates_->dropBefore(key.rawState(), position);
    checkLoaded(std::max(own.inFrame, own.waiting) <= own.rows.size());
    for (; own.inFrame > 0; --own.inFrame) {
      const FrameRow& oldest = own.rows[own.rows.size() - own.inFrame];
      if (oldest.position >= position) break;
      aggregates_->retract(key.rawState(), key.rows().unpack(oldest.row));
    }
  }

  void submit(const void* tuple, std::size_t before, KeyContext& key) const {
    key.submit(key.time(), ChangeKind::Insert,
               [&](void* result) { aggregates_->makeResult(result, tuple, before, key); });
  }

  void trim(FrameRows& own) const {
    while (own.rows.size() > std::max<std::size_t>(own.inFrame, aggregates_->lagMax))
      own.rows.take(0);
  }

  std::shared_ptr<const FrameAggregates> aggregates_;
  Frame<true> frame_;
};

std::string describeFrame(const Frame<true>& frame) {
  if (frame.rows) return "the last " + std::to_string(*frame.rows) + " rows";
  if (frame.interval) return "the last " + toString(*frame.interval);
  return frame.includesTies ? "all time" : "all rows";
}

}  // namespace

const void* FrameAggregates::earlier(KeyContext& key, std::size_t before,
                                     std::size_t distance) const {
  if (distance > before) return nullptr;
  return key.rows().unpack(rowsOf(key.rawState()).rows[before - distance].row, 1);
}

KeyedDefinition defineOver(std::shared_ptr<const FrameAggregates> aggregates, KeySelector keys,
                           StateType state, const Frame<true>& frame, const ProcessOptions& options,
                           const std::string& description) {
  if (frame.includesTies && options.arrivalOrder)
    throw UsageError("a frame of " + describeFrame(frame) +
                     " needs its rows in order of event time");
  // A lag that reaches further would find rows missing.
  const std::string reach = ", " + std::to_string(aggregates->lagMax) + " rows back, ";
  return {.logic = std::make_shared<const OverLogic>(std::move(aggregates), frame),
          .keys = std::move(keys),
          .state = std::move(state),
          .options = options,
          .description = "over " + describeFrame(frame) + reach + description,
          .inputs = {{.needsEventTime = frame.includesTies, .changes = InputChanges::Refused}},
          .timerSubject = "row that waits for its turn"};
}

}  // namespace detail

Frame<true> lastRows(std::int64_t count) {
  if (count < 1) throw UsageError("a frame must have 1 row at least, not " + std::to_string(count));
  return {.rows = count};
}

Frame<true> lastInterval(Duration interval) {
  if (interval < Duration{}) throw UsageError("a frame cannot go back by " + toString(interval));
  return {.interval = interval, .includesTies = true};
}

}  // namespace weir
