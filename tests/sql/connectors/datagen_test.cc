#include <set>

#include "sql/connectors/tables.h"
#include "weir/core/clock.h"

namespace weir::sql {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::MatchesRegex;

const Settings atOnce{{"connector", "datagen"}, {"rows-per-second", "1000000000"}};

TEST(SqlDatagen, EndsWithItsShortestSequence) {
  const Columns columns{{"i", Type::TinyInt}, {"s", Type::string()}, {"p", {Type::Decimal, 4, 1}}};
  Settings settings;
  for (const auto& [name, end] : Settings{{"i", "127"}, {"s", "200"}, {"p", "999"}}) {
    settings.insert(settings.end(), {{"fields." + name + ".kind", "sequence"},
                                     {"fields." + name + ".start", "126"},
                                     {"fields." + name + ".end", end}});
  }
  EXPECT_THAT(rowsOf(tableOf(columns, atOnce, settings)),
              ElementsAre("126,126,126.0", "127,127,127.0"));
  EXPECT_FALSE(readerOf(tableOf(columns, atOnce)).isFinite);
}

TEST(SqlDatagen, DrawsWithinItsBounds) {
  const auto drawn = [](const Type& type, Settings settings) {
    settings.emplace_back("number-of-rows", "400");
    const Lines rows = rowsOf(tableOf({{"x", type}}, atOnce, settings));
    EXPECT_EQ(rows.size(), 400);
    return std::set(rows.begin(), rows.end());
  };
  EXPECT_THAT(drawn(Type::Int,
                    {{"fields.x.min", "-1"}, {"fields.x.max", "1"}, {"fields.x.null-rate", "0.3"}}),
              ElementsAre("-1", "0", "1", "null"));
  EXPECT_THAT(drawn({Type::Decimal, 38, 1}, {{"fields.x.min", "0.9"}, {"fields.x.max", "1"}}),
              ElementsAre("0.9", "1.0"));
  EXPECT_THAT(drawn(Type::Double, {{"fields.x.min", "2"}, {"fields.x.max", "3"}}),
              Each(MatchesRegex("2\\.[0-9]+")));
  EXPECT_THAT(drawn({Type::VarChar, 5}, {{"fields.x.var-len", "true"}}),
              Each(MatchesRegex("[0-9a-f]{1,5}")));
  EXPECT_THAT(drawn(Type::arrayOf(Type::rowOf({"s"}, {Type::string()})),
                    {{"fields.x.length", "2"}, {"fields.x.element.s.length", "1"}}),
              Each(MatchesRegex(R"(\[\{s:.\},\{s:.\}\])")));
}

TEST(SqlDatagen, KeepsToItsRate) {
  // It skips ahead whenever the job would wait.
  struct Hurrier final : Operator<Inputs<Batch<AnyRow>>, Outputs<>> {
    Hurrier(const RowLayout& rows, ManualClock& own)
        : Operator({.inputs = {{.type = &rows.tupleType()}}}), clock(own) {}
    void process(const Batch<AnyRow>& batch, std::size_t) override {
      if (batch.size() == 0) return;
      sizes.push_back(batch.size());
      clock.advance(std::chrono::milliseconds(500));
    }
    ManualClock& clock;
    std::vector<std::size_t> sizes;
  };
  ManualClock clock;
  TableJob job(
      tableOf({{"x", Type::Int}},
              {{"connector", "datagen"}, {"rows-per-second", "10"}, {"number-of-rows", "14"}}));
  const auto hurrier = job.graph.add<Hurrier>("hurrier", *job.rows, clock);
  job.graph.connectPorts(job.port, hurrier.in());
  job.graph.run({.clock = &clock});
  EXPECT_THAT(hurrier->sizes, ElementsAre(1, 5, 5, 3));
}

TEST(SqlPrint, ShowsEachChange) {
  const Columns columns{
      {"i", Type::Int}, {"xs", Type::arrayOf(Type::Double)}, {"s", Type::string()}};
  TableJob job(tableOf(columns, atOnce,
                       {{"number-of-rows", "1"},
                        {"fields.i.min", "7"},
                        {"fields.i.max", "7"},
                        {"fields.xs.element.min", "1"},
                        {"fields.xs.element.max", "1"},
                        {"fields.s.null-rate", "1"}}));
  job.writeTo(writerOf(tableOf(columns, {{"connector", "print"}, {"print-identifier", "seen"}})));
  job.writeTo(writerOf(tableOf(columns, {{"connector", "blackhole"}})));
  testing::internal::CaptureStdout();
  job.graph.run();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "seen> +I[7, [1.0, 1.0, 1.0], null]\n");
}

}  // namespace
}  // namespace weir::sql
