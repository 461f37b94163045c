// How long after the event that closes a window its results reach a sink. Time counts from when the
// event was due to be sent, so a sender that is held up cannot hide a delay.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "../flags.h"
#include "../workloads.h"
#include "weir/weir.h"

namespace {

using namespace std::chrono_literals;
using bench::Event;

constexpr const char* usage = "usage: weir-latency [--seconds N] [--threads T]";
constexpr weir::Duration step = 1us, size = 10ms;

void measure(bench::Flags flags) {
  const weir::Duration length = std::chrono::seconds(flags.number("--seconds", 10));
  const auto threads = flags.number<std::size_t>("--threads", 1);
  flags.checkAllUsed();
  if (length < 1s) throw weir::UsageError("--seconds takes 1 or more");

  // An event's time is when it is due, counted from `start`. With no lag, the one at a window's end
  // closes the window.
  std::chrono::steady_clock::time_point start;
  const auto now = [&] { return weir::Timestamp(std::chrono::steady_clock::now() - start); };
  const weir::Timestamp end(length);
  std::vector<weir::Duration> delays;
  delays.reserve(length / size * 1000);

  weir::Job job;
  const auto events = job.inlet<Event>();
  events.eventTime(&Event::time)
      .keyBy(&Event::key)
      .window(weir::tumbling(size))
      .aggregate(weir::sum(&Event::value))
      .forEach([&](const auto& result) {
        if (result.window.end <= end) delays.push_back(now() - result.window.end);
      });
  job.start({.threads = threads});
  start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i <= length / step; ++i) {
    Event event = bench::event<1000, 0>(i);
    event.time = weir::Timestamp(i * step);
    while (now() < event.time) continue;
    events.push(event);
  }
  events.close();
  job.wait();

  std::sort(delays.begin(), delays.end());
  const auto at = [&](double share) {
    return delays[static_cast<std::size_t>(share * static_cast<double>(delays.size() - 1))] / 1.0us;
  };
  std::printf("%zu results: median %.0Lf us, 99th percentile %.0Lf us, greatest %.0Lf us\n",
              delays.size(), at(0.5), at(0.99), at(1));
}

}  // namespace

int main(int argc, char** argv) {
  return bench::exitStatusOf("weir-latency", usage,
                             [&] { measure(bench::Flags({argv + 1, argv + argc})); });
}
