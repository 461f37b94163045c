#pragma once

// A sink's marker says how far it has published. Each transaction carries one, in a compacted topic
// under the key `transactional.id`. Its value is a released format: "1 LINEAGE NEXT".

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "kafka/client.h"

namespace weir::kafka {

struct ProgressMarker {
  /// Of one sink, from a fresh start through all that resume it. Later ones compare greater.
  std::string lineage;
  /// The number of the first record that has not been published.
  std::uint64_t next = 0;

  std::string text() const;
};

std::string newLineage();

/// The last one committed. It must follow the fencing of earlier producers. `wait` is called while
/// that takes long, and may throw. It creates the topic if need be. Throws `Trouble`, or
/// `UsageError` for a topic that cannot be made, may not be read, or would let markers expire.
std::optional<ProgressMarker> readMarker(const Settings& settings, OperatorContext& owner,
                                         const std::string& topic, const std::string& key,
                                         const std::function<void(const Trouble&)>& wait);

}  // namespace weir::kafka
