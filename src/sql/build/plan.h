#pragma once

// The operators of a job, before they are in a graph.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sql/bind/binder.h"
#include "weir/runtime/graph.h"

namespace weir::sql {

/// One operator, or a source with its stages. It has one output at most.
struct Step {
  /// What it keeps.
  enum class State : std::uint8_t { None, Fixed, Bounded, UntilExpiry, UntilEnd, ForEver };

  std::string name;
  /// What it does, for people.
  std::string detail;
  /// Earlier steps.
  std::vector<std::size_t> inputs;
  State state = State::None;
  /// Its rows are changes.
  bool changes = false;
  /// Adds it under its name, and connects it. Returns its output.
  std::function<PortId(Graph& graph, const std::string& name, std::span<const PortId> inputs)> add;

  /// What it keeps, in words. Empty if nothing.
  std::string describeState() const;
};

struct PlanOptions {
  /// For a target that has no writer of its own.
  TableWriter result;
  /// No input counts as finite.
  bool isEndless = false;
  /// A LIMIT on the one result may stop the whole job.
  bool stopsAtLimit = false;
};

struct Plan {
  /// A line or two for each step, in order.
  std::string explain() const;
  void addTo(Graph& graph) const;

  std::vector<Step> steps;
  /// One spelling of what its results are.
  std::string meaning;
  /// All its inputs end.
  bool isFinite = true;
  /// It gives a result only once they have.
  bool waitsForEnd = false;
  /// The steps point into these.
  std::shared_ptr<Layouts> layouts;
};

/// Rewrites the targets' queries, and chooses their operators. Throws `Mistake` for a query that
/// breaks a rule of streams. It touches no file.
Plan makePlan(JobTables& tables, std::span<const Target> targets, const PlanOptions& options);

}  // namespace weir::sql
