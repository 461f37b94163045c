// Event-time windows on the keyed host: nothing may show how many threads there are.

#include <gmock/gmock.h>

#include <map>
#include <memory>

#include "store/store.h"
#include "support/rows.h"
#include "support/temp_dir.h"

namespace weir::test::hosted {
namespace {

using namespace std::chrono_literals;

struct Sale {
  int second = 0, shop = 0;
  double amount = 0;
};
WEIR_FIELDS(Sale, second, shop, amount);

/// Some sales are late for a few of their windows, and some for all.
struct Sales {
  std::uint64_t count, shops, eachSecond;

  Sale operator()(std::uint64_t i) const {
    const std::uint64_t mixed = hashKey(i), delay = mixed % 50 == 0 ? (mixed >> 8) % 16 : mixed % 3;
    return {static_cast<int>(i / eachSecond) - static_cast<int>(delay),
            static_cast<int>((mixed >> 20) % shops), 1.0 / static_cast<double>(i + 1)};
  }
};

/// Each result with its watermark, each window marker and each late tuple, as a hash.
using Trace = std::vector<std::uint64_t>;

template <class T>
class Tracer final : public Operator<Inputs<Batch<T>>, Outputs<>> {
 public:
  explicit Tracer(Trace& trace) : trace_(trace) {}

  void process(const Batch<T>& batch, std::size_t) override {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const bool isTimed = batch.timeline.times != nullptr;
      trace_.push_back(hashKey(batch[i]) + (isTimed ? hashKey(batch.timeline.watermarkAt(i)) : 0));
    }
  }
  void process(Punctuation punctuation, std::size_t) override {
    if (punctuation == Punctuation::WindowMarker) trace_.push_back(0);
  }

 private:
  Trace& trace_;
};

struct Traces {
  Trace results, late;
  bool operator==(const Traces&) const = default;
};

template <class T>
void trace(const Stream<T>& stream, const std::string& name, Trace& into) {
  stream.to(stream.graph().template add<Tracer<T>>(name, into).in());
}

void runWindows(const auto& windows, const Sales& sales, std::uint64_t count,
                const RunOptions& options, Traces& traces) {
  Job job;
  const auto results =
      windows(job.generate(count, sales)
                  .eventTime([](const Sale& sale) { return atSecond(sale.second); }, {.lag = 2s})
                  .keyBy(&Sale::shop));
  trace(results, "results", traces.results);
  trace(results.late(), "late", traces.late);
  job.run(options);
}

std::string savedWindowsIn(const std::string& directory) {
  detail::Store store(systemFileSystem(), directory);
  for (const auto& state : store.load().operators) {
    if (state.name == "window") return state.parts.back();
  }
  return {};
}

/// The job stops twice, and goes on with other threads each time.
void expectAlikeOnAnyThreads(const auto& windows, const Sales& sales) {
  Traces expected;
  runWindows(windows, sales, sales.count, {}, expected);
  EXPECT_FALSE(expected.results.empty());
  EXPECT_FALSE(expected.late.empty());
  std::map<std::uint64_t, std::string> saved;
  for (const auto& threads : {std::array{1U, 3U, 2U}, std::array{4U, 1U, 3U}}) {
    const TempDir dir;
    Traces traces;
    for (std::uint64_t part = 1; part <= 3; ++part) {
      runWindows(windows, sales, sales.count * part / 3,
                 {.threads = threads[part - 1],
                  .stateDirectory = dir.path("state"),
                  .untilCaughtUp = part < 3},
                 traces);
      const std::string bytes = savedWindowsIn(dir.path("state"));
      EXPECT_FALSE(bytes.empty());
      EXPECT_TRUE(saved.emplace(part, bytes).first->second == bytes) << "part " << part;
    }
    EXPECT_TRUE(traces == expected) << "from " << threads[0] << " threads";
  }
}

constexpr Sales fewShops{9000, 300, 100};

TEST(HostedWindows, SlicesAreAlikeOnAnyThreadsOnceTheyOutgrowTheCache) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(sliding(9s, 3s)).punctuate().aggregate(sum(&Sale::amount));
  };
  expectAlikeOnAnyThreads(windows, {180'000, 50'000, 9000});
}

TEST(HostedWindows, ThatFireInPartsAreAlikeOnAnyThreads) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(tumbling(8s)).punctuate().aggregate(sum(&Sale::amount));
  };
  expectAlikeOnAnyThreads(windows, {180'000, 50'000, 9000});
}

TEST(HostedWindows, GrowingSlicesAreAlikeOnAnyThreads) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(sliding(7s, 2s)).aggregate(collect(&Sale::amount));
  };
  expectAlikeOnAnyThreads(windows, fewShops);
}

TEST(HostedWindows, SessionsAreAlikeOnAnyThreads) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(sessions(2s)).punctuate().aggregate(sum(&Sale::amount));
  };
  expectAlikeOnAnyThreads(windows, fewShops);
}

TEST(HostedWindows, PanesAreAlikeOnAnyThreads) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(sliding(4s, 2s)).lateness(3s).punctuate().aggregate(sum(&Sale::amount));
  };
  expectAlikeOnAnyThreads(windows, fewShops);
}

/// Its state can be neither saved nor copied.
struct BoxedCount {
  using State = std::unique_ptr<int>;
  static void add(State& state, const Sale&) {
    state = std::make_unique<int>(state ? *state + 1 : 1);
  }
  static int result(const State& state) { return *state; }
};

TEST(HostedWindows, StateThatCannotBeSavedMovesToTheThreads) {
  const auto windows = [](const auto& keyed) {
    return keyed.window(tumbling(3s)).aggregate(BoxedCount());
  };
  const Sales sales{120'000, 100'000, 15'000};
  Traces alone, shared;
  runWindows(windows, sales, sales.count, {}, alone);
  runWindows(windows, sales, sales.count, {.threads = 3}, shared);
  EXPECT_TRUE(shared == alone);
}

}  // namespace
}  // namespace weir::test::hosted
