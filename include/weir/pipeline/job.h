#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/callbacks.h"
#include "weir/operators/detail/generator.h"
#include "weir/operators/detail/push_source.h"
#include "weir/pipeline/formats.h"
#include "weir/pipeline/stream.h"
#include "weir/pipeline/windowed_stream.h"
#include "weir/runtime/graph.h"

namespace weir {

/// The tuples of a source that reads records.
template <class T>
class SourceStream : public Stream<T> {
 public:
  SourceStream(Stream<T> rows, Stream<BadRow> rejected)
      : Stream<T>(std::move(rows)), rejected_(std::move(rejected)) {}

  SourceStream named(const std::string& name) const { return {Stream<T>::named(name), rejected_}; }

  /// The rows skipped under `BadRows::Skip`. The job's report counts them whether or not this is
  /// used.
  Stream<BadRow> rejected() const { return rejected_; }

 private:
  Stream<BadRow> rejected_;
};

/// A stream that the host program pushes tuples into, from any threads, for as long as the job
/// exists. A tuple is on its way when `push` returns; those pushed before the job starts are kept.
template <class T>
class Inlet : public Stream<T> {
 public:
  Inlet(Graph& graph, OperatorRef<PushSource<T>> source)
      : Stream<T>(graph, source.out()), source_(&*source) {}

  /// Waits while the job is behind. False once the job has stopped or failed: `wait` says why.
  bool push(const T& tuple) const { return source_->push({std::addressof(tuple), 1}); }
  bool push(std::span<const T> tuples) const { return source_->push(tuples); }

  /// Ends the stream, which fires the open windows. The job runs until this is called.
  void close() const { source_->end(); }

 private:
  PushSource<T>* source_;
};

/// A graph, and the sources from which pipelines are built on it.
///
///     weir::Job job;
///     job.read(weir::csv<Trade>("trades.csv.gz"))
///         .eventTime(&Trade::time, {.lag = 5s})
///         .keyBy(&Trade::symbol)
///         .window(weir::tumbling(1min))
///         .aggregate(weir::max(&Trade::price), weir::sum(&Trade::volume))
///         .write(weir::csv("bars.csv"));
///     job.run({.threads = 2});
class Job : public Graph {
 public:
  /// Throws `IoError` at once if a single file is not there, and `DataError` if all CSV files are
  /// blank. A glob with no match fails the job as it starts, unless it resumes.
  template <class T>
  SourceStream<T> read(const FilesOf<T>& files) {
    if (!fileChoice()) checkInputExists(files.pattern);
    const auto source = add<ChunkSource<T>>(
        "read", fileInput(files.pattern, files.format, files.hasHeader, fileChoice()));
    return {stream(source.out()), stream(source.template out<1>())};
  }

  /// From `followFile`, `watchFiles`, `fromTcp`, `fromUdp` or `fromKafka`.
  template <class T>
  SourceStream<T> read(const Origin& origin) {
    const auto source = add<LiveSource<T>>("read", origin);
    return {stream(source.out()), stream(source.template out<1>())};
  }

  /// The tuples `function(0)` to `function(count - 1)`. It runs on several threads at once.
  template <class Function>
  auto generate(std::uint64_t count, Function function) {
    static_assert(std::is_invocable_v<const Function&, std::uint64_t>,
                  "generate takes a pure function of the index; for one with state, use source");
    using T = detail::Stored<std::invoke_result_t<const Function&, std::uint64_t>>;
    ChunkInput input = generatedInput<T>([count] { return count; }, std::move(function));
    return stream(add<ChunkSource<T>>("generate", std::move(input)).out());
  }

  /// The elements of a range. A temporary is moved into the job; anything else must outlive the
  /// run.
  template <class Range>
  auto from(Range&& range) {
    using Plain = std::remove_reference_t<Range>;
    std::shared_ptr<Plain> held;
    if constexpr (std::is_lvalue_reference_v<Range>) {
      held = std::shared_ptr<Plain>(std::shared_ptr<void>(), std::addressof(range));
    } else {
      held = std::make_shared<Plain>(std::forward<Range>(range));
    }
    using Iterator = decltype(std::begin(*held));
    using T = detail::Stored<std::iter_value_t<Iterator>>;
    if constexpr (std::random_access_iterator<Iterator> && requires { std::size(*held); }) {
      const auto element = [held](std::uint64_t i) {
        return T(std::begin(*held)[static_cast<std::iter_difference_t<Iterator>>(i)]);
      };
      ChunkInput input = generatedInput<T>([held] { return std::size(*held); }, element);
      return stream(add<ChunkSource<T>>("from", std::move(input)).out());
    } else {
      return source<T>([held](const Emit<T>& emit) {
        for (auto&& element : *held) emit(T(element));
      });
    }
  }

  template <class T>
  auto from(std::initializer_list<T> tuples) {
    return from(std::vector<T>(tuples));
  }

  /// Runs `body(emit)` on a thread of its own. The stream ends when it returns. A body that waits
  /// for its tuples takes a `std::stop_token` too, which tells it when the job stops.
  template <class T, class Body>
  Stream<T> source(Body body) {
    return stream(add<CallbackSource<T, Body>>("source", std::move(body)).out());
  }

  /// A source that the host program feeds. It must be closed for the job to end.
  template <class T>
  Inlet<T> inlet() {
    return {*this, add<PushSource<T>>("inlet")};
  }

  /// The stream that leaves a port of an operator made with `add`.
  template <class T>
  Stream<T> stream(OutputPort<T> port) {
    return {*this, port};
  }
};

}  // namespace weir
