// The bid that stood when each trade was made: an as-of join.

#include "run.h"

struct Tick {
  weir::LineNumber line;
  weir::Timestamp time;
  std::string ticker, type;
  std::optional<double> price, bidPrice;
};
WEIR_FIELDS(Tick, line, time, ticker, type, price, bidPrice);

struct Quoted {
  weir::LineNumber line;
  std::string ticker;
  std::optional<double> price;
  std::optional<weir::LineNumber> quote_line;
  std::optional<double> bid;
};
WEIR_FIELDS(Quoted, line, ticker, price, quote_line, bid);

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    const auto ticks = job.read(weir::csv<Tick>(
        input, {.columns = {{"ticker", "#RIC"}, {"time", {"Date[G]", "Time[G]"}}}}));
    const auto trades = ticks.filter([](const Tick& t) { return t.type == "Trade" && t.price; });
    const auto quotes = ticks.filter([](const Tick& t) { return t.type == "Quote" && t.bidPrice; });

    trades.eventTime(&Tick::time)
        .keyBy(&Tick::ticker)
        .leftJoin(quotes.eventTime(&Tick::time).keyBy(&Tick::ticker), weir::asOf(),
                  [](const Tick& trade, const Tick* quote) -> Quoted {
                    if (quote == nullptr) return {trade.line, trade.ticker, trade.price};
                    return {trade.line, trade.ticker, trade.price, quote->line, quote->bidPrice};
                  })
        .write(weir::csv(output));
  });
}
