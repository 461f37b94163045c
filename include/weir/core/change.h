#pragma once

// The tuples of a result that changes: each adds a row to a table, or takes one out of it.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "weir/core/fields.h"

namespace weir {

/// What a change does. A row is replaced by a `Retract` of the old one and an `Update` with the
/// new. A filter may drop either, so take `Retract` as `Delete`, and `Update` as `Insert`.
enum class ChangeKind : std::uint8_t { Insert, Retract, Update, Delete };

/// Whether it puts its row into the table.
constexpr bool adds(ChangeKind kind) {
  return kind == ChangeKind::Insert || kind == ChangeKind::Update;
}

inline std::span<const std::string_view> weirEnumerators(ChangeKind /*kind*/) {
  static constexpr std::array<std::string_view, 4> names{"insert", "retract", "update", "delete"};
  return names;
}

/// Another enum with these four values, in this order, declares the like in its own namespace.
void weirIsChangeKind(ChangeKind kind);

/// One change to a table of `Row`s. The table may hold a row several times.
template <class Row>
struct Change {
  ChangeKind kind = ChangeKind::Insert;
  Row row{};

  bool operator==(const Change&) const = default;
  friend WEIR_FIELDS(Change, kind, row);
};

namespace detail {

template <class T>
concept KindOfChange = std::is_enum_v<T> && requires(T kind) { weirIsChangeKind(kind); };

template <class T>
constexpr bool hasKindOfChange() {
  bool found = false;
  if constexpr (HasFields<T>) {
    forEachField<T>([&]<class Member, class Owner>(std::string_view, Member Owner::*) {
      found = found || KindOfChange<Member>;
    });
  }
  return found;
}

/// A `Change`, or a flat tuple that has its kind among its members, as SPL's do.
template <class T>
concept Changing = hasKindOfChange<T>();

/// Calls `use` with the member that holds the kind.
template <class T, class Use>
void withKindOf(T& change, const Use& use) {
  forEachField<std::remove_const_t<T>>(
      [&]<class Member, class Owner>(std::string_view, [[maybe_unused]] Member Owner::* member) {
        if constexpr (KindOfChange<Member>) use(change.*member);
      });
}

/// What selectors see of a tuple.
template <class T>
constexpr auto& rowOf(T& tuple) {
  if constexpr (isInstance<std::remove_const_t<T>, Change>) {
    return tuple.row;
  } else {
    return tuple;
  }
}

template <class T>
using RowOf = std::remove_reference_t<decltype(rowOf(std::declval<T&>()))>;

}  // namespace detail
}  // namespace weir
