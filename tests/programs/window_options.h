#pragma once

#include "weir/window/trigger.h"

namespace mine {

class SumReaches final : public weir::Trigger<int> {
 public:
  explicit SumReaches(int limit) : limit_(limit) {}

  weir::TriggerResult onElement(const auto& tuple, weir::Timestamp, weir::Window,
                                Context& context) const {
    return weir::fireIf((context.state() += tuple.a_n) >= limit_);
  }
  void clear(weir::Window, Context& context) const override { context.state() = 0; }

 private:
  int limit_;
};

}  // namespace mine
