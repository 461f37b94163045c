#pragma once

// Runs the programs that a build needs.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/folders.h"
#include "spl/main/scratch_folder.h"

namespace weir::cli {

using Words = std::vector<std::string>;

void addWords(Words& words, std::string_view text, char separator = ' ');
std::string joined(const Words& words);

/// Empty if there is no such program.
fs::path findProgram(const std::string& name);

/// How a program ended.
struct Exit {
  bool failed = false;
  /// Its standard output and error.
  std::string log;
};

struct Runner {
  /// How many run at once.
  std::size_t processes() const;

  /// Runs them in the folder, and starts no more once one has failed.
  std::vector<Exit> run(const std::vector<Words>& commands) const;

  const spl::ScratchFolder& folder;
  /// 0 is one for each core.
  std::size_t processesWanted = 0;
  /// Shows the commands and what they say.
  bool verbose = false;
  /// Settings beside this process's own, as "NAME=value".
  Words environment;
};

}  // namespace weir::cli
