#pragma once

// Reading a value whose type only a `Schema` tells.

#include <cstdint>

#include "io/schema_access.h"

namespace weir::spl {

using weir::detail::forEachEntry;

/// Of a boolean, integer or enum.
inline __int128_t integerAt(const Schema& schema, const void* value) {
  const std::uint64_t bits = weir::detail::loadBits(value, schema.size);
  if (schema.kind != Schema::Kind::Signed) return bits;
  const std::size_t unused = 64 - 8 * schema.size;
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

inline double floatAt(const Schema& schema, const void* value) {
  return schema.size == 4 ? *static_cast<const float*>(value) : *static_cast<const double*>(value);
}

inline const void* fieldAt(const Schema::Field& field, const void* tuple) {
  return static_cast<const char*>(tuple) + field.offset;
}

}  // namespace weir::spl
