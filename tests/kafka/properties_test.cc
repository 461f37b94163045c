#include "kafka/properties.h"

#include <gmock/gmock.h>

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

TEST(KafkaProperties, ThatCannotBeHonouredAreRefused) {
  const auto refusal = [](const std::string& name, const std::string& value) {
    return messageOf<UsageError>([&] { kafka::Settings("b", {{name, value}}); });
  };
  EXPECT_THAT(refusal("partitioner.class", "my.Own"), HasSubstr("Java class"));
  EXPECT_THAT(refusal("value.serializer", "my.Avro"), HasSubstr("Java class"));
  EXPECT_THAT(refusal("ssl.truststore.location", "t.jks"), HasSubstr("keytool"));
  EXPECT_THAT(refusal("sasl.jaas.config", "PlainLoginModule password=hush"),
              testing::Not(HasSubstr("hush")));
  EXPECT_THROW(kafka::Settings("", {}), UsageError);
}

}  // namespace
}  // namespace weir::test
