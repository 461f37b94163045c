#include "weir/weir.h"
#include "workloads.h"

using namespace std::chrono_literals;

bench::Checksum bench::ysb(std::uint64_t events, const weir::RunOptions& options) {
  weir::KeyTable<std::uint64_t, std::uint32_t> campaigns;
  for (std::uint32_t ad = 0; ad < 1000; ++ad) campaigns[keyOf(ad)] = ad / 10;

  Checksum checksum;
  weir::Job job;
  job.generate(events, event<1000, 7>)
      .filter([](const Event& e) { return e.value % 3 == 0; })
      .eventTime(&Event::time, {.lag = lag})
      .map([&](const Event& e) { return *campaigns.find(e.key); })
      .keyBy(std::identity())
      .window(weir::tumbling(10s))
      .aggregate(weir::count())
      .forEach(
          [&](const auto& r) { checksum.add(r.key, millisecondsOf(r.window.start), r.value); });
  job.run(options);
  return checksum;
}
