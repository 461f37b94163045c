// Compares every join with nested loops over the whole input.

#include <functional>

#include "relational/support.h"
#include "support/errors.h"

namespace weir::test::joins {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAreArray;
using Pair = std::pair<std::optional<Event>, std::optional<Event>>;
using Test = std::function<bool(const Event&, const Event&)>;
using enum JoinKind;

constexpr int lag = 3;

Pair pairOf(const Event* left, const Event* right) {
  const auto copy = [](const Event* row) {
    return row != nullptr ? std::optional(*row) : std::nullopt;
  };
  return {copy(left), copy(right)};
}

bool differs(const Event& left, const Event& right) { return left.value % 3 != right.value % 3; }

std::vector<Pair> nestedLoops(JoinKind kind, const Events& left, const Events& right,
                              bool hasCondition, const Test& inScope) {
  const auto matches = [&](const Event& l, const Event& r) {
    return l.key && l.key == r.key && inScope(l, r) && (!hasCondition || differs(l, r));
  };
  std::vector<Pair> pairs;
  for (const Event& l : left) {
    bool found = false;
    for (const Event& r : right) {
      if (!matches(l, r)) continue;
      found = true;
      if (kind != Semi && kind != Anti) pairs.emplace_back(l, r);
    }
    if (found ? kind == Semi : kind == Left || kind == Full || kind == Anti)
      pairs.emplace_back(l, std::nullopt);
  }
  for (const Event& r : right) {
    const bool found = std::ranges::any_of(left, [&](const Event& l) { return matches(l, r); });
    if (!found && (kind == Right || kind == Full)) pairs.emplace_back(std::nullopt, r);
  }
  return pairs;
}

/// The kind is chosen as the test runs, which spares the compiler a pipeline for each.
template <class Result, class L, class R>
auto joined(JoinKind kind, const auto& rule, bool hasCondition, const Stream<L>& left,
            const Stream<R>& right) {
  const auto key = [](const auto& tuple) -> const auto& { return detail::rowOf(tuple).key; };
  return detail::addKeyed<Result>(
      "join",
      hasCondition ? joinOf<L, R, Result>(kind, rule.where(differs), key, key, pairOf)
                   : joinOf<L, R, Result>(kind, rule, key, key, pairOf),
      {}, left, right);
}

/// Fails if a result is behind the watermark that the join has promised.
Stream<Pair> neverLate(const Stream<Pair>& pairs) {
  const auto sorted = pairs.sortByTime();
  sorted.late().forEach([](const Pair&) { ADD_FAILURE() << "a result is late"; });
  return pairs;
}

void forEachCase(const std::vector<JoinKind>& kinds,
                 const std::function<void(JoinKind, bool, std::mt19937&)>& check) {
  for (unsigned seed = 0; seed < 4 * kinds.size(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    check(kinds[seed % kinds.size()], seed / kinds.size() % 2 == 1, random);
  }
}

void checkTimedJoin(JoinKind kind, const auto& rule, bool hasCondition, const Events& left,
                    const Events& right, std::mt19937& random, const std::vector<Pair>& expected) {
  const auto pipeline = [&](const Stream<Event>& l, const Stream<Event>& r) {
    return neverLate(joined<Pair>(kind, rule, hasCondition, timed(l, lag), timed(r, lag)));
  };
  Script<Event, Event> script = interleaved(left, right, random);
  EXPECT_THAT(ended(script).verify(pipeline).tuples(), UnorderedElementsAreArray(expected));

  // Finite input has one order.
  std::vector<std::vector<Pair>> runs;
  for (const RunOptions& options : everyWay()) {
    Job job;
    const Stream<Event> first = job.from(left);
    pipeline(first, job.from(right)).into(runs.emplace_back());
    job.run(options);
    EXPECT_TRUE(runs.back() == runs.front());
  }
  EXPECT_THAT(runs.front(), UnorderedElementsAreArray(expected));

  // Null keys move the time on, and are never kept.
  const auto alone = [&](const Stream<Event>& l, const Stream<Event>& r) {
    return joined<Pair>(kind, rule, hasCondition, timed(l, lag), timed(r, lag));
  };
  for (const int later : {500, 600})
    script.tuple<0>({std::nullopt, later}).tuple<1>({std::nullopt, later});
  EXPECT_EQ(keysHeldAfter(script, alone), 0U);
}

TEST(JoinModel, Interval) {
  forEachCase({Inner, Left, Right, Full, Semi, Anti},
              [](JoinKind kind, bool where, std::mt19937& random) {
                const Events left = randomEvents(random, 25, lag + 2),
                             right = randomEvents(random, 25, lag + 2);
                const int lower = static_cast<int>(random() % 12) - 8,
                          upper = lower + static_cast<int>(random() % 8);
                checkTimedJoin(kind, between(lower * 1s, upper * 1s), where, left, right, random,
                               nestedLoops(kind, onTime(left, lag), onTime(right, lag), where,
                                           [&](const Event& l, const Event& r) {
                                             return r.second >= l.second + lower &&
                                                    r.second <= l.second + upper;
                                           }));
              });
}

TEST(JoinModel, Window) {
  const auto windowOf = [](int second) { return (second + 1000) / 5; };
  const auto inOpenWindows = [&](const Events& events) {
    Events kept;
    for (int greatest = -100; const Event& event : events) {
      if (windowOf(event.second) >= windowOf(greatest - lag)) kept.push_back(event);
      greatest = std::max(greatest, event.second);
    }
    return kept;
  };
  forEachCase({Inner, Left, Right, Full, Semi, Anti},
              [&](JoinKind kind, bool where, std::mt19937& random) {
                const Events left = randomEvents(random, 25, lag + 4),
                             right = randomEvents(random, 25, lag + 4);
                checkTimedJoin(kind, sameWindow(tumbling(5s)), where, left, right, random,
                               nestedLoops(kind, inOpenWindows(left), inOpenWindows(right), where,
                                           [&](const Event& l, const Event& r) {
                                             return windowOf(l.second) == windowOf(r.second);
                                           }));
              });
}

/// The last to arrive of those with the greatest time.
const Event* versionFor(const Event& left, const Events& versions) {
  const Event* best = nullptr;
  for (const Event& each : versions) {
    if (each.key == left.key && each.second <= left.second &&
        (best == nullptr || each.second >= best->second))
      best = &each;
  }
  return best;
}

TEST(JoinModel, AsOfWithinALimit) {
  forEachCase({Inner, Left, Semi, Anti}, [](JoinKind kind, bool where, std::mt19937& random) {
    const Events left = randomEvents(random, 25, lag + 2),
                 right = randomEvents(random, 25, lag + 2);
    const Events versions = onTime(right, lag);
    const int within = static_cast<int>(random() % 6);
    checkTimedJoin(
        kind, asOf(within * 1s), where, left, right, random,
        nestedLoops(kind, onTime(left, lag), versions, where, [&](const Event& l, const Event& r) {
          return versionFor(l, versions) == &r && r.second >= l.second - within;
        }));
  });
}

TEST(JoinModel, AsOfATableWithDeletes) {
  forEachCase({Inner, Left}, [](JoinKind kind, bool where, std::mt19937& random) {
    const Events left = randomEvents(random, 25, lag), right = randomEvents(random, 25, lag);
    const auto deletes = [](const Event& row) { return row.value < 2; };
    const auto pipeline = [&](const Stream<Event>& l, const Stream<Event>& r) {
      const auto versions = timed(r, lag).map([deletes](const Event& row) {
        return Change<Event>{deletes(row) ? ChangeKind::Delete : ChangeKind::Update, row};
      });
      return joined<Pair>(kind, asOf(), where, timed(l, lag), versions);
    };
    Script<Event, Event> script = interleaved(left, right, random);
    EXPECT_THAT(ended(script).verify(pipeline).tuples(),
                UnorderedElementsAreArray(
                    nestedLoops(kind, left, right, where, [&](const Event& l, const Event& r) {
                      return versionFor(l, right) == &r && !deletes(r);
                    })));

    for (const Event& row : right) script.tuple<1>({row.key, 400, 0});
    for (const int later : {500, 600})
      script.tuple<0>({std::nullopt, later}).tuple<1>({std::nullopt, later});
    EXPECT_EQ(keysHeldAfter(script, pipeline), 0U);
  });
}

bool always(const Event& /*left*/, const Event& /*right*/) { return true; }

TEST(JoinModel, ALookupSeesAllOfItsTable) {
  forEachCase({Inner, Left, Semi, Anti}, [](JoinKind kind, bool where, std::mt19937& random) {
    const Events left = randomEvents(random, 25, 5);
    const Changes right = randomChanges(random, 20);
    const auto pipeline = [&](const Stream<Event>& l, const Stream<Change<Event>>& r) {
      return joined<Pair>(kind, lookup(), where, timed(l), r.eventTime(timeOfChange));
    };
    const std::vector<Pair> expected = nestedLoops(kind, left, rowsLeftBy(right), where, always);
    Script<Event, Change<Event>> script;
    for (const Change<Event>& change : right) script.tuple<1>(change);
    for (const Event& row : left) script.tuple(row);
    EXPECT_THAT(ended(script).verify(pipeline).tuples(), UnorderedElementsAreArray(expected));

    Job job;
    std::vector<Pair> pairs;
    const Stream<Event> first = job.from(left);
    pipeline(first, job.from(right)).into(pairs);
    job.run({.batchSize = 3});
    EXPECT_THAT(pairs, UnorderedElementsAreArray(expected));
  });
}

TEST(JoinModel, TwoChangingTables) {
  forEachCase(
      {Inner, Left, Right, Full, Semi, Anti}, [](JoinKind kind, bool where, std::mt19937& random) {
        const Changes left = randomChanges(random, 20), right = randomChanges(random, 20);
        const std::vector<Pair> expected =
            nestedLoops(kind, rowsLeftBy(left), rowsLeftBy(right), where, always);
        using In = Stream<Change<Event>>;
        const auto table = [&](const In& l, const In& r) {
          return joined<Change<Pair>>(kind, anyTime(), where, l, r);
        };
        const auto changes = [&](const In& l, const In& r) { return table(l, r).changes(); };
        auto script = interleaved(left, right, random);
        EXPECT_THAT(rowsLeftBy(ended(script).verify(changes).tuples()),
                    UnorderedElementsAreArray(expected));
        EXPECT_THAT(ended(script)
                        .verify([&](const In& l, const In& r) { return table(l, r).table(); })
                        .tuples(),
                    UnorderedElementsAreArray(expected));

        for (const Event& row : rowsLeftBy(left)) script.tuple<0>({ChangeKind::Delete, row});
        for (const Event& row : rowsLeftBy(right)) script.tuple<1>({ChangeKind::Delete, row});
        EXPECT_EQ(keysHeldAfter(script, changes), 0U);
        EXPECT_THAT(rowsLeftBy(script.run(changes).tuples()), testing::IsEmpty());
      });
}

TEST(Joins, AHotKeyCostsASemiJoinOneTestForEachRow) {
  constexpr int rows = 2000;
  int tests = 0;
  Job job;
  const auto side = [&] {
    return timed(job.generate(rows,
                              [](std::uint64_t i) { return Event{"hot", static_cast<int>(i)}; }))
        .keyBy(&Event::key);
  };
  Events matched;
  side()
      .semiJoin(side(),
                between(-1h, 1h).where([&](const Event&, const Event&) { return ++tests > 0; }))
      .into(matched);
  job.run();
  EXPECT_EQ(matched.size(), std::size_t{rows});
  EXPECT_EQ(tests, rows);
}

TEST(Joins, KeysMeetWhateverTheirWidthAndNulls) {
  using Narrow = std::pair<std::int16_t, std::optional<std::string>>;
  using Wide = std::pair<std::optional<std::int64_t>, std::string>;
  Job job;
  std::vector<std::string> found;
  const auto table = job.from<Wide>({{-1, "x"}, {std::nullopt, "y"}, {65537, "z"}, {2, ""}});
  job.from<Narrow>({{-1, "x"}, {0, "y"}, {1, "z"}, {2, std::nullopt}})
      .keyBy(&Narrow::first, &Narrow::second)
      .join(table.keyBy(&Wide::first, &Wide::second), lookup(),
            [](const Narrow&, const Wide& row) -> std::string_view { return row.second; })
      .into(found);
  job.run();
  EXPECT_THAT(found, testing::ElementsAre("x"));
}

TEST(Joins, WhatHasNoMeaningIsRefused) {
  Job job;
  const auto events = timed(job.from(Events()));
  EXPECT_THAT(messageOf<UsageError>([] { between(2s, 1s); }), HasSubstr("above its upper"));
  EXPECT_THAT(messageOf<UsageError>([] { sameWindow(sliding(2s, 1s)); }),
              HasSubstr("back to back"));
  EXPECT_THAT(messageOf<UsageError>([&] { joined<Pair>(Full, asOf(), false, events, events); }),
              HasSubstr("a full join as of a time has no meaning"));
}

}  // namespace
}  // namespace weir::test::joins
