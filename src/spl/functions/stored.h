#pragma once

// Reading a value whose type only a `Schema` tells.

#include <cstdint>
#include <cstring>

#include "weir/io/schema.h"

namespace weir::spl {

/// Of a boolean, integer or enum.
inline __int128_t integerAt(const Schema& schema, const void* value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, schema.size);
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

/// Calls `visit(element, mapped)` for each entry of a collection.
template <class Visit>
void forEachEntry(const Schema& schema, const void* collection, Visit visit) {
  schema.collection.forEach(
      collection,
      [](void* context, const void* element, const void* mapped) {
        (*static_cast<Visit*>(context))(element, mapped);
      },
      &visit);
}

}  // namespace weir::spl
