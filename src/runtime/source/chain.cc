#include "runtime/source/chain.h"

namespace weir::detail {

std::size_t Chain::linksUntilTimed() const {
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i].output().timed) return i + 1;
  }
  return links.size();
}

Chain chainFrom(Node& source) {
  Chain chain{&source};
  // The stages belong to the lane, and live input is read on another thread.
  if (source.submitsFromThreads()) return chain;
  for (const Node* node = &source; node->outputs[0].edges.size() == 1;) {
    Node* next = node->outputs[0].edges[0]->to;
    const auto* stage = next->stage();
    if (stage == nullptr || !stage->pure() || next->inputs[0].edges.size() != 1) break;
    if (!source.fusesWith(*next)) break;
    chain.links.push_back({next, stage});
    // Only the last stage's output passes through its port, which hands it on a tuple at a time.
    if (next->stepwise()) break;
    node = next;
  }
  return chain;
}

}  // namespace weir::detail
