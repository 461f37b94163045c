#include "weir/flink/job.h"
#include "weir/pipeline/job.h"

namespace weir::flink {

std::shared_ptr<Graph> makeGraph(const Values& values) {
  const auto job = std::make_shared<Job>();
  build(*job, values);
  return job;
}

}  // namespace weir::flink
