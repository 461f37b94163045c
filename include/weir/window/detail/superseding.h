#pragma once

#include <string>
#include <utility>

#include "weir/window/composite_trigger.h"

namespace weir::detail {

/// Acts as `Inner`, and also takes over windows that were saved under the trigger `Earlier`. They
/// keep their contents, and the trigger starts afresh in each.
template <class Inner, class Earlier>
class Superseding final : public CompositeTrigger<Stateless, Inner> {
 public:
  using EarlierState = typename Earlier::State;

  Superseding(Inner inner, const Earlier& earlier)
      : Superseding::CompositeTrigger(std::move(inner)), earlier_(earlier.describe()) {}

  const std::string& describeEarlier() const { return earlier_; }

 private:
  std::string earlier_;
};

}  // namespace weir::detail
