#include "sql/plan/rename_columns.h"

namespace weir::sql {
namespace {

struct Renamer {
  const Renaming& renaming;

  void rename(ColumnId& column) const {
    if (const auto found = renaming.find(column); found != renaming.end()) column = found->second;
  }
  void rename(std::optional<ColumnId>& column) const {
    if (column) rename(*column);
  }
  void rename(ExpressionPtr& expression) const {
    expression = withReadsRenamed(expression, renaming);
  }
  void rename(Definition& definition) const { rename(definition.expression); }
  void rename(SortKey& key) const { rename(key.column); }
  void rename(AggregateCall& call) const { renameAll(call.argument, call.filter, call.order); }
  void rename(OverCall& each) const { rename(each.call); }
  template <class Part>
  void rename(std::vector<Part>& parts) const {
    for (Part& part : parts) rename(part);
  }
  void renameAll(auto&... parts) const { (rename(parts), ...); }

  void operator()(Scan& /*scan*/) const {}
  void operator()(Values& values) const { rename(values.rows); }
  void operator()(Project& project) const { rename(project.definitions); }
  void operator()(Filter& filter) const { rename(filter.condition); }
  void operator()(Watermark& /*watermark*/) const {}
  void operator()(ReadWatermark& /*read*/) const {}
  void operator()(Unnest& unnest) const { rename(unnest.collection); }
  void operator()(Windowing& windows) const { renameAll(windows.time, windows.partition); }
  void operator()(Aggregate& aggregate) const { renameAll(aggregate.keys, aggregate.calls); }
  void operator()(Over& over) const { renameAll(over.partition, over.order, over.calls); }
  void operator()(Top& top) const { renameAll(top.partition, top.order); }
  void operator()(Join& join) const { rename(join.conditions); }
  void operator()(Union& all) const { rename(all.sources); }
  void operator()(Match& /*match*/) const {}
};

}  // namespace

ExpressionPtr withReadsRenamed(const ExpressionPtr& expression, const Renaming& renaming) {
  return substitute(expression, [&](const Expression& column) {
    const auto found = renaming.find(column.column);
    return found != renaming.end() ? columnOf(found->second, column.type, column.span) : nullptr;
  });
}

Relation::Operation withReadsRenamed(Relation::Operation operation, const Renaming& renaming) {
  std::visit(Renamer{renaming}, operation);
  return operation;
}

}  // namespace weir::sql
