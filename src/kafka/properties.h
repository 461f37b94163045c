#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weir/kafka/kafka.h"

namespace weir::kafka {

/// librdkafka's default for `message.max.bytes` and `batch.size`.
inline constexpr std::int64_t messageBytesDefault = 1'000'000;

/// The whole number that a property holds, if it has one.
std::optional<std::int64_t> numberIn(const KafkaProperties& properties, const std::string& name);

/// A user's properties under librdkafka's names.
struct Settings {
  /// Throws `UsageError` for one that librdkafka cannot honour, and that would change the result.
  Settings(const std::string& brokers, const KafkaProperties& given);

  /// Removes the property, and returns its value or else `otherwise`.
  std::string take(const std::string& name, const std::string& otherwise = {});

  /// The value of the property, or `otherwise` if that is no whole number.
  std::int64_t number(const std::string& name, std::int64_t otherwise) const;
  /// The consumer group's name, and that of the SASL mechanism. Each is empty if there is none.
  std::string group() const;
  std::string mechanism() const;

  /// The text with each secret replaced. All that librdkafka says passes through here.
  std::string censor(std::string text) const;

  KafkaProperties properties;

 private:
  void translate(const std::string& name, const std::string& value, const KafkaProperties& given);
  void translateLogin(const std::string& jaas);
  void fitNumbers();

  std::vector<std::string> secrets_;
};

}  // namespace weir::kafka
