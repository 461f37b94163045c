// One job, a sum per key in tumbling windows, under each condition that might make it slow.

#include <cinttypes>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "../checksum.h"
#include "../flags.h"

namespace {

using namespace std::chrono_literals;
using bench::Event;

constexpr const char* usage =
    "usage: weir-cliffs plain|watermarks|hot-key|short-text|long-text|trigger|own-trigger\n"
    "                   [--events N] [--threads T] [--by weir|map]";

constexpr std::uint64_t keyCount = 1000;
constexpr auto size = 10s;

constexpr auto plain = bench::event<keyCount, 7>;

/// In order, and no two at one time.
constexpr auto ordered = [](std::uint64_t i) {
  Event event = plain(i);
  event.time = weir::Timestamp(1'700'000'030s) + static_cast<std::int64_t>(i) * 7812ns;
  return event;
};

/// Nine in ten have one key.
constexpr auto skewed = [](std::uint64_t i) {
  Event event = plain(i);
  event.key = event.value % 10 == 0 ? event.key : 1;
  return event;
};

/// Fires when the default would, and counts the tuples of each window on the way.
struct OwnTrigger : weir::Trigger<std::int64_t> {
  static weir::TriggerResult onElement(const Event&, weir::Timestamp, weir::Window window,
                                       Context& context) {
    if (context.state()++ == 0) context.setEventTimer(window.last());
    return weir::TriggerResult::Continue;
  }
  weir::TriggerResult onEventTime(weir::Timestamp, weir::Window, Context&) const override {
    return weir::TriggerResult::Fire;
  }
  void clear(weir::Window, Context& context) const override { context.state() = 0; }
};

/// Stands for a key that a tuple holds as text.
struct Name {
  static std::vector<std::string> all(const std::string& prefix) {
    std::vector<std::string> names;
    names.reserve(count);
    for (std::size_t i = 0; i < count; ++i) names.push_back(prefix + std::to_string(i));
    return names;
  }
  std::string_view operator()(const Event& event) const { return names[event.key % count]; }

  static constexpr std::size_t count = 1024;
  std::vector<std::string> names;
};

constexpr auto hashOfRow = [](const auto& key, weir::Timestamp start, std::uint64_t sum) {
  return bench::hashOf(weir::hashKey(key), bench::millisecondsOf(start), sum);
};

struct Run {
  std::uint64_t events;
  std::size_t threads;
  /// Has the answer worked out with a `std::map`, to check Weir's against.
  bool byMap;

  template <class KeyOf, class... Trigger>
  void operator()(auto generate, weir::Duration lag, const KeyOf& keyOf,
                  const Trigger&... trigger) const {
    if (byMap) return withMap(generate, keyOf);
    weir::Job job;
    const auto windows = job.generate(events, generate)
                             .eventTime(&Event::time, {.lag = lag})
                             .keyBy(keyOf)
                             .window(weir::tumbling(size));
    if constexpr (sizeof...(trigger) == 0) {
      sum(windows);
    } else {
      sum(windows.trigger(trigger...));
    }
    const weir::Report report = job.run({.threads = threads});
    bench::printChecksum(report);
  }

  static void sum(const auto& windows) {
    bench::checksum(windows.aggregate(weir::sum(&Event::value)),
                    [](const auto& r) { return hashOfRow(r.key, r.window.start, r.value); });
  }

  template <class KeyOf>
  void withMap(auto generate, const KeyOf& keyOf) const {
    using Key = std::decay_t<std::invoke_result_t<KeyOf, Event>>;
    std::map<std::pair<Key, weir::Timestamp>, std::uint64_t> sums;
    for (std::uint64_t i = 0; i < events; ++i) {
      const Event event = generate(i);
      const weir::Timestamp start = event.time - event.time.time_since_epoch() % size;
      sums[{std::invoke(keyOf, event), start}] += event.value;
    }
    std::uint64_t checksum = 0;
    for (const auto& [row, sum] : sums) checksum += hashOfRow(row.first, row.second, sum);
    bench::printChecksum(std::ssize(sums), checksum);
  }
};

void runCase(const std::string& name, bench::Flags flags) {
  const Run run{flags.number<std::uint64_t>("--events", 20'000'000),
                flags.number<std::size_t>("--threads", 1),
                flags.has("--by") && flags.text("--by") == "map"};
  flags.checkAllUsed();
  using bench::lag;
  if (name == "plain") return run(plain, lag, &Event::key);
  if (name == "watermarks") return run(ordered, 0s, &Event::key);
  if (name == "hot-key") return run(skewed, lag, &Event::key);
  if (name == "short-text") return run(plain, lag, Name{Name::all("k")});
  if (name == "long-text")
    return run(plain, lag, Name{Name::all("/catalogue/garden/tools/watering/hoses/item-number-")});
  if (name == "trigger") return run(plain, lag, &Event::key, weir::EventTimeTrigger());
  if (name == "own-trigger") return run(plain, lag, &Event::key, OwnTrigger());
  throw weir::UsageError("unknown case " + name);
}

}  // namespace

int main(int argc, char** argv) {
  return bench::exitStatusOf("weir-cliffs", usage, [&] {
    if (argc < 2) throw weir::UsageError("name a case");
    runCase(argv[1], bench::Flags({argv + 2, argv + argc}));
  });
}
