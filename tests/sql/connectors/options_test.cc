#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string refusalOf(const Settings& settings, const Settings& further = {},
                      Columns columns = {{"id", Type::Int}}) {
  return test::messageOf<Mistake>([&] { readerOf(tableOf(columns, settings, further)); });
}

const Settings csvFile{{"connector", "filesystem"}, {"path", "a.csv"}, {"format", "csv"}};
const Settings jsonTopic{{"connector", "kafka"},
                         {"topic", "t"},
                         {"properties.bootstrap.servers", "127.0.0.1:1"},
                         {"value.format", "json"}};

TEST(SqlOptions, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(refusalOf({{"connector", "filesytem"}}), HasSubstr("did you mean \"filesystem\"?"));
  EXPECT_THAT(refusalOf(csvFile, {{"csv.null-literl", ""}}),
              HasSubstr("did you mean \"csv.null-literal\"?"));
  EXPECT_THAT(refusalOf(csvFile, {{"field-delimiter", ";"}}), HasSubstr("\"csv.field-delimiter\""));
  EXPECT_THAT(refusalOf(csvFile, {{"json.ignore-parse-errors", "true"}}),
              HasSubstr("can have no option"));
  EXPECT_THAT(refusalOf({{"connector", "datagen"}, {"fields.idd.min", "1"}}),
              HasSubstr("\"fields.id.min\""));
  EXPECT_THAT(refusalOf(csvFile, {}, {{"id", Type::Int}, {"p", Type::string(), {}, "file.pth"}}),
              HasSubstr("did you mean \"file.path\"?"));
  EXPECT_THAT(refusalOf({{"connector", "print"}}), HasSubstr("can only be written"));
}

TEST(SqlOptions, RefusesABadValue) {
  EXPECT_THAT(refusalOf({{"connector", "filesystem"}, {"format", "csv"}}),
              HasSubstr("needs the option \"path\""));
  EXPECT_THAT(refusalOf(csvFile, {{"csv.field-delimiter", "ab"}}),
              HasSubstr("is not one ASCII character"));
  EXPECT_THAT(refusalOf(csvFile, {{"csv.allow-comments", "yes"}}),
              HasSubstr("is not true or false"));
  EXPECT_THAT(refusalOf(csvFile, {{"source.monitor-interval", "1 week"}}),
              HasSubstr("is no duration"));
  EXPECT_THAT(refusalOf(csvFile, {{"time-zone", "Mars/Olympus"}}), HasSubstr("Mars/Olympus"));
  EXPECT_THAT(refusalOf(jsonTopic), HasSubstr("'scan.startup.mode' = 'earliest-offset'"));
  EXPECT_THAT(refusalOf(jsonTopic, {{"key.format", "raw"}, {"key.fields", "idd"}}),
              HasSubstr("did you mean \"id\"?"));
}

TEST(SqlOptions, AcceptsTuningAndTouchesNoFile) {
  const TableReader reader = readerOf(tableOf(
      {{"id", Type::Int}}, csvFile, {{"sink.parallelism", "4"}, {"auto-compaction", "true"}}));
  EXPECT_EQ(reader.description, "csv from a.csv");
  EXPECT_TRUE(reader.isFinite);
}

TEST(SqlOptions, KeepsSecretsOutOfMessages) {
  for (const char* key : {"password", "properties.sasl.jaas.config", "properties.ssl.keystore.key",
                          "properties.ssl.key.pem", "properties.sasl.oauthbearer.client.secret",
                          "s3.access-key", "properties.basic.auth.user.info"}) {
    EXPECT_TRUE(isSecret(key)) << key;
  }
  for (const char* key :
       {"key.format", "key.fields", "path", "fields.token.length", "json.map-null-key.mode"})
    EXPECT_FALSE(isSecret(key)) << key;
  EXPECT_THAT(refusalOf(csvFile, {{"password", "hush"}}), Not(HasSubstr("hush")));
  EXPECT_THAT(
      refusalOf(
          {{"connector", "filesystem"}, {"format", "csv"}, {"path", "s3://ann:hush@bucket/a"}}),
      AllOf(HasSubstr("no file system \"s3\""), Not(HasSubstr("hush"))));
}

}  // namespace
}  // namespace weir::sql
