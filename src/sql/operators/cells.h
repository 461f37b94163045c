#pragma once

// What the operators share in reaching the cells of a row.

#include <cstddef>
#include <string>
#include <vector>

#include "sql/values/row_layout.h"
#include "weir/operators/keyed_operator.h"
#include "weir/operators/selectors.h"

namespace weir::sql {

/// The places of some columns in a row.
using Places = std::vector<std::size_t>;

struct SortPlace {
  std::size_t place;
  bool descends, nullsFirst;
};

/// Appends bytes that are in order as the rows are.
void appendOrder(const Value* row, std::span<const SortPlace> order, std::string& bytes);

/// The same, as the engine's operators take it.
struct RowOrdering : detail::TupleKey {
  explicit RowOrdering(std::span<const SortPlace> order);
};

/// Some columns of a row as one key.
class KeyCells {
 public:
  KeyCells(const RowLayout& layout, Places places);

  std::size_t size() const { return places_.size(); }
  const Places& places() const { return places_; }

  /// With no columns, the bytes are those of `NoKey`.
  void append(const Value* row, std::string& bytes) const;
  /// Writes the key's cells, and returns the cell after them.
  Value* unpack(std::string_view bytes, Value* cells) const;

  /// Cells that `unpack` has written, for a message.
  std::string show(const Value* cells) const;
  std::string describe() const;
  KeySelector selector() const;

 private:
  const RowLayout* layout_;
  Places places_;
};

/// The model of an operator that turns rows into rows, and passes window markers on.
OperatorModel rowModel(const RowLayout& input, const RowLayout& output);

/// An operator with one input and one output.
using RowOperator = Operator<Inputs<Batch<AnyRow>>, Outputs<AnyRow>>;

inline Batch<AnyRow> batchOf(const void* rows, std::size_t size, const Timeline& timeline) {
  return {{static_cast<const AnyRow*>(rows), size}, timeline};
}

/// How far apart the values of a timestamp's type are, but a millisecond at most. A row's event
/// time is the last tick of its grain. So a watermark that has reached a value has passed all of
/// it, and a window's last instant is its end less one grain, as in Flink.
Duration grainOf(const Type& type);

[[noreturn]] void refuseEventTime();
/// Throws `DataError` beyond the range of `Timestamp`.
inline Timestamp toTimestamp(Moment moment) {
  constexpr std::int64_t secondsMax = 9'214'000'000;
  if (moment.seconds > secondsMax || moment.seconds < -secondsMax) refuseEventTime();
  return Timestamp(Duration(moment.seconds * Moment::nanosecondsPerSecond + moment.nanoseconds));
}
inline Moment toMoment(Timestamp time) {
  return Moment::ofNanoseconds(time.time_since_epoch().count());
}

}  // namespace weir::sql
