#pragma once

// The aggregates of one group, chosen at run time. The engine's windows, running aggregates, frames
// and patterns all keep them as they would a C++ aggregate.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sql/operators/cells.h"
#include "sql/plan/aggregate_call.h"
#include "weir/window/detail/tallies.h"

namespace weir::sql {

/// An `AggregateCall` with its columns found.
struct PlacedCall {
  AggregateCall::Function function;
  std::optional<std::size_t> argument, filter;
  std::vector<SortPlace> order;
  bool isDistinct = false, keepsNulls = false;
  std::shared_ptr<const OwnAggregate> own;
  Type argumentType, type;
  /// The place of its result.
  std::size_t result = 0;
  /// As the user wrote it.
  std::string text;

  /// Whether a row can be taken back exactly.
  bool retracts() const;
  bool grows() const;
  bool ignoresOrder() const;
};

/// The state of one call.
struct Accumulator {
  using Counts = detail::Tally<std::string>;
  /// In place of those, for COUNT(DISTINCT) of integers.
  using Numbers = detail::Tally<std::int64_t>;
  /// Each is the bytes of a row's order, and of its value.
  using List = detail::Collect<std::pair<std::string, std::string>>;

  /// What only some calls need.
  struct Rest {
    detail::Moments<double>::State moments;
    std::string order, value;
    Counts::State counts;
    Numbers::State numbers;
    List::State list;
    friend WEIR_FIELDS(Rest, moments, order, value, counts, numbers, list);
  };

  Rest& more() { return rest.empty() ? rest.emplace_back() : rest.front(); }

  Int128 whole = 0;
  double real = 0;
  std::int64_t count = 0;
  /// It has one element at most.
  std::vector<Rest> rest;

  friend WEIR_FIELDS(Accumulator, count, whole, real, rest);
};

class Accumulators {
 public:
  /// One for each call, or none before the first row.
  using State = std::vector<Accumulator>;

  explicit Accumulators(std::vector<PlacedCall> calls = {});

  const std::vector<PlacedCall>& calls() const { return calls_; }
  bool empty() const { return calls_.empty(); }
  bool anyGrows() const;
  /// Moves the calls that pass the test to the result.
  Accumulators extract(const std::function<bool(const PlacedCall&)>& test);

  void add(State& state, const Value* row, Arrival arrival) const;
  /// Only if each call `retracts`.
  void retract(State& state, const Value* row) const;
  void merge(State& state, const State& other) const;
  /// Writes each result to its place. Throws `DataError` at an overflow, with the `keys` that
  /// the row starts with.
  void finish(const State& state, Value* row, const KeyCells* keys = nullptr) const;

 private:
  /// The commonest calls, with all that can be chosen before there is a row.
  struct Shortcut {
    enum Kind : std::uint32_t {
      None,
      CountRows,
      AddInteger,
      AddReal,
      MinInteger,
      MaxInteger,
      MinReal,
      MaxReal
    };
    Kind kind;
    std::uint32_t argument;
  };

  static Shortcut shortcutOf(const PlacedCall& call);

  std::vector<PlacedCall> calls_;
  std::vector<Shortcut> shortcuts_;
};

}  // namespace weir::sql
