#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace weir::test {

/// A new, empty directory, removed with its content when the object goes.
class TempDir {
 public:
  TempDir() : root_(std::filesystem::temp_directory_path() / "weir-test-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), root_);
    }
  }
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  std::string path(const std::string& name) const { return root_ + "/" + name; }

  /// Creates or replaces a file, and the folders in `name`. Returns its path.
  std::string write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream file(path(name), std::ios::binary);
    if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path(name));
    return path(name);
  }

  /// Throws if there is no such file.
  std::string read(const std::string& name) const {
    const std::ifstream file(path(name), std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path(name));
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
  }

 private:
  std::string root_;
};

}  // namespace weir::test
