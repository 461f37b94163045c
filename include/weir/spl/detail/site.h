#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "weir/runtime/graph.h"

namespace weir::spl {

/// Where one channel of an SPL operator is built.
class Site {
 public:
  Site(Graph& graph, std::string name, bool stepwise)
      : graph_(&graph), name_(std::move(name)), stepwise_(stepwise) {}

  /// Adds the operator that has the invocation's name, logic and annotations, and by default its
  /// ports. It is called once.
  template <class Op, class... Arguments>
  OperatorRef<Op> add(Arguments&&... arguments) {
    const OperatorRef<Op> op = graph_->add<Op>(name_, std::forward<Arguments>(arguments)...);
    main_ = op;
    if (stepwise_) graph_->stepwise(op);
    return op;
  }

  /// Adds another beside it, named "Name/role". Connect it through `graph`.
  template <class Op, class... Arguments>
  OperatorRef<Op> addHelper(const char* role, Arguments&&... arguments) {
    const OperatorRef<Op> op =
        graph_->add<Op>(name_ + '/' + role, std::forward<Arguments>(arguments)...);
    if (stepwise_) graph_->stepwise(op);
    return op;
  }

  /// Has another port stand for one of the invocation's.
  void setInput(std::size_t index, PortId port) { inputs_[index] = port; }
  void setOutput(std::size_t index, PortId port) { outputs_[index] = port; }

  /// Has a helper with one input and one output stand before, or after, one of the ports.
  void putBefore(std::size_t index, OperatorId helper);
  void putAfter(std::size_t index, OperatorId helper);

  Graph& graph() const { return *graph_; }
  /// Whether the order of its output would show, so that it is to send a tuple at a time.
  bool isStepwise() const { return stepwise_; }
  OperatorId main() const { return main_; }
  PortId input(std::size_t index) const { return find(inputs_, index); }
  PortId output(std::size_t index) const { return find(outputs_, index); }

 private:
  PortId find(const std::map<std::size_t, PortId>& ports, std::size_t index) const;

  Graph* graph_;
  std::string name_;
  bool stepwise_;
  OperatorId main_;
  std::map<std::size_t, PortId> inputs_, outputs_;
};

}  // namespace weir::spl
