// The C++ that the pages on files and formats quote.

#include <gmock/gmock.h>

#include "support/temp_dir.h"
#include "weir/io/detail/files.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/weir.h"

namespace weir::test::manual {
namespace {

struct Trade {
  weir::Timestamp time;
  std::string symbol;
  double price;
  std::optional<int> volume;
};
WEIR_FIELDS(Trade, time, symbol, price, volume);

struct Order {
  weir::Timestamp time;
  std::string city;
  double total;
  std::optional<std::string> coupon;
};
WEIR_FIELDS(Order, time, city, total, coupon);

/// The pages' paths are relative.
class FilesManual : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::current_path(dir.path("")); }
  void TearDown() override { std::filesystem::current_path(before); }

  std::string unzipped(const std::string& path) const {
    EXPECT_EQ(std::system(("gzip -d < " + path + " > unzipped").c_str()), 0);
    return dir.read("unzipped");
  }

  std::filesystem::path before = std::filesystem::current_path();
  TempDir dir;
  weir::Job job;
};

TEST_F(FilesManual, KeepsTheBadRowsOfCsv) {
  dir.write("trades.csv", "time,symbol,price,volume\n2024-03-04,a,1.5,\n2024-03-04,b,abc,2\n");
  auto trades = job.read(weir::csv<Trade>("trades.csv", {.badRows = weir::BadRows::Skip}));
  trades.rejected().write(weir::csv("rejected.csv"));
  std::vector<Trade> good;
  trades.into(good);
  job.run();
  EXPECT_EQ(good.size(), 1U);
  EXPECT_THAT(dir.read("rejected.csv"), testing::HasSubstr("2024-03-04,b,abc,2"));
}

TEST_F(FilesManual, ReadsJsonByPaths) {
  dir.write("in.jsonl",
            R"({"@timestamp":"2024-03-04","user":{"address":{"city":"Oslo"}},"total":2.5})");
  job.read(weir::jsonLines<Order>(
               "in.jsonl", {.columns = {{"time", "@timestamp"}, {"city", "user.address.city"}}}))
      .write(weir::jsonLines("out.jsonl"));
  job.run();
  EXPECT_EQ(dir.read("out.jsonl"),
            R"({"time":"2024-03-04T00:00:00Z","city":"Oslo","total":2.5,"coupon":null})"
            "\n");
}

TEST_F(FilesManual, ConvertsAGlob) {
  std::filesystem::create_directory("orders");
  const auto file = createFile("orders/2024-03.jsonl.zst");
  file->write(R"({"time":"2024-03-04","city":"Oslo","total":2.5})");
  file->close();
  job.read(weir::jsonLines<Order>("orders/2024-*.jsonl.zst"))
      .write(weir::csv("out.csv.gz", {.separator = ';', .missing = "NA"}));
  job.run();
  EXPECT_EQ(unzipped("out.csv.gz"), "time;city;total;coupon\n2024-03-04T00:00:00Z;Oslo;2.5;NA\n");
}

TEST_F(FilesManual, RollsFiles) {
  std::filesystem::create_directory("out");
  const auto orders = job.from({7});
  orders.write(weir::csv("out/orders-{}.csv.gz").rolling({.rows = 1'000'000}));
  job.run();
  EXPECT_EQ(unzipped("out/orders-000000.csv.gz"), "value\n7\n");
}

TEST_F(FilesManual, TurnsSplsCsvIntoBin) {
  dir.write("trades.csv", "(1,0,0),\"a\",2.0,null\n");
  weir::Graph graph;
  const auto in =
      graph.add<weir::SplFileSource<Trade>>("in", weir::SplFileInput{.path = "trades.csv"});
  const auto out = graph.add<weir::SplFileSink<Trade>>(
      "out", weir::SplFileOutput{.path = "trades.bin", .write = {{weir::SplFormat::Bin}}});
  graph.connect(in.out(), out.in());
  graph.run();
  // A timestamp, a string and its length, a float64, and the byte for null.
  EXPECT_EQ(dir.read("trades.bin").size(), 16U + 2 + 8 + 1);
}

}  // namespace
}  // namespace weir::test::manual
