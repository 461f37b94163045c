#pragma once

// Looks for a match that starts at the oldest row of a key, by backtracking. When it runs out of
// rows it stops, and goes on from there with the next. Later rows are tried as starts only once the
// oldest is decided, so there is one attempt at a time, however many overlap.

#include <any>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "weir/core/detail/prefetch.h"
#include "weir/operators/relational/pattern_spec.h"
#include "weir/window/policy/detail/queue.h"

namespace weir::detail::pattern {

/// The number of a row among those of its key.
using Position = std::int64_t;

struct HeldRow {
  Timestamp time;
  PackedRow<0> row;
};
WEIR_FIELDS(HeldRow, time, row);

/// Rows that a step takes in any attempt, once it has `depth` rows. For a reluctant step, the rest
/// of the pattern fails at each of them too. This spares overlapping attempts from testing them.
struct KnownRun {
  Position begin = 0, end = 0, depth = 0;
};

/// How far a step has come in the attempt.
struct StepProgress {
  /// Its rows.
  Position begin = 0, end = 0;
  /// Of the rows that conditions have looked up since it came to `end`, the earliest.
  Position reach = 0;
  /// The rest of the pattern does not match from `end`.
  bool restFails = false;
  KnownRun known;
};

/// The state of an aggregate over a variable's rows before `end`.
struct RunningFold {
  std::size_t variable = 0;
  const std::type_info* type = nullptr;
  std::optional<std::int64_t> identity;
  Position end = 0;
  std::any state;
};

/// What a key keeps. Only the rows are saved, since searching them again gives the rest.
struct KeyRows {
  /// From the first row of the attempt.
  policy::Queue<HeldRow> rows;
  /// So many of the latest wait to be ordered with the others of their time.
  std::uint64_t waiting = 0;

  /// The position of `rows[0]`.
  Position first = 0;
  /// How many steps the attempt has entered.
  std::size_t entered = 0;
  std::vector<StepProgress> steps;
  std::vector<RunningFold> folds;

  void prefetch() const {
    rows.prefetch();
    prefetchEndsOf(std::span(steps));
  }
};
WEIR_FIELDS(KeyRows, rows, waiting);

/// A pattern, with the variable of each step and of its skip looked up.
struct Plan : PatternSpec {
  explicit Plan(PatternSpec spec);

  std::vector<std::size_t> variables;
  std::size_t skipVariable = MatchRows::all;
};

/// The work on one key in answer to one row or one timeout.
class Search final : public MatchRows {
 public:
  enum class Outcome : std::uint8_t { Undecided, Matched, Failed, TimedOut };

  /// `newest` is the key's last row, or null. Results have the event time `now`.
  Search(const Plan& plan, KeyContext& key, const void* newest, Timestamp now);

  /// For a key without rows: false if no match starts with `newest`.
  bool mayStart();
  bool hasRows() const { return own_.first < end_; }

  /// Goes on with the attempt. If `isClosed`, no more rows will come for it. After `Matched` and
  /// `TimedOut`, this object shows the rows.
  Outcome run(bool isClosed);
  /// Drops the rows before the start of the next attempt.
  void moveOn(Outcome outcome);

  std::size_t variable(std::string_view name) const override { return plan_.variable(name); }
  Timestamp time() const override { return time_; }
  std::size_t count(std::size_t variable) override;
  bool find(std::size_t variable, From from, std::size_t offset, void* tuple) override;
  [[noreturn]] void throwMissing(std::size_t variable, std::size_t offset) const override;

 private:
  enum class Move : std::uint8_t { Wait, Forward, Back };

  const std::any& fold(std::size_t variable, const std::type_info& type,
                       std::optional<std::int64_t> identity, const AddRow& add) override;

  void enterStep(Position position);
  Move extendStep(bool isClosed);
  bool backtrack();
  bool meets(const PatternStep& step, Position position);
  Position nextStart() const;

  std::span<StepProgress> entered() const { return {own_.steps.data(), own_.entered}; }
  bool belongs(std::size_t step, std::size_t variable) const;
  std::optional<Position> locate(std::size_t variable, From from, std::size_t offset) const;
  const HeldRow& held(Position position) const;
  /// Notes that what is being decided depends on which steps took the rows from there on.
  void dependOn(Position position);
  void countTest();

  const Plan& plan_;
  KeyContext& key_;
  KeyRows& own_;
  const void* newest_;
  Timestamp now_, time_;
  /// Past the last row that may be searched.
  Position end_;
  /// The steps as they were when the attempt first needed a row that will not come.
  std::vector<StepProgress> partial_;
  std::uint64_t tests_ = 0;
};

}  // namespace weir::detail::pattern
