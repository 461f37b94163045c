// Replays a case that was recorded from Flink. Times are ticks.
//
// - window: an assigner, trigger, lateness and perhaps evictor. Each part has a type and settings.
// - steps: {id, key, ts, v?, gap?} | {wm, input?} | {idle} | {active} | {end}
// - expected: for each step, a list of {key, start?, end?, ids, at?} | {late} | {wm}
// - rejected: in place of expected, if the window cannot be built
//
// Adjacent results with the same `at`, the time of the timer that caused them, may be in any order.
// Each case runs on every algorithm that can run it, and again on each with a restore into a new
// window after every step.

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "conformance/replay.h"
#include "weir/window/aggregates.h"
#include "weir/window/detail/watermark_valve.h"
#include "weir/window/event_time_window.h"

namespace conformance {
namespace {

using namespace weir;

struct Event {
  std::int64_t id = 0;
  std::string key;
  std::int64_t value = 0;
  Duration gap{};
};
WEIR_FIELDS(Event, id, key, value, gap);

using Windows = EventTimeWindow<Event, std::string, std::vector<std::int64_t>>;
using Evictor = std::function<void(std::vector<Element<Event>>&, Window)>;
using Lines = std::vector<std::string>;

enum class Algorithm { Fastest, Incremental, Stored };

std::string_view typeOf(Json part) { return part["type"]; }
std::int64_t number(Json part, std::string_view name) { return part[name]; }
Duration ticks(Json part, std::string_view name) { return Duration(number(part, name)); }
std::string text(Timestamp time) { return std::to_string(time.time_since_epoch().count()); }

Evictor evictorOf(Json evictor) {
  if (typeOf(evictor) == "count") return CountEvictor(number(evictor, "count"));
  if (typeOf(evictor) == "time") return TimeEvictor(ticks(evictor, "span"));
  if (typeOf(evictor) == "delta") return DeltaEvictor(&Event::value, number(evictor, "threshold"));
  throw Mismatch("unknown evictor");
}

template <class Builder>
Windows withContents(const Builder& builder, Json window, Algorithm algorithm) {
  const auto ids = collect(&Event::id);
  if (has(window, "evictor")) {
    const bool after = optional(window["evictor"], "after", false);
    return builder
        .evictor(evictorOf(window["evictor"]), after ? Evict::AfterResult : Evict::BeforeResult)
        .aggregate(ids);
  }
  if (algorithm != Algorithm::Stored) return builder.aggregate(ids);
  return builder.evictor(Evictor([](auto&, Window) {})).aggregate(ids);
}

/// Holds every built-in trigger and lets one speak, so that each assigner is compiled once for all.
template <class... Triggers>
class OneOf final : public CompositeTrigger<Stateless, Triggers...> {
 public:
  OneOf(std::size_t chosen, const Triggers&... triggers)
      : OneOf::CompositeTrigger(triggers...), chosen_(chosen), merges_{triggers.canMerge()...} {}

  bool canMerge() const override { return merges_[chosen_]; }

 private:
  using Context = typename OneOf::Context;

  bool listens(std::size_t index, Window, Context&) const override { return index == chosen_; }
  TriggerResult decide(typename OneOf::Votes votes, Window, Context&) const override {
    return votes[chosen_];
  }

  std::size_t chosen_;
  std::array<bool, sizeof...(Triggers)> merges_;
};

auto triggerOf(Json trigger) {
  const std::array types{"eventTime", "never", "count", "continuous", "delta"};
  const std::size_t chosen = std::find(types.begin(), types.end(), typeOf(trigger)) - types.begin();
  if (chosen == types.size()) throw Mismatch("unknown trigger");
  const auto setting = [&](const char* name) { return optional<std::int64_t>(trigger, name, 1); };
  const OneOf plain(chosen, EventTimeTrigger(), NeverTrigger(), CountTrigger(setting("count")),
                    ContinuousEventTimeTrigger(Duration(setting("interval"))),
                    DeltaTrigger(&Event::value, setting("threshold")));
  return OneOf(optional(trigger, "purging", false) ? 1 : 0, plain, purging(plain));
}

template <class Assigner>
Windows withAssigner(Assigner assigner, Json window, Algorithm algorithm) {
  const auto builder = eventTimeWindow<Event>(std::move(assigner), &Event::key);
  const Json trigger = window["trigger"];
  if (algorithm == Algorithm::Fastest && typeOf(trigger) == "eventTime" &&
      number(window, "lateness") == 0 && !has(window, "evictor")) {
    return builder.aggregate(collect(&Event::id));
  }
  return withContents(builder.trigger(triggerOf(trigger)).lateness(ticks(window, "lateness")),
                      window, algorithm);
}

Windows build(Json window, Algorithm algorithm) {
  const Json assigner = window["assigner"];
  const auto with = [&](auto made) { return withAssigner(std::move(made), window, algorithm); };
  const std::string_view type = typeOf(assigner);
  const Duration offset(optional<std::int64_t>(assigner, "offset", 0));
  if (type == "tumbling") return with(tumbling(ticks(assigner, "size"), offset));
  if (type == "sliding")
    return with(sliding(ticks(assigner, "size"), ticks(assigner, "slide"), offset));
  if (type == "session") return with(sessions(ticks(assigner, "gap")));
  if (type == "dynamicSession") return with(sessions(&Event::gap));
  if (type == "global") return with(globalWindow());
  throw Mismatch("unknown assigner");
}

std::string resultLine(std::string_view key, Window window, const auto& ids) {
  std::string line = std::string(key) + "[" + text(window.start) + "," + text(window.end) + ")";
  for (const std::int64_t id : ids) line += " " + std::to_string(id);
  return line;
}

std::string expectedLine(Json output) {
  if (has(output, "late")) return "late " + std::to_string(number(output, "late"));
  if (has(output, "wm")) return "watermark " + std::to_string(number(output, "wm"));
  const Window window = has(output, "start") ? Window{Timestamp(ticks(output, "start")),
                                                      Timestamp(ticks(output, "end"))}
                                             : GlobalWindow::bounds;
  return resultLine(output["key"], window, simdjson::dom::array(output["ids"]));
}

std::string joined(const Lines& lines) {
  std::string all;
  for (const std::string& line : lines) all += (all.empty() ? "" : "; ") + line;
  return "{" + all + "}";
}

void compare(Lines actual, simdjson::dom::array outputs, const std::string& where) {
  Lines expected;
  std::vector<std::optional<std::int64_t>> timers;
  for (const Json output : outputs) {
    expected.push_back(expectedLine(output));
    timers.push_back(has(output, "at") ? std::optional(number(output, "at")) : std::nullopt);
  }
  for (std::size_t begin = 0, end = 0; actual.size() == expected.size() && begin < actual.size();
       begin = end) {
    for (end = begin + 1; end < timers.size() && timers[begin] && timers[end] == timers[begin];)
      ++end;
    std::sort(actual.begin() + std::ptrdiff_t(begin), actual.begin() + std::ptrdiff_t(end));
    std::sort(expected.begin() + std::ptrdiff_t(begin), expected.begin() + std::ptrdiff_t(end));
  }
  if (actual != expected) {
    throw Mismatch(where + ": expected " + joined(expected) + ", got " + joined(actual));
  }
}

Lines play(Json step, Windows& windows, WatermarkValve& valve) {
  Lines lines;
  windows.onResult([&](const auto& r) { lines.push_back(resultLine(r.key, r.window, r.value)); });
  windows.onLate([&](const Event& event) { lines.push_back("late " + std::to_string(event.id)); });
  if (has(step, "id")) {
    windows.insert(
        {number(step, "id"), std::string(std::string_view(step["key"])),
         optional<std::int64_t>(step, "v", 0), Duration(optional<std::int64_t>(step, "gap", 0))},
        Timestamp(ticks(step, "ts")));
  } else if (has(step, "end")) {
    windows.advanceWatermark(maxTime);
  } else {
    const Timestamp before = valve.watermark();
    if (has(step, "idle")) valve.idle(number(step, "idle"));
    if (has(step, "active")) valve.activate(number(step, "active"));
    if (has(step, "wm")) {
      valve.advance(optional<std::int64_t>(step, "input", 0), Timestamp(ticks(step, "wm")));
    }
    windows.advanceWatermark(valve.watermark());
    if (valve.watermark() > before) lines.push_back("watermark " + text(valve.watermark()));
  }
  return lines;
}

/// Returns every output, in Weir's order.
Lines run(Json testCase, Algorithm algorithm, bool restore) {
  const std::array names{"fastest", "incremental", "stored"};
  Windows windows = build(testCase["window"], algorithm);
  const auto inputs = optional<std::int64_t>(testCase, "inputs", 1);
  WatermarkValve valve(inputs);
  Lines all;
  std::size_t index = 0;
  for (const Json step : testCase["steps"].get_array()) {
    const Lines lines = play(step, windows, valve);
    compare(lines, testCase["expected"].at(index),
            "step " + std::to_string(index) + " on the " + names[static_cast<int>(algorithm)] +
                " path" + (restore ? ", with restores" : ""));
    all.insert(all.end(), lines.begin(), lines.end());
    ++index;
    if (!restore) continue;
    Checkpoint written;
    windows.drain();
    windows.checkpoint(written);
    written << valve;
    Checkpoint read(written.bytes());
    windows = build(testCase["window"], algorithm);
    windows.reset(read);
    valve = WatermarkValve(inputs);
    read >> valve;
  }
  return all;
}

}  // namespace

void replayFlink(Json testCase) {
  if (optional(testCase, "rejected", false)) {
    try {
      build(testCase["window"], Algorithm::Fastest);
    } catch (const UsageError&) {
      return;
    }
    throw Mismatch("the window was not rejected");
  }
  if (testCase["steps"].get_array().size() != testCase["expected"].get_array().size()) {
    throw Mismatch("\"expected\" must have one list for each step");
  }
  for (const Algorithm algorithm :
       {Algorithm::Fastest, Algorithm::Incremental, Algorithm::Stored}) {
    if (run(testCase, algorithm, false) != run(testCase, algorithm, true)) {
      throw Mismatch("a restore changed the order of tied results");
    }
  }
}

}  // namespace conformance
