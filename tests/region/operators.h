#pragma once

// Operators with state, for testing regions. Tuples are ints.

#include <functional>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/script.h"

namespace weir::test {

inline constexpr RegionOptions driven{.trigger = RegionTrigger::OperatorDriven, .backoff = {}};

/// Has checkpoints written on the job's own thread, so that a run always goes the same way.
inline void atOnce(const std::function<void()>& task) { task(); }

/// 1, 3, 6, 10...: the running sums of 1 to `count`.
inline std::vector<int> triangles(int count) {
  std::vector<int> sums;
  for (int n = 1; n <= count; ++n) sums.push_back(n * (n + 1) / 2);
  return sums;
}

/// Throws the first `times` times that it is called with `true`.
struct Fault {
  int times = 1;
  void operator()(bool now = true) {
    if (now && times-- > 0) throw std::runtime_error("boom");
  }
};

/// Submits 1 to `last`, and asks for a cut after each multiple of `cutEvery`.
class Counting : public Source {
 public:
  explicit Counting(int last, int cutEvery = 0) : last_(last), cutEvery_(cutEvery) {
    declareState(count);
  }
  using Source::consistentRegion;

  bool produce() override {
    if (count == last_) return false;
    submit(++count);
    submitted(count);
    if (cutEvery_ > 0 && count % cutEvery_ == 0) consistentRegion()->makeConsistentNonBlocking();
    return true;
  }

  int count = 0;
  std::function<void(int)> submitted = [](int) {};

 private:
  int last_, cutEvery_;
};

/// Submits 1 to `last` from a thread of its own.
class CountingThread : public Source {
 public:
  explicit CountingThread(int last) {
    declareState(count);
    createThreads(1);
    thread = [this, last](std::size_t) {
      for (;;) {
        const ConsistentRegionPermit permit(consistentRegion());
        if (count == last || shutdownRequested()) return;
        submit(++count);
        submitted(count);
      }
    };
  }
  using Source::consistentRegion;

  int count = 0;
  /// Called under the permit.
  std::function<void(int)> submitted = [](int) {};
};

/// Submits the running sum of its input, and writes down the calls that it gets about its state.
class Summing : public Relay, public StateHandler {
 public:
  explicit Summing(OperatorModel model = {}) : Relay(std::move(model)) {
    tuple = [this](int value, std::size_t) { add(value); };
  }
  using Relay::consistentRegion;

  void add(int value) { submit(sum += value); }

  void drain() override { note("drain"); }
  void checkpoint(Checkpoint& checkpoint) override {
    note("checkpoint " + std::to_string(sum));
    checkpoint << sum;
  }
  void reset(Checkpoint& checkpoint) override {
    checkpoint >> sum;
    note("reset " + std::to_string(sum));
  }
  void resetToInitialState() override {
    sum = 0;
    note("initial");
  }
  void regionCheckpointed(std::int64_t cut) override { note("durable " + std::to_string(cut)); }
  void retireCheckpoint(std::int64_t cut) override { note("retire " + std::to_string(cut)); }

  int sum = 0;
  std::vector<std::string> calls;
  /// Hears each call as it is written down.
  std::function<void(const std::string&)> called = [](const std::string&) {};

 private:
  void note(const std::string& call) { called(calls.emplace_back(call)); }
};

/// Shows its tuples in `published`, which outlives a run, once they are committed.
class Publishing : public Scripted<Inputs<int>, Outputs<>>, public StateHandler {
 public:
  explicit Publishing(std::vector<int>& published, OperatorModel model = {})
      : Scripted(std::move(model)), published_(published) {}
  using Scripted::consistentRegion;

  using Scripted::process;
  void process(const int& value, std::size_t) override {
    tuple(value);
    all_.push_back(value);
  }

  void checkpoint(Checkpoint& checkpoint) override { checkpoint << (saved_ = all_); }
  void reset(Checkpoint& checkpoint) override {
    all_ = saved_ = checkpoint.take<std::vector<int>>();
  }
  void resetToInitialState() override { all_ = saved_ = {}; }
  bool canRollBack() const override { return published_.size() <= saved_.size(); }

  void regionCheckpointed(std::int64_t) override {
    if (published_.size() > saved_.size() ||
        !std::equal(published_.begin(), published_.end(), saved_.begin())) {
      throw UsageError("a published tuple has changed");
    }
    published_ = saved_;
  }

  std::function<void(int)> tuple = [](int) {};

 private:
  std::vector<int>& published_;
  std::vector<int> all_, saved_;
};

template <class Op, class... Arguments>
OperatorRef<Op> append(Graph& graph, const std::string& name, OutputPort<int> from,
                       Arguments&&... arguments) {
  const auto op = graph.add<Op>(name, std::forward<Arguments>(arguments)...);
  graph.connect(from, op.in());
  return op;
}

/// source -> sum -> sink
template <class From = Counting>
struct Line {
  template <class... Arguments>
  explicit Line(std::vector<int>& published, Arguments... arguments)
      : source(graph.add<From>("source", arguments...)),
        sum(append<Summing>(graph, "sum", source.out())),
        sink(append<Publishing>(graph, "sink", sum.out(), published)) {}

  Graph graph;
  OperatorRef<From> source;
  OperatorRef<Summing> sum;
  OperatorRef<Publishing> sink;
};

}  // namespace weir::test
