// What the operators that aggregate windows do without knowing their types.

#include "weir/operators/detail/policy_operator.h"
#include "weir/operators/detail/window_operator.h"

namespace weir::detail {
namespace {

OutputPunctuation markersIf(bool punctuate) {
  return punctuate ? OutputPunctuation::Generating : OutputPunctuation::Free;
}

}  // namespace

OperatorModel windowModel(bool punctuate, Keying keying) {
  keying.splits &= !punctuate;
  return {.inputs = {{.needsEventTime = true, .changes = InputChanges::Refused}},
          .outputs = {{.punctuation = markersIf(punctuate)}, {.time = OutputTime::None}},
          .inputOrder = InputOrder::Always,
          .keying = std::move(keying)};
}

OperatorModel policy::aggregateModel(bool byMarkers, bool hasPanes, bool punctuate,
                                     Duration minimumGap, Keying keying) {
  // Behind a gap a pane fires later, and the watermark must not overtake its results.
  const OutputTime time = minimumGap > Duration{} ? OutputTime::Assigned : OutputTime::Inherited;
  OperatorModel model{.inputs = {{.punctuation = InputPunctuation::WindowBound,
                                  .punctuationWindow = byMarkers,
                                  .needsEventTime = hasPanes,
                                  .changes = InputChanges::Refused}},
                      .outputs = {{.punctuation = markersIf(punctuate), .time = time}}};
  if (hasPanes) model.outputs.push_back({.time = OutputTime::None});
  model.inputOrder = hasPanes ? InputOrder::Always : InputOrder::WhenFinite;
  keying.splits &= !punctuate;
  model.keying = std::move(keying);
  return model;
}

std::string WatermarkGap::describeState() const { return "a gap between watermarks"; }
void WatermarkGap::checkpoint(Checkpoint& checkpoint) { checkpoint << next_; }
void WatermarkGap::reset(Checkpoint& checkpoint) { checkpoint >> next_; }

}  // namespace weir::detail
