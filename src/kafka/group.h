#pragma once

// The offsets of a consumer group, which a source reads and commits without being a member.

#include <optional>
#include <string>

#include "kafka/client.h"

namespace weir::kafka {

/// The offset for each of the partitions, or a negative number if the group has none. Throws as
/// `Client::fail` does.
Offsets groupOffsetsOf(Client& client, Offsets partitions);

/// Returns the reason if the group refuses them. Throws `Trouble` for what may pass.
std::optional<std::string> commitToGroup(Client& client, const Offsets& offsets);

}  // namespace weir::kafka
