#pragma once

#include <atomic>
#include <optional>

#include "io/transport/descriptor.h"
#include "weir/core/time.h"

namespace weir::detail {

/// No `Error`, so that it passes through a format's reader.
struct Interrupted {};

/// Lets any thread end another's wait.
class Alarm {
 public:
  Alarm();

  void ring();
  void clear();
  bool rung() const { return rung_; }
  int descriptor() const { return event_.get(); }

  /// Waits for `events`, as `poll` takes them, and is false if the time ran out. Both throw
  /// `Interrupted` if the alarm has been rung.
  bool await(int descriptor, short events, std::optional<Duration> limit = std::nullopt) const;
  void pause(Duration time) const { await(-1, 0, time); }

 private:
  Descriptor event_;
  std::atomic<bool> rung_ = false;
};

}  // namespace weir::detail
