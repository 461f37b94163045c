#pragma once

#include <functional>
#include <string>
#include <vector>

namespace weir::detail {

/// While one exists, a job that is built on its thread touches no file, since a host such as Flink
/// may build it where the files are not, and many times over.
class FileChoice {
 public:
  /// `choose` gives the files that a source is to take its pattern for.
  using Choose = std::function<std::vector<std::string>(const std::string& pattern)>;

  explicit FileChoice(Choose chooseFiles);
  FileChoice(const FileChoice&) = delete;
  FileChoice& operator=(const FileChoice&) = delete;
  ~FileChoice();

  /// Null outside a host.
  static const FileChoice* current();

  const Choose choose;
};

}  // namespace weir::detail
