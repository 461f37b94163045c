#include "checksum.h"

using namespace std::chrono_literals;

void bench::hop(weir::Job& job, std::uint64_t events) {
  const auto results = job.generate(events, event<1000, 4>)
                           .eventTime(&Event::time, {.lag = lag})
                           .keyBy(&Event::key)
                           .window(weir::sliding(60s, 1s))
                           .aggregate(weir::max(&Event::value), weir::count());
  checksum(results, [](const auto& r) {
    const auto [max, count] = r.value;
    return hashOf(r.key, millisecondsOf(r.window.start), max, count);
  });
}
