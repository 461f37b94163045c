// Patterns: their rules, their cost and their limits, and a comparison with a model.

#include <gmock/gmock.h>

#include <array>

#include "keyed/pattern_model.h"
#include "support/rows.h"
#include "weir/testing/script.h"

namespace weir::test::patterns {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAreArray;
using Rows = const Match<Row>&;

int secondOf(Timestamp time) { return static_cast<int>(time.time_since_epoch() / 1s); }

auto is(int value) {
  return [=](const Row& row) { return row.value == value; };
}

/// Such as "0-3@3": the ids of the first and last rows, and the result's time.
std::string span(Rows match) {
  return std::to_string(match.first().id) + '-' + std::to_string(match.last().id) + '@' +
         std::to_string(secondOf(match.time()));
}

using Show = std::function<std::string(Rows)>;

auto finding(const Pattern<Row>& pattern, bool partials = false, const Show& show = span) {
  return [=](const Stream<Row>& in) -> Stream<std::string> {
    auto found = in.keyBy(&Row::key).match(pattern, show, show);
    if (partials) return found.timedOut();
    return found;
  };
}

/// A row of one key for each digit, at each second from 0.
Script<Row> digits(const std::string& values) {
  Script<Row> script;
  for (int i = 0; const char digit : values) {
    script.tupleAt(atSecond(i), {i, 0, digit - '0', i}).watermark(atSecond(i));
    ++i;
  }
  return script;
}

std::vector<std::string> matchesIn(const std::string& values, const Pattern<Row>& pattern) {
  return digits(values).end().run(finding(pattern)).tuples();
}

struct Event {
  std::string order, kind;
  std::int64_t amount = 0;
};
WEIR_FIELDS(Event, order, kind, amount);

TEST(Pattern, FindsPaidAndUnpaidOrders) {
  const auto pipeline = [](const Stream<Event>& events) {
    const auto isOrder = [](const Event& event) { return event.kind == "order"; };
    const auto settles = [](const Event& event, const weir::Match<Event>& before) {
      return event.kind == "payment" && event.amount >= before.first("order").amount;
    };
    const auto orderOf = [](const weir::Match<Event>& match) { return match.first("order"); };

    const auto pattern =
        weir::Pattern<Event>("order", isOrder).later("payment", settles).within(30min);
    const auto paid = events.keyBy(&Event::order).match(pattern, orderOf, orderOf);
    const auto unpaid = paid.timedOut();

    return paid.map(&Event::order).merge(unpaid.map([](const Event& e) {
      return "no " + e.order;
    }));
  };
  const auto out = Script<Event>()
                       .tupleAt(atSecond(20), {"a", "payment", 5})
                       .tupleAt(atSecond(0), {"a", "order", 5})
                       .tupleAt(atSecond(10), {"a", "payment", 1})
                       .tupleAt(atSecond(10), {"b", "order", 7})
                       .watermark(atSecond(1809))
                       .tupleAt(atSecond(1810), {"b", "payment", 7})
                       .watermark(atSecond(1810))
                       .end()
                       .verify(pipeline);
  EXPECT_THAT(out.tuples(4), ElementsAre("a"));
  EXPECT_THAT(out.tuples(6), ElementsAre("no b"));
  EXPECT_EQ(out.tuples().size(), 2U);
}

TEST(Pattern, GreedyStepsNeverGiveRowsBack) {
  const auto ones = Pattern<Row>("A", is(1)).oneOrMore();
  EXPECT_THAT(matchesIn("1112", ones.then("B", is(1))), IsEmpty());
  EXPECT_THAT(matchesIn("1112", ones.reluctant().then("B", is(1))), ElementsAre("0-1@1"));
  EXPECT_THAT(matchesIn("112111", ones.within(2s)), ElementsAre("0-1@2", "3-4@5", "5-5@7"));
}

TEST(Pattern, AGapEndsAtTheFirstRowsThatFitUpToTheNextGap) {
  const auto start = Pattern<Row>("A", is(1)).later("B", is(2));
  EXPECT_THAT(matchesIn("120023", start.then("C", is(3))), ElementsAre("0-5@5"));
  const auto repeats = [](const Row& row, Rows before) { return row.value == before.last().value; };
  EXPECT_THAT(matchesIn("1233", Pattern<Row>("A", is(1)).later("B").later("C", repeats)),
              IsEmpty());
}

TEST(Pattern, AMatchWaitsForEarlierAttemptsAndIsNotLateForThat) {
  const auto rises = [](const Row& row, Rows before) { return row.value > before.first().value; };
  const auto out =
      digits("912000").end().verify(finding(Pattern<Row>("A").later("B", rises).within(4s)));
  EXPECT_THAT(out.tuples(), ElementsAre("1-2@4"));
  EXPECT_EQ(out.entries.at(0).time, atSecond(4));
}

TEST(Pattern, SendsLateRowsToTheLateOutput) {
  const auto out = digits("12").tupleAt(atSecond(1), {7}).end().verify([](const Stream<Row>& in) {
    return in.keyBy(&Row::key).match(Pattern<Row>("A"), span).late().map(&Row::id);
  });
  EXPECT_THAT(out.tuples(), ElementsAre(7));
}

TEST(Pattern, WithoutEventTimeTakesRowsAsTheyArrive) {
  const auto pattern = Pattern<Row>("A", is(1)).then("B", is(2));
  const Show id = [](Rows match) { return std::to_string(match.first().id); };
  const auto script = Script<Row>().tuple({0, 0, 1}).tuple({1, 0, 2}).tuple({2, 0, 1}).end();
  EXPECT_THAT(script.verify(finding(pattern, false, id)).tuples(1), ElementsAre("0"));
  EXPECT_THAT(script.verify(finding(pattern, true, id)).tuples(3), ElementsAre("2"));
  EXPECT_THROW(script.run(finding(pattern.within(1s))), UsageError);
}

TEST(Pattern, ReportsThePartialMatchOfAKeyThatExpires) {
  const auto out = digits("10").watermark(atSecond(9)).end().verify([](const Stream<Row>& in) {
    const auto pattern = Pattern<Row>("A", is(1)).later("B", is(2));
    return in.keyBy(&Row::key).expireAfter(5s).match(pattern, Show(span), Show(span)).timedOut();
  });
  EXPECT_THAT(out.tuples(4), ElementsAre("0-0@6"));
}

TEST(Pattern, KeepsAggregatesOfOneTypeApart) {
  const Show sums = [](Rows match) {
    std::string text;
    for (const auto member : {&Row::id, &Row::value})
      text += std::to_string(*match.aggregate(sum(member))) + ' ';
    for (const int factor : {2, 3})
      text +=
          std::to_string(*match.aggregate(sum([=](const Row& row) { return factor * row.id; })));
    return text;
  };
  EXPECT_THAT(digits("45").end().run(finding(Pattern<Row>("A").times(2), false, sums)).tuples(),
              ElementsAre("1 9 23"));
}

TEST(Pattern, TestsEachRowOfAHotKeyAFewTimes) {
  constexpr std::size_t rows = 2000;
  std::size_t calls = 0;
  const auto counted = [&](int value) {
    return [&calls, value](const Row& row) { return ++calls, row.value == value; };
  };
  const auto level = [&](const Row& row, Rows before) {
    return ++calls, row.value == before.last().value;
  };
  const auto a = Pattern<Row>("A", counted(1));
  for (const Pattern<Row>& pattern :
       {a.oneOrMore().then("B", counted(2)), a.then("B", level).oneOrMore().then("C", counted(2)),
        a.oneOrMore().reluctant().then("B", counted(2)), a.times(500).then("B", counted(2)),
        a.later("B", level).later("C", counted(2)).skipToNextRow(),
        a.later("B", counted(1)).then("C", counted(2))}) {
    for (const char* ending : {"2", "3"}) {
      for (const auto& each : {pattern, pattern.skipToNextRow(), pattern.within(700s)}) {
        calls = 0;
        matchesIn(std::string(rows, '1') + ending, each);
        EXPECT_LT(calls, 12 * rows) << each.spec().text() << ", ending in " << ending;
      }
    }
  }
  // The limit counts the rows that are aggregated, too.
  const auto small = [](const Row& row, Rows before) {
    return row.value == 1 && before.aggregate("B", mean(&Row::value)).value_or(0) < 2;
  };
  const auto running = a.then("B", small).oneOrMore().then("C").limits({.testsMax = 5});
  EXPECT_THAT(matchesIn(std::string(rows, '1') + '2', running), ElementsAre("0-2000@2000"));
}

TEST(Pattern, StopsAtItsLimits) {
  const auto waits = Pattern<Row>("A", is(1)).later("B", is(2)).limits({.rowsMax = 3});
  EXPECT_THAT(matchesIn("1002", waits), ElementsAre("0-3@3"));
  EXPECT_THAT([&] { matchesIn("1000", waits); },
              ThrowsMessage<Error>(HasSubstr("\"A ... B\" holds more than 3 rows of one key")));
  auto explodes = Pattern<Row>("A").limits({.testsMax = 1000});
  for (const char* name : {"B", "C", "D"}) explodes = explodes.then(name).zeroOrMore().reluctant();
  EXPECT_THAT([&] { matchesIn(std::string(50, '1'), explodes.then("E", is(2))); },
              ThrowsMessage<Error>(HasSubstr("more than 1000 tests")));
}

TEST(Pattern, SaysWhichRowOrVariableIsMissing) {
  const auto asking = [](const char* name) {
    return [=] {
      matchesIn("1", Pattern<Row>("A", [=](const Row&, Rows m) { return m.last(name).id > 0; }));
    };
  };
  EXPECT_THAT(asking("A"), ThrowsMessage<Error>(HasSubstr("has no row of \"A\"")));
  EXPECT_THAT(asking("B"), ThrowsMessage<Error>(HasSubstr("has no variable \"B\"")));
}

TEST(PatternSpec, ReadsWhatItWrites) {
  const std::string text = "a B* C+? D? E?? ... F{3} G{2,} H{0,4}? a";
  EXPECT_EQ(PatternSpec::parse(text).text(), text);
  EXPECT_EQ(PatternSpec::parse(" A{ ,1 }B{1,}...C ").text(), "A? B+ ... C");
}

TEST(PatternSpec, RefusesWhatMakesNoSense) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "needs a variable"},
           {"A* B?", "not optional"},
           {"A ...", "each side of every gap"},
           {"... A", "each side of every gap"},
           {"A ... B* ... C", "each side of every gap"},
           {"A{3,2}", "no row can match A{3,2}"},
           {"A{0} B", "no row can match"},
           {"A{", "needs a count at its end"},
           {"A{2 B", R"(needs "}" at "B")"},
           {"A{99999999999999999999}", "a smaller count"},
           {"A++", "at \"+\""},
           {"A | B", "no alternatives"},
           {"(A B)+", "no groups"}}) {
    EXPECT_THAT([&given = text] { PatternSpec::parse(given).check(); },
                ThrowsMessage<UsageError>(HasSubstr(message)))
        << text;
  }
  EXPECT_THROW(Pattern<Row>("A").within(0s).spec().check(), UsageError);
  EXPECT_THROW(Pattern<Row>("A").skipToLast("B").spec().check(), UsageError);
}

/// Rows out of order, with ties and late ones, and the model's answer for them.
struct Trial {
  explicit Trial(unsigned seed, int rows) : random(seed), query(random) {
    std::array<std::vector<Row>, 2> byKey;
    int watermark = -1, value = 0;
    for (int id = 0; id < rows; ++id) {
      if (random() % 2 == 0) value = static_cast<int>(random() % 4);
      const Row row{id, random() % 4 == 0, value, id / 2 + static_cast<int>(random() % 3)};
      script.tupleAt(atSecond(row.second), row);
      if (row.second > watermark) byKey.at(row.key).push_back(row);
      if (random() % 4 == 0) script.watermark(atSecond(watermark = id / 2));
    }
    script.watermark(atSecond(Query::lastSecond)).windowMarker().end();
    for (const std::vector<Row>& own : byKey) answer.add(query, own);
  }

  auto pipeline(bool partials) const {
    return finding(query.pattern(), partials, [this](Rows match) {
      return showMatch(query.rules, secondOf(match.time()), match);
    });
  }

  std::mt19937 random;
  Query query;
  Script<Row> script;
  Answer answer;
};

TEST(Pattern, AgreesWithAModel) {
  std::size_t matches = 0, partials = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Trial trial(seed, 40);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + trial.query.pattern().spec().text());
    ASSERT_THAT(trial.script.run(trial.pipeline(false)).tuples(),
                UnorderedElementsAreArray(trial.answer.matches));
    ASSERT_THAT(trial.script.run(trial.pipeline(true)).tuples(),
                UnorderedElementsAreArray(trial.answer.partials));
    matches += trial.answer.matches.size();
    partials += trial.answer.partials.size();
  }
  EXPECT_GT(std::min(matches, partials), 2000U);
}

TEST(Pattern, GivesTheSameInAnyBatchesThreadsAndRestores) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Trial trial(seed, 24);
    SCOPED_TRACE("seed " + std::to_string(seed));
    const bool partials = seed % 2 == 1;
    ASSERT_THAT(trial.script.verify(trial.pipeline(partials)).tuples(),
                UnorderedElementsAreArray(partials ? trial.answer.partials : trial.answer.matches));
  }
}

/// Notes at a window marker how many keys and rows it holds.
class Watched final : public KeyedOperator<Inputs<Row>, Outputs<std::string, std::string>> {
 public:
  Watched(KeyedDefinition definition, std::optional<std::size_t>& held)
      : KeyedOperator(std::move(definition)), held_(held) {}

  using KeyedOperator::process;
  void process(Punctuation punctuation, std::size_t port) override {
    if (punctuation == Punctuation::WindowMarker) held_ = openWindows()->count;
    KeyedOperator::process(punctuation, port);
  }

 private:
  std::optional<std::size_t>& held_;
};

TEST(Pattern, HoldsNothingOnceTimeHasPassed) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Trial trial(seed, 40);
    if (trial.query.within == 0) continue;
    std::optional<std::size_t> held;
    trial.script.run([&](const Stream<Row>& in) {
      const auto measure = detail::untypedMeasure<Row>(span);
      const auto op = in.graph().add<Watched>(
          "match", detail::matchOf(in.keyBy(&Row::key), trial.query.pattern(), measure, measure),
          held);
      detail::connectInputs(op, in);
      return Stream(in.graph(), op.out());
    });
    EXPECT_EQ(held, 0U) << "seed " << seed;
  }
}

}  // namespace
}  // namespace weir::test::patterns
