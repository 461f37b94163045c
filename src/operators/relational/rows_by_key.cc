#include "weir/operators/relational/rows_by_key.h"

#include <algorithm>
#include <array>
#include <vector>

#include "operators/relational/shown_row.h"

namespace weir {
namespace detail {
namespace {

class RowLogic : public KeyedLogic {
 public:
  explicit RowLogic(RowSpec spec) : spec_(std::move(spec)) {}

 protected:
  void pass(KeyContext& key, const void* tuple, UpsertKind kind = UpsertKind::Upsert) const {
    key.submit(key.time(), kind == UpsertKind::Delete ? ChangeKind::Delete : ChangeKind::Insert,
               [&](void* result) { spec_.make(result, tuple, kind); });
  }

  RowSpec spec_;
};

class FirstRow final : public RowLogic {
 public:
  /// Rows before this time are duplicates.
  using State = Timestamp;
  using RowLogic::RowLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& until = key.state<State>();
    if (key.time() < until) return;
    pass(key, tuple);
    until = maxTime;
    if (!spec_.expiry) return;
    if (!key.expiresByEventTime()) return key.setClockTimer(*spec_.expiry);
    until = saturatingAdd(key.time(), *spec_.expiry);
    key.cancelTimers();
    // The duplicates of a late row are late too, and are to be known all the same.
    key.setTimer(saturatingAdd(std::max(key.time() - tick, key.watermark()), *spec_.expiry));
  }

  void onTimer(KeyContext& key) const override { key.clear(); }
  void onClockTimer(KeyContext& key) const override { key.clear(); }
};

class LastRow final : public RowLogic {
 public:
  struct State {
    std::optional<PackedRow<0>> shown, withheld;
    Timestamp time = minTime;
    friend WEIR_FIELDS(State, shown, withheld, time);
  };

  LastRow(RowSpec spec, RowOrder order) : RowLogic(std::move(spec)), order_(order) {}

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& state = key.state<State>();
    if (order_ == RowOrder::ByArrival || key.time() >= state.time) {
      state.time = key.time();
      spec_.make(key.rows().spare(0), tuple, UpsertKind::Upsert);
      state.withheld.emplace(key.rows().pack(0, key.rows().spare(0)));
    } else if (!state.withheld && key.demand() == ChangeDemand::Refreshes) {
      state.withheld = state.shown;
    }
    if (key.demand() != ChangeDemand::FinalTable && !key.updateGoesOn()) onEnd(key);
  }

  void onExpiry(KeyContext& key) const override { onEnd(key); }

  void onEnd(KeyContext& key) const override {
    auto& [shown, withheld, time] = key.state<State>();
    if (withheld) showRow(key, shown, withheld->bytes());
    withheld.reset();
  }

 private:
  RowOrder order_;
};

/// A key has several rows only while keys shift, when a new row may precede the old one's end.
class UpsertsByKey final : public RowLogic {
 public:
  struct State {
    std::vector<PackedRow<0>> rows;
    std::optional<PackedRow<0>> shown;
    /// The step that made the rows may have forgotten them, and would then never take them back.
    bool areOld = false;
    friend WEIR_FIELDS(State, rows, shown, areOld);
  };
  using RowLogic::RowLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& [rows, shown, areOld] = key.state<State>();
    PackedRow<0> row = key.rows().pack<0>(tuple);
    if (adds(key.kind())) {
      if (std::exchange(areOld, false)) rows.clear();
      rows.push_back(std::move(row));
      if (const auto expiry = key.inputExpiry()) ageAfter(*expiry, key);
    } else if (const auto found = std::ranges::find(rows, row); found != rows.end()) {
      rows.erase(found);
    } else {
      key.noteLostRetraction();
    }
    if (!key.updateGoesOn()) show(key);
  }

  void onTimer(KeyContext& key) const override { key.state<State>().areOld = true; }
  void onClockTimer(KeyContext& key) const override { onTimer(key); }
  void onExpiry(KeyContext& key) const override { show(key); }

 private:
  /// The rows are to be old before that step forgets them, so half its expiry leaves a margin.
  static void ageAfter(Duration expiry, KeyContext& key) {
    if (key.expiresByEventTime()) {
      key.cancelTimers();
      key.setTimer(saturatingAdd(key.time(), expiry / 2));
    } else {
      key.cancelClockTimers();
      key.setClockTimer(expiry / 2);
    }
  }

  void show(KeyContext& key) const {
    auto& [rows, shown, areOld] = key.state<State>();
    if (rows.empty()) {
      if (shown) pass(key, key.rows().unpack(*shown), UpsertKind::Delete);
      key.clear();
    } else if (shown != rows.back()) {
      pass(key, key.rows().unpack(shown.emplace(rows.back())));
    }
  }
};

/// A row is its own key.
class FinalRows final : public RowLogic {
 public:
  /// How many times the table has it.
  using State = std::int64_t;
  using RowLogic::RowLogic;

  void onTuple(const void* /*tuple*/, KeyContext& key) const override {
    auto& copies = key.state<State>();
    copies += adds(key.kind()) ? 1 : -1;
    if (copies < 0) key.noteLostRetraction();
    if (copies <= 0) key.clear();
  }

  void onEnd(KeyContext& key) const override {
    void* const tuple = key.rows().spare(0);
    key.rows().unpack(0, key.keyBytes(), tuple);
    for (auto left = key.state<State>(); left > 0; --left) pass(key, tuple);
  }
};

/// The runner does the sorting.
class EveryRow final : public RowLogic {
 public:
  using RowLogic::RowLogic;
  void onTuple(const void* tuple, KeyContext& key) const override { pass(key, tuple); }
};

std::string describeOrder(RowOrder order) {
  return order == RowOrder::ByArrival ? " row to arrive" : " row in event time";
}

}  // namespace
}  // namespace detail

std::span<const std::string_view> weirEnumerators(UpsertKind /*kind*/) {
  static constexpr std::array<std::string_view, 2> names{"upsert", "delete"};
  return names;
}

KeyedDefinition defineFirst(RowSpec spec, RowOrder order) {
  if (spec.expiry) detail::checkExpiry(*spec.expiry);
  const bool byTime = order == RowOrder::ByEventTime;
  return {.logic = std::make_shared<const detail::FirstRow>(spec),
          .keys = std::move(spec.keys),
          .state = StateType::of(minTime),
          .options = {.arrivalOrder = !byTime},
          .description = "the first" + detail::describeOrder(order),
          .inputs = {{.needsEventTime = byTime, .changes = InputChanges::Refused}},
          .timerSubject = byTime ? "row that waits, or key that expires," : "key that expires"};
}

KeyedDefinition defineLast(RowSpec spec, RowOrder order) {
  KeyedDefinition definition{std::make_shared<const detail::LastRow>(spec, order),
                             std::move(spec.keys),
                             StateType::of(detail::LastRow::State(), spec.rows)};
  definition.description = "the last" + detail::describeOrder(order);
  detail::takeTable(definition, spec.expiry, InputChanges::Refused);
  definition.inputs[0].needsEventTime = order == RowOrder::ByEventTime;
  return definition;
}

KeyedDefinition defineUpserts(RowSpec spec) {
  KeyedDefinition definition{std::make_shared<const detail::UpsertsByKey>(spec),
                             std::move(spec.keys),
                             StateType::of(detail::UpsertsByKey::State(), spec.rows)};
  definition.description = "upserts";
  detail::takeTable(definition, spec.expiry, InputChanges::Seen);
  definition.atEnd = KeyedDefinition::AtEnd::Nothing;
  return definition;
}

KeyedDefinition defineFinalTable(RowSpec spec) {
  const detail::RowType& type = spec.rows.front();
  const auto wholeRow = [&type](const void* tuple, std::size_t /*port*/, std::string& scratch) {
    Checkpoint bytes(std::move(scratch));
    detail::Bare::start(bytes, {});
    type.write(bytes, tuple);
    scratch = std::move(bytes).bytes();
    return PackedKey(scratch);
  };
  StateType state = StateType::of(detail::FinalRows::State(), spec.rows);
  KeyedDefinition definition{
      std::make_shared<const detail::FinalRows>(std::move(spec)),
      {detail::TypeWords::of({detail::spellSaved<PackedRow<0>>, {&type, 1}}), wholeRow},
      std::move(state)};
  definition.description = "a final table";
  detail::takeTable(definition, std::nullopt, InputChanges::AtEnd);
  return definition;
}

KeyedDefinition defineTimeSort(RowSpec spec) {
  const auto noKey = [](const void* /*tuple*/, std::size_t /*port*/, std::string& /*scratch*/) {
    return PackedKey(0, 1);
  };
  return {.logic = std::make_shared<const detail::EveryRow>(std::move(spec)),
          .keys = {detail::describeSaved<NoKey>(), noKey},
          .state = StateType::of(NoKey()),
          .description = "a sort by event time",
          .inputs = {{.needsEventTime = true, .changes = InputChanges::Refused}},
          .timerSubject = "row that waits for its turn"};
}

}  // namespace weir
