// Compares keyed processes over many keys with a model that sorts the whole input.

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "support/rows.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

struct Click {
  int second = 0, user = 0;
};
WEIR_FIELDS(Click, second, user);

/// A time, a user, and how many clicks.
using Visit = std::tuple<int, int, int>;
constexpr int visitGap = 20, clickLag = 5;

struct Visits : KeyedProcess<int, int, Visit> {
  static void onTuple(const Click& click, Context& key) {
    ++key.state();
    key.cancelTimers();
    key.setTimer(atSecond(click.second + visitGap));
  }
  static void onTimer(Context& key) {
    key.submit({key.time().time_since_epoch() / 1s, key.key(), key.state()});
    key.clear();
  }
};

std::vector<Click> randomClicks(unsigned seed) {
  std::mt19937 random(seed);
  const auto users = 1 + random() % 3000;
  std::vector<Click> clicks(20'000);
  for (int i = 0; Click & click : clicks)
    click = {i++ / 50 - static_cast<int>(random() % 8), static_cast<int>(random() % users)};
  return clicks;
}

std::multiset<Visit> visitsIn(const std::vector<Click>& clicks) {
  std::map<int, std::multiset<int>> byUser;
  for (int greatest = -100; const Click& click : clicks) {
    if (click.second >= greatest - clickLag) byUser[click.user].insert(click.second);
    greatest = std::max(greatest, click.second);
  }
  std::multiset<Visit> visits;
  for (const auto& [user, seconds] : byUser) {
    int count = 0;
    for (auto second = seconds.begin(); second != seconds.end(); ++second) {
      ++count;
      const auto next = std::next(second);
      if (next == seconds.end() || *next > *second + visitGap)
        visits.emplace(*second + visitGap, user, std::exchange(count, 0));
    }
  }
  return visits;
}

Stream<Visit> visitsOf(const Stream<Click>& clicks) {
  return clicks
      .eventTime([](const Click& click) { return atSecond(click.second); }, {.lag = clickLag * 1s})
      .keyBy(&Click::user)
      .process(Visits());
}

TEST(ProcessModel, GivesTheVisitsOfTheSortedInputInOneOrder) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    const std::vector<Click> clicks = randomClicks(seed);
    std::vector<Visit> first;
    for (const RunOptions& options :
         std::vector<RunOptions>{{}, {.threads = 2}, {.threads = 5, .batchSize = 77}}) {
      Job job;
      std::vector<Visit> visits;
      visitsOf(job.from(clicks)).into(visits);
      job.run(options);
      if (first.empty()) first = visits;
      EXPECT_TRUE(visits == first) << "seed " << seed << ", threads " << options.threads;
    }
    EXPECT_TRUE(std::multiset(first.begin(), first.end()) == visitsIn(clicks)) << "seed " << seed;
    EXPECT_TRUE(
        std::ranges::is_sorted(first, {}, [](const Visit& visit) { return std::get<0>(visit); }));
  }
}

struct Looks : KeyedProcess<int, int, int> {
  static void onTuple(const Click& click, Context& key) {
    if (click.second == 0) ++key.state();
    if (click.second == 1) key.setTimer(key.time() + 1s);
  }
};

TEST(ProcessModel, KeepsNothingForAKeyWithItsInitialStateAndNoTimer) {
  const auto bytesAfter = [](int second) {
    const TempDir dir;
    Job job;
    job.generate(5000,
                 [=](std::uint64_t i) {
                   return i < 4999 ? Click{second, static_cast<int>(i)} : Click{9, 0};
                 })
        .eventTime([](const Click& click) { return atSecond(click.second); })
        .keyBy(&Click::user)
        .process(Looks());
    job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = true});
    return job.status().operators.back().stateBytes;
  };
  EXPECT_GT(bytesAfter(0), 50'000U);
  EXPECT_LT(bytesAfter(1), 2000U);
  EXPECT_LT(bytesAfter(2), 2000U);
}

}  // namespace
}  // namespace weir::test
