#include "checksum.h"

using namespace std::chrono_literals;

void bench::ysb(weir::Job& job, std::uint64_t events) {
  weir::KeyTable<std::uint64_t, std::uint32_t> campaigns;
  for (std::uint32_t ad = 0; ad < 1000; ++ad) campaigns[keyOf(ad)] = ad / 10;

  const auto results = job.generate(events, event<1000, 7>)
                           .filter([](const Event& e) { return e.value % 3 == 0; })
                           .eventTime(&Event::time, {.lag = lag})
                           .map([campaigns = std::move(campaigns)](const Event& e) {
                             return *campaigns.find(e.key);
                           })
                           .keyBy(std::identity())
                           .window(weir::tumbling(10s))
                           .aggregate(weir::count());
  checksum(results,
           [](const auto& r) { return hashOf(r.key, millisecondsOf(r.window.start), r.value); });
}
