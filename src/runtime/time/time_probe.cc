#include "runtime/time/time_probe.h"

#include <utility>

#include "runtime/node.h"

namespace weir::detail {
namespace {

class RouteSearch {
 public:
  enum class Ways { FirstPure, AllPure, Others };

  explicit RouteSearch(const Node& source) : source_(source) {
    route_.likelyTime = source.notes.likelyTime;
  }

  void add(Ways ways) {
    ways_ = ways;
    visitsLeft_ = visitsMax;
    follow(source_.outputs[0], TimeRoute::fromSource, true);
  }

  std::optional<TimeRoute> finish() {
    if (route_.options == nullptr) return std::nullopt;
    return std::move(route_);
  }

 private:
  /// Branches that part and meet again and again make for very many ways.
  static constexpr int visitsMax = 2000;

  /// `input` stands for the tuples at that port. Returns whether it has found a way.
  bool follow(const Output& output, std::size_t input, bool isPure) {
    bool found = false;
    for (const auto& edge : output.edges) {
      if (found && ways_ == Ways::FirstPure) break;
      if (edge->back || edge->to->model().inputs[edge->input].control) continue;
      found |= enter(*edge->to, output.type, input, isPure);
    }
    return found;
  }

  bool enter(const Node& node, const TupleType* type, std::size_t input, bool isPure) {
    if (--visitsLeft_ < 0) return false;
    const auto* stage = node.logicLeavesPure() ? node.stage() : nullptr;
    const bool isKnown = input != TimeRoute::unknown;
    if (stage != nullptr && stage->timeOptions() != nullptr && stage->pure()) {
      if ((isPure && ways_ == Ways::Others) || (!isKnown && !route_.likelyTime)) return false;
      route_.steps.push_back({stage, type, input});
      if (node.lane == source_.outputLane) route_.stampers.push_back(node.outputs[0].stamper.get());
      route_.isEstimate |= !isPure;
      if (route_.options == nullptr) route_.options = stage->timeOptions();
      return true;
    }
    if (stage != nullptr && stage->pure() && isKnown) {
      route_.steps.push_back({stage, node.outputs[0].type, input});
      if (follow(node.outputs[0], route_.steps.size() - 1, isPure)) return true;
      route_.steps.pop_back();
      return false;
    }
    if (node.outputs.size() == 1 && node.model().outputs[0].relays && node.logicLeavesPure())
      return follow(node.outputs[0], input, isPure);
    if (ways_ != Ways::Others) return false;
    bool found = false;
    for (const Output& output : node.outputs) {
      if (output.timed) continue;
      found |= follow(output, output.type == type ? input : TimeRoute::unknown, false);
    }
    return found;
  }

  const Node& source_;
  TimeRoute route_;
  Ways ways_ = Ways::FirstPure;
  int visitsLeft_ = 0;
};

}  // namespace

std::optional<TimeRoute> TimeRoute::sure(const Node& source) {
  RouteSearch search(source);
  search.add(RouteSearch::Ways::FirstPure);
  return search.finish();
}

std::optional<TimeRoute> TimeRoute::estimate(const Node& source) {
  RouteSearch search(source);
  search.add(RouteSearch::Ways::AllPure);
  search.add(RouteSearch::Ways::Others);
  return search.finish();
}

TimeProbe::TimeProbe(TimeRoute route) : route_(std::move(route)), results_(route_.steps.size()) {
  for (const TimeRoute::Step& step : route_.steps) scratch_.emplace_back(*step.output);
}

Timestamp TimeProbe::timeOf(const void* tuple) {
  const RawBatch given{tuple, 1};
  try {
    for (std::size_t i = 0; i < route_.steps.size(); ++i) {
      const auto& [stage, type, input] = route_.steps[i];
      if (input == TimeRoute::unknown) {
        const Timestamp time = route_.likelyTime(tuple);
        return time == maxTime ? minTime : time;
      }
      const RawBatch& batch = input == TimeRoute::fromSource ? given : results_[input];
      if (stage->timeOptions() == nullptr) {
        results_[i] = stage->applyRaw(batch, scratch_[i]);
      } else if (const Timestamp time = stage->greatestTime(batch); time != minTime) {
        return time;
      }
    }
    return minTime;
  } catch (...) {
    // The stage meets the tuple again, and fails in its own name.
    return minTime;
  }
}

RawBatch ProbingStage::applyRaw(const RawBatch& batch, TupleBuffer& scratch) const {
  TimeProbe probe(route_);
  scratch.reserve(batch.size);
  Timestamp watermark = minTime;
  for (std::size_t i = 0; i < batch.size; ++i) {
    const Timestamp time = probe.timeOf(batch.slice(scratch.type(), i, i + 1).tuples);
    scratch.times()[i] = time;
    scratch.watermarks()[i] = watermark;
    watermark = std::max(watermark, watermarkAfter(time, options()));
  }
  return {batch.tuples, batch.size, {scratch.times(), scratch.watermarks(), minTime, watermark}};
}

}  // namespace weir::detail
