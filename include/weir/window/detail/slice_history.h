#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "weir/core/key_table.h"
#include "weir/core/time.h"
#include "weir/window/detail/format_one.h"
#include "weir/window/detail/two_stacks.h"

namespace weir::detail {

/// Pairs of a key's birth and its number.
using BirthOrder = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

/// The first `sorted` are in order already.
void sortAfter(BirthOrder& order, std::size_t sorted);

/// For an aggregate that cannot merge, whose slices are whole windows.
struct NoHistory {
  static bool empty() { return true; }
  static std::size_t keyCount() { return 0; }
};

/// The closed slices that overlapping windows still need.
///
/// They form two stacks that all keys share, so that memory is read front to back. A slice is a
/// *column*, with a cell for each key that it has. A key holds the merge of its newer cells, and
/// that of its older ones. An older cell holds what the latter becomes when the cell leaves.
///
/// A slice that a late tuple has opened again lies *apart*, in `TwoStacks` of the key's own, since
/// it has no place at the top of a stack. So does every slice of an aggregate that grows,
/// and of cumulating windows.
template <class Key, class Aggregate>
class SliceHistory {
 public:
  using State = typename Aggregate::State;

  bool empty() const { return order_.empty(); }
  std::size_t keyCount() const { return order_.size(); }

  /// Gives the function that takes each `(key, state, birth)` of the slice that starts at `slice`.
  /// It is `punctual` if no window that it is part of has fired, and lies apart otherwise.
  auto adder(const Aggregate& aggregate, Timestamp slice, bool punctual) {
    Cells* const cells = punctual && !Grows<Aggregate> ? &addColumn(slice) : nullptr;
    return [&, slice, cells](const Key& key, State& state, std::uint64_t birth) {
      const std::uint32_t number = numberOf(key, birth);
      Entry& entry = entries_[number];
      if (cells == nullptr) [[unlikely]] {
        return addApart(aggregate, entry, slice, state);
      }
      aggregate.merge(entry.newer, state);
      ++entry.cells;
      Cell& cell = cells->emplace_back();
      cell.number = number;
      cell.state = std::move(state);
    };
  }

  /// Calls `emit(key, state, birth)` with each key's merged slices, in order of birth.
  template <class Emit>
  void fire(const Aggregate& aggregate, const Emit& emit) {
    if (sorted_ < order_.size()) sortAfter(order_, sorted_);
    sorted_ = order_.size();
    for (const auto& [birth, number] : order_) {
      const Entry& entry = entries_[number];
      emit(entry.key, totalOf(aggregate, entry), birth);
    }
  }

  /// After `fire`: drops the slices before `start`, and the keys left with none. With `flip`, all
  /// columns then become older; without, no newer one may have to go. Flipping by the number of the
  /// window, not by need, keeps a sum's rounding the same whichever other keys there are.
  void dropBefore(const Aggregate& aggregate, Timestamp start, bool flip) {
    bool mayHaveEmptied = hasApart_;
    for (; !columns_.empty() && columns_.front().start < start; columns_.pop_front()) {
      for (Cell& cell : columns_.front().cells) {
        Entry& entry = entries_[cell.number];
        entry.older = std::move(cell.state);
        mayHaveEmptied |= --entry.cells == 0;
      }
      spareCells_ = std::move(columns_.front().cells);
    }
    if (mayHaveEmptied) dropKeys(aggregate, start);
    if (flip) flipColumns(aggregate);
  }

  /// Windows that do not overlap have no such entries, but format 1 saved their empty history.
  static void addTypes(WindowTypes& types, bool overlap) {
    types.states[WindowEntry::Totals] =
        WindowTypes::of<Totals>(format_one::readTotals<Key, Totals>);
    types.states[WindowEntry::ClosedSlice] =
        WindowTypes::of<State>(format_one::readClosedSlices<Column>);
    if (overlap) return;
    types.states[WindowEntry::Totals].withNew = nullptr;
    types.states[WindowEntry::ClosedSlice].withNew = nullptr;
  }

  void forEachEntry(const WindowEntry::Visit& visit) {
    for (const auto& [birth, number] : order_) {
      const Entry& entry = entries_[number];
      Totals totals{entry.older, entry.newer, entry.apart ? *entry.apart : Apart()};
      visit({WindowEntry::Totals, &entry.key, &totals, {}, birth});
    }
    for (Column& column : columns_) {
      for (Cell& cell : column.cells)
        visit({WindowEntry::ClosedSlice, &entries_[cell.number].key, &cell.state, {column.start}});
    }
  }

  /// No slice that starts at `horizon` or later can have closed.
  void adopt(const WindowEntry& saved, Timestamp horizon) {
    const Key& key = saved.keyAs<Key>();
    const std::uint32_t* number = numbers_.find(key);
    if (saved.kind == WindowEntry::ClosedSlice) {
      checkLoaded(number != nullptr && !Grows<Aggregate> && saved.window.start < horizon);
      ++entries_[*number].cells;
      Cell& cell = cellsAt(saved.window.start).emplace_back();
      cell.number = *number;
      cell.state = saved.takeState<State>();
      return;
    }
    auto&& totals = saved.takeState<Totals>();
    checkLoaded(number == nullptr && totals.apart.isSound(horizon));
    Entry& entry = entries_[addKey(key, saved.birth)];
    entry.older = std::move(totals.older);
    entry.newer = std::move(totals.newer);
    if (totals.apart.empty()) return;
    entry.apart = std::make_unique<Apart>(std::move(totals.apart));
    hasApart_ = true;
  }

  void finishAdopting() {
    for (const auto& [birth, number] : order_)
      checkLoaded(entries_[number].apart || entries_[number].cells > 0);
    sortAfter(order_, std::exchange(sorted_, order_.size()));
  }

 private:
  using Apart = TwoStacks<Timestamp, Aggregate>;

  struct Totals {
    State older{}, newer{};
    Apart apart;
    friend WEIR_FIELDS(Totals, older, newer, apart);
  };

  struct Entry {
    Key key{};
    State older{}, newer{};
    std::uint32_t cells = 0;
    /// Null if it would be empty.
    std::unique_ptr<Apart> apart;
  };

  struct Cell {
    std::uint32_t number = 0;
    State state{};
    friend WEIR_FIELDS(Cell, number, state);
  };
  using Cells = std::vector<Cell>;

  /// Format 1 saved these as they are.
  struct Column {
    Timestamp start;
    Cells cells;
    friend WEIR_FIELDS(Column, start, cells);
  };

  Cells& addColumn(Timestamp start) {
    spareCells_.clear();
    return columns_.emplace_back(Column{start, std::move(spareCells_)}).cells;
  }

  std::uint32_t numberOf(const Key& key, std::uint64_t birth) {
    const std::uint32_t* number = numbers_.find(key);
    return number != nullptr ? *number : addKey(key, birth);
  }

  [[gnu::noinline]] std::uint32_t addKey(const Key& key, std::uint64_t birth) {
    if (spare_.empty()) {
      spare_.push_back(static_cast<std::uint32_t>(entries_.size()));
      entries_.emplace_back();
    }
    const std::uint32_t number = spare_.back();
    spare_.pop_back();
    entries_[number].key = key;
    order_.emplace_back(birth, number);
    return numbers_[key] = number;
  }

  [[gnu::noinline]] void addApart(const Aggregate& aggregate, Entry& entry, Timestamp slice,
                                  State& state) {
    if (!entry.apart) entry.apart = std::make_unique<Apart>();
    entry.apart->insert(aggregate, slice, std::move(state));
    hasApart_ = true;
  }

  static State totalOf(const Aggregate& aggregate, const Entry& entry) {
    if constexpr (Grows<Aggregate>) return entry.apart->total(aggregate);
    State total = entry.older;
    aggregate.merge(total, entry.newer);
    if (entry.apart) [[unlikely]] {
      aggregate.merge(total, entry.apart->total(aggregate));
    }
    return total;
  }

  [[gnu::noinline]] void dropKeys(const Aggregate& aggregate, Timestamp start) {
    hasApart_ = false;
    std::erase_if(order_, [&](const BirthOrder::value_type& each) {
      Entry& entry = entries_[each.second];
      if (entry.apart) entry.apart->dropBefore(aggregate, start);
      if (entry.apart && entry.apart->empty()) entry.apart.reset();
      hasApart_ |= entry.apart != nullptr;
      if (entry.apart || entry.cells > 0) return false;
      numbers_.erase(entry.key);
      entry = Entry{};
      spare_.push_back(each.second);
      return true;
    });
    sorted_ = order_.size();
  }

  [[gnu::noinline]] void flipColumns(const Aggregate& aggregate) {
    for (const auto& [birth, number] : order_) {
      entries_[number].older = State{};
      entries_[number].newer = State{};
    }
    for (auto column = columns_.rbegin(); column != columns_.rend(); ++column) {
      for (Cell& cell : column->cells) {
        State& older = entries_[cell.number].older;
        aggregate.merge(older, std::exchange(cell.state, older));
      }
    }
  }

  Cells& cellsAt(Timestamp start) {
    auto column = std::partition_point(columns_.begin(), columns_.end(),
                                       [&](const Column& own) { return own.start < start; });
    if (column == columns_.end() || column->start != start)
      column = columns_.insert(column, Column{start});
    return column->cells;
  }

  /// Keys are numbered from 1.
  KeyTable<Key, std::uint32_t> numbers_;
  std::vector<Entry> entries_ = std::vector<Entry>(1);
  std::vector<std::uint32_t> spare_;
  /// The live entries. The first `sorted_` are in order.
  BirthOrder order_;
  std::size_t sorted_ = 0;
  /// Oldest first. None is empty.
  std::deque<Column> columns_;
  Cells spareCells_;
  bool hasApart_ = false;
};

}  // namespace weir::detail
