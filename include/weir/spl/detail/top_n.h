#pragma once

// What generated code needs for TopN. Only a job that has one includes this.

#include <cstdint>

#include "weir/operators/relational/top_n.h"
#include "weir/spl/detail/key_bytes.h"

namespace weir::spl {

/// As `weir::topOf`, with the assignments of an `output` clause.
template <class In, class Result>
KeyedDefinition topOf(const TopOptions& options, auto keyOf, auto assign, auto... order) {
  const auto make = [assign](const In& row, std::int64_t rank, const Window& window) {
    Result result;
    assign(result, row, rank, window);
    return result;
  };
  return weir::topOf<In, Result>(options, keyOf, make, order...);
}

}  // namespace weir::spl
