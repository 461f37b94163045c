#include <algorithm>

#include "sql/plan/rewrites.h"

namespace weir::sql {
namespace {

bool readsBounds(const ColumnSet& columns, const Windowing& windows) {
  return columns.contains(windows.start) || columns.contains(windows.end) ||
         columns.contains(windows.last);
}

/// The relation without its `Windowing`, if the steps above that take rows one by one and do not
/// look at their windows. Otherwise null. As in Flink, a row that they drop then holds no session
/// open.
RelationPtr withoutWindows(const Relation& relation, std::optional<Windowing>& windows) {
  if (const auto* found = relation.as<Windowing>()) {
    windows = *found;
    return relation.inputs[0];
  }
  if (relation.as<Project>() == nullptr && relation.as<Filter>() == nullptr &&
      relation.as<Unnest>() == nullptr)
    return nullptr;
  const RelationPtr input = withoutWindows(*relation.inputs[0], windows);
  if (!input || readsBounds(readsOf(relation), *windows)) return nullptr;
  return withInputs(relation, {input});
}

void checkMultiple(const Windowing& windows) {
  if (windows.kind != Windowing::Kind::Hop || windows.isInGroupBy ||
      windows.size % windows.slide == Duration{})
    return;
  throw Mistake(windows.span, "to be aggregated, the size of HOP must be a multiple of its slide",
                "choose such a size, or write GROUP BY HOP(time, slide, size)");
}

}  // namespace

RelationPtr fuseWindows(const RelationPtr& relation) {
  RelationPtr whole = rewriteInputs(*relation, fuseWindows);
  const auto* aggregate = whole->as<Aggregate>();
  if (aggregate == nullptr) return whole;
  Aggregate fused = *aggregate;
  const RelationPtr input = withoutWindows(*whole->inputs[0], fused.windows);
  if (!input) return whole;
  const Windowing& windows = *fused.windows;
  if (std::erase(fused.keys, windows.start) == 0 || std::erase(fused.keys, windows.end) == 0)
    return whole;
  std::erase(fused.keys, windows.last);
  checkMultiple(windows);
  for (const AggregateCall& call : fused.calls) {
    const ColumnIds reads = call.reads();
    if (readsBounds({reads.begin(), reads.end()}, windows)) return whole;
  }
  if (windows.kind == Windowing::Kind::Session && !windows.isInGroupBy &&
      ColumnSet(fused.keys.begin(), fused.keys.end()) !=
          ColumnSet(windows.partition.begin(), windows.partition.end()))
    return whole;
  return makeRelation({fused, {input}, whole->span, whole->ttl});
}

}  // namespace weir::sql
