// Joins with no bounds in time: of two tables, and of a stream with a table that it looks into.

#include <cstdint>
#include <optional>
#include <tuple>

#include "operators/relational/join_logic.h"
#include "weir/window/detail/tallies.h"

namespace weir::detail {
namespace {

struct RowCounts {
  std::int64_t copies = 0;
  /// How many rows of the other side it matches.
  std::int64_t partners = 0;
  /// Whether the results that have been sent take it to have any.
  bool isPaired = false;
};
WEIR_FIELDS(RowCounts, copies, partners, isPaired);

struct JoinedTables {
  DenseMap<PackedRow<0>, RowCounts> left;
  DenseMap<PackedRow<1>, RowCounts> right;
  /// None of the key's results has been sent, and no partners have been counted.
  bool isWithheld = false;
  /// Within an update: the side with rows that have lost their last partner, and may get another.
  std::optional<std::uint8_t> unsettled;

  template <std::size_t Side>
  auto& of() {
    return std::get<Side>(std::tie(left, right));
  }
  bool empty() const { return left.empty() && right.empty(); }
};
WEIR_FIELDS(JoinedTables, left, right, isWithheld, unsettled);

class TableJoin final : public JoinLogic {
 public:
  using JoinLogic::JoinLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    if (passesNullKey(tuple, key, key.time())) return;
    auto& tables = key.state<JoinedTables>();
    if (spec_.scope == JoinScope::Lookup) {
      key.port() == 0 ? void(probe<0>(tuple, key, key.kind())) : void(count<1>(tuple, key));
    } else {
      if (key.demand() != ChangeDemand::FinalTable) {
        onEnd(key);
      } else if (tables.empty()) {
        tables.isWithheld = true;
      }
      if (tables.unsettled == key.port()) settle(key);
      key.port() == 0 ? change<0>(tuple, key) : change<1>(tuple, key);
      if (!key.updateGoesOn()) settle(key);
    }
    if (tables.empty()) key.clear();
  }

  void onExpiry(KeyContext& key) const override {
    settle(key);
    onEnd(key);
  }

  /// Sends what has been withheld.
  void onEnd(KeyContext& key) const override {
    auto& tables = key.state<JoinedTables>();
    if (!std::exchange(tables.isWithheld, false)) return;
    for (auto& [row, counts] : tables.left) {
      const void* const left = key.rows().unpack(row);
      for (std::int64_t i = 0; i < counts.copies; ++i)
        counts.partners = probe<0>(left, key, ChangeKind::Insert, false);
      counts.isPaired = counts.partners > 0;
    }
    for (const auto& [row, counts] : tables.right) {
      if (counts.partners == 0) submitAlone(key, ChangeKind::Insert, 1, row, counts.copies, false);
    }
  }

 private:
  /// With no condition, every left row of a semi or anti join has the same answer.
  bool asksOnlyForAny() const { return filters() && !spec_.condition; }

  /// Adds the tuple's row to its table, or takes it out. Returns the counts of one that is added,
  /// and whether the table has changed.
  template <std::size_t Side>
  std::pair<RowCounts*, bool> count(const void* tuple, KeyContext& key) const {
    auto& table = key.state<JoinedTables>().of<Side>();
    const PackedRow<Side> row = key.rows().pack<Side>(tuple);
    if (adds(key.kind())) {
      RowCounts& counts = table[row];
      ++counts.copies;
      return {&counts, true};
    }
    const auto found = table.find(row);
    if (found == table.end()) {
      key.noteLostRetraction();
      return {nullptr, false};
    }
    if (--found->second.copies == 0) table.erase(row);
    return {nullptr, true};
  }

  template <std::size_t Side>
  void change(const void* tuple, KeyContext& key) const {
    auto& tables = key.state<JoinedTables>();
    const bool hadRight = !tables.right.empty();
    const auto [counts, isKnown] = count<Side>(tuple, key);
    if (!isKnown || tables.isWithheld) return;
    if (Side == 0 || !asksOnlyForAny()) {
      const std::int64_t partners = probe<Side>(tuple, key, key.kind());
      if (counts != nullptr) *counts = {counts->copies, partners, partners > 0};
    } else if (hadRight == tables.right.empty()) {
      // A second turn within one update undoes the first.
      tables.unsettled ? tables.unsettled.reset() : void(tables.unsettled = 0);
    }
  }

  void settle(KeyContext& key) const {
    auto& tables = key.state<JoinedTables>();
    if (!tables.unsettled) return;
    if (std::exchange(tables.unsettled, std::nullopt) == 1) {
      for (auto& [row, counts] : tables.right) revise(key, 1, row, counts);
      return;
    }
    for (auto& [row, counts] : tables.left) {
      if (asksOnlyForAny()) counts.partners = std::ssize(tables.right);
      revise(key, 0, row, counts);
    }
  }

  /// Sends what changes for a row that has got its first partner, or lost its last.
  void revise(KeyContext& key, std::size_t side, const auto& row, RowCounts& counts) const {
    if (counts.isPaired == (counts.partners > 0)) return;
    submitAlone(key, ChangeKind::Delete, side, row, counts.copies, counts.isPaired);
    counts.isPaired = !counts.isPaired;
    submitAlone(key, ChangeKind::Insert, side, row, counts.copies, counts.isPaired);
  }

  /// Gives the results of a row that comes or goes, and returns how many partners it has. If
  /// `othersAreSent`, those of the other side that stand alone are revised.
  template <std::size_t Side>
  std::int64_t probe(const void* tuple, KeyContext& key, ChangeKind kind,
                     bool othersAreSent = true) const {
    const bool isLookup = spec_.scope == JoinScope::Lookup;
    auto& others = key.state<JoinedTables>().of<1 - Side>();
    std::int64_t partners = asksOnlyForAny() ? std::ssize(others) : 0;
    for (auto at = others.begin(); at != others.end() && !asksOnlyForAny(); ++at) {
      auto& [row, counts] = *at;
      const void* const other = key.rows().unpack(row);
      if (!matches(Side, tuple, other)) continue;
      partners += counts.copies;
      if (isLookup && filters()) break;
      if (!isLookup) counts.partners += adds(kind) ? 1 : -1;
      if (!othersAreSent) counts.isPaired = true;
      if (adds(kind)) revise(key, 1 - Side, row, counts);
      for (std::int64_t i = 0; i < counts.copies && !filters(); ++i)
        submit(key, key.time(), kind, Side, tuple, other);
      if (counts.isPaired && counts.partners == 0) key.state<JoinedTables>().unsettled = 1 - Side;
    }
    if (standsAlone(Side, partners > 0)) submit(key, key.time(), kind, Side, tuple);
    return partners;
  }

  /// If such a row is a result by itself.
  void submitAlone(KeyContext& key, ChangeKind kind, std::size_t side, const auto& row,
                   std::int64_t copies, bool hasPartner) const {
    if (!standsAlone(side, hasPartner)) return;
    const void* const tuple = key.rows().unpack(row);
    for (std::int64_t i = 0; i < copies; ++i) submit(key, key.time(), kind, side, tuple);
  }
};

}  // namespace

void defineTableJoin(JoinSpec spec, KeyedDefinition& definition) {
  if (spec.scope == JoinScope::Lookup) {
    definition.inputs = {{.changes = InputChanges::Refused},
                         {.loadsFirst = true, .ignoresEventTime = true}};
    definition.inputOrder = InputOrder::InSequence;
  } else {
    definition.inputs.assign(
        2, {.changes = spec.expiry ? InputChanges::Expiring : InputChanges::Applied});
    definition.inputOrder = spec.expiry ? InputOrder::Always : InputOrder::WhenFinite;
    definition.atEnd = KeyedDefinition::AtEnd::EachKey;
  }
  definition.timerSubject = "key that expires";
  definition.state = StateType::of(JoinedTables(), spec.rows);
  definition.logic = std::make_shared<const TableJoin>(std::move(spec));
}

}  // namespace weir::detail
