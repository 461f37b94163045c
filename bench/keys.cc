#include "checksum.h"

using namespace std::chrono_literals;

void bench::keys(weir::Job& job, std::uint64_t events) {
  const auto results = job.generate(events, event<1'000'000, 7>)
                           .eventTime(&Event::time, {.lag = lag})
                           .keyBy(&Event::key)
                           .window(weir::tumbling(60s))
                           .aggregate(weir::sum(&Event::value));
  checksum(results,
           [](const auto& r) { return hashOf(r.key, millisecondsOf(r.window.start), r.value); });
}
