#include "simulation/scenario.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using Key = std::pair<std::string, bool>;

struct Digest : TumblingWindowSummarizer<Row, Key> {
  explicit Digest(bool isForgetful) : forgetful(isForgetful) {}

  void onTupleInsertionEvent(const Row& row) override { value = blend(value, row.value); }
  void onCheckpointEvent(Checkpoint& checkpoint) const override { checkpoint << value; }
  void onResetEvent(Checkpoint& checkpoint) override {
    checkpoint >> value;
    if (forgetful) value = 0;
  }

  bool forgetful;
  std::int64_t value = 0;
};

class Digesting final : public Operator<Inputs<Row>, Outputs<Row>> {
 public:
  Digesting(std::int64_t rows, bool forgetful) : window_(tumbling(Count(rows))) {
    window_.registerWindowSummarizer<Digest>(forgetful);
    window_.beforeWindowFlushEvent([this](const WindowPartition<Row, Key>& partition) {
      submit(Row{eventTime(), partition.key.first, partition.summary<Digest>().value});
    });
    declareState(window_);
  }

  void process(const Row& row, std::size_t) override {
    window_.insert(row, {row.key, row.value % 2 == 0});
  }

 private:
  PolicyWindow<Row, Key> window_;
};

Rows policyTotals(const auto& windows) {
  return windows.aggregate(sum(&Row::value), last(&Row::time)).map([](const auto& result) {
    return Row{std::get<1>(result.value), result.key, blend(0, std::get<0>(result.value))};
  });
}

}  // namespace

Rows addSummarizer(const Rows& rows, Dice& dice, bool forgetful) {
  return rows.through<Digesting>("digest", dice.from(2, 5), forgetful);
}

Rows addPolicyWindow(const Rows& rows, Dice& dice) {
  const auto keyed = rows.keyBy(&Row::key);
  const Count many(dice.from(2, 7)), few(dice.from(1, 3));
  const Duration span = dice.seconds(2, 20);
  switch (dice.from(0, 5)) {
    case 0:
      return policyTotals(keyed.window(tumbling(many))
                              .partitionEviction(partitionCount(3))
                              .aggregateEvictedPartitions()
                              .flushOnFinal());
    case 1:
      return policyTotals(keyed.window(tumbling(Delta(&Row::time, span))));
    case 2:
      return policyTotals(rows.punctuate([](const Row& row) { return row.value % 7 == 0; })
                              .keyBy(&Row::key)
                              .window(tumbling(Punct())));
    case 3:
      return policyTotals(keyed.window(sliding(many, few)));
    case 4:
      return policyTotals(keyed.window(sliding(Delta(&Row::time, span), few)));
    default:
      return policyTotals(keyed.window(timeInterval(span)));
  }
}

}  // namespace weir::test
