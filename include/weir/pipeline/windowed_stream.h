#pragma once

#include <string>
#include <utility>
#include <vector>

#include "weir/operators/detail/window_operator.h"
#include "weir/pipeline/stream.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/sliced_windows.h"
#include "weir/window/time_windows.h"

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

template <class T, class KeyOf>
class WindowedStream {
 public:
  WindowedStream(KeyedStream<T, KeyOf> keyed, TimeWindows windows, const WindowOptions& options)
      : keyed_(std::move(keyed)), windows_(std::move(windows)), options_(options) {}

  /// A `WindowResult` for each window and key that has had a tuple, once the watermark reaches the
  /// window's last instant. The end of the stream fires the rest.
  template <class... Aggregates>
  auto aggregate(Aggregates... aggregates) const {
    const detail::ResultNames names{keyed_.keyNames_,
                                    {detail::nameOf(detail::bindAggregate<T>(aggregates))...}};
    auto all = aggregateOf<T>(std::move(aggregates)...);
    using Partition = detail::SlicedWindows<T, KeyOf, decltype(all)>;
    const auto make = [windows = windows_, keyOf = keyed_.keyOf_, all](KeyShare share) {
      return Partition(windows, keyOf, all, share);
    };
    Graph& graph = keyed_.stream_.graph();
    const auto op =
        graph.add<detail::WindowOperator<Partition>>("window", make, options_.punctuate);
    keyed_.stream_.to(op.in());
    return ResultStream(Stream(graph, op.out(), names), Stream(graph, op.template out<1>()));
  }

 private:
  KeyedStream<T, KeyOf> keyed_;
  TimeWindows windows_;
  WindowOptions options_;
};

template <class T, class KeyOf>
class KeyedStream {
 public:
  KeyedStream(Stream<T> stream, KeyOf keyOf, std::vector<std::string> keyNames)
      : stream_(std::move(stream)), keyOf_(std::move(keyOf)), keyNames_(std::move(keyNames)) {}

  /// Takes `tumbling`, `sliding` or `calendarDays`. The stream must have event time.
  WindowedStream<T, KeyOf> window(TimeWindows windows, const WindowOptions& options = {}) const {
    return {*this, std::move(windows), options};
  }

 private:
  friend class WindowedStream<T, KeyOf>;

  Stream<T> stream_;
  KeyOf keyOf_;
  std::vector<std::string> keyNames_;
};

}  // namespace weir
