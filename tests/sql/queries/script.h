#pragma once

// Runs SQL scripts inside the test's own process.

#include <filesystem>
#include <string>
#include <vector>

#include "sql/interpreter.h"
#include "support/temp_dir.h"

namespace weir::sql {

/// A new folder, which is the current one for as long as the object lasts.
class WorkFolder : public test::TempDir {
 public:
  WorkFolder() { std::filesystem::current_path(path("")); }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

struct Way {
  Mode mode = Mode::Automatic;
  ResultFormat format = ResultFormat::Csv;
  RunOptions run;
};

/// What the script's queries and EXPLAINs give, each job after the one before. It is also left in
/// the current folder. Throws `Mistake`, or what a job does.
std::string resultOf(const std::string& script, const Way& way = {},
                     const std::string& declarations = "");

/// As EXPLAIN shows each of its jobs.
std::string plansOf(const std::string& script, Mode mode);

std::vector<std::string> linesOf(const std::string& text);
std::string textOf(const std::filesystem::path& file);

}  // namespace weir::sql
