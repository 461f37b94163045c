#include <algorithm>
#include <ranges>

#include "sql/plan/rewrites.h"

namespace weir::sql {
namespace {

/// Drops the parts of an operation that give none of the `used` columns. False if nothing is left
/// for it to do.
bool dropUnused(Relation::Operation& operation, ColumnSet used, bool keepsTime) {
  if (auto* project = std::get_if<Project>(&operation)) {
    std::vector<Definition> kept;
    for (const Definition& each : project->definitions | std::views::reverse) {
      if (!used.contains(each.column)) continue;
      used.merge(readsOf(*each.expression));
      kept.push_back(each);
    }
    project->definitions.assign(kept.rbegin(), kept.rend());
    return !kept.empty();
  }
  if (auto* over = std::get_if<Over>(&operation)) {
    std::erase_if(over->calls,
                  [&](const OverCall& each) { return !used.contains(each.call.result); });
    return !over->calls.empty();
  }
  if (auto* aggregate = std::get_if<Aggregate>(&operation))
    std::erase_if(aggregate->calls,
                  [&](const AggregateCall& call) { return !used.contains(call.result); });
  if (auto* top = std::get_if<Top>(&operation);
      top != nullptr && top->rank && !used.contains(*top->rank))
    top->rank.reset();
  if (auto* all = std::get_if<Union>(&operation)) {
    for (auto i = std::ssize(all->columns); i-- > 0;) {
      if (used.contains(all->columns[i])) continue;
      all->columns.erase(all->columns.begin() + i);
      for (ColumnIds& source : all->sources) source.erase(source.begin() + i);
    }
  }
  return keepsTime || !std::holds_alternative<Watermark>(operation);
}

/// Whether it may wait for event time, or merge by it.
bool heedsTime(const Relation& relation) {
  const auto* aggregate = relation.as<Aggregate>();
  if (aggregate != nullptr && !aggregate->windows && !relation.ttl) return false;
  return relation.as<Project>() == nullptr && relation.as<Filter>() == nullptr &&
         relation.as<Unnest>() == nullptr;
}

}  // namespace

RelationPtr pruneColumns(const RelationPtr& relation, const ColumnSet& used, bool keepsTime) {
  Relation pruned{relation->operation, {}, relation->span, relation->ttl};
  if (!dropUnused(pruned.operation, used, keepsTime))
    return pruneColumns(relation->inputs[0], used, keepsTime);
  ColumnSet needed = readsOf(pruned);
  needed.insert(used.begin(), used.end());
  for (const RelationPtr& input : relation->inputs) {
    ColumnSet own = columnsOf(*input);
    std::erase_if(own, [&](ColumnId column) { return !needed.contains(column); });
    pruned.inputs.push_back(pruneColumns(input, own, keepsTime || heedsTime(pruned)));
  }
  pruned.used = used;
  return makeRelation(std::move(pruned));
}

}  // namespace weir::sql
