// One-minute price bars for each ticker: tumbling windows, and several aggregates at once.

#include "run.h"
#include "trades.h"

using namespace std::chrono_literals;

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readTrades(job, input)
        .eventTime(&Tick::time)
        .keyBy(&Tick::ticker)
        .window(weir::tumbling(1min))
        .aggregate(weir::first(&Tick::price).as("open"), weir::max(&Tick::price).as("high"),
                   weir::min(&Tick::price).as("low"), weir::last(&Tick::price).as("close"),
                   weir::sum(&Tick::volume).as("volume"), weir::count().as("trades"), Vwap())
        .write(weir::csv(output));
  });
}
