// Follows a web server's log, and publishes each path's requests a minute to Kafka, exactly once.

#include <iostream>

#include "weir/kafka/kafka.h"
#include "weir/status/status_server.h"
#include "weir/weir.h"

using namespace std::chrono_literals;

struct Request {
  weir::Timestamp time;
  std::string path;
};
WEIR_FIELDS(Request, time, path);

int main() {
  weir::Job job;
  job.read<Request>(weir::followFile("access.jsonl", weir::asJson()))
      .eventTime(&Request::time, {.lag = 5s, .advanceAfter = 30s})
      .keyBy(&Request::path)
      .window(weir::tumbling(1min))
      .aggregate(weir::count())
      .write(weir::toKafka({.brokers = "localhost:9092", .topics = {"requests"}}, weir::asJson()));
  const weir::StatusServer server(job, "8080");
  std::cout << server.url() << '\n';
  job.run({.stateDirectory = "state"});
}
