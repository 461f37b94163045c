// Each saved file is a checkpoint that release 0.1 made of a window halfway through its stream.
// With WEIR_RECORD_STATE set, a test whose file is missing first makes it.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "weir/window/aggregates.h"
#include "weir/window/event_time_window.h"

namespace weir::format_one_test {
namespace {

using namespace std::chrono_literals;

struct Reading {
  std::string key;
  double value = 0;
};
WEIR_FIELDS(Reading, key, value);

/// Only its own `>>` can find its end.
struct Opaque {
  double latest = 0;
  friend Checkpoint& operator<<(Checkpoint& out, const Opaque& own) { return out << own.latest; }
  friend Checkpoint& operator>>(Checkpoint& in, Opaque& own) { return in >> own.latest; }
};

/// It cannot merge.
struct LatestReading {
  using State = Opaque;
  static void add(State& state, const Reading& reading) { state.latest = reading.value; }
  static double result(const State& state) { return state.latest; }
};

constexpr int halfway = 60;

/// Some readings come early, and some are late for a few of their windows.
void feed(auto& window, int begin, int end) {
  for (int i = begin; i < end; ++i) {
    const int second = i + (i % 4 == 0 ? -7 : i % 7 == 0 ? 9 : 0);
    window.insert({"key " + std::to_string(i * i % 11), 1.0 / (i + 3)}, Timestamp(second * 1s));
    window.advanceWatermark(Timestamp((i - 2) * 1s));
  }
}

std::string bytesOf(StateHandler& window) {
  Checkpoint checkpoint;
  window.checkpoint(checkpoint);
  return checkpoint.bytes();
}

template <class Window>
std::vector<typename Window::Result> secondHalfOf(Window& window) {
  std::vector<typename Window::Result> results;
  window.onResult([&](const auto& result) { results.push_back(result); });
  feed(window, halfway, 2 * halfway);
  window.advanceWatermark(maxTime);
  window.onResult({});
  return results;
}

void expectResumes(const std::string& name, auto window) {
  SCOPED_TRACE(name);
  const std::string path = WEIR_SAVED_FOLDER "/" + name;
  feed(window, 0, halfway);
  const std::string current = bytesOf(window);
  if (std::getenv("WEIR_RECORD_STATE") != nullptr && !std::filesystem::exists(path))
    std::ofstream(path, std::ios::binary) << current;
  const auto expected = secondHalfOf(window);
  EXPECT_FALSE(expected.empty());

  std::ostringstream saved;
  saved << std::ifstream(path, std::ios::binary).rdbuf();
  for (const std::string& bytes : {saved.str(), current}) {
    Checkpoint checkpoint(bytes);
    window.reset(checkpoint);
    EXPECT_TRUE(checkpoint.atEnd());
    EXPECT_TRUE(secondHalfOf(window) == expected);
  }
}

TEST(FormatOne, EveryKindOfWindowGoesOnAsIfItHadNotStopped) {
  const auto keyed = [](const auto& assigner) {
    return eventTimeWindow<Reading>(assigner, &Reading::key);
  };
  const auto total = sum(&Reading::value);
  expectResumes("tumbling", keyed(tumbling(8s)).aggregate(total));
  expectResumes("sliding", keyed(sliding(21s, 2s)).aggregate(total));
  expectResumes("growing", keyed(sliding(12s, 3s)).aggregate(collect(&Reading::value)));
  expectResumes("unmerged", keyed(sliding(9s, 3s)).aggregate(LatestReading()));
  expectResumes("sessions", keyed(sessions(3s)).aggregate(total));
  expectResumes("lateness", keyed(sliding(9s, 3s)).lateness(6s).aggregate(total));
  expectResumes("stored-sessions", keyed(sessions(3s)).aggregate(LatestReading()));
}

}  // namespace
}  // namespace weir::format_one_test
