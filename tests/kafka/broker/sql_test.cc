// SQL's connectors `kafka` and `upsert-kafka`.

#include "kafka/broker/broker.h"
#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using test::Peer;
using test::Sent;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

class SqlKafka : public WithFiles {
 protected:
  StoredTable topicOf(const std::string& connector, Columns columns,
                      const Settings& further) const {
    StoredTable table = tableOf(
        std::move(columns),
        {{"connector", connector}, {"properties.bootstrap.servers", test::Broker::get().address()}},
        further);
    const auto suggest = [&](const std::string& key, const std::string& value,
                             const std::string& unless) {
      if (std::ranges::count(table.options, unless, &Option::key) == 0)
        table.options.push_back({key, value});
    };
    suggest("topic", topic_, "topic-pattern");
    suggest("scan.bounded.mode", "latest-offset", "scan.bounded.mode");
    if (connector == "kafka") suggest("scan.startup.mode", "earliest-offset", "scan.startup.mode");
    return table;
  }

  void insert(const StoredTable& from, const StoredTable& into) const {
    TableJob job(from);
    job.writeTo(writerOf(into));
    job.graph.run({.stateDirectory = dir_.path("state")});
  }

  Peer peer_;
  std::string topic_ = peer_.createTopic(2);
  const Columns pair_{{"id", Type::Int}, {"name", Type::string()}};
};

TEST_F(SqlKafka, ReadsKeysValuesAndMetadata) {
  peer_.send(topic_, {{R"({"name":"a"})", "7", 1, 1500, {{"h", "x"}}},
                      {std::nullopt, "8", 1, 2000},
                      {R"({"name":"b"})", std::nullopt, 1, 3000}});
  const Columns columns{{"k_id", Type::Int},
                        {"name", Type::string()},
                        {"at", {Type::Timestamp, 3}, {}, "timestamp"},
                        {"partition", Type::BigInt, {}, "partition"},
                        {"offset", Type::BigInt, {}, "offset"},
                        {"kind", Type::string(), {}, "timestamp-type"},
                        {"headers", Type::mapOf(Type::string(), Type::string()), {}, "headers"}};
  const StoredTable table = topicOf("kafka", columns,
                                    {{"value.format", "json"},
                                     {"key.format", "csv"},
                                     {"key.fields", "k_id"},
                                     {"key.fields-prefix", "k_"},
                                     {"value.fields-include", "EXCEPT_KEY"}});
  EXPECT_THAT(rowsOf(table), ElementsAre("7,a,1970-01-01 00:00:01.500,1,0,CreateTime,{h:x}",
                                         "null,b,1970-01-01 00:00:03,1,2,CreateTime,{}"));
  EXPECT_THAT(rowsOf(table, std::vector<std::size_t>()), ElementsAre("", ""));
}

TEST_F(SqlKafka, StartsAndStopsWhereItIsTold) {
  for (std::int64_t i = 1; i <= 4; ++i)
    peer_.send(topic_,
               {{std::to_string(i), {}, 0, 1000 * i}, {std::to_string(-i), {}, 1, 1000 * i}});
  const auto read = [&](Settings settings) {
    settings.emplace_back("format", "csv");
    return rowsOf(topicOf("kafka", {{"n", Type::Int}}, settings));
  };
  EXPECT_THAT(read({{"scan.startup.mode", "timestamp"},
                    {"scan.startup.timestamp-millis", "2000"},
                    {"scan.bounded.mode", "timestamp"},
                    {"scan.bounded.timestamp-millis", "3500"}}),
              UnorderedElementsAre("2", "3", "-2", "-3"));
  EXPECT_THAT(read({{"scan.startup.mode", "specific-offsets"},
                    {"scan.startup.specific-offsets", "partition:0,offset:3"},
                    {"scan.bounded.mode", "specific-offsets"},
                    {"scan.bounded.specific-offsets", "partition:1,offset:1"}}),
              UnorderedElementsAre("4", "-1"));
  EXPECT_THAT(read({{"scan.startup.mode", "latest-offset"}}), ElementsAre());
  const Settings inGroup{{"scan.startup.mode", "group-offsets"},
                         {"properties.group.id", topic_},
                         {"properties.auto.offset.reset", "earliest"}};
  EXPECT_EQ(read(inGroup).size(), 8);
  peer_.send(topic_, 0, {"5"});
  EXPECT_EQ(read({{"scan.bounded.mode", "group-offsets"}, {"properties.group.id", topic_}}).size(),
            8);
  EXPECT_THAT(read(inGroup), ElementsAre("5"));
}

TEST_F(SqlKafka, ReadsTheTopicsOfAPattern) {
  for (const std::string end : {"-a", "-b", "-a2"})
    peer_.send(peer_.createTopic(1, topic_ + end), 0, {end});
  const auto read = [&](const std::string& end) {
    return rowsOf(topicOf("kafka", {{"s", Type::string()}},
                          {{"format", "raw"}, {"topic-pattern", topic_ + end}}));
  };
  EXPECT_THAT(read("-[a-z]"), UnorderedElementsAre("-a", "-b"));
  EXPECT_THAT(read("-none"), ElementsAre());
}

TEST_F(SqlKafka, WritesEachRowOnce) {
  Columns columns = pair_;
  columns.insert(columns.end(), {{"at", {Type::TimestampLtz, 3}},
                                 {"headers", Type::mapOf(Type::string(), Type::string())}});
  const StoredTable from =
      fileOf("json", columns,
             R"({"id":258,"name":"a,b","at":"1970-01-01 00:00:02Z","headers":{"h":"x"}})");
  columns[2].metadata = "timestamp";
  columns[3].metadata = "headers";
  const StoredTable into = topicOf("kafka", columns,
                                   {{"format", "csv"},
                                    {"key.format", "raw"},
                                    {"key.fields", "id"},
                                    {"sink.partitioner", "fixed"}});
  for (int run = 0; run < 2; ++run) insert(from, into);
  EXPECT_THAT(Peer::read(topic_, 2),
              ElementsAre(Sent{"258,\"a,b\"", std::string("\0\0\1\2", 4), 0, 2000, {{"h", "x"}}}));
}

TEST_F(SqlKafka, UpsertsByThePrimaryKey) {
  StoredTable table =
      topicOf("upsert-kafka", pair_, {{"key.format", "json"}, {"value.format", "json"}});
  table.primaryKey = {0};
  insert(
      fileOf("debezium-json", pair_,
             R"({"after":{"id":1,"name":"a"},"op":"c"} {"before":{"id":1,"name":"a"},"op":"d"})"),
      table);
  const std::vector<Sent> sent = Peer::read(topic_, 2);
  ASSERT_EQ(sent.size(), 2);
  EXPECT_EQ(sent[0].value, R"({"id":1,"name":"a"})");
  EXPECT_EQ(sent[1].value, std::nullopt);
  EXPECT_EQ(sent[1].key, R"({"id":1})");
  EXPECT_THAT(rowsOf(table), ElementsAre("+I,1,a", "-D,1,null"));
}

TEST_F(SqlKafka, CarriesDebeziumsChanges) {
  peer_.send(topic_, {{R"({"before":{"id":1},"after":{"id":2},"op":"u","source":{"db":"shop"}})"},
                      {std::nullopt, "1"}});
  const Columns columns{{"id", Type::Int},
                        {"db", Type::string(), {}, "value.source.database"},
                        {"offset", Type::BigInt, {}, "offset"}};
  EXPECT_THAT(rowsOf(topicOf("kafka", columns, {{"format", "debezium-json"}})),
              ElementsAre("-U,1,shop,0", "+U,2,shop,0"));
}

}  // namespace
}  // namespace weir::sql
