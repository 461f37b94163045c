// Replays a case of the policy windows.
//
// A case is {"id", "window", "steps"}. "window" has a "kind" (tumbling, sliding or timeInterval)
// and that kind's policies and options, under SPL's names; spl_window.cc reads it. A step is
// {"in", "out"}: one input, and the events that it must cause. The inputs are
//
//     ["tuple", id, key, a, b]    a and b are attributes; a is also the event time
//     ["windowMarker"], ["finalMarker"], ["watermark", t]
//     ["clock", ms]               moves the wall clock, which starts at 0
//     ["drain"], ["checkpoint"], ["reset", n], ["resetToInitial"]    n counts checkpoints from 0
//
// An event is an array that starts with its name; spl_window.cc writes them. ["error"] is a refused
// call, and ["at", ms] precedes the events due at that instant. In place of an event,
// {"anyOrder": [block, ...]} holds lists of events that may come in any order but not interleave.
//
// Each case is replayed as it is, and twice with a new window restored after every step: one that
// has been told the time before the restore, and one that is told it afterwards.

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/replay.h"
#include "conformance/spl_window.h"

namespace conformance {
namespace {

using Events = std::span<const std::string>;

std::optional<Events> match(Json expected, Events actual);

/// Each of these returns what is left of `actual` after the expected events, if it starts so.
std::optional<Events> matchAnyOrder(const std::vector<Json>& blocks, Events actual) {
  if (blocks.empty()) return actual;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    std::optional<Events> rest = match(blocks[i], actual);
    if (!rest) continue;
    std::vector<Json> others = blocks;
    others.erase(others.begin() + std::ptrdiff_t(i));
    rest = matchAnyOrder(others, *rest);
    if (rest) return rest;
  }
  return std::nullopt;
}

std::optional<Events> matchItem(Json item, Events actual) {
  if (item.is_object()) {
    std::vector<Json> blocks;
    for (const Json block : item["anyOrder"]) blocks.push_back(block);
    return matchAnyOrder(blocks, actual);
  }
  if (actual.empty() || actual.front() != simdjson::minify(item)) return std::nullopt;
  return actual.subspan(1);
}

std::optional<Events> match(Json expected, Events actual) {
  std::optional<Events> rest = actual;
  for (const Json item : expected) {
    if (rest) rest = matchItem(item, *rest);
  }
  return rest;
}

enum class Restore { Never, AfterTheClock, BeforeTheClock };

class Replay {
 public:
  explicit Replay(Json settings) : settings_(settings), subject_(build()) {
    subject_->window.advanceClock(now_);
  }

  std::vector<std::string> apply(Json input) {
    log_.events.clear();
    try {
      dispatch(std::string_view(input.at(0)), input);
    } catch (const weir::UsageError&) {
      log_.events.emplace_back(R"(["error"])");
    }
    return log_.events;
  }

  /// Swaps the window for a new one with its state.
  void restore(Restore when) {
    weir::Checkpoint saved;
    subject_->window.checkpoint(saved);
    subject_ = build();
    if (when == Restore::AfterTheClock) subject_->window.advanceClock(now_);
    weir::Checkpoint copy(saved.bytes());
    subject_->window.reset(copy);
    if (!copy.atEnd()) throw Mismatch("a reset left part of the checkpoint unread");
    subject_->window.advanceClock(now_);
  }

 private:
  std::unique_ptr<SplSubject> build() { return std::make_unique<SplSubject>(settings_, log_); }

  void dispatch(std::string_view name, Json input) {
    SplWindow& window = subject_->window;
    const auto number = [&](std::size_t index) {
      return index < input.get_array().size() ? std::int64_t(input.at(index)) : 0;
    };
    const auto ticks = [](std::int64_t count) { return weir::Timestamp(weir::Duration(count)); };
    if (name == "tuple") {
      window.insertAt(ticks(number(3)), {number(1), number(3), number(4)}, number(2));
    } else if (name == "windowMarker" || name == "finalMarker") {
      window.punctuate();
    } else if (name == "watermark") {
      window.advanceWatermark(ticks(number(1)) - weir::tick);
    } else if (name == "clock") {
      moveClock(weir::Timestamp(std::chrono::milliseconds(number(1))));
    } else if (name == "drain") {
      window.drain();
    } else if (name == "checkpoint") {
      log_.checkpoint = std::ssize(checkpoints_);
      window.checkpoint(checkpoints_.emplace_back());
    } else if (name == "reset") {
      reset(checkpoints_.at(number(1)));
    } else if (name == "resetToInitial") {
      window.resetToInitialState();
    } else {
      throw Mismatch("unknown input " + simdjson::minify(input));
    }
  }

  /// Wakes the window only when it asks to be, as a job would, so `nextTimer` is tested too.
  void moveClock(weir::Timestamp time) {
    SplWindow& window = subject_->window;
    log_.instant = weir::minTime;
    while (window.nextTimer() <= time) window.advanceClock(window.nextTimer());
    log_.instant.reset();
    window.advanceClock(now_ = time);
  }

  void reset(weir::Checkpoint& checkpoint) {
    checkpoint.rewind();
    subject_->window.reset(checkpoint);
    // Whether a reset reuses summarizers is left open.
    std::erase_if(log_.events,
                  [](const std::string& event) { return event.starts_with(R"(["sumDrop")"); });
  }

  Json settings_;
  SplLog log_;
  weir::Timestamp now_;
  std::vector<weir::Checkpoint> checkpoints_;
  std::unique_ptr<SplSubject> subject_;
};

void replay(Json testCase, Restore restore) {
  const bool restoring = restore != Restore::Never;
  Replay run(testCase["window"]);
  int number = 0;
  for (const Json step : testCase["steps"]) {
    ++number;
    const std::vector<std::string> actual = run.apply(step["in"]);
    const std::optional<Events> rest = match(step["out"], actual);
    if (!rest || !rest->empty()) {
      std::string came;
      for (const std::string& event : actual) came += (came.empty() ? "" : ",") + event;
      throw Mismatch("step " + std::to_string(number) + (restoring ? " after a restore, " : ", ") +
                     simdjson::minify(step["in"].value()) + ": expected " +
                     simdjson::minify(step["out"].value()) + ", got [" + came + "]");
    }
    if (restoring) run.restore(restore);
  }
}

}  // namespace

void replaySpl(Json testCase) {
  for (const Restore restore : {Restore::Never, Restore::AfterTheClock, Restore::BeforeTheClock}) {
    replay(testCase, restore);
  }
}

}  // namespace conformance
