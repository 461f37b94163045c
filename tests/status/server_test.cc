#include <gmock/gmock.h>

#include <csignal>
#include <latch>

#include "status/counting_job.h"
#include "support/sockets.h"
#include "support/temp_dir.h"
#include "weir/status/status_server.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

int portOf(const StatusServer& server) {
  return std::stoi(server.url().substr(server.url().rfind(':') + 1));
}

TEST(StatusServer, GivesMetricsAndJsonInWhichNamesStayText) {
  const TempDir dir;
  Heard<std::string> results;
  Job job;
  const auto numbers = job.inlet<int>();
  countByTens(numbers.named("a\"b\\c\n}\xFF").eventTime(atSecond), results);
  const StatusServer server(job, "0");
  EXPECT_THAT(server.url(), StartsWith("http://127.0.0.1:"));
  EXPECT_THAT(httpRequest(portOf(server), "GET /healthz"), StartsWith("HTTP/1.1 503"));

  job.start({.stateDirectory = dir.path("state"), .period = 1ms});
  numbers.push(std::vector{1, 12, 3});
  untilCounted(job, 3);
  until([&] { return job.status().regions[0].cuts > 0; });
  EXPECT_THAT(httpRequest(portOf(server), "GET /healthz"),
              AllOf(StartsWith("HTTP/1.1 200"), testing::EndsWith("ok\n")));
  const std::string metrics = httpRequest(portOf(server), "GET /metrics");
  for (const char* line :
       {"# TYPE weir_tuples_out_total counter\n",
        "weir_tuples_out_total{operator=\"a\\\"b\\\\c\\n}\uFFFD\",port=\"0\"} 3\n",
        "weir_tuples_in_total{operator=\"forEach\",port=\"0\"} 1\n",
        "weir_late_total{operator=\"window\"} 1\n",
        "weir_watermark_seconds{operator=\"window\"} 12\n",
        "weir_watermark_held{operator=\"window\",by=\"eventTime\"} 1\n",
        "weir_open_windows{operator=\"window\"} 1\n", "weir_state_bytes{operator=\"window\"} ",
        "weir_queue_fill_ratio{operator=\"eventTime\"} 0\n", "weir_resets_total{region=\"0\"} 0\n",
        "weir_checkpoint_age_seconds{region=\"0\"} ",
        "weir_checkpoint_duration_seconds{region=\"0\"} "}) {
    EXPECT_THAT(metrics, HasSubstr(line));
  }
  EXPECT_THAT(httpRequest(portOf(server), "GET /status.json"),
              AllOf(HasSubstr(R"({"name":"a\"b\\c\n}\ufffd",)"),
                    HasSubstr(R"("windows":{"open":1,"due":"1970-01-01T00:00:20Z")")));
}

TEST(StatusServer, AnswersWhileASinkHoldsTheJobUp) {
  std::latch entered(1), released(1);
  Job job;
  job.source<int>([](const auto& emit) {
       for (int number = 0; number < 100'000; ++number) emit(number);
     })
      .forEach([&](int number) {
        if (number > 0) return;
        entered.count_down();
        released.wait();
      });
  job.start();
  entered.wait();
  until([&] { return statusOf(job, "forEach").queueFill == 1.0; });
  EXPECT_TRUE(statusOf(job, "forEach").busy);
  released.count_down();
  job.wait();
}

TEST(StatusServer, IsReadOnlyAndForItsOwnMachine) {
  const Job job;
  const StatusServer server(job, ":0");
  EXPECT_THAT(httpRequest(portOf(server), "GET /"),
              AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("<title>")));
  EXPECT_THAT(httpRequest(portOf(server), "POST /"), StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(httpRequest(portOf(server), "GET /../dev"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(httpRequest(portOf(server), "GET /", "127.0.0.1.example"),
              StartsWith("HTTP/1.1 403"));
  EXPECT_THROW(StatusServer(job, std::to_string(portOf(server))), IoError);
  for (const char* address : {"", "localhost", "1:2:", "99999"})
    EXPECT_THROW(StatusServer(job, address), UsageError) << address;
}

TEST(StatusServer, KnowsLoopbackHoweverItIsSpelt) {
  const Job job;
  for (const char* address : {"0", "127.1:0"}) {
    const StatusServer server(job, address);
    for (const char* host : {"LOCALHOST", "LocalHost.:80", "[::1]:80", "127.0.0.1:80"})
      EXPECT_THAT(httpRequest(portOf(server), "GET /", host), StartsWith("HTTP/1.1 200")) << host;
    for (const char* host : {"LOCALHOST.example", "example:80", ":80"})
      EXPECT_THAT(httpRequest(portOf(server), "GET /", host), StartsWith("HTTP/1.1 403")) << host;
  }
}

TEST(StatusServer, LeavesSignalsAlone) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  const Job job;
  const StatusServer server(job, "0");
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

}  // namespace
}  // namespace weir::test
