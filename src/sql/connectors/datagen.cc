// The connector `datagen`: rows that are made up, at a steady rate.

#include <algorithm>
#include <random>

#include "sql/connectors/kinds.h"
#include "sql/connectors/value_maker.h"
#include "weir/core/key.h"

namespace weir::sql {
namespace {

struct Generation {
  /// Each with a number of its own, so that its values do not depend on which others are read.
  std::vector<std::pair<std::uint64_t, ValueMaker>> columns;
  std::int64_t rowsPerSecond = 0;
  std::optional<std::uint64_t> count;
};

/// The members are part of the state's format.
struct GeneratedSoFar {
  std::uint64_t seed = 0, rows = 0;
};
WEIR_FIELDS(GeneratedSoFar, seed, rows);

/// A row is a function of the seed and its number, but for the time at which it is made.
class RowGenerator final : public Operator<Inputs<>, Outputs<AnyRow>> {
 public:
  RowGenerator(Generation generation, const RowLayout& rows)
      : Operator({.outputs = {{.type = &rows.tupleType()}},
                  .inputKind = generation.count ? InputKind::Paced : InputKind::Live}),
        my_(std::move(generation)),
        rows_(rows) {
    declareState(made_);
  }

  std::string unreadInput() override { return left() > 0 ? "its further rows" : ""; }

  bool produce() override {
    using namespace std::chrono_literals;
    if (left() == 0 || (!my_.count && untilCaughtUp())) return false;
    const Timestamp time = now();
    // Rows that were held up for longer are not made up for.
    if (due_ < time - 1s) due_ = time;
    const Int128 allowed =
        time < due_ ? 0 : 1 + Int128{(time - due_).count()} * my_.rowsPerSecond / second;
    const auto count = static_cast<std::size_t>(std::min<Int128>({allowed, left(), room()}));
    submitRows(count, time);
    const Int128 spent = Int128{count} * second + remainder_;
    due_ += Duration(static_cast<std::int64_t>(spent / my_.rowsPerSecond));
    remainder_ = spent % my_.rowsPerSecond;
    const bool waits = left() > 0 && due_ > time;
    setTimer(waits ? std::max<Timestamp>(due_, time + 1ms) : maxTime);
    return left() > 0 && !waits;
  }

  void onTimer(Timestamp /*now*/) override {
    if (produce()) produceAgain();
  }

 private:
  static constexpr std::int64_t second = Moment::nanosecondsPerSecond;

  std::uint64_t left() const {
    const std::uint64_t all = my_.count.value_or(UINT64_MAX);
    return all - std::min(all, made_.rows);
  }

  void submitRows(std::size_t count, Timestamp time) {
    if (count == 0) return;
    batch_.reserve(count);
    const Moment moment = Moment::ofNanoseconds(time.time_since_epoch().count());
    for (std::size_t i = 0; i < count; ++i, ++made_.rows) {
      Value* cell = cellsOf(batch_.at(i));
      for (const auto& [number, maker] : my_.columns) {
        ValueMaker::Draw draw{made_.rows, hashKey(std::tuple(made_.seed, made_.rows, number)),
                              moment};
        maker.make(draw, *cell++);
      }
    }
    submit(Batch<AnyRow>{{batch_.tuples<AnyRow>(), count}, {}});
  }

  Generation my_;
  const RowLayout& rows_;
  detail::TupleBuffer batch_{rows_.tupleType()};
  GeneratedSoFar made_{std::random_device()()};
  /// When the next row may come, and the part of a nanosecond that this lacks.
  Timestamp due_ = minTime;
  Int128 remainder_ = 0;
};

TableReader generateRows(const StoredTable& table) {
  const TableOptions options(table);
  Generation all{.rowsPerSecond = options.integer("rows-per-second", 1).value_or(10'000),
                 .count = options.integer("number-of-rows")};
  std::vector<std::string> known;
  for (const Option& option : table.options) {
    if (!option.key.starts_with("fields.")) known.push_back(option.key);
  }
  for (const StoredColumn& column : table.columns) {
    if (column.metadata) checkMetadata(column, {});
    const ValueMaker maker(column.type, options.within("fields." + column.name + '.'), known);
    if (const auto own = maker.count()) all.count = std::min(*own, all.count.value_or(*own));
    all.columns.emplace_back(hashKey(column.name), maker);
  }
  options.checkKeys(known);
  const auto add = [all, name = table.name](Graph& graph, Layouts&, const RowLayout& rows,
                                            std::span<const std::size_t> columns) -> PortId {
    Generation wanted{{}, all.rowsPerSecond, all.count};
    for (const std::size_t column : columns) wanted.columns.push_back(all.columns[column]);
    return graph.add<RowGenerator>(name, std::move(wanted), rows).out();
  };
  const std::string count = all.count ? std::to_string(*all.count) + ' ' : "";
  return {ChangeMode::AppendOnly, all.count.has_value(),
          count + "generated rows, " + std::to_string(all.rowsPerSecond) + " a second", add};
}

}  // namespace

const ConnectorKind datagenConnector{"datagen", "rows-per-second number-of-rows fields.*",
                                     generateRows};

}  // namespace weir::sql
