// Makes up three minutes of trades, a little out of order, and prints one-minute bars.

#include <array>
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

Trade madeUpTrade(std::uint64_t i) {
  const std::array symbols{"ACME", "GLOBEX", "INITECH"};
  const auto noise = static_cast<int>(weir::hashKey(i) >> 44);
  const auto open = std::chrono::sys_days(2025y / 6 / 2) + 14h + 30min;
  return {open + static_cast<int>(i) * 100ms + noise % 3000 * 1ms, symbols[i % 3],
          (10000 + noise % 499) / 100.0, 1 + noise % 97};
}

int main() {
  weir::Job job;
  job.generate(1770, madeUpTrade)
      .eventTime(&Trade::time, {.lag = 5s})
      .keyBy(&Trade::symbol)
      .window(weir::tumbling(1min))
      .aggregate(weir::count(), weir::max(&Trade::price), weir::sum(&Trade::volume))
      .write(weir::csv("-"));
  std::fprintf(stderr, "%s\n", job.run().summary().c_str());
}
