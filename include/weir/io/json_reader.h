#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "weir/io/read_options.h"

namespace weir {

/// The form of objects of which nothing is guessed, as SQL declares them. A member has the key of
/// exactly its name, and values are read as under `DeclaredCsv`. An integer drops a fraction.
struct DeclaredJson {
  /// An optional member whose key is absent is an error.
  bool needsAllKeys = false;
  /// An optional member whose value is bad is left empty.
  bool lenient = false;

  /// The rest is for writing.
  enum class MissingKey { Fail, Drop, Spell };
  bool omitsMissingMembers = false;
  /// What becomes of a map's entry whose optional key is empty, and how that key is spelled.
  MissingKey missingKey = MissingKey::Spell;
  std::string missingKeyText = "null";
};

/// For JSON objects: one on each line, pretty-printed, or in an array.
struct JsonReadOptions {
  /// Paths such as "user.address.city" and "items[0].id", for members that are not read from the
  /// key of their own name. A member of a nested struct is listed as "outer.inner", and its path
  /// starts at the object that `outer` is read from.
  ColumnMap columns;
  TimeOptions time;
  /// Of numbers that are written as strings. With `Detect`, a key's own values must show it.
  DecimalMark decimalMark = DecimalMark::Detect;
  Encoding encoding = Encoding::Detect;
  BadRows badRows = BadRows::Fail;
  /// A longer record is an error, even if bad rows are skipped. At most 1 GiB.
  std::size_t recordBytesMax = defaultRecordBytesMax;
  /// The keys that lead to the array of rows, as "data.items", if it lies within an object.
  std::string rows;
  std::optional<DeclaredJson> declared;
};

}  // namespace weir
