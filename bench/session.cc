#include "checksum.h"

using namespace std::chrono_literals;

void bench::session(weir::Job& job, std::uint64_t events) {
  const auto results = job.generate(events, event<100'000, 7>)
                           .eventTime(&Event::time, {.lag = lag})
                           .keyBy(&Event::key)
                           .window(weir::sessions(2s))
                           .aggregate(weir::count());
  checksum(results, [](const auto& r) {
    return hashOf(r.key, millisecondsOf(r.window.start), millisecondsOf(r.window.end), r.value);
  });
}
