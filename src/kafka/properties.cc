#include "kafka/properties.h"

#include <algorithm>
#include <array>
#include <set>

#include "io/text/ascii.h"

namespace weir::kafka {
namespace {

bool isSecret(const std::string& name) {
  return std::ranges::any_of(
      std::array{"password", "secret", ".key.pem", "oauthbearer.config"},
      [&](const char* part) { return name.find(part) != std::string::npos; });
}

std::string valueOf(const KafkaProperties& all, const std::string& name) {
  const auto found = all.find(name);
  return found == all.end() ? "" : found->second;
}

/// A word, or a string in either kind of quotes.
std::string takeOptionValue(std::string_view& rest) {
  consumeWhile(rest, isBlank);
  if (!rest.starts_with('"') && !rest.starts_with('\''))
    return std::string(consumeWhile(rest, [](char c) { return !isBlank(c) && c != ';'; }));
  std::string value;
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != rest.front(); ++at)
    value += rest[rest[at] == '\\' && at + 1 < rest.size() ? ++at : at];
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return value;
}

}  // namespace

Settings::Settings(const std::string& brokers, const KafkaProperties& given) {
  for (const auto& [name, value] : given) translate(name, value, given);
  if (!brokers.empty()) properties["bootstrap.servers"] = brokers;
  if (properties["bootstrap.servers"].empty())
    throw UsageError("Kafka needs brokers, or the property bootstrap.servers");
  for (const auto& [name, value] : properties) {
    if (isSecret(name) && !value.empty()) secrets_.push_back(value);
  }
}

void Settings::translate(const std::string& name, const std::string& value,
                         const KafkaProperties& given) {
  static const KafkaProperties renamed{{"max.request.size", "message.max.bytes"},
                                       {"fetch.max.wait.ms", "fetch.wait.max.ms"},
                                       {"send.buffer.bytes", "socket.send.buffer.bytes"},
                                       {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
                                       {"ssl.truststore.certificates", "ssl.ca.pem"},
                                       {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
                                       {"ssl.keystore.key", "ssl.key.pem"}};
  // These say only what holds anyway.
  static const std::set<std::string> needless{"ssl.protocol", "ssl.enabled.protocols",
                                              "ssl.truststore.type", "ssl.truststore.password",
                                              "ssl.keystore.type"};
  const bool isSerializer = name.ends_with("serializer");
  if (needless.contains(name) ||
      (isSerializer && (value.starts_with("org.apache.kafka.common.serialization.") ||
                        value.starts_with("com.ibm.streamsx.kafka.serialization.")))) {
    return;
  }
  if (isSerializer || name == "partitioner.class" || name.ends_with("callback.handler.class"))
    throw UsageError("the property " + name + " names a Java class, which Weir cannot run");
  if (name == "sasl.jaas.config") return translateLogin(value);

  if (name == "ssl.truststore.location") {
    if (!equalIgnoringCase(valueOf(given, "ssl.truststore.type"), "PEM")) {
      throw UsageError(
          "ssl.truststore.location is a Java key store: export its certificates with "
          "keytool -list -rfc, and name that file in ssl.ca.location");
    }
    properties["ssl.ca.location"] = value;
  } else if (name == "ssl.keystore.location" &&
             equalIgnoringCase(valueOf(given, "ssl.keystore.type"), "PEM")) {
    properties["ssl.key.location"] = properties["ssl.certificate.location"] = value;
  } else if (name == "ssl.keystore.location" && value.ends_with(".jks")) {
    throw UsageError(
        "ssl.keystore.location is a Java key store: convert it to PKCS12 with keytool "
        "-importkeystore");
  } else if (name == "ssl.endpoint.identification.algorithm" && value.empty()) {
    properties[name] = "none";
  } else {
    properties[renamed.contains(name) ? renamed.at(name) : name] = value;
  }
}

void Settings::translateLogin(const std::string& jaas) {
  if (jaas.find("PlainLoginModule") == std::string::npos &&
      jaas.find("ScramLoginModule") == std::string::npos)
    throw UsageError(
        "sasl.jaas.config is read only for PLAIN and SCRAM: use librdkafka's sasl properties");
  std::string_view rest = jaas;
  while (!rest.empty()) {
    const std::string name(consumeWhile(rest, isLetter));
    consumeWhile(rest, isBlank);
    if (consume(rest, "=")) {
      const std::string value = takeOptionValue(rest);
      if (name == "username" || name == "password") properties["sasl." + name] = value;
    } else if (name.empty() && !rest.empty()) {
      rest.remove_prefix(isLetter(rest.front()) ? 0 : 1);
    }
  }
  if (!properties.contains("sasl.username") || !properties.contains("sasl.password"))
    throw UsageError("sasl.jaas.config needs a username and a password");
}

std::string Settings::take(const std::string& name, const std::string& otherwise) {
  const auto entry = properties.extract(name);
  return entry ? entry.mapped() : otherwise;
}

std::string Settings::censor(std::string text) const {
  const std::string cover = "(secret)";
  for (const std::string& secret : secrets_) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += cover.size())
      text.replace(at, secret.size(), cover);
  }
  return text;
}

}  // namespace weir::kafka
