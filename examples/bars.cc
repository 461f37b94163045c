// The README's job: reads trades.csv.gz in the current folder, and writes bars.csv.

#include <cstdio>

#include "weir/weir.h"

using namespace std::chrono_literals;

struct Trade {
  weir::Timestamp time;
  std::string symbol;
  double price = 0;
  std::int64_t volume = 0;
};
WEIR_FIELDS(Trade, time, symbol, price, volume);

int main() {
  weir::Job job;
  job.read(weir::csv<Trade>("trades.csv.gz"))
      .eventTime(&Trade::time, {.lag = 5s})
      .keyBy(&Trade::symbol)
      .window(weir::tumbling(1min))
      .aggregate(weir::max(&Trade::price), weir::sum(&Trade::volume))
      .write(weir::csv("bars.csv"));
  std::puts(job.run({.threads = 2}).summary().c_str());
}
