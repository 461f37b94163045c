#pragma once

#include <optional>
#include <vector>

#include "runtime/node.h"
#include "weir/runtime/region.h"

namespace weir::detail {

struct RegionPlan {
  RegionOptions options;
  /// The first period of a run. It doubles with each cut, up to that of the options.
  Duration firstPeriod;
  /// Producers first.
  std::vector<Node*> members;
};

/// Works out the regions of a checked graph, whose nodes are in `order`. If it declares none, all
/// its sources start one with the options `otherwise`. Throws one `GraphError` that lists every
/// broken rule.
std::vector<RegionPlan> planRegions(const std::vector<Node*>& order,
                                    const std::optional<RegionOptions>& otherwise);

}  // namespace weir::detail
