#include <optional>

#include "io/columns/reading.h"
#include "support/errors.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Request {
  Timestamp time;
  std::string host;
  std::optional<std::string> path;
  int status = 0;
  std::optional<int> bytes;
  std::optional<std::string> agent;
};
WEIR_FIELDS(Request, time, host, path, status, bytes, agent);

struct Entry {
  Timestamp time;
  std::optional<std::string> program;
  std::optional<int> pid;
  std::string message;
};
WEIR_FIELDS(Entry, time, program, pid, message);

// clang-format off
struct Hit { weir::Timestamp time; std::string path; int status; };
WEIR_FIELDS(Hit, time, path, status);
// clang-format on

TEST(Logs, AsTheManualReadsThem) {
  const auto hits = weir::logLines<Hit>("access.log*", {.pattern = weir::combinedPattern()});
  EXPECT_THAT(
      readEveryWay(hits, R"(h - - [06/May/2024:07:00:00 +0000] "GET /a HTTP/1.1" 200 5)").records,
      ElementsAre("2024-05-06T07:00:00Z,/a,200"));
}

TEST(Logs, InTheCombinedFormat) {
  const std::string log =
      R"log(10.0.0.1 - ann [06/May/2024:07:00:00 -0400] "GET /a?q=1;2 HTTP/1.1" 200 512 "-" "Bot (x; \"y\")"
::1 - - [06/May/2024:07:00:01 +0000] "\x16\x03" 400 - "-" "-" "10.1.1.1"

example.org - - [06/May/2024:07:00:02 +0000] "HEAD / HTTP/1.0" 304 0
started
)log";
  EXPECT_THAT(
      readEveryWay(logLines<Request>("", {.pattern = combinedPattern(), .badRows = BadRows::Skip}),
                   log)
          .records,
      ElementsAre(R"row(2024-05-06T11:00:00Z,10.0.0.1,/a?q=1;2,200,512,"Bot (x; \""y\"")")row",
                  "2024-05-06T07:00:01Z,::1,,400,,", "2024-05-06T07:00:02Z,example.org,/,304,0,",
                  "bad 5"));
}

TEST(Logs, OfSyslog) {
  const std::string log =
      "May  6 07:00:00 db sshd[41]: Accepted key: ann\r\n"
      "<13>May  6 07:00:01 db last message repeated\n"
      "2024-05-06T09:00:02.5+02:00 db kernel: up\n"
      "<34>1 2024-05-06T07:00:03Z db su - ID47 [a b=\"c\\]\"] failed\n";
  EXPECT_THAT(
      readEveryWay(logLines<Entry>("", {.pattern = syslogPattern(), .time = {.year = 2024}}), log)
          .records,
      ElementsAre("2024-05-06T07:00:00Z,sshd,41,Accepted key: ann",
                  "2024-05-06T07:00:01Z,,,last message repeated",
                  "2024-05-06T07:00:02.500Z,kernel,,up", "2024-05-06T07:00:03Z,su,,failed"));
  EXPECT_THAT(
      readEveryWay(logLines<Entry>("", {.pattern = syslogPattern()}), log).records,
      ElementsAre(HasSubstr("memory:1: group \"time\": \"May  6 07:00:00\" names no year")));
}

TEST(Logs, LinesThatEndInCrAloneAreNotTakenForOne) {
  const auto entries = logLines<Entry>("", {.pattern = syslogPattern(), .time = {.year = 2024}});
  const std::string line = "May  6 07:00:00 db cp: 1%\r";
  EXPECT_THAT(readEveryWay(entries, line + line).records, ElementsAre(HasSubstr("CR alone")));
  EXPECT_THAT(readEveryWay(entries, line + "2%\n").records,
              ElementsAre("2024-05-06T07:00:00Z,cp,,\"1%\r2%\""));
}

TEST(Logs, ByAPatternOfOnesOwn) {
  const LogReadOptions options{
      .pattern = R"((?<day>\S+) (?<clock>\S+) (?<program>\w+)(#(?<pid>\d+))? (?<text>.*))",
      .columns = {{"time", {"day", "clock"}}, {"message", "text"}}};
  EXPECT_THAT(
      readEveryWay(logLines<Entry>("", options), "2024-05-06 07:00:00,250 app#7 caf\xE9\nshort\n")
          .records,
      ElementsAre("2024-05-06T07:00:00.250Z,app,7,caf\xE9",
                  "memory:2: the row \"short\" does not match the pattern"));
}

TEST(Logs, AWrongPatternIsRefusedWithoutInput) {
  const auto refusal = [](const char* pattern) {
    return messageOf<UsageError>([&] { logLines<Entry>("", {.pattern = pattern}); });
  };
  EXPECT_THAT(refusal("(?<time>"), HasSubstr("missing closing parenthesis"));
  EXPECT_THAT(refusal("(.*)"), HasSubstr("needs a named group"));
  EXPECT_THAT(refusal("(?<time>.)(?<name>.)"), HasSubstr("\"program\": its groups are time, name"));
}

}  // namespace
}  // namespace weir::test
