#pragma once

#include <memory>
#include <set>
#include <vector>

#include "weir/core/time.h"

namespace weir::detail {

/// One key's timers of one kind. A time is there once. Most keys have one at most, which needs no
/// memory of its own.
class KeyTimers {
 public:
  bool empty() const { return first_ == maxTime; }
  /// `maxTime` if there is none.
  Timestamp first() const { return first_; }
  /// Replaces `times`.
  void copyTo(std::vector<Timestamp>& times) const;

  /// `time` is less than `maxTime`.
  void add(Timestamp time) { empty() ? void(first_ = time) : addAnother(time); }
  void remove(Timestamp time);
  void clear() {
    first_ = maxTime;
    later_.reset();
  }

  /// When the key's alarm is going to ring. An alarm is not moved when its timer is put off, but
  /// set again when it rings.
  Timestamp alarm = maxTime;

 private:
  void addAnother(Timestamp time);

  Timestamp first_ = maxTime;
  std::unique_ptr<std::set<Timestamp>> later_;
};

}  // namespace weir::detail
