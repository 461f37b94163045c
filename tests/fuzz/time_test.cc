#include <gtest/gtest.h>

#include "fuzz/fuzzer.h"
#include "io/text/ascii.h"
#include "io/text/time_parser.h"

namespace weir::test {
namespace {

struct Spelling {
  TimeParser parser;
  Texts samples;
};

std::vector<Spelling> spellings() {
  const Texts free{"2024-03-10T05:00:00Z",
                   "2024-03-10 02:30:00.123456789",
                   "2024-11-03T01:30-05:00",
                   "20240310T050000+0530",
                   "2024-02-29",
                   "1677-09-21T00:12:43.145224193Z",
                   "2262-04-11T23:47:16.854775806Z",
                   "2016-12-31T23:59:60Z",
                   "13/03/2024 5:00 PM",
                   "03.04.24",
                   "Sun, 10 Mar 2024 05:00:00 GMT",
                   "March 10, 2024 12:00 AM",
                   "10/Mar/2024:05:00:00 -0700",
                   "04-OCT-2005 14:18:19.324",
                   "1710046800",
                   "1710046800123.5",
                   "-1.5e9",
                   "9223372036854775806"};
  std::vector<Spelling> all;
  for (const TimeOptions& options :
       std::vector<TimeOptions>{{},
                                {.zone = "America/New_York", .dateOrder = DateOrder::MonthFirst},
                                {.zone = "Australia/Lord_Howe",
                                 .dateOrder = DateOrder::DayFirst,
                                 .epochUnit = EpochUnit::Seconds},
                                {.epochUnit = EpochUnit::Nanoseconds}}) {
    all.push_back({TimeParser(options), free});
  }
  all.push_back({TimeParser({.format = "%d/%m/%Y %H:%M:%S", .zone = "Europe/Berlin"}),
                 {"31/03/2024 02:30:00", "11/04/2262 23:47:16"}});
  all.push_back({TimeParser({.format = "%b %d %Y %I:%M %p %z"}), {"Mar 10 2024 05:00 PM +0100"}});
  return all;
}

TEST(Fuzz, Time) {
  const std::vector<Spelling> all = spellings();
  const TimeParser plain{TimeOptions()};
  const Texts words{"-",   "+",      ":",      ".",        ",",  "/",   " ",   "T",
                    "Z",   "e",      "UTC",    "GMT",      "AM", "pm",  "Feb", "September",
                    "Mon", "+14:00", "-23:59", "24:00:00", "é",  {'\0'}};
  fuzz("time", 3000, [&](Mutator& mutator) {
    const Spelling& spelling = all[mutator.below(all.size())];
    const std::string mutant = mutator.text(spelling.samples, words);
    // With no byte to spare, a read past the end is seen.
    const std::string_view trimmed = trimBlanks(mutant);
    const std::vector<char> text(trimmed.begin(), trimmed.end());
    Timestamp time = minTime, again = minTime;
    if (const Outcome problem = spelling.parser.parse({text.data(), text.size()}, time)) {
      EXPECT_NE(problem->reason, "");
      EXPECT_TRUE(time == minTime);
      return false;
    }
    EXPECT_FALSE(plain.parse(toString(time), again).has_value()) << toString(time);
    EXPECT_EQ(again.time_since_epoch().count(), time.time_since_epoch().count());
    return true;
  });
}

}  // namespace
}  // namespace weir::test
