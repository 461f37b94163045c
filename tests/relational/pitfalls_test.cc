// What goes wrong for users of joins and changing results in other engines. A row is written
// "key:second=value", and a change has + or - before it, or < and > for the halves of an update.

#include <map>
#include <sstream>

#include "relational/support.h"
#include "support/errors.h"

namespace weir::test::pitfalls {
namespace {

using std::string;
using std::to_string;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;
using Texts = std::vector<string>;
using In = Stream<Change<Event>>;

Changes changesIn(const string& text) {
  Changes changes;
  std::istringstream words(text);
  for (string word; words >> word;) {
    const std::size_t kind = string("+<>-").find(word[0]), start = kind == string::npos ? 0 : 1;
    const std::size_t colon = word.find(':'), equals = word.find('=');
    const string key = word.substr(start, colon - start);
    changes.push_back(
        {start == 0 ? ChangeKind::Insert : static_cast<ChangeKind>(kind),
         {key == "null" ? std::nullopt : std::optional(key), std::stoi(word.substr(colon + 1)),
          equals == string::npos ? 0 : std::stoi(word.substr(equals + 1))}});
  }
  return changes;
}

Events eventsIn(const string& text) {
  Events events;
  for (const auto& change : changesIn(text)) events.push_back(change.row);
  return events;
}

/// However the inputs interleave, and with a restore after every step.
Report expectJoin(const string& left, const string& right, const auto& pipeline,
                  const Texts& expected) {
  Report report;
  for (unsigned seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    const auto out = ended(interleaved(eventsIn(left), eventsIn(right), random)).verify(pipeline);
    EXPECT_THAT(out.tuples(), UnorderedElementsAreArray(expected)) << seed;
    report = out.report;
  }
  return report;
}

Stream<string> within10s(const Stream<Event>& left, const Stream<Event>& right) {
  return timed(left)
      .keyBy(&Event::key)
      .leftJoin(timed(right).keyBy(&Event::key), between(0s, 10s),
                [](const Event& l, const Event* r) {
                  return l.key.value_or("null") + ',' + to_string(l.second) + ',' +
                         (r != nullptr ? to_string(r->second) : "null");
                });
}

auto rated(const Stream<Event>& orders, const Stream<Event>& rates) {
  return timed(orders)
      .keyBy(&Event::key)
      .leftJoin(timed(rates).keyBy(&Event::key), asOf(), [](const Event& order, const Event* rate) {
        return to_string(order.second) + '=' + (rate != nullptr ? to_string(rate->value) : "null");
      });
}

TEST(Pitfall, 1ANullRowAndAMatch) {
  expectJoin("a:1 b:2 c:3", "a:4 a:11 b:13 z:30", within10s,
             {"a,1,4", "a,1,11", "b,2,null", "c,3,null"});
}

TEST(Pitfall, 2UnmatchedRowsComeAtTheEnd) {
  expectJoin("a:1 b:5", "a:2", within10s, {"a,1,2", "b,5,null"});
}

TEST(Pitfall, 3NullKeys) {
  expectJoin("a:1 null:2", "a:3 null:4", within10s, {"a,1,3", "null,2,null"});
}

TEST(Pitfall, 4ThePartnerWasEvictedFirst) {
  expectJoin("a:5 x:14 x:40", "a:6 y:14 y:40", within10s, {"a,5,6", "x,14,null", "x,40,null"});
}

TEST(Pitfall, 5AWindowAfterAJoin) {
  const auto counted = [](const Stream<Event>& left, const Stream<Event>& right) {
    return within10s(left, right)
        .window(tumbling(10s))
        .aggregate(count())
        .map([](const auto& result) {
          return toText(result.window) + '=' + to_string(result.value);
        });
  };
  EXPECT_EQ(expectJoin("a:8 b:9 x:25", "a:17 y:25", counted, {"[0,10)=2", "[20,30)=1"}).late(), 0);
}

TEST(Pitfall, 6AnAsOfJoinOnABacklog) {
  expectJoin("e:1 e:5 e:9 e:10 e:12", "e:2=100 e:10=110", rated,
             {"1=null", "5=100", "9=100", "10=110", "12=110"});
}

TEST(Pitfall, 8TiesAndLateVersions) {
  const string orders = "e:5 e:25", rates = "e:2=100 e:2=101 e:20=120 e:3=105";
  EXPECT_EQ(expectJoin(orders, rates, rated, {"5=101", "25=120"}).late(), 1);
  const auto late = [](const Stream<Event>& left, const Stream<Event>& right) {
    return rated(left, right).late<1>().map([](const Event& rate) {
      return to_string(rate.value);
    });
  };
  expectJoin(orders, rates, late, {"105"});
}

/// Such as "a=13", or "-a" for a deletion.
Stream<string> upsertsOf(const ChangingStream<Event>& rows) {
  return rows.keyBy(&Event::key).upserts().map([](const Upsert<Event>& upsert) {
    const string key = upsert.row.key.value_or("null");
    return upsert.kind == UpsertKind::Delete ? '-' + key : key + '=' + to_string(upsert.row.value);
  });
}

TEST(Pitfall, 9KeysShiftInAnUpsertSink) {
  const auto out =
      scriptOf(changesIn("+1:0=7 +2:0=8 -1:0=7 +2:0=7 -2:0=8 +3:0=8")).verify([](const In& in) {
        return upsertsOf(ChangingStream(in));
      });
  EXPECT_THAT(out.tuples(), ElementsAre("1=7", "2=8", "-1", "2=7", "3=8"));
}

constexpr auto asEvent = [](const auto& group) {
  return Event{group.key, 0, static_cast<int>(group.value)};
};

TEST(Pitfall, 10ARowStopsMatching) {
  const auto out =
      scriptOf(eventsIn("a:0=4 a:0=9 a:0=-8 a:0=-1 a:0=20")).run([](const Stream<Event>& in) {
        return upsertsOf(in.keyBy(&Event::key)
                             .aggregate(sum(&Event::value))
                             .map(asEvent)
                             .filter([](const Event& row) { return row.value > 10; }));
      });
  EXPECT_THAT(out.tuples(), ElementsAre("a=13", "-a", "a=24"));
}

TEST(Pitfall, AnUpsertSinkDoesNotGetBackARowThatHasExpired) {
  const auto out =
      scriptOf(eventsIn("a:1=13 z:50=0 a:52=5 a:52=15 a:53=-15")).run([](const Stream<Event>& in) {
        return upsertsOf(timed(in)
                             .keyBy(&Event::key)
                             .expireAfter(10s)
                             .aggregate(sum(&Event::value))
                             .map(asEvent)
                             .filter([](const Event& row) { return row.value > 10; }));
      });
  EXPECT_THAT(out.tuples(), ElementsAre("a=13", "a=20", "-a"));
}

Stream<string> versionsAt(const Stream<Event>& probes, const ChangingStream<Event>& versions) {
  return timed(probes)
      .keyBy(&Event::key)
      .leftJoin(versions.keyBy(&Event::key), asOf(), [](const Event& probe, const Event* row) {
        return to_string(probe.second) + '=' + (row != nullptr ? to_string(row->value) : "null");
      });
}

TEST(Pitfall, ALogGivesARetractionItsOwnTime) {
  std::mt19937 random(1);
  // The row of a moves to b, where the old row is taken back only after that.
  const auto script =
      ended(interleaved(eventsIn("a:3 a:7 b:8 b:12"),
                        changesIn("+a:1=1 +b:1=2 <a:5=1 >b:5=1 <b:5=2 <b:10=1"), random));
  const auto out = script.verify([](const Stream<Event>& probes, const In& log) {
    return versionsAt(probes, ChangingStream(log.eventTime(timeOfChange)));
  });
  EXPECT_THAT(out.tuples(), ElementsAre("3=1", "7=null", "8=1", "12=null"));
}

TEST(Pitfall, ATotalAsOfATimeNeedsItsRowsInOrder) {
  const auto balances = [](bool sorts) {
    return [sorts](const Stream<Event>& probes, const Stream<Event>& amounts) {
      const Stream<Event> rows = sorts ? timed(amounts, 10).sortByTime() : timed(amounts, 10);
      return versionsAt(probes, rows.keyBy(&Event::key).aggregate(sum(&Event::value)).map(asEvent));
    };
  };
  const string probes = "a:7 a:12 a:100", amounts = "a:10=1 a:5=2";
  expectJoin(probes, amounts, balances(true), {"7=2", "12=3", "100=3"});
  Job job;
  balances(false)(job.from(eventsIn(probes)), job.from(eventsIn(amounts)));
  EXPECT_THAT(messageOf<GraphError>([&] { job.run(); }),
              HasSubstr("\"aggregate\" makes them in order of arrival"));
}

TEST(Pitfall, ATotalAsOfATimeNeedsTheResultsOfAnIntervalJoinSorted) {
  const auto balances = [](bool sorts) {
    return [sorts](const Stream<Event>& probes, const Stream<Event>& amounts) {
      const auto keyed = timed(amounts).keyBy(&Event::key);
      // A row leaves when its partner comes, so the one at 10 precedes the one at 5.
      const auto settles = [](const Event& row, const Event& other) {
        return row.value == -other.value;
      };
      const Stream<Event> paid = keyed.semiJoin(keyed, between(1s, 10s).where(settles));
      const Stream<Event> rows = sorts ? paid.sortByTime() : paid;
      return versionsAt(probes, rows.keyBy(&Event::key).aggregate(sum(&Event::value)).map(asEvent));
    };
  };
  const string probes = "a:7 a:12 a:100", amounts = "a:5=2 a:10=1 a:11=-1 a:13=-2";
  expectJoin(probes, amounts, balances(true), {"7=2", "12=3", "100=3"});
  Job job;
  balances(false)(job.from(eventsIn(probes)), job.from(eventsIn(amounts)));
  EXPECT_THAT(messageOf<GraphError>([&] { job.run(); }),
              HasSubstr("\"aggregate\" makes them in order of arrival"));
}

TEST(Pitfall, AnUpdateOfAPartnerLeavesNoRowAloneMeanwhile) {
  Job job;
  const auto orders = job.from(eventsIn("a:1 a:2")).keyBy(&Event::key);
  const auto prices =
      ChangingStream(job.from(changesIn("+a:0=1 <a:0=1 >a:0=2 <a:0=2 >a:0=3"))).keyBy(&Event::key);
  const auto isPriced = [](const Event&, const Event& price) { return price.value > 0; };
  Changes any, some;
  std::vector<Change<int>> priced;
  orders.semiJoin(prices, anyTime()).changes().into(any);
  orders.semiJoin(prices, anyTime().where(isPriced)).changes().into(some);
  orders
      .leftJoin(
          prices, anyTime(),
          [](const Event&, const Event* price) { return price != nullptr ? price->value : 0; })
      .changes()
      .into(priced);
  job.run();
  EXPECT_EQ(any, changesIn("+a:1 +a:2"));
  EXPECT_EQ(some, any);
  EXPECT_EQ(std::ranges::count(priced, Change<int>{ChangeKind::Insert, 0}), 2);
  EXPECT_THAT(rowsLeftBy(priced), ElementsAre(3, 3));
}

TEST(Pitfall, NoRowOfTheOtherSideComesBetweenTheHalvesOfAnUpdate) {
  Job job;
  const auto rows = timed(job.from(eventsIn("a:1 a:2 a:3 a:4"))).keyBy(&Event::key);
  Changes counted;
  rows.semiJoin(rows.aggregate(count()).map(asEvent).keyBy(&Event::key), anyTime())
      .changes()
      .into(counted);
  job.run();
  EXPECT_EQ(counted, changesIn("+a:1 +a:2 +a:3 +a:4"));
}

/// The table after each step of the script.
template <class Row>
Texts tablesOf(const Transcript<Change<Row>>& out, std::size_t steps, const auto& show) {
  Texts tables;
  std::vector<Change<Row>> changes;
  for (std::size_t step = 0; step < steps; ++step) {
    for (const auto& change : out.tuples(step)) changes.push_back(change);
    std::multiset<string> rows;
    for (const Row& row : rowsLeftBy(changes)) rows.insert(show(row));
    tables.emplace_back();
    for (const string& row : rows) tables.back() += row;
  }
  return tables;
}

TEST(Pitfall, 11TheMaximumIsRetracted) {
  const auto script = scriptOf(changesIn("+a:0=5 +a:0=9 +a:0=9 -a:0=9 -a:0=9 -a:0=5"));
  const auto keyed = script.verify([](const In& in) {
    return ChangingStream(in).keyBy(&Event::key).aggregate(max(&Event::value)).changes();
  });
  EXPECT_THAT(tablesOf(keyed, 6, [](const auto& row) { return to_string(row.value); }),
              ElementsAre("5", "9", "9", "9", "5", ""));
  const auto all = script.verify([](const In& in) {
    return ChangingStream(in).aggregate(count(), max(&Event::value)).changes();
  });
  ASSERT_EQ(rowsLeftBy(all.tuples()).size(), 1U);
  EXPECT_EQ(rowsLeftBy(all.tuples())[0].value, std::tuple(0, std::nullopt));
}

TEST(Pitfall, 12TopNRefills) {
  const auto out = scriptOf(changesIn("+p:0=5 +q:0=7 +r:0=9 +s:0=8 -p:0=5 -r:0=9 -s:0=8"))
                       .verify([](const In& in) {
                         return ChangingStream(in).top(2, descending(&Event::value)).changes();
                       });
  EXPECT_THAT(tablesOf(out, 7, [](const Event& row) { return row.key.value_or(""); }),
              ElementsAre("p", "pq", "qr", "rs", "rs", "qs", "q"));
}

TEST(Pitfall, 13TwoRowsSwapRanks) {
  const auto out = scriptOf(eventsIn("p:0=9 q:0=7 q:0=10")).verify([](const Stream<Event>& in) {
    return upsertsOf(in.keyBy(&Event::key)
                         .last()
                         .rank(2, descending(&Event::value))
                         .map([](const Ranked<Event>& each) {
                           return Event{each.row.key, 0, static_cast<int>(each.rank)};
                         }));
  });
  EXPECT_THAT(out.tuples(), ElementsAre("p=1", "q=2", "q=1", "p=2"));
}

TEST(Pitfall, 14ARetryHasAnotherTime) {
  const auto firstFor10s = [](int lag) {
    return [lag](const Stream<Event>& in) {
      return timed(in, lag).keyBy(&Event::key).expireAfter(10s).first();
    };
  };
  const auto script = scriptOf(eventsIn("a:1 a:3 b:4 a:12 a:13 z:100"));
  EXPECT_EQ(script.verify(firstFor10s(0)).tuples(), eventsIn("a:1 b:4 a:12 z:100"));
  EXPECT_EQ(keysHeldAfter(script, firstFor10s(0)), 1U);
  EXPECT_EQ(scriptOf(eventsIn("a:10 a:1 a:12")).verify(firstFor10s(10)).tuples(), eventsIn("a:10"));
  EXPECT_EQ(scriptOf(eventsIn("z:100 a:1 a:2")).verify(firstFor10s(0)).tuples(),
            eventsIn("z:100 a:1"));
}

TEST(Pitfall, 15ARetractionOutlivesItsState) {
  const auto out = scriptOf(changesIn("+a:1 +z:50 -a:1 +a:52")).verify([](const In& in) {
    return ChangingStream(in.eventTime(timeOfChange))
        .keyBy(&Event::key)
        .expireAfter(10s)
        .aggregate(count())
        .map(asEvent)
        .changes();
  });
  EXPECT_EQ(out.tuples(), changesIn("+a:0=1 +z:0=1 +a:0=1"));
  EXPECT_EQ(out.report.total("unknown retractions"), 1);
  EXPECT_THAT(out.report.warnings, ElementsAre(HasSubstr("a row that it does not have")));
}

TEST(Pitfall, 16AnUnchangedResultIsSentAgain) {
  const auto out =
      scriptOf(eventsIn("a:1=5 a:8=5 a:15=5 a:22=5 a:23=6")).verify([](const Stream<Event>& in) {
        return timed(in)
            .keyBy(&Event::key)
            .expireAfter(10s)
            .aggregate(max(&Event::value))
            .map(asEvent)
            .keyBy(&Event::second)
            .expireAfter(10s)
            .aggregate(sum(&Event::value))
            .changes();
      });
  EXPECT_THAT(tablesOf(out, 5, [](const auto& row) { return to_string(row.value); }),
              ElementsAre("5", "5", "5", "5", "6"));
  EXPECT_EQ(out.tuples().size(), 3U);
  EXPECT_EQ(out.report.total("unknown retractions"), 0);
}

}  // namespace
}  // namespace weir::test::pitfalls
