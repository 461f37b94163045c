// OVER in any order. A key keeps all its rows, works out their results again, and sends those that
// differ. A row that comes last, where none looks ahead, needs only its own.

#include <algorithm>
#include <ranges>

#include "operators/relational/shown_row.h"
#include "sql/operators/keyed.h"

namespace weir::sql {
namespace {

struct PartitionRow {
  std::string order;
  PackedRow<0> row;
  std::optional<PackedRow<1>> shown;
};
WEIR_FIELDS(PartitionRow, order, row, shown);

/// How far the results of one call have been worked out.
struct Progress {
  /// Over the rows up to `end`.
  Accumulators::State aggregate;
  std::uint64_t end = 0;
  std::int64_t denseRank = 0;
};
WEIR_FIELDS(Progress, aggregate, end, denseRank);

struct Partition {
  /// The first `settled` are in order, and have been shown as they should be.
  std::vector<PartitionRow> rows;
  std::uint64_t settled = 0;
  std::vector<Progress> progress;
  /// How often each row has been taken back since.
  detail::DenseMap<PackedRow<0>, std::int64_t> removed;
};
WEIR_FIELDS(Partition, rows, settled, progress, removed);

/// Works out the results of a partition's rows from `first` on.
class PartitionPass {
 public:
  PartitionPass(const OverPlan& plan, std::span<const SortPlace> order, KeyContext& key,
                std::size_t first)
      : plan_(plan),
        order_(order),
        rows_(key.state<Partition>().rows),
        first_(first),
        size_(rows_.size()),
        cells_((size_ - first) * plan.output->width()) {
    for (std::size_t i = first; i < size_; ++i)
      key.rows().unpack(0, rows_[i].row.bytes(), rowAt(i));
  }

  Value* rowAt(std::size_t index) { return plan_.output->rowAt(cells_.data(), index - first_); }

  void apply(const PlacedOverCall& each, const Accumulators& aggregate, Progress& progress) {
    using enum OverCall::Function;
    detail::TwoStacks<std::size_t, Accumulators> stacks;
    for (std::size_t i = first_, peers = first_, peersEnd = first_; i < size_; ++i) {
      if (i == peersEnd) {
        peers = i;
        while (peersEnd < size_ && rows_[peersEnd].order == rows_[i].order) ++peersEnd;
        ++progress.denseRank;
      }
      Value& cell = rowAt(i)[each.call.result];
      const auto index = static_cast<std::int64_t>(i);
      if (each.function == Lag || each.function == Lead) {
        const auto other = static_cast<std::size_t>(each.function == Lag ? index - each.distance
                                                                         : index + each.distance);
        other < size_ ? void(cell = rowAt(other)[*each.call.argument]) : cell.setNull();
      } else if (each.function != Aggregate) {
        cell.setInteger(each.function == RowNumber ? index + 1
                        : each.function == Rank    ? static_cast<std::int64_t>(peers) + 1
                                                   : progress.denseRank);
      } else {
        const std::size_t end = !each.to ? size_ : boundOf(each, *each.to, true, i, peersEnd);
        const bool isAsBefore = !each.from && i > first_ && end == progress.end;
        for (; progress.end < end; ++progress.end) {
          Accumulators::State own;
          aggregate.add(each.from ? own : progress.aggregate, rowAt(progress.end), progress.end);
          if (each.from) stacks.insert(aggregate, progress.end, std::move(own));
        }
        if (each.from) {
          stacks.dropBefore(aggregate, boundOf(each, *each.from, false, i, peers));
          progress.aggregate = stacks.empty() ? Accumulators::State() : stacks.total(aggregate);
        }
        isAsBefore ? void(cell = rowAt(i - 1)[each.call.result])
                   : aggregate.finish(progress.aggregate, rowAt(i));
      }
    }
  }

 private:
  /// The first row of a frame, or the one after its last. `ofPeers` is that for the current row.
  std::size_t boundOf(const PlacedOverCall& each, std::int64_t offset, bool isEnd,
                      std::size_t index, std::size_t ofPeers) {
    if (each.countsRows)
      return std::clamp<std::int64_t>(static_cast<std::int64_t>(index) + offset + isEnd, 0,
                                      static_cast<std::int64_t>(size_));
    if (offset == 0 || rowAt(index)[order_[0].place].isNull()) return ofPeers;
    const Int128 limit = positionOf(index) + offset + isEnd;
    return *std::ranges::partition_point(std::views::iota(std::size_t{0}, size_),
                                         [&](std::size_t i) { return positionOf(i) < limit; });
  }

  /// The sort key as a number that rises with the rows.
  Int128 positionOf(std::size_t index) {
    constexpr Int128 far = Int128{1} << 100,
                     nanosecondsPerDay = Int128{86'400} * Moment::nanosecondsPerSecond;
    const auto& [place, descends, nullsFirst] = order_[0];
    const Value& value = rowAt(index)[place];
    if (value.isNull()) return nullsFirst ? -far : far;
    const Type& type = plan_.input->types()[place];
    const Int128 position = type.isTimestamp()
                                ? value.moment().inNanoseconds()
                                : value.integer() * (type.is(Type::Date) ? nanosecondsPerDay : 1);
    return descends ? -position : position;
  }

  const OverPlan& plan_;
  std::span<const SortPlace> order_;
  const std::vector<PartitionRow>& rows_;
  std::size_t first_, size_;
  std::vector<Value> cells_;
};

class OverTable final : public KeyedLogic {
 public:
  OverTable(OverPlan plan, std::vector<SortPlace> order)
      : plan_(std::move(plan)), order_(std::move(order)) {
    for (const PlacedOverCall& each : plan_.calls) {
      aggregates_.emplace_back(std::vector{each.call});
      onlyGrows_ =
          onlyGrows_ && !each.from && each.to == 0 && each.function < OverCall::Function::Lag;
    }
  }

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& partition = key.state<Partition>();
    if (adds(key.kind())) {
      appendOrder(
          cellsOf(tuple), order_,
          partition.rows.emplace_back(PartitionRow{.row = key.rows().pack<0>(tuple)}).order);
    } else {
      ++partition.removed[key.rows().pack<0>(tuple)];
    }
    if (key.demand() != ChangeDemand::FinalTable && !key.updateGoesOn()) onEnd(key);
  }

  void onExpiry(KeyContext& key) const override { onEnd(key); }

  void onEnd(KeyContext& key) const override {
    auto& [rows, settled, progress, removed] = key.state<Partition>();
    detail::checkLoaded(settled <= rows.size());
    if (settled == rows.size() && removed.empty()) return;
    const bool goesOn =
        onlyGrows_ && removed.empty() && settled > 0 && settled + 1 == rows.size() &&
        rows[settled - 1].order < rows[settled].order && progress.size() == plan_.calls.size() &&
        std::ranges::all_of(
            progress, [&](const Progress& own) { return own.end == 0 || own.end == settled; });
    if (!goesOn) reorder(key);
    PartitionPass pass(plan_, order_, key, settled);
    for (std::size_t i = 0; i < plan_.calls.size(); ++i)
      pass.apply(plan_.calls[i], aggregates_[i], progress[i]);
    for (; settled < rows.size(); ++settled)
      detail::showRow(key, rows[settled].shown, key.rows().pack(1, pass.rowAt(settled)));
    if (rows.empty()) key.clear();
  }

 private:
  void reorder(KeyContext& key) const {
    auto& [rows, settled, progress, removed] = key.state<Partition>();
    const auto middle = rows.begin() + static_cast<std::ptrdiff_t>(settled);
    const auto precedes = [](const PartitionRow& a, const PartitionRow& b) {
      return a.order < b.order;
    };
    std::stable_sort(middle, rows.end(), precedes);
    std::inplace_merge(rows.begin(), middle, rows.end(), precedes);
    std::erase_if(rows, [&](PartitionRow& each) {
      const auto found = removed.find(each.row);
      if (found == removed.end()) return false;
      if (--found->second == 0) removed.erase(each.row);
      detail::showRow(key, each.shown, std::nullopt);
      return true;
    });
    if (!removed.empty()) key.noteLostRetraction();
    removed.clear();
    settled = 0;
    progress.assign(plan_.calls.size(), {});
  }

  OverPlan plan_;
  std::vector<SortPlace> order_;
  std::vector<Accumulators> aggregates_;
  bool onlyGrows_ = true;
};

}  // namespace

KeyedDefinition defineOverTable(const OverPlan& plan, std::vector<SortPlace> order) {
  KeyedDefinition definition{std::make_shared<const OverTable>(plan, std::move(order)),
                             plan.keys.selector(), StateType::of(Partition(), plan.rows)};
  definition.description = "over " + plan.description;
  detail::takeTable(definition, plan.expiry, InputChanges::Applied);
  return definition;
}

}  // namespace weir::sql
