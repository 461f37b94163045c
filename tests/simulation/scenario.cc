#include "simulation/scenario.h"

#include <filesystem>

namespace weir::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t disorder = 6;

std::vector<Row> randomRows(Dice& dice) {
  std::vector<Row> rows(dice.from(0, 150));
  const std::int64_t keys = dice.from(1, 9);
  Timestamp time(1'700'000'000s);
  for (Row& row : rows) {
    time += dice.oneIn(40) ? dice.seconds(10, 60) : dice.seconds(0, 2);
    row = {time - dice.seconds(0, disorder), "k" + std::to_string(dice.from(1, keys)),
           dice.from(0, 99)};
  }
  return rows;
}

/// Unlike a source of chunks, it can be cut anywhere on any number of threads.
class Trickle final : public Operator<Inputs<>, Outputs<Row>> {
 public:
  explicit Trickle(std::vector<Row> rows)
      : Operator({.inputKind = InputKind::Stored}), rows_(std::move(rows)) {
    declareState(next_);
  }

  bool produce() override {
    const std::size_t end = std::min(rows_.size(), next_ + std::min<std::size_t>(batchSize(), 9));
    while (next_ < end) submit(rows_[next_++]);
    return next_ < rows_.size();
  }

 private:
  std::vector<Row> rows_;
  std::size_t next_ = 0;
};

class Visiting final : public Operator<Inputs<Row>, Outputs<Row>> {
 public:
  explicit Visiting(std::function<void()> visit) : visit_(std::move(visit)) {}

  void process(const Row& row, std::size_t) override {
    submit(row);
    visit_();
  }

 private:
  std::function<void()> visit_;
};

Rows addStateless(const Rows& rows, Dice& dice) {
  if (dice.oneIn(2)) return rows.filter([](const Row& row) { return row.value % 5 != 0; });
  return rows.flatMap([](const Row& row) { return std::vector<Row>(row.value % 3, row); });
}

Rows addTime(const Rows& source, Dice& dice) {
  Rows rows = dice.oneIn(3) ? addStateless(source, dice) : source;
  if (dice.oneIn(4)) {
    // A source cannot tell the time through this, and so follows each tuple.
    const std::function<std::vector<Row>(const Row&)> wrap = [](const Row& row) {
      return std::vector{row};
    };
    rows = rows.map(wrap).map([](const std::vector<Row>& one) { return one.front(); });
  }
  EventTimeOptions options{.lag = dice.seconds(0, disorder + 2)};
  if (dice.oneIn(3)) options.jumpLimit = dice.seconds(1, 8);
  return rows.eventTime(&Row::time, options);
}

}  // namespace

Rows Scenario::addSource(Job& job, Dice& dice, const std::string& name) const {
  const std::int64_t kind = dice.from(0, 3);
  if (kind == 0) return job.from(randomRows(dice));
  if (kind > 1) return job.stream(job.add<Trickle>(name, randomRows(dice)).out());
  for (std::int64_t file = dice.from(1, 3); file > 0; --file) {
    std::string text = "time,key,value\n";
    for (const Row& row : randomRows(dice)) {
      text += toString(row.time) + "," + row.key + "," + std::to_string(row.value) + "\n";
    }
    const std::string path = name + "-" + std::to_string(file) + ".csv";
    if (!std::filesystem::exists(inputs_.path(path))) inputs_.write(path, text);
  }
  return job.read(csv<Row>(inputs_.path(name + "-*.csv")));
}

std::vector<std::string> Scenario::build(Job& job, const std::function<void()>& visit) const {
  Dice dice(seed_);
  std::vector<std::string> outputs;
  const auto write = [&](const Rows& rows) {
    const std::string path = "out" + std::to_string(outputs.size());
    rows.write(dice.oneIn(2) ? csv(path) : jsonLines(path));
    outputs.push_back(path);
  };
  const auto addStep = [&](const Rows& rows) {
    const std::int64_t kind = dice.from(0, 9);
    if (kind == 0) return addStateless(rows, dice);
    if (kind == 1) return rows.through<Visiting>("visit", visit);
    if (kind <= 4) return addEventTimeWindow(rows, dice);
    if (kind >= 8) return addKeyedProcess(rows, dice);
    return kind == 5 ? addSummarizer(rows, dice, forgetful_) : addPolicyWindow(rows, dice);
  };

  // Each part is a region of its own, or all are one.
  const bool declared = dice.oneIn(3);
  for (std::int64_t part = dice.oneIn(4) ? 2 : 1; part > 0; --part) {
    const std::int64_t branches = dice.oneIn(3) ? dice.from(2, 3) : 1;
    std::vector<Rows> sources;
    std::optional<Rows> rows;
    for (std::int64_t branch = 0; branch < branches; ++branch) {
      // A branch that shares its source with another makes a diamond.
      if (sources.empty() || !dice.oneIn(3)) {
        const std::string name = "in" + std::to_string(part) + std::to_string(branch);
        const Rows source = addSource(job, dice, name);
        if (declared) source.consistent({.period = dice.seconds(1, 9)});
        sources.push_back(addTime(source, dice));
      }
      const Rows own = dice.oneIn(2) ? addStep(sources.back()) : sources.back();
      rows = !rows ? own : dice.oneIn(3) ? addKeyedProcess(*rows, own, dice) : rows->merge(own);
    }
    for (std::int64_t steps = dice.from(1, 3); steps > 0; --steps) {
      if (dice.oneIn(5)) write(*rows);
      rows = addStep(*rows);
    }
    write(rows->through<Visiting>("visit", visit));
  }
  return outputs;
}

}  // namespace weir::test
