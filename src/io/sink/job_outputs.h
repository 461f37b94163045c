#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "io/sink/output_locks.h"
#include "runtime/job_resource.h"
#include "weir/runtime/operator_base.h"

namespace weir::detail {

class Execution;

/// The files that one job writes. It keeps other jobs from writing them and, where the input is
/// finite and no state is kept, sees to it that a run which fails costs no earlier output. Any
/// thread may call it.
class JobOutputs final : public JobResource {
 public:
  /// When readers should be able to see a file's rows.
  enum class Visible { AtSuccess, AtOnce };

  struct Opened {
    /// The file to append the rows to.
    std::string path;
    /// An earlier call has started it.
    bool wasStarted = false;
  };

  /// What it needs to know of its job.
  struct Run {
    InputKind kind = InputKind::Live;
    bool keepsState = false, resumed = false;
    std::function<void(const std::string&)> warn;
  };

  explicit JobOutputs(Run run) : run_(std::move(run)) {}
  explicit JobOutputs(Execution& execution);
  static JobOutputs& of(const OperatorBase& op);

  /// Whether the job resumes, and the operator's input does not start again from its beginning. Its
  /// files then hold rows that will not come again.
  static bool continues(const OperatorBase& op);
  /// Whether a later run may continue a file that this one leaves unfinished.
  bool mayBeContinued() const { return run_.keepsState; }
  /// Whether the job may go on starting new files for ever.
  bool isLive() const { return run_.kind == InputKind::Live; }

  /// Throws `IoError` if another job is writing the file, or the files of that pattern.
  void claim(const std::string& path);

  /// Starts the file anew, unless the job has done so before.
  Opened start(const std::string& path, Visible visible);

  /// For a sink that replaces its file itself, and calls `setAside` just before.
  void protect(const std::string& path);
  void setAside(const std::string& path);

  void conclude(bool succeeded) override;

 private:
  struct Output {
    /// Where its rows go.
    std::string written;
    /// Where the earlier file waits, if it may have been set aside.
    std::string earlier;
  };

  bool canProtect(const std::string& target) const;
  void putBack(const std::string& target, const std::string& earlier) const;

  const Run run_;
  std::mutex mutex_;
  OutputLocks locks_;
  /// By `placeOfFile`.
  std::map<std::string, Output> outputs_;
};

}  // namespace weir::detail
