#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sql/eval/calculation.h"
#include "sql/plan/relation.h"

namespace weir::sql {

/// The least and the most by which a time lies after another.
struct TimeOffset {
  Duration lower{}, upper{};
};

/// A column for which the watermark holds.
struct TimeAttribute {
  /// Each row's event time is this column's.
  bool isCurrent = false;
  /// Otherwise, how much further back the watermark must be to hold for it.
  Duration behind{};
  /// Its watermark is the greatest time itself, so that a row which ties with that is late.
  bool isTight = false;
  /// It is PROCTIME(), and has no watermark until one is needed.
  bool isProcessing = false;
  /// Its watermark is still that of its table, and not one that an operator has sent with its
  /// results.
  bool isDeclared = false;
  /// From its row's event time, if it is not current.
  std::optional<TimeOffset> offset;

  std::optional<TimeOffset> knownOffset() const { return isCurrent ? TimeOffset{} : offset; }
};

/// The columns with the window of each row, which has come before that window closed.
struct WindowColumns {
  ColumnId start, end, last;
  /// In which the start and the end are given.
  Zone zone;
  /// Each row's event time is its window's last instant.
  bool isCurrent = false;
};

/// The rows of a relation, as the builder has them: those of a step, and the filters and columns
/// that are yet to be computed from them.
struct Flow {
  bool changes() const { return layout->changes(); }

  /// Notes that none of its columns is a time attribute any more, and why. If the rows keep the
  /// time of `kept`, so do the columns that are known to lie near that.
  void loseTimes(const std::string& why, std::optional<ColumnId> kept = {});
  /// Whether the start and the end of its windows are among the keys. `windows` then names those.
  bool chooseWindows(const ColumnSet& keys);
  std::vector<WindowColumns> allWindows() const;

  std::size_t step = 0;
  const RowLayout* layout = nullptr;
  /// The column in each cell.
  ColumnIds cells;
  std::vector<Calculation::Step> pending;

  /// One spelling of where its rows come from.
  std::string history;
  bool isFinite = true;
  std::map<ColumnId, TimeAttribute> times;
  /// For columns that were time attributes or were made from one: what happened, for messages.
  std::map<ColumnId, std::string> lostTimes;
  std::optional<WindowColumns> windows;
  /// Further columns with the same windows, which a join has brought.
  std::vector<WindowColumns> sameWindows;
  /// No two rows have the same values in these.
  std::optional<ColumnSet> key;
  /// A retraction has the event time of the row that replaces it, and not its own.
  bool retractsLater = false;
  /// If only its final table is asked for, its step sends that and nothing before.
  bool withholds = false;
  /// A LIMIT may end it before its sources do.
  bool isLimited = false;
};

}  // namespace weir::sql
