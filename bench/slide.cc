#include "weir/weir.h"
#include "workloads.h"

bench::Checksum bench::slide(std::uint64_t events, const weir::RunOptions& options,
                             std::int64_t window) {
  Checksum checksum;
  weir::Job job;
  job.generate(events, event<100, 7>)
      .keyBy(&Event::key)
      .window(weir::sliding(weir::Count(window)))
      .aggregate(weir::last(&Event::value), weir::max(&Event::value))
      .forEach([&](const auto& r) {
        const auto [value, max] = r.value;
        checksum.add(r.key, value, max);
      });
  job.run(options);
  return checksum;
}
