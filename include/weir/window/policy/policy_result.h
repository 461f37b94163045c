#pragma once

#include "weir/core/fields.h"

namespace weir {

/// What one firing of a tumbling or sliding policy window has to say about one key.
template <class Key, class Value>
struct PolicyResult {
  /// `NoKey` on a stream without one.
  [[no_unique_address]] Key key{};
  /// The aggregate's result, or a `std::tuple` of several.
  Value value{};

  bool operator==(const PolicyResult&) const = default;
  friend WEIR_FIELDS(PolicyResult, key, value);
};

}  // namespace weir
