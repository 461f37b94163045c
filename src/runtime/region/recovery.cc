#include "runtime/region/recovery.h"
#include "core/descriptions.h"

#include <algorithm>
#include <utility>

#include "runtime/checks.h"
#include "runtime/execution.h"

namespace weir::detail {
namespace {

void refuseUnread(const std::string& input) {
  if (input.empty()) return;
  throw StateError("cannot read " + input +
                   ": an earlier run came to the end of the input, and so finished the job and "
                   "closed its windows; start fresh, and run with untilCaughtUp to leave the job "
                   "open for input that comes later");
}

void refuseOtherValues(const Node& node, const NodeRecord& saved) {
  if (node.state.hasValuesOf(saved)) return;
  throw StateError(
      "cannot use its submission values: an earlier run finished the job with others, or with "
      "another query; give those again, or start anew with --fresh");
}

}  // namespace

Recovery::Recovery(Execution& execution, const std::vector<Node*>& order,
                   const std::vector<RegionPlan>& plans, const RunOptions& options)
    : execution_(execution), order_(order), archive_(execution, options) {
  std::vector<std::vector<Node*>> groups;
  groups.reserve(plans.size());
  for (const RegionPlan& plan : plans) {
    groups.push_back(regions_.emplace_back(plan, groups.size(), execution, archive_).nodes());
  }
  for (Node* node : order) {
    if (node->member != nullptr || !node->placement.checkpointPeriod) continue;
    loners_.push_back({node});
    groups.push_back({node});
  }
  found_ = archive_.open(groups, options);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (found_.restorations[i].cut == 0) continue;
    resumed_ = true;
    for (Node* node : groups[i]) {
      if (node->member != nullptr) node->member->expectRestoration(found_.restorations[i].cut);
      // A window's clock starts in `allPortsReady`, and never goes back.
      if (const auto* saved = found_.restorations[i].find(*node))
        node->state.restoreRunningTime(saved->record);
    }
  }
}

bool Recovery::resumes(const Node& node) const {
  return std::ranges::any_of(found_.restorations,
                             [&](const Restoration& each) { return each.find(node) != nullptr; });
}

void Recovery::warnOfGaps() const {
  for (const std::string& name : found_.droppedState) {
    execution_.warn(name + ": its saved state is dropped");
  }
  for (const Restoration& restoration : found_.restorations) {
    for (const auto& [node, saved] : restoration.entries) {
      const std::string& warning = node->notes.warningOfUndefinedState;
      if (!warning.empty() && saved.state.description.find(definitionLead) == std::string::npos)
        execution_.warn(warning);
    }
  }
  constexpr std::size_t namedMax = 3;
  std::string outside;
  std::size_t count = 0;
  for (const Node* node : order_) {
    if (node->member != nullptr) {
      const std::string caveat = caveatOf(*node);
      if (!caveat.empty()) execution_.warn(node->name + ": not exactly once: " + caveat);
      node->forEachInputEdge([&](const Edge& edge) {
        if (edge.consistent) return;
        execution_.warn(node->name + ": not exactly once: its input from " + quoted(*edge.from) +
                        ", outside its region, is not replayed");
      });
    } else if (isDurable() && (node->outputs.empty() || !node->state.describe().empty())) {
      if (++count <= namedMax) outside += (count > 1 ? ", " : "") + node->name;
    }
  }
  if (count == 0) return;
  if (count > namedMax) outside += " and " + std::to_string(count - namedMax) + " more";
  execution_.warn(outside + ": not exactly once: " + (count > 1 ? "they are" : "it is") +
                  " in no consistent region");
}

/// Runs an operator's part in resuming. A refusal reaches the caller of `run` as a `StateError`.
template <class Action>
void Recovery::resume(const Node& node, const Action& action) const {
  const bool succeeded = execution_.attempt(node.name, [&] {
    try {
      action();
    } catch (const StateError& error) {
      const std::string older =
          found_.damage.empty() ? "" : found_.damage + "; and from the checkpoint before it, ";
      const std::string why = error.what();
      const std::string verb = why.starts_with("cannot ") ? " " : " cannot resume: ";
      execution_.fail(std::make_exception_ptr(StateError(older + quoted(node) + verb + why)));
      throw Stopped{};
    }
  });
  if (!succeeded) throw Stopped{};
}

void Recovery::checkInput() {
  for (const Region& region : regions_) {
    const Restoration& restoration = found_.restorations[region.index()];
    for (Node* node : region.nodes()) {
      const OperatorModel& model = node->model();
      if (node->isSource() && (!model.files.empty() || model.inputKind != InputKind::Live)) {
        node->allPortsReady();
        resume(*node, [&] {
          node->member->restore(restoration);
          refuseUnread(node->op().unreadInput());
        });
      }
      if (const Restoration::Entry* saved = restoration.find(*node)) {
        resume(*node, [&] { refuseOtherValues(*node, saved->record); });
        node->state.restoreCounts(saved->record);
      }
    }
  }
}

void Recovery::checkRollBack() const {
  if (found_.damage.empty()) return;
  for (const Node* node : order_) {
    resume(*node, [&] {
      if (!node->op().canRollBack()) throw StateError("it might repeat or lose published output");
    });
  }
  execution_.warn(found_.damage + "; the job resumes from the checkpoint before it");
}

void Recovery::start() {
  const std::vector<Restoration> restorations = std::move(found_.restorations);
  for (const Region& region : regions_) {
    for (const Node* node : region.nodes()) {
      node->member->noteInitialState();
      resume(*node, [&] { node->member->restore(restorations[region.index()]); });
    }
  }
  for (std::size_t i = 0; i < loners_.size(); ++i) {
    Loner& loner = loners_[i];
    const Restoration& restoration = restorations[regions_.size() + i];
    if (const Restoration::Entry* saved = restoration.find(*loner.node)) {
      resume(*loner.node, [&] { loner.node->state.resetHandlers(saved->state); });
    }
    loner.cut = restoration.cut;
    loner.due = saturatingAdd(execution_.clock().now(), *loner.node->placement.checkpointPeriod);
  }
  checkRollBack();
  for (Region& region : regions_) region.start(restorations[region.index()].cut);
}

void Recovery::save(Loner& loner) {
  loner.due = maxTime;
  loner.saving = true;
  loner.saveAgain = false;
  const auto done = [this, &loner] {
    loner.saving = false;
    if (loner.saveAgain) return save(loner);
    if (stopping_) return;
    loner.due = saturatingAdd(execution_.clock().now(), *loner.node->placement.checkpointPeriod);
  };
  loner.node->lane->mailbox().post([this, node = loner.node, cut = ++loner.cut, done] {
    NodeRecord record{.shape = shapeOf({node})};
    auto snapshot = std::make_shared<Snapshot>(node->state.snapshot(record, cut));
    execution_.firstLane().mailbox().post([this, snapshot, done] {
      std::vector<Snapshot> snapshots;
      snapshots.push_back(std::move(*snapshot));
      archive_.commit(std::move(snapshots), done);
    });
  });
}

void Recovery::poll() {
  const Timestamp now = execution_.clock().now();
  for (Region& region : regions_) region.poll(now);
  for (Loner& loner : loners_) {
    if (now >= loner.due) save(loner);
  }
  if (readyToStop()) execution_.stopNow();
}

bool Recovery::readyToStop() const {
  return stopping_ &&
         std::all_of(regions_.begin(), regions_.end(),
                     [](const Region& region) { return region.atRest(); }) &&
         std::none_of(loners_.begin(), loners_.end(),
                      [](const Loner& loner) { return loner.saving; });
}

Timestamp Recovery::nextTime() const {
  if (readyToStop()) return minTime;
  Timestamp next = maxTime;
  for (const Region& region : regions_) next = std::min(next, region.nextTime());
  for (const Loner& loner : loners_) next = std::min(next, loner.due);
  return next;
}

bool Recovery::finish() {
  if (execution_.stopAsked()) return false;
  bool finished = true;
  for (Region& region : regions_) finished = region.finish() && finished;
  if (!finished || !isDurable() || loners_.empty() || !execution_.leavesStreamsOpen())
    return finished;
  // The operators that are saved on their own have a last checkpoint only at a stop.
  execution_.stopAtCut();
  return false;
}

void Recovery::stop() {
  stopping_ = true;
  for (Region& region : regions_) region.stop();
  for (Loner& loner : loners_) {
    loner.saveAgain = true;
    if (!loner.saving) save(loner);
  }
}

void Recovery::abandon() {
  for (const Node* node : order_) {
    if (node->member != nullptr) node->member->gate().abandon();
  }
}

void Recovery::describe(Report& report) const {
  report.resumed = resumed_ && !alreadyFinished();
  report.alreadyFinished = alreadyFinished();
  for (const Region& region : regions_) {
    report.cuts += region.status().cuts;
    report.resets += region.status().resets;
  }
}

void Recovery::describe(JobStatus& status) const {
  for (const Region& region : regions_) status.regions.push_back(region.status());
}

}  // namespace weir::detail
