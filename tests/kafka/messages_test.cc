// What needs no broker: the parts of a message, its formats, and where a partition ends.

#include <gmock/gmock.h>

#include "kafka/members.h"
#include "kafka/partition_reader.h"

namespace weir::test {
namespace {

using namespace std::string_literals;

struct UnicodeText {
  std::string text;
};
void weirDescribe(const UnicodeText* /*type*/, Schema& schema) {
  schema.kind = Schema::Kind::String;
  schema.unicode = true;
}

struct Parcel {
  std::int64_t partition = 0;
  std::map<std::string, UnicodeText> headers;
};
WEIR_FIELDS(Parcel, partition, headers);

TEST(KafkaMembers, APartitionNumberIsNeverTruncated) {
  const kafka::Members members({.partition = "partition"}, schemaOf<Parcel>());
  const auto partitionOf = [&](std::int64_t number) {
    const Parcel parcel{number};
    return members.load(&parcel).partition;
  };
  EXPECT_EQ(partitionOf(INT32_MAX), INT32_MAX);
  EXPECT_EQ(partitionOf(-(std::int64_t{1} << 32)), -1);
  EXPECT_THROW(partitionOf(std::int64_t{1} << 32), DataError);
}

TEST(KafkaMembers, AHeaderForUnicodeTextIsMended) {
  const kafka::Members members({.headers = "headers"}, schemaOf<Parcel>());
  detail::MessageView message;
  message.headers.emplace_back("\xff", "a\xff");
  Parcel parcel;
  EXPECT_FALSE(members.store(message, &parcel));
  EXPECT_EQ(parcel.headers.at("\xff").text, "a\uFFFD");
}

TEST(KafkaMessages, HeedTheEncodingAndTheLimit) {
  const auto read = [](const RecordFormat& format, const std::string& message) {
    std::string text;
    const auto result =
        detail::Records(format, schemaOf<std::string>()).readMessages()->read(message, &text);
    return result.bad ? result.bad->reason : text;
  };
  EXPECT_EQ(read(asCsv({.encoding = Encoding::Utf16BigEndian}), "\0\xe9"s), "é");
  EXPECT_EQ(read(asJson({.encoding = Encoding::Windows1252}), "{\"value\":\"\x80\"}"), "€");
  EXPECT_THAT(read(asJson({.recordBytesMax = 12}), R"({"value":"a"})"),
              testing::HasSubstr("longer than 12 bytes"));
}

TEST(KafkaStopAtEnd, APartitionThatWasAddedSinceGivesNothing) {
  const std::map<kafka::PartitionId, kafka::Place> saved{{{"b", 1}, {.end = 5}},
                                                         {{"endless", 0}, {}}};
  EXPECT_EQ(kafka::stoppingOffset(saved, {"b", 1}, 9), 5);
  EXPECT_EQ(kafka::stoppingOffset(saved, {"b", 2}, 9), 0);
  // These are new to the job, or to `stopAtEnd`, but not to Kafka.
  for (const kafka::PartitionId& id :
       {kafka::PartitionId{"a", 0}, {"b", 0}, {"c", 2}, {"endless", 0}, {"endless", 1}}) {
    EXPECT_EQ(kafka::stoppingOffset(saved, id, 9), 9) << id.first << id.second;
  }
}

}  // namespace
}  // namespace weir::test
