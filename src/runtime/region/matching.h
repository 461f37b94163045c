#pragma once

// Which saved state belongs to which operator of the job as it is now.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/node.h"
#include "store/store.h"

namespace weir::detail {

/// What the members of a region go back to. One without an entry has its initial state.
struct Restoration {
  struct Entry {
    NodeRecord record;
    OperatorState state;
  };

  const Entry* find(const Node& node) const {
    const auto found = entries.find(&node);
    return found == entries.end() ? nullptr : &found->second;
  }

  std::map<const Node*, Entry> entries;
  std::int64_t cut = 0;
};

/// Differs, but for a hash collision, between regions whose names or streams differ.
std::uint64_t shapeOf(const std::vector<Node*>& members);

/// Compares a checkpoint with the job, whose nodes are saved in `groups`: each region, and each
/// operator with checkpoints of its own. Returns the names of the states that are of no more use.
/// Throws one `StateError` that lists each difference which `mayDrop` does not allow.
std::set<std::string> compareWithJob(const StoreContents& saved,
                                     const std::vector<std::vector<Node*>>& groups,
                                     const std::vector<std::string>& mayDrop);

/// Moves the states of one group out of `saved`.
Restoration takeRestoration(std::vector<OperatorState>& saved, const std::vector<Node*>& group,
                            const std::set<std::string>& dropped);

/// Why a member cannot be exactly once, or empty.
std::string caveatOf(const Node& node);

}  // namespace weir::detail
