#include <algorithm>
#include <filesystem>

#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using testing::ElementsAre;
using testing::MatchesRegex;

class SqlFiles : public WithFiles {
 protected:
  StoredTable at(const std::string& name, const std::string& format, Columns columns,
                 const Settings& further = {}) const {
    return tableOf(std::move(columns),
                   {{"connector", "filesystem"}, {"path", dir_.path(name)}, {"format", format}},
                   further);
  }

  static void insert(const StoredTable& from, const StoredTable& into,
                     const RunOptions& options = {}) {
    TableJob job(from);
    job.writeTo(writerOf(into));
    job.graph.run(options);
  }

  /// Hidden ones too.
  Lines filesIn(const std::string& folder) const {
    Lines names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(dir_.path(folder))) {
      if (!entry.is_directory())
        names.push_back(entry.path().lexically_relative(dir_.path(folder)));
    }
    std::ranges::sort(names);
    return names;
  }

  const Columns pair_{{"id", Type::Int}, {"name", Type::string()}};
};

TEST_F(SqlFiles, ReadsAFolderWithoutItsHiddenFiles) {
  dir_.write("in/b", "2,b\n");
  dir_.write("in/a.csv", "id,name\n1,a\n");
  dir_.write("in/_SUCCESS", "x");
  dir_.write("in/.part", "x");
  EXPECT_THAT(rowsOf(at("in", "csv", pair_)), ElementsAre("1,a", "2,b"));
  dir_.write("in/deeper/c", "3,c\n");
  dir_.write("in/_temporary/d", "x");
  EXPECT_THAT(rowsOf(at("in/", "csv", pair_)), ElementsAre("1,a", "2,b", "3,c"));
  EXPECT_THAT(rowsOf(at("in", "csv", pair_, {{"source.path.regex-pattern", ".*/[bc]"}})),
              ElementsAre("2,b", "3,c"));
  EXPECT_THAT(rowsOf(at("in/*.csv", "csv", pair_)), ElementsAre("1,a"));
}

TEST_F(SqlFiles, GivesAFilesMetadata) {
  dir_.write("in/a", "1\n");
  dir_.write("in/b", "22\n");
  const Columns columns{{"name", Type::string(), {}, "file.name"},
                        {"id", Type::Int},
                        {"size", Type::Int, {}, "file.size"}};
  EXPECT_THAT(rowsOf(at("in", "csv", columns)), ElementsAre("a,1,2", "b,22,3"));
}

TEST_F(SqlFiles, WatchesAFolder) {
  const std::string path = dir_.write("in/a", "1,a\n");
  std::filesystem::last_write_time(path,
                                   std::filesystem::last_write_time(path) - std::chrono::hours(1));
  const StoredTable table = at("in", "csv", pair_, {{"source.monitor-interval", "10 ms"}});
  EXPECT_FALSE(readerOf(table).isFinite);
  insert(table, at("out", "json", pair_),
         {.stateDirectory = dir_.path("state"), .untilCaughtUp = true});
  EXPECT_THAT(rowsOf(at("out", "json", pair_)), ElementsAre("1,a"));
  dir_.write("in/deeper/b", "2,b\n");
  EXPECT_THROW(TableJob{table}, Mistake);
}

// As Flink's manual and Java's own printing of numbers have them.
TEST_F(SqlFiles, WritesFlinksFormats) {
  const Columns columns{{"s", Type::string()},
                        {"d", Type::Double},
                        {"p", {Type::Decimal, 6, 2}},
                        {"ts", {Type::Timestamp, 3}},
                        {"xs", Type::arrayOf(Type::Int)}};
  const StoredTable from = fileOf(
      "json", columns, R"({"s":"a,\"b\"","d":100,"p":100,"ts":"2024-02-29 01:02:03.5","xs":[1,2]}
{"s":"=1+1","d":1e7,"p":1.5})");
  insert(from, at("a.csv", "csv", columns));
  EXPECT_EQ(dir_.read("a.csv"),
            "\"a,\"\"b\"\"\",100.0,1E+2,2024-02-29 01:02:03.5,1;2\n=1+1,1.0E7,1.5,,\n");
  insert(from, at("b.csv", "csv", columns,
                  {{"csv.null-literal", "-"},
                   {"csv.header", "true"},
                   {"csv.field-delimiter", "|"},
                   {"csv.disable-quote-character", "true"},
                   {"csv.write-bigdecimal-in-scientific-notation", "false"}}));
  EXPECT_EQ(dir_.read("b.csv"),
            "s|d|p|ts|xs\na,\"b\"|100.0|100.00|2024-02-29 01:02:03.5|1;2\n=1+1|1.0E7|1.50|-|-\n");
  insert(from, at("a.json", "json", columns,
                  {{"json.timestamp-format.standard", "ISO-8601"},
                   {"json.encode.ignore-null-fields", "true"}}));
  EXPECT_THAT(
      linesOf(dir_.read("a.json")),
      ElementsAre(R"({"s":"a,\"b\"","d":100.0,"p":1E+2,"ts":"2024-02-29T01:02:03.5","xs":[1,2]})",
                  R"({"s":"=1+1","d":1.0E7,"p":1.5})"));
}

TEST_F(SqlFiles, WritesChangesAsDebeziumDoes) {
  const StoredTable from =
      fileOf("debezium-json", pair_, R"({"before":{"id":1},"after":{"id":1,"name":"b"},"op":"u"})");
  EXPECT_EQ(writerOf(at("a.csv", "csv", pair_)).mode, ChangeMode::AppendOnly);
  insert(from, at("a.json", "debezium-json", pair_));
  EXPECT_THAT(linesOf(dir_.read("a.json")),
              ElementsAre(R"({"before":{"id":1,"name":null},"after":null,"op":"d"})",
                          R"({"before":null,"after":{"id":1,"name":"b"},"op":"c"})"));

  TableJob job(from);
  job.writeTo(resultWriter(ResultFormat::Csv, dir_.path("result.csv")));
  job.graph.run();
  EXPECT_EQ(dir_.read("result.csv"), "op,id,name\n-U,1,\n+U,1,b\n");
}

TEST_F(SqlFiles, EachInsertAddsPartsToAFolder) {
  const StoredTable into = at("new/out", "csv", pair_, {{"sink.rolling-policy.file-size", "8 b"}});
  insert(fileOf("csv", pair_, ""), into);
  EXPECT_THAT(rowsOf(into), ElementsAre());
  insert(fileOf("csv", pair_, "1,a\n2,b\n3,c\n"), into);
  const StoredTable further = fileOf("csv", pair_, "4,d\n");
  for (int run = 0; run < 2; ++run) insert(further, into, {.stateDirectory = dir_.path("state")});
  const auto part = MatchesRegex("part-[0-9-]*\\.csv");
  EXPECT_THAT(filesIn("new/out"), ElementsAre(part, part, part));
  EXPECT_THAT(rowsOf(into), ElementsAre("1,a", "2,b", "3,c", "4,d"));
}

TEST_F(SqlFiles, AnInsertThatFailsLeavesNoPart) {
  EXPECT_THROW(insert(fileOf("csv", pair_, "1,a\nx,b\n"), at("out", "csv", pair_)), Error);
  EXPECT_THAT(filesIn("out"), ElementsAre());
}

TEST_F(SqlFiles, KeepsPartitionsInFolders) {
  const Columns columns{{"day", Type::Date}, {"id", Type::Int}, {"name", Type::string()}};
  StoredTable into = at("out", "csv", columns);
  into.partitionedBy = {2, 0};
  insert(fileOf("csv", columns, "2024-02-29,1,a/b\n,2,c\n2024-02-29,3,a/b\n"), into);
  const Lines files = filesIn("out");
  EXPECT_THAT(files, ElementsAre(testing::StartsWith("name=a%2Fb/day=2024-02-29/part-"),
                                 testing::StartsWith("name=c/day=__DEFAULT_PARTITION__/part-")));
  EXPECT_EQ(dir_.read("out/" + files.at(0)), "1\n3\n");
  EXPECT_THAT(rowsOf(into), ElementsAre("2024-02-29,1,a/b", "2024-02-29,3,a/b", "null,2,c"));
}

TEST_F(SqlFiles, WritesMorePartitionsThanItKeepsOpen) {
  std::string text;
  for (int i = 0; i < 230; ++i) text += std::to_string(i % 210) + ",x\n";
  StoredTable into = at("out", "csv", pair_);
  into.partitionedBy = {0};
  insert(fileOf("csv", pair_, text), into, {.stateDirectory = dir_.path("state")});
  EXPECT_THAT(rowsOf(into), testing::UnorderedElementsAreArray(linesOf(text)));
}

TEST_F(SqlFiles, ResumesAFolderWithEachRowOnce) {
  const Columns columns{{"id", Type::Int}, {"side", Type::Boolean}};
  const StoredTable from = tableOf(columns, {{"connector", "datagen"},
                                             {"rows-per-second", "1000000000"},
                                             {"fields.id.kind", "sequence"},
                                             {"fields.id.start", "1"},
                                             {"fields.id.end", "3000"}});
  StoredTable into = at("out", "csv", columns, {{"sink.rolling-policy.file-size", "4 kb"}});
  into.partitionedBy = {1};
  struct Stopper final : Operator<Inputs<Batch<AnyRow>>, Outputs<>> {
    Stopper(const RowLayout& rows, Graph& own)
        : Operator({.inputs = {{.type = &rows.tupleType()}}}), graph(own) {}
    void process(const Batch<AnyRow>&, std::size_t) override {
      if (++batches == 7) graph.stop();
    }
    Graph& graph;
    int batches = 0;
  };
  for (int run = 0; run < 6; ++run) {
    TableJob job(from);
    job.writeTo(writerOf(into));
    job.graph.connectPorts(job.port, job.graph.add<Stopper>("stopper", *job.rows, job.graph).in());
    job.graph.run({.batchSize = 100, .stateDirectory = dir_.path("state")});
  }
  Lines expected, found = rowsOf(into, {{0}});
  for (int id = 1; id <= 3000; ++id) expected.push_back(std::to_string(id));
  std::ranges::sort(expected);
  std::ranges::sort(found);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace weir::sql
