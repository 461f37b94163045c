#include "runtime/time_probe.h"

#include "runtime/node.h"
#include "runtime/topology.h"

namespace weir::detail {

std::optional<TimeProbe> TimeProbe::of(OperatorBase& source) {
  TimeProbe probe;
  if (!probe.search(Dispatch::nodeOf(source))) return std::nullopt;
  return probe;
}

bool TimeProbe::isTimedDownstream(OperatorBase& source) {
  return nearestTimedOutput(Dispatch::nodeOf(source)) != nullptr;
}

bool TimeProbe::search(const Node& node) {
  for (const auto& edge : node.outputs[0].edges) {
    const auto* stage = dynamic_cast<const RawStage*>(&edge->to->op());
    if (stage == nullptr || edge->back || !edge->to->logicLeavesPure()) continue;
    if (stage->timeOptions() != nullptr) {
      assigner_ = stage;
      return true;
    }
    if (!stage->pure()) continue;
    stages_.push_back(stage);
    scratch_.emplace_back(*edge->to->outputs[0].type);
    if (search(*edge->to)) return true;
    stages_.pop_back();
    scratch_.pop_back();
  }
  return false;
}

Timestamp TimeProbe::timeOf(const void* tuple) {
  try {
    RawBatch batch{tuple, 1};
    for (std::size_t i = 0; i < stages_.size(); ++i)
      batch = stages_[i]->applyRaw(batch, scratch_[i]);
    return assigner_->greatestTime(batch);
  } catch (...) {
    // The stage meets the tuple again, and fails in its own name.
    return minTime;
  }
}

RawBatch ProbingStage::applyRaw(const RawBatch& batch, TupleBuffer& scratch) const {
  TimeProbe probe = TimeProbe::of(source_).value();
  const Duration lag = probe.options().lag;
  scratch.reserve(batch.size);
  Timestamp watermark = minTime;
  for (std::size_t i = 0; i < batch.size; ++i) {
    const Timestamp time = probe.timeOf(batch.slice(scratch.type(), i, i + 1).tuples);
    scratch.times()[i] = time;
    scratch.watermarks()[i] = watermark;
    watermark = std::max(watermark, saturatingAdd(saturatingAdd(time, -lag), -tick));
  }
  return {batch.tuples, batch.size, {scratch.times(), scratch.watermarks(), minTime, watermark}};
}

}  // namespace weir::detail
