#pragma once

// What generated code needs to add a Match to a job.

#include <cstddef>
#include <utility>

#include "weir/operators/keyed_operator.h"
#include "weir/operators/relational/pattern_spec.h"
#include "weir/spl/detail/aggregates.h"

namespace weir::spl::matching {

template <class In, class Test>
PatternStep::Condition condition(Test test) {
  return [test](const void* tuple, MatchRows& before) {
    return test(*static_cast<const In*>(tuple), before);
  };
}

/// Outside the output functions, an attribute is that of the last row.
template <class In, class Out, class Assign>
MatchSpec::Measure measure(Assign assign) {
  return [assign](void* result, MatchRows& match) {
    In last{};
    match.find(MatchRows::all, MatchRows::From::Last, 0, &last);
    assign(*static_cast<Out*>(result), last, match);
  };
}

/// What an output function gives if the variable has no such row.
template <class To>
To missing([[maybe_unused]] const MatchRows& match, [[maybe_unused]] std::size_t variable,
           [[maybe_unused]] std::size_t offset) {
  if constexpr (!weir::detail::Optional<To>) match.throwMissing(variable, offset);
  return To{};
}

template <class To, class In>
To pick(MatchRows& match, std::size_t variable, MatchRows::From from, std::size_t offset,
        const auto& selector) {
  In row{};
  if (match.find(variable, from, offset, &row)) return selector(row);
  return missing<To>(match, variable, offset);
}

/// Each call in a program has a selector of its own type, which is thus all its identity.
template <class To, class In, template <class> class Fold, bool NeedsRows>
To aggregate(MatchRows& match, std::size_t variable, const auto& selector) {
  auto result = match.aggregate<In>(variable, fold::ofPresent<In, Fold, NeedsRows>(selector), 0);
  if constexpr (weir::detail::Optional<decltype(result)>) {
    if (!result) return missing<To>(match, variable, 0);
  }
  return fold::as<To>(std::move(result));
}

}  // namespace weir::spl::matching
