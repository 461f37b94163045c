// The status page in headless Chromium.

#include <gmock/gmock.h>

#include "cli/shell.h"
#include "status/counting_job.h"
#include "weir/status/status_server.h"

namespace weir::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Page, ShowsWhyAWindowWaitsAndTakesNoTextForMarkup) {
  const TempDir dir;
  Heard<std::string> results;
  Job job;
  const auto a = job.inlet<int>(), b = job.inlet<int>();
  const Stream<int> sparse =
      b.named("<img src=x>").eventTime(atSecond, {.jumpLimit = std::nullopt});
  countByTens(a.eventTime(atSecond).merge(sparse), results);
  job.inlet<int>().named("AW" + std::string(12, 'W') + "Z").forEach([](int) {});
  const StatusServer server(job, "0", "</title><i>job</i>");
  job.start({.stateDirectory = dir.path("state")});
  a.push(std::vector{1, 12});
  b.push(4);
  untilCounted(job, 3);
  until([&] { return job.status().regions[0].cuts > 0; });

  // The page's clock runs fast, so it polls several times. The browser can reach no other host.
  const Result result =
      Process({"/usr/bin/env", "chromium", "--headless", "--no-sandbox", "--disable-gpu",
               "--no-proxy-server", "--disable-background-networking",
               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
               "--enable-logging=stderr", "--virtual-time-budget=4000", "--dump-dom", server.url()},
              dir.path(""), {{"HOME", dir.path("")}})
          .wait();
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, Not(HasSubstr("CONSOLE")));
  const std::string shown = result.out.substr(0, result.out.find("<script>"));
  for (const char* text :
       {">running<", "3 in, 0 out, 0 late, 0 skipped", "&lt;i&gt;job&lt;/i&gt;</h1>",
        "<b>window</b>, 1 open. The first window needs event time to reach 1970-01-01T00:00:10Z.",
        "6s short. It is held by &lt;img src=x&gt;.", "class=\"node holds\"",
        "1 tuple waits for the next from &lt;img src=x&gt;",
        "Region 0: ", "<li>&lt;img src=x&gt;: not exactly once"}) {
    EXPECT_THAT(shown, HasSubstr(text));
  }
  EXPECT_THAT(shown, ContainsRegex("<polyline class=\"out\" points=\"[0-9.]+,112 [0-9.]+,112"));
  // Fifteen such letters are wider than a box, in any font.
  EXPECT_THAT(shown, ContainsRegex(">AW{1,6}…W{1,6}Z</text>"));
  EXPECT_THAT(shown, Not(ContainsRegex("<img|<i>")));
}

}  // namespace
}  // namespace weir::test
