// The files of a state directory, and the bytes that lie behind their checksums. State that loads
// is then used, since that is when a wrong index or count does harm.

#include "weir/core/checkpoint.h"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/descriptions.h"
#include "fuzz/fuzzer.h"
#include "fuzz/saved_job.h"
#include "store/dump.h"
#include "store/states.h"
#include "support/simulated_file_system.h"
#include "weir/core/detail/keyed_tables.h"
#include "weir/core/key_table.h"
#include "weir/store/state_directory.h"
#include "weir/window/aggregates.h"
#include "weir/window/event_time_window.h"
#include "weir/window/policy/policy_window.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

Trial stateDirectory() {
  SimulatedFileSystem original;
  Texts whole;
  {
    Store store(original, "state");
    store.load();
    for (const std::int64_t cut : {1, 2}) {
      const std::vector<OperatorState> states{{"a", "sum", cut, {large('x'), std::to_string(cut)}},
                                              {"b", "", cut}};
      store.commit(states, {});
      whole.push_back(summary(states));
    }
  }
  std::map<std::string, std::string> contents;
  for (const std::string& name : original.peekNames("state")) {
    contents["state/" + name] = original.peek("state/" + name).value();
  }
  return [=](Mutator& mutator) {
    SimulatedFileSystem files;
    for (const auto& [path, bytes] : contents) files.put(path, bytes);
    const bool resealed = !mutator.oneIn(3);
    if (resealed) {
      const std::string path = "state/checkpoint-2.weir", &file = contents.at(path);
      const std::string bytes = mutator.binary(file.substr(0, file.size() - 8));
      const std::uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
      files.put(path, bytes + std::string(reinterpret_cast<const char*>(&checksum), 8));
    } else {
      const auto& [path, bytes] =
          *std::next(contents.begin(), static_cast<int>(mutator.below(contents.size())));
      if (mutator.oneIn(2)) {
        files.put(path, mutator.binary(bytes));
      } else {
        files.put(path, std::nullopt);
        std::string stem =
            mutator.text({std::filesystem::path(path).stem().string()}, {"-", "0", "latest"});
        std::erase(stem, '/');
        files.put("state/" + stem + ".weir", bytes);
      }
    }
    listCheckpoints("state", files);
    verifyCheckpoints("state", files);
    Store store(files, "state");
    const StoreContents found = store.load();
    // A marker that is renamed to 0 says that the state was discarded.
    if (!resealed && !found.operators.empty()) {
      EXPECT_TRUE(summary(found) == whole[0] || summary(found) == whole[1]) << summary(found);
    }
    store.commit({{"a", "sum", 3, {"three"}}}, {"b"});
    return found.damage.empty();
  };
}

struct Tree {
  std::string name;
  std::optional<Timestamp> time;
  std::vector<Tree> children;
};
WEIR_FIELDS(Tree, name, time, children);

struct Values {
  Tree tree;
  std::map<std::string, std::set<std::int16_t>> map;
  std::tuple<bool, double, std::array<std::uint8_t, 3>> tuple;
  KeyTable<std::string, std::vector<bool>> table;

  std::string saved() const {
    Checkpoint checkpoint;
    checkpoint << tree << map << tuple << tree << table;
    return checkpoint.bytes();
  }

  void load(const std::string& bytes) {
    Checkpoint(bytes) >> tree >> map >> tuple >> tree >> table;
  }
};

Trial plainValues() {
  Values sample{{"root", Timestamp(1s), {{"a"}, {"b", {}, {{"c"}}}}},
                {{"x", {1, 2}}, {"y", {}}},
                {true, 0.5, {1, 2, 3}}};
  for (const char* key : {"", "short", "a key that is too long to lie in its slot"}) {
    sample.table[key] = {true, false};
  }
  return [bytes = sample.saved()](Mutator& mutator) {
    Values loaded, again;
    loaded.load(mutator.binary(bytes));
    EXPECT_NO_THROW(again.load(loaded.saved()));
    EXPECT_EQ(again.map, loaded.map);
    EXPECT_EQ(again.table.size(), loaded.table.size());
    return true;
  };
}

struct Account {
  std::int16_t count = 1;
  std::chrono::seconds age{2};
  KeyTable<std::string, float> table;
  Tree tree{"root", Timestamp(1s), {{"leaf"}}};
};
WEIR_FIELDS(Account, count, age, table, tree);

struct LaterAccount {
  std::optional<Tree> tree;
  KeyTable<std::string, double> table;
  std::string added = "new";
  Duration age{};
  double count = 0;
};
WEIR_FIELDS(LaterAccount, tree, table, added, age, count);

/// Walks damaged values by their damaged descriptions, to convert them or to print them.
Trial describedValues() {
  Account account;
  account.table["key"] = 0.5;
  Checkpoint scratch;
  detail::KeyedTables tables{"string",
                             {detail::KeyedTable::of("state", detail::describeSaved<Account>())}};
  tables.tables[0].groups.resize(1);
  tables.tables[0].add(0, "\1a", detail::Bare::write(scratch, account));
  const Texts parts{(Checkpoint() << account << account).bytes(), (Checkpoint() << tables).bytes()};
  return [parts](Mutator& mutator) {
    const std::string variables = "the variables map<int8, tuple<enum{a, b} e>>[2] m, int8 n";
    if (mutator.oneIn(5)) {
      const std::string whole = variables + "; {a: int8}; defined by x; with the writes m=1.2.3";
      return !detail::compareDescriptions(mutator.binary(whole), whole).isRefused;
    }
    if (mutator.oneIn(2)) {
      Checkpoint(mutator.binary(parts[0])).take<LaterAccount>();
    } else {
      detail::dumpOperator({"a", variables, 1, {"", mutator.binary(mutator.among(parts))}},
                           [](std::string_view line) { EXPECT_TRUE(line.ends_with('}')); });
    }
    return true;
  };
}

struct Event {
  std::int32_t key = 0;
  double value = 0;
};
WEIR_FIELDS(Event, key, value);

/// Three keys, a second apart, of which some come early and some late.
Event eventAt(int step) {
  return {step % 3, step + (step % 4 == 0 ? -5.0 : step % 7 == 0 ? 9 : 0)};
}
Timestamp timeOf(double second) { return Timestamp(1000s + static_cast<int>(second) * 1s); }

/// Damages what a window has saved halfway through its steps, and has it take the rest.
Trial resumed(
    const std::shared_ptr<StateHandler>& window, const std::function<void(int)>& step,
    const std::function<void()>& finish, const std::function<void()>& restart = [] {}) {
  constexpr int half = 22;
  for (int i = 0; i < half; ++i) step(i);
  Checkpoint saved;
  window->checkpoint(saved);
  const auto resume = [=](const std::string& bytes) {
    Checkpoint checkpoint(bytes), next;
    restart();
    window->reset(checkpoint);
    for (int i = half; i < 2 * half; ++i) step(i);
    window->checkpoint(next);
    finish();
  };
  EXPECT_NO_THROW(resume(saved.bytes())) << window->describeState();
  return [resume, bytes = saved.bytes()](Mutator& mutator) {
    resume(mutator.binary(bytes));
    return true;
  };
}

template <class Value>
Trial resumed(EventTimeWindow<Event, std::int32_t, Value> made) {
  const auto window = std::make_shared<decltype(made)>(std::move(made));
  const auto step = [window](int i) {
    window->advanceClock(timeOf(i));
    window->insert(eventAt(i), timeOf(eventAt(i).value));
    window->advanceWatermark(timeOf(i - 2));
  };
  return resumed(window, step, [window] { window->advanceWatermark(maxTime); });
}

template <class Windows>
Trial resumedPolicy(const Windows& windows, const PartitionEviction& eviction = {}) {
  const auto window = std::make_shared<PolicyWindow<Event, std::int32_t>>(windows, eviction);
  constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;
  const auto step = [window](int i) {
    window->advanceClock(timeOf(i));
    window->insertAt(timeOf(eventAt(i).value), eventAt(i), eventAt(i).key);
    if (hasPanes && i % 4 == 0) window->advanceWatermark(timeOf(i - 2));
  };
  const auto finish = [window] {
    window->advanceClock(timeOf(100));
    if (hasPanes) window->advanceWatermark(maxTime);
  };
  // A reset leaves the clock where the trial before had put it.
  return resumed(window, step, finish,
                 [=] { *window = PolicyWindow<Event, std::int32_t>(windows, eviction); });
}

/// Keeps several timers of each kind.
class Timers final : public FlinkTrigger<> {
 public:
  TriggerResult onElement(const Event&, Timestamp time, Window, Context& context) const {
    context.setEventTimer(time + 3s);
    context.setProcessingTimer(time + 6s);
    return TriggerResult::Continue;
  }
  TriggerResult onEventTime(Timestamp, Window, Context&) const override {
    return TriggerResult::Fire;
  }
  bool canMerge() const override { return true; }
  void clear(Window, Context&) const override {}
};

/// An aggregate that cannot merge.
struct Latest {
  using State = double;
  static void add(State& state, const Event& event) { state = event.value; }
  static double result(const State& state) { return state; }
};

std::vector<Trial> everyKindOfState() {
  const auto keyed = [](const auto& assigner) {
    return eventTimeWindow<Event>(assigner, &Event::key);
  };
  const auto total = sum(&Event::value);
  return {
      stateDirectory(),
      plainValues(),
      describedValues(),
      resumed(keyed(tumbling(5s)).aggregate(total)),
      resumed(keyed(calendarDays("Europe/Berlin")).aggregate(total)),
      resumed(keyed(sliding(10s, 2s)).aggregate(total)),
      resumed(keyed(sliding(7s, 2s)).aggregate(collect(&Event::value))),
      resumed(keyed(sliding(6s, 2s)).aggregate(Latest())),
      resumed(keyed(sessions(2s)).aggregate(total)),
      resumed(keyed(sessions(2s)).trigger(Timers()).lateness(5s).aggregate(total)),
      resumed(keyed(sliding(6s, 3s)).trigger(Timers()).evictor(CountEvictor(2)).aggregate(total)),
      resumedPolicy(tumbling(Count(5)), tupleCount(9)),
      resumedPolicy(sliding(Count(4), Time(3s)), partitionAge(20s)),
      resumedPolicy(sliding(Time(2s), Count(3))),
      resumedPolicy(sliding(Delta(&Event::value, 8.0)), partitionCount(3)),
      resumedPolicy(timeInterval(6s, {.creationPeriod = 3s, .discardAge = 5s})),
  };
}

TEST(Fuzz, Checkpoint) {
  const std::vector<Trial> trials = everyKindOfState();
  const Trial job = savedJob();
  fuzz("checkpoint", 1500, [&](Mutator& mutator) {
    return (mutator.oneIn(5) ? job : trials[mutator.below(trials.size())])(mutator);
  });
}

}  // namespace
}  // namespace weir::test
