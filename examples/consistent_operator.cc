// A primitive operator in a consistent region. It fails once, and the result is still exact.

#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

#include "weir/weir.h"

struct Sale {
  std::string shop;
  int till = 0;
  int cents = 0;
};

// 1. A composite partition key. Its field list gives it a hash, and a place in checkpoints.
struct Till {
  std::string shop;
  int number = 0;
  bool operator==(const Till&) const = default;
};
WEIR_FIELDS(Till, shop, number);

// 2. A summarizer that saves itself. The window stores no tuples.
struct LargeSales : weir::TumblingWindowSummarizer<Sale, Till> {
  void onTupleInsertionEvent(const Sale& sale) override { count += sale.cents >= 500; }
  void onCheckpointEvent(weir::Checkpoint& checkpoint) const override { checkpoint << count; }
  void onResetEvent(weir::Checkpoint& checkpoint) override { checkpoint >> count; }

  int count = 0;
};

using Tally = std::pair<Till, int>;

// 3. A state handler that forwards to its window. `declareState(window_)` would do the same.
class CountLargeSales : public weir::Operator<weir::Inputs<Sale>, weir::Outputs<Tally>>,
                        public weir::StateHandler {
 public:
  CountLargeSales() {
    window_.registerWindowSummarizer<LargeSales>();
    window_.beforeWindowFlushEvent([this](const weir::WindowPartition<Sale, Till>& partition) {
      submit(Tally{partition.key, partition.summary<LargeSales>().count});
    });
  }

  void process(const Sale& sale, std::size_t /*port*/) override {
    window_.insert(sale, {sale.shop, sale.till});
  }

  std::string describeState() const override { return window_.describeState(); }
  void drain() override { window_.drain(); }
  void checkpoint(weir::Checkpoint& checkpoint) override { window_.checkpoint(checkpoint); }
  void reset(weir::Checkpoint& checkpoint) override { window_.reset(checkpoint); }
  void resetToInitialState() override { window_.resetToInitialState(); }

 private:
  weir::PolicyWindow<Sale, Till> window_{weir::tumbling(weir::Count(100'000))};
};

int main() {
  bool failed = false;
  const auto sale = [&failed](std::uint64_t i) {
    if (i == 250'000 && !std::exchange(failed, true)) throw std::runtime_error("a passing fault");
    return Sale{i % 2 == 0 ? "north" : "south", static_cast<int>(i % 4 / 2),
                static_cast<int>(i % 1000)};
  };

  weir::Job job;
  job.generate(400'000, sale)
      .consistent({.period = std::chrono::milliseconds(1)})
      .through<CountLargeSales>("count")
      .write(weir::csv("-", {.header = false}));  // north,0,50000 and three more
  std::fprintf(stderr, "%s\n", job.run().summary().c_str());
}
