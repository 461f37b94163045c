// The keys and session workloads as a job for Flink.

#include "weir/flink/job.h"

#include "../workloads.h"

void weir::flink::build(Job& job, const Values& values) {
  bench::sinkPrints = true;
  (values["workload"] == "session" ? bench::session : bench::keys)(job,
                                                                   std::stoull(values["events"]));
}
