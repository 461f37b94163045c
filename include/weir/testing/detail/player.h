#pragma once

// The untyped workings of a `Script`.

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weir/core/clock.h"
#include "weir/runtime/graph.h"

namespace weir::detail {

class Execution;

struct Step {
  enum class Kind { Tuple, TimedTuple, Watermark, WindowMarker, FinalMarker, Clock };
  Kind kind;
  std::size_t input = 0;
  std::shared_ptr<const void> tuple;
  /// For `Clock`, the length of time, counted from the epoch.
  Timestamp time;
};

/// One way to play a script.
struct Playback {
  /// How many steps may travel together.
  std::size_t batchSize = 1;
  std::size_t threads = 1;
  /// Each step runs in a new job, from a checkpoint of the last, on 1 to `threads` threads in turn.
  bool restore = false;

  std::string describe() const;
};

std::vector<Playback> otherPlaybacks();

class Player {
 public:
  Player(const std::vector<Step>& steps, Playback playback) : steps_(steps), playback_(playback) {}

  /// False while another job is needed.
  bool done() const { return done_; }

  template <class T>
  OutputPort<T> addInput(Graph& graph) {
    const auto source = graph.add<ScriptedSource<T>>("input", modelOf(sources_.size()), *this);
    sources_.push_back(source);
    return source.out();
  }

  /// Runs the job, whose inputs have been added, over the next step or all of them.
  Report run(Graph& graph);

  std::size_t step() const { return step_; }
  /// False while a new job repeats its start, ahead of a restore.
  bool recording() const { return !saved_; }

 private:
  /// Only keeps a port open. The player submits through it.
  template <class T>
  class ScriptedSource final : public Operator<Inputs<>, Outputs<T>> {
   public:
    ScriptedSource(OperatorModel model, const Player& player)
        : ScriptedSource::Operator(std::move(model)), player_(player) {}
    bool produce() override { return !player_.done(); }

   private:
    const Player& player_;
  };
  class Driver;
  struct Saved;

  OperatorModel modelOf(std::size_t input) const;
  Node& sourceOf(std::size_t input) const;
  void play();
  void playNext(Execution& execution);
  void sendBatch();
  void advanceClock(Execution& execution, Duration by);

  const std::vector<Step>& steps_;
  Playback playback_;
  ManualClock clock_;
  std::vector<OperatorId> sources_;
  Graph* graph_ = nullptr;
  std::shared_ptr<const Saved> saved_;
  std::size_t next_ = 0;
  std::atomic<std::size_t> step_ = 0;
  bool done_ = false;
};

}  // namespace weir::detail
