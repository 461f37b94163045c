#pragma once

// The api_*.cc files use the public API as release 0.1 has it.

#include <gtest/gtest.h>
#include <weir/weir.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace api {

using namespace std::chrono_literals;
using Ints = std::vector<int>;
using Sums = std::vector<std::int64_t>;

struct Trade {
  weir::Timestamp time;
  std::string symbol;
  int volume = 0;
};
WEIR_FIELDS(Trade, time, symbol, volume);

constexpr weir::Timestamp at(int seconds) { return weir::Timestamp(seconds * 1s); }

/// A temporary folder.
class Folder {
 public:
  Folder() {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  std::string put(const std::string& name, const std::string& text) const {
    std::ofstream(*this / name) << text;
    return *this / name;
  }
  std::string get(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(*this / name).rdbuf();
    return text.str();
  }

 private:
  std::string path_ = testing::TempDir() + "weir-api-XXXXXX";
};

/// For names that need only compile.
void named(const auto&...) {}

}  // namespace api
