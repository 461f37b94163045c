#include "weir/flink/detail/graph.h"
#include "weir/pipeline/job.h"

namespace weir::detail {

std::shared_ptr<Graph> graphForFlink(const flink::Values& values, const FileChoice& choice) {
  const auto job = std::make_shared<Job>();
  job->chooseFilesBy(choice);
  flink::build(*job, values);
  return job;
}

}  // namespace weir::detail
