#pragma once

// The real Flink cluster that these tests share: a JobManager and two TaskManagers.

#include <deque>
#include <functional>
#include <string>

#include "cli/shell.h"

namespace weir::test {

class Cluster {
 public:
  /// Started at the first call.
  static Cluster& get();

  /// Flink's own command.
  Result flink(const Words& arguments) const;
  /// `flink run -d`. Returns the job's id.
  std::string submit(const Words& arguments) const;

  /// The first group of `pattern` in the REST interface's answer, or else empty.
  std::string ask(const std::string& path, const std::string& pattern) const;

  /// Throws, with the logs, if `done` does not come to hold.
  void await(const std::string& what, const std::function<bool()>& done) const;

  /// Until a checkpoint has begun and been completed.
  void awaitCheckpoint(const std::string& job) const;

  /// Replaces the older TaskManager after a SIGKILL, and waits until the job, which must use it, is
  /// restored from a checkpoint.
  void killTaskManager(const std::string& job);

 private:
  Cluster();
  Words command(const Words& arguments) const;
  long count(const std::string& job, const std::string& name) const;

  TempDir dir_;
  int port_;
  std::deque<Process> jobManager_, taskManagers_;
};

}  // namespace weir::test
