#include "runtime/region/matching.h"

#include <algorithm>
#include <utility>

#include "core/descriptions.h"
#include "runtime/checks.h"
#include "weir/core/key.h"

namespace weir::detail {
namespace {

std::vector<std::string> clausesOf(const std::string& description) {
  std::vector<std::string> clauses;
  for (std::size_t begin = 0; begin < description.size();) {
    const std::size_t end = std::min(description.find("; ", begin), description.size());
    clauses.push_back(description.substr(begin, end - begin));
    begin = end + 2;
  }
  return clauses;
}

/// Leaves out the clauses that the two descriptions share, if they have as many.
std::string changeBetween(const std::string& before, const std::string& now) {
  const std::vector<std::string> was = clausesOf(before), is = clausesOf(now);
  if (was.size() != is.size()) {
    return "\n    before: " + before + "\n    now:    " + (now.empty() ? "no state" : now);
  }
  std::string text;
  for (std::size_t i = 0; i < was.size(); ++i) {
    if (was[i] != is[i]) text += "\n    before: " + was[i] + "\n    now:    " + is[i];
  }
  return text;
}

bool hadEnded(const OperatorState& state) {
  const NodeRecord record = recordOf(state);
  return std::ranges::all_of(record.inputs, &PortRecord::closed) &&
         std::ranges::all_of(record.outputs, &PortRecord::closed);
}

class Comparison {
 public:
  Comparison(const StoreContents& saved, const std::vector<std::string>& mayDrop)
      : mayDrop_(mayDrop), finished_(saved.finished) {
    for (const OperatorState& state : saved.operators) unclaimed_[state.name] = &state;
  }

  void add(const std::vector<Node*>& group) {
    std::vector<const Node*> added;
    std::set<const Node*> holdsTuples;
    const OperatorState* first = nullptr;
    for (const Node* node : group) {
      const auto claimed = unclaimed_.extract(node->name);
      const OperatorState* state = claimed ? claimed.mapped() : nullptr;
      const std::string description = node->state.describe();
      if (state != nullptr && !state->description.empty()) holdsTuples.insert(node);
      if (state != nullptr && node->op().forgetsAtResume() && !finished_ && !hadEnded(*state)) {
        drop(node->name, "cannot go on where it was: " + node->op().caveat());
      } else if (state == nullptr || state->description.empty()) {
        // An operator that had no state may gain variables.
        if (!description.empty() && (state == nullptr || !node->state.accepts({})))
          added.push_back(node);
      } else if (!node->state.accepts(state->description)) {
        const std::string reason = compareDescriptions(state->description, description).reason;
        drop(node->name, "has changed" + (reason.empty() ? "" : ": " + reason) +
                             changeBetween(state->description, description));
      } else if (first == nullptr) {
        first = state;
      } else if (state->cut != first->cut || recordOf(*state).shape != recordOf(*first).shape) {
        drop(node->name, "was not saved at the same cut as \"" + first->name +
                             "\", which is now in its region");
      }
    }
    // A region may not have had its first cut yet, though another has.
    const bool hadCut = first != nullptr || (finished_ && group.front()->member != nullptr);
    for (const Node* node : added) {
      if (hadCut) drop(node->name, "is new, and has no saved state: " + node->state.describe());
    }
    // With state dropped, what the stateless operators remember may not fit the rest.
    const auto isDropped = [&](const Node* node) { return dropped_.contains(node->name); };
    if (std::none_of(group.begin(), group.end(), isDropped)) return;
    for (const Node* node : group) {
      if (node->state.describe().empty() && !holdsTuples.contains(node))
        dropped_.insert(node->name);
    }
  }

  std::set<std::string> conclude() {
    for (const auto& [name, state] : unclaimed_) {
      if (state->description.empty()) {
        dropped_.insert(name);
      } else {
        drop(name, "is gone, or no longer saved: " + state->description);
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
  const bool finished_;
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

std::set<std::string> compareWithJob(const StoreContents& saved,
                                     const std::vector<std::vector<Node*>>& groups,
                                     const std::vector<std::string>& mayDrop) {
  Comparison comparison(saved, mayDrop);
  for (const std::vector<Node*>& group : groups) comparison.add(group);
  return comparison.conclude();
}

Restoration takeRestoration(std::vector<OperatorState>& saved, const std::vector<Node*>& group,
                            const std::set<std::string>& dropped) {
  Restoration restoration;
  const std::uint64_t shape = shapeOf(group);
  for (const Node* node : group) {
    const auto state = std::find_if(saved.begin(), saved.end(),
                                    [&](const auto& each) { return each.name == node->name; });
    if (state == saved.end() || dropped.contains(node->name)) continue;
    NodeRecord record = recordOf(*state);
    // Numbered names shift when the graph changes. Such an operator learns its watermark, and that
    // its input has ended, from those upstream.
    if (state->description.empty() && record.shape != shape) continue;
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
