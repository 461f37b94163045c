#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weir/core/time.h"

namespace weir::detail {

struct Edge;
class Node;

/// How the streams that meet in one operator are put in order.
struct OrderPlan {
  struct Stream {
    Edge* edge;
    /// Streams of a lower tier go first. Those of one tier go by turn.
    std::uint32_t tier = 0;
    /// Set if it has event time.
    std::optional<Duration> lag;
    /// How much further behind its times its watermark is held.
    Duration delay{};
    bool isTable = false;
    /// Those of its own tier do not wait for it.
    bool yields = false;
    /// Whether the others wait for it while it has nothing.
    bool isAwaited = true;
    /// It stops being awaited once it has caught up.
    bool untilCaughtUp = false;
    /// The operators that feed it, however far upstream.
    std::vector<Node*> feeders;
    /// They also feed operators that have no part in this order.
    bool feedsOthers = false;
  };

  /// By port, and then as they were connected. Control ports have no part in the order.
  std::vector<Stream> streams;
  /// False if to pause one stream might keep another from ever going on.
  bool mayPause = true;
};

/// Empty if the node takes its tuples as they come. The job's nodes must have been attached.
std::optional<OrderPlan> planOrder(Node& node);

}  // namespace weir::detail
