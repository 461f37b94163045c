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

/// Appends the value.
void pack(const Value& value, const Type& type, std::string& bytes);
/// The same, but values that `compare` finds equal give the same bytes.
void packAsKey(const Value& value, const Type& type, std::string& bytes);

/// Removes a value from the front. Throws `StateError` if there is none.
void unpack(std::string_view& bytes, const Type& type, Value& value);

/// Appends bytes that are in order as `compare` has the values. None are the start of another's.
void appendOrder(const Value& value, std::string& bytes);

}  // namespace weir::sql
