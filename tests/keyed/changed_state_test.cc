// Jobs that resume though the types of their state have changed.

#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/store/state_directory.h"

namespace weir::test::changed {
namespace {

using namespace std::chrono_literals;
using std::string;
using std::to_string;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Old {
  std::int32_t n = 0;
  string tag = "old";
};
WEIR_FIELDS(Old, n, tag);

struct New {
  string label = "new";
  std::int64_t n = 0;
};
WEIR_FIELDS(New, label, n);

struct Narrowed {
  std::int16_t n = 0;
};
WEIR_FIELDS(Narrowed, n);

template <class T>
T numbered(int n) {
  T value;
  value.n = static_cast<decltype(value.n)>(n);
  return value;
}

string show(const Old& value) { return value.tag + to_string(value.n); }
string show(const New& value) { return value.label + to_string(value.n); }
string show(const Narrowed& value) { return to_string(value.n); }

/// Submits 1 to 6, and may stop the job after 3.
class Six final : public Operator<Inputs<>, Outputs<int>> {
 public:
  explicit Six(bool stops) : stops_(stops) { declareState(last_); }

  bool produce() override {
    if (last_ == 6) return false;
    submit(++last_);
    if (stops_ && last_ == 3) requestShutdown();
    return true;
  }

 private:
  bool stops_;
  int last_ = 0;
};

class ChangedState : public testing::Test {
 protected:
  using Build = std::function<Stream<string>(const Stream<int>&)>;

  /// The first run stops half way. Returns the warnings.
  std::vector<string> run(const Build& build, std::vector<string> mayDrop = {}) {
    Job job;
    build(job.stream(job.add<Six>("six", std::exchange(isFirst_, false)).out()))
        .write(csv(dir.path("out"), {.header = false}));
    return job
        .run({.threads = threads,
              .stateDirectory = dir.path("state"),
              .period = 1h,
              .mayDropState = std::move(mayDrop)})
        .warnings;
  }

  string refusalOf(const Build& build) {
    return messageOf<StateError>([&] { run(build); });
  }

  std::vector<string> dumpOf(const string& name) const {
    std::vector<string> lines;
    dumpState(dir.path("state"), name, [&](std::string_view line) { lines.emplace_back(line); });
    return lines;
  }

  TempDir dir;
  std::size_t threads = 1;

 private:
  bool isFirst_ = true;
};

auto warnsOfTheTag() {
  return Contains(AllOf(HasSubstr("tag\" is dropped"), HasSubstr("label\" start")));
}

auto warnsOfTheLabel() {
  return Contains(AllOf(HasSubstr("were read without"), HasSubstr("label")));
}

template <class State>
class Adder final : public Operator<Inputs<int>, Outputs<string>> {
 public:
  Adder() { declareState(sum_); }

  void process(const int& n, std::size_t) override {
    sum_.n = numbered<State>(static_cast<int>(sum_.n) + n).n;
    submit(show(sum_));
  }

 private:
  State sum_;
};

template <class State>
Stream<string> adding(const Stream<int>& in) {
  return in.through<Adder<State>>("adder");
}

TEST_F(ChangedState, OfAnOperatorResumesUnlessItIsNarrowed) {
  run(adding<Old>);
  EXPECT_THAT(refusalOf(adding<Narrowed>),
              HasSubstr("\"adder\" has changed: \"n\" was int32, and cannot become int16"));
  EXPECT_THAT(run(adding<New>), warnsOfTheTag());
  EXPECT_EQ(dir.read("out"), "old1\nold3\nold6\nnew10\nnew15\nnew21\n");
}

template <class T>
struct Summing : KeyedProcess<int, T, string> {
  static T initialState() {
    T state;
    if constexpr (std::is_same_v<T, New>) state.label = "sum";
    return state;
  }

  static void onTuple(const T& tuple, typename Summing::Context& key) {
    key.state().n += tuple.n;
    key.submit(show(tuple) + ':' + show(key.state()));
  }
};

/// Tuples wait for two seconds.
template <class T>
Stream<string> processing(const Stream<int>& in) {
  return in.map(numbered<T>)
      .eventTime([](const T& tuple) { return atSecond(static_cast<int>(tuple.n)); },
                 {.lag = 1500ms})
      .keyBy([](const T& tuple) { return static_cast<int>(tuple.n % 2); })
      .process(Summing<T>())
      .named("sums");
}

TEST_F(ChangedState, OfAKeyedProcessResumesWithTheTuplesThatWait) {
  run(processing<Old>);
  EXPECT_THAT(dumpOf("sums"), Contains(R"({"name":"state","key":1,"value":{"n":1,"tag":"old"}})"));
  threads = 2;
  EXPECT_THAT(run(processing<New>), AllOf(warnsOfTheTag(), warnsOfTheLabel()));
  EXPECT_EQ(dir.read("out"), "old1:old1\nnew2:sum2\nnew3:sum4\nnew4:sum6\nnew5:sum9\nnew6:sum12\n");
}

template <class T>
struct Total {
  using State = T;
  static void add(T& state, int n) { state.n = numbered<T>(static_cast<int>(state.n) + n).n; }
  static string result(const T& state) { return show(state); }
};

template <class T>
Stream<string> totalling(const Stream<int>& in) {
  return in.eventTime(atSecond)
      .window(tumbling(10s))
      .aggregate(Total<T>())
      .map([](const auto& result) { return result.value; });
}

TEST_F(ChangedState, OfAnAggregateResumes) {
  run(totalling<Old>);
  EXPECT_THAT(run(totalling<New>), warnsOfTheTag());
  EXPECT_EQ(dir.read("out"), "new21\n");
}

TEST_F(ChangedState, OfAnAggregateThatIsNarrowedMayBeDropped) {
  run(totalling<Old>);
  EXPECT_THAT(refusalOf(totalling<Narrowed>), HasSubstr("\"state.n\" was int32"));
  EXPECT_THAT(run(totalling<Narrowed>, {"window"}),
              ElementsAre("window: its saved state is dropped"));
  EXPECT_EQ(dir.read("out"), "15\n");
}

/// Fires at every fifth tuple.
template <class T>
struct Fifth final : FlinkTrigger<T> {
  TriggerResult onElement(const T&, Timestamp, Window, typename Fifth::Context& context) const {
    return ++context.state().n == 5 ? TriggerResult::Fire : TriggerResult::Continue;
  }
  void clear(Window, typename Fifth::Context&) const override {}
  TriggerResult onEventTime(Timestamp, Window, typename Fifth::Context&) const override {
    return TriggerResult::Continue;
  }
};

template <class T>
Stream<string> storing(const Stream<int>& in) {
  return in.eventTime(atSecond)
      .map(numbered<T>)
      .window(tumbling(10s))
      .trigger(Fifth<T>())
      .evictor(CountEvictor(3))
      .aggregate(collect([](const T& tuple) { return tuple; }))
      .map([](const auto& result) {
        string text;
        for (const T& tuple : result.value) text += show(tuple);
        return text;
      });
}

TEST_F(ChangedState, OfATriggerResumesWithTheTuplesOfItsWindow) {
  run(storing<Old>);
  EXPECT_THAT(run(storing<New>), warnsOfTheTag());
  EXPECT_EQ(dir.read("out"), "new3new4new5\n");
}

template <class T>
class Shower final : public Operator<Inputs<T>, Outputs<string>> {
 public:
  Shower() : Shower::Operator({.inputOrder = InputOrder::Always}) {}
  void process(const T& tuple, std::size_t) override { this->submit(show(tuple)); }
};

/// The second stream is ahead, so its tuples wait.
template <class T>
Stream<string> meeting(const Stream<int>& in) {
  const Stream<int> ahead(in.graph(), in.graph().add<Six>("ahead", false).out());
  const auto timed = [](const Stream<int>& rows) {
    return rows.eventTime(atSecond).map(numbered<T>);
  };
  return timed(in)
      .merge(timed(ahead.map([](int n) { return n + 10; })))
      .template through<Shower<T>>("shower");
}

TEST_F(ChangedState, OfTuplesThatWaitForTheirTurnResumes) {
  run(meeting<Old>);
  EXPECT_THAT(dumpOf("shower"), Contains(testing::EndsWith(R"("value":{"n":11,"tag":"old"}})")));
  EXPECT_THAT(run(meeting<New>), AllOf(warnsOfTheTag(), warnsOfTheLabel()));
  EXPECT_THAT(dir.read("out"),
              testing::EndsWith("new6\nnew11\nnew12\nnew13\nnew14\nnew15\nnew16\n"));
}

}  // namespace
}  // namespace weir::test::changed
