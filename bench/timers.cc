#include <array>

#include "checksum.h"

using namespace std::chrono_literals;

namespace {

/// A key's totals for the even and the odd minute, each plus one. Zero stands for none.
using Totals = std::array<std::uint64_t, 2>;

struct MinuteTotals : weir::KeyedProcess<std::uint64_t, Totals, std::uint64_t> {
  static void onTuple(const bench::Event& event, Context& key) {
    const auto minute = std::chrono::floor<std::chrono::minutes>(event.time);
    std::uint64_t& total = key.state()[minute.time_since_epoch().count() % 2];
    if (total == 0) key.setTimer(minute + 1min - 1ms);
    total += event.value + (total == 0 ? 1 : 0);
  }

  static void onTimer(Context& key) {
    const auto minute = std::chrono::floor<std::chrono::minutes>(key.time());
    std::uint64_t& total = key.state()[minute.time_since_epoch().count() % 2];
    key.submit(
        bench::hashOf(key.key(), bench::millisecondsOf(minute), std::exchange(total, 0) - 1));
  }
};

}  // namespace

void bench::timers(weir::Job& job, std::uint64_t events, bool arrivalOrder) {
  job.generate(events, event<1'000'000, 7>)
      .eventTime(&Event::time, {.lag = lag})
      .keyBy(&Event::key)
      .process(MinuteTotals(), {.arrivalOrder = arrivalOrder})
      .through<Checksum>("checksum");
}
