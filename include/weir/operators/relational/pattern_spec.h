#pragma once

// Patterns over the rows of a key, without types. `Pattern` in pattern.h puts types on them.

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "weir/operators/keyed_logic.h"
#include "weir/operators/selectors.h"
#include "weir/window/aggregate.h"

namespace weir {

/// The rows that a match has taken. For a condition those are the rows before the one that it
/// tests. The rows in a gap are not among them. It is valid during the call that it is given to.
class MatchRows {
 public:
  /// In place of a variable: the rows of all steps.
  static constexpr std::size_t all = SIZE_MAX;
  enum class From : std::uint8_t { First, Last };

  /// As `PatternSpec::variable`.
  virtual std::size_t variable(std::string_view name) const = 0;
  /// For a condition, the event time of its row. For a measure, that of its result.
  virtual Timestamp time() const = 0;

  virtual std::size_t count(std::size_t variable) = 0;
  /// Whether the variable has a row `offset` places from that end. If so, and `tuple` is not null,
  /// the row is copied there.
  virtual bool find(std::size_t variable, From from, std::size_t offset, void* tuple) = 0;
  /// Throws a `DataError` which says that the variable has no such row.
  [[noreturn]] virtual void throwMissing(std::size_t variable, std::size_t offset) const = 0;

  /// The result of an aggregate that is bound to `T`, the type of the rows. Aggregates of one type
  /// and `identity` must be the same, and each call then adds only the rows that are new.
  template <class T, class Bound>
  auto aggregate(std::size_t variable, const Bound& bound, std::optional<std::int64_t> identity) {
    using State = typename Bound::State;
    const std::any& folded = fold(variable, typeid(Bound), identity,
                                  [&bound](std::any& state, const void* tuple, Arrival arrival) {
                                    if (!state.has_value()) state.emplace<State>();
                                    detail::addTo(bound, *std::any_cast<State>(&state),
                                                  *static_cast<const T*>(tuple), arrival);
                                  });
    const auto* state = std::any_cast<State>(&folded);
    return state != nullptr ? bound.result(*state) : bound.result(State{});
  }

 protected:
  using AddRow = std::function<void(std::any& state, const void* tuple, Arrival arrival)>;

  ~MatchRows() = default;

  /// The state is empty at first. The result is valid until the next call.
  virtual const std::any& fold(std::size_t variable, const std::type_info& type,
                               std::optional<std::int64_t> identity, const AddRow& add) = 0;
};

/// A run of adjacent rows that all meet one condition.
struct PatternStep {
  static constexpr std::size_t unbounded = SIZE_MAX;
  /// It may be asked about a row any number of times, and must depend on its arguments alone.
  using Condition = std::function<bool(const void* tuple, MatchRows& before)>;

  /// Its variable. Several steps may have the same.
  std::string name;
  /// Any row meets an empty one.
  Condition condition;
  std::size_t least = 1, most = 1;
  /// It takes as few rows as let the rest match. Otherwise it takes all that it can, and never
  /// gives one back.
  bool isReluctant = false;

  /// Passes over rows until the steps up to the next gap match. Those before it are then settled.
  static PatternStep gap() { return {"", nullptr, 0, unbounded, true}; }
  bool isGap() const { return name.empty(); }
};

/// Where the search goes on after a match.
enum class AfterMatch : std::uint8_t { PastLastRow, ToNextRow, ToFirst, ToLast };

/// A job fails with a `DataError` at either of these.
struct PatternLimits {
  /// The rows that a key holds while a match is undecided.
  std::uint64_t rowsMax = 1'000'000;
  /// The rows that are tested or aggregated for a key in answer to one row or one timeout.
  std::uint64_t testsMax = 100'000'000;
};

struct PatternSpec {
  std::vector<PatternStep> steps;
  /// Every row of a match is less than this after its first.
  std::optional<Duration> within;
  AfterMatch skip = AfterMatch::PastLastRow;
  /// The variable of `ToFirst` and `ToLast`.
  std::string skipTarget;
  PatternLimits limits;
  /// If set, it orders the rows of one time.
  std::optional<detail::TupleKey> tieOrder;

  /// Of a text such as "A B+? ... C{2,3}", without conditions. Throws `UsageError`.
  static PatternSpec parse(std::string_view text);
  /// The steps, as `parse` takes them.
  std::string text() const;

  /// The number of the first step with that name, or `MatchRows::all` for an empty name. Throws
  /// `UsageError` if there is none.
  std::size_t variable(std::string_view name) const;
  /// Gives the condition to each step with that name.
  void define(std::string_view name, const PatternStep::Condition& condition);
  /// Throws `UsageError` if the pattern makes no sense.
  void check() const;
};

/// An operator that finds a pattern.
struct MatchSpec {
  using Measure = std::function<void(void* result, MatchRows& match)>;

  PatternSpec pattern;
  KeySelector keys;
  /// The input's type.
  RowTypes rows;
  /// Fills in a result of the first output.
  Measure measure;
  /// If set, the operator has a second output, for partial matches that ran out of time or input.
  Measure timedOut;
  std::optional<Duration> expiry;
};

KeyedDefinition defineMatch(MatchSpec spec);

}  // namespace weir
