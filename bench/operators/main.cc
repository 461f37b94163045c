// Joins, ranks, changing results and frames, each from CSV to a count and a sum of its results.
// jobs.spl and queries.sql ask the same of SPL and of DuckDB.

#include <cinttypes>
#include <map>

#include "../flags.h"
#include "weir/weir.h"

using namespace std::chrono_literals;

namespace {

constexpr const char* usage =
    "usage: weir-operators JOB --type int|string --keys COUNT --data FOLDER [--threads N]";

template <class Key>
struct Row {
  weir::Timestamp ts;
  Key id{};
  std::int64_t amount = 0;
  friend WEIR_FIELDS(Row, ts, id, amount);
};

using Amounts = weir::Stream<std::int64_t>;

template <class Key>
class Jobs {
 public:
  /// There is a row every millisecond, so each key has about one in `span`.
  Jobs(weir::Job& job, std::string folder, int keys)
      : job_(job), folder_(std::move(folder)), span_(keys * 1ms) {}

  Amounts named(const std::string& name) {
    static const std::map<std::string, Amounts (Jobs::*)()> all{
        {"IntervalJoin", &Jobs::intervalJoin},
        {"WindowJoin", &Jobs::windowJoin},
        {"AsOfJoin", &Jobs::asOfJoin},
        {"LookupJoin", &Jobs::lookupJoin},
        {"TableJoin", &Jobs::tableJoin},
        {"GroupBy", &Jobs::groupBy},
        {"Regroup", &Jobs::regroup},
        {"TopN", &Jobs::topN},
        {"WindowTopN", &Jobs::windowTopN},
        {"FirstRow", &Jobs::firstRow},
        {"LastRow", &Jobs::lastRow},
        {"OverRows", &Jobs::overRows},
        {"OverInterval", &Jobs::overInterval},
        {"TimeSort", &Jobs::timeSort},
        {"Match", &Jobs::match}};
    if (!all.contains(name)) throw weir::UsageError("there is no job " + name);
    return (this->*all.at(name))();
  }

 private:
  using R = Row<Key>;
  static constexpr auto amount = &R::amount;
  static constexpr auto both = [](const R& left, const R* right) {
    return left.amount + (right != nullptr ? right->amount : 0);
  };

  weir::Stream<R> read(const char* name) {
    return job_.read(weir::csv<R>(folder_ + '/' + name + ".csv"));
  }
  weir::Stream<R> timed(const char* name) { return read(name).eventTime(&R::ts, {.lag = 1024ms}); }
  auto left() { return timed("left").keyBy(&R::id); }
  auto right() { return timed("right").keyBy(&R::id); }

  Amounts intervalJoin() { return left().leftJoin(right(), weir::between(0s, span_), both); }
  Amounts windowJoin() {
    return left().leftJoin(right(), weir::sameWindow(weir::tumbling(span_)), both);
  }
  Amounts asOfJoin() { return left().leftJoin(right(), weir::asOf(), both); }
  Amounts lookupJoin() {
    return left().leftJoin(read("table").keyBy(&R::id), weir::lookup(), both);
  }

  Amounts tableJoin() {
    const auto latest = [](const auto& keyed) {
      return keyed.last(weir::RowOrder::ByEventTime).keyBy(&R::id);
    };
    return latest(left()).leftJoin(latest(right()), weir::anyTime(), both).table();
  }

  auto totals() {
    return left().aggregate(weir::sum(amount), weir::max(amount)).map([](const auto& group) {
      return std::get<0>(group.value) + std::get<1>(group.value);
    });
  }
  Amounts groupBy() { return totals().table(); }

  Amounts regroup() {
    return totals()
        .keyBy([](std::int64_t total) { return total % 10; })
        .aggregate(weir::max())
        .map([](const auto& group) { return group.value; })
        .table();
  }

  Amounts topN() { return left().top(3, weir::descending(amount)).table().map(amount); }

  Amounts windowTopN() {
    return left()
        .top(weir::tumbling(10 * span_), 3, weir::descending(amount))
        .map([](const auto& top) { return top.rank * top.row.amount; });
  }

  Amounts firstRow() { return left().first().map(amount); }
  Amounts lastRow() { return left().last(weir::RowOrder::ByEventTime).table().map(amount); }

  Amounts over(const auto& frame) {
    return left().over(frame, weir::sum(amount), weir::max(amount)).map([](const auto& result) {
      return std::get<0>(result.value) + std::get<1>(result.value);
    });
  }
  Amounts overRows() { return over(weir::lastRows(10)); }
  Amounts overInterval() { return over(weir::lastInterval(10 * span_)); }

  Amounts timeSort() {
    return timed("left").sortByTime().map(
        [place = std::int64_t{0}](const R& row) mutable { return ++place % 1000 * row.amount; });
  }

  Amounts match() {
    using Match = weir::Match<R>;
    const auto falls = [](const R& row, const Match& before) {
      return row.amount < before.last().amount;
    };
    const auto rises = [](const R& row, const Match& before) {
      return row.amount > before.last().amount;
    };
    return left().match(
        weir::Pattern<R>("top").then("down", falls).then("up", rises).skipToNextRow(),
        [](const Match& dip) { return dip.last().amount; });
  }

  weir::Job& job_;
  std::string folder_;
  weir::Duration span_;
};

}  // namespace

int main(int argc, char** argv) {
  return bench::exitStatusOf("weir-operators", usage, [&] {
    if (argc < 2) throw weir::UsageError("name a job");
    bench::Flags flags({argv + 2, argv + argc});
    const std::string type = flags.text("--type"), folder = flags.text("--data");
    const int keys = flags.number("--keys", 100);
    const auto threads = flags.number<std::size_t>("--threads", 1);
    flags.checkAllUsed();
    if (type != "int" && type != "string") throw weir::UsageError("there is no type " + type);

    weir::Job job;
    std::int64_t rows = 0, sum = 0;
    (type == "int" ? Jobs<std::int64_t>(job, folder, keys).named(argv[1])
                   : Jobs<std::string>(job, folder, keys).named(argv[1]))
        .forEach([&](std::int64_t amount) {
          ++rows;
          sum += amount;
        });
    job.run({.threads = threads});
    std::printf("%" PRId64 ",%" PRId64 "\n", rows, sum);
  });
}
