// Patterns give the answers of MATCH_RECOGNIZE. Each test is the query of that name in
// recorded_matches.h. In SQL a condition's aggregates take in the row that is tested, and the
// default is to skip to the next row, so here both are spelled out.

#include <gmock/gmock.h>

#include <sstream>

#include "keyed/recorded_matches.h"
#include "support/rows.h"
#include "weir/testing/script.h"

namespace weir::test::recorded {
namespace {

using namespace std::chrono_literals;

struct Tick {
  int id = 0;
  std::string key;
  int price = 0;
  std::optional<int> volume;
  int second = 0;
};
WEIR_FIELDS(Tick, id, key, price, volume, second);

using Ticks = Pattern<Tick>;
using Rows = const Match<Tick>&;
using Values = std::vector<std::optional<std::int64_t>>;

std::vector<std::string> itemsOf(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream in(list);
  for (std::string item; std::getline(in, item, ',');) items.push_back(item);
  return items;
}

/// The watermark follows each row at a distance of `lag`.
Script<Tick> scriptOf(const std::string& rows, int lag) {
  Script<Tick> script;
  int greatest = 0;
  for (const std::string& row : itemsOf(rows)) {
    Tick tick;
    std::istringstream(row) >> tick.id >> tick.key >> tick.price >> tick.volume.emplace() >>
        tick.second;
    if (tick.volume == -1) tick.volume.reset();
    greatest = std::max(greatest, tick.second);
    script.tupleAt(atSecond(tick.second), tick).watermark(atSecond(greatest - lag));
  }
  return script.end();
}

struct Query {
  int lag = 5;
  bool hasKey = true;
};

void expectAnswer(const std::string& name, const Ticks& pattern,
                  const std::function<Values(Rows)>& measures, Query query = {}) {
  const auto keyOf = [=](const Tick& tick) { return query.hasKey ? tick.key : ""; };
  const auto measure = [&](Rows match) {
    std::string text = keyOf(match.first());
    for (const auto& value : measures(match))
      text += (text.empty() ? "" : " ") + (value ? std::to_string(*value) : "-");
    return text;
  };
  const RecordedMatches& recorded = recordedMatches(name);
  const auto out = scriptOf(recorded.rows, query.lag).run([&](const Stream<Tick>& in) {
    return in.keyBy(keyOf).match(pattern, measure);
  });
  EXPECT_THAT(out.tuples(), testing::UnorderedElementsAreArray(itemsOf(recorded.answer))) << name;
}

auto below(int price) {
  return [=](const Tick& tick) { return tick.price < price; };
}
auto from(int price) {
  return [=](const Tick& tick) { return tick.price >= price; };
}

std::optional<std::int64_t> lastOf(Rows match, const char* name, int Tick::* member,
                                   std::size_t offset = 0) {
  if (!match.has(name, offset)) return std::nullopt;
  return match.last(name, offset).*member;
}

Values ends(Rows m) { return {m.first().id, m.last().id}; }
Values middle(Rows m) { return {m.last("A").id, m.count("M"), m.last("Z").id}; }

TEST(RecordedPatterns, OfSingleRows) {
  expectAnswer(
      "two-steps",
      Ticks("A").then("B", [](const Tick& b, Rows m) { return b.price > m.last("A").price + 1; }),
      [](Rows m) -> Values {
        return {m.last("A").id, m.last("B").id, m.last("B").price - m.last("A").price};
      });
  expectAnswer("default-skip", Ticks("A", from(10)).then("B", from(10)).skipToNextRow(), ends);
  expectAnswer("no-partition",
               Ticks("A")
                   .then("B", [](const Tick& b, Rows m) { return b.key == m.last("A").key; })
                   .then("C", [](const Tick& c, Rows m) { return c.key != m.last("B").key; })
                   .skipToNextRow(),
               ends, {.hasKey = false});
  expectAnswer("late-rows",
               Ticks("A")
                   .then("B", [](const Tick& b, Rows m) { return b.price >= m.last("A").price; })
                   .skipToNextRow(),
               ends, {.lag = 2});
  expectAnswer("ties-by-second-key", Ticks("A").then("B").tiesBy(descending(&Tick::id)), ends);
}

TEST(RecordedPatterns, WithGreedyLoops) {
  expectAnswer("greedy-plus", Ticks("H", from(12)).oneOrMore().then("L", below(12)),
               [](Rows m) -> Values {
                 return {m.first("H").id, m.last("H").id, m.count("H"), m.last("L").price};
               });
  expectAnswer("star-may-be-empty",
               Ticks("A", below(12)).then("M", below(13)).zeroOrMore().then("Z", from(13)),
               [](Rows m) -> Values {
                 return {m.last("A").id, m.count("M"), lastOf(m, "M", &Tick::price),
                         m.last("Z").id};
               });
  expectAnswer("whole-match-measures", Ticks("A", below(15)).atLeast(2).then("B", from(15)),
               [](Rows m) -> Values {
                 return {m.count(), m.aggregate(min(&Tick::price)), m.first().id, m.last().id,
                         m.time().time_since_epoch() / 1s};
               });
  expectAnswer(
      "two-loops",
      Ticks("L", below(12)).oneOrMore().then("H", from(12)).oneOrMore().then("E", below(12)),
      [](Rows m) -> Values {
        return {m.count("L"), m.count("H"), m.aggregate("H", sum(&Tick::volume)), m.last("E").id};
      });
  const auto fits = [](const Tick& a, Rows m) {
    return m.aggregate("A", sum(&Tick::price)).value_or(0) + a.price <= 45;
  };
  expectAnswer("aggregate-in-define", Ticks("A", fits).oneOrMore().then("B"), [](Rows m) -> Values {
    return {m.first("A").id, m.aggregate("A", sum(&Tick::price)),
            m.aggregate("A", max(&Tick::volume)), m.last("B").id};
  });
}

TEST(RecordedPatterns, WithCounts) {
  const auto between = [](const Tick& b) { return b.price >= 10 && b.price <= 12; };
  expectAnswer(
      "optional", Ticks("A", below(12)).then("B", between).optional().then("C", from(13)),
      [](Rows m) -> Values { return {m.last("A").id, lastOf(m, "B", &Tick::id), m.last("C").id}; });
  expectAnswer("exact-count", Ticks("A", from(10)).times(3), [](Rows m) -> Values {
    return {m.first("A").id, m.first("A", 1).id, m.last("A").id,
            static_cast<int>(*m.aggregate("A", mean(&Tick::price)))};
  });
  expectAnswer("count-range", Ticks("A", below(14)).times(2, 3).then("B", from(14)),
               [](Rows m) -> Values { return {m.first("A").id, m.count("A"), m.last("B").id}; });
  expectAnswer("at-most",
               Ticks("A", below(11)).then("M", below(13)).times(0, 2).then("Z", from(13)), middle);
}

TEST(RecordedPatterns, WithReluctantLoops) {
  expectAnswer("reluctant",
               Ticks("A", below(12)).then("M").zeroOrMore().reluctant().then("Z", from(14)),
               middle);
  expectAnswer("ends-reluctant",
               Ticks("A")
                   .then("B", [](const Tick& b, Rows m) { return b.price >= m.last("A").price; })
                   .oneOrMore()
                   .reluctant(),
               [](Rows m) -> Values { return {m.last("A").id, m.count("B"), m.last("B").id}; });
}

TEST(RecordedPatterns, ThatOverlap) {
  const auto rises = [](const Tick& tick, Rows m) { return tick.price > m.last().price; };
  const auto falls = [](const Tick& tick, Rows m) { return tick.price < m.last().price; };
  const auto stops = [](const Tick& tick, Rows m) { return tick.price <= m.last("U").price; };
  expectAnswer("overlapping", Ticks("H", from(11)).oneOrMore().then("L", below(11)).skipToNextRow(),
               [](Rows m) -> Values {
                 return {m.first("H").id, m.last("L").id, m.aggregate("H", sum(&Tick::price))};
               });
  expectAnswer("rising-run",
               Ticks("S").then("U", rises).oneOrMore().then("E", stops).skipToLast("E"),
               [](Rows m) -> Values {
                 return {m.last("S").price, m.last("U").price, m.count("U"), m.last("E").id};
               });
  expectAnswer(
      "valley", Ticks("S").then("D", falls).oneOrMore().then("U", rises).skipToLast("U"),
      [](Rows m) -> Values { return {m.last("S").second, m.last("D").price, m.last("U").second}; });
  expectAnswer("skip-to-first",
               Ticks("A").then("B", from(11)).oneOrMore().then("C", below(11)).skipToFirst("B"),
               [](Rows m) -> Values { return {m.last("A").id, m.first("B").id, m.last("C").id}; });
  const auto near = [](const Tick& tick, Rows m) {
    return !m.has("A") || std::abs(tick.price - m.first("A").price) <= 2;
  };
  expectAnswer("against-the-first",
               Ticks("A", near).oneOrMore().then("B", std::not_fn(near)).skipToNextRow(),
               [](Rows m) -> Values {
                 return {m.first("A").id, lastOf(m, "A", &Tick::id, 1),
                         m.last("B").price - m.first("A").price};
               });
}

TEST(RecordedPatterns, WithATimeLimit) {
  expectAnswer("within",
               Ticks("A")
                   .then("B", [](const Tick& b, Rows m) { return b.price != m.last("A").price; })
                   .within(3s)
                   .skipToNextRow(),
               [](Rows m) -> Values { return {m.last("A").second, m.last("B").second}; });
  const auto holds = [](const Tick& x, Rows m) { return x.price > m.last("A").price - 3; };
  expectAnswer("within-and-gap",
               Ticks("A").then("X", holds).zeroOrMore().then("Z", std::not_fn(holds)).within(10s),
               [](Rows m) -> Values {
                 return {m.last("A").id, m.last("Z").id, m.last("A").price - m.last("Z").price};
               });
}

}  // namespace
}  // namespace weir::test::recorded
