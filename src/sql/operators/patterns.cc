// The conditions and measures of MATCH_RECOGNIZE.

#include "sql/operators/keyed.h"
#include "sql/operators/times.h"

namespace weir::sql {
namespace {

/// As `MatchRows` takes an aggregate. It gives its state, to which the row under test may be added.
struct MatchFold {
  using State = Accumulators::State;
  void add(State& state, const AnyRow& row, Arrival arrival) const {
    calls.add(state, &row.first, arrival);
  }
  static State result(const State& state) { return state; }
  const Accumulators& calls;
};

/// The row under test counts as the last of its variable, and of all.
bool calculate(const RowLayout& input, const PatternCalculation& own, MatchRows& match,
               const Value* tested, std::size_t variable, Value* result) {
  using Kind = PatternRead::Kind;
  thread_local std::vector<Value> values, found;
  values.resize(std::max(values.size(), own.reads.size() + 1));
  found.resize(std::max(found.size(), input.width()));
  for (std::size_t i = 0; i < own.reads.size(); ++i) {
    const PatternCalculation::Read& read = own.reads[i];
    const bool hasTested =
        tested != nullptr && (read.variable == variable || read.variable == MatchRows::all);
    if (read.kind == Kind::Time) {
      values[i].setMoment(valueAt(match.time(), read.type));
    } else if (read.kind == Kind::Aggregate) {
      Accumulators::State state =
          match.aggregate<AnyRow>(read.variable, MatchFold{read.aggregate}, read.identity);
      if (hasTested) read.aggregate.add(state, tested, UINT64_MAX);
      read.aggregate.finish(state, values.data());
    } else if (hasTested &&
               read.offset == (read.kind == Kind::Last ? 0 : match.count(read.variable))) {
      values[i] = tested[read.place];
    } else if (read.kind == Kind::Last
                   ? match.find(read.variable, MatchRows::From::Last, read.offset - hasTested,
                                found.data())
                   : match.find(read.variable, MatchRows::From::First, read.offset, found.data())) {
      values[i] = std::move(found[read.place]);
    } else {
      values[i].setNull();
    }
  }
  return own.calculation.runOne(values.data(), own.reads.size(), values.data(), result);
}

}  // namespace

PatternStep::Condition patternCondition(const RowLayout& input, PatternCalculation condition,
                                        std::size_t variable) {
  return
      [&input, condition = std::move(condition), variable](const void* tuple, MatchRows& before) {
        return calculate(input, condition, before, cellsOf(tuple), variable, nullptr);
      };
}

MatchSpec::Measure patternMeasures(const RowLayout& input, PatternCalculation measures) {
  return [&input, measures = std::move(measures)](void* result, MatchRows& match) {
    calculate(input, measures, match, nullptr, MatchRows::all, cellsOf(result));
  };
}

}  // namespace weir::sql
