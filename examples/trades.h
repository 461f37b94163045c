#pragma once

// A feed of stock trades and quotes, and an aggregate of our own for it.

#include <cstdint>
#include <optional>
#include <string>

#include "weir/weir.h"

struct Tick {
  weir::LineNumber line;
  weir::Timestamp time;
  std::string ticker, type;
  std::optional<double> price;
  std::optional<std::int64_t> volume;
};
WEIR_FIELDS(Tick, line, time, ticker, type, price, volume);

inline weir::Stream<Tick> readTrades(weir::Job& job, const std::string& path) {
  return job
      .read(weir::csv<Tick>(path,
                            {.columns = {{"ticker", "#RIC"}, {"time", {"Date[G]", "Time[G]"}}}}))
      .filter([](const Tick& tick) { return tick.type == "Trade" && tick.price && tick.volume; });
}

/// The volume-weighted average price.
struct Vwap {
  static constexpr auto name = "vwap";
  struct State {
    double turnover = 0, volume = 0;
    friend WEIR_FIELDS(State, turnover, volume);  // Lets a checkpoint hold it.
  };
  void add(State& state, const Tick& trade) const {
    const auto volume = static_cast<double>(*trade.volume);
    merge(state, {*trade.price * volume, volume});
  }
  void merge(State& state, const State& other) const {
    state.turnover += other.turnover;
    state.volume += other.volume;
  }
  double result(const State& state) const { return state.turnover / state.volume; }
};
