#pragma once

#include <functional>

#include "weir/core/checkpoint.h"

namespace weir {

/// Saves and restores what a window's listeners keep beside it. Each function runs after the window
/// has done its own part, and any may be left out.
struct SerializationHandler {
  std::function<void(Checkpoint&)> onCheckpointEvent;
  std::function<void(Checkpoint&)> onResetEvent;
  std::function<void()> onResetToInitialStateEvent;
};

}  // namespace weir
