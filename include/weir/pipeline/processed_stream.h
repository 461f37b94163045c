#pragma once

// A keyed process as a step of a pipeline.

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>

#include "weir/operators/keyed_process.h"
#include "weir/pipeline/stream.h"

namespace weir {

/// The first output of a keyed step, whose operator is an `Op` with that many `Results`.
template <class Op, std::size_t Results>
class ProcessedStream : public Stream<typename Op::template OutputTuple<0>> {
 public:
  ProcessedStream(Graph& graph, OperatorRef<Op> op, detail::ResultNames names = {})
      : ProcessedStream::Stream(graph, op.out(), std::move(names)), op_(op) {}

  ProcessedStream named(const std::string& name) const {
    ProcessedStream::Stream::named(name);
    return *this;
  }

  /// Any of its outputs.
  template <std::size_t Port>
  auto output() const {
    static_assert(Port < Results, "the process lists no such output");
    return weir::Stream(this->graph(), op_.template out<Port>());
  }

  /// The tuples of an input that came after the watermark had reached them, without event time. The
  /// job's report counts them whether or not this is used.
  template <std::size_t Input = 0>
  auto late() const {
    return weir::Stream(this->graph(), op_.template out<Results + Input>());
  }

 private:
  OperatorRef<Op> op_;
};

namespace detail {

/// Feeds each input of the operator with one of the streams.
template <class... T>
void connectInputs(OperatorId op, const Stream<T>&... inputs) {
  const Graph& graph = std::get<0>(std::tie(inputs...)).graph();
  if (((&inputs.graph() != &graph) || ...)) throw UsageError("streams of two jobs cannot meet");
  std::size_t port = 0;
  (inputs.to({{op.node, port++}}), ...);
}

template <class Process, class... T, class... KeyOf>
auto addProcess(Process process, ProcessOptions options, const KeyedStream<T, KeyOf>&... inputs) {
  using Op = ProcessOperator<Process, Inputs<T...>, std::tuple<KeyOf...>>;
  constexpr std::size_t results = Op::outputTypeCount - sizeof...(T);
  static_assert(results > 0, "a KeyedProcess lists its key, its state and at least one result");
  options.expiry = std::max({options.expiry, inputs.expiry...});
  Graph& graph = std::get<0>(std::tie(inputs...)).stream.graph();
  const auto op =
      graph.add<Op>("process", std::move(process), std::tuple<KeyOf...>(inputs.keyOf...), options);
  connectInputs(op, inputs.stream...);
  return ProcessedStream<Op, results>(graph, op);
}

}  // namespace detail

template <class T, class KeyOf>
template <class Process>
auto KeyedStream<T, KeyOf>::process(Process logic, const ProcessOptions& options) const {
  return detail::addProcess(std::move(logic), options, *this);
}

template <class T, class KeyOf>
template <class Other, class OtherKeyOf, class Process>
auto KeyedStream<T, KeyOf>::process(const KeyedStream<Other, OtherKeyOf>& other, Process logic,
                                    const ProcessOptions& options) const {
  return detail::addProcess(std::move(logic), options, *this, other);
}

}  // namespace weir
