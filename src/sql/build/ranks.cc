// Top-N, deduplication, ORDER BY and LIMIT.

#include <algorithm>

#include "sql/build/builder.h"
#include "sql/functions/functions.h"
#include "weir/operators/relational/rows_by_key.h"
#include "weir/operators/relational/top_n.h"

namespace weir::sql {
namespace {

auto copying(std::size_t cells) {
  return [cells](void* result, const void* tuple, UpsertKind /*kind*/) {
    std::copy_n(cellsOf(tuple), cells, cellsOf(result));
  };
}

ExpressionPtr bigint(std::int64_t number) {
  return constantOf(Value::ofInteger(number), Type::BigInt);
}

}  // namespace

Flow Builder::build(const Relation& relation, const Top& top) {
  Flow flow = build(*relation.inputs[0]);
  const ColumnSet used = relation.inputs[0]->used, keys = setOf(top.partition);
  const bool isByTime =
      !top.order.empty() && flow.times.contains(top.order[0].column) && !flow.changes();
  if (top.count && *top.count <= top.skip &&
      (!top.isClause || flow.changes() || !top.order.empty())) {
    keep(flow, constantOf(Value::ofBoolean(false), Type::Boolean));
    return flow;
  }
  if (top.isClause && !flow.changes() &&
      (top.order.empty() || (isByTime && !top.order[0].descends && !top.count && !isWhole(flow)))) {
    if (!top.order.empty()) sortByTime(flow, top, used, relation.span);
    if (!top.count && top.skip == 0) return flow;
    provide(flow, relation.used);
    const std::int64_t count = top.count.value_or(INT64_MAX / 2) - top.skip;
    const std::string words =
        (top.count ? std::to_string(count) : "all") + " rows after " + std::to_string(top.skip);
    addStep(flow, {"limit", words, words, Step::State::Fixed, flow.cells, {}, flow.layout},
            [&](const RowLayout& rows) -> AddOperator {
              return [&rows, skip = top.skip, count](Graph& graph, const std::string& name) {
                return graph.add<LimitRows>(name, rows, skip, count);
              };
            });
    flow.isLimited = flow.isLimited || top.count;
    flow.isFinite = flow.isFinite || (top.count && !options_.isEndless);
  } else if (!top.count && !isWhole(flow)) {
    throw Mistake(relation.span,
                  "a stream can be sorted only by a time attribute, ascending, since a later row "
                  "could belong before any other",
                  mode_ == Mode::Automatic || !flow.isFinite
                      ? "add LIMIT, to keep the first rows up to date"
                      : "add LIMIT, or run it with --mode automatic");
  } else if (!flow.changes() && flow.chooseWindows(keys)) {
    useWindowTime(flow, used);
    const std::vector<WindowColumns> windows = flow.allWindows();
    rank(flow, top, used, {}, std::chrono::milliseconds(1));
    noteWindowResults(flow, windows);
  } else if (isByTime && top.order.size() == 1 && top.count == 1 &&
             !(top.isClause && isWhole(flow))) {
    deduplicate(flow, top, relation.used + keys, relation);
  } else {
    rank(flow, top, used, top.partition.empty() ? std::nullopt : ttlOf(relation, flow), {});
    flow.loseTimes(
        "the rows of a top change at any time, unless it is partitioned by window_start and "
        "window_end");
    flow.key = top.count == 1 ? std::optional(keys) : std::nullopt;
    flow.withholds = top.partition.empty() || !ttlOf(relation, flow);
  }
  return flow;
}

void Builder::deduplicate(Flow& flow, const Top& top, const ColumnSet& used,
                          const Relation& relation) {
  const ColumnId time = top.order[0].column;
  const ColumnIds keys = inOrder(setOf(top.partition));
  const bool byTime = !flow.times.at(time).isProcessing;
  if (byTime) useTime(flow, time, used, relation.span, "deduplication");
  const Step::State state =
      keys.empty() ? Step::State::Fixed : keeping(flow, ttlOf(relation, flow));
  if (top.order[0].descends) {
    keepLast(flow, keys, used, byTime, ttlOf(relation, flow), state);
  } else {
    calculate(flow, cellsFor(flow, used));
    addKeyedStep(
        flow,
        {"first", "the first row" + (keys.empty() ? "" : " of each " + namesOf(keys)),
         originsOf(keys) + " by " + originOf(time), state, flow.cells},
        [&](const RowLayout& rows) {
          return defineFirst(
              {keyCellsOf(flow, keys).selector(), {}, copying(rows.size()), ttlOf(relation, flow)},
              byTime ? RowOrder::ByEventTime : RowOrder::ByArrival);
        });
  }
  if (byTime || flow.changes())
    flow.loseTimes("deduplication keeps only the time that it is ordered by", time);
  flow.key = setOf(keys);
  if (top.rank) define(flow, *top.rank, bigint(1));
}

void Builder::keepLast(Flow& flow, const ColumnIds& keys, const ColumnSet& used, bool byTime,
                       const std::optional<Duration>& ttl, Step::State state) {
  calculate(flow, cellsFor(flow, used));
  addKeyedStep(flow,
               {"last", "the last row" + (keys.empty() ? "" : " of each " + namesOf(keys)),
                originsOf(keys) + (byTime ? " by time: " : ": ") + originsOf(flow.cells), state,
                flow.cells, true},
               [&](const RowLayout& rows) {
                 return defineLast({keyCellsOf(flow, keys).selector(), layouts_.rowTypes({&rows}),
                                    copying(rows.size()), ttl},
                                   byTime ? RowOrder::ByEventTime : RowOrder::ByArrival);
               });
  flow.retractsLater = true;
  flow.withholds = !ttl;
}

void Builder::sortByTime(Flow& flow, const Top& top, const ColumnSet& used, const Span& span) {
  const ColumnId time = top.order[0].column;
  if (flow.times.at(time).isProcessing && top.order.size() == 1) return;
  useTime(flow, time, used, span, "ORDER BY");
  if (top.order.size() > 1) {
    // Rows that tie in time are all in one window, and are ranked there.
    rank(flow, {.order = top.order}, used, {}, std::chrono::milliseconds(1));
    if (grainOf(columns_.typeOf(time)) != std::chrono::milliseconds(1))
      flow.times[time] = {.behind = std::chrono::milliseconds(1)};
  } else {
    calculate(flow, cellsFor(flow, used));
    addKeyedStep(
        flow,
        {"sort", "by " + columns_.nameOf(time), originOf(time) + ": " + originsOf(flow.cells),
         Step::State::Bounded, flow.cells},
        [](const RowLayout& rows) { return defineTimeSort({.make = copying(rows.size())}); });
  }
  flow.loseTimes("a sort keeps only the time that it is ordered by", time);
}

void Builder::rank(Flow& flow, const Top& top, const ColumnSet& used, std::optional<Duration> ttl,
                   std::optional<Duration> window) {
  calculate(flow, cellsFor(flow, used));
  const ColumnIds keys = inOrder(setOf(top.partition));
  const std::optional<ColumnId> place = top.rank ? top.rank
                                        : top.skip > 0
                                            ? std::optional(columns_.add("rank", Type::BigInt))
                                            : std::nullopt;
  const auto words = [&](const std::string& partition, const auto& nameOf) {
    return (top.count ? "the first " + std::to_string(*top.count) : "all rows") +
           (keys.empty() ? "" : " of each " + partition) +
           (top.order.empty() ? "" : " by " + textOf(top.order, nameOf));
  };
  Work work{top.count ? "top" : "sort",
            words(namesOf(keys), byName()),
            words(originsOf(keys), byOrigin()),
            keeping(flow, ttl),
            flow.cells,
            !window};
  if (window) work.state = Step::State::Bounded;
  if (!window && keys.empty() && top.count && !flow.changes()) work.state = Step::State::Fixed;
  if (place) {
    setOrigin(*place, "ROW_NUMBER() " + work.meaning);
    work.cells.push_back(*place);
  }
  work.meaning += ": " + originsOf(flow.cells);
  const auto make = [cells = flow.cells.size(), showsRank = place.has_value()](
                        void* result, const void* tuple, std::int64_t rank, const Window&) {
    Value* const next = std::copy_n(cellsOf(tuple), cells, cellsOf(result));
    if (showsRank) next->setInteger(rank);
  };
  const TopOptions options{static_cast<std::size_t>(top.count.value_or(INT64_MAX)),
                           place.has_value(),
                           window ? std::optional(tumbling(*window)) : std::nullopt, ttl};
  addKeyedStep(flow, work, [&](const RowLayout& /*output*/) {
    return defineTop({options, keyCellsOf(flow, keys).selector(), layouts_.rowTypes({flow.layout}),
                      flow.changes(), RowOrdering(sortPlacesOf(flow, top.order)),
                      [](const void* tuple) { return tuple; }, make});
  });
  if (top.skip > 0) keep(flow, callFunction(">", {columns_.read(*place), bigint(top.skip)}, {}));
}

}  // namespace weir::sql
