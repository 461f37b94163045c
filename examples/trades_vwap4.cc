// The volume-weighted price of each ticker's last four trades: a sliding window by count.

#include "run.h"
#include "trades.h"

struct Row {
  weir::LineNumber line;
  std::string ticker;
  std::optional<std::int64_t> volume;
  double vwap = 0;
};
WEIR_FIELDS(Row, line, ticker, volume, vwap);

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readTrades(job, input)
        .keyBy(&Tick::ticker)
        .window(weir::sliding(weir::Count(4)))
        .aggregate(weir::last(&Tick::line), weir::sum(&Tick::volume), Vwap())
        .map([](const auto& result) {
          const auto& [line, volume, vwap] = result.value;
          return Row{line, result.key, volume, vwap};
        })
        .write(weir::csv(output));
  });
}
