// Tables, their watermarks, and VALUES.

#include "sql/build/builder.h"
#include "sql/operators/times.h"
#include "weir/operators/detail/silence.h"

namespace weir::sql {
namespace {

const Scan& scanUnder(const Relation& relation) {
  return relation.inputs.empty() ? *relation.as<Scan>() : scanUnder(*relation.inputs[0]);
}

}  // namespace

void Builder::noteScans(const Relation& relation) {
  for (const RelationPtr& input : relation.inputs) noteScans(*input);
  const auto* scan = relation.as<Scan>();
  if (scan == nullptr) return;
  std::set<std::size_t>& places = scanned_[scan->source.get()];
  for (std::size_t i = 0; i < scan->columns.size(); ++i) {
    if (relation.used.contains(scan->columns[i])) places.insert(i);
  }
  const std::vector<std::size_t>& key = scan->source->table.primaryKey;
  if (scan->source->reader.mode == ChangeMode::Upserts) places.insert(key.begin(), key.end());
}

/// The rows of a table as its connector gives them, and any columns that its watermark needs.
Flow Builder::read(const Relation& relation) {
  if (const auto* project = relation.as<Project>()) {
    Flow flow = read(*relation.inputs[0]);
    for (const auto& [column, expression] : project->definitions) define(flow, column, expression);
    return flow;
  }
  const auto& [source, all] = *relation.as<Scan>();
  const StoredTable& table = source->table;
  Flow flow{.history = table.name, .isFinite = source->reader.isFinite && !options_.isEndless};
  const std::vector<std::size_t> places(scanned_.at(source.get()).begin(),
                                        scanned_.at(source.get()).end());
  for (std::size_t i = 0; i < all.size(); ++i)
    setOrigin(all[i], table.name + '.' + table.columns[i].name);
  for (const std::size_t place : places) flow.cells.push_back(all[place]);
  for (const std::size_t place : table.primaryKey)
    (flow.key ? *flow.key : flow.key.emplace()).insert(all[place]);
  if (source->timeColumn) flow.times[all[*source->timeColumn]] = {};
  flow.layout = &layoutOf(flow.cells, source->reader.mode != ChangeMode::AppendOnly);
  plan_.isFinite = plan_.isFinite && source->reader.isFinite;
  const auto add = [source = source, places, layouts = &layouts_, rows = flow.layout](
                       Graph& graph, const std::string&, std::span<const PortId>) {
    return source->reader.add(graph, *layouts, *rows, places);
  };
  const std::string detail =
      source->reader.description + ": " + (places.empty() ? "no columns" : namesOf(flow.cells));
  flow.step = append({table.name, detail, {}, Step::State::None, flow.changes(), add},
                     std::to_string(reinterpret_cast<std::uintptr_t>(source.get())));
  return flow;
}

Flow Builder::normalized(Flow flow, const Relation& relation) {
  if (scanUnder(relation).source->reader.mode != ChangeMode::Upserts) return flow;
  const ColumnIds keys = inOrder(*flow.key);
  calculate(flow, inOrder(setOf(flow.cells)));
  addKeyedStep(flow,
               {"normalize", "the row of each " + namesOf(keys), originsOf(flow.cells),
                keeping(flow, {}), flow.cells, true},
               [&](const RowLayout& rows) {
                 return defineNormalization(keyCellsOf(flow, keys), layouts_.rowTypes({&rows}));
               });
  flow.retractsLater = true;
  return flow;
}

Flow Builder::build(const Relation& relation, const Scan& /*scan*/) {
  return normalized(read(relation), relation);
}

Flow Builder::build(const Relation& relation, const Watermark& watermark) {
  Flow flow = read(*relation.inputs[0]);
  // All columns pass, so that each use of the table has the same step here.
  provide(flow, setOf(flow.cells) + relation.inputs[0]->used);
  const auto cellOf = [&](ColumnId column) {
    return TimeCell(*flow.layout, placeOf(flow, column), columns_.nameOf(column));
  };
  // Flink sends its watermarks only now and then, so its users' rows that tie are seldom late.
  const bool isTight = watermark.delay == Duration{} && (mode_ == Mode::Flink || watermark.claim);
  const Duration delay = watermark.delay == Duration{} && !isTight
                             ? grainOf(columns_.typeOf(watermark.time))
                             : watermark.delay;
  // The engine's watermark is a tick behind the greatest time less the lag.
  EventTimeOptions options{.lag = delay - tick, .idleTimeout = watermark.idleTimeout};
  if (mode_ == Mode::Flink) options.jumpLimit = std::nullopt;
  const std::optional<TimeCell> claim =
      watermark.claim ? std::optional(cellOf(*watermark.claim)) : std::nullopt;
  const auto words = [&](const auto& nameOf) {
    return nameOf(watermark.time) +
           (claim ? ", up to " + nameOf(*watermark.claim) : " less " + toString(delay));
  };
  Work work{.name = "watermark",
            .detail = words(byName()),
            .meaning = words(byOrigin()),
            .cells = flow.cells,
            .layout = flow.layout};
  addStep(flow, work, [&](const RowLayout& rows) -> AddOperator {
    return [=, &rows, time = cellOf(watermark.time)](Graph& graph, const std::string& name) {
      return graph.add<StampTime>(name, rows, time, claim ? std::nullopt : std::optional(options),
                                  claim);
    };
  });
  if (watermark.idleTimeout) {
    work.name = "silence";
    work.detail = "idle after " + toString(*watermark.idleTimeout);
    addStep(flow, work, [&](const RowLayout& rows) -> AddOperator {
      return [options, &rows](Graph& graph, const std::string& name) {
        return graph.add<WatchSilence<AnyRow>>(name, options, &rows.tupleType());
      };
    });
  }
  flow.times[watermark.time] = {.isCurrent = true, .isTight = isTight, .isDeclared = true};
  return normalized(flow, relation);
}

Flow Builder::build(const Relation& relation, const ReadWatermark& read) {
  Flow flow = build(*relation.inputs[0]);
  if (flow.changes() || !flow.times.contains(read.time) || flow.times[read.time].isProcessing)
    throw Mistake(relation.span,
                  "CURRENT_WATERMARK takes the event time of rows that do not change");
  useTime(flow, read.time, relation.used, relation.span, "CURRENT_WATERMARK");
  provide(flow, relation.used);
  setOrigin(read.result, "CURRENT_WATERMARK(" + originOf(read.time) + ')');
  Work work{.name = "current watermark", .cells = flow.cells};
  work.cells.push_back(read.result);
  addStep(flow, work, [input = flow.layout](const RowLayout& output) -> AddOperator {
    return [input, &output](Graph& graph, const std::string& name) {
      return graph.add<AddWatermark>(name, *input, output);
    };
  });
  return flow;
}

Flow Builder::build(const Relation& /*relation*/, const Values& values) {
  std::string text;
  for (const Expressions& row : values.rows) {
    for (const ExpressionPtr& cell : row) text += canonicalText(*cell, byOrigin()) + ',';
    text += ';';
  }
  const std::string name = "VALUES#" + std::to_string(detail::hashLongText(text));
  for (std::size_t i = 0; i < values.columns.size(); ++i)
    setOrigin(values.columns[i], name + '.' + std::to_string(i + 1));
  Flow flow{.layout = &layoutOf(values.columns, false), .cells = values.columns, .history = name};
  const auto add = [rows = flow.layout, all = values.rows, name](
                       Graph& graph, const std::string& own, std::span<const PortId>) -> PortId {
    const auto source = graph.add<ValuesSource>(own, *rows, all);
    graph.define(source, name);
    return source.out();
  };
  flow.step =
      append({"values",
              std::to_string(values.rows.size()) + (values.rows.size() == 1 ? " row" : " rows"),
              {},
              {},
              false,
              add},
             text + originsOf(flow.cells));
  return flow;
}

}  // namespace weir::sql
