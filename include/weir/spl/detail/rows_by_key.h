#pragma once

// What generated code needs for FirstRow, LastRow, Upserts, FinalTable and TimeSort. Only a job
// that has one includes this.

#include <optional>
#include <tuple>

#include "weir/operators/relational/rows_by_key.h"
#include "weir/spl/detail/key_bytes.h"

namespace weir::spl {

/// As `weir::rowSpecOf`, but `assign(result, tuple, kind)` fills in an earlier result, whose
/// strings it can reuse.
template <class In, class Result, class... Kept>
RowSpec rowSpecOf(auto keyOf, auto assign, std::optional<Duration> expiry) {
  return {selectKeys<weir::detail::KeyFrom<decltype(keyOf), In>, In>(std::tuple(keyOf)),
          rowTypes<Kept...>,
          [assign](void* result, const void* tuple, UpsertKind kind) {
            assign(*static_cast<Result*>(result), *static_cast<const In*>(tuple), kind);
          },
          expiry};
}

}  // namespace weir::spl
