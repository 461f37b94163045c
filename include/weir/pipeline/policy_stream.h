#pragma once

// Policy windows as a step of a pipeline.

#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/count_window_operator.h"
#include "weir/operators/detail/policy_operator.h"
#include "weir/pipeline/stream.h"
#include "weir/pipeline/windowed_stream.h"
#include "weir/window/policy/detail/describe.h"
#include "weir/window/policy/detail/fold_choice.h"

namespace weir {

/// A stream in policy windows that are being described. `aggregate` completes them.
template <class T, class KeyOf, class Windows>
class PolicyStream {
  using Key = detail::KeyFrom<KeyOf, T>;
  using Options = detail::policy::AggregateOptions<Key>;
  static constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;

 public:
  PolicyStream(KeyedStream<T, KeyOf> keyed, Windows windows)
      : keyed_(std::move(keyed)), windows_(std::move(windows)) {}

  /// Sends a window marker after each partition's firing, an empty one's too. A marker ends a
  /// batch, so this is slow on a window that fires at every tuple.
  PolicyStream punctuate() const { return with(&Options::punctuate); }

  /// Gives results for a sliding window before it has first been full.
  PolicyStream aggregateIncompleteWindows() const {
    static_assert(detail::isInstance<Windows, Sliding>, "only a sliding window can be incomplete");
    return with(&Options::incompleteWindows);
  }

  /// Gives a result for an evicted partition, as if it had been flushed.
  PolicyStream aggregateEvictedPartitions() const {
    static_assert(detail::isInstance<Windows, Tumbling>, "only a tumbling window can be flushed");
    return with(&Options::evictedPartitions);
  }

  /// At the end of the stream, gives a result for each partition, complete or not, that has tuples
  /// which no result has covered. Without this they are counted as "unflushed".
  PolicyStream flushOnFinal() const { return with(&Options::flushOnFinal); }

  /// Drops whole partitions. Their tuples that no result has covered are counted as "evicted".
  /// When a count is exceeded, `choose` may mark the victims among all partitions, which come least
  /// recent first. If it marks too few, the least recent follow them.
  PolicyStream partitionEviction(
      const PartitionEviction& eviction,
      std::function<void(std::span<EvictionCandidate<Key>>)> choose = {}) const {
    static_assert(!hasPanes, "the partitions of a timeInterval window go with their pane");
    PolicyStream copy = *this;
    copy.options_.eviction = eviction;
    copy.options_.choose = std::move(choose);
    return copy;
  }

  /// A `PolicyResult` each time that a partition with tuples fires. For `timeInterval` it is a
  /// `WindowResult`, and the stream has `late()`.
  template <class... Aggregates>
  auto aggregate(const Aggregates&... aggregates) const {
    static_assert(sizeof...(Aggregates) > 0, "name at least one aggregate");
    return complete(detail::bindAggregate<T>(aggregates)...);
  }

 private:
  PolicyStream with(bool Options::* flag) const {
    PolicyStream copy = *this;
    copy.options_.*flag = true;
    return copy;
  }

  template <class... Parts>
  auto complete(const Parts&... parts) const {
    using namespace detail::policy;
    const std::vector<std::string> names{detail::nameOf(parts)...};
    auto summary = summaryFor<T>(windows_, parts...);
    using Summary = decltype(summary);
    if constexpr (FitsRing<Windows, Parts...>) {
      if (hasOnlyCounts()) {
        using Fast = CountWindows<T, KeyOf, Summary>;
        return attach<CountWindowOperator<T, Fast, PolicyResult<Key, ValueOf<Summary>>>>(
            names, Fast(keyed_.keyOf, windows_, std::move(summary), options_.incompleteWindows),
            options_.punctuate);
      }
    }
    return attach<PolicyOperator<T, KeyOf, Windows, Summary>>(names, keyed_.keyOf, windows_,
                                                              std::move(summary), options_);
  }

  /// Whether nothing has been asked for that `CountWindows` cannot do.
  bool hasOnlyCounts() const {
    return !options_.flushOnFinal && options_.eviction == PartitionEviction{};
  }

  template <class Op, class... Arguments>
  auto attach(const std::vector<std::string>& names, Arguments&&... arguments) const {
    Graph& graph = keyed_.stream.graph();
    const auto op = graph.add<Op>("window", std::forward<Arguments>(arguments)...,
                                  describe<decltype(Op::template OutputTuple<0>::value)>(names));
    keyed_.stream.to(op.in());
    Stream results(graph, op.out(), {keyed_.keyNames, names});
    if constexpr (hasPanes) {
      return ResultStream(std::move(results), Stream(graph, op.template out<1>()));
    } else {
      return results;
    }
  }

  /// What must be the same for a checkpoint to be restored.
  template <class Value>
  std::string describe(const std::vector<std::string>& names) const {
    const std::string text = "a window (" + detail::policy::describeWindow<T>(windows_) +
                             detail::policy::describe(options_.eviction) + ") " +
                             detail::describeContents<Key, Value>({keyed_.keyNames, names});
    return options_.incompleteWindows ? text + ", complete or not" : text;
  }

  KeyedStream<T, KeyOf> keyed_;
  Windows windows_;
  Options options_;
};

namespace detail {

template <PolicyWindows Windows>
struct Windowing<Windows> {
  template <class T, class KeyOf>
  static auto apply(const KeyedStream<T, KeyOf>& keyed, Windows windows) {
    return PolicyStream<T, KeyOf, Windows>(keyed, std::move(windows));
  }
};

}  // namespace detail
}  // namespace weir
