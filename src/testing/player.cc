#include "weir/testing/detail/player.h"

#include <algorithm>

#include "runtime/execution.h"

namespace weir::detail {

using Kind = Step::Kind;

std::string Playback::describe() const {
  if (restore) return "with a checkpoint and a restore after every step";
  return "in batches of up to " + std::to_string(batchSize) + " on " + std::to_string(threads) +
         (threads == 1 ? " thread" : " threads");
}

std::vector<Playback> otherPlaybacks() {
  return {{.batchSize = 2},
          {.batchSize = 3, .threads = 2},
          {.batchSize = 7},
          {.batchSize = 512},
          {.threads = 3, .restore = true}};
}

struct Player::Saved {
  std::vector<OperatorState> operators;
};

/// Plays the script from within the job, on the thread that owns the operators.
class Player::Driver final : public Operator<Inputs<>, Outputs<>> {
 public:
  explicit Driver(Player& player) : player_(player) {}

  bool produce() override {
    player_.play();
    return false;
  }

 private:
  Player& player_;
};

OperatorModel Player::modelOf(std::size_t input) const {
  const auto has = [&](Kind kind) {
    return std::any_of(steps_.begin(), steps_.end(),
                       [&](const Step& step) { return step.input == input && step.kind == kind; });
  };
  const bool timed = has(Kind::TimedTuple) || has(Kind::Watermark);
  if (timed && has(Kind::Tuple)) {
    throw UsageError("input " + std::to_string(input) + " has event time: use tupleAt, not tuple");
  }
  // An input with no tuple at all may stand for either kind.
  return {.outputs = {{.punctuation = OutputPunctuation::Generating,
                       .time = has(Kind::Tuple) ? OutputTime::None : OutputTime::Assigned}}};
}

Report Player::run(Graph& graph) {
  graph_ = &graph;
  graph.add<Driver>("script", *this);
  const std::size_t threads = playback_.restore ? 1 + next_ % playback_.threads : playback_.threads;
  Report report =
      graph.run({.threads = threads, .batchSize = playback_.batchSize, .clock = &clock_});
  // An operator may have ended the job before its steps did.
  done_ = done_ || !saved_;
  sources_.clear();
  report.stopped = false;
  return report;
}

Node& Player::sourceOf(std::size_t input) const { return *nodesOf(*graph_)[sources_[input].node]; }

void Player::play() {
  Execution& execution = nodesOf(*graph_).front()->execution();
  if (saved_) {
    execution.reset(std::exchange(saved_, nullptr)->operators);
  }
  execution.firstLane().settle();
  while (next_ < steps_.size()) {
    playNext(execution);
    execution.firstLane().settle();
    if (playback_.restore && next_ < steps_.size()) {
      saved_ = std::make_shared<const Saved>(Saved{execution.checkpoint()});
      return execution.stopNow();
    }
  }
  done_ = true;
  if (execution.hasOneThread()) execution.stopNow();
}

void Player::playNext(Execution& execution) {
  const Step& step = steps_[next_];
  step_ = next_;
  if (step.kind == Kind::Clock) {
    advanceClock(execution, step.time.time_since_epoch());
  } else if (step.kind == Kind::WindowMarker || step.kind == Kind::FinalMarker) {
    sourceOf(step.input)
        .submit(0, step.kind == Kind::WindowMarker ? Punctuation::WindowMarker
                                                   : Punctuation::FinalMarker);
  } else {
    return sendBatch();
  }
  ++next_;
}

/// Sends the tuples and watermarks that come next for one input.
void Player::sendBatch() {
  const std::size_t input = steps_[next_].input;
  Node& source = sourceOf(input);
  TupleBuffer batch(*source.outputs[0].type);
  bool afterWatermark = false;
  for (const std::size_t end = std::min(steps_.size(), next_ + playback_.batchSize);
       next_ < end && steps_[next_].input == input; ++next_) {
    const Step& step = steps_[next_];
    if (step.kind == Kind::Tuple || step.kind == Kind::TimedTuple) {
      batch.append({step.tuple.get(), 1, {&step.time, &minTime}});
      afterWatermark = false;
    } else if (step.kind == Kind::Watermark && !std::exchange(afterWatermark, true)) {
      // A batch has room for one watermark between two tuples.
      batch.after = std::max(batch.after, std::min(step.time, maxTime - tick));
    } else {
      break;
    }
  }
  source.submit(0, batch.view());
}

void Player::advanceClock(Execution& execution, Duration by) {
  const Timestamp goal = saturatingAdd(clock_.now(), by);
  Lane& lane = execution.firstLane();
  for (Timestamp timer; (timer = lane.nextTimer()) < goal; lane.settle()) {
    clock_.advanceTo(std::max(timer, clock_.now()));
  }
  clock_.advanceTo(goal);
}

}  // namespace weir::detail
