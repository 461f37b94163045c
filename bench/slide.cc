#include "checksum.h"

void bench::slide(weir::Job& job, std::uint64_t events, std::int64_t window) {
  const auto results = job.generate(events, event<100, 7>)
                           .keyBy(&Event::key)
                           .window(weir::sliding(weir::Count(window)))
                           .aggregate(weir::last(&Event::value), weir::max(&Event::value));
  checksum(results, [](const auto& r) {
    const auto [value, max] = r.value;
    return hashOf(r.key, value, max);
  });
}
