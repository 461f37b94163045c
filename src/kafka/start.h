#pragma once

// Where a source with no checkpoint starts.

#include <string>

#include "kafka/client.h"

namespace weir::kafka {

/// What the property `auto.offset.reset` says to do where the group's offset is missing or gone.
enum class Fallback { Unset, Earliest, Latest, None };

/// Takes Java's words and librdkafka's. Throws `UsageError` for any other.
Fallback fallbackNamed(const std::string& word);

/// The offset for each of the partitions of `ends`, or `RD_KAFKA_OFFSET_BEGINNING`. Throws as
/// `Client::fail` does, and `StateError` where the group's offsets leave no right answer.
Offsets startOffsets(Client& client, const KafkaInput& input, Fallback fallback,
                     const Offsets& ends, OperatorContext& owner);

/// The same offsets, with a number in place of each `RD_KAFKA_OFFSET_BEGINNING`.
Offsets withBeginnings(Client& client, Offsets offsets);

/// Where `stopAtEnd` ends the partitions, which now end at `ends`.
Offsets stopOffsets(Client& client, const KafkaInput& input, const Offsets& ends);

}  // namespace weir::kafka
