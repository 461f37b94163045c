#include "kafka/properties.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "io/text/ascii.h"

namespace weir::kafka {
namespace {

bool isSecret(const std::string& name) {
  return std::ranges::any_of(
      std::array{"password", "passphrase", "secret", ".key.pem", "oauthbearer.config"},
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

/// Java reads PEM whatever its layout, and a properties file joins its continued lines. OpenSSL
/// needs the line ends.
std::string foldPem(std::string_view rest) {
  constexpr std::string_view dashes = "-----";
  constexpr std::size_t width = 64;
  // The headers of an encrypted key in the old form are lines already.
  if (rest.find("-----BEGIN") == std::string_view::npos ||
      rest.find("Proc-Type:") != std::string_view::npos)
    return std::string(rest);
  std::string folded;
  for (bool isInside = false;;) {
    const std::size_t start = rest.find(dashes);
    if (start == std::string_view::npos) break;
    const std::size_t end = rest.find(dashes, start + dashes.size());
    if (end == std::string_view::npos) break;
    std::string body(isInside ? rest.substr(0, start) : "");
    std::erase_if(body, [](char c) { return isBlank(c) || c == '\n' || c == '\r'; });
    for (std::size_t at = 0; at < body.size(); at += width) folded += body.substr(at, width) + '\n';
    const std::string_view boundary = rest.substr(start, end + dashes.size() - start);
    (folded += boundary) += '\n';
    isInside = boundary.starts_with("-----BEGIN");
    rest.remove_prefix(end + dashes.size());
  }
  return folded;
}

/// Whether a property of Java's client asks only for what holds anyway.
bool isNeedless(const std::string& name, const std::string& value) {
  static const std::set<std::string> always{
      "ssl.protocol", "ssl.enabled.protocols", "ssl.truststore.type", "ssl.truststore.password",
      "ssl.keystore.type",
      // These are for the members of a group, and a source is none.
      "auto.commit.interval.ms", "group.instance.id", "group.protocol", "group.remote.assignor",
      "heartbeat.interval.ms", "max.poll.interval.ms", "partition.assignment.strategy",
      "session.timeout.ms"};
  if (name.ends_with("serializer")) {
    return value.starts_with("org.apache.kafka.common.serialization.") ||
           value.starts_with("com.ibm.streamsx.kafka.serialization.");
  }
  if (name.ends_with("serializer.encoding"))
    return equalIgnoringCase(value, "UTF-8") || equalIgnoringCase(value, "UTF8");
  if (name == "partitioner.class")
    return value.empty() ||
           value == "org.apache.kafka.clients.producer.internals.DefaultPartitioner";
  return always.contains(name) || (name == "group.id" && value.empty()) ||
         (name == "client.dns.lookup" && value == "default");
}

}  // namespace

std::optional<std::int64_t> numberIn(const KafkaProperties& properties, const std::string& name) {
  const std::string text = valueOf(properties, name);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Settings::Settings(const std::string& brokers, const KafkaProperties& given) {
  for (const auto& [name, value] : given) translate(name, value, given);
  if (!brokers.empty()) properties["bootstrap.servers"] = brokers;
  if (properties["bootstrap.servers"].empty())
    throw UsageError("Kafka needs brokers, or the property bootstrap.servers");
  fitNumbers();
  for (auto& [name, value] : properties) {
    if (name.ends_with(".pem")) value = foldPem(value);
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
  if (isNeedless(name, value)) return;
  if (name.ends_with("serializer.encoding"))
    throw UsageError("the property " + name + " is not UTF-8: give the format an encoding instead");
  if (name.ends_with("serializer") || name == "partitioner.class" ||
      name.ends_with("callback.handler.class"))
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

/// Java's client takes wider ranges, with -1 or a huge number for "no limit".
void Settings::fitNumbers() {
  struct Range {
    const char* name;
    std::int64_t least, most;
  };
  constexpr std::int64_t hour = 3'600'000, billion = 1'000'000'000;
  constexpr Range ranges[] = {{"batch.size", 1, INT32_MAX},
                              {"connections.max.idle.ms", 0, INT32_MAX},
                              {"fetch.max.bytes", 0, INT32_MAX - 512},
                              {"fetch.min.bytes", 1, billion / 10},
                              {"fetch.wait.max.ms", 0, hour / 12},
                              {"linger.ms", 0, hour / 4},
                              {"max.in.flight.requests.per.connection", 1, 1'000'000},
                              {"max.partition.fetch.bytes", 1, billion},
                              {"message.max.bytes", 0, billion},
                              {"metadata.max.age.ms", 1, 24 * hour},
                              {"metadata.recovery.rebootstrap.trigger.ms", 0, INT32_MAX},
                              {"reconnect.backoff.max.ms", 0, hour},
                              {"reconnect.backoff.ms", 0, hour},
                              {"request.timeout.ms", 1, hour / 4},
                              {"retry.backoff.max.ms", 1, hour / 12},
                              {"retry.backoff.ms", 1, hour / 12},
                              {"sasl.kerberos.min.time.before.relogin", 0, 24 * hour},
                              {"socket.connection.setup.timeout.ms", 1000, INT32_MAX},
                              {"socket.receive.buffer.bytes", 0, billion / 10},
                              {"socket.send.buffer.bytes", 0, billion / 10},
                              {"transaction.timeout.ms", 1000, INT32_MAX}};
  const auto fit = [this](const Range& range) {
    if (const auto given = numberIn(properties, range.name); given && *given >= -1)
      properties[range.name] = std::to_string(std::clamp(*given, range.least, range.most));
  };
  std::ranges::for_each(ranges, fit);
  // librdkafka also refuses a value that conflicts with another.
  fit({"fetch.max.bytes", number("message.max.bytes", messageBytesDefault), INT64_MAX});
  fit({"reconnect.backoff.max.ms", number("reconnect.backoff.ms", 100), INT64_MAX});
}

std::int64_t Settings::number(const std::string& name, std::int64_t otherwise) const {
  return numberIn(properties, name).value_or(otherwise);
}

std::string Settings::group() const { return valueOf(properties, "group.id"); }

std::string Settings::mechanism() const {
  return valueOf(properties, "sasl.mechanism") + valueOf(properties, "sasl.mechanisms");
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
