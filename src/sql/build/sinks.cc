// From a query's rows to its sink.

#include <algorithm>

#include "sql/build/builder.h"
#include "sql/operators/results.h"
#include "sql/plan/rewrites.h"
#include "weir/operators/relational/rows_by_key.h"

namespace weir::sql {

void Builder::write(const Target& target, const Relation& relation, bool isAlone) {
  mode_ = target.mode;
  zone_ = target.zone;
  Flow flow = build(relation);
  const TableWriter& writer = target.writer ? *target.writer : options_.result;
  const ColumnIds cells = target.query.ids();
  plan_.meaning += originsOf(cells) + " of " + flow.history + ';';
  const auto copying = [](const RowLayout& output) {
    return [&output](void* result, const void* tuple, UpsertKind /*kind*/) {
      std::copy_n(cellsOf(tuple), output.size(), cellsOf(result));
    };
  };
  const bool givesTable = flow.changes() && isWhole(flow), withholds = flow.withholds && isAlone;
  if (givesTable && !withholds) {
    // It comes before the last columns are computed, so that they can be edited and keep the state.
    const std::vector<Calculation::Step> pending = flow.pending;
    addKeyedStep(flow,
                 {"final table", "", originsOf(flow.cells), Step::State::UntilEnd, flow.cells},
                 [&](const RowLayout& output) {
                   return defineFinalTable({{}, layouts_.rowTypes({flow.layout}), copying(output)});
                 });
    flow.pending = pending;
  }
  plan_.waitsForEnd = plan_.waitsForEnd || givesTable;
  const bool changes = flow.changes() && !givesTable;
  if (changes && writer.mode == ChangeMode::AppendOnly) {
    throw Mistake(target.span,
                  "the query takes rows back, and " +
                      (target.writer ? quote(target.table) : "its consumer") + " can only add rows",
                  "aggregate by window_start and window_end, or write to a table that has a "
                  "PRIMARY KEY or takes changes, as upsert-kafka does");
  }
  const bool upserts = changes && writer.mode == ChangeMode::Upserts;
  // An operator's update stays with its key, but that of a table may not.
  const bool hasKey =
      flow.key == setOf(target.primaryKey) && plan_.steps[flow.step].state != Step::State::None;
  if (upserts && !hasKey) {
    calculate(flow, inOrder(setOf(cells)));
    addKeyedStep(
        flow,
        {"upserts", "by " + namesOf(target.primaryKey),
         originsOf(target.primaryKey) + ": " + originsOf(flow.cells),
         keeping(flow, ttlOf(relation, flow)), flow.cells, true},
        [&](const RowLayout& rows) {
          return defineUpserts({keyCellsOf(flow, target.primaryKey).selector(),
                                layouts_.rowTypes({&rows}), copying(rows), ttlOf(relation, flow)});
        });
  }
  std::vector<std::string> names;
  ResultRecipe recipe;
  for (const NamedColumn& column : target.query.columns) {
    // A printed change has its kind under this name.
    names.push_back(changes && !target.writer && column.name == "op" ? "op0" : column.name);
    recipe.columns[column.name] = originOf(column.id);
  }
  for (const auto& [expression, column] : flow.pending) {
    if (!column) recipe.conditions.insert(canonicalText(*expression, byOrigin()));
  }
  using enum Calculate::Changes;
  calculate(flow, cells, &layouts_.of(names, target.types, changes),
            upserts          ? AsUpserts
            : changes        ? Mend
            : flow.changes() ? AskForFinalTable
                             : Pass);

  const bool stops = flow.isLimited && isAlone && options_.stopsAtLimit;
  const auto add = [write = writer.add, layouts = &layouts_, rows = flow.layout, stops, recipe,
                    guards = changes && !upserts](Graph& graph, const std::string& name,
                                                  std::span<const PortId> from) {
    write(graph, *layouts, *rows, from[0]);
    if (guards)
      graph.connectPorts(from[0],
                         graph.add<GuardRetractions>(name + "-changes", *rows, recipe).in());
    if (stops) graph.connectPorts(from[0], graph.add<StopAtEnd>("stop", *rows).in());
    return PortId();
  };
  append({target.writer ? target.table : "result", writer.description, {flow.step}, {}, false, add},
         "sink " + std::to_string(plan_.steps.size()));
}

Plan makePlan(JobTables& tables, std::span<const Target> targets, const PlanOptions& options) {
  Plan plan{.layouts = std::make_shared<Layouts>()};
  Builder builder(tables, options, plan);
  std::vector<RelationPtr> relations;
  for (const Target& target : targets) {
    // A table has one watermark for all that read it.
    relations.push_back(pruneColumns(pushFilters(fuseWindows(findTops(target.query.relation))),
                                     setOf(target.query.ids()), targets.size() > 1));
    builder.noteScans(*relations.back());
  }
  for (std::size_t i = 0; i < targets.size(); ++i)
    builder.write(targets[i], *relations[i], targets.size() == 1);
  return plan;
}

}  // namespace weir::sql
