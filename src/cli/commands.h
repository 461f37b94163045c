#pragma once

// The subcommands. Each returns the exit status, or throws: a `UsageError` stands for 2, and any
// other for 1.

#include <string>
#include <vector>

#include "cli/drawing.h"
#include "cli/loader.h"
#include "cli/toolchain.h"
#include "io/guess/sample.h"
#include "weir/sql/mode.h"

namespace weir::cli {

/// The options that only SQL takes.
struct SqlOptions {
  sql::Mode mode = sql::Mode::Automatic;
  /// "table", "csv", "json" or "none". If empty, it suits the output.
  std::string format;
  std::string output = "-";

  bool operator==(const SqlOptions&) const = default;
};

/// What the commands that compile have in common.
struct JobRequest {
  /// Its path is among the words.
  ApplicationName application;
  /// A file or folder, and name=value.
  std::vector<std::string> words;
  /// Those of `spl::jobFlags`, each as "--name" or "--name=value".
  std::vector<std::string> jobFlags;
  BuildOptions build;
  SqlOptions sql;
};

/// Becomes the job, and so returns only if the program is wrong.
int run(JobRequest request);

int check(const JobRequest& request);

struct Destination {
  /// If both are empty, the main composite's name in the current directory.
  std::string file, folder;
  /// The job's default data directory.
  std::string dataDirectory;
  /// Removes the executable instead.
  bool clean = false;
};

int build(JobRequest request, const Destination& destination);

/// An empty `jar` is the main composite's name in the current directory.
int flink(JobRequest request, const std::string& jar);

int graph(const JobRequest& request, DrawingFormat format);

int newJob(const std::string& data, const guess::SampleOptions& options, bool inSql);

/// Of arguments such as `zip=rstring`. Throws `UsageError` for any other.
std::map<std::string, guess::Type> columnTypesOf(const std::vector<std::string>& arguments);

int state(const std::string& directory);
int dump(const std::string& directory, const std::string& operatorName);

/// Says what went wrong, and returns the exit status for it.
int reportFailure(const std::exception_ptr& failure);

}  // namespace weir::cli
