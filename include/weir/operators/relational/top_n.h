#pragma once

// The first rows of each key in some order, as they change or for each window.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include "weir/operators/keyed_operator.h"
#include "weir/operators/selectors.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/time_windows.h"

namespace weir {

/// A row and its place among those of its key, from 1.
template <class Row>
struct Ranked {
  std::int64_t rank = 0;
  Row row{};

  bool operator==(const Ranked&) const = default;
  friend WEIR_FIELDS(Ranked, rank, row);
};

/// Likewise, within one window. Its event time is the window's last instant.
template <class Row>
struct WindowRanked {
  Window window;
  std::int64_t rank = 0;
  Row row{};

  bool operator==(const WindowRanked&) const = default;
  friend WEIR_FIELDS(WindowRanked, window, rank, row);
};

/// Of rows that tie, the earlier to arrive comes first. If the input changes, the order of their
/// bytes decides, so that the result does not depend on how the input came to be.
struct TopOptions {
  std::size_t count = 1;
  /// Results show their rank, so a row changes when its rank does.
  bool showsRank = false;
  /// With these the results are append-only, and leave as each window closes.
  std::optional<TimeWindows> windows;
  std::optional<Duration> expiry;
};

/// A top-N without types.
struct TopSpec {
  TopOptions options;
  KeySelector keys;
  /// The input's type.
  RowTypes rows;
  bool inputChanges = false;
  /// Of the row within a tuple, which `rowOf` finds.
  detail::TupleKey order;
  const void* (*rowOf)(const void* tuple) = nullptr;
  std::function<void(void* result, const void* tuple, std::int64_t rank, const Window& window)>
      make;
};

KeyedDefinition defineTop(TopSpec spec);

/// Defines a `KeyedOperator<Inputs<In>, Outputs<Result>>`. `keyOf` takes a tuple, `order` is as
/// `Selectors` of its row take it, and `make(row, rank, window)` returns a result's row.
template <class In, class Result>
KeyedDefinition topOf(const TopOptions& options, auto keyOf, auto make, auto... order) {
  using namespace detail;
  static_assert(sizeof...(order) > 0, "name what the rows are ordered by");
  return defineTop({options,
                    selectKeys<KeyFrom<decltype(keyOf), In>, In>(std::tuple(std::move(keyOf))),
                    rowTypes<In>, Changing<In>, Selectors<RowOf<In>>(order...),
                    [](const void* tuple) -> const void* { return &rowAt<In>(tuple); },
                    [make = std::move(make)](void* result, const void* tuple, std::int64_t rank,
                                             const Window& window) {
                      rowAt<Result>(result) = make(rowAt<In>(tuple), rank, window);
                    }});
}

}  // namespace weir
