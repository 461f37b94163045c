#pragma once

// What a `SimulatedFileSystem` holds: each file and directory as it is cached and as it is on disk.

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weir::test {

struct Inode {
  using Entries = std::map<std::string, std::shared_ptr<Inode>>;

  bool isDirectory = false;
  unsigned permissions = 0644;
  bool locked = false;

  std::string bytes, durableBytes;
  /// The start and end of each write since the last sync.
  std::vector<std::pair<std::size_t, std::size_t>> dirty;

  Entries entries, durableEntries;
  /// Each is atomic. A null entry is a removal.
  std::vector<Entries> changes;

  void write(std::size_t offset, std::string_view written) {
    if (written.empty()) return;
    bytes.resize(std::max(bytes.size(), offset + written.size()));
    bytes.replace(offset, written.size(), written);
    dirty.emplace_back(offset, offset + written.size());
  }

  void change(const Entries& changed) {
    apply(changed, entries);
    changes.push_back(changed);
  }

  void sync() {
    durableBytes.resize(bytes.size());
    for (const auto& [start, end] : std::exchange(dirty, {})) persist(start, end);
    durableEntries = entries;
    changes.clear();
  }

  /// As on Linux, what could not be written counts as clean, and stays cached until it is evicted.
  void failSync(std::mt19937_64& random) {
    if (random() % 4 == 0) return;
    persistSome(random);
    if (random() % 2 == 0) return;
    const std::size_t size = bytes.size();
    (bytes = durableBytes).resize(size);
  }

  void cutPower(std::mt19937_64& random) {
    persistSome(random);
    bytes = durableBytes;
    for (const Entries& changed : std::exchange(changes, {})) {
      if (random() % 2 == 0) apply(changed, durableEntries);
    }
    entries = durableEntries;
  }

 private:
  static void apply(const Entries& changed, Entries& to) {
    for (const auto& [name, inode] : changed) to[name] = inode;
    std::erase_if(to, [](const auto& entry) { return entry.second == nullptr; });
  }

  void persist(std::size_t start, std::size_t end) {
    durableBytes.resize(std::max(durableBytes.size(), end));
    durableBytes.replace(start, end - start, bytes, start, end - start);
  }

  /// Of each write: nothing, all, the front, or the back. A hole keeps its old bytes, or has zeros.
  void persistSome(std::mt19937_64& random) {
    for (const auto& [start, end] : std::exchange(dirty, {})) {
      const std::size_t tear = start + random() % (end - start + 1);
      const std::uint64_t fate = random() % 4;
      if (fate == 1) persist(start, end);
      if (fate == 2) persist(start, tear);
      if (fate == 3) persist(tear, end);
    }
  }
};

}  // namespace weir::test
