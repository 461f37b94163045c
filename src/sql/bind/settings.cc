#include "sql/bind/settings.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "io/text/ascii.h"
#include "sql/syntax/lexer.h"

namespace weir::sql {
namespace {

using namespace std::chrono_literals;

const std::string zoneKey = "table.local-time-zone", modeKey = "execution.runtime-mode";

/// Flink's settings under these names tune its cluster, planner or client, and change no result.
constexpr auto tuningPrefixes =
    std::to_array<std::string_view>({"classloader.",
                                     "cluster.",
                                     "env.",
                                     "execution.",
                                     "heartbeat.",
                                     "high-availability",
                                     "jobmanager.",
                                     "metrics.",
                                     "parallelism.",
                                     "pipeline.",
                                     "python.",
                                     "rest.",
                                     "restart-strategy",
                                     "sql-client.",
                                     "state.",
                                     "table.builtin-",
                                     "table.display.",
                                     "table.dml-sync",
                                     "table.dynamic-table-options.",
                                     "table.exec.async-",
                                     "table.exec.deduplicate.",
                                     "table.exec.disabled-operators",
                                     "table.exec.interval-join.",
                                     "table.exec.local-hash-agg.",
                                     "table.exec.mini-batch.",
                                     "table.exec.operator-fusion-",
                                     "table.exec.rank.",
                                     "table.exec.resource.",
                                     "table.exec.shuffle-mode",
                                     "table.exec.simplify-operator-name-",
                                     "table.exec.sink.keyed-shuffle",
                                     "table.exec.sink.rowtime-inserter",
                                     "table.exec.sink.upsert-materialize",
                                     "table.exec.sort.",
                                     "table.exec.spill-",
                                     "table.exec.uid.",
                                     "table.exec.unbounded-over.",
                                     "table.exec.window-agg.",
                                     "table.generated-code.",
                                     "table.optimizer.",
                                     "table.plan.",
                                     "table.planner",
                                     "table.resources.",
                                     "table.sql-dialect",
                                     "taskmanager."});

}  // namespace

std::optional<Duration> durationOf(const Option& option) {
  static const std::map<std::string, Duration> units{
      {"", 1ms},   {"MS", 1ms},    {"MILLI", 1ms}, {"MILLISECOND", 1ms}, {"S", 1s},
      {"SEC", 1s}, {"SECOND", 1s}, {"M", 1min},    {"MIN", 1min},        {"MINUTE", 1min},
      {"H", 1h},   {"HOUR", 1h},   {"D", 24h},     {"DAY", 24h}};
  std::string_view text = trimBlanks(option.value);
  const std::string_view digits = consumeWhile(text, isDigit);
  std::string word = syntax::inCapitals(trimBlanks(text));
  if (word.size() > 2 && word.ends_with('S')) word.pop_back();
  const auto unit = units.find(word);
  std::int64_t count = 0;
  if (unit == units.end() ||
      std::from_chars(digits.begin(), digits.end(), count).ec != std::errc() ||
      count > std::chrono::years(100) / unit->second) {
    throw Mistake(option.span, excerpt(option.value) + " is no duration of up to 100 years",
                  "write it as in '500 ms', '10 min' or '1 d'");
  }
  return count > 0 ? std::optional(count * unit->second) : std::nullopt;
}

void Settings::set(const Option& option) {
  static const std::vector<std::string> known{"table.exec.state.ttl",
                                              "table.exec.source.idle-timeout",
                                              "execution.checkpointing.interval", zoneKey, modeKey};
  const auto isTuning = [&](std::string_view prefix) { return option.key.starts_with(prefix); };
  if (option.key == zoneKey) {
    if (!Zone::named(option.value)) {
      throw Mistake(option.span, "there is no time zone " + excerpt(option.value),
                    "name one as in 'Europe/Oslo' or 'GMT+08:00'");
    }
  } else if (option.key == modeKey) {
    const std::string word = syntax::inCapitals(option.value);
    if (word != "STREAMING" && word != "BATCH" && word != "AUTOMATIC")
      throw Mistake(option.span, "the mode is streaming, batch or automatic");
  } else if (std::ranges::count(known, option.key) > 0) {
    durationOf(option);
  } else if (std::ranges::none_of(tuningPrefixes, isTuning)) {
    throw Mistake(option.span, "there is no setting " + excerpt(option.key),
                  didYouMean(option.key, known));
  }
  all_.insert_or_assign(option.key, option);
}

void Settings::reset(const std::optional<Option>& option) {
  option ? void(all_.erase(option->key)) : all_.clear();
}

Mode Settings::mode() const {
  const auto found = all_.find(modeKey);
  if (found == all_.end()) return given_;
  if (!equalIgnoringCase(found->second.value, "streaming")) return Mode::Automatic;
  return given_ == Mode::Flink ? given_ : Mode::Streaming;
}

Zone Settings::zone() const {
  const auto found = all_.find(zoneKey);
  return found == all_.end() ? Zone() : *Zone::named(found->second.value);
}

std::optional<Duration> Settings::durationAt(const std::string& key) const {
  const auto found = all_.find(key);
  return found == all_.end() ? std::nullopt : durationOf(found->second);
}

}  // namespace weir::sql
