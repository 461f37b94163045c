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

  /// For append-only input, where the earlier of two rows that tie wins.
  bool admits(const OrderedRows& best, const std::string& order) const {
    return best.size() < count_ || order < best.back().order;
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
    OrderedRows top;
    /// The others, if the input changes.
    OrderedRows rest;
    /// The rows that have entered the top and left it, since it was last sent. None has done both.
    std::vector<OrderedRow> come, gone;
    /// Nothing has been sent, and so those two are empty.
    bool isWithheld = false;
    friend WEIR_FIELDS(State, top, rest, come, gone, isWithheld);
  };
  using TopLogic::TopLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    auto& state = key.state<State>();
    if (key.demand() != ChangeDemand::FinalTable) {
      if (state.isWithheld) show(key, false);
    } else if (state.top.empty() && state.gone.empty()) {
      state.isWithheld = true;
    }
    const std::string& order = orderOf(tuple, key);
    if (!spec_.inputChanges) {
      if (admits(state.top, order)) add(state, {order, key.arrival(), key.rows().pack<0>(tuple)});
    } else if (adds(key.kind())) {
      add(state, {order, 0, key.rows().pack<0>(tuple)});
    } else if (!remove(state, {order, 0, key.rows().pack<0>(tuple)})) {
      key.noteLostRetraction();
    }
    if (!state.isWithheld) {
      if (key.updateGoesOn()) return;
      show(key, key.demand() == ChangeDemand::Refreshes);
    }
    if (state.top.empty()) key.clear();
  }

  void onExpiry(KeyContext& key) const override { show(key, false); }
  void onEnd(KeyContext& key) const override { show(key, false); }

 private:
  /// Rows of the top, and their places in it.
  using Places = std::vector<std::pair<const OrderedRow*, std::size_t>>;

  void add(State& state, OrderedRow row) const {
    if (state.top.size() == count_) {
      if (row >= state.top.back()) return state.rest.insert(std::move(row));
      if (spec_.inputChanges) state.rest.insert(state.top.back());
      leave(state, state.top.end().previous());
    }
    enter(state, std::move(row));
  }

  static bool remove(State& state, const OrderedRow& row) {
    auto& rest = state.rest;
    if (const auto at = rest.lowerBound(row); at != rest.end() && *at == row) {
      rest.erase(at);
      return true;
    }
    const auto at = state.top.lowerBound(row);
    if (at == state.top.end() || *at != row) return false;
    leave(state, at);
    if (rest.empty()) return true;
    enter(state, rest.front());
    rest.erase(rest.begin());
    return true;
  }

  static void enter(State& state, OrderedRow row) {
    if (!state.isWithheld) note(row, state.come, state.gone);
    state.top.insert(std::move(row));
  }

  static void leave(State& state, OrderedRows::Iterator at) {
    if (!state.isWithheld) note(*at, state.gone, state.come);
    state.top.erase(at);
  }

  /// Both lists stay sorted.
  static void note(const OrderedRow& row, std::vector<OrderedRow>& moves,
                   std::vector<OrderedRow>& opposite) {
    if (const auto at = std::ranges::lower_bound(opposite, row);
        at != opposite.end() && *at == row) {
      opposite.erase(at);
    } else {
      moves.insert(std::ranges::upper_bound(moves, row), row);
    }
  }

  /// Every retraction precedes every update, so that a sink with any key ends up right.
  void show(KeyContext& key, bool resends) const {
    auto& state = key.state<State>();
    Places before, after;
    if (std::exchange(state.isWithheld, false)) {
      for (const OrderedRow& row : state.top) after.emplace_back(&row, after.size());
    } else if (resends || spec_.options.showsRank) {
      comparePlaces(state, resends, before, after);
    } else {
      for (const OrderedRow& row : state.gone) before.emplace_back(&row, 0);
      for (const OrderedRow& row : state.come) after.emplace_back(&row, 0);
    }
    for (const auto& [row, index] : before)
      submit(key, key.time(), after.empty() ? ChangeKind::Delete : ChangeKind::Retract, *row,
             index);
    for (const auto& [row, index] : after)
      submit(key, key.time(), before.empty() ? ChangeKind::Insert : ChangeKind::Update, *row,
             index);
    state.come.clear();
    state.gone.clear();
  }

  /// Lists the rows whose places have changed, or `all`. It goes up from the bottom of the top, as
  /// far as anything has moved.
  static void comparePlaces(const State& state, bool all, Places& before, Places& after) {
    const auto& [top, rest, come, gone, isWithheld] = state;
    auto comer = come.rbegin(), goer = gone.rbegin();
    std::size_t now = top.size(), then = now + gone.size() - come.size();
    for (auto end = top.end(); comer != come.rend() || goer != gone.rend() || (all && now > 0);) {
      if (goer != gone.rend() && (now == 0 || *end.previous() <= *goer)) {
        before.emplace_back(&*goer++, --then);
        continue;
      }
      const OrderedRow& row = *(end = end.previous());
      --now;
      if (comer != come.rend() && *comer == row) {
        after.emplace_back(&*comer++, now);
      } else if (--then != now || all) {
        before.emplace_back(&row, then);
        after.emplace_back(&row, now);
      }
    }
    std::ranges::reverse(before);
    std::ranges::reverse(after);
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
      if (!admits(*best, order)) continue;
      if (best->size() == count_) best->erase(best->end().previous());
      best->insert({order, key.arrival(), key.rows().pack<0>(tuple)});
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
