#include "io/resume/trial.h"

#include <filesystem>
#include <random>

#include "runtime/execution.h"
#include "weir/operators/detail/event_time.h"
#include "weir/runtime/graph.h"

namespace weir::test {
namespace {

std::int64_t secondsOf(Timestamp watermark) {
  if (watermark == minTime) return -1;
  return (watermark + tick).time_since_epoch() / std::chrono::seconds(1);
}

class Recorder final : public Operator<Inputs<Row, BadRow>, Outputs<>> {
 public:
  /// Its own state is not saved, so no tuple may wait for it.
  explicit Recorder(Trial& trial) : Operator({.inputOrder = InputOrder::Never}), trial_(trial) {}

  void process(const Row& row, std::size_t) override {
    trial_.tuples.push_back({row.id, row.second, secondsOf(watermark()), row.text});
  }
  void process(const BadRow& row, std::size_t) override {
    trial_.badRows.push_back(std::filesystem::path(row.file).filename().string() + ":" +
                             std::to_string(row.line));
  }
  void process(Punctuation, std::size_t) override { ended = true; }

  bool ended = false;

 private:
  Trial& trial_;
};

/// The source that is added last is polled first, so this one runs before each step of the other.
class Driver final : public Operator<Inputs<>, Outputs<>> {
 public:
  explicit Driver(std::function<bool()> turn) : turn_(std::move(turn)) {}
  bool produce() override { return turn_(); }

 private:
  std::function<bool()> turn_;
};

std::vector<Row> copiesOf(const Row& row) {
  std::vector<Row> copies(static_cast<std::size_t>(row.copies), row);
  for (std::int64_t i = 0; Row & copy : copies) copy.second += i++;
  return copies;
}

using Stages = std::map<std::string, OperatorId>;

OutputPort<Row> addStep(Graph& graph, OutputPort<Row> from, Step step, Stages& stages) {
  const auto join = [&](const std::string& name, auto stage) {
    graph.connect(from, stage.in());
    stages[name] = stage;
    return stage.out();
  };
  auto time = [](const Row& row) { return Timestamp(std::chrono::seconds(row.second)); };
  auto keep = [](const Row&) { return true; };
  const std::function<Row(const Row&)> spoil = [](const Row& row) { return row; };
  switch (step) {
    case Step::Copy:
      return join("copy", graph.add<FlatMap<Row, decltype(&copiesOf)>>("copy", &copiesOf));
    case Step::Time:
      return join("time",
                  graph.add<AssignTime<Row, decltype(time)>>("time", time, EventTimeOptions{}));
    case Step::Keep:
      return join("keep", graph.add<Filter<Row, decltype(keep)>>("keep", keep));
    default:
      return join("spoil", graph.add<Map<Row, std::function<Row(const Row&)>>>("spoil", spoil));
  }
}

void addCounts(const Report& report, std::map<std::string, std::int64_t>& counts) {
  for (const OperatorReport& op : report.operators) {
    if (!op.in.empty()) counts[op.name + ".in"] += op.in.front();
    if (!op.out.empty()) counts[op.name + ".out"] += op.out.front();
  }
  counts["source.skipped"] += report.skipped();
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Seen& seen) {
  return out << seen.id << "@" << seen.second << " after " << seen.watermark << " " << seen.text;
}

bool Trial::run(const Leg& leg) {
  Trial next = *this;
  Graph graph;
  const auto source = graph.add<ChunkSource<Row>>("source", leg.input());
  OutputPort<Row> last = source.out();
  Stages stages;
  for (const Step step : leg.steps) last = addStep(graph, last, step, stages);
  const auto recorder = graph.add<Recorder>("recorder", next);
  graph.connect(last, recorder.in());
  graph.connect(source.out<1>(), recorder.in<1>());

  // Only the source, the guard and the watermarks are restored, by name, so that the stages may
  // change.
  const auto outputOf = [&](OperatorId stage) -> detail::Output& {
    return detail::nodesOf(graph)[stage.node]->outputs[0];
  };
  const auto restore = [&] {
    Checkpoint checkpoint(*saved);
    refused = true;
    source->reset(checkpoint);
    refused = false;
    std::int64_t second = -1;
    for (const auto& [name, watermark] : outputWatermarks) second = std::max(second, watermark);
    if (!stages.contains("time")) return;
    outputOf(stages["time"]).stamper->load(guard);
    if (second < 0) return;
    const Timestamp watermark = Timestamp(std::chrono::seconds(second)) - tick;
    outputOf(stages["time"]).receive({.timeline = {.after = watermark}}, false);
  };
  const auto save = [&] {
    Checkpoint checkpoint;
    source->drain();
    source->checkpoint(checkpoint);
    next.saved = checkpoint.bytes();
    for (const auto& [name, stage] : stages) {
      next.outputWatermarks[name] = secondsOf(outputOf(stage).watermark);
      if (outputOf(stage).stamper) next.guard = outputOf(stage).stamper->save();
    }
  };
  std::size_t steps = 0;
  graph.add<Driver>("driver", [&] {
    if (steps == 0 && saved) restore();
    const bool stop = steps++ == leg.stopAfter;
    if (stop || leg.checkpointsOften || recorder->ended) save();
    if (stop && !recorder->ended) detail::nodesOf(graph).front()->execution().stopNow();
    return !stop && !recorder->ended;
  });

  try {
    const Report report = graph.run({.threads = leg.threads, .batchSize = leg.batchSize});
    addCounts(report, next.counts);
    next.warnings.insert(next.warnings.end(), report.warnings.begin(), report.warnings.end());
  } catch (const OperatorError& failure) {
    try {
      std::rethrow_exception(failure.cause());
    } catch (const Error& cause) {
      error = cause.what();
      refused = refused && dynamic_cast<const StateError*>(&cause) != nullptr;
    }
    return true;
  }
  next.error.clear();
  next.refused = false;
  ++next.legs;
  *this = std::move(next);
  return recorder->ended;
}

void Trial::finishInLegs(Leg leg, unsigned seed, std::size_t stepsMax, std::size_t batchSizeMax) {
  std::mt19937 random(seed);
  do {
    leg.threads = random() % 3 == 0 ? 2 + random() % 2 : 1;
    leg.batchSize = 1 + random() % batchSizeMax;
    leg.stopAfter = random() % (stepsMax + 1);
    leg.checkpointsOften = random() % 4 == 0;
  } while (!run(leg));
}

std::vector<std::int64_t> Trial::ids() const {
  std::vector<std::int64_t> all;
  all.reserve(tuples.size());
  for (const Seen& seen : tuples) all.push_back(seen.id);
  return all;
}

}  // namespace weir::test
