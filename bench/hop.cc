#include "weir/weir.h"
#include "workloads.h"

using namespace std::chrono_literals;

bench::Checksum bench::hop(std::uint64_t events, const weir::RunOptions& options) {
  Checksum checksum;
  weir::Job job;
  job.generate(events, event<1000, 4>)
      .eventTime(&Event::time, {.lag = lag})
      .keyBy(&Event::key)
      .window(weir::sliding(60s, 1s))
      .aggregate(weir::max(&Event::value), weir::count())
      .forEach([&](const auto& r) {
        const auto [max, count] = r.value;
        checksum.add(r.key, millisecondsOf(r.window.start), max, count);
      });
  job.run(options);
  return checksum;
}
