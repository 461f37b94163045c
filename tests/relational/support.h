#pragma once

// Rows with a key that may be null, scripts of them, and the table that changes leave.

#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "runtime/node.h"
#include "support/rows.h"
#include "weir/testing/script.h"

namespace weir::test {

using namespace std::chrono_literals;

struct Event {
  std::optional<std::string> key;
  int second = 0, value = 0;

  auto operator<=>(const Event&) const = default;
  Timestamp time() const { return atSecond(second); }
};
WEIR_FIELDS(Event, key, second, value);

inline std::ostream& operator<<(std::ostream& out, const Event& event) {
  return out << event.key.value_or("null") << ':' << event.second << '=' << event.value;
}

using Events = std::vector<Event>;
using Changes = std::vector<Change<Event>>;

inline Stream<Event> timed(const Stream<Event>& events, int lag = 0) {
  return events.eventTime(&Event::time, {.lag = lag * 1s});
}

inline Timestamp timeOfChange(const Change<Event>& change) { return change.row.time(); }

/// A few keys, one of them null and one too long to be held inline, with ties and some disorder.
inline Events randomEvents(std::mt19937& random, int count, int disorder) {
  const std::vector<std::optional<std::string>> keys{"a", std::string(60, 'b'), std::nullopt, "c"};
  const std::size_t keyCount = 1 + random() % keys.size();
  Events events;
  for (int i = 0, second = 0; i < count; ++i, second += static_cast<int>(random() % 3)) {
    events.push_back({keys[random() % keyCount],
                      second - static_cast<int>(random() % (disorder + 1)),
                      static_cast<int>(random() % 6)});
  }
  return events;
}

/// Inserts, deletes and updates, of rows that may be equal.
inline Changes randomChanges(std::mt19937& random, int count) {
  Changes changes;
  Events table;
  for (Event row : randomEvents(random, count, 0)) {
    row.second %= 2;
    const auto choice = table.empty() ? 4 : random() % 5;
    if (choice < 3) {
      const auto old = table.begin() + static_cast<std::ptrdiff_t>(random() % table.size());
      changes.push_back({choice == 0 ? ChangeKind::Delete : ChangeKind::Retract, *old});
      table.erase(old);
    }
    if (choice == 0) continue;
    changes.push_back({choice < 3 ? ChangeKind::Update : ChangeKind::Insert, row});
    table.push_back(row);
  }
  return changes;
}

/// Those that are not behind the greatest time before them by more than `lag`.
inline Events onTime(const Events& events, int lag) {
  Events kept;
  for (int greatest = -1000; const Event& event : events) {
    if (event.second >= greatest - lag) kept.push_back(event);
    greatest = std::max(greatest, event.second);
  }
  return kept;
}

/// In order of arrival. Of equal rows, a retraction takes the latest.
template <class Row>
std::vector<Row> rowsLeftBy(const std::vector<Change<Row>>& changes) {
  std::vector<Row> rows;
  for (const auto& [kind, row] : changes) {
    const auto found = std::find(rows.rbegin(), rows.rend(), row);
    if (adds(kind)) {
      rows.push_back(row);
    } else if (found != rows.rend()) {
      rows.erase(std::next(found).base());
    } else {
      ADD_FAILURE() << "a row is taken back that is not there";
    }
  }
  return rows;
}

template <class T>
Script<T> scriptOf(const std::vector<T>& tuples) {
  Script<T> script;
  for (const T& tuple : tuples) script.tuple(tuple);
  return script;
}

/// Each input in its order, and the two in a random one.
template <class L, class R>
Script<L, R> interleaved(const std::vector<L>& left, const std::vector<R>& right,
                         std::mt19937& random) {
  Script<L, R> script;
  const auto share = random() % 5;
  for (std::size_t l = 0, r = 0; l < left.size() || r < right.size();) {
    if (r == right.size() || (l < left.size() && random() % 4 < share)) {
      script.template tuple<0>(left[l++]);
    } else {
      script.template tuple<1>(right[r++]);
    }
  }
  return script;
}

template <class L, class R>
Script<L, R> ended(Script<L, R> script) {
  return script.template end<0>().template end<1>();
}

/// Notes, as the job stops, how many keys and waiting tuples its keyed operators hold.
class HeldKeys final : public Operator<Inputs<>, Outputs<>> {
 public:
  HeldKeys(Graph& graph, std::size_t& count) : graph_(graph), count_(count) {}

  void close() override {
    count_ = 0;
    for (const auto& node : detail::nodesOf(graph_))
      count_ += node->op().openWindows().value_or(OpenWindows()).count;
  }

 private:
  Graph& graph_;
  std::size_t& count_;
};

/// Plays a script that does not end.
std::size_t keysHeldAfter(const auto& script, const auto& pipeline) {
  std::size_t count = SIZE_MAX;
  script.run([&](const auto& first, const auto&... others) {
    first.graph().template add<HeldKeys>("held", first.graph(), count);
    return pipeline(first, others...);
  });
  return count;
}

}  // namespace weir::test
