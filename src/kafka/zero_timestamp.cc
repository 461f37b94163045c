#include "kafka/zero_timestamp.h"

#include <cstring>

namespace weir::kafka {
namespace {

/// The timestamp lies in the private rest of the structure that starts with the message. It is
/// found by its value, so that nothing depends on its place, and the public getter confirms it.
rd_kafka_resp_err_t overwriteStandIn(rd_kafka_t* /*producer*/, rd_kafka_message_t* message,
                                     void* failed) {
  if (rd_kafka_message_timestamp(message, nullptr) != zeroTimestamp)
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  constexpr std::size_t word = sizeof zeroTimestamp, wordsMax = 16;
  char* const rest = reinterpret_cast<char*>(message + 1);
  for (char* at = rest; at < rest + wordsMax * word; at += word) {
    if (std::memcmp(at, &zeroTimestamp, word) != 0) continue;
    std::memset(at, 0, word);
    break;
  }
  if (rd_kafka_message_timestamp(message, nullptr) != 0) *static_cast<bool*>(failed) = true;
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

}  // namespace

void allowZeroTimestamps(rd_kafka_conf_t* conf, bool& failed) {
  rd_kafka_conf_interceptor_add_on_new(
      conf, "weir",
      [](rd_kafka_t* producer, const rd_kafka_conf_t*, void* flag, char*, std::size_t) {
        return rd_kafka_interceptor_add_on_send(producer, "weir", overwriteStandIn, flag);
      },
      &failed);
}

}  // namespace weir::kafka
