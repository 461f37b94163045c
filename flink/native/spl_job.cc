#include "spl/submission_values.h"
#include "weir/flink/detail/graph.h"
#include "weir/spl/detail/program.h"

namespace weir::detail {

std::shared_ptr<Graph> graphForFlink(const spl::Program& program, const flink::Values& values,
                                     const FileChoice& choice) {
  spl::Values given = values.given;
  for (const spl::SubmissionValue& wanted : program.submissionValues) {
    if (values.checking && wanted.required) given.emplace(wanted.name, values[wanted.name]);
  }
  struct Built {
    Built(const spl::Program& program, spl::Settings own)
        : settings(std::move(own)), job(program, settings) {}
    spl::Settings settings;
    spl::Job job;
  };
  const auto built = std::make_shared<Built>(
      program,
      spl::Settings{.submissionValues = spl::bindValues(program.submissionValues, given).values,
                    .dataDirectory = values.folder,
                    .applicationDirectory = program.applicationDirectory,
                    .jobName = program.name,
                    .traceLevel = program.traceLevel,
                    .fileChoice = choice});
  return {built, &built->job.graph()};
}

}  // namespace weir::detail
