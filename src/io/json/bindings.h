#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/json/json_path.h"
#include "io/json/key_matcher.h"
#include "io/text/fast_values.h"
#include "weir/io/read_options.h"
#include "weir/io/schema.h"

namespace weir::detail {

/// Where in a record the values of a type are found. It mirrors a `Schema`, which outlives it.
struct JsonBinding {
  const Schema* schema = nullptr;
  /// Of a member: where it lies in its struct, and the paths that it is read from.
  std::size_t offset = 0;
  std::vector<JsonPath> paths;
  /// The members of a struct; or the element of an optional or a collection, and a map's value.
  std::vector<JsonBinding> parts;
  /// Of a struct: the keys that its members' paths begin with.
  KeyMatcher keys;
  /// In the ledger, for the reading of its values. An optional member's has a key once it is found.
  std::size_t column = 0;
  bool warned = false;
  /// Of a timestamp, once one has been read.
  std::optional<IsoTime> isoTime;
  /// In a declared form: how many objects a struct has read, and which of them last had a member.
  std::uint64_t objects = 0, lastObject = 0;
};

/// Throws `UsageError` if `paths` does not fit `record`.
JsonBinding bindJson(const Schema& record, const ColumnMap& paths, JsonColumns& columns);

}  // namespace weir::detail
