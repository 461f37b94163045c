#include "sql/operators/keyed.h"

#include <algorithm>

#include "operators/relational/shown_row.h"

namespace weir::sql {
namespace {

/// If rows are taken back, the calls that cannot do that are worked out from the rows that are
/// left.
class GroupedRows final : public detail::GroupAggregates {
 public:
  struct State {
    detail::GroupRows group;
    Accumulators::State aggregates;
    friend WEIR_FIELDS(State, group, aggregates);
  };

  GroupedRows(KeyCells keys, Accumulators all, bool inputChanges)
      : keys_(std::move(keys)), direct_(std::move(all)) {
    ignoresOrder = std::ranges::all_of(direct_.calls(), &PlacedCall::ignoresOrder);
    refolded_ =
        direct_.extract([&](const PlacedCall& call) { return inputChanges && !call.retracts(); });
  }

 private:
  static Accumulators::State& partialAt(void* partial) {
    return *static_cast<Accumulators::State*>(partial);
  }

  detail::GroupRows& rowsOf(void* state) const override {
    return static_cast<State*>(state)->group;
  }

  void add(void* state, const void* tuple, Arrival arrival) const override {
    direct_.add(static_cast<State*>(state)->aggregates, cellsOf(tuple), arrival);
  }
  void retract(void* state, const void* tuple) const override {
    direct_.retract(static_cast<State*>(state)->aggregates, cellsOf(tuple));
  }

  void makeResult(void* result, KeyContext& key) const override {
    auto& state = key.state<State>();
    keys_.unpack(key.keyBytes(), cellsOf(result));
    direct_.finish(state.aggregates, cellsOf(result), &keys_);
    if (refolded_.empty()) return;
    Accumulators::State total;
    state.group.rows.fold(*this, key.rows(), &total);
    refolded_.finish(total, cellsOf(result), &keys_);
  }

  Partial newPartial() const override {
    return {new Accumulators::State(), [](void* partial) { delete &partialAt(partial); }};
  }
  void clearPartial(void* partial) const override { partialAt(partial).clear(); }
  void addToPartial(void* partial, const void* tuple, Arrival arrival) const override {
    refolded_.add(partialAt(partial), cellsOf(tuple), arrival);
  }
  void mergePartial(void* partial, const void* other) const override {
    refolded_.merge(partialAt(partial), *static_cast<const Accumulators::State*>(other));
  }

  KeyCells keys_;
  Accumulators direct_, refolded_;
};

class Normalization final : public KeyedLogic {
 public:
  using State = std::optional<PackedRow<0>>;

  void onTuple(const void* tuple, KeyContext& key) const override {
    if (adds(key.kind()))
      return detail::showRow(key, key.state<State>(), key.rows().pack(0, tuple));
    detail::showRow(key, key.state<State>(), std::nullopt);
    key.clear();
  }
};

}  // namespace

OperatorId addKeyed(Graph& graph, const std::string& name, KeyedDefinition definition,
                    std::span<const RowLayout* const> inputs, const RowLayout& output) {
  KeyedPorts ports{.outputs = {&output.tupleType()}};
  for (const RowLayout* input : inputs) {
    ports.inputs.push_back(&input->tupleType());
    ports.savedInputs.push_back(input->savedType());
  }
  // The one type stands for any further input.
  return graph.add<KeyedOperator<Inputs<AnyRow>, Outputs<AnyRow>>>(name, std::move(definition),
                                                                   ports);
}

KeyedDefinition defineGroups(const KeyCells& keys, Accumulators accumulators, RowTypes rows,
                             const detail::GroupOptions& options) {
  return detail::defineRunningAggregate(
      std::make_shared<const GroupedRows>(keys, std::move(accumulators), options.inputChanges),
      keys.selector(), StateType::of(GroupedRows::State(), rows), options);
}

KeyedDefinition defineNormalization(const KeyCells& keys, RowTypes rows) {
  return {.logic = std::make_shared<const Normalization>(),
          .keys = keys.selector(),
          .state = StateType::of(Normalization::State(), rows),
          .options = {.arrivalOrder = true},
          .description = "the row of each primary key",
          .inputOrder = InputOrder::WhenFinite};
}

}  // namespace weir::sql
