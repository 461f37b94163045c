#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <utility>
#include <vector>

#include "io/sink/output_locks.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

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
    /// It may hold rows of this job already.
    bool wasStarted = false;
  };

  /// What it needs to know of its job.
  struct Run {
    InputKind kind = InputKind::Live;
    bool keepsState = false, resumed = false;
    std::function<void(const std::string&)> warn;
  };

  explicit JobOutputs(Run run) : run_(std::move(run)) {}
  explicit JobOutputs(JobContext& job);
  static JobOutputs& of(const OperatorContext& op) {
    return op.jobContext().resource<JobOutputs>();
  }

  /// Whether a later run may continue a file that this one leaves unfinished.
  bool mayBeContinued() const { return run_.keepsState; }
  /// Whether the job may go on starting new files for ever.
  bool isLive() const { return run_.kind == InputKind::Live; }
  /// Whether a run that fails leaves the files as it found them.
  bool isUndoneAtFailure() const { return !run_.keepsState && !isLive(); }
  /// Whether, beyond that, its rows need not be seen before it has succeeded.
  bool isWithheld() const { return !run_.keepsState && run_.kind == InputKind::Stored; }
  /// Whether it goes on after a crash, and a failure has to undo what came before that too.
  bool isRelaunched() const { return run_.resumed && isUndoneAtFailure(); }
  /// Whether the job has started, or appended to, that file. One that is not undone may not know.
  bool writes(const std::string& path);

  /// For a name or pattern that the program spells out. Throws `IoError` if another job is writing
  /// it, as do the functions that replace a file.
  void claim(const std::string& path);
  /// As `claim`, for a name that comes from the data or the time.
  void claimOneOfMany(const std::string& path);

  /// For each sink, as its job starts. It admits the files of the sink's model.
  void enrol(const OperatorContext& sink);
  /// Before a sink first writes a file. Throws `UsageError` if another sink writes it too, and one
  /// of them is in a region, whose reset would cut off the other's rows.
  void admit(const OperatorContext& sink, const std::string& path);

  /// Starts the file anew, unless the job has done so before.
  Opened start(const std::string& path, Visible visible);
  /// For a sink that keeps what the file holds. Returns the file to append the rows to, which is
  /// that of any other sink that has started it.
  std::string join(const std::string& path);
  /// To be held while writing a file that has been joined, since another sink may start it.
  std::shared_lock<std::shared_mutex> appending() { return std::shared_lock(appending_); }
  /// For a sink that is about to empty or replace its file itself.
  void setAside(const std::string& path);
  /// For a file that may be from before a relaunch, and that the job goes on with or has completed.
  void inherit(const std::string& path);
  /// As `moveFile`. If the file `holdsEarlierRows`, no failure discards it.
  void move(const std::string& from, const std::string& to, bool holdsEarlierRows);
  /// Renames a file of an earlier run that would pass for this one's. False if it has not.
  bool retire(const std::string& path);

  /// The task runs once every file is in its place, and hears whether all went well.
  void whenConcluded(std::function<void(bool succeeded)> task);
  void conclude(bool succeeded) override;

 private:
  struct Output {
    enum class Way {
      InPlace,  ///< Nothing is undone.
      Hidden,   ///< The rows wait at `hiddenPath`.
      InView,   ///< What the file held, if it existed, waits at `earlierPath`.
      MovedIn,  ///< As `InView`, but the file that has the name now is another one.
    };
    Way way = Way::InPlace;
    bool holdsEarlierRows = false;
  };
  using Way = Output::Way;

  bool canProtect(const std::string& target) const;
  /// Locks the name, and deals with what a killed run has left. Returns `canProtect`.
  bool prepare(const std::string& path, const std::string& target);
  void emptyInView(const std::string& target);
  std::string placeOfRows(const std::string& path, const std::string& target) const;
  static void keep(const std::string& target, const Output& output);
  void undo(const std::string& target, const Output& output) const;

  const Run run_;
  std::mutex mutex_;
  std::shared_mutex appending_;
  OutputLocks locks_;
  std::size_t sinks_ = 0;
  bool hasSinkInRegion_ = false;
  /// The first to write each file, if there is anything for `admit` to refuse.
  std::map<std::string, const OperatorContext*> writers_;
  /// By `placeOfFile`.
  std::map<std::string, Output> outputs_;
  /// The files that have been joined, each with its size before that if it existed.
  std::map<std::string, std::optional<std::uint64_t>> joined_;
  std::vector<std::function<void(bool)>> tasks_;
};

}  // namespace weir::detail
