#pragma once

// Inside a `SimulatedFileSystem`: its tree of files, and which calls are to fail.

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>

#include "support/simulated_file_system.h"
#include "support/simulated_inode.h"
#include "weir/core/error.h"

namespace weir::test {

using Node = std::shared_ptr<Inode>;

[[noreturn]] inline void fail(const std::string& path, int cause) {
  throw IoError("cannot use " + path + ": " + std::generic_category().message(cause));
}

inline std::vector<std::string> namesIn(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& name : (std::filesystem::path("/") / path).lexically_normal().relative_path()) {
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

inline Node newDirectory() { return std::make_shared<Inode>(Inode{.isDirectory = true}); }

struct SimulatedFileSystem::Machine {
  std::recursive_mutex mutex;
  std::mt19937_64 random;
  Node root = newDirectory();
  std::int64_t calls = 0, syncs = 0, bytesWritten = 0, process = 0;
  std::int64_t failFrom = 0, failCount = 0, killAt = 0;
  Fault fault = Fault::InputOutput;
  double failureRate = 0;
  bool ignoresFileSyncs = false, ignoresDirectorySyncs = false;
  std::function<void()> observer;

  bool killed() const { return killAt != 0 && calls >= killAt; }

  /// Counts a call, and returns the `errno` with which it is to fail, or 0.
  int nextCall(bool needsSpace) {
    ++calls;
    if (killed()) return EIO;
    Fault chosen = fault;
    if (calls < failFrom || calls - failFrom >= failCount) {
      if (failureRate == 0 || static_cast<double>(random() >> 11) >= failureRate * 0x1p53) return 0;
      chosen = random() % 2 == 0 ? Fault::InputOutput : Fault::DiskFull;
    }
    return chosen == Fault::InputOutput ? EIO : needsSpace ? ENOSPC : 0;
  }

  void call(const std::string& path, bool needsSpace = false) {
    if (const int cause = nextCall(needsSpace)) fail(path, cause);
  }

  void changed() const {
    if (observer) observer();
  }

  Node find(const std::vector<std::string>& names) const {
    Node node = root;
    for (const std::string& name : names) {
      const auto entry = node->entries.find(name);
      if (entry == node->entries.end()) return nullptr;
      node = entry->second;
    }
    return node;
  }

  Node expect(const std::string& path, bool directory) const {
    Node node = find(namesIn(path));
    if (!node) fail(path, ENOENT);
    if (node->isDirectory != directory) fail(path, directory ? ENOTDIR : EISDIR);
    return node;
  }

  /// The directory that holds `path`, and the name in it.
  std::pair<Node, std::string> locate(const std::string& path) const {
    std::vector<std::string> names = namesIn(path);
    if (names.empty()) fail(path, EISDIR);
    const std::string name = names.back();
    names.pop_back();
    const Node directory = find(names);
    if (!directory || !directory->isDirectory) fail(path, directory ? ENOTDIR : ENOENT);
    return {directory, name};
  }

  void restart(Inode& node, Crash crash) {
    node.locked = false;
    if (crash == Crash::PowerCut) node.cutPower(random);
    for (const auto& [name, child] : node.entries) restart(*child, crash);
  }
};

}  // namespace weir::test
