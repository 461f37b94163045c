#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace weir::cli {

namespace fs = std::filesystem;

/// Unlike `std::filesystem`, these take what cannot be looked at for absent.
bool isFolder(const fs::path& path);
bool isFile(const fs::path& path);

struct Listing {
  /// Regular files and folders that are not hidden, each in order of name.
  std::vector<fs::path> files, folders;
  /// It has more entries than were looked at.
  bool partial = false;
};

Listing listFolder(const fs::path& folder);

/// Its path, size and time. Empty if it is absent.
std::string stampOf(const fs::path& path);

/// The file's text as UTF-8, without a byte order mark. "-" is standard input.
std::string readText(const std::string& path);

/// Unchanged. Throws `IoError`.
std::string readBytes(const std::string& path);

/// Throws `IoError` if any of it is lost.
void writeFile(const std::string& path, std::string_view text);

}  // namespace weir::cli
