// What each operator submits. `verify` also plays each script in other batches, and with a restore
// into a new job after every step.

#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.h"
#include "weir/operators/functor.h"
#include "weir/operators/key_filters.h"
#include "weir/operators/merging.h"
#include "weir/operators/metrics_sink.h"
#include "weir/operators/pacing.h"
#include "weir/testing/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Ints = Stream<int>;

constexpr Timestamp at(int seconds) { return Timestamp(std::chrono::seconds(seconds)); }

/// "1 2 W F", or with the step that caused each, "1@0 2@3".
std::string textOf(const Transcript<int>& out, bool steps = false) {
  std::string text;
  for (const auto& entry : out.entries) {
    if (!text.empty()) text += ' ';
    text += entry.tuple                                     ? std::to_string(*entry.tuple)
            : entry.punctuation == Punctuation::FinalMarker ? "F"
                                                            : "W";
    if (steps) text += '@' + std::to_string(entry.step);
  }
  return text;
}

Script<int> scriptOf(std::initializer_list<int> tuples) {
  Script<int> script;
  for (const int tuple : tuples) script.tuple(tuple);
  return script;
}

/// Adds an operator and feeds each input. Of its outputs, gives the one numbered `Port`.
template <class Op, std::size_t Port = 0, class... Arguments>
auto joining(Arguments... arguments) {
  return [=](const auto& first, const auto&... others) {
    Graph& graph = first.graph();
    const auto op = graph.add<Op>("op", arguments...);
    std::size_t port = 0;
    const auto feed = [&]<class T>(const Stream<T>& in) { in.to({{op.in().node, port++}}); };
    (feed(first), ..., feed(others));
    return Stream(graph, op.template out<Port>());
  };
}

/// Each tuple with its event time, and each watermark, in seconds: "1@5 W7".
class Timekeeper final : public Operator<Inputs<int>, Outputs<std::string>> {
 public:
  void process(const int& tuple, std::size_t) override {
    submit(std::to_string(tuple) + '@' + secondsOf(eventTime()));
  }

 private:
  static std::string secondsOf(Timestamp time) { return std::to_string((time - at(0)) / 1s); }
  void onWatermark(Timestamp time) override {
    if (time != maxTime) submit('W' + secondsOf(time));
  }
};

template <class Pipeline>
auto timed(Pipeline pipeline) {
  return [=](const auto&... in) { return pipeline(in...).template through<Timekeeper>("times"); };
}

constexpr auto isOdd = [](int number) { return number % 2 != 0; };
constexpr auto lastDigit = [](int number) { return number % 10; };
using IsOdd = std::decay_t<decltype(isOdd)>;
using LastDigit = std::decay_t<decltype(lastDigit)>;

TEST(Functor, FiltersThenAssignsAndKeepsTimes) {
  const auto assign = [](int& out, int in) { out = in * 10; };
  const auto out =
      Script<int>().tupleAt(at(1), 1).tupleAt(at(2), 2).watermark(at(2)).tupleAt(at(3), 3).verify(
          timed(joining<Functor<int, int, decltype(assign), IsOdd>>(assign)));
  EXPECT_THAT(out.tuples(), ElementsAre("10@1", "W2", "30@3"));
}

TEST(Functor, ForksToOutputsOfOtherTypes) {
  const std::tuple makers([](int in) { return std::to_string(in); },
                          [](int& out, int in) { out = -in; });
  using Fork =
      ForkingFunctor<int, Outputs<std::string, int>, std::decay_t<decltype(makers)>, IsOdd>;
  const auto script = scriptOf({1, 2, 3}).windowMarker().end();
  EXPECT_THAT(script.run(joining<Fork>(makers)).tuples(), ElementsAre("1", "3"));
  EXPECT_EQ(textOf(script.run(joining<Fork, 1>(makers))), "-1 -3 W F");
}

TEST(Split, TakesIndexesModuloItsPortsAndDropsNegativeOnes) {
  using Plain = Split<int, Unchanged, SplitBy::Index>;
  EXPECT_EQ(
      textOf(
          scriptOf({0, 1, 4, -1, -2, 5, 7}).windowMarker().run(joining<Plain, 1>(3U, Unchanged()))),
      "1 4 7 W");
  // 2^64 - 3 is 1 modulo 3.
  const auto several = [](int) { return std::vector<std::uint64_t>{1, 2, 4, UINT64_MAX - 2}; };
  EXPECT_EQ(
      textOf(scriptOf({9}).run(
          joining<Split<int, std::decay_t<decltype(several)>, SplitBy::Index>, 1>(3U, several))),
      "9 9 9");
}

TEST(Union, ConvertsEachInputAndDropsWindowMarkers) {
  const std::tuple convert(
      Unchanged(), [](const std::string& text) { return std::stoi(text); }, std::negate<>());
  using Op = Union<Inputs<int, std::string, int>, int, std::decay_t<decltype(convert)>>;
  const auto out = Script<int, std::string, int>()
                       .tuple<2>(1)
                       .windowMarker()
                       .tuple<1>("2")
                       .end<1>()
                       .end<2>()
                       .tuple(3)
                       .end()
                       .verify(joining<Op>(convert));
  EXPECT_EQ(textOf(out), "-1 2 3 F");
}

constexpr auto digits = [](auto... each) {
  int number = 0;
  ((number = number * 100 + each), ...);
  return number;
};
using Digits = std::decay_t<decltype(digits)>;

TEST(Barrier, MatchesTuplesInTheirOrder) {
  const auto out = Script<int, int, int>()
                       .tuple(11)
                       .tuple(12)
                       .tuple<1>(21)
                       .windowMarker()
                       .tuple<2>(31)
                       .tuple<2>(32)
                       .tuple<2>(33)
                       .end()
                       .tuple<1>(22)
                       .tuple<1>(23)
                       .end<1>()
                       .end<2>()
                       .verify(joining<Barrier<Inputs<int, int, int>, int, Digits>>(digits));
  EXPECT_EQ(textOf(out, true), "112131@4 122232@8 F@11");
}

TEST(Barrier, MatchesWithinAKeyAndGivesTheLatestTime) {
  const auto out =
      Script<int, int>()
          .tupleAt(at(9), 11)
          .tupleAt(at(1), 12)
          .tupleAt(at(2), 21)
          .tupleAt<1>(at(5), 32)
          .tupleAt<1>(at(6), 41)
          .tupleAt<1>(at(7), 51)
          .verify(timed(joining<Barrier<Inputs<int, int>, int, Digits, LastDigit>>(digits)));
  EXPECT_THAT(out.tuples(), ElementsAre("1232@5", "1141@9", "2151@7"));
}

TEST(Pair, SubmitsEachGroupInPortOrderWithAMarker) {
  const auto out = Script<int, int>()
                       .tuple<1>(21)
                       .tuple<1>(22)
                       .windowMarker<1>()
                       .tuple(11)
                       .tuple(12)
                       .tuple(13)
                       .end()
                       .end<1>()
                       .verify(joining<Pair<Inputs<int, int>>>());
  EXPECT_EQ(textOf(out), "11 21 W 12 22 W F");
}

TEST(DeDuplicate, ByCountADuplicateStartsTheCountAgainUnlessToldNotTo) {
  const auto script = scriptOf({1, 2, 1, 3, 1, 4, 5, 1});
  using Op = DeDuplicate<int, Count>;
  EXPECT_EQ(textOf(script.verify(joining<Op>(Count(2)))), "1 2 3 4 5 1");
  EXPECT_EQ(textOf(script.verify(
                joining<Op>(Count(2), Unchanged(), DeDuplicateOptions{.resetOnDuplicate = false}))),
            "1 2 3 1 4 5 1");
}

TEST(DeDuplicate, ByTimeWithTheDuplicatesOnASecondPort) {
  const auto script = scriptOf({11})
                          .advanceClock(5s)
                          .tuple(21)
                          .advanceClock(5s + tick)
                          .tuple(31)
                          .windowMarker()
                          .tuple(41);
  using Op = DeDuplicate<int, Time, LastDigit, int, Unchanged, true>;
  EXPECT_EQ(textOf(script.verify(joining<Op>(Time(5s)))), "11 31 W");
  EXPECT_EQ(textOf(script.verify(joining<Op, 1>(Time(5s)))), "21 W 41");
  EXPECT_EQ(textOf(script.verify(
                joining<Op>(Time(5s), lastDigit, DeDuplicateOptions{.flushOnPunctuation = true}))),
            "11 31 W 41");
}

TEST(DeDuplicate, ByDelta) {
  const Delta within([](int number) { return number / 10; }, 2);
  using Op = DeDuplicate<int, std::decay_t<decltype(within)>, LastDigit>;
  EXPECT_EQ(textOf(scriptOf({11, 31, 32, 51, 81, 82, 11}).verify(joining<Op>(within))),
            "11 32 81 82");
}

TEST(DeDuplicate, ANanIsNeverADuplicate) {
  const auto out = Script<double>().tuple(NAN).tuple(NAN).tuple(1).tuple(1).run(
      joining<DeDuplicate<double, Count>>(Count(9)));
  EXPECT_EQ(out.tuples().size(), 3U);
}

TEST(DynamicFilter, PassesTheKeysThatHaveBeenAddedAndNotRemoved) {
  const auto script = Script<int, int, int>()
                          .tuple(11)
                          .tuple<1>(1)
                          .tuple(21)
                          .tuple(22)
                          .windowMarker<1>()
                          .windowMarker()
                          .tuple<2>(1)
                          .tuple<2>(7)
                          .tuple(31)
                          .end()
                          .end<1>()
                          .end<2>();
  using Op = DynamicFilter<Inputs<int, int, int>, LastDigit>;
  EXPECT_EQ(textOf(script.verify(joining<Op>(lastDigit)), true), "21@2 W@5 F@11");
  EXPECT_EQ(textOf(script.verify(joining<Op, 1>(lastDigit, true))), "11 22 W 31 F");
}

TEST(Delay, HoldsTuplesAndBothMarkersForItsTime) {
  const auto out = scriptOf({1})
                       .advanceClock(1s)
                       .tuple(2)
                       .windowMarker()
                       .advanceClock(1s)
                       .end()
                       .advanceClock(1s - tick)
                       .advanceClock(tick)
                       .advanceClock(1s)
                       .advanceClock(1s - tick)
                       .advanceClock(tick)
                       .verify(joining<Delay<int>>(3s));
  EXPECT_EQ(textOf(out, true), "1@7 2@8 W@8 F@10");
}

TEST(Delay, NoWatermarkOvertakesATuple) {
  const auto out = Script<int>()
                       .watermark(at(1))
                       .tupleAt(at(5), 1)
                       .watermark(at(6))
                       .advanceClock(1s)
                       .tupleAt(at(7), 2)
                       .watermark(at(8))
                       .advanceClock(1s)
                       .advanceClock(1s)
                       .verify(timed(joining<Delay<int>>(2s)));
  EXPECT_THAT(out.tuples(0), ElementsAre("W1"));
  EXPECT_THAT(out.tuples(6), ElementsAre("1@5", "W6"));
  EXPECT_THAT(out.tuples(7), ElementsAre("2@7", "W8"));
}

TEST(Throttle, SpacesTuplesAndOnRequestMarkers) {
  const auto script = scriptOf({1, 2})
                          .windowMarker()
                          .tuple(3)
                          .end()
                          .advanceClock(500ms - tick)
                          .advanceClock(tick)
                          .advanceClock(500ms)
                          .advanceClock(500ms);
  EXPECT_EQ(textOf(script.verify(joining<Throttle<int>>(2.0)), true), "1@0 2@6 W@6 3@7 F@7");
  EXPECT_EQ(textOf(script.verify(
                       joining<Throttle<int>>(2.0, ThrottleOptions{.includePunctuations = true})),
                   true),
            "1@0 2@6 W@7 3@8 F@8");
}

TEST(Throttle, MakesUpForOnePeriodOfALullAndNoMore) {
  Script<int> script = scriptOf({0}).advanceClock(100s);
  for (int number = 1; number <= 6; ++number) script.tuple(number);
  EXPECT_EQ(textOf(script.verify(joining<Throttle<int>>(1.0, ThrottleOptions{.period = 3s}))),
            "0 1 2 3 4");
}

TEST(Throttle, RefusesARateThatIsNotPositive) {
  for (const double rate : {0.0, -1.0, double{NAN}}) {
    EXPECT_THAT(messageOf<UsageError>([&] { const Throttle<int> op(rate); }), HasSubstr("rate"));
  }
}

TEST(Gate, LetsThroughAsManyAsAreAcknowledged) {
  const auto out = Script<int, int>()
                       .tuple(1)
                       .tuple(2)
                       .windowMarker()
                       .tuple(3)
                       .tuple(4)
                       .tuple(5)
                       .tuple(6)
                       .tuple(7)
                       .end()
                       .tuple<1>(1)
                       .windowMarker<1>()
                       .tuple<1>(99)
                       .tuple<1>(2)
                       .verify(joining<Gate<int, int, Unchanged>>(2U));
  EXPECT_EQ(textOf(out, true), "1@0 2@1 W@9 3@9 4@11 5@11 6@12 7@12 F@12");
}

TEST(Switch, HoldsEverythingWhileItIsShut) {
  const auto out = Script<int, bool>()
                       .tuple(1)
                       .windowMarker()
                       .tuple<1>(true)
                       .tuple(2)
                       .tuple<1>(false)
                       .tuple(3)
                       .end()
                       .tuple<1>(false)
                       .tuple<1>(true)
                       .verify(joining<Switch<int, bool>>());
  EXPECT_EQ(textOf(out, true), "1@2 W@2 2@3 3@8 F@8");
}

TEST(MetricsSink, ShowsTheLastTuplesValuesInTheReport) {
  const auto pipeline = [](const Ints& in) {
    in.through<MetricsSink<int, Unchanged, LastDigit>>("metrics", Metric{"all", Unchanged(), -5},
                                                       Metric{"last", lastDigit});
    return in;
  };
  const auto counters = [&](const Script<int>& script) {
    return script.run(pipeline).report["metrics"].counters;
  };
  using Counters = std::map<std::string, std::int64_t>;
  EXPECT_EQ(counters(scriptOf({17, 42})), (Counters{{"all", 42}, {"last", 2}}));
  EXPECT_EQ(counters(scriptOf({})), (Counters{{"all", -5}, {"last", 0}}));
}

}  // namespace
}  // namespace weir::test
