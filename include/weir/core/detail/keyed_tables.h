#pragma once

// The saved form of keyed state. It is logical: nothing in it shows how the state lay in memory, or
// on how many threads. docs/state-format.md describes it.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/core/checkpoint.h"

namespace weir::detail {

/// The entries that have one name. Keys and values are saved bare, since their types stand here.
struct KeyedTable {
  using Visit = std::function<void(std::string_view key, std::string_view value)>;

  /// With an empty string for each key group.
  static KeyedTable of(std::string name, std::string type, const Spelling& spell = {});

  /// Different threads may add to different groups.
  void add(std::size_t group, std::string_view key, std::string_view value);
  /// Throws `StateError` if the group is damaged.
  void forEach(std::size_t group, const Visit& visit) const;

  std::string name, type;
  /// By key group: keys and values in turn, each a count and that many bytes.
  std::vector<std::string> groups;

  // These are not saved. They say what new members start with.
  /// The users' type, which is `type` or its last member.
  Spelling spell;
  /// Gives the bytes of a new value. If it is null, members have their own initializers.
  std::function<std::string()> initial;
  /// Its values are tuples that wait to be processed.
  bool holdsInput = false;
};
WEIR_FIELDS(KeyedTable, name, type, groups);

struct KeyedTables {
  std::string keyType;
  std::vector<KeyedTable> tables;
};
WEIR_FIELDS(KeyedTables, keyType, tables);

/// Reads the next value, and gives it the types of `empty`. Throws `StateError` if it cannot.
KeyedTables takeTables(Checkpoint& checkpoint, const KeyedTables& empty);

}  // namespace weir::detail
