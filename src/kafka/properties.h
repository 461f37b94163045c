#pragma once

#include <string>
#include <vector>

#include "weir/kafka/kafka.h"

namespace weir::kafka {

/// A user's properties under librdkafka's names.
struct Settings {
  /// Throws `UsageError` for one that librdkafka cannot honour, and that would change the result.
  Settings(const std::string& brokers, const KafkaProperties& given);

  /// Removes the property, and returns its value or else `otherwise`.
  std::string take(const std::string& name, const std::string& otherwise = {});

  /// The text with each secret replaced. All that librdkafka says passes through here.
  std::string censor(std::string text) const;

  KafkaProperties properties;

 private:
  void translate(const std::string& name, const std::string& value, const KafkaProperties& given);
  void translateLogin(const std::string& jaas);

  std::vector<std::string> secrets_;
};

}  // namespace weir::kafka
