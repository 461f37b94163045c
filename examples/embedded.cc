// Windows inside a running program, which pushes its events into the job.

#include <iostream>

#include "weir/weir.h"

using namespace std::chrono_literals;

struct Request {
  weir::Timestamp time;
  std::string path;
  int milliseconds = 0;
};

int main() {
  weir::Job job;
  const auto requests = job.inlet<Request>();
  requests.eventTime(&Request::time)
      .keyBy(&Request::path)
      .window(weir::tumbling(10s))
      .aggregate(weir::count(), weir::max(&Request::milliseconds))
      .forEach([](const auto& result) {
        const auto [count, slowest] = result.value;
        std::cout << result.key << ": " << count << " requests, slowest " << slowest << " ms\n";
      });

  job.start();
  requests.push({weir::Timestamp(1s), "/cart", 12});
  requests.push({weir::Timestamp(4s), "/cart", 31});
  requests.close();
  job.wait();
}
