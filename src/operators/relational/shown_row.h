#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "weir/operators/keyed_logic.h"

namespace weir::detail {

/// For a definition whose keys each have a part of a table.
void takeTable(KeyedDefinition& definition, std::optional<Duration> expiry, InputChanges changes);

/// Brings the one result of a key up to date. `Type` is the output's, and an empty `row` is none.
template <std::size_t Type>
void showRow(KeyContext& key, std::optional<PackedRow<Type>>& shown,
             std::optional<std::string_view> row) {
  const auto submit = [&](ChangeKind kind, std::string_view bytes) {
    key.submit(key.time(), kind, [&](void* result) { key.rows().unpack(Type, bytes, result); });
  };
  if (shown && row && shown->bytes() == *row &&
      (key.demand() != ChangeDemand::Refreshes || key.inputEnded()))
    return;
  if (shown) submit(row ? ChangeKind::Retract : ChangeKind::Delete, shown->bytes());
  if (!row) return shown.reset();
  submit(shown ? ChangeKind::Update : ChangeKind::Insert, *row);
  shown.emplace(*row);
}

}  // namespace weir::detail
