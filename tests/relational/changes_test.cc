// Compares the results that change with what a batch makes of the rows that are left.

#include <cmath>
#include <map>
#include <numeric>
#include <unordered_set>

#include "relational/support.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace weir::test::changes {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;
using Key = std::optional<std::string>;
using In = Stream<Change<Event>>;

std::map<Key, Events> byKey(const Events& rows) {
  std::map<Key, Events> groups;
  for (const Event& row : rows) groups[row.key].push_back(row);
  return groups;
}

/// Checks the table of the changes, and the final table by itself.
template <class T, class Row>
void expectTable(const std::vector<T>& input, const auto& pipeline,
                 const std::vector<Row>& expected) {
  const Script<T> script = scriptOf(input).end();
  const auto changes = script.verify([&](const Stream<T>& in) { return pipeline(in).changes(); });
  EXPECT_THAT(rowsLeftBy(changes.tuples()), UnorderedElementsAreArray(expected));
  const auto table = script.verify([&](const Stream<T>& in) { return pipeline(in).table(); });
  EXPECT_THAT(table.tuples(), UnorderedElementsAreArray(expected));
}

void expectNothingLeft(const Changes& input, const auto& pipeline) {
  Script<Change<Event>> script = scriptOf(input);
  for (const Event& row : rowsLeftBy(input)) script.tuple({ChangeKind::Delete, row});
  EXPECT_EQ(keysHeldAfter(script, [&](const In& in) { return pipeline(in).changes(); }), 0U);
}

/// It can neither merge nor retract.
struct Digits {
  using State = std::string;
  static void add(State& state, const Event& row) { state += std::to_string(row.value); }
  static State result(const State& state) { return state; }
};

using Summary =
    std::tuple<std::int64_t, std::int64_t, int, int, int, std::int64_t, std::vector<int>>;

auto summarize(const auto& keyed) {
  const auto value = &Event::value;
  return keyed.aggregate(count(), sum(value), max(value), first(value), last(value),
                         countDistinct(value), collect(value));
}

std::vector<GroupResult<Key, Summary>> summariesOf(const Events& rows) {
  std::vector<GroupResult<Key, Summary>> all;
  for (const auto& [key, own] : byKey(rows)) {
    std::vector<int> values;
    for (const Event& row : own) values.push_back(row.value);
    all.push_back({key,
                   {std::ssize(values), std::accumulate(values.begin(), values.end(), 0),
                    std::ranges::max(values), values.front(), values.back(),
                    std::ssize(std::set(values.begin(), values.end())), values}});
  }
  return all;
}

TEST(ChangeModel, AggregatesOfAllRows) {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    std::mt19937 random(seed);
    const Events rows = randomEvents(random, 30, 4);
    expectTable(
        rows, [](const Stream<Event>& in) { return summarize(in.keyBy(&Event::key)); },
        summariesOf(rows));
  }
}

TEST(ChangeModel, AggregatesOfTheRowsThatAreLeft) {
  const auto pipeline = [](const In& in) {
    return summarize(ChangingStream(in).keyBy(&Event::key));
  };
  const auto digits = [](const In& in) {
    return ChangingStream(in).keyBy(&Event::key).aggregate(Digits());
  };
  for (unsigned seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Changes changes = randomChanges(random, 70);
    expectTable(changes, pipeline, summariesOf(rowsLeftBy(changes)));
    expectNothingLeft(changes, pipeline);

    std::vector<GroupResult<Key, std::string>> expected;
    for (const auto& [key, own] : byKey(rowsLeftBy(changes))) {
      expected.push_back({key});
      for (const Event& row : own) expected.back().value += std::to_string(row.value);
    }
    expectTable(changes, digits, expected);
  }
}

/// The last sum of each is to be the same, to the bit.
TEST(ChangeModel, ARetractionLeavesNoTraceInAFloatingSum) {
  const auto sumOf = [](const std::vector<Change<double>>& changes) {
    Job job;
    std::optional<double> total;
    ChangingStream(job.from(changes)).aggregate(sum()).changes().forEach([&](const auto& change) {
      total = change.row.value;
    });
    job.run();
    return total.value_or(-1);
  };
  std::mt19937 random(1);
  for (const int count : {3, 8, 9, 70, 3000}) {
    std::vector<Change<double>> plain, disturbed, undone;
    long double exact = 0;
    for (int i = 0; i < count; ++i) {
      plain.push_back({ChangeKind::Insert, 0.1 * static_cast<double>(random() % 500)});
      exact += plain.back().row;
      const double passing = i % 7 == 0 ? INFINITY : i % 2 == 0 ? 1e17 : plain.back().row;
      disturbed.insert(disturbed.end(), {plain.back(), {ChangeKind::Insert, passing}});
      undone.push_back({ChangeKind::Delete, passing});
    }
    std::ranges::shuffle(disturbed, random);
    disturbed.insert(disturbed.end(), undone.begin(), undone.end());
    EXPECT_EQ(sumOf(disturbed), sumOf(plain)) << count;
    EXPECT_NEAR(sumOf(plain), static_cast<double>(exact), 1e-8);
  }
}

/// Greatest value first, then the earliest time, and then the first to arrive.
std::vector<Ranked<Event>> topOf(const Events& rows, std::size_t count) {
  std::vector<Ranked<Event>> all;
  for (auto [key, own] : byKey(rows)) {
    std::ranges::stable_sort(own, {},
                             [](const Event& row) { return std::pair(-row.value, row.second); });
    for (std::size_t i = 0; i < std::min(count, own.size()); ++i)
      all.push_back({static_cast<std::int64_t>(i) + 1, own[i]});
  }
  return all;
}

TEST(ChangeModel, TopOfAllRowsAndOfThoseThatAreLeft) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::size_t count = 1 + random() % 4;
    const Events rows = randomEvents(random, 30, 4);
    expectTable(
        rows,
        [&](const Stream<Event>& in) {
          return in.keyBy(&Event::key).rank(count, descending(&Event::value), &Event::second);
        },
        topOf(rows, count));

    const Changes changes = randomChanges(random, 50);
    const auto keyed = [](const In& in) { return ChangingStream(in).keyBy(&Event::key); };
    const auto ranks = [&](const In& in) {
      return keyed(in).rank(count, descending(&Event::value), &Event::second);
    };
    const auto top = [&](const In& in) {
      return keyed(in).top(count, descending(&Event::value), &Event::second);
    };
    Events unranked;
    for (const auto& each : topOf(rowsLeftBy(changes), count)) unranked.push_back(each.row);
    expectTable(changes, ranks, topOf(rowsLeftBy(changes), count));
    expectTable(changes, top, unranked);
    expectNothingLeft(changes, top);
  }
}

TEST(ChangeModel, TopOfEachWindow) {
  static constexpr int size = 6, slide = 3, lag = 2;
  const auto pipeline = [](const Stream<Event>& in) {
    return timed(in, lag)
        .keyBy(&Event::key)
        .top(sliding(size * 1s, slide * 1s), 2, descending(&Event::value), &Event::second);
  };
  for (unsigned seed = 1; seed <= 5; ++seed) {
    std::mt19937 random(seed);
    const Events rows = randomEvents(random, 40, 9);
    std::vector<WindowRanked<Event>> expected;
    for (int start = -30; start < 100; start += slide) {
      Events inside;
      for (int greatest = -100; const Event& row : rows) {
        if (row.second >= start && row.second < start + size && greatest - lag < start + size)
          inside.push_back(row);
        greatest = std::max(greatest, row.second);
      }
      for (const auto& [rank, row] : topOf(inside, 2))
        expected.push_back({{atSecond(start), atSecond(start + size)}, rank, row});
    }
    EXPECT_THAT(scriptOf(rows).end().verify(pipeline).tuples(), UnorderedElementsAreArray(expected))
        << seed;
    EXPECT_EQ(keysHeldAfter(scriptOf(rows).tuple({"later", 500}), pipeline), 1U);
  }
}

TEST(ChangeModel, FirstAndLastByArrivalAndByTime) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const RowOrder order = seed % 2 == 0 ? RowOrder::ByArrival : RowOrder::ByEventTime;
    const Events rows = randomEvents(random, 30, 6);
    Events firsts, lasts;
    for (auto [key, own] : byKey(rows)) {
      if (order == RowOrder::ByEventTime) std::ranges::stable_sort(own, {}, &Event::second);
      firsts.push_back(own.front());
      lasts.push_back(own.back());
    }
    const auto keyed = [](const Stream<Event>& in) { return timed(in, 6).keyBy(&Event::key); };
    EXPECT_THAT(scriptOf(rows)
                    .end()
                    .verify([&](const auto& in) { return keyed(in).first(order); })
                    .tuples(),
                UnorderedElementsAreArray(firsts));
    expectTable(rows, [&](const auto& in) { return keyed(in).last(order); }, lasts);

    const auto expiring = [&](const auto& in) {
      return keyed(in).expireAfter(20s).last(order).changes();
    };
    EXPECT_EQ(keysHeldAfter(scriptOf(rows).tuple({"later", 500}), expiring), 1U);
  }
}

TEST(ChangeModel, UpsertsLeaveTheLastRowOfEachKey) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    std::mt19937 random(seed);
    const Changes changes = randomChanges(random, 40);
    const auto pipeline = [](const In& in) {
      return ChangingStream(in).keyBy(&Event::key).upserts();
    };
    std::map<Key, Event> sink, expected;
    for (const auto& [kind, row] : scriptOf(changes).end().run(pipeline).tuples()) {
      if (kind == UpsertKind::Upsert) {
        sink[row.key] = row;
      } else {
        EXPECT_EQ(sink.erase(row.key), 1U);
      }
    }
    // Of equal rows, an upsert's retraction takes the earliest.
    Events left;
    for (const auto& [kind, row] : changes)
      adds(kind) ? left.push_back(row) : void(left.erase(std::ranges::find(left, row)));
    for (const Event& row : left) expected[row.key] = row;
    EXPECT_EQ(sink, expected) << seed;
  }
}

TEST(Orderings, BytesCompareAsTheValuesDo) {
  const auto expectRising = []<class V>(const std::vector<V>& values) {
    std::vector<std::string> up(values.size()), down(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      // What follows a value must not change its order.
      const int rest = -static_cast<int>(i);
      const std::pair<V, int> row(values[i], rest);
      Selectors<std::pair<V, int>>(std::identity()).write(&row, up[i]);
      Selectors<std::pair<V, int>>(descending(std::identity())).write(&row, down[i]);
      if (i > 0) {
        EXPECT_TRUE(up[i - 1] < up[i] && down[i - 1] > down[i]) << i;
      }
    }
  };
  using namespace std::string_literals;
  expectRising(std::vector<std::int64_t>{INT64_MIN, -256, -1, 0, 1, 255, 256, INT64_MAX});
  expectRising(std::vector<std::uint64_t>{0, INT64_MAX, UINT64_MAX});
  expectRising(std::vector<std::optional<double>>{std::nullopt, -INFINITY, -1, -1e-300, 0, 0.5,
                                                  INFINITY, NAN});
  expectRising(std::vector{""s, "\0"s, "\0\0"s, "\0a"s, "\1"s, "a"s, "a\0"s, "ab"s, "\xff"s});
}

TEST(Changes, OnlyTheFinalRowsAreSentIfNothingElseIsSeen) {
  for (const bool isWatched : {false, true}) {
    Job job;
    std::vector<std::int64_t> counts;
    const auto counted = job.from<int>({7, 8, 7, 7}).keyBy(std::identity()).aggregate(count());
    counted.map([](const auto& group) { return group.value; })
        .top(1, descending(std::identity()))
        .table()
        .into(counts);
    if (isWatched) counted.changes().forEach([](const auto&) {});
    EXPECT_EQ(job.run()["aggregate"].out[0], isWatched ? 6 : 2);
    EXPECT_THAT(counts, ElementsAre(3));
  }
}

TEST(Changes, AnAggregateOfNothingHasOneRow) {
  Job job;
  std::vector<GroupResult<NoKey, std::tuple<std::int64_t, std::optional<int>>>> rows;
  job.from(std::vector<int>()).aggregate(count(), max()).table().into(rows);
  job.run({.threads = 3});
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].value, std::tuple(0, std::nullopt));
}

TEST(Changes, TakeBackARowWhoseSetHasAnotherOrder) {
  using Row = std::unordered_set<int>;
  Row rising, falling;
  for (int i = 0; i < 5; ++i) {
    rising.insert(i);
    falling.insert(4 - i);
  }
  ASSERT_FALSE(std::ranges::equal(rising, falling));
  Job job;
  std::vector<Row> rows;
  ChangingStream(job.from<Change<Row>>({{ChangeKind::Insert, rising},
                                        {ChangeKind::Insert, {7, 8}},
                                        {ChangeKind::Delete, falling}}))
      .table()
      .into(rows);
  job.run();
  EXPECT_THAT(rows, ElementsAre(Row{7, 8}));
}

TEST(Changes, AreWrittenAsFlatRowsWithTheirKind) {
  const TempDir dir;
  Job job;
  const auto best =
      job.from<Event>({{"a", 1, 5}, {"a", 2, 9}}).keyBy(&Event::key).aggregate(max(&Event::value));
  best.write(csv(dir.path("changes.csv")));
  best.rank(1, [](const auto& group) { return group.value; })
      .table()
      .write(csv(dir.path("table.csv")));
  job.run();
  EXPECT_EQ(dir.read("changes.csv"), "op,key,max_value\ninsert,a,5\nretract,a,5\nupdate,a,9\n");
  EXPECT_EQ(dir.read("table.csv"), "rank,key,max_value\n1,a,9\n");
}

TEST(Changes, AreRefusedByAPortThatCannotTakeThem) {
  Job job;
  timed(job.from(Events()))
      .keyBy(&Event::key)
      .last()
      .changes()
      .window(tumbling(1s))
      .aggregate(count());
  EXPECT_THAT(
      messageOf<GraphError>([&] { job.run(); }),
      HasSubstr(
          R"(input 0 of "window" cannot take back a row, but the stream from "last" has changes)"));
}

}  // namespace
}  // namespace weir::test::changes
