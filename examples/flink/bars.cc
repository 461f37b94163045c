// One-minute bars as a job for Apache Flink: `weir_flink_job(bars bars.cc)` makes bars.jar.

#include "weir/flink/job.h"
#include "weir/weir.h"

using namespace std::chrono_literals;

struct Trade {
  weir::Timestamp time;
  std::string symbol;
  double price = 0;
  std::int64_t volume = 0;
};
WEIR_FIELDS(Trade, time, symbol, price, volume);

void weir::flink::build(Job& job, const Values& values) {
  job.read(csv<Trade>(values["in"]))
      .eventTime(&Trade::time, {.lag = 5s})
      .keyBy(&Trade::symbol)
      .window(tumbling(1min))
      .aggregate(max(&Trade::price), sum(&Trade::volume))
      .write(csv(values["out"]));
}
