// A trigger of one's own, and a test of it.

#include <iostream>

#include "weir/testing/script.h"
#include "weir/weir.h"

using namespace std::chrono_literals;

struct Trade {
  std::int64_t volume = 0;
};

/// Fires whenever another 100 shares have been traded, and for the rest when the window closes.
struct EveryHundredShares : weir::Trigger<std::int64_t> {
  weir::TriggerResult onElement(const Trade& trade, weir::Timestamp, weir::Window,
                                Context& context) const {
    return weir::fireIf((context.state() += trade.volume) >= 100);
  }
  // The default onFire calls this after each result.
  void clear(weir::Window, Context& context) const override { context.state() = 0; }
  bool onCleanup(weir::Window, Context& context) const override { return context.state() > 0; }
};

int main() {
  weir::Script<Trade> script;
  script.tupleAt(weir::Timestamp(1s), {60})
      .tupleAt(weir::Timestamp(2s), {50})
      .tupleAt(weir::Timestamp(3s), {5})
      .watermark(weir::Timestamp(60s));

  const auto transcript = script.verify([](const weir::Stream<Trade>& trades) {
    return trades.window(weir::tumbling(1min))
        .trigger(EveryHundredShares())
        .aggregate(weir::sum(&Trade::volume));
  });
  for (const auto& result : transcript.tuples()) std::cout << result.value << '\n';  // 110, 115
}
