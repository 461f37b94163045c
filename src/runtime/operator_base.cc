#include "weir/runtime/operator_base.h"

#include <utility>

#include "runtime/node.h"

namespace weir {

OperatorBase::OperatorBase(OperatorModel model, std::size_t inputTypes, TupleTypes outputTypes)
    : OperatorContext(std::move(model)) {
  if ((inputTypes == 0 && !model_.inputs.empty()) ||
      (outputTypes.size() == 0 && !model_.outputs.empty())) {
    throw UsageError("an operator's model describes ports for which the operator lists no type");
  }
  model_.inputs.resize(std::max(model_.inputs.size(), inputTypes));
  model_.outputs.resize(std::max(model_.outputs.size(), outputTypes.size()));
  for (std::size_t port = 0; port < model_.outputs.size(); ++port) {
    const detail::TupleType*& type = model_.outputs[port].type;
    if (type == nullptr) type = outputTypes.begin()[std::min(port, outputTypes.size() - 1)];
    ports_.push_back({detail::TupleBuffer(*type)});
    if (model_.outputs[port].time == OutputTime::Assigned) forwardsWatermarks_ = false;
  }
}

OperatorBase::~OperatorBase() = default;

OperatorReport OperatorBase::report() const { return node().report(); }

void OperatorBase::checkType(std::size_t port, const detail::TupleType& type) const {
  checkPort(port);
  if (&type != &ports_[port].buffer.type()) {
    throw UsageError("output port " + std::to_string(port) + " carries another type of tuple");
  }
}

void OperatorBase::processInterleaved(std::span<const detail::PortRun> runs) {
  for (const detail::PortRun& run : runs) node().deliver(run.batch, run.port, true);
}

void OperatorBase::submitSlowly(std::size_t port, const void* tuple,
                                std::optional<Timestamp> time) {
  node().submit(port, tuple, time);
}

void OperatorBase::holdWatermark(Timestamp limit) {
  watermarkLimit_ = limit;
  forwardWatermark();
}

}  // namespace weir
