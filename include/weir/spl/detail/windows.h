#pragma once

// What generated code needs to add Aggregate, Sort, Join and Window to a job. Only the algorithm
// that an invocation will run is instantiated, since windows take most of a job's compile time.

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/count_window_operator.h"
#include "weir/operators/detail/policy_operator.h"
#include "weir/operators/detail/window_operator.h"
#include "weir/operators/join.h"
#include "weir/operators/sort.h"
#include "weir/spl/detail/aggregates.h"
#include "weir/spl/detail/site.h"
#include "weir/window/detail/superseding.h"
#include "weir/window/policy/detail/describe.h"
#include "weir/window/window_builder.h"

namespace weir::spl {

/// To the nearest nanosecond. Throws `UsageError` if no `Duration` is that long.
Duration toDuration(double seconds);

template <class Tuple, class Function>
struct Finish : Function {
  using Out = Tuple;
};

template <class Out, class Function>
Finish<Out, Function> finish(const Function& function) {
  return {function};
}

/// A checkpoint is refused if this has changed.
std::string describeAggregate(const std::string& window, const PartitionEviction& eviction,
                              const std::string& contents);

/// `Plain` says that `options` ask for nothing that counting in batches cannot do.
template <class T, bool Plain, class KeyOf, class Windows, class Last, class... Parts>
void addAggregate(
    Site& site, const std::string& contents, const KeyOf& keyOf, const Windows& windows,
    const weir::detail::policy::AggregateOptions<weir::detail::KeyFrom<KeyOf, T>>& options,
    const Last& last, const Parts&... parts) {
  using namespace weir::detail::policy;
  using Summary = decltype(summaryFor<T>(windows, parts...));
  const std::string text =
      describeAggregate(describeWindow<T>(windows), options.eviction, contents);
  if constexpr (Plain && FitsRing<Windows, Parts...>) {
    using Fast = CountWindows<T, KeyOf, Summary>;
    site.add<CountWindowOperator<T, Fast, typename Last::Out, Last>>(
        Fast(keyOf, windows, summaryFor<T>(windows, parts...), options.incompleteWindows),
        options.punctuate, text, last);
  } else {
    site.add<PolicyOperator<T, KeyOf, Windows, Summary, Last>>(
        keyOf, windows, summaryFor<T>(windows, parts...), options, text, last);
  }
}

/// For windows that never overlap: it spares them the code that shares slices.
template <class All>
struct WithoutMerge {
  using State = typename All::State;
  All all;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    weir::detail::addTo(all, state, tuple, arrival);
  }
  auto result(const State& state) const { return all.result(state); }
};

template <class Last>
struct WindowHost {
  Site* site;
  const std::string* contents;
  const Last* last;

  template <class Make>
  void complete(const Make& make, const std::vector<std::string>& /*names*/, bool punctuate) const {
    using Shard = std::invoke_result_t<Make>;
    site->add<weir::detail::WindowOperator<Shard, Last>>(make, punctuate, *contents, *last);
  }
};

/// Its `aggregate` adds the operator, and must be called while the arguments last.
template <class T, class Last, class KeyOf, class Assigner>
auto windowAt(Site& site, const std::string& contents, const KeyOf& keyOf, const Assigner& assigner,
              const Last& last, bool flushes) {
  return WindowBuilder<T, WindowHost<Last>, KeyOf, Assigner>(
      {&site, &contents, &last}, keyOf, assigner, {}, {}, {.flushes = flushes});
}

}  // namespace weir::spl
