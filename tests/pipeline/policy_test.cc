#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "support/errors.h"
#include "support/temp_dir.h"
#include "weir/testing/script.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct Sale {
  std::string shop;
  int amount = 0;
};
WEIR_FIELDS(Sale, shop, amount);

using Sales = Stream<Sale>;

Timestamp second(int count) { return Timestamp(1s * count); }

Script<Sale> scriptOf(std::initializer_list<Sale> sales) {
  Script<Sale> script;
  for (const Sale& sale : sales) script.tuple(sale);
  return script;
}

template <class Windows>
auto byShop(const Sales& sales, const Windows& windows) {
  return sales.keyBy(&Sale::shop).window(windows);
}

const auto total = sum(&Sale::amount);

/// Such as "a=3 W", where W is a window marker.
template <class Result>
std::string transcriptText(const Transcript<Result>& transcript) {
  std::string text;
  for (const auto& entry : transcript.entries) {
    if (entry.tuple) text += " " + entry.tuple->key + "=" + std::to_string(entry.tuple->value);
    if (entry.punctuation == Punctuation::WindowMarker) text += " W";
  }
  return text.empty() ? text : text.substr(1);
}

TEST(PolicyStream, TheFinalMarkerFlushesOnlyOnRequest) {
  const auto script = scriptOf({{"a", 1}, {"b", 10}, {"a", 2}, {"a", 4}}).end();
  const auto left = script.verify(
      [](const Sales& in) { return byShop(in, tumbling(Count(2))).aggregate(total); });
  EXPECT_EQ(transcriptText(left), "a=3");
  EXPECT_EQ(left.report.total("unflushed"), 2);
  const auto flushed = script.verify([](const Sales& in) {
    return byShop(in, tumbling(Count(2))).flushOnFinal().aggregate(total);
  });
  EXPECT_EQ(transcriptText(flushed), "a=3 b=10 a=4");
  EXPECT_EQ(flushed.report.total("unflushed"), 0);
}

TEST(PolicyStream, APunctWindowSendsAMarkerForEachPartitionOrOneAlone) {
  const auto out = scriptOf({{"b", 1}, {"a", 2}, {"b", 4}})
                       .windowMarker()
                       .windowMarker()
                       .tuple({"a", 8})
                       .end()
                       .verify([](const Sales& in) {
                         return byShop(in, tumbling(Punct())).punctuate().aggregate(total);
                       });
  EXPECT_EQ(transcriptText(out), "b=5 W a=2 W W");
  EXPECT_EQ(out.report.total("unflushed"), 1);
}

TEST(PolicyStream, APunctWindowNeedsAStreamWithMarkers) {
  Job job;
  byShop(job.from<Sale>({{"a", 1}}), tumbling(Punct())).aggregate(total);
  EXPECT_THAT(messageOf<UsageError>([&] { job.run(); }), HasSubstr("window"));
}

TEST(PolicyStream, AnIncompleteSlidingWindowIsSilentUnlessAskedNotToBe) {
  auto script = scriptOf({{"a", 1}, {"a", 2}, {"b", 10}, {"a", 4}}).windowMarker().end();
  const auto pairs = [](const Sales& in) { return byShop(in, sliding(Count(2))); };
  EXPECT_EQ(transcriptText(script.verify(
                [&](const Sales& in) { return pairs(in).punctuate().aggregate(total); })),
            "a=3 W a=6 W");
  EXPECT_EQ(transcriptText(script.verify([&](const Sales& in) {
              return pairs(in).aggregateIncompleteWindows().aggregate(total);
            })),
            "a=1 a=3 b=10 a=6");
  EXPECT_EQ(transcriptText(script.verify(
                [&](const Sales& in) { return pairs(in).flushOnFinal().aggregate(total); })),
            "a=3 a=6 b=10");
}

TEST(PolicyStream, AnEvictedPartitionIsCountedOrAggregated) {
  const auto script = scriptOf({{"a", 1}, {"a", 2}, {"b", 10}, {"c", 100}}).end();
  const auto triples = [](const Sales& in) { return byShop(in, tumbling(Count(3))); };
  const auto lost = script.verify([&](const Sales& in) {
    return triples(in).partitionEviction(partitionCount(2)).aggregate(total);
  });
  EXPECT_EQ(transcriptText(lost), "");
  EXPECT_THAT(lost.report.summary(), testing::HasSubstr(", 2 evicted with their partitions"));
  const auto chosen = script.verify([&](const Sales& in) {
    return triples(in)
        .partitionEviction(partitionCount(2), [](auto candidates) { candidates[1].evict = true; })
        .aggregateEvictedPartitions()
        .aggregate(total);
  });
  EXPECT_EQ(transcriptText(chosen), "b=10");
  EXPECT_EQ(chosen.report.total("evicted"), 0);
}

TEST(PolicyStream, TimePoliciesFollowTheJobsClock) {
  const auto script =
      scriptOf({{"a", 1}}).advanceClock(1500ms).tuple({"a", 2}).advanceClock(3s).end();
  EXPECT_EQ(transcriptText(script.verify([](const Sales& in) {
              return byShop(in, tumbling(Time(1s))).punctuate().aggregate(total);
            })),
            "a=1 W a=2 W W W");
  EXPECT_EQ(transcriptText(script.verify([](const Sales& in) {
              return byShop(in, sliding(Time(2s), Time(1s))).aggregate(total);
            })),
            "a=1 a=3 a=2");
  EXPECT_EQ(
      transcriptText(
          scriptOf({{"a", 1}}).advanceClock(2s).tuple({"b", 2}).end().verify([](const Sales& in) {
            return byShop(in, tumbling(Count(2)))
                .partitionEviction(partitionAge(1s))
                .aggregateEvictedPartitions()
                .aggregate(total);
          })),
      "a=1");
}

// IBM's Aggregate keeps one flag a key for all panes, and so has nothing to say about b.
TEST(PolicyStream, ALateTupleOfAKeyThatWasInNoPaneHasAResult) {
  Script<Sale> script;
  script.tupleAt(second(1), {"a", 1}).watermark(second(10)).tupleAt(second(9), {"b", 2});
  script.tupleAt(second(2), {"c", 4}).watermark(second(11)).end();
  const auto panes = [](const Sales& in) {
    return byShop(in, timeInterval(10s, {.discardAge = 5s})).aggregate(total);
  };
  const auto out = script.verify(panes);
  using Result = WindowResult<std::string, std::int64_t>;
  const Window pane{second(0), second(10)};
  EXPECT_THAT(out.tuples(), ElementsAre(Result{pane, "a", 1}, Result{pane, "b", 2, Timing::Late}));
  EXPECT_EQ(out.entries.front().time, pane.last());
  EXPECT_EQ(out.report.late(), 1);
  EXPECT_THAT(script.run([&](const Sales& in) { return panes(in).late(); }).tuples(),
              ElementsAre(testing::Field(&Sale::shop, "c")));
}

TEST(PolicyStream, APaneCountsTheFiringsOfEachKey) {
  Script<Sale> script;
  script.tupleAt(second(1), {"a", 1}).watermark(second(10));
  script.tupleAt(second(9), {"a", 2}).tupleAt(second(9), {"b", 4}).end();
  const auto out = script.verify([](const Sales& in) {
    return byShop(in, timeInterval(10s, {.discardAge = 5s})).aggregate(total);
  });
  using Result = WindowResult<std::string, std::int64_t>;
  const Window pane{second(0), second(10)};
  EXPECT_THAT(out.tuples(),
              ElementsAre(Result{pane, "a", 1}, Result{pane, "a", 3, Timing::Late, false, 1},
                          Result{pane, "b", 4, Timing::Late, false, 0}));
}

template <class Aggregate>
std::vector<double> ofTheLast(int length, const Aggregate& aggregate, std::vector<double> values) {
  std::vector<double> results;
  Job job;
  job.from(values)
      .window(sliding(Count(length)))
      .aggregate(aggregate)
      .forEach([&](const auto& result) { results.push_back(result.value); });
  job.run();
  return results;
}

TEST(PolicyStream, AValueThatHasLeftASlidingWindowHasNoEffect) {
  EXPECT_THAT(ofTheLast(2, sum(), {1e16, 1, 1, 1}), ElementsAre(1e16, 2, 2));
  EXPECT_THAT(ofTheLast(2, sum(), {1, std::nan(""), 2, 3}),
              ElementsAre(testing::IsNan(), testing::IsNan(), 5));
  EXPECT_EQ(ofTheLast(3, populationStddev(), {0, 1, 1, 1}).back(), 0);
}

TEST(PolicyStream, ResultsAreWrittenUnderTheirNames) {
  const TempDir dir;
  Job job;
  job.from<Sale>({{"a", 1}, {"b", 1}, {"a", 1}})
      .keyBy(&Sale::shop, &Sale::amount)
      .window(tumbling(Count(2)))
      .aggregate(total, count().as("sales"))
      .write(csv(dir.path("out.csv")));
  job.run();
  EXPECT_EQ(dir.read("out.csv"), "shop,amount,sum_amount,sales\na,1,2,2\n");
}

/// The sum, first and last amounts. It has no `merge`, so it takes the plain path.
struct Plain {
  using State = std::vector<int>;
  static void add(State& state, const Sale& sale) { state.push_back(sale.amount); }
  static std::tuple<std::int64_t, int, int> result(const State& state) {
    return {std::accumulate(state.begin(), state.end(), 0), state.front(), state.back()};
  }
};

/// Amounts rise, but are out of order by up to `seed`.
Script<Sale> randomScript(unsigned seed) {
  std::mt19937 random(seed);
  Script<Sale> script;
  for (int i = 0; i < 60; ++i) {
    const std::string shop(1, static_cast<char>('a' + random() % 3));
    script.tupleAt(second(i), {shop, i + static_cast<int>(random() % (1 + 4 * seed))});
    if (random() % 4 == 0) script.advanceClock(700ms);
  }
  return script.end();
}

template <class Windows>
void compareWithPlain(unsigned seed, Windows windows) {
  SCOPED_TRACE(seed);
  const auto open = [&](const Sales& in) {
    return seed % 2 == 0 ? byShop(in, windows) : byShop(in, windows).aggregateIncompleteWindows();
  };
  const Script<Sale> script = randomScript(seed);
  const auto fast = script.verify([&](const Sales& in) {
    return open(in).aggregate(total, first(&Sale::amount), last(&Sale::amount));
  });
  const auto plain = script.run([&](const Sales& in) { return open(in).aggregate(Plain()); });
  ASSERT_FALSE(plain.tuples().empty());
  ASSERT_EQ(fast.tuples(), plain.tuples());
  for (std::size_t i = 0; i < fast.entries.size(); ++i)
    EXPECT_EQ(fast.entries[i].time, plain.entries[i].time);
  EXPECT_EQ(fast.report.total("unflushed"), plain.report.total("unflushed"));
}

TEST(PolicyStream, EachFastPathAgreesWithThePlainOne) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    compareWithPlain(seed, sliding(Count(1 + seed), Count(1 + seed % 5)));
    compareWithPlain(seed, sliding(Delta(&Sale::amount, 12), Count(1 + seed % 3)));
    compareWithPlain(seed, sliding(Time(3s), Delta(&Sale::amount, 4)));
    compareWithPlain(seed, sliding(Count(4), Time(1s)));
  }
}

TEST(PolicyStream, UnflushedLeavesOutWhatHasBeenEvictedFromTheMiddle) {
  const auto out =
      scriptOf({{"a", 9}, {"a", 9}, {"a", 9}, {"a", 1}, {"a", 8}}).end().run([](const Sales& in) {
        return byShop(in, sliding(Delta(&Sale::amount, 5), Count(3)))
            .aggregateIncompleteWindows()
            .aggregate(total);
      });
  EXPECT_EQ(transcriptText(out), "a=27");
  EXPECT_EQ(out.report.total("unflushed"), 1);
}

}  // namespace
}  // namespace weir::test
