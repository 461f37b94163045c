#pragma once

#include <cstddef>
#include <vector>

#include "runtime/node.h"
#include "weir/runtime/stage.h"

namespace weir::detail {

/// A source and the stages that run with it.
struct Chain {
  /// A stage that belongs to the source itself only tells a merge the times of its tuples.
  struct Link {
    Node* node;
    const RawStage* stage;

    Output& output() const { return node->outputs[0]; }
  };

  /// How many stages there are up to and including the first that assigns event time, or else all.
  std::size_t linksUntilTimed() const;

  /// Adds to the counters of the ports that tuples bypassed on their way into stage `link`.
  void count(std::size_t link, std::int64_t tuples) const {
    if (links[link].node == source) return;
    (link == 0 ? source : links[link - 1].node)->outputs[0].tuples.add(tuples);
    links[link].node->inputs[0].tuples->add(tuples);
  }

  /// Hands on what has left the last stage.
  void submit(const RawBatch& batch) const {
    if (links.empty() || links.back().node == source) return source->submit(0, batch);
    links.back().output().receive(batch, false);
  }

  Node* source;
  std::vector<Link> links;
};

/// The pure stages that follow the source in a straight line.
Chain chainFrom(Node& source);

}  // namespace weir::detail
