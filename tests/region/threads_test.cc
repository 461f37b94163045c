// Regions whose operators have threads of their own, or queues between them.

#include <gmock/gmock.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <latch>
#include <random>

#include "region/operators.h"
#include "support/errors.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const OperatorModel threaded{.inputs = {{.threaded = true}}};

TEST(Threads, MakeConsistentReturnsOnceTheCutIsDurable) {
  std::vector<int> published;
  Line<CountingThread> line(published, 4);
  line.graph.consistent(line.source, driven);
  line.source->submitted = [&](int n) {
    if (n % 2 != 0) return;
    const std::int64_t cut = line.source->consistentRegion()->sequenceId();
    EXPECT_TRUE(line.source->consistentRegion()->makeConsistent());
    EXPECT_EQ(cut, n / 2);
  };
  line.graph.run();
  EXPECT_THAT(line.sum->calls, testing::IsSupersetOf({"checkpoint 3", "checkpoint 10"}));
  EXPECT_EQ(published, triangles(4));
}

/// docs/regions.md quotes its loop.
class QuotedSource final : public Operator<Inputs<>, Outputs<int>> {
 public:
  explicit QuotedSource(int end) : end_(end) {
    declareState(next_);
    createThreads(1);
  }

  void process(std::size_t) override {
    while (!shutdownRequested()) {
      const weir::ConsistentRegionPermit permit(consistentRegion());
      if (next_ == end_) return;
      submit(next_++);
      if (next_ % 1000 == 0) consistentRegion()->makeConsistent();  // operator-driven
    }
  }

 private:
  int next_ = 1, end_;
};

TEST(Threads, TheManualsSourceDeliversEachTupleOnceThroughAFailure) {
  std::vector<int> published;
  Line<QuotedSource> line(published, 1201);
  line.graph.consistent(line.source, driven);
  Fault fault;
  line.sink->tuple = [&](int sum) { fault(sum == 1100 * 1101 / 2); };
  EXPECT_EQ(line.graph.run().resets, 1);
  EXPECT_EQ(published, triangles(1200));
}

TEST(Threads, MakeConsistentIsFalseAfterAResetAndTheStateIsRestored) {
  std::vector<int> published;
  Line<CountingThread> line(published, 4);
  line.graph.consistent(line.source, driven);
  Fault fault;
  line.sink->tuple = [&](int sum) { fault(sum == 6); };
  std::vector<std::pair<bool, int>> results;
  line.source->submitted = [&](int n) {
    if (n == 4) return;
    const bool made = line.source->consistentRegion()->makeConsistent();
    results.emplace_back(made, line.source->count);
  };
  line.graph.run();
  EXPECT_THAT(results, ElementsAre(std::pair(true, 1), std::pair(true, 2), std::pair(false, 2),
                                   std::pair(true, 3)));
  EXPECT_EQ(published, triangles(4));
}

TEST(Threads, MakeConsistentNonBlockingDoesNotWaitForTheWrite) {
  std::vector<int> published;
  Line<CountingThread> line(published, 2);
  line.graph.consistent(line.source, driven);
  std::latch returned(1);
  line.source->submitted = [&](int n) {
    if (n != 1) return;
    EXPECT_EQ(line.source->consistentRegion()->makeConsistentNonBlocking(), CutStatus::Pending);
    returned.count_down();
  };
  line.graph.run({.runInBackground = [&](const auto& task) {
    returned.wait();
    task();
  }});
  EXPECT_THAT(line.sum->calls, Contains("checkpoint 1"));
}

TEST(Threads, MakeConsistentNeedsAPermit) {
  std::vector<int> published;
  Line<CountingThread> line(published, 1);
  line.graph.consistent(line.source, driven);
  line.source->thread = [&](std::size_t) { line.source->consistentRegion()->makeConsistent(); };
  EXPECT_THAT(messageOf<OperatorError>([&] { line.graph.run(); }), HasSubstr("needs a permit"));
}

TEST(Threads, AThreadThatFailedIsStartedAgain) {
  std::vector<int> published;
  Line<CountingThread> line(published, 50);
  line.graph.consistent(line.source, {.period = 1ns});
  Fault fault{3};
  line.source->submitted = [&](int n) { fault(n == 30); };
  EXPECT_EQ(line.graph.run().resets, 3);
  EXPECT_EQ(published, triangles(50));
}

TEST(Threads, TheErrorOfAThreadIsReportedThoughItsPermitAskedForTheResetFirst) {
  std::vector<int> published;
  Line<CountingThread> line(published, 1);
  line.graph.consistent(line.source, {.maxConsecutiveResetAttempts = 0});
  line.source->thread = [&](std::size_t) {
    try {
      const ConsistentRegionPermit permit(line.source->consistentRegion());
      Fault()();
    } catch (...) {
      line.source->blockUntilShutdownRequest();
      throw;
    }
  };
  EXPECT_THAT(messageOf<OperatorError>([&] { line.graph.run(); }),
              HasSubstr("\"source\": boom (the region is not reset"));
}

TEST(Threads, AThreadThatEndsLateIsStartedAgainThoughAHookWaitsForIt) {
  std::vector<int> published;
  Graph graph;
  const auto source = graph.add<Counting>("source", 1);
  const auto sum = append<Summing>(graph, "sum", source.out(),
                                   OperatorModel{.submitters = Submitters::OwnThreads});
  graph.consistent(source, driven);
  std::latch begun(1), replayed(1), again(1);
  std::atomic<int> turns = 0;
  sum->ready = [&] { sum->createThreads(1); };
  sum->thread = [&](std::size_t) {
    if (++turns > 1) return again.count_down();
    begun.count_down();
    replayed.wait();
  };
  Fault fault;
  sum->punctuation = [&](Punctuation, std::size_t) {
    begun.wait();
    fault();
    replayed.count_down();
    again.wait();
  };
  EXPECT_EQ(graph.run().resets, 1);
  EXPECT_EQ(turns, 2);
}

TEST(Threads, AHookThatWaitsForAFailedThreadStopsTheJob) {
  Graph graph;
  const auto source = graph.add<Counting>("source", 1);
  const auto sum = append<Summing>(graph, "sum", source.out(),
                                   OperatorModel{.submitters = Submitters::OwnThreads});
  graph.consistent(source, {.resetTimeout = 1ns});
  std::latch waiting(1), woken(1);
  sum->ready = [&] { sum->createThreads(1); };
  sum->thread = [&](std::size_t) {
    waiting.wait();
    Fault()();
  };
  sum->punctuation = [&](Punctuation, std::size_t) {
    waiting.count_down();
    woken.wait();
  };
  sum->shutdown = [&] { woken.count_down(); };
  EXPECT_THAT(messageOf<OperatorError>([&] { graph.run(); }),
              HasSubstr("boom (the region is not reset, since a hook of \"sum\" has not returned"));
}

TEST(Threads, AThreadThatHasEndedIsStartedAgain) {
  std::vector<int> published;
  Line<CountingThread> line(published, 5);
  line.graph.consistent(line.source, driven);
  Fault fault;
  line.sink->punctuation = [&](Punctuation, std::size_t) { fault(); };
  EXPECT_EQ(line.graph.run().resets, 1);
  EXPECT_EQ(published, triangles(5));
}

TEST(Threads, ACutDoesNotStopTheSourceWhileAMemberIsBehind) {
  Graph graph;
  std::vector<int> published;
  const auto source = graph.add<Counting>("source", 100);
  const auto sum = append<Summing>(graph, "sum", source.out(), threaded);
  append<Publishing>(graph, "sink", sum.out(), published);
  graph.consistent(source, driven);
  std::latch ahead(1);
  source->submitted = [&](int n) {
    if (n == 1) source->consistentRegion()->makeConsistentNonBlocking();
    if (n == 100) ahead.count_down();
  };
  sum->called = [&](const std::string&) { ahead.wait(); };
  graph.run();
  EXPECT_THAT(sum->calls, Contains("checkpoint 1"));
  EXPECT_EQ(published, triangles(100));
}

TEST(Threads, AStartWaitsWhenMuchOfItsOutputIsHeldForAlignment) {
  // The slow source keeps its permit, and so the marker, until the fast one has been paused.
  Graph graph;
  const auto fast = graph.add<Counting>("fast", 200'000);
  const auto slow = graph.add<CountingThread>("slow", 1);
  const auto sink = addRelay(graph, fast.out());
  graph.connect(slow.out(), sink.in());
  const auto watcher = graph.add<Counting>("watcher", -1);
  graph.consistent(fast, {.period = 1h});
  graph.consistent(slow);
  std::latch holding(1), paused(1);
  slow->submitted = [&](int) {
    holding.count_down();
    paused.wait();
  };
  int before = -1, pausedAt = 0;
  fast->submitted = [&](int n) {
    if (n != 1) return;
    holding.wait();
    fast->consistentRegion()->cutSoon();
  };
  watcher->submitted = [&](int) {
    if (std::exchange(before, fast->count) != fast->count) return;
    pausedAt = fast->count;
    paused.count_down();
    watcher->submit(Punctuation::FinalMarker);
  };
  EXPECT_THAT(graph.run()["relay"].in, ElementsAre(200'001));
  EXPECT_GT(pausedAt, 1000);
  EXPECT_LT(pausedAt, 50'000);
}

/// Passes tuples on from a thread of its own.
class Worker final : public Operator<Inputs<int>, Outputs<int>>, public StateHandler {
 public:
  Worker() { createThreads(1); }

  void process(const int& value, std::size_t) override {
    change([&] { queue_.push_back(value); });
  }
  void process(Punctuation, std::size_t) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return queue_.empty() || over_; });
    ended_ = true;
    changed_.notify_all();
  }
  void process(std::size_t) override {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !queue_.empty() || ended_ || over_; });
      lock.unlock();
      const ConsistentRegionPermit permit(consistentRegion());
      lock.lock();
      if (over_ || (ended_ && queue_.empty())) return;
      for (const int value : std::exchange(queue_, {})) submit(value);
      changed_.notify_all();
    }
  }
  void prepareToShutdown() override {
    change([&] { over_ = true; });
  }

  void checkpoint(Checkpoint& checkpoint) override {
    change([&] { checkpoint << queue_ << ended_; });
  }
  void reset(Checkpoint& checkpoint) override {
    change([&] { checkpoint >> queue_ >> ended_; });
  }
  void resetToInitialState() override {
    change([&] { queue_.clear(), ended_ = false; });
  }

 private:
  void change(const auto& action) {
    const std::lock_guard lock(mutex_);
    action();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> queue_;
  bool ended_ = false, over_ = false;
};

TEST(Threads, RandomGraphsDeliverEachTupleOnceThroughFailures) {
  constexpr int count = 300;
  std::int64_t resets = 0, cuts = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Graph graph;
    const RegionOptions options{
        .period = 1us * (1 + random() % 200), .maxConsecutiveResetAttempts = 1000, .backoff = {}};
    // Each stream with the number of paths by which a tuple reaches it.
    std::vector<std::pair<OutputPort<int>, int>> streams;
    for (auto sources = 1 + random() % 3; sources > 0; --sources) {
      streams.emplace_back(random() % 2 == 0 ? graph.add<Counting>("source", count).out()
                                             : graph.add<CountingThread>("source", count).out(),
                           1);
      graph.consistent(streams.back().first, options);
    }
    const auto feed = [&](InputPort<int> port) {
      int paths = 0;
      for (auto edges = 1 + random() % 2; edges > 0; --edges) {
        const auto& [from, more] = streams[random() % streams.size()];
        graph.connect(from, port);
        paths += more;
      }
      return paths;
    };
    const auto model = [&] { return random() % 2 == 0 ? threaded : OperatorModel{}; };
    for (auto steps = 1 + random() % 4; steps > 0; --steps) {
      if (random() % 4 == 0) {
        const auto worker = graph.add<Worker>("worker");
        streams.emplace_back(worker.out(), feed(worker.in()));
        continue;
      }
      const auto relay = graph.add<Summing>("relay", model());
      const auto sometimes = [dice = std::minstd_rand(random()), fault = Fault{2}](
                                 unsigned odds) mutable { fault(dice() % odds == 0); };
      relay->tuple = [relay, fail = sometimes](int value, std::size_t) mutable {
        relay->submit(value);
        fail(300);
      };
      relay->called = [fail = sometimes](const std::string&) mutable { fail(20); };
      streams.emplace_back(relay.out(), feed(relay.in()));
    }
    std::vector<int> published;
    graph.connect(streams.back().first, graph.add<Publishing>("sink", published, model()).in());

    const Report report = graph.run({.batchSize = 1 + random() % 20});
    resets += report.resets;
    cuts += report.cuts;
    std::vector<int> expected;
    for (int n = 1; n <= count; ++n) expected.insert(expected.end(), streams.back().second, n);
    std::sort(published.begin(), published.end());
    ASSERT_EQ(published, expected);
  }
  EXPECT_GT(resets, 150);
  EXPECT_GE(cuts, 150);
}

}  // namespace
}  // namespace weir::test
