#pragma once

#include <map>
#include <set>
#include <string>

#include "io/transport/descriptor.h"

namespace weir::detail {

/// The names that one job writes, which no other job on the machine may write while this exists.
/// It leaves nothing on disk, and holds for a name even while its file is missing or replaced.
class OutputLocks {
 public:
  /// Throws `IoError` if another job has the name.
  void take(const std::string& path);

 private:
  std::map<std::string, Descriptor> folders_;
  std::set<std::string> taken_;
};

}  // namespace weir::detail
