#include "simulation/scenario.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

/// Reports what a key has had after a silence, and passes some rows on at once. Every result tells
/// in what order the rows came, and by which port.
struct Silences : KeyedProcess<std::string, std::vector<std::int64_t>, Row> {
  Duration gap;

  void onTuple(const Row& row, Context& key) const {
    key.state().push_back(row.value + static_cast<std::int64_t>(key.port()));
    if (row.value % 4 == 0) key.cancelTimers();
    if (row.value % 7 != 0) key.setTimer(saturatingAdd(key.time(), gap));
    if (row.value % 3 == 0) report(key);
  }
  void onTimer(Context& key) const {
    report(key);
    if (key.state().size() % 2 == 0) key.clear();
  }
  void onExpiry(Context& key) const { report(key); }

  static void report(Context& key) {
    std::int64_t value = 0;
    for (const std::int64_t each : key.state()) value = blend(value, each);
    key.submit({key.time(), key.key(), value});
  }
};

ProcessOptions processOptions(Dice& dice) {
  ProcessOptions options{.arrivalOrder = dice.oneIn(3)};
  if (dice.oneIn(2)) options.expiry = dice.seconds(1, 20);
  return options;
}

}  // namespace

Rows addKeyedProcess(const Rows& rows, Dice& dice) {
  const Silences logic{{}, dice.seconds(0, 9)};
  return rows.keyBy(&Row::key).process(logic, processOptions(dice));
}

Rows addKeyedProcess(const Rows& left, const Rows& right, Dice& dice) {
  const Silences logic{{}, dice.seconds(0, 9)};
  return left.keyBy(&Row::key).process(right.keyBy(&Row::key), logic, processOptions(dice));
}

}  // namespace weir::test
