#pragma once

// A pipeline as a job for Apache Flink. See docs/flink.md, and `weir_flink_job` in CMake.

#include <map>
#include <memory>
#include <string>

namespace weir {

class Graph;
class Job;

namespace spl {
struct Program;
}

namespace flink {

/// The NAME=VALUE words that follow the jar in `flink run`.
class Values {
 public:
  /// Throws `UsageError` if it was not given. When the jar is built, a small number stands in.
  std::string operator[](const std::string& name) const;
  std::string get(const std::string& name, const std::string& otherwise) const;

  std::map<std::string, std::string> given;
  /// Where `flink run` was called. Relative paths start there.
  std::string folder;
  /// The job is built only to see whether it can be distributed.
  bool checking = false;

 private:
  mutable std::map<std::string, std::size_t> standIns_;
};

/// The user defines this. It is called many times in many processes, and must add the same
/// operators each time.
void build(Job& job, const Values& values);

/// What the host calls. Its default calls `build`; a compiled SPL job has its own.
std::shared_ptr<Graph> makeGraph(const Values& values);
std::shared_ptr<Graph> makeGraph(const spl::Program& program, const Values& values);

}  // namespace flink
}  // namespace weir
