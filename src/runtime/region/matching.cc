#include "runtime/region/matching.h"

#include <algorithm>
#include <utility>

#include "runtime/checks.h"
#include "weir/core/key.h"

namespace weir::detail {
namespace {

class Comparison {
 public:
  Comparison(const std::vector<OperatorState>& saved, const std::vector<std::string>& mayDrop)
      : mayDrop_(mayDrop) {
    for (const OperatorState& state : saved) unclaimed_[state.name] = &state;
  }

  void add(const std::vector<Node*>& group) {
    std::vector<const Node*> added;
    const OperatorState* first = nullptr;
    for (const Node* node : group) {
      const auto claimed = unclaimed_.extract(node->name);
      const OperatorState* state = claimed ? claimed.mapped() : nullptr;
      const std::string description = node->describeState();
      if (state == nullptr || state->description.empty()) {
        if (!description.empty()) added.push_back(node);
      } else if (state->description != description) {
        drop(node->name, "has changed: it kept " + state->description + ", and now keeps " +
                             (description.empty() ? "nothing" : description));
      } else if (first == nullptr) {
        first = state;
      } else if (state->cut != first->cut || recordOf(*state).shape != recordOf(*first).shape) {
        drop(node->name, "was not saved at the same cut as \"" + first->name +
                             "\", which is now in its region");
      }
    }
    // A region may not have had its first cut yet, though another has.
    if (first == nullptr) return;
    for (const Node* node : added) {
      drop(node->name, "is new, and has no saved state: it keeps " + node->describeState());
    }
  }

  std::set<std::string> conclude() {
    for (const auto& [name, state] : unclaimed_) {
      if (state->description.empty()) {
        dropped_.insert(name);
      } else {
        drop(name, "is gone, or no longer saved: it kept " + state->description);
      }
    }
    if (differences_.empty()) return dropped_;
    throw StateError("the job differs from its checkpoint:" + differences_ +
                     "\nundo the change, name those operators in mayDropState, or start fresh");
  }

 private:
  void drop(const std::string& name, const std::string& why) {
    dropped_.insert(name);
    if (std::find(mayDrop_.begin(), mayDrop_.end(), name) != mayDrop_.end()) return;
    differences_ += "\n  \"" + name + "\" " + why;
  }

  const std::vector<std::string>& mayDrop_;
  std::map<std::string, const OperatorState*> unclaimed_;
  std::set<std::string> dropped_;
  std::string differences_;
};

}  // namespace

std::uint64_t shapeOf(const std::vector<Node*>& members) {
  std::string text;
  for (const Node* node : members) {
    text += quoted(*node);
    node->forEachOutputEdge([&](const Edge& edge) {
      text += std::to_string(edge.output) + inputName(*edge.to, edge.input) + ",";
    });
  }
  return hashKey(text);
}

std::set<std::string> compareWithJob(const std::vector<OperatorState>& saved,
                                     const std::vector<std::vector<Node*>>& groups,
                                     const std::vector<std::string>& mayDrop) {
  Comparison comparison(saved, mayDrop);
  for (const std::vector<Node*>& group : groups) comparison.add(group);
  return comparison.conclude();
}

Restoration takeRestoration(std::vector<OperatorState>& saved, const std::vector<Node*>& group,
                            const std::set<std::string>& dropped) {
  Restoration restoration;
  // With state dropped, what the stateless operators remember may not fit the rest.
  const bool whole = std::none_of(group.begin(), group.end(),
                                  [&](const Node* node) { return dropped.contains(node->name); });
  const std::uint64_t shape = shapeOf(group);
  for (const Node* node : group) {
    const auto state = std::find_if(saved.begin(), saved.end(),
                                    [&](const auto& each) { return each.name == node->name; });
    if (state == saved.end() || dropped.contains(node->name)) continue;
    NodeRecord record = recordOf(*state);
    // Numbered names shift when the graph changes. Such an operator learns its watermark, and that
    // its input has ended, from those upstream.
    if (state->description.empty() && (!whole || record.shape != shape)) continue;
    restoration.cut = std::max(restoration.cut, state->cut);
    restoration.entries[node] = {std::move(record), std::move(*state)};
    saved.erase(state);
  }
  return restoration;
}

std::string caveatOf(const Node& node) {
  std::string caveat = node.op().caveat();
  if (caveat.empty() && node.isSource() && node.stateHandlers().empty()) {
    return "it saves no position, so its tuples cannot be replayed";
  }
  return caveat;
}

}  // namespace weir::detail
