#pragma once

#include <optional>
#include <string>

#include "runtime/source/chain.h"
#include "runtime/time/time_probe.h"

namespace weir::detail {

/// What a source is told of the job before it starts: above all, how its tuples get event time.
struct SourcePlan {
  Chain chain;
  /// Whether they get any.
  bool isTimed = false;
  /// A way to it through pure stages alone.
  std::optional<TimeRoute> sureRoute;
  /// All the ways on which a time can at least be estimated.
  std::optional<TimeRoute> likelyRoute;
  /// The one operator that assigns it, if the source can hand that a tuple and see at once what
  /// comes of it. Otherwise `obstacle` says what stands in the way.
  Node* assigner = nullptr;
  std::string obstacle;
};

/// Once the job has its lanes and regions.
SourcePlan planSource(Node& source);

}  // namespace weir::detail
