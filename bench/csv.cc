#include "weir/weir.h"
#include "workloads.h"

using namespace std::chrono_literals;

namespace {

struct Trade {
  weir::Timestamp ts;
  std::string symbol;
  double price = 0;
  std::int64_t volume = 0;
};
WEIR_FIELDS(Trade, ts, symbol, price, volume);

}  // namespace

void bench::csv(weir::Job& job, const std::string& input, const std::string& output) {
  job.read(input.ends_with(".jsonl") ? weir::jsonLines<Trade>(input) : weir::csv<Trade>(input))
      .eventTime(&Trade::ts, {.lag = lag})
      .keyBy(&Trade::symbol)
      .window(weir::tumbling(60s))
      .aggregate(weir::count(), weir::min(&Trade::price), weir::max(&Trade::price),
                 weir::sum(&Trade::volume))
      .map([](const auto& r) { return std::tuple(r.window.start, r.key, r.value); })
      .write(weir::csv(output, {.header = false}));
}
