#pragma once

// librdkafka takes the timestamp 0 for "now", so none of its calls can publish the first
// millisecond of 1970. Such a message is given a stand-in, which an interceptor overwrites before
// the message is queued.

#include <librdkafka/rdkafka.h>

#include <cstdint>

namespace weir::kafka {

/// Stands for the timestamp 0. Checkpoints hold it, so it is part of the state's format.
inline constexpr std::int64_t zeroTimestamp = INT64_MIN;

/// Has the producer that is made from `conf` publish `zeroTimestamp` as 0. If it ever cannot, it
/// sets `failed` before the call that sends the message returns.
void allowZeroTimestamps(rd_kafka_conf_t* conf, bool& failed);

}  // namespace weir::kafka
