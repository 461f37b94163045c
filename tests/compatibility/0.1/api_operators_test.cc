// Operators, graphs and regions. saved_operators_test.cc runs the standard ones that keep state.

#include <weir/operators/beacon.h>
#include <weir/operators/functor.h>
#include <weir/operators/key_filters.h>
#include <weir/operators/merging.h>
#include <weir/operators/metrics_sink.h>
#include <weir/operators/pacing.h>

#include "api.h"

namespace api {
namespace {

using weir::Inputs, weir::Outputs;

/// Gives 1 to 4 from a thread, and asks for a cut after 2.
class Numbers : public weir::Operator<Inputs<>, Outputs<int>> {
 public:
  Numbers() : Operator({.outputs = {{.punctuation = weir::OutputPunctuation::Generating}}}) {
    declareState(next_);
    createThreads(1);
  }
  void process(std::size_t) override {
    weir::ConsistentRegionContext* const region = consistentRegion();
    while (!shutdownRequested()) {
      const weir::ConsistentRegionPermit permit(region);
      if (next_ > 4) return;
      submit(next_++);
      if (next_ % 2 == 1) submit(weir::Punctuation::WindowMarker);
      if (next_ == 3 && region->isTriggerOperator()) region->makeConsistent();
    }
  }

 private:
  int next_ = 1;
};

/// Sums between window markers, with every hook of a state handler.
class GroupSum : public weir::Operator<Inputs<int&>, Outputs<int>>, public weir::StateHandler {
 public:
  GroupSum() : Operator({.inputs = {{.punctuation = weir::InputPunctuation::Expecting}}}) {}

  void allPortsReady() override { warn("summing"); }
  void process(int& n, std::size_t) override { sum_ += n; }
  void process(weir::Punctuation marker, std::size_t) override {
    if (marker != weir::Punctuation::WindowMarker) return;
    submit<0>(std::exchange(sum_, 0));
    groups_.add(1);
  }
  void prepareToShutdown() override {}
  void close() override { closed = true; }
  std::string caveat() const override { return {}; }
  bool canRollBack() const override { return true; }
  std::optional<weir::OpenWindows> openWindows() override {
    return weir::OpenWindows{.count = 1, .due = weir::maxTime};
  }

  std::string describeState() const override { return "a sum"; }
  void drain() override {}
  bool prepareForNonBlockingCheckpoint(std::int64_t) override { return false; }
  void checkpoint(weir::Checkpoint& to) override { to << sum_; }
  void regionCheckpointed(std::int64_t) override {}
  void retireCheckpoint(std::int64_t) override {}
  void reset(weir::Checkpoint& from) override { from >> sum_; }
  void resetToInitialState() override { sum_ = 0; }

  bool closed = false;

 private:
  int sum_ = 0;
  weir::Counter& groups_ = counter("groups");
};

TEST(Api, GraphWithARegion) {
  const Folder folder;
  std::string warnings;
  weir::SystemClock clock;
  const weir::RunOptions options{.threads = 1,
                                 .batchSize = 0,
                                 .clock = &clock,
                                 .stateDirectory = folder / "state",
                                 .period = 1s,
                                 .fresh = false,
                                 .mayDropState = {"sum"},
                                 .onWarning = [&](const std::string& text) { warnings += text; },
                                 .fileSystem = &weir::systemFileSystem(),
                                 .runInBackground = {}};
  for (const bool again : {false, true}) {
    weir::Graph graph;
    const weir::OperatorRef<Numbers> numbers = graph.add<Numbers>("numbers");
    const auto sum = graph.add<GroupSum>("op");
    const auto sink = graph.add<weir::FileSink<int>>("out", weir::csv(folder / "sums.csv"));
    const weir::OutputPort<int> from = numbers.out();
    const weir::InputPort<int> to = sum.in<0>();
    graph.connect(from, to);
    graph.connectPorts(sum.out(), sink.in());
    graph.rename(sum, "sum");
    graph.threaded(to);
    graph.stepwise(sum);
    graph.consistent(numbers, {.trigger = weir::RegionTrigger::OperatorDriven,
                               .period = 1s,
                               .drainTimeout = 1h,
                               .resetTimeout = 1h,
                               .maxConsecutiveResetAttempts = 1});
    graph.check();
    EXPECT_EQ(graph.status().phase, weir::JobStatus::Phase::NotStarted);
    const weir::Report report = graph.run(options);
    EXPECT_EQ(report.alreadyFinished, again);
    EXPECT_EQ(folder.get("sums.csv"), "value\n3\n7\n");
    if (again) continue;
    EXPECT_TRUE(sum->closed);
    EXPECT_EQ(report.total("groups"), 2);
    EXPECT_GE(report.cuts, 1);
    EXPECT_EQ(report.resets, 0);
    EXPECT_NE(warnings.find("summing"), std::string::npos);

    const weir::JobStatus status = graph.status();
    const weir::OperatorStatus& op = status.operators.at(1);
    const weir::StreamStatus& stream = status.streams.at(0);
    EXPECT_EQ(op.name, "sum");
    EXPECT_EQ(op.inputs.at(0).tuples, 4);
    named(status.now, status.regions, status.warnings, stream.from, stream.output, stream.to,
          stream.input, op.outputs.at(0).markers, op.counters, op.watermark, op.heldBy, op.idle,
          op.wait, op.waitReason, op.windows, op.queueFill, op.pushesBack, op.busy, op.region,
          op.stateBytes,
          weir::RegionStatus{.cuts = 0, .resets = 0, .lastCut = {}, .cutDuration = {}});
  }
  const weir::SavedCheckpoint latest = weir::listCheckpoints(folder / "state").at(0);
  const weir::SavedOperator& saved = latest.operators.at(0);
  EXPECT_TRUE(latest.finished);
  named(latest.number, latest.damage, saved.name, saved.description, saved.cut, saved.bytes);
}

/// Gives the sum of its input when its timer is due, at the event time 9 s.
class Timed : public weir::Operator<Inputs<weir::Batch<int>>, Outputs<int, std::string>> {
 public:
  Timed() : Operator({.outputs = {{.time = weir::OutputTime::Assigned}}}) {}
  void process(const weir::Batch<int>& batch, std::size_t) override {
    for (std::size_t i = 0; i < batch.size(); ++i) sum_ += select(batch, i);
    setTimer(now());
  }
  void onTimer(weir::Timestamp) override {
    submitAt(at(9), sum_);
    submitWatermark(at(9));
    submit(std::string("done"), 1);
    flush();
    requestShutdown();
  }

  void neverCalled(const weir::Timeline& timeline) {
    forwardWindowPunctuation(weir::Punctuation::WindowMarker);
    submitIdle();
    setWait(weir::Wait::Fault, "why");
    holdWatermark(watermark());
    setRoom(0, room() + room(0) + batchSize());
    parallelFor(threads(), 1, [](std::size_t) {});
    produceAgain();
    blockUntilShutdownRequest();
    counter("n").set(counter("m").value());
    named(sourcesAreQuiet(), stopRequested(), model(), timeline.times, timeline.watermarkAt(0),
          timeline.after, weir::Wait::Quiet, weir::Wait::Behind);
    weir::ConsistentRegionContext& region = *consistentRegion();
    region.acquirePermit();
    region.resetRegion();
    region.cutSoon();
    region.releasePermit();
    named(region.index(), region.options(), region.isStartOfRegion(), region.isEndOfRegion(),
          region.isConsistentInputPort(0), region.sequenceId(), region.resetAttempt(),
          region.makeConsistentNonBlocking(), weir::CutStatus::Completed, weir::CutStatus::Pending,
          weir::CutStatus::Failed, region.fileSystem().status("x").kind);
  }

 private:
  int sum_ = 0;
};

TEST(Api, OperatorWithATimer) {
  weir::Job job;
  const weir::Inlet<int> inlet = job.inlet<int>();
  const auto [sums, words] = inlet.through<Timed>("timed");
  Ints got;
  sums.forEach([&](int n) { got.push_back(n); });
  inlet.push(5);
  EXPECT_TRUE(job.run().stopped);
  EXPECT_EQ(got, Ints{5});
}

TEST(Api, ModelsAndErrors) {
  named(
      weir::OperatorModel{
          .inputs = {{.punctuation = weir::InputPunctuation::WindowBound,
                      .punctuationWindow = true,
                      .control = false,
                      .needsEventTime = true,
                      .threaded = true,
                      .pushesBack = true}},
          .outputs = {{.punctuation = weir::OutputPunctuation::Preserving,
                       .windowPunctuationInputPort = 0,
                       .finalPunctuationPortScope = std::vector<std::size_t>{0},
                       .time = weir::OutputTime::Inherited,
                       .queueSize = 1}},
          .submitters = weir::Submitters::AnyThread,
          .files = {{.path = "p", .identity = "i", .written = true, .shared = true}},
          .regionRole = weir::RegionRole::Member,
          .awaited = weir::AwaitedFiles{.name = "n",
                                        .includes = [](const weir::FileUse&) { return false; },
                                        .mayBeOwn = true}},
      weir::InputPunctuation::Oblivious, weir::OutputPunctuation::Free, weir::OutputTime::None,
      weir::Submitters::None, weir::Submitters::OwnThreads, weir::RegionRole::StartOrMember,
      weir::RegionRole::None, weir::RegionTrigger::Periodic);

  weir::Job refused;
  const auto sums = refused.from({1}).consistent({.period = 1s}).through<GroupSum>("sum");
  refused.checkpointEvery(sums.autonomous().forEach([](int) {}), 1s);
  try {
    refused.check();
    ADD_FAILURE() << "the stream has no markers";
  } catch (const weir::GraphError& error) {
    const weir::GraphError::Problem& problem = error.problems().at(0);
    EXPECT_EQ(problem.operatorName, "sum") << problem.text;
  }

  weir::Job failing;
  failing.rename(failing.from({1}).forEach([](int) { throw weir::DataError("bad"); }), "sink");
  try {
    failing.run();
    ADD_FAILURE() << "the sink throws";
  } catch (const weir::OperatorError& error) {
    EXPECT_EQ(error.operatorName(), "sink");
    EXPECT_THROW(std::rethrow_exception(error.cause()), weir::DataError);
  }
}

class Negate : public weir::Stage<int, int> {
 public:
  weir::Batch<int> apply(const weir::Batch<int>& batch, weir::Scratch<int> scratch) const override {
    scratch.reserve(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) scratch.tuples()[i] = -batch[i];
    return {.tuples = {scratch.tuples(), batch.size()}, .timeline = batch.timeline};
  }
};

struct Seven : weir::Chunk {
  std::size_t read(void* tuples, std::size_t) override {
    if (std::exchange(used, true)) return 0;
    *static_cast<int*>(tuples) = 7;
    return 1;
  }
  std::string positionAfter(std::size_t records) const override {
    return std::string(records, '.');
  }
  bool used = false;
};

struct SevenReader : weir::ChunkReader {
  std::unique_ptr<weir::Chunk> next() override {
    return std::exchange(used, true) ? nullptr : std::make_unique<Seven>();
  }
  bool resume(const std::string& position) override {
    used = !position.empty();
    return true;
  }
  std::string position() const override { return used ? "." : ""; }
  std::string version() override { return "1"; }
  bool used = false;
};

TEST(Api, StagesAndChunks) {
  weir::Job job;
  Ints got;
  const weir::ChunkInput input{.open = [](std::size_t) { return std::make_unique<SevenReader>(); },
                               .partitions = 2,
                               .interrupt = {},
                               .files = {},
                               .names = {"a", "b"},
                               .caveat = ""};
  job.stream(job.add<weir::ChunkSource<int>>("sevens", input).out())
      .through<Negate>("negate")
      .into(got);
  job.run();
  EXPECT_EQ(got, (Ints{-7, -7}));
}

TEST(Api, StandardOperators) {
  using Function = int (*)(int);
  const Function twice = [](int n) { return 2 * n; };
  const auto index = [](std::uint64_t i) { return static_cast<int>(i); };
  const auto assign = [](int& out, int in) { out = in + 1; };
  const auto always = [](int) { return true; };
  weir::Job job;
  const weir::BeaconOptions three{
      .iterations = 3, .period = 0s, .initDelay = 0s, .triggerCount = 0};
  const auto numbers =
      job.stream(job.add<weir::Beacon<int, decltype(index)>>("beacon", index, three).out())
          .through<weir::Functor<int, int, decltype(assign)>>("functor", assign);
  Ints doubled, sums, dealt;
  numbers.through<weir::Union<Inputs<int>, int, Function>>("union", twice).into(doubled);
  numbers
      .through<weir::Punctor<int, decltype(always)>>("punctor", always,
                                                     weir::MarkerPosition::Before)
      .through<GroupSum>("sum")
      .into(sums);
  numbers.through<weir::ThreadedSplit<int>>("deal", 1U, 10U).into(dealt);
  numbers.through<weir::MetricsSink<int, Function>>("metrics", weir::Metric{"twice", twice, 1});
  EXPECT_EQ(job.run().total("twice"), 6);
  EXPECT_EQ(doubled, (Ints{2, 4, 6}));
  EXPECT_EQ(sums, (Ints{0, 1, 2}));
  EXPECT_EQ(dealt, (Ints{1, 2, 3}));

  named(sizeof(weir::Map<int, Function>), sizeof(weir::Filter<int, Function>),
        sizeof(weir::FlatMap<int, Ints (*)(int)>),
        sizeof(weir::Split<int, Function, weir::SplitBy::Index>),
        sizeof(weir::ForkingFunctor<int, Outputs<int>, std::tuple<weir::Unchanged>>),
        weir::SplitBy::Port, weir::SplitBy::Truth, weir::MarkerPosition::After,
        weir::DeDuplicateOptions{.resetOnDuplicate = false, .flushOnPunctuation = true},
        weir::ThrottleOptions{.period = 1s, .includePunctuations = true},
        weir::SortOptions{.eviction = {.partitionsMax = 1, .tuplesMax = 2, .ageMax = 3s},
                          .punctuate = true,
                          .flushOnFinal = true,
                          .minimumGap = 1s},
        weir::JoinOptions{.punctuate = true, .flushOnFinal = true},
        weir::JoinSide<Trade>{.window = weir::AnyPolicyWindow<Trade>(weir::sliding(weir::Time(1s))),
                              .equality = {&Trade::symbol},
                              .partitionBy = {&Trade::symbol, &Trade::volume},
                              .eviction = weir::tupleCount(1),
                              .outer = true,
                              .standIn = Trade()});
}

}  // namespace
}  // namespace api
