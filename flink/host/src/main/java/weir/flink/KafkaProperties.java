package weir.flink;

import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Turns a job's properties, which may have librdkafka's names, into those of the Java client. */
final class KafkaProperties {
  private static final Map<String, String> RENAMED =
      Map.of(
          "sasl.mechanisms", "sasl.mechanism",
          "message.max.bytes", "max.request.size",
          "fetch.wait.max.ms", "fetch.max.wait.ms",
          "ssl.ca.location", "ssl.truststore.location",
          "ssl.ca.pem", "ssl.truststore.certificates",
          "ssl.certificate.pem", "ssl.keystore.certificate.chain",
          "ssl.key.pem", "ssl.keystore.key");

  /** The Java client reads a key and its certificate only from one file. */
  private static final Set<String> REFUSED = Set.of("ssl.key.location", "ssl.certificate.location");

  private KafkaProperties() {}

  static Properties of(Plan.Entry entry) {
    Properties properties = new Properties();
    for (String property : entry.all("property")) {
      String[] parts = property.split("=", 2);
      translate(parts[0], parts[1], properties);
    }
    Object user = properties.remove("sasl.username");
    Object password = properties.remove("sasl.password");
    if (user != null && password != null) {
      boolean scram = properties.getProperty("sasl.mechanism", "").startsWith("SCRAM");
      properties.put(
          "sasl.jaas.config",
          "org.apache.kafka.common.security.%s required username=%s password=%s;"
              .formatted(
                  scram ? "scram.ScramLoginModule" : "plain.PlainLoginModule",
                  quoted(user),
                  quoted(password)));
    }
    return properties;
  }

  private static void translate(String name, String value, Properties properties) {
    if (REFUSED.contains(name)) {
      throw new Native.Failure(
          2,
          "on Flink, Kafka's Java client has no "
              + name
              + ": put the key and the certificate in one file, and set ssl.keystore.location and"
              + " ssl.keystore.type=PEM");
    }
    // The library makes the bytes.
    if (name.endsWith("serializer")) {
      return;
    }
    if (name.startsWith("ssl.ca.")) {
      properties.put("ssl.truststore.type", "PEM");
    } else if (name.equals("ssl.key.pem")) {
      properties.put("ssl.keystore.type", "PEM");
    }
    boolean anyHost = name.equals("ssl.endpoint.identification.algorithm") && value.equals("none");
    properties.put(RENAMED.getOrDefault(name, name), anyHost ? "" : value);
  }

  private static String quoted(Object text) {
    String escaped = text.toString().replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\r", "\\r").replace("\n", "\\n") + '"';
  }
}
