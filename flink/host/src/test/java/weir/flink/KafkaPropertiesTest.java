package weir.flink;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.junit.Test;

/** The expected names are the constants of Kafka's client, and its own parser reads the login. */
public final class KafkaPropertiesTest {
  private static Properties translated(String... properties) {
    Stream<byte[]> bytes = Stream.of(properties).map(each -> each.getBytes(StandardCharsets.UTF_8));
    return KafkaProperties.of(new Plan.Entry(Map.of("property", bytes.toList())));
  }

  private static AppConfigurationEntry login(String mechanism, String password) {
    Properties properties =
        translated(
            "sasl.mechanisms=" + mechanism, "sasl.username=ann", "sasl.password=" + password);
    assertEquals(mechanism, properties.get(SaslConfigs.SASL_MECHANISM));
    Password text = new Password(properties.getProperty(SaslConfigs.SASL_JAAS_CONFIG));
    return JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, text))
        .configurationEntries()
        .get(0);
  }

  @Test
  public void librdkafkasNamesBecomeJavas() {
    assertEquals(
        Map.of(
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG, "1",
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "2",
            ConsumerConfig.CLIENT_ID_CONFIG, "a=b",
            SslConfigs.SSL_TRUSTSTORE_LOCATION_CONFIG, "ca",
            SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM",
            SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, "chain",
            SslConfigs.SSL_KEYSTORE_KEY_CONFIG, "key",
            SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM",
            SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, ""),
        translated(
            "message.max.bytes=1",
            "fetch.wait.max.ms=2",
            "client.id=a=b",
            "value.deserializer=Any",
            "ssl.ca.location=ca",
            "ssl.certificate.pem=chain",
            "ssl.key.pem=key",
            "ssl.endpoint.identification.algorithm=none"));
  }

  @Test
  public void theMechanismChoosesTheLoginModule() {
    assertEquals(PlainLoginModule.class.getName(), login("PLAIN", "x").getLoginModuleName());
    assertEquals(
        ScramLoginModule.class.getName(), login("SCRAM-SHA-512", "x").getLoginModuleName());
  }

  @Test
  public void passwordsStayText() {
    for (String password : new String[] {"a\" b=\"c;", "\\n\\", "é %s /* #", "two\r\nlines"}) {
      assertEquals(
          Map.of("username", "ann", "password", password), login("PLAIN", password).getOptions());
    }
  }

  @Test
  public void keyFilesAreRefusedWithTheRemedy() {
    Native.Failure failure =
        assertThrows(Native.Failure.class, () -> translated("ssl.key.location=k"));
    assertEquals(2, failure.status);
    assertTrue(failure.getMessage().contains(SslConfigs.SSL_KEYSTORE_LOCATION_CONFIG));
  }
}
