#pragma once

// Each folder of `saved` is the working directory of a job that release 0.1 stopped in mid-stream.
// With WEIR_RECORD_STATE set, a test whose folder is missing first makes it.

#include <gtest/gtest.h>
#include <weir/weir.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>
#include <string>

namespace saved {

/// A result of the branch `name` of a job.
struct Line {
  std::string name, key, text;
};
WEIR_FIELDS(Line, name, key, text);

inline std::string contentOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline void append(const std::string& path, const std::string& text) {
  std::ofstream(path, std::ios::app) << text;
}

/// The lines of each branch as "key:text key:text", by key and then in order.
inline std::map<std::string, std::string> branchesOf(const std::string& path) {
  std::map<std::string, std::multimap<std::string, std::string>> lines;
  std::ifstream file(path);
  for (Line line; getline(getline(getline(file, line.name, '|'), line.key, '|'), line.text);) {
    lines[line.name].emplace(line.key, line.text);
  }
  std::map<std::string, std::string> branches;
  for (const auto& [name, each] : lines) {
    std::string& all = branches[name];
    for (const auto& [key, text] : each) {
      all += (all.empty() ? "" : " ") + (key.empty() ? text : key + ":" + text);
    }
  }
  return branches;
}

inline weir::OutputFile lineFile() {
  return weir::csv("lines.txt", {.header = false, .separator = '|'});
}

/// Works in a copy of a saved folder for as long as it exists.
class Copy {
 public:
  Copy(const std::string& name, const std::function<void()>& record) {
    namespace fs = std::filesystem;
    const fs::path original = fs::path(WEIR_SAVED_FOLDER) / name;
    if (std::getenv("WEIR_RECORD_STATE") != nullptr && fs::create_directories(original)) {
      fs::current_path(original);
      record();
    }
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    fs::copy(original, folder_, fs::copy_options::recursive);
    fs::current_path(folder_);
    EXPECT_TRUE(weir::verifyCheckpoints("state").empty());
    EXPECT_FALSE(weir::listCheckpoints("state").at(0).finished);
  }
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;
  ~Copy() {
    std::filesystem::current_path(before_);
    std::filesystem::remove_all(folder_);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::string folder_ = std::filesystem::absolute(testing::TempDir()) / "weir-saved-XXXXXX";
};

}  // namespace saved
