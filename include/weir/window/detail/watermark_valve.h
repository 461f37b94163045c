#pragma once

#include <cstddef>
#include <vector>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir {

/// Joins the watermarks of several inputs into one, which never falls: the least among the inputs
/// that are active and have caught up. Each call returns the joint watermark.
class WatermarkValve {
 public:
  explicit WatermarkValve(std::size_t inputs) : inputs_(inputs) {}

  Timestamp watermark() const { return watermark_; }

  /// Ignored while the input is idle, or if its watermark is already as high.
  Timestamp advance(std::size_t input, Timestamp watermark);

  /// The input stops holding the watermark back. When all are idle, it rises to their greatest.
  Timestamp idle(std::size_t input);

  /// The input counts again once its watermark has reached the joint one.
  Timestamp activate(std::size_t input);

  /// The input is idle for good. The watermark is `maxTime` once all have ended, and only then.
  Timestamp end(std::size_t input);

  bool allIdle() const;

 private:
  struct Input {
    Timestamp watermark = minTime;
    bool active = true;
    bool counted = true;
    bool ended = false;
    friend WEIR_FIELDS(Input, watermark, active, counted, ended);
  };

  void recompute();

  std::vector<Input> inputs_;
  Timestamp watermark_ = minTime;

  friend WEIR_FIELDS(WatermarkValve, inputs_, watermark_);
};

}  // namespace weir
