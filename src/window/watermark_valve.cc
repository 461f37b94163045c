#include "weir/window/detail/watermark_valve.h"

#include <algorithm>

namespace weir {

Timestamp WatermarkValve::advance(std::size_t input, Timestamp watermark) {
  Input& state = inputs_.at(input);
  if (!state.active || watermark <= state.watermark) return watermark_;
  state.watermark = watermark;
  if (watermark >= watermark_) state.counted = true;
  recompute();
  return watermark_;
}

Timestamp WatermarkValve::idle(std::size_t input) {
  Input& state = inputs_.at(input);
  if (!state.active) return watermark_;
  state.active = false;
  state.counted = false;
  if (state.watermark != watermark_) return watermark_;
  if (allIdle()) {
    for (const Input& other : inputs_) watermark_ = std::max(watermark_, other.watermark);
  } else {
    recompute();
  }
  return watermark_;
}

Timestamp WatermarkValve::activate(std::size_t input) {
  Input& state = inputs_.at(input);
  if (state.active || state.ended) return watermark_;
  state.active = true;
  state.counted = state.watermark >= watermark_;
  return watermark_;
}

Timestamp WatermarkValve::end(std::size_t input) {
  idle(input);
  inputs_[input].ended = true;
  if (std::all_of(inputs_.begin(), inputs_.end(), [](const Input& each) { return each.ended; })) {
    watermark_ = maxTime;
  }
  return watermark_;
}

bool WatermarkValve::allIdle() const {
  return std::none_of(inputs_.begin(), inputs_.end(),
                      [](const Input& each) { return each.active; });
}

void WatermarkValve::recompute() {
  Timestamp least = maxTime;
  bool anyCounted = false;
  for (const Input& input : inputs_) {
    if (!input.counted) continue;
    anyCounted = true;
    least = std::min(least, input.watermark);
  }
  if (anyCounted) watermark_ = std::max(watermark_, least);
}

}  // namespace weir
