// Decimals, dates, times of day and timestamps with no zone, in each format and as state.

#include <random>

#include "io/columns/reading.h"
#include "io/spl/binary.h"
#include "io/spl/text_scanner.h"
#include "support/temp_dir.h"
#include "weir/io/spl_text.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::chrono;
using testing::ElementsAre;
using testing::HasSubstr;

struct Booking {
  weir::Decimal<10, 2> amount;
  std::chrono::sys_days day;
  weir::TimeOfDay opens;
  std::optional<weir::LocalTimestamp> seen;
};
WEIR_FIELDS(Booking, amount, day, opens, seen);

const Booking leapBooking{
    {-1999}, 2024y / February / 29, {9h + 250ms}, local_days(1969y / December / 31) + 1ns};

template <class T>
Lines readColumn(const std::string& text) {
  return readEveryWay(csv<T>("", {.separator = '|', .header = false, .badRows = BadRows::Skip}),
                      text)
      .records;
}

TEST(ExactTypes, DecimalsRoundHalfAwayFromZero) {
  EXPECT_THAT(
      (readColumn<Decimal<5, 2>>(
          "1.005\n-1.005\n1.00499\n-0.004\n12\n1e2\n.5\n999.994\n999.995\n1e-40\n1e40\n$1.50\n")),
      ElementsAre("1.01", "-1.01", "1.00", "0.00", "12.00", "100.00", "0.50", "999.99", "bad 9",
                  "0.00", "bad 11", "1.50"));
  const std::string nines(38, '9');
  EXPECT_THAT((readColumn<Decimal<38, 0>>('-' + nines + '\n' + nines + ".5\n" + nines + "9\n")),
              ElementsAre('-' + nines, "bad 2", "bad 3"));
  EXPECT_THAT((readColumn<Decimal<38, 38>>("0." + nines + "\n1\n0\n")),
              ElementsAre("0." + nines, "bad 2", "0." + std::string(38, '0')));
}

// simdjson has made a double of each, which cannot tell the ties from their neighbours.
TEST(ExactTypes, DecimalsInJsonAreThoseInCsv) {
  std::mt19937_64 random(7);
  std::string lines, objects;
  for (int i = 0; i < 3000; ++i) {
    const std::string whole = std::to_string(random() >> (14 + random() % 50));
    const std::string text =
        (i % 2 == 0 ? "-" : "") + whole + '.' + std::to_string(10 + random() % 90) +
        std::array{"", "5", "4999999999999999999", "5000000000000000001", "7"}[random() % 5];
    lines += text + '\n';
    objects += "{\"value\":" + text + "}\n";
  }
  using Wide = Decimal<20, 2>;
  EXPECT_EQ(readEveryWay(jsonLines<Wide>(""), objects).records, readColumn<Wide>(lines));
}

TEST(ExactTypes, DatesAndTimesHaveNoZone) {
  EXPECT_THAT(
      readColumn<sys_days>(
          "0000-01-01\n9999-12-31\n13/04/2024\n2023-02-29\n2024-01-01 00:00\n2024-01-01 10:00\n"),
      ElementsAre("0000-01-01", "9999-12-31", "2024-04-13", "bad 4", "2024-01-01", "bad 6"));
  EXPECT_THAT(readColumn<TimeOfDay>("23:59:59.999999\n2:30 PM\n24:00\n1230\n"),
              ElementsAre("23:59:59.999999", "14:30:00", "bad 3", "bad 4"));
  const auto local = csv<LocalTimestamp>(
      "", {.header = false, .time = {.zone = "America/New_York"}, .badRows = BadRows::Skip});
  EXPECT_THAT(readEveryWay(local, "2024-03-10T02:30:00.5\n2024-03-10 02:30:00+01:00\n").records,
              ElementsAre("2024-03-10 02:30:00.500", "bad 2"));
}

TEST(ExactTypes, PassThroughEachFormat) {
  const TempDir dir;
  Job job;
  const auto bookings = job.from({leapBooking});
  bookings.write(csv(dir.path("a.csv")));
  bookings.write(jsonLines(dir.path("a.json")));
  job.run();
  const std::string row = "-19.99,2024-02-29,09:00:00.250,1969-12-31 00:00:00.000000001";
  EXPECT_EQ(dir.read("a.csv"), "amount,day,opens,seen\n" + row + '\n');
  EXPECT_EQ(
      dir.read("a.json"),
      R"({"amount":-19.99,"day":"2024-02-29","opens":"09:00:00.250","seen":"1969-12-31 00:00:00.000000001"})"
      "\n");
  EXPECT_THAT(readEveryWay(csv<Booking>(""), dir.read("a.csv")).records, ElementsAre(row));
  EXPECT_THAT(readEveryWay(jsonLines<Booking>(""), dir.read("a.json")).records, ElementsAre(row));
  const auto log =
      logLines<Booking>("", {.pattern = "(?<amount>.*),(?<day>.*),(?<opens>.*),(?<seen>.*)"});
  EXPECT_THAT(readEveryWay(log, row).records, ElementsAre(row));

  const Schema& schema = schemaOf<Booking>();
  std::string text, bytes;
  appendSplText(schema, &leapBooking, text);
  detail::appendBinary(schema, &leapBooking, bytes);
  Booking fromText, fromBytes;
  EXPECT_TRUE(detail::TextScanner(text).read(schema, &fromText) && sameKey(fromText, leapBooking));
  EXPECT_TRUE(detail::BinaryScanner{bytes}.read(schema, &fromBytes) &&
              sameKey(fromBytes, leapBooking));
}

TEST(ExactTypes, ServeAsKeysAndInAggregates) {
  const TempDir dir;
  Booking other = leapBooking;
  other.amount = {5};
  Job job;
  job.from({leapBooking, other, other})
      .eventTime([](const Booking& booking) { return Timestamp(booking.day); })
      .keyBy([](const Booking& booking) {
        return std::tuple(booking.day, booking.opens, Decimal<3, 1>{7});
      })
      .window(tumbling(24h))
      .aggregate(weir::sum(&Booking::amount), weir::max(&Booking::amount))
      .write(csv(dir.path("out.csv"), {.header = false}));
  job.run({.threads = 2, .stateDirectory = dir.path("state")});
  EXPECT_THAT(dir.read("out.csv"),
              testing::AllOf(HasSubstr("2024-02-29,09:00:00.250,0.7"), HasSubstr("-19.89,0.05\n")));
}

TEST(ExactTypes, ACheckpointKnowsTheScale) {
  const std::string bytes = (Checkpoint() << leapBooking << Decimal<5, 2>{150}).bytes();
  Checkpoint same(bytes), other(bytes);
  EXPECT_TRUE(sameKey(same.take<Booking>(), leapBooking));
  EXPECT_EQ(toString(same.take<Decimal<12, 2>>()), "1.50");
  other.take<Booking>();
  EXPECT_THROW((other.take<Decimal<5, 1>>()), StateError);
}

}  // namespace
}  // namespace weir::test
