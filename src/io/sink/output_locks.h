#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <string>

#include "io/transport/descriptor.h"

namespace weir::detail {

/// The names that one job writes, which no other job on the machine may write while this exists.
/// It leaves nothing on disk, and holds for a name even while its file is missing or replaced.
///
/// Both functions take a `placeOfFile`, and return false if another job has that name.
class OutputLocks {
 public:
  /// For a name that the program spells out. It is held to the end.
  [[nodiscard]] bool take(const std::string& place);

  /// For one of any number of names. Each folder costs a descriptor, and the kernel searches a
  /// folder's locks one by one, so only the first and the latest are held. Another run of the same
  /// job meets the first.
  [[nodiscard]] bool takeOneOfMany(const std::string& place);

 private:
  static constexpr std::size_t firstNamesMax = 256, firstFoldersMax = 32, latestNamesMax = 32;

  struct Folder {
    Descriptor descriptor;
    std::size_t names = 0;
  };

  void release(const std::string& place);

  std::map<std::string, Folder> folders_;
  std::set<std::string> held_;
  /// Those of `held_` that will be released, oldest first.
  std::deque<std::string> latest_;
};

}  // namespace weir::detail
