// OVER in order of time, on the engine's frames.

#include <algorithm>

#include "sql/operators/keyed.h"

namespace weir::sql {
namespace {

class FramedRows final : public detail::FrameAggregates {
 public:
  /// The places of the latest row, and its time.
  struct Ranks {
    std::int64_t row = 0, rank = 0, denseRank = 0;
    Timestamp time = minTime;
    friend WEIR_FIELDS(Ranks, row, rank, denseRank, time);
  };

  struct State {
    detail::FrameRows frame;
    Accumulators::State aggregates;
    detail::TwoStacks<std::int64_t, Accumulators> stacks;
    Ranks ranks;
    friend WEIR_FIELDS(State, frame, aggregates, stacks, ranks);
  };

  FramedRows(const OverPlan& plan, bool isBounded, bool hasTies)
      : width_(plan.input->size()), hasTies_(hasTies) {
    std::vector<PlacedCall> aggregates;
    for (const PlacedOverCall& each : plan.calls) {
      if (each.function == OverCall::Function::Aggregate) {
        aggregates.push_back(each.call);
        continue;
      }
      others_.push_back(each);
      // A key with a lag is never forgotten, and one with ranks must not be.
      lagMax = std::max<std::size_t>(lagMax, each.distance);
    }
    direct_ = Accumulators(aggregates);
    stacked_ =
        direct_.extract([&](const PlacedCall& call) { return isBounded && !call.retracts(); });
    retracts = isBounded && !direct_.empty();
  }

 private:
  detail::FrameRows& rowsOf(void* state) const override {
    return static_cast<State*>(state)->frame;
  }

  void add(void* raw, const void* tuple, std::int64_t position, Arrival arrival) const override {
    State& state = *static_cast<State*>(raw);
    direct_.add(state.aggregates, cellsOf(tuple), arrival);
    if (stacked_.empty()) return;
    Accumulators::State own;
    stacked_.add(own, cellsOf(tuple), arrival);
    state.stacks.insert(stacked_, position, std::move(own));
  }

  void retract(void* state, const void* tuple) const override {
    direct_.retract(static_cast<State*>(state)->aggregates, cellsOf(tuple));
  }
  void dropBefore(void* state, std::int64_t position) const override {
    static_cast<State*>(state)->stacks.dropBefore(stacked_, position);
  }

  void makeResult(void* result, const void* tuple, std::size_t before,
                  KeyContext& key) const override {
    auto& state = key.state<State>();
    Value* const row = cellsOf(result);
    std::copy_n(cellsOf(tuple), width_, row);
    direct_.finish(state.aggregates, row);
    if (!stacked_.empty()) stacked_.finish(state.stacks.total(stacked_), row);
    Ranks& ranks = state.ranks;
    ++ranks.row;
    if (!hasTies_ || key.time() != ranks.time)
      ranks = {ranks.row, ranks.row, ranks.denseRank + 1, key.time()};
    for (const PlacedOverCall& each : others_) {
      using enum OverCall::Function;
      Value& cell = row[each.call.result];
      if (each.function != Lag) {
        cell.setInteger(each.function == RowNumber ? ranks.row
                        : each.function == Rank    ? ranks.rank
                                                   : ranks.denseRank);
      } else if (const void* const other = earlier(key, before, each.distance)) {
        cell = cellsOf(other)[*each.call.argument];
      } else {
        cell.setNull();
      }
    }
  }

  std::size_t width_;
  bool hasTies_;
  /// The second are those that a bounded frame keeps in two stacks.
  Accumulators direct_, stacked_;
  std::vector<PlacedOverCall> others_;
};

}  // namespace

KeyedDefinition defineOverStream(const OverPlan& plan, const Frame<true>& frame,
                                 bool arrivalOrder) {
  return detail::defineOver(
      std::make_shared<const FramedRows>(plan, frame.rows || frame.interval, !arrivalOrder),
      plan.keys.selector(), StateType::of(FramedRows::State(), plan.rows), frame,
      {arrivalOrder, plan.expiry}, plan.description);
}

}  // namespace weir::sql
