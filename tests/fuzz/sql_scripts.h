#pragma once

// The SQL scripts that the fuzzer starts from.

#include <map>
#include <string>
#include <vector>

namespace weir::test {

struct SqlScript {
  std::string text;
  /// What it reads, by name.
  std::map<std::string, std::string> files;
};

/// The cases that were recorded from Flink.
std::vector<SqlScript> recordedScripts();

/// What those leave out: the other statements, and Weir's additions.
std::vector<SqlScript> ownScripts();

}  // namespace weir::test
