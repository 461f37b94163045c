#pragma once

// Values as bytes: as a checkpoint saves them, and in a form that sorts.

#include <span>
#include <string>
#include <string_view>

#include "sql/values/type.h"
#include "sql/values/value.h"

namespace weir::sql {

/// What a checkpoint calls the bytes that `pack` gives, such as "optional<int64>".
std::string describeSaved(const Type& type);
/// Likewise for several values, one after another. The names need not differ.
std::string describeSaved(std::span<const std::string> names, std::span<const Type> types);

/// Appends one value of each type.
void pack(std::span<const Value> values, std::span<const Type> types, std::string& bytes);
/// The same for some cells of a row, but values that `compare` finds equal give the same bytes.
void packAsKey(const Value* row, std::span<const Type> types, std::span<const std::size_t> places,
               std::string& bytes);
/// Removes one value of each type from the front. Throws `StateError` if there are none.
void unpack(std::string_view& bytes, std::span<const Type> types, Value* values);

// Each for one value.
inline void pack(const Value& value, const Type& type, std::string& bytes) {
  pack({&value, 1}, {&type, 1}, bytes);
}
inline void packAsKey(const Value& value, const Type& type, std::string& bytes) {
  const std::size_t place = 0;
  packAsKey(&value, {&type, 1}, {&place, 1}, bytes);
}
inline void unpack(std::string_view& bytes, const Type& type, Value& value) {
  unpack(bytes, {&type, 1}, &value);
}

/// Appends bytes that are in order as `compare` has the values. None are the start of another's.
void appendOrder(const Value& value, std::string& bytes);

}  // namespace weir::sql
