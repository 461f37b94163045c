#pragma once

// A pipeline as a job for Apache Flink. See docs/flink.md, and `weir_flink_job` in CMake.

#include <map>
#include <string>

namespace weir {

class Job;

namespace flink {

/// The NAME=VALUE words that follow the jar in `flink run`.
class Values {
 public:
  /// Throws `UsageError` if it was not given. When the jar is built, a small number stands in.
  std::string operator[](const std::string& name) const;
  /// For a value that may be left out.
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

}  // namespace flink
}  // namespace weir
