#pragma once

#include <cstddef>
#include <memory>

#include "weir/operators/any_policy_window.h"
#include "weir/operators/detail/storing_operator.h"
#include "weir/operators/selectors.h"

namespace weir {

/// The settings of a `Sort`.
struct SortOptions {
  /// Drops whole partitions. Their tuples are counted as "evicted".
  PartitionEviction eviction;
  /// Sends a window marker after each sorted partition, an empty one too. A sliding window has
  /// none.
  bool punctuate = false;
  /// Sorts what a tumbling window holds at the end of the stream. Otherwise that is counted as
  /// "unflushed". The other windows always are emptied.
  bool flushOnFinal = false;
  /// Panes hear of a watermark only if it is this far ahead of the last that they heard of.
  Duration minimumGap{};
};

namespace detail {

OperatorModel sortModel(const WindowShape& window, bool punctuate);
std::unique_ptr<StoringCore> makeSort(StoringHost& host, const StoredType& type,
                                      const WindowShape& window, const TupleKey& sortBy,
                                      const TupleKey& partitionBy, const SortOptions& options);

}  // namespace detail

/// Sorts each partition of a tumbling window or a pane when it fires. A sliding window, which must
/// be by count, gives up its least tuple to make room for each new one. Equal tuples stay in order
/// of arrival, and each keeps its event time.
///
///     trades.through<weir::Sort<Trade>>("sort", weir::tumbling(weir::Count(100)),
///                                       weir::Selectors<Trade>{weir::descending(&Trade::price)});
template <class T>
class Sort final : public detail::StoringOperator<Inputs<T>, Outputs<T>> {
 public:
  Sort(const AnyPolicyWindow<T>& window, const Selectors<T>& sortBy,
       const Selectors<T>& partitionBy = {}, const SortOptions& options = {})
      : Sort::StoringOperator(detail::sortModel(window, options.punctuate)) {
    this->start(
        detail::makeSort(*this, detail::storedType<T>, window, sortBy, partitionBy, options));
  }

  using Sort::StoringOperator::process;
  void process(const T& tuple, std::size_t port) override {
    this->insert(std::addressof(tuple), port);
  }

 private:
  void emit(const void* tuple, const void* /*second*/, Timestamp time) override {
    this->submitAt(time, *static_cast<const T*>(tuple));
  }
};

}  // namespace weir
