#pragma once

#include <functional>
#include <utility>

#include "weir/core/clock.h"
#include "weir/runtime/graph.h"

namespace weir::test {

/// Moves a clock on by `step` in each round of the first lane but the first, and stops the job when
/// `done`.
class Winder final : public Operator<Inputs<>, Outputs<>> {
 public:
  Winder(ManualClock& clock, Duration step, std::function<bool()> done)
      : clock_(clock), step_(step), done_(std::move(done)) {}

  bool produce() override {
    if (!done_()) {
      if (std::exchange(started_, true)) clock_.advance(step_);
      return true;
    }
    requestShutdown();
    return false;
  }

 private:
  ManualClock& clock_;
  Duration step_;
  std::function<bool()> done_;
  bool started_ = false;
};

/// Runs a job on a clock that starts at 1970, with checkpoints written on its own thread.
inline Report runUntil(Graph& graph, ManualClock& clock, Duration step, std::function<bool()> done,
                       const std::string& stateDirectory = {}) {
  graph.autonomous(graph.add<Winder>("winder", clock, step, std::move(done)));
  return graph.run({.clock = &clock,
                    .stateDirectory = stateDirectory,
                    .runInBackground = [](const std::function<void()>& task) { task(); }});
}

}  // namespace weir::test
