#pragma once

// Lays a window's result out as a flat row, with the names that the pipeline has for its parts.

#include <string>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/io/schema.h"
#include "weir/window/policy/policy_result.h"
#include "weir/window/window_result.h"

namespace weir::detail {

/// One name for each selector of the key, and for each aggregate. A key's may be empty.
struct ResultNames {
  std::vector<std::string> keys, values;
};

/// Such as "by symbol (string), of max, sum ({float64, int64})".
std::string describeResults(const ResultNames& names, const std::string& keyType,
                            const std::string& valueType);

template <class Key, class Value>
std::string describeContents(const ResultNames& names) {
  return describeResults(names, describeSaved<Key>(), describeSaved<Value>());
}

/// `parts` are the window, if the result has one, the key and the value.
Schema flattenResult(std::size_t size, const std::vector<Schema::Field>& parts,
                     const ResultNames& names);

/// Describes `member`, which lies within `object`.
template <class Member>
Schema::Field fieldOf(const char* name, const void* object, const Member& member) {
  const auto offset = reinterpret_cast<const char*>(&member) - static_cast<const char*>(object);
  return {name, static_cast<std::size_t>(offset), schemaOf<Member>()};
}

template <class T>
Schema rowSchema(const ResultNames& names) {
  if constexpr (isInstance<T, WindowResult>) {
    const T row{};
    return flattenResult(sizeof(T),
                         {fieldOf("window", &row, row.window), fieldOf("key", &row, row.key),
                          fieldOf("value", &row, row.value)},
                         names);
  } else if constexpr (isInstance<T, PolicyResult>) {
    const T row{};
    return flattenResult(sizeof(T),
                         {fieldOf("key", &row, row.key), fieldOf("value", &row, row.value)}, names);
  } else {
    return schemaOf<T>();
  }
}

}  // namespace weir::detail
