#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/io/sockets.h"
#include "weir/operators/detail/callbacks.h"
#include "weir/operators/detail/event_time.h"
#include "weir/operators/process_options.h"
#include "weir/operators/routing.h"
#include "weir/operators/sequence.h"
#include "weir/operators/stages.h"
#include "weir/pipeline/detail/result_schema.h"
#include "weir/pipeline/formats.h"
#include "weir/runtime/graph.h"
#include "weir/window/detail/key_of.h"

namespace weir {

template <class T, class KeyOf>
struct KeyedStream;
enum class RowOrder : std::uint8_t;
class TimeWindows;
template <class T>
class Pattern;

/// A stream of a job that is being built. Each step adds an operator and returns its output; a
/// stream may be used any number of times, and each consumer sees every tuple.
///
/// A function given to a step is a callable or a pointer to a member. With several threads, those
/// of `map`, `filter`, `flatMap`, `eventTime`, `keyBy` and `aggregate` run on several at once. In
/// the first four, a `mutable` lambda is called in order, on one thread, and so may keep state.
template <class T>
class Stream {
 public:
  using Tuple = T;

  Stream(Graph& graph, OutputPort<T> port, detail::ResultNames names = {})
      : graph_(&graph), ports_{port}, names_(std::move(names)) {}

  /// Names the operator that produces this stream, for errors and reports.
  Stream named(const std::string& name) const {
    if (ports_.size() != 1) throw UsageError("a merged stream has no operator to name " + name);
    graph_->rename(ports_.front(), name);
    return *this;
  }

  /// Says what its operator's functions put into the state. See `Graph::define`.
  Stream definedAs(const std::string& text) const {
    for (const OutputPort<T>& port : ports_) graph_->define(port, text);
    return *this;
  }

  /// Starts a consistent region at the operators that produce this stream.
  Stream consistent(const RegionOptions& options = {}) const {
    for (const OutputPort<T>& port : ports_) graph_->consistent(port, options);
    return *this;
  }

  /// Keeps the operators that produce this stream out of regions.
  Stream autonomous() const {
    for (const OutputPort<T>& port : ports_) graph_->autonomous(port);
    return *this;
  }

  /// What `function` returns for each tuple.
  template <class Function>
  auto map(Function function) const {
    static_assert(detail::Returns<Function&, T>, "map takes a function of const T& with a result");
    return through<Map<T, Function>>("map", std::move(function));
  }

  /// The tuples for which `predicate` is true.
  template <class Predicate>
  Stream filter(Predicate predicate) const {
    static_assert(detail::Returns<Predicate&, T>, "filter takes a predicate of const T&");
    return through<Filter<T, Predicate>>("filter", std::move(predicate));
  }

  /// `function` returns any number of tuples, in a container or a `std::optional`.
  template <class Function>
  auto flatMap(Function function) const {
    return through<FlatMap<T, Function>>("flatMap", std::move(function));
  }

  /// `count` streams; each tuple goes to number `choose(tuple)`.
  template <class Choose>
  std::vector<Stream> split(std::size_t count, Choose choose) const {
    const auto op = attach<Split<T, Choose>>("split", count, std::move(choose));
    std::vector<Stream> streams;
    streams.reserve(count);
    for (std::size_t i = 0; i < count; ++i) streams.emplace_back(*graph_, op.out(i), names_);
    return streams;
  }

  /// The tuples for which `predicate` is true, and the others.
  template <class Predicate>
  std::pair<Stream, Stream> split(Predicate predicate) const {
    const auto op = attach<Split<T, Predicate, SplitBy::Truth>>("split", 2U, std::move(predicate));
    return {follow(op.out(0)), follow(op.out(1))};
  }

  /// The tuples of both, each stream's in order. The watermark is the lesser of theirs.
  Stream merge(const Stream& other) const {
    if (other.graph_ != graph_) throw UsageError("streams of two jobs cannot be merged");
    Stream merged = *this;
    merged.ports_.insert(merged.ports_.end(), other.ports_.begin(), other.ports_.end());
    return merged;
  }

  /// All the tuples of this stream, and then those of `next`, such as files and then a topic.
  /// `eventTime` comes after it, and gives both one watermark.
  Stream followedBy(const Stream& next) const {
    if (next.graph_ != graph_) throw UsageError("a stream cannot follow one of another job");
    const auto op = attach<Sequence<T>>("sequence");
    next.to(op.in(1));
    return follow(op.out(0));
  }

  /// Puts a window marker after, or before, each tuple for which `predicate` is true.
  template <class Predicate>
  Stream punctuate(Predicate predicate, MarkerPosition position = MarkerPosition::After) const {
    return through<Punctor<T, Predicate>>("punctuate", std::move(predicate), position);
  }

  /// Gives each tuple an event time, which stays with it through later steps.
  template <class Selector>
  Stream eventTime(Selector selector, const EventTimeOptions& options = {}) const {
    Stream timed = through<AssignTime<T, Selector>>("eventTime", std::move(selector), options);
    if (!options.idleTimeout && !options.advanceAfter) return timed;
    return timed.template through<WatchSilence<T>>("silence", options);
  }

  /// Gives each key windows or state of its own. Several selectors make a `std::tuple`.
  template <class... Selectors>
  auto keyBy(Selectors... selectors) const {
    static_assert((detail::Returns<const Selectors&, T> && ...),
                  "keyBy takes members, or functions of const T& that are not mutable");
    std::vector<std::string> names{std::string(fieldName<T>(selectors))...};
    auto keyOf = detail::keyOf(std::move(selectors)...);
    return KeyedStream<T, decltype(keyOf)>{*this, std::move(keyOf), std::move(names)};
  }

  /// Windows over all tuples, with no key.
  template <class Windows>
  auto window(Windows windows) const {
    return unkeyed().window(std::move(windows));
  }

  // As `KeyedStream`'s, over all tuples.
  auto aggregate(const auto&... aggregates) const { return unkeyed().aggregate(aggregates...); }
  auto top(const auto&... arguments) const { return unkeyed().top(arguments...); }
  auto rank(std::size_t count, const auto&... order) const {
    return unkeyed().rank(count, order...);
  }
  auto over(const auto&... arguments) const { return unkeyed().over(arguments...); }

  /// The tuples in order of event time, and then of arrival. Each waits for the watermark to reach
  /// it. Returns a `ProcessedStream`, and needs weir/weir.h to be included.
  auto sortByTime() const;

  /// All tuples under one key.
  KeyedStream<T, detail::Unkeyed> unkeyed() const { return {*this, {}, {}}; }

  /// Constructs an `Operator` of your own and feeds its first input. Returns its output stream, a
  /// `std::tuple` of them if it lists several, or its `OperatorRef` if it has none.
  template <class Op, class... Arguments>
  auto through(const std::string& name, Arguments&&... arguments) const {
    const OperatorRef<Op> op = attach<Op>(name, std::forward<Arguments>(arguments)...);
    if constexpr (Op::outputTypeCount == 0) {
      return op;
    } else if constexpr (Op::outputTypeCount == 1) {
      return follow(op.out());
    } else {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::tuple(follow(op.template out<I>())...);
      }(std::make_index_sequence<Op::outputTypeCount>());
    }
  }

  /// Feeds any input port of an operator of the job.
  void to(InputPort<T> input) const {
    for (const OutputPort<T>& port : ports_) graph_->connect(port, input);
  }

  /// Calls `callback(tuple)` for each tuple, in order.
  template <class Callback>
  OperatorId forEach(Callback callback) const {
    return attach<CallbackSink<T, Callback>>("forEach", std::move(callback));
  }

  /// Appends each tuple to a container, which must outlive the run.
  template <class Container>
  OperatorId into(Container& container) const {
    return forEach([&container](const T& tuple) { container.insert(container.end(), tuple); });
  }

  /// To `csv` or `jsonLines`.
  OperatorId write(const OutputFile& file) const {
    return attach<FileSink<T>>("write", file, detail::rowSchema<T>(names_));
  }

  /// To `toTcp`, `toUdp` or `toKafka`.
  OperatorId write(const Destination& destination) const {
    return attach<LiveSink<T>>("write", destination, detail::rowSchema<T>(names_));
  }

  /// The job that the stream belongs to.
  Graph& graph() const { return *graph_; }
  /// For a step whose results hold these tuples.
  const detail::ResultNames& resultNames() const { return names_; }

 private:
  template <class Op, class... Arguments>
  OperatorRef<Op> attach(const std::string& name, Arguments&&... arguments) const {
    static_assert(std::is_same_v<typename Op::template InputTuple<0>, T>,
                  "the operator's first input takes another type than this stream carries");
    const OperatorRef<Op> op = graph_->add<Op>(name, std::forward<Arguments>(arguments)...);
    to(op.in());
    return op;
  }

  template <class Out>
  Stream<Out> follow(OutputPort<Out> port) const {
    return {*graph_, port, std::is_same_v<Out, T> ? names_ : detail::ResultNames{}};
  }

  Graph* graph_;
  std::vector<OutputPort<T>> ports_;
  detail::ResultNames names_;
};

namespace detail {

/// Each family of windows specializes this with `static auto apply(KeyedStream, Windows)`.
template <class Windows>
struct Windowing {
  static_assert(
      never<Windows>,
      "window takes what tumbling, sliding, cumulating, calendarDays, calendarMonths, sessions, "
      "globalWindow or timeInterval returns, and needs weir/weir.h to be included");
};

}  // namespace detail

/// A stream whose windows, or other state, will be kept apart by key.
template <class T, class KeyOf>
struct KeyedStream {
  Stream<T> stream;
  KeyOf keyOf;
  /// One for each selector; empty where it is not a listed member.
  std::vector<std::string> keyNames;
  std::optional<Duration> expiry;

  /// Has the next step forget a key that has had no tuple for this long. That is measured in event
  /// time if the stream has any, and otherwise on the clock.
  KeyedStream expireAfter(Duration idle) const { return {stream, keyOf, keyNames, idle}; }

  /// A `WindowBuilder` for event-time windows, or a `PolicyStream` for policy windows.
  template <class Windows>
  auto window(Windows windows) const {
    if (expiry) throw UsageError("a window takes no expiry: its keys go when its windows do");
    return detail::Windowing<Windows>::apply(*this, std::move(windows));
  }

  // The steps from here on need weir/weir.h to be included. Those whose results change return a
  // `ChangingStream`, and the others a `ProcessedStream`.

  /// Runs a `KeyedProcess` over this stream, or over this and another with the same type of key.
  template <class Process>
  auto process(Process logic, const ProcessOptions& options = {}) const;
  template <class Other, class OtherKeyOf, class Process>
  auto process(const KeyedStream<Other, OtherKeyOf>& other, Process logic,
               const ProcessOptions& options = {}) const;

  /// The pairs of rows with one key that `rule` allows, as what `make(left, right)` returns. The
  /// outer joins give `make` a pointer for a side that may have no row. See `JoinKind`.
  auto join(const auto& other, const auto& rule, auto make) const;
  auto leftJoin(const auto& other, const auto& rule, auto make) const;
  auto rightJoin(const auto& other, const auto& rule, auto make) const;
  auto fullJoin(const auto& other, const auto& rule, auto make) const;
  /// The rows of this stream that have a partner, and those that have none.
  auto semiJoin(const auto& other, const auto& rule) const;
  auto antiJoin(const auto& other, const auto& rule) const;

  /// A `GroupResult` for each key, which changes with its rows.
  auto aggregate(const auto&... aggregates) const;

  /// The first `count` rows of each key. Each part of `order` is a selector, or `descending` of
  /// one.
  auto top(std::size_t count, const auto&... order) const;
  /// The same as `Ranked` rows.
  auto rank(std::size_t count, const auto&... order) const;
  /// The same for each window as it closes, as `WindowRanked` rows that do not change.
  auto top(const TimeWindows& windows, std::size_t count, const auto&... order) const;

  /// The first row of each key, by arrival unless `order` says otherwise. An expiry runs from that
  /// row, and a later one is then the first again.
  auto first(RowOrder order = {}) const;
  /// The last row of each key so far.
  auto last(RowOrder order = {}) const;

  /// Of a stream of changes: an `Upsert` whenever the row of a key is set or deleted.
  auto upserts() const;

  /// An `OverResult` for each row, with aggregates and lags of the rows that lead up to it in order
  /// of event time, or of arrival if the stream has none.
  auto over(const auto& frame, const auto&... aggregates) const;

  /// What `measure` makes of each `Match` of the pattern among a key's rows. With `timedOut`, it is
  /// a `MatchedStream`, which also has what that makes of each partial match that runs out of time.
  auto match(const Pattern<T>& pattern, auto measure) const;
  auto match(const Pattern<T>& pattern, auto measure, auto timedOut) const;
};

}  // namespace weir
