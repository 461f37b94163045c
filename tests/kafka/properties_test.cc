#include "kafka/properties.h"

#include <gmock/gmock.h>

#include <array>

#include "kafka/client.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using testing::HasSubstr;

// The expected values are those of java.util.Properties.
TEST(KafkaProperties, AreReadAsJavaReadsThem) {
  const TempDir dir;
  const std::string path = dir.write("p",
                                     "\xEF\xBB\xBF# comment \\\r\n"
                                     "a=1\r\n  ! another\n b : two words  \n\nc 3\rd\n"
                                     "e\\ f\\==x\\\\\n"
                                     "list=one,\\\n     two\n"
                                     "g=\\u00e9\\t\\ud83d\\ude00#=\nlast=\\");
  EXPECT_EQ(readKafkaProperties(path), (KafkaProperties{{"a", "1"},
                                                        {"b", "two words"},
                                                        {"c", "3"},
                                                        {"d", ""},
                                                        {"e f=", "x\\"},
                                                        {"list", "one,two"},
                                                        {"g", "é\t😀#="},
                                                        {"last", ""}}));
  EXPECT_THAT(messageOf<UsageError>([&] { readKafkaProperties(dir.write("p", "a=C:\\users")); }),
              HasSubstr("four hexadecimal"));
}

TEST(KafkaProperties, HalfASurrogatePairDoesNotSwallowItsNeighbour) {
  const TempDir dir;
  EXPECT_EQ(readKafkaProperties(dir.write("p", "a=\\ud83d\\u0041\\ude00")).at("a"),
            "\uFFFDA\uFFFD");
}

TEST(KafkaProperties, OfJavasClientGetLibrdkafkasNames) {
  const kafka::Settings settings(
      "",
      {{"bootstrap.servers", "b"},
       {"value.deserializer", "org.apache.kafka.common.serialization.StringDeserializer"},
       {"max.request.size", "9"},
       {"ssl.truststore.type", "PEM"},
       {"ssl.truststore.location", "ca.pem"},
       {"ssl.endpoint.identification.algorithm", ""},
       {"sasl.jaas.config",
        R"(a.b.PlainLoginModule required serviceName="x password=y" username='me' password = "s\"e;c";)"}});
  EXPECT_EQ(settings.properties, (KafkaProperties{{"bootstrap.servers", "b"},
                                                  {"message.max.bytes", "9"},
                                                  {"ssl.ca.location", "ca.pem"},
                                                  {"ssl.endpoint.identification.algorithm", "none"},
                                                  {"sasl.username", "me"},
                                                  {"sasl.password", "s\"e;c"}}));
  EXPECT_EQ(settings.censor("me with s\"e;c"), "me with (secret)");
}

// RFC 7468 has lines of 64 characters.
TEST(KafkaProperties, PemIsFoldedIntoLines) {
  const auto folded = [](const std::string& pem) {
    return kafka::Settings("b", {{"ssl.truststore.certificates", pem}}).properties.at("ssl.ca.pem");
  };
  const std::string line(64, 'A'), begin = "-----BEGIN CERTIFICATE-----",
                                   end = "-----END CERTIFICATE-----";
  const std::string one = begin + '\n' + line + "\nBB==\n" + end + '\n';
  EXPECT_EQ(folded(begin + line + "BB==" + end), one);
  EXPECT_EQ(folded(begin + ' ' + line + " BB== " + end + " text " + one), one + one);
  EXPECT_EQ(folded(one), one);
}

// A default that librdkafka does not know gets no warning, so a slip in a name would not show.
TEST(KafkaProperties, AReaderChecksItsMessagesAndDoesNotPauseLongForAFullQueue) {
  const kafka::Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
  for (const auto& [name, value] : kafka::fetcherDefaults(1000))
    rd_kafka_conf_set(conf.get(), name.c_str(), value.c_str(), nullptr, 0);
  const auto valueOf = [&](const char* name) {
    std::array<char, 32> value{};
    std::size_t size = value.size();
    rd_kafka_conf_get(conf.get(), name, value.data(), &size);
    return std::string(value.data());
  };
  EXPECT_EQ(valueOf("check.crcs"), "true");
  EXPECT_EQ(valueOf("fetch.queue.backoff.ms"), kafka::hasLibrdkafka(2, 2, 0) ? "10" : "");
  EXPECT_LE(1000 * std::stoi(valueOf("queued.max.messages.kbytes")), 32 * 1024);
}

TEST(KafkaProperties, APassphraseIsASecret) {
  const kafka::Settings settings("b",
                                 {{"sasl.oauthbearer.assertion.private.key.passphrase", "hush"}});
  EXPECT_EQ(settings.censor("a hush"), "a (secret)");
}

TEST(KafkaProperties, ThatCannotBeHonouredAreRefused) {
  const auto refusal = [](const std::string& name, const std::string& value) {
    return messageOf<UsageError>([&] { kafka::Settings("b", {{name, value}}); });
  };
  EXPECT_THAT(refusal("partitioner.class", "my.Own"), HasSubstr("Java class"));
  EXPECT_THAT(refusal("value.serializer", "my.Avro"), HasSubstr("Java class"));
  EXPECT_THAT(refusal("value.deserializer.encoding", "UTF-16"), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal("ssl.truststore.location", "t.jks"), HasSubstr("keytool"));
  EXPECT_THAT(refusal("sasl.jaas.config", "PlainLoginModule password=hush"),
              testing::Not(HasSubstr("hush")));
  EXPECT_THROW(kafka::Settings("", {}), UsageError);
}

}  // namespace
}  // namespace weir::test
