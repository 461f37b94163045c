#include "weir/compat/operator.h"

#include "weir/compat/host.h"

namespace SPL {
namespace {

template <class Port>
Port& portAt(std::vector<Port>& ports, uint32_t index, const char* side) {
  if (index < ports.size()) return ports[index];
  THROW(SPLRuntimeInvalidIndex,
        "there is no " << side << " port " << index << ": the operator has " << ports.size());
}

}  // namespace

ConstValueHandle& ParameterValue::getValue() {
  if (isSimpleValue()) return value_;
  THROW(SPLRuntimeInvalidOperation, "a parameter that reads tuples or state has no value");
}

Operator::Operator() : hostOf$(weir::compat::Host::current()) {}

void Operator::submit(const Tuple& tuple, uint32_t port) {
  getOutputPortAt(port);
  host$().submitTuple(tuple, port);
}

void Operator::submit(const Punctuation& marker, uint32_t port) {
  getOutputPortAt(port);
  host$().submitMarker(marker, port);
}

void Operator::forwardWindowPunctuation(const Punctuation& marker) {
  if (marker != Punctuation::WindowMarker) return;
  for (uint32_t port = 0; port < getNumberOfOutputPorts(); ++port) submit(marker, port);
}

uint32_t Operator::createThreads(uint32_t count) { return host$().startThreads(count); }

OperatorContext& Operator::getContext() const { return host$().context(); }

uint32_t Operator::getNumberOfInputPorts() const {
  return static_cast<uint32_t>(host$().facts().inputs.size());
}

uint32_t Operator::getNumberOfOutputPorts() const {
  return static_cast<uint32_t>(host$().facts().outputs.size());
}

OperatorInputPort& Operator::getInputPortAt(uint32_t port) {
  return portAt(host$().facts().inputs, port, "input");
}

OperatorOutputPort& Operator::getOutputPortAt(uint32_t port) {
  return portAt(host$().facts().outputs, port, "output");
}

const Operator::ParameterValueListType& Operator::getParameterValues(
    const std::string& name) const {
  if (const auto found = parameters$.find(name); found != parameters$.end()) return found->second;
  THROW(SPLRuntimeInvalidArgument, "the parameter \"" << name << "\" is not given");
}

void Operator::addParameter$(const std::string& name, ConstValueHandle value) {
  names$.insert(name);
  parameters$[name].push_back(&values$.emplace_back(value));
}

}  // namespace SPL
