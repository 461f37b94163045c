// The expected rows are those that Flink 2.2 gives.

#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SqlJson : public WithFiles {
 protected:
  Lines read(Columns columns, const std::string& text, const Settings& settings = {}) {
    return rowsOf(fileOf("json", std::move(columns), text, settings));
  }

  const Columns pair_{{"id", Type::Int}, {"name", Type::string()}};
};

TEST_F(SqlJson, FindsMembersByTheirExactNames) {
  EXPECT_THAT(
      read(pair_, R"({"name":"NA","other":[1],"id":1} {"ID":2,"Name":"b"} {"id":3,"id":4})"),
      ElementsAre("1,NA", "null,null", "4,null"));
  EXPECT_THAT(read({{"a.b", Type::Int}}, R"({"a":{"b":1}} {"a.b":2})"), ElementsAre("null", "2"));
  EXPECT_THAT(
      failureOf(fileOf("json", pair_, R"({"id":1})", {{"json.fail-on-missing-field", "true"}})),
      HasSubstr("key \"name\" is missing"));
}

TEST_F(SqlJson, ConvertsValues) {
  const Columns columns{{"n", Type::BigInt}, {"s", Type::string()}, {"p", {Type::Decimal, 38, 2}}};
  EXPECT_THAT(read(columns, R"({"n":" 8 ","s":{"a":[1, 2]},"p":1.005}
{"n":-1.9,"s":1.50,"p":"-0.005"}
{"n":9007199254740993,"s":true,"p":123456789012345678901234567890.125})"),
              ElementsAre("8,{\"a\":[1,2]},1.01", "-1,1.50,-0.01",
                          "9007199254740993,true,123456789012345678901234567890.13"));
}

TEST_F(SqlJson, ReadsNestedValues) {
  const Type entry = Type::rowOf({"at", "xs"}, {{Type::Timestamp, 3}, Type::arrayOf(Type::Int)});
  EXPECT_THAT(
      read(
          {{"m", Type::mapOf(Type::string(), entry)}},
          R"({"m":{"z":{"xs":[1,null]},"a":{"at":"2024-02-29 01:02:03.4"},"n":null}} {"m":{}} {})"),
      ElementsAre("{a:{at:2024-02-29 01:02:03.400,xs:null},n:null,z:{at:null,xs:[1,null]}}", "{}",
                  "null"));
}

TEST_F(SqlJson, IgnoresParseErrorsValueByValue) {
  const Columns columns{{"i", Type::Int}, {"xs", Type::arrayOf({Type::Decimal, 3, 1})}};
  EXPECT_THAT(
      read(columns, "{\"i\":\"x\",\"xs\":[0.25,\"y\"]}\nnonsense\n{\"i\":3000000000,\"xs\":5}\n",
           {{"json.ignore-parse-errors", "true"}}),
      ElementsAre("null,[0.3,null]", "null,null"));
}

TEST_F(SqlJson, OpensDebeziumsEnvelopes) {
  const StoredTable table = fileOf("debezium-json", pair_, R"({"after":{"id":1,"name":"a"},"op":"r"}
{"before":{"id":1,"name":"a"},"after":{"id":1,"name":"b"},"op":"u"}
{"before":{"id":1,"name":"b"},"after":null,"op":"d"})");
  EXPECT_THAT(rowsOf(table), ElementsAre("+I,1,a", "-U,1,a", "+U,1,b", "-D,1,b"));
  EXPECT_THAT(rowsOf(table, {{1}}), ElementsAre("+I,a", "-U,a", "+U,b", "-D,b"));
  EXPECT_THAT(rowsOf(table, std::vector<std::size_t>()), ElementsAre("+I", "-U", "+U", "-D"));
}

TEST_F(SqlJson, ReadsDebeziumsPayloadAndMetadata) {
  const Columns columns{{"table", Type::string(), {}, "source.table"},
                        {"id", Type::Int},
                        {"at", {Type::TimestampLtz, 3}, {}, "source.timestamp"}};
  EXPECT_THAT(
      rowsOf(fileOf(
          "debezium-json", columns,
          R"({"schema":{},"payload":{"after":{"id":1},"op":"c","source":{"table":"t","ts_ms":1500}}})",
          {{"debezium-json.schema-include", "true"}})),
      ElementsAre("+I,t,1,1970-01-01 00:00:01.500Z"));
}

TEST_F(SqlJson, RefusesAnEnvelopeThatLacksARow) {
  const std::string update = R"({"before":null,"after":{"id":1},"op":"u"})";
  EXPECT_THAT(failureOf(fileOf("debezium-json", pair_, update)), HasSubstr("REPLICA IDENTITY"));
  EXPECT_THAT(rowsOf(fileOf("debezium-json", pair_, update,
                            {{"debezium-json.ignore-parse-errors", "true"}})),
              ElementsAre());
}

}  // namespace
}  // namespace weir::sql
