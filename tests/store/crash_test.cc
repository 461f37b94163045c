#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <random>

#include "store/states.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "weir/core/error.h"
#include "weir/store/state_directory.h"

namespace weir::test {
namespace {

using Crash = SimulatedFileSystem::Crash;
using Fault = SimulatedFileSystem::Fault;

constexpr const char* directory = "jobs/one/state";

struct Step {
  std::function<void(Store&)> action;
  /// What the store holds afterwards.
  std::string expected;
};

/// Doing a step twice is the same as doing it once.
std::vector<Step> history() {
  const OperatorState a1{"a", "sum", 1, {"one", large('x')}},
      a2{"a", "sum", 2, {"two", large('x')}}, a3{"a", "sum", 3, {large('y')}},
      b1{"b", "", 1, {large('z'), large('x')}}, c1{"c", "list", 1, {}};
  const auto commit = [](const std::vector<OperatorState>& changed,
                         const std::vector<std::string>& dropped = {}) {
    return [=](Store& store) { store.commit(changed, dropped); };
  };
  return {{commit({a1}), summary({a1})},
          {commit({a2, b1}), summary({a2, b1})},
          {commit({a3}, {"b"}), summary({a3})},
          {commit({a1}), summary({a1})},
          {&Store::clear, ""},
          {commit({c1, b1}), summary({b1, c1})},
          {&Store::finish, summary({b1, c1}, true)}};
}

/// Goes through the history, restarting after each failure. Returns the first broken promise.
std::string play(SimulatedFileSystem& files, const std::function<void()>& afterFailure) {
  static const std::vector<Step> steps = history();
  std::size_t done = 0;
  std::string durable;
  while (true) {
    try {
      Store store(files, directory);
      const StoreContents found = store.load();
      if (!found.damage.empty()) return found.damage;
      if (done < steps.size() && summary(found) == steps[done].expected) {
        durable = steps[done++].expected;
      }
      if (summary(found) != durable) return "found " + summary(found) + "instead of " + durable;
      for (; done < steps.size(); durable = steps[done++].expected) steps[done].action(store);
      break;
    } catch (const IoError&) {
      afterFailure();
    } catch (const StateError& error) {
      return error.what();
    }
  }
  files.restart(Crash::PowerCut);
  try {
    const std::vector<std::string> damage = verifyCheckpoints(directory, files);
    if (!damage.empty()) return damage.front();
    return summary(Store(files, directory).load()) == durable ? "" : "the end was lost";
  } catch (const Error& error) {
    return error.what();
  }
}

std::int64_t undisturbedCalls() {
  SimulatedFileSystem files;
  EXPECT_EQ(play(files, [] {}), "");
  return files.calls();
}

TEST(StoreCrash, AKillAtAnyCallLeavesTheCheckpointBeforeOrAfter) {
  for (std::int64_t call = 1, calls = undisturbedCalls(); call <= calls; ++call) {
    for (int seed = 0; seed < 5; ++seed) {
      SimulatedFileSystem files(call * 10 + seed);
      files.killAt(call);
      const Crash crash = seed == 0 ? Crash::Process : Crash::PowerCut;
      ASSERT_EQ(play(files, [&] { files.restart(crash); }), "") << call << ", seed " << seed;
    }
  }
}

TEST(StoreCrash, WhatIsLoadedAfterAKillSurvivesAPowerCut) {
  for (std::int64_t call = 1, calls = undisturbedCalls(); call <= calls; ++call) {
    SimulatedFileSystem files(call);
    files.killAt(call);
    const auto loadTwice = [&] {
      files.restart(Crash::Process);
      const std::string first = summary(Store(files, directory).load());
      files.restart(Crash::PowerCut);
      EXPECT_EQ(summary(Store(files, directory).load()), first) << call;
    };
    ASSERT_EQ(play(files, loadTwice), "") << call;
  }
}

TEST(StoreCrash, SurvivesErrorsKillsAndPowerCutsTogether) {
  for (int seed = 0; seed < 200; ++seed) {
    SimulatedFileSystem files(seed);
    std::mt19937 random(seed);
    const auto disturb = [&] {
      if (files.killed()) files.restart(random() % 2 == 0 ? Crash::Process : Crash::PowerCut);
      files.failRandomly(0.02);
      files.killAt(1 + static_cast<std::int64_t>(random() % 60));
    };
    disturb();
    ASSERT_EQ(play(files, disturb), "") << "seed " << seed;
  }
}

TEST(StoreCrash, ACallThatFailedCanBeRepeatedOnTheSameStore) {
  const std::vector<Step> steps = history();
  for (std::int64_t call = 1, calls = undisturbedCalls(); call <= calls; ++call) {
    SimulatedFileSystem files(call);
    Store store(files, directory);
    store.load();
    files.failAt(call);
    for (const Step& step : steps) {
      try {
        step.action(store);
      } catch (const IoError&) {
        step.action(store);
      }
    }
    files.restart(Crash::PowerCut);
    ASSERT_EQ(summary(Store(files, directory).load()), steps.back().expected) << call;
    ASSERT_THAT(verifyCheckpoints(directory, files), testing::IsEmpty()) << call;
  }
}

TEST(StoreCrash, AFullDiskLeavesTheLastCheckpointAndNothingElse) {
  const OperatorState first{"a", "", 1, {large('x')}}, second{"a", "", 2, {large('y')}};
  for (std::int64_t call = 1; call <= 7; ++call) {
    SimulatedFileSystem files(call);
    Store store(files, "state");
    store.load();
    store.commit({first}, {});
    const std::vector<std::string> names = files.peekNames("state");
    files.failAt(call, Fault::DiskFull, 1000);
    EXPECT_THAT(messageOf<IoError>([&] { store.commit({second}, {}); }),
                testing::ContainsRegex("state/.*No space left"));
    EXPECT_EQ(summary(store.load()), summary({first}));
    EXPECT_EQ(files.peekNames("state"), names);
  }
}

TEST(StoreCrash, TheSimulationCatchesARemovedSync) {
  for (const bool ofFiles : {true, false}) {
    int caught = 0;
    for (int seed = 0; seed < 10; ++seed) {
      SimulatedFileSystem files(seed);
      files.ignoreSyncs(ofFiles, !ofFiles);
      caught += !play(files, [] {}).empty();
    }
    EXPECT_GT(caught, 5);
  }
}

}  // namespace
}  // namespace weir::test
