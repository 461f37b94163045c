#pragma once

// What a client asks of the cluster about a whole topic. Each call throws as `Client::fail` does.

#include <optional>
#include <string>

#include "kafka/client.h"

namespace weir::kafka {

/// The id that tells a topic from an earlier one of its name. It is empty before Kafka 2.8 and
/// librdkafka 2.3, which have none.
std::string topicIdOf(Client& client, const std::string& topic);

/// Empty if access rules hide the settings, or the service that stands in for Kafka has none.
KafkaProperties topicSettingsOf(Client& client, const std::string& topic);

/// Makes a topic of one partition, unless another client has just done so. -1 `replicas` are the
/// cluster's default. If the cluster objects to the replicas or the settings, it returns the words
/// of that objection.
std::optional<std::string> createTopic(Client& client, const std::string& topic, int replicas,
                                       const KafkaProperties& settings);

}  // namespace weir::kafka
