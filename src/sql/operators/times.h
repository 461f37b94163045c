#pragma once

// The operators that give rows event time. `grainOf` says how a value becomes one.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sql/operators/cells.h"
#include "weir/runtime/stage.h"

namespace weir::sql {

/// Reads the event time of a row from one of its columns.
struct TimeCell {
  TimeCell(const RowLayout& rows, std::size_t own, std::string column)
      : place(own), rest(grainOf(rows.types()[own]) - tick), name(std::move(column)) {}

  /// Throws `DataError` for a NULL.
  Timestamp of(const Value* row) const {
    if (row[place].isNull()) refuseNull();
    return toTimestamp(row[place].moment()) + rest;
  }
  [[noreturn]] void refuseNull() const;

  std::size_t place;
  Duration rest;
  std::string name;
};

/// Stamps each row with the time in its column.
class StampTime final : public Stage<AnyRow, AnyRow> {
 public:
  /// With `options`, the watermark follows the time. Otherwise it is the greatest `claim` so far,
  /// and with neither it stays back until the input ends.
  StampTime(const RowLayout& rows, TimeCell time, std::optional<EventTimeOptions> options,
            std::optional<TimeCell> claim = {});

  Batch<AnyRow> apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const override;

 private:
  const EventTimeOptions* timeOptions() const override { return options_ ? &*options_ : nullptr; }
  Timestamp greatestTime(const detail::RawBatch& batch) const override;

  const RowLayout& rows_;
  TimeCell time_;
  std::optional<EventTimeOptions> options_;
  std::optional<TimeCell> claim_;
};

/// Gives rows that have event time another, which is at most `behind` earlier.
class Retime final : public RowOperator {
 public:
  using TimeOf = std::function<Timestamp(const Value* row, Timestamp time)>;

  Retime(const RowLayout& rows, TimeOf timeOf, Duration behind);
  void process(const Batch<AnyRow>& batch, std::size_t port) override;

 private:
  void onWatermark(Timestamp watermark) override { holdWatermark(heldBack(watermark)); }
  Timestamp heldBack(Timestamp watermark) const {
    return watermark == maxTime ? maxTime : saturatingAdd(watermark, -behind_);
  }

  const RowLayout& rows_;
  TimeOf timeOf_;
  Duration behind_;
  std::vector<Timestamp> times_, watermarks_;
};

/// Stamps each row with the time on the clock, and writes that to its column. The watermark follows
/// the clock, with or without rows.
class StampProcessingTime final : public RowOperator {
 public:
  StampProcessingTime(const RowLayout& rows, std::size_t place);

  void allPortsReady() override { onTimer(now()); }
  void onTimer(Timestamp now) override;
  void process(const Batch<AnyRow>& batch, std::size_t port) override;

 private:
  /// Returns the watermark.
  Timestamp advance();

  const RowLayout& rows_;
  std::size_t place_;
  detail::TupleBuffer results_;
  /// The clock may be set back, and this is not.
  Timestamp latest_ = minTime + std::chrono::seconds(1);
};

/// Adds the watermark that is in force at each row as its last column.
class AddWatermark final : public RowOperator {
 public:
  AddWatermark(const RowLayout& input, const RowLayout& output);
  void process(const Batch<AnyRow>& batch, std::size_t port) override;

 private:
  const RowLayout &input_, &output_;
  detail::TupleBuffer results_;
};

/// The value of that type whose grain has this time.
Moment valueAt(Timestamp time, const Type& type);

}  // namespace weir::sql
