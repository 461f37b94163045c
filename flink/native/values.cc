#include "weir/core/error.h"
#include "weir/flink/job.h"

namespace weir::flink {

std::string Values::operator[](const std::string& name) const {
  if (!checking && !given.contains(name)) throw UsageError("the job needs " + name + "=...");
  // No two are alike, or a sink would seem to overwrite the input.
  return get(name, std::to_string(standIns_.emplace(name, standIns_.size() + 1).first->second));
}

std::string Values::get(const std::string& name, const std::string& otherwise) const {
  const auto found = given.find(name);
  return found != given.end() ? found->second : otherwise;
}

}  // namespace weir::flink
