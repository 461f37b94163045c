#pragma once

// Lays a step's result out as a flat row, with the names that the pipeline has for its parts.

#include <string>
#include <utility>
#include <vector>

#include "weir/core/change.h"
#include "weir/core/checkpoint.h"
#include "weir/io/schema.h"
#include "weir/window/policy/policy_result.h"
#include "weir/window/window_result.h"

namespace weir {

template <class Key, class Value>
struct GroupResult;
template <class Row, class Value>
struct OverResult;
template <class Row>
struct Ranked;
template <class Row>
struct WindowRanked;
template <class Row>
struct Upsert;

}  // namespace weir

namespace weir::detail {

/// One name for each selector of the key, and for each aggregate. A key's may be empty.
struct ResultNames {
  std::vector<std::string> keys, values;
  /// Those of the row that an `OverResult` holds. There is one at most.
  std::vector<ResultNames> row;
};

/// Such as "by symbol (string), of max, sum ({float64, int64})".
std::string describeResults(const ResultNames& names, const std::string& keyType,
                            const std::string& valueType);

template <class Key, class Value>
std::string describeContents(const ResultNames& names) {
  return describeResults(names, describeSaved<Key>(), describeSaved<Value>());
}

/// A member of a result. It is one column if it has one name, and else a column for each member of
/// its own.
struct ResultPart {
  Schema::Field field;
  std::vector<std::string> names;
};

Schema flattenResult(std::size_t size, const std::vector<ResultPart>& parts);

template <class T>
Schema rowSchema(const ResultNames& names);

/// `member` lies within `object`.
template <class Member>
ResultPart partOf(const char* name, const void* object, const Member& member,
                  std::vector<std::string> names = {}, const ResultNames& own = {}) {
  const auto offset = reinterpret_cast<const char*>(&member) - static_cast<const char*>(object);
  return {{name, static_cast<std::size_t>(offset), rowSchema<Member>(own)}, std::move(names)};
}

template <class T>
std::vector<ResultPart> partsOf(const T& result, const ResultNames& names) {
  std::vector<ResultPart> parts;
  if constexpr (requires { result.window; })
    parts.push_back(partOf("window", &result, result.window, {"window_start", "window_end"}));
  if constexpr (requires { result.kind; }) parts.push_back(partOf("op", &result, result.kind));
  if constexpr (requires { result.rank; }) parts.push_back(partOf("rank", &result, result.rank));
  if constexpr (requires { result.key; })
    parts.push_back(partOf("key", &result, result.key, names.keys));
  if constexpr (requires { result.row; })
    parts.push_back(partOf("row", &result, result.row, {},
                           names.row.empty() || !isInstance<T, OverResult> ? names : names.row[0]));
  if constexpr (requires { result.value; })
    parts.push_back(partOf("value", &result, result.value, names.values));
  return parts;
}

template <class T>
Schema rowSchema([[maybe_unused]] const ResultNames& names) {
  if constexpr (isInstance<T, WindowResult> || isInstance<T, PolicyResult> ||
                isInstance<T, GroupResult> || isInstance<T, OverResult> || isInstance<T, Ranked> ||
                isInstance<T, WindowRanked> || isInstance<T, Change> || isInstance<T, Upsert>) {
    return flattenResult(sizeof(T), partsOf(T(), names));
  } else {
    return schemaOf<T>();
  }
}

}  // namespace weir::detail
