#include "weir/spl/detail/program.h"

#include "weir/spl/detail/plan.h"

namespace weir::spl {

Job::Job(const Program& program, const Settings& settings)
    : plan_(std::make_unique<Plan>(settings)) {
  graph().chooseFilesBy(settings.fileChoice);
  program.describe(*plan_);
}

Job::~Job() = default;

Graph& Job::graph() { return plan_->graph(); }

}  // namespace weir::spl
