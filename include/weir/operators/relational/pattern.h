#pragma once

// Patterns over the rows of a key, in order of event time.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weir/operators/relational/pattern_spec.h"
#include "weir/window/detail/selection.h"

namespace weir {
namespace detail {

/// Tells apart the aggregates of one type. It is missing where nothing is known to.
template <class Aggregate>
std::optional<std::int64_t> identityOf(const Aggregate& /*aggregate*/) {
  return std::is_empty_v<Aggregate> ? std::optional<std::int64_t>(0) : std::nullopt;
}

template <template <class> class Fold, class Selector>
std::optional<std::int64_t> identityOf(const UnboundFold<Fold, Selector>& aggregate) {
  if constexpr (std::is_member_object_pointer_v<Selector>) {
    return std::bit_cast<std::ptrdiff_t>(aggregate.selector);
  } else {
    return identityOf(aggregate.selector);
  }
}

}  // namespace detail

/// The rows of a match, or for a condition those before the row that it tests. Each function takes
/// the name of a step, or none for the rows of all steps. It is valid during the call that it is
/// given to.
template <class T>
class Match {
 public:
  explicit Match(MatchRows& rows) : rows_(&rows) {}

  /// The row `offset` places after the first, or before the last. Throws `DataError` if there is
  /// none.
  T first(std::string_view name = {}, std::size_t offset = 0) const {
    return row(name, MatchRows::From::First, offset);
  }
  T last(std::string_view name = {}, std::size_t offset = 0) const {
    return row(name, MatchRows::From::Last, offset);
  }

  /// Whether there is a row at that offset.
  bool has(std::string_view name = {}, std::size_t offset = 0) const {
    return rows_->find(rows_->variable(name), MatchRows::From::Last, offset, nullptr);
  }
  std::size_t count(std::string_view name = {}) const {
    return rows_->count(rows_->variable(name));
  }

  /// Any aggregate. One that has no answer for no rows, such as `min`, gives a `std::optional`.
  auto aggregate(std::string_view name, const auto& what) const {
    return rows_->aggregate<T>(rows_->variable(name), detail::bindAggregate<T, true>(what),
                               detail::identityOf(what));
  }
  auto aggregate(const auto& what) const { return aggregate({}, what); }

  /// For a condition, the event time of its row. For a measure, that of its result.
  Timestamp time() const { return rows_->time(); }

 private:
  T row(std::string_view name, MatchRows::From from, std::size_t offset) const {
    const std::size_t variable = rows_->variable(name);
    T found{};
    if (!rows_->find(variable, from, offset, &found)) rows_->throwMissing(variable, offset);
    return found;
  }

  MatchRows* rows_;
};

/// Named steps, each of which takes one row unless it is told to repeat.
///
///     Pattern<Tick>("start").then("down", falls).oneOrMore().then("up", rises).within(1min)
///
/// A condition is a function of `const T&`, or of that and the `const Match<T>&` so far. It may be
/// asked about a row any number of times, and must depend on its arguments alone. A step without
/// one takes any row.
template <class T>
class Pattern {
 public:
  explicit Pattern(std::string name, auto... condition) {
    add(std::move(name), std::move(condition)...);
  }

  /// A step that starts with the key's very next row.
  Pattern then(std::string name, auto... condition) const {
    return with([&](Pattern& copy) { copy.add(std::move(name), std::move(condition)...); });
  }
  /// A step that may start after any number of other rows.
  Pattern later(std::string name, auto... condition) const {
    return with([&](Pattern& copy) {
      copy.spec_.steps.push_back(PatternStep::gap());
      copy.add(std::move(name), std::move(condition)...);
    });
  }

  // These say how many adjacent rows the latest step takes. It takes all that it can, and never
  // gives one back.
  Pattern times(std::size_t least, std::size_t most) const {
    return with([&](Pattern& copy) {
      copy.spec_.steps.back().least = least;
      copy.spec_.steps.back().most = most;
    });
  }
  Pattern times(std::size_t count) const { return times(count, count); }
  Pattern atLeast(std::size_t count) const { return times(count, PatternStep::unbounded); }
  Pattern oneOrMore() const { return atLeast(1); }
  Pattern zeroOrMore() const { return atLeast(0); }
  Pattern optional() const { return times(0, 1); }
  /// Has the latest step take as few rows as let the rest match.
  Pattern reluctant() const {
    return with([](Pattern& copy) { copy.spec_.steps.back().isReluctant = true; });
  }

  /// Every row of a match is less than `limit` after its first.
  Pattern within(Duration limit) const {
    return with([&](Pattern& copy) { copy.spec_.within = limit; });
  }

  // After a match the search goes on past its last row, unless one of these says otherwise.
  Pattern skipToNextRow() const { return skip(AfterMatch::ToNextRow, {}); }
  Pattern skipToFirst(std::string_view name) const { return skip(AfterMatch::ToFirst, name); }
  Pattern skipToLast(std::string_view name) const { return skip(AfterMatch::ToLast, name); }

  /// Takes rows of one event time in this order, and not in that of their arrival. Each part is a
  /// selector, or `descending` of one.
  Pattern tiesBy(const auto&... order) const {
    return with([&](Pattern& copy) { copy.spec_.tieOrder = Selectors<T>(order...); });
  }

  Pattern limits(const PatternLimits& given) const {
    return with([&](Pattern& copy) { copy.spec_.limits = given; });
  }

  const PatternSpec& spec() const { return spec_; }

 private:
  Pattern with(const auto& change) const {
    Pattern copy = *this;
    change(copy);
    return copy;
  }

  Pattern skip(AfterMatch where, std::string_view name) const {
    return with([&](Pattern& copy) {
      copy.spec_.skip = where;
      copy.spec_.skipTarget = name;
    });
  }

  void add(std::string name) {
    if (name.empty()) throw UsageError("a step of a pattern needs a name");
    spec_.steps.push_back({std::move(name)});
  }

  template <class Condition>
  void add(std::string name, Condition condition) {
    add(std::move(name));
    spec_.steps.back().condition = [condition = std::move(condition)](
                                       const void* tuple, [[maybe_unused]] MatchRows& before) {
      const T& row = *static_cast<const T*>(tuple);
      if constexpr (std::is_invocable_v<const Condition&, const T&>) {
        return static_cast<bool>(std::invoke(condition, row));
      } else {
        static_assert(std::is_invocable_v<const Condition&, const T&, const Match<T>&>,
                      "a condition is a function of const T&, or of that and const Match<T>&, "
                      "which is not mutable");
        return static_cast<bool>(condition(row, Match<T>(before)));
      }
    };
  }

  PatternSpec spec_;
};

}  // namespace weir
