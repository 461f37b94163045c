#pragma once

namespace weir::detail {

/// The predicate that is true of every tuple.
struct Always {
  bool operator()(const auto&) const { return true; }
};

}  // namespace weir::detail
