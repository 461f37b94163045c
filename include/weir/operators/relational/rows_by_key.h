#pragma once

// Operators that pass rows on as they are, and choose which, when or in what form.
// docs/changes.md describes them. `RowSpec::make` turns an input tuple into a result.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "weir/operators/keyed_operator.h"
#include "weir/window/detail/key_of.h"

namespace weir {

/// What makes one row of a key earlier than another. Rows of equal times go by arrival.
enum class RowOrder : std::uint8_t { ByArrival, ByEventTime };

/// What an `Upsert` does to the row of its key.
enum class UpsertKind : std::uint8_t { Upsert, Delete };

std::span<const std::string_view> weirEnumerators(UpsertKind kind);

/// Sets or deletes the one row that a sink has for a key. A deletion has the row that was there.
template <class Row>
struct Upsert {
  UpsertKind kind = UpsertKind::Upsert;
  Row row{};

  bool operator==(const Upsert&) const = default;
  friend WEIR_FIELDS(Upsert, kind, row);
};

/// One of these operators without types.
struct RowSpec {
  KeySelector keys;
  /// The types that the operator keeps, as each function below says.
  RowTypes rows;
  std::function<void(void* result, const void* tuple, UpsertKind kind)> make;
  std::optional<Duration> expiry;
};

/// The first row of each key. The expiry runs from that row, whatever follows it. It keeps no row.
KeyedDefinition defineFirst(RowSpec spec, RowOrder order);
/// The last row of each key, as changes. It keeps results.
KeyedDefinition defineLast(RowSpec spec, RowOrder order);
/// Changes as upserts. Of several rows with one key, the last to come counts. It keeps input
/// tuples.
KeyedDefinition defineUpserts(RowSpec spec);
/// The rows that changes have left, at the end. It needs no `keys`, and keeps input tuples.
KeyedDefinition defineFinalTable(RowSpec spec);
/// All rows in order of event time, and then of arrival. It needs no `keys`, and keeps no row.
KeyedDefinition defineTimeSort(RowSpec spec);

/// For an operator from `In` to `Result` that keeps tuples of the types `Kept`. `keyOf` takes a
/// tuple, and `make` takes its row and, if it likes, an `UpsertKind`.
template <class In, class Result, class... Kept>
RowSpec rowSpecOf(auto keyOf, auto make, std::optional<Duration> expiry = {}) {
  using namespace detail;
  return {
      selectKeys<KeyFrom<decltype(keyOf), In>, In>(std::tuple(std::move(keyOf))), rowTypes<Kept...>,
      [make = std::move(make)](void* result, const void* tuple, [[maybe_unused]] UpsertKind kind) {
        if constexpr (requires { make(rowAt<In>(tuple), kind); }) {
          rowAt<Result>(result) = make(rowAt<In>(tuple), kind);
        } else {
          rowAt<Result>(result) = make(rowAt<In>(tuple));
        }
      },
      expiry};
}

}  // namespace weir
