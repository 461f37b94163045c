#include "weir/operators/relational/running_aggregate.h"

#include "operators/relational/shown_row.h"

namespace weir::detail {
namespace {

class RunningAggregate final : public KeyedLogic {
 public:
  RunningAggregate(std::shared_ptr<const GroupAggregates> aggregates, const GroupOptions& options)
      : aggregates_(std::move(aggregates)),
        inputChanges_(options.inputChanges),
        hasKey_(options.hasKey) {}

  void onTuple(const void* tuple, KeyContext& key) const override {
    GroupRows& group = aggregates_->rowsOf(key.rawState());
    if (adds(key.kind())) {
      if (inputChanges_) group.rows.add(key.rows().pack<0>(tuple), key.arrival());
      aggregates_->add(key.rawState(), tuple, key.arrival());
      group.isStale = true;
    } else if (group.rows.remove(key.rows().pack<0>(tuple))) {
      aggregates_->retract(key.rawState(), tuple);
      group.isStale = true;
    } else {
      key.noteLostRetraction();
    }
    // The order of a final table is that of its keys' births, which must not depend on batches.
    if (key.demand() == ChangeDemand::FinalTable ? isGone(group) : !key.updateGoesOn()) show(key);
  }

  void onExpiry(KeyContext& key) const override { show(key); }

  void onEnd(KeyContext& key) const override {
    GroupRows& group = aggregates_->rowsOf(key.rawState());
    // A stream without a key has its one result even if it has had no row.
    group.isStale |= !hasKey_ && !group.shown;
    show(key);
  }

 private:
  bool isGone(const GroupRows& group) const {
    return inputChanges_ && hasKey_ && group.rows.empty();
  }

  void show(KeyContext& key) const {
    GroupRows& group = aggregates_->rowsOf(key.rawState());
    if (!std::exchange(group.isStale, false)) return;
    if (isGone(group)) {
      showRow(key, group.shown, std::nullopt);
      return key.clear();
    }
    void* const result = key.rows().spare(1);
    aggregates_->makeResult(result, key);
    showRow(key, group.shown, key.rows().pack(1, result));
  }

  std::shared_ptr<const GroupAggregates> aggregates_;
  bool inputChanges_, hasKey_;
};

}  // namespace

KeyedDefinition defineRunningAggregate(std::shared_ptr<const GroupAggregates> aggregates,
                                       KeySelector keys, StateType state,
                                       const GroupOptions& options) {
  if (options.expiry && !options.hasKey)
    throw UsageError("an aggregate without a key takes no expiry: it always has its one result");
  const InputChanges changes =
      aggregates->ignoresOrder ? InputChanges::Applied : InputChanges::Seen;
  KeyedDefinition definition{
      std::make_shared<const RunningAggregate>(std::move(aggregates), options), std::move(keys),
      std::move(state)};
  definition.description = "running aggregates " + options.description;
  takeTable(definition, options.expiry, changes);
  if (!options.hasKey) definition.atEnd = KeyedDefinition::AtEnd::NoKey;
  return definition;
}

}  // namespace weir::detail
