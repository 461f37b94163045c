// The five most traded tickers of each minute, with their median price: a top-N for each window.

#include "run.h"
#include "trades.h"

using namespace std::chrono_literals;

struct Total {
  std::string ticker;
  std::int64_t volume = 0;
  double medianPrice = 0;
};
WEIR_FIELDS(Total, ticker, volume, medianPrice);

struct Leader {
  weir::Timestamp window_start;
  std::int64_t rank = 0;
  std::string ticker;
  std::int64_t volume = 0;
  double median_price = 0;
};
WEIR_FIELDS(Leader, window_start, rank, ticker, volume, median_price);

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readTrades(job, input)
        .eventTime(&Tick::time)
        .keyBy(&Tick::ticker)
        .window(weir::tumbling(1min))
        .aggregate(weir::sum(&Tick::volume), weir::median(&Tick::price))
        .map([](const auto& minute) -> Total {
          const auto& [volume, median] = minute.value;
          return {minute.key, *volume, *median};
        })
        .top(weir::tumbling(1min), 5, weir::descending(&Total::volume), &Total::ticker)
        .map([](const weir::WindowRanked<Total>& top) -> Leader {
          return {top.window.start, top.rank, top.row.ticker, top.row.volume, top.row.medianPrice};
        })
        .write(weir::csv(output));
  });
}
