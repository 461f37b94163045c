#include "weir/io/detail/csv.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include "support/errors.h"
#include "support/written.h"
#include "weir/core/error.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using OptionalText = std::optional<std::string>;

template <class T>
std::string csvOf(const std::vector<T>& tuples, const CsvWriteOptions& options = {}) {
  return test::written(*writeCsv(schemaOf<T>(), options), tuples);
}

template <class T>
std::string linesFor(const std::vector<T>& tuples, CsvWriteOptions options = {}) {
  options.header = false;
  return csvOf(tuples, options);
}

enum class Side : std::uint8_t { Buy, Sell = 200 };

struct Order {
  Timestamp time;
  std::string symbol;
  double price;
  std::int8_t change;
  Side side;
  bool open;
  LineNumber line;
};
WEIR_FIELDS(Order, time, symbol, price, change, side, open, line);

struct Place {
  std::string city;
  std::optional<int> floor;
};
WEIR_FIELDS(Place, city, floor);

struct Trip {
  int id;
  Place from;
  std::optional<Place> to;
  std::vector<std::string> tags;
};
WEIR_FIELDS(Trip, id, from, to, tags);

TEST(CsvWriter, WritesAHeaderAndEveryKindOfScalar) {
  const std::vector<Order> orders{
      {Timestamp(1'700'000'000'250ms), "IBM", 83.5, -128, Side::Sell, true, {7}},
      {Timestamp(0s), "", -8, 65, Side::Buy, false, {8}}};
  EXPECT_EQ(csvOf(orders),
            "time,symbol,price,change,side,open,line\n"
            "2023-11-14T22:13:20.250Z,IBM,83.5,-128,200,true,7\n"
            "1970-01-01T00:00:00Z,,-8,65,0,false,8\n");
  EXPECT_EQ(csvOf<std::int64_t>({INT64_MIN}), "value\n-9223372036854775808\n");
  EXPECT_EQ(csvOf<std::uint64_t>({UINT64_MAX}), "value\n18446744073709551615\n");
}

TEST(CsvWriter, FlattensStructsAndWritesListsAsJson) {
  const std::vector<Trip> trips{{1, {"Oslo", 2}, Place{"Rome", 3}, {"a", "b\""}},
                                {2, {"Bern", {}}, {}, {}}};
  EXPECT_EQ(csvOf(trips), R"(id,from.city,from.floor,to.city,to.floor,tags
1,Oslo,2,Rome,3,"[""a"",""b\""""]"
2,Bern,,,,[]
)");
}

TEST(CsvWriter, QuotesOnlyWhatNeedsIt) {
  EXPECT_EQ(linesFor<std::string>({"a b", "a,b", "a;b", "\"a\"", "a\nb", "a\rb", " a", "NA", "é"}),
            "a b\n\"a,b\"\na;b\n\"\"\"a\"\"\"\n\"a\nb\"\n\"a\rb\"\n\" a\"\nNA\né\n");
  using Pair = std::pair<std::string, std::string>;
  EXPECT_EQ(csvOf<Pair>({{"a,b", "a;b"}}, {.separator = ';'}), "1;2\na,b;\"a;b\"\n");
}

TEST(CsvWriter, TextDiffersFromAMissingValue) {
  using Row = std::pair<int, OptionalText>;
  const std::vector<Row> rows{{1, {}}, {2, ""}, {3, "NA"}, {4, "null"}, {5, "?"}};
  EXPECT_EQ(linesFor(rows), "1,\n2,\"\"\n3,\"NA\"\n4,\"null\"\n5,?\n");
  EXPECT_EQ(linesFor(rows, {.missing = "?"}), "1,?\n2,\"\"\n3,\"NA\"\n4,\"null\"\n5,\"?\"\n");
}

TEST(CsvWriter, NoRowIsBlank) {
  EXPECT_EQ(linesFor<std::string>({""}), "\"\"\n");
  EXPECT_EQ(linesFor<std::optional<int>>({{}, 1}), "\"\"\n1\n");
  EXPECT_EQ(linesFor<OptionalText>({{}, ""}), "NA\n\"\"\n");
  EXPECT_EQ(linesFor<Place>({{"", {}}}), "\"\",\n");
}

TEST(CsvWriter, GuardsTextButNotNumbersAgainstFormulas) {
  using Row = std::pair<std::string, int>;
  const std::vector<Row> rows{{"=1+1", -1}, {"@a,b", 2}, {" +x", 3}, {"-x", 4}, {"a=b", 5}};
  EXPECT_EQ(linesFor(rows, {.guardFormulas = true}),
            "'=1+1,-1\n\"'@a,b\",2\n' +x,3\n'-x,4\na=b,5\n");
  EXPECT_EQ(linesFor<std::string>({"=1+1"}, {.guardFormulas = false}), "=1+1\n");
}

TEST(CsvWriter, ByDefaultGuardsOnlyWhatASpreadsheetWouldRun) {
  EXPECT_EQ(
      linesFor<std::string>({"=1+1", "@SUM(A1)", "+cmd|x", "-Sheet!A1", " =x", "\t=x", "'=x"}),
      "'=1+1\n'@SUM(A1)\n'+cmd|x\n'-Sheet!A1\n' =x\n'\t=x\n''=x\n");
  EXPECT_EQ(linesFor<std::string>({"@name", "-", "+1 555 0100", "a=b", "'quoted'", "(=)"}),
            "@name\n-\n+1 555 0100\na=b\n'quoted'\n(=)\n");
}

TEST(CsvWriter, FloatsAreShortAndPlain) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(linesFor<double>({100000, 0.0001, 0.1 + 0.2, 1e15, 1e16, 1.5e-7, 0, -0.0}),
            "100000\n0.0001\n0.30000000000000004\n1000000000000000\n1e+16\n1.5e-07\n0\n-0.0\n");
  EXPECT_EQ(linesFor<double>({std::nan(""), infinity, -infinity}), "NaN\nInfinity\n-Infinity\n");
  EXPECT_EQ(linesFor<float>({0.1F, 3e38F}), "0.1\n3e+38\n");
}

TEST(CsvWriter, FloatsReadBackExactly) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto any = std::bit_cast<double>(random());
    if (!std::isfinite(any)) continue;
    int exponent = 0;
    const double ordinary = std::ldexp(std::frexp(any, &exponent), i % 90 - 30);
    for (const double value : {any, ordinary}) {
      ASSERT_EQ(std::strtod(linesFor<double>({value}).c_str(), nullptr), value);
    }
  }
}

TEST(CsvWriter, RefusesOptionsThatWouldBeAmbiguous) {
  for (const char separator : {'"', '\n', '.', '-', ':', '1', 'e'}) {
    EXPECT_THROW(csvOf<int>({}, {.separator = separator}), UsageError) << separator;
  }
  EXPECT_THAT(test::messageOf<UsageError>([] { csvOf<int>({}, {.missing = "a,b"}); }),
              testing::HasSubstr("\"a,b\""));
  EXPECT_THROW(csvOf<std::tuple<>>({}), UsageError);
}

}  // namespace
}  // namespace weir
