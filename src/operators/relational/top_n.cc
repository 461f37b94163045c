#include "weir/operators/relational/top_n.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "operators/relational/shown_row.h"
#include "operators/relational/sorted_list.h"

namespace weir {
namespace detail {
namespace {

struct OrderedRow {
  std::string order;
  /// 0 if the input changes.
  std::uint64_t arrival = 0;
  PackedRow<0> row;

  auto operator<=>(const OrderedRow&) const = default;
};
WEIR_FIELDS(OrderedRow, order, arrival, row);

using OrderedRows = SortedList<OrderedRow>;

class TopLogic : public KeyedLogic {
 public:
  explicit TopLogic(TopSpec spec) : spec_(std::move(spec)), count_(spec_.options.count) {}

 protected:
  /// The result lies in the key's scratch.
  const std::string& orderOf(const void* tuple, KeyContext& key) const {
    std::string& order = key.scratch();
    spec_.order.write(spec_.rowOf(tuple), order);

    return order;
  }

  /// For append-only input, where a row that has left the top never returns to it.
  bool admit(OrderedRows& best, const std::string& order, const void* tuple,
             KeyContext& key) const {
    if (best.size() >= count_) {
      if (order >= best.back().order) return false;
      best.erase(best.end().previous());
    }
    best.insert({order, key.arrival(), key.rows().pack<0>(tuple)});
    return true;
  }

  void submit(KeyContext& key, Timestamp time, ChangeKind kind, const OrderedRow& each,
              std::size_t index, const Window& window = {}) const {
    key.submit(time, kind, [&](void* result) {
      spec_.make(result, key.rows().unpack(each.row), static_cast<std::int64_t>(index) + 1, window);
    });
  }

  TopSpec spec_;
  std::size_t count_;
};

class RunningTop final : public TopLogic {
 public:
  struct State {
    /// If the input changes, all of them.
    OrderedRows rows;
    std::vector<OrderedRow> shown;
    bool isStale = false;
    friend WEIR_FIELDS(State, rows, shown, isStale);
  };
  using TopLogic::TopLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& [rows, shown, isStale] = key.state<State>();
    const std::string& order = orderOf(tuple, key);
    if (!spec_.inputChanges) {
      isStale |= admit(rows, order, tuple, key);
    } else {
      isStale |= shown.size() < count_ || order <= shown.back().order;
      apply(rows, {order, 0, key.rows().pack<0>(tuple)}, key);
    }
    if (resultsWait(key)) return;
    show(key, key.demand() == ChangeDemand::Refreshes);
    if (rows.empty()) key.clear();
  }

  void onExpiry(KeyContext& key) const override { show(key, false); }
  void onEnd(KeyContext& key) const override { show(key, false); }

 private:
  /// Rows of the top, and their places in it.
  using Places = std::vector<std::pair<const OrderedRow*, std::size_t>>;

  static void apply(OrderedRows& rows, OrderedRow row, KeyContext& key) {
    if (adds(key.kind())) return rows.insert(std::move(row));
    const auto found = rows.lowerBound(row);
    found != rows.end() && *found == row ? void(rows.erase(found)) : key.noteLostRetraction();
  }

  /// Every retraction precedes every update, so that a sink with any key ends up right.
  void show(KeyContext& key, bool resends) const {
    auto& [rows, shown, isStale] = key.state<State>();
    if (!std::exchange(isStale, false) && !resends) return;
    const std::size_t size = std::min(count_, rows.size());
    Places gone, come;
    auto now = rows.begin();
    for (std::size_t before = 0, after = 0; before < shown.size() || after < size;) {
      const bool hasBoth = before < shown.size() && after < size;
      const auto order = hasBoth        ? shown[before] <=> *now
                         : after < size ? std::strong_ordering::greater
                                        : std::strong_ordering::less;
      const bool stays = order == 0 && !resends && (!spec_.options.showsRank || before == after);
      if (order <= 0 && !stays) gone.emplace_back(&shown[before], before);
      if (order >= 0 && !stays) come.emplace_back(&*now, after);
      if (order <= 0) ++before;
      if (order >= 0) ++after, ++now;
    }
    for (const auto& [row, index] : gone)
      submit(key, key.time(), come.empty() ? ChangeKind::Delete : ChangeKind::Retract, *row, index);
    for (const auto& [row, index] : come)
      submit(key, key.time(), gone.empty() ? ChangeKind::Insert : ChangeKind::Update, *row, index);
    if (key.inputEnded()) return;
    shown.resize(size);
    std::copy_n(rows.begin(), size, shown.begin());
  }
};

class WindowTop final : public TopLogic {
 public:
  struct OpenWindow {
    std::int64_t index = 0;
    OrderedRows best;
    friend WEIR_FIELDS(OpenWindow, index, best);
  };
  struct State {
    /// It is apart since most rows are for it. It has no rows if no window is open.
    OpenWindow newest;
    SortedList<OpenWindow, &OpenWindow::index> older;
    friend WEIR_FIELDS(State, newest, older);

    /// Null unless it is open.
    OrderedRows* find(std::int64_t index) {
      if (index >= newest.index)
        return index == newest.index && !newest.best.empty() ? &newest.best : nullptr;
      const auto found = older.lowerBound(index);
      return found != older.end() && found->index == index ? &found->best : nullptr;
    }

    OrderedRows* open(std::int64_t index) {
      if (!newest.best.empty() && index < newest.index) {
        older.insert({index});
        return find(index);
      }
      if (!newest.best.empty()) older.insert(std::move(newest));
      newest = {index};
      return &newest.best;
    }
  };

  WindowTop(TopSpec spec, TimeWindows windows)
      : TopLogic(std::move(spec)), windows_(std::move(windows)) {}

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& state = key.state<State>();
    const std::string& order = orderOf(tuple, key);
    const std::int64_t first = windows_.firstIndex(key.time());
    for (std::int64_t index = windows_.lastIndex(key.time()); index >= first; --index) {
      OrderedRows* best = state.find(index);
      if (best == nullptr) {
        const Timestamp last = windows_[index].last();
        if (last <= key.watermark()) break;
        best = state.open(index);
        key.setTimer(last);
      }
      admit(*best, order, tuple, key);
    }
  }

  void onTimer(KeyContext& key) const override {
    auto& [newest, older] = key.state<State>();
    while (!older.empty() && fires(older.front(), key)) older.erase(older.begin());
    if (fires(newest, key)) key.clear();
  }

  Timestamp lateAt(Timestamp time) const override {
    const std::int64_t last = windows_.lastIndex(time);
    return windows_.firstIndex(time) <= last ? windows_[last].last() : maxTime;
  }

 private:
  /// Submits its rows, if it has ended.
  bool fires(const OpenWindow& open, KeyContext& key) const {
    const Window window = windows_[open.index];
    if (window.end - tick > key.time()) return false;
    std::size_t index = 0;
    for (const OrderedRow& each : open.best)
      submit(key, key.time(), ChangeKind::Insert, each, index++, window);
    return true;
  }

  TimeWindows windows_;
};

}  // namespace
}  // namespace detail

KeyedDefinition defineTop(TopSpec spec) {
  using namespace detail;
  const auto [count, showsRank, windows, expiry] = spec.options;
  if (count == 0) throw UsageError("a top must have 1 row at least");
  KeyedDefinition definition{
      .keys = spec.keys,
      .description = "the top " + std::to_string(count) + ", " + spec.order.describe()};
  if (!windows) {
    if (showsRank) definition.description += ", with ranks";
    takeTable(definition, expiry, InputChanges::Applied);
    definition.state = StateType::of(RunningTop::State(), spec.rows);
    definition.logic = std::make_shared<const RunningTop>(std::move(spec));
    return definition;
  }
  if (expiry) throw UsageError("a top for each window takes no expiry: its windows end");
  definition.description += " in " + windows->describe();
  definition.options.arrivalOrder = definition.dropsLate = true;
  definition.inputs = {{.needsEventTime = true, .changes = InputChanges::Refused}};
  definition.timerSubject = "window";
  definition.state = StateType::of(WindowTop::State(), spec.rows);
  definition.logic = std::make_shared<const WindowTop>(std::move(spec), *windows);
  return definition;
}

}  // namespace weir
