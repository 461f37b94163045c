#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "sql/values/type.h"
#include "sql/values/value.h"
#include "weir/runtime/detail/tuple_buffer.h"

namespace weir::sql {

/// What an operator lists as the type of its rows. Its model has the real one, a `RowLayout`'s.
struct AnyRow {
  Value first;
};

inline const Value* cellsOf(const void* row) { return static_cast<const Value*>(row); }
inline Value* cellsOf(void* row) { return static_cast<Value*>(row); }

/// The tuples of one stream: adjacent `Value`s, one for each column, and one more with the
/// `ChangeKind` if they are changes.
class RowLayout {
 public:
  RowLayout(std::vector<std::string> names, std::vector<Type> types, bool changes);
  RowLayout(const RowLayout&) = delete;
  RowLayout& operator=(const RowLayout&) = delete;

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Type>& types() const { return types_; }
  /// How many columns it has, and how many cells: one at least.
  std::size_t size() const { return types_.size(); }
  std::size_t width() const { return width_; }
  bool changes() const { return tuple_.changes(); }

  const Value* rowAt(const void* rows, std::size_t index) const {
    return cellsOf(rows) + index * width_;
  }
  Value* rowAt(void* rows, std::size_t index) const { return cellsOf(rows) + index * width_; }

  /// `Insert` unless the rows are changes.
  ChangeKind kindOf(const Value* row) const {
    return changes() ? ChangeKind(row[size()].integer()) : ChangeKind::Insert;
  }
  /// Only for changes.
  void setKind(Value* row, ChangeKind kind) const { row[size()].setInteger(std::int64_t(kind)); }

  const detail::TupleType& tupleType() const { return tuple_; }
  /// It packs the columns, and not the kind.
  const detail::RowType& rowType() const { return row_; }
  detail::SavedType savedType() const;

  /// The columns, as a checkpoint has them.
  void pack(const Value* row, std::string& bytes) const;
  void unpack(std::string_view& bytes, Value* row) const;

 private:
  std::vector<std::string> names_;
  std::vector<Type> types_;
  std::size_t width_;
  std::string description_;
  detail::TupleType tuple_;
  detail::RowType row_;
};

/// Owns the layouts of a job. Ports can be connected only if they have the very same.
class Layouts {
 public:
  const RowLayout& of(std::vector<std::string> names, std::vector<Type> types, bool changes);
  /// For the `PackedRow`s of an operator's state.
  std::span<const detail::RowType> rowTypes(std::initializer_list<const RowLayout*> layouts);

 private:
  std::deque<RowLayout> layouts_;
  std::deque<std::vector<detail::RowType>> rowTypes_;
};

}  // namespace weir::sql
