#include "weir/weir.h"
#include "workloads.h"

using namespace std::chrono_literals;

bench::Checksum bench::keys(std::uint64_t events, const weir::RunOptions& options) {
  Checksum checksum;
  weir::Job job;
  job.generate(events, event<1'000'000, 7>)
      .eventTime(&Event::time, {.lag = lag})
      .keyBy(&Event::key)
      .window(weir::tumbling(60s))
      .aggregate(weir::sum(&Event::value))
      .forEach(
          [&](const auto& r) { checksum.add(r.key, millisecondsOf(r.window.start), r.value); });
  job.run(options);
  return checksum;
}
