#include "runtime/region/plan.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>

#include "runtime/checks.h"
#include "runtime/topology.h"

namespace weir::detail {
namespace {

struct Extent {
  RegionOptions options;
  std::vector<const Node*> starts;
  std::set<const Node*> members;

  bool startsAt(const Node& node) const {
    return std::find(starts.begin(), starts.end(), &node) != starts.end();
  }
};

void spread(const Node& node, std::set<const Node*>& members) {
  if (!members.insert(&node).second) return;
  for (const Output& output : node.outputs) {
    for (const auto& edge : output.edges) {
      const Placement& next = edge->to->placement;
      if (!next.autonomous && !next.start) spread(*edge->to, members);
    }
  }
}

void checkOptions(const RegionOptions& options, const std::string& start, Problems& problems) {
  const std::string subject = start.empty() ? "the job" : "the region of \"" + start + '"';
  const auto checkPositive = [&](const std::string& name, Duration value) {
    if (value > Duration{}) return;
    problems.push_back({start, "the " + name + " of " + subject + " must be more than 0"});
  };
  if (options.trigger == RegionTrigger::Periodic) checkPositive("period", options.period);
  checkPositive("drainTimeout", options.drainTimeout);
  checkPositive("resetTimeout", options.resetTimeout);
  if (options.maxConsecutiveResetAttempts < 0) {
    problems.push_back(
        {start, "the maxConsecutiveResetAttempts of " + subject + " must be 0 or more"});
  }
}

void merge(Extent& into, Extent& other, const Node& shared, Problems& problems) {
  RegionOptions& options = into.options;
  if (options.trigger == RegionTrigger::OperatorDriven ||
      other.options.trigger == RegionTrigger::OperatorDriven) {
    problems.push_back(
        {shared.name,
         "the regions of " + quoted(*other.starts.front()) + " and " +
             quoted(*into.starts.front()) + " meet at " + quoted(shared) +
             ", but an operator-driven region has only one start: make both periodic"});
  }
  options.period = std::max(options.period, other.options.period);
  options.drainTimeout = std::max(options.drainTimeout, other.options.drainTimeout);
  options.resetTimeout = std::max(options.resetTimeout, other.options.resetTimeout);
  options.backoff = std::max(options.backoff, other.options.backoff);
  options.maxConsecutiveResetAttempts =
      std::max(options.maxConsecutiveResetAttempts, other.options.maxConsecutiveResetAttempts);
  into.starts.insert(into.starts.end(), other.starts.begin(), other.starts.end());
  into.members.merge(other.members);
}

std::vector<Extent> declaredExtents(const std::vector<Node*>& order, Problems& problems) {
  std::vector<Extent> extents;
  for (const Node* start : order) {
    if (!start->placement.start) continue;
    Extent extent{*start->placement.start, {start}};
    checkOptions(extent.options, start->name, problems);
    spread(*start, extent.members);
    for (auto other = extents.begin(); other != extents.end();) {
      const auto shared = std::find_if(order.begin(), order.end(), [&](const Node* node) {
        return extent.members.contains(node) && other->members.contains(node);
      });
      if (shared == order.end()) {
        ++other;
        continue;
      }
      merge(extent, *other, **shared, problems);
      other = extents.erase(other);
    }
    extents.push_back(std::move(extent));
  }
  return extents;
}

Extent wholeJob(const std::vector<Node*>& order, const RegionOptions& options) {
  Extent extent{options};
  for (const Node* node : order) {
    if (!node->isSource() || node->placement.autonomous) continue;
    extent.starts.push_back(node);
    spread(*node, extent.members);
  }
  return extent;
}

void checkRole(const Node& node, const Extent& extent, Problems& problems) {
  const RegionRole role = node.model().regionRole;
  if (role == RegionRole::None) {
    problems.push_back(
        {node.name, quoted(node) + " cannot be in a consistent region: make it autonomous"});
  } else if (role == RegionRole::Member && extent.startsAt(node)) {
    problems.push_back({node.name, quoted(node) + " cannot start a consistent region"});
  }
  if (extent.startsAt(node) && isOnLoop(node)) {
    problems.push_back(
        {node.name, quoted(node) + " starts a consistent region, so no loop may pass through it"});
  }
}

void checkInputs(const Node& node, const Extent& extent, Problems& problems) {
  const auto inside = [&](const Edge* edge) { return extent.members.contains(edge->from); };
  bool takesData = false;
  for (std::size_t port = 0; port < node.inputs.size(); ++port) {
    const std::vector<Edge*>& edges = node.inputs[port].edges;
    const auto within = std::find_if(edges.begin(), edges.end(), inside);
    if (within == edges.end()) continue;
    if (const auto without = std::find_if_not(edges.begin(), edges.end(), inside);
        without != edges.end()) {
      problems.push_back(
          {node.name, inputName(node, port) + " is fed by " + quoted(*(*within)->from) +
                          " in its consistent region and by " + quoted(*(*without)->from) +
                          " outside it: give each a port of its own, or put both in the region"});
    }
    if (node.model().inputs[port].control) continue;
    takesData = true;
    if (std::any_of(edges.begin(), edges.end(), [](const Edge* edge) { return edge->back; })) {
      problems.push_back(
          {node.name, "a loop in a consistent region must close at a control port, which " +
                          inputName(node, port) + " is not"});
    }
  }
  if (!takesData && !node.outputs.empty() && !extent.startsAt(node)) {
    problems.push_back(
        {node.name, quoted(node) +
                        " has outputs, but its consistent region reaches only its control ports: "
                        "make it autonomous"});
  }
}

}  // namespace

std::vector<RegionPlan> planRegions(const std::vector<Node*>& order,
                                    const std::optional<RegionOptions>& otherwise) {
  Problems problems;
  std::vector<Extent> extents = declaredExtents(order, problems);
  const bool declared = !extents.empty();
  if (!declared && otherwise) {
    checkOptions(*otherwise, "", problems);
    if (Extent all = wholeJob(order, *otherwise); !all.starts.empty()) extents.push_back(all);
  }

  std::vector<RegionPlan> plans;
  std::set<const Node*> members;
  for (const Extent& extent : extents) {
    members.insert(extent.members.begin(), extent.members.end());
    // Early cuts let a job get on even if it is always killed within its period.
    const Duration firstPeriod = extent.options.period / (declared ? 1 : 32);
    RegionPlan& plan = plans.emplace_back(RegionPlan{extent.options, std::max(firstPeriod, tick)});
    std::copy_if(order.begin(), order.end(), std::back_inserter(plan.members),
                 [&](const Node* node) { return extent.members.contains(node); });
    for (const Node* node : plan.members) {
      if (node->placement.autonomous) {
        problems.push_back(
            {node->name, quoted(*node) + " cannot both start a region and be autonomous"});
      }
      if (declared && node->placement.checkpointPeriod) {
        problems.push_back(
            {node->name, quoted(*node) +
                             " is saved with its consistent region: drop its checkpointEvery, or "
                             "make it autonomous"});
      }
      checkRole(*node, extent, problems);
      checkInputs(*node, extent, problems);
    }
  }
  checkFilesOfRegions(order, members, problems);
  throwIfAny(problems);
  return plans;
}

}  // namespace weir::detail
