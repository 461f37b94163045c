#pragma once

// Event-time windows as a step of a pipeline.

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/window_operator.h"
#include "weir/pipeline/stream.h"
#include "weir/window/window_builder.h"

namespace weir {

/// The results of windows over tuples of type `T`.
template <class Result, class T>
class ResultStream : public Stream<Result> {
 public:
  ResultStream(Stream<Result> results, Stream<T> late)
      : Stream<Result>(std::move(results)), late_(std::move(late)) {}

  ResultStream named(const std::string& name) const { return {Stream<Result>::named(name), late_}; }

  /// The tuples that came after all their windows had closed, unchanged but without event time.
  /// The job's report counts them whether or not this is used.
  Stream<T> late() const { return late_; }

 private:
  Stream<T> late_;
};

namespace detail {

template <class T>
struct StreamHost {
  Stream<T> stream;
  std::vector<std::string> keyNames;

  template <class Make>
  auto complete(Make make, std::vector<std::string> valueNames, bool punctuate) const {
    using Shard = std::invoke_result_t<Make>;
    Graph& graph = stream.graph();
    const auto op = graph.add<WindowOperator<Shard>>(
        "window", std::move(make), punctuate,
        describeContents<typename Shard::Key, typename Shard::Value>({keyNames, valueNames}));
    stream.to(op.in());
    return ResultStream(Stream(graph, op.out(), {keyNames, std::move(valueNames)}),
                        Stream(graph, op.template out<1>()));
  }
};

template <Assigner Windows>
struct Windowing<Windows> {
  template <class T, class KeyOf>
  static auto apply(const KeyedStream<T, KeyOf>& keyed, Windows windows) {
    return WindowBuilder<T, StreamHost<T>, KeyOf, Windows>({keyed.stream, keyed.keyNames},
                                                           keyed.keyOf, std::move(windows));
  }
};

}  // namespace detail
}  // namespace weir
