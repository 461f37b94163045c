#include "weir/weir.h"
#include "workloads.h"

using namespace std::chrono_literals;

bench::Checksum bench::session(std::uint64_t events, const weir::RunOptions& options) {
  Checksum checksum;
  weir::Job job;
  job.generate(events, event<100'000, 7>)
      .eventTime(&Event::time, {.lag = lag})
      .keyBy(&Event::key)
      .window(weir::sessions(2s))
      .aggregate(weir::count())
      .forEach([&](const auto& r) {
        checksum.add(r.key, millisecondsOf(r.window.start), millisecondsOf(r.window.end), r.value);
      });
  job.run(options);
  return checksum;
}
