#pragma once

// What generated code needs for KafkaConsumer and KafkaProducer. It is inline so that only a job
// that has one links Kafka's client.

#include <cstdint>
#include <string>

#include "weir/kafka/kafka.h"
#include "weir/spl/detail/context.h"

namespace weir::spl {

/// A relative path starts in the application's folder, which {applicationDir} stands for in a
/// value.
inline KafkaProperties kafkaProperties(const Context& cx, const std::string& path) {
  const std::string &folder = cx.settings().applicationDirectory, placeholder = "{applicationDir}";
  KafkaProperties properties =
      readKafkaProperties(cx.resolve(path) == path ? path : folder + '/' + path);
  for (auto& [name, value] : properties) {
    const std::size_t at = value.find(placeholder);
    if (at != std::string::npos) value.replace(at, placeholder.size(), folder);
  }
  return properties;
}

/// The channels of a parallel region that have a group share its partitions.
inline void completeKafkaInput(const Context& cx, KafkaInput& input, const std::string& start,
                               std::int64_t startMilliseconds) {
  const std::map<std::string, KafkaStart> starts{{"Beginning", KafkaStart::Beginning},
                                                 {"End", KafkaStart::End},
                                                 {"Default", KafkaStart::Group},
                                                 {"Time", KafkaStart::Time},
                                                 {"Offset", KafkaStart::Offsets}};
  if (!starts.contains(start))
    throw UsageError("a start position is Beginning, End, Default, Time or Offset");
  if (startMilliseconds < 0 || startMilliseconds > INT64_MAX / 1'000'000)
    throw UsageError("startTime counts milliseconds from 1970");
  input.start = starts.at(start);
  input.startTime = Timestamp(std::chrono::milliseconds(startMilliseconds));
  if (!input.partitions.empty() ||
      (input.groupId.empty() && !input.properties.contains("group.id")))
    return;
  for (const auto& [index, width] : cx.channels()) {
    input.share = input.share * width + index;
    input.shares *= width;
  }
}

}  // namespace weir::spl
