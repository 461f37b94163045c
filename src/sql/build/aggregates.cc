// Windows and GROUP BY.

#include <algorithm>

#include "sql/build/builder.h"
#include "sql/functions/functions.h"
#include "sql/operators/window_aggregate.h"

namespace weir::sql {
namespace {

using Kind = Windowing::Kind;

/// Over the readings of the clock in the windows' zone.
TimeWindows timeWindowsOf(const Windowing& windows) {
  return windows.kind == Kind::Cumulate ? cumulating(windows.size, windows.slide, windows.offset)
                                        : sliding(windows.size, windows.slide, windows.offset);
}

std::string describe(const Windowing& windows, const Zone& zone) {
  const std::string words = windows.kind == Kind::Session
                                ? "sessions with a gap of " + toString(windows.size)
                                : timeWindowsOf(windows).describe();
  return words + (zone.isUtc() ? "" : " in " + zone.name());
}

ColumnSet readsOf(const Aggregate& aggregate) {
  ColumnSet reads = setOf(aggregate.keys);
  for (const AggregateCall& call : aggregate.calls) reads.merge(setOf(call.reads()));
  return reads;
}

std::string textOf(std::span<const AggregateCall> calls,
                   const std::function<std::string(ColumnId)>& nameOf) {
  std::string text;
  for (const AggregateCall& call : calls) text += (text.empty() ? "" : ", ") + call.text(nameOf);
  return text.empty() ? "distinct rows" : text;
}

std::string byKeys(const std::string& keys) { return keys.empty() ? "" : " by " + keys; }

}  // namespace

PlacedCall Builder::placed(const AggregateCall& call, const Flow& flow, std::size_t result) const {
  const auto find = [&](const std::optional<ColumnId>& column) {
    return column ? std::optional(placeOf(flow, *column)) : std::nullopt;
  };
  return {call.function,
          find(call.argument),
          find(call.filter),
          sortPlacesOf(flow, call.order),
          call.isDistinct,
          call.keepsNulls,
          call.own,
          call.argument ? columns_.typeOf(*call.argument) : Type(),
          columns_.typeOf(call.result),
          result,
          std::string(call.span.text())};
}

/// Gives the calls their origins, and puts them in the order of those.
std::vector<AggregateCall> Builder::ordered(std::vector<AggregateCall> calls, const Flow& flow,
                                            const std::string& groups) {
  // Aggregates of other rows or groups are other columns, however they are written.
  const std::string scope =
      '@' + std::to_string(detail::hashLongText(flow.history + groups) % 1'000'000);
  for (const AggregateCall& call : calls) setOrigin(call.result, call.text(byOrigin()) + scope);
  std::ranges::stable_sort(calls, [&](const AggregateCall& a, const AggregateCall& b) {
    return origins_.at(a.result) < origins_.at(b.result);
  });
  return calls;
}

Flow Builder::build(const Relation& relation, const Windowing& windows) {
  Flow flow = build(*relation.inputs[0]);
  (windows.kind == Kind::Session ? assignSessions(flow, windows, relation.used)
                                 : assignWindows(flow, windows, relation.used));
  return flow;
}

void Builder::assignWindows(Flow& flow, const Windowing& windows, const ColumnSet& used) {
  useTime(flow, windows.time, used, windows.span, "a window");
  const Type time = columns_.typeOf(windows.time);
  const Zone zone = time.is(Type::TimestampLtz) ? zone_ : Zone();
  const auto assign = [all = timeWindowsOf(windows), zone](std::span<const Value* const> given,
                                                           Value& result) {
    const Timestamp reading = toTimestamp(zone.toLocal(given[0]->moment()));
    const std::int64_t first = all.firstIndex(reading);
    Value::Items& rows = result.editItems();
    rows.resize(
        static_cast<std::size_t>(std::max<std::int64_t>(all.lastIndex(reading) - first + 1, 0)));
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
      const Window window = all[first + i];
      Value::Items& bounds = rows[i].editItems();
      bounds.resize(3);
      bounds[0].setMoment(toMoment(window.start));
      bounds[1].setMoment(toMoment(window.end));
      bounds[2].setMoment(toMoment(toTimestamp(zone.whenReached(bounds[1].moment())) -
                                   std::chrono::milliseconds(1)));
    }
  };
  const ColumnIds bounds{windows.start, windows.end, windows.last};
  const Type row = Type::rowOf(
      {"start", "end", "time"},
      {columns_.typeOf(bounds[0]), columns_.typeOf(bounds[1]), columns_.typeOf(bounds[2])});
  const ColumnId all =
      columnFor(flow, callOwn({describe(windows, zone), {time}, Type::arrayOf(row), assign},
                              {columns_.read(windows.time, windows.span)}, {windows.span}));
  flow = unnested(flow, {all, bounds}, used);
  flow.times[windows.last] = {};
  for (const ColumnId bound : {windows.start, windows.end})
    flow.lostTimes[bound] = "a window's bounds are plain timestamps";
  flow.windows = {windows.start, windows.end, windows.last, zone};
  flow.sameWindows.clear();
}

/// A row's session is known only when that ends, so each session collects its rows.
void Builder::assignSessions(Flow& flow, const Windowing& windows, const ColumnSet& used) {
  ColumnSet others = used;
  for (const ColumnId key : windows.partition) others.erase(key);
  const ColumnIds cells = cellsFor(flow, others + ColumnSet{windows.time});
  std::vector<std::string> origins;
  Expressions fields;
  for (const ColumnId cell : cells) {
    fields.push_back(columns_.read(cell));
    origins.push_back(originOf(cell));
  }
  // Processing time is written to its column first.
  useTime(flow, windows.time, used + setOf(windows.partition), windows.span, "a window");
  const ColumnId row = columnFor(flow, callFunction("ROW", fields, {windows.span}));
  const ColumnId rows = columns_.add("the session's rows", Type::arrayOf(columns_.typeOf(row)));
  aggregateWindows(flow,
                   {windows.partition, {{AggregateCall::Function::Array, rows, row}}, windows},
                   windows.span);
  flow = unnested(flow, {rows, cells}, used + ColumnSet{windows.end});
  for (std::size_t i = 0; i < cells.size(); ++i) setOrigin(cells[i], origins[i]);
}

Flow Builder::build(const Relation& relation, const Aggregate& aggregate) {
  Flow flow = build(*relation.inputs[0]);
  Aggregate own = aggregate;
  if (const auto& windows = aggregate.windows;
      windows && windows->kind != Kind::Session && !zone_.isUtc() &&
      columns_.typeOf(windows->time).is(Type::TimestampLtz)) {
    // Such windows may differ in length, so each row goes to each of its own.
    assignWindows(flow, *windows, readsOf(aggregate));
    own.keys.insert(own.keys.end(), {windows->start, windows->end, windows->last});
    own.windows.reset();
  }
  if (own.windows || flow.chooseWindows(setOf(own.keys))) {
    aggregateWindows(flow, own, relation.span);
  } else if (own.emission) {
    throw Mistake(own.emission->span, "EMIT is for an aggregate by windows",
                  "group by both window_start and window_end");
  } else {
    aggregateGroups(flow, own, ttlOf(relation, flow));
  }
  return flow;
}

void Builder::aggregateWindows(Flow& flow, const Aggregate& aggregate, const Span& span) {
  const std::optional<Windowing>& windows = aggregate.windows;
  const bool hasSessions = windows && windows->kind == Kind::Session;
  if (aggregate.emission && hasSessions)
    throw Mistake(aggregate.emission->span,
                  "a session takes no EMIT, since its bounds are not known before it ends");
  windows ? useTime(flow, windows->time, readsOf(aggregate), windows->span, "a window")
          : useWindowTime(flow, readsOf(aggregate));
  // An operator's watermark is just behind each result, and would close the session that it
  // touches.
  if (hasSessions && !flow.times.at(windows->time).isDeclared)
    shiftTime(flow, {}, grainOf(columns_.typeOf(windows->time)));
  flow.changes() ? calculate(flow, cellsFor(flow, readsOf(aggregate)))
                 : provide(flow, readsOf(aggregate));
  const WindowColumns bounds =
      !windows
          ? *flow.windows
          : WindowColumns{windows->start, windows->end, windows->last,
                          columns_.typeOf(windows->time).is(Type::TimestampLtz) ? zone_ : Zone()};
  const ColumnIds keys = inOrder(setOf(aggregate.keys));
  const std::string shape = windows ? describe(*windows, bounds.zone) : "the windows of its rows";
  const std::string groups =
      (windows ? " in " + shape + " of " + originOf(windows->time) : "") + byKeys(originsOf(keys));
  std::vector<AggregateCall> calls = aggregate.calls;
  // All rows of a window may have been taken back.
  const bool mayEmpty = flow.changes();
  const ColumnId rows = columns_.add("rows", Type::BigInt);
  if (mayEmpty) calls.push_back({.result = rows, .span = span});
  calls = ordered(calls, flow, groups);

  Work work{"window", textOf(calls, byName()) + byKeys(namesOf(keys)) + " in " + shape,
            textOf(calls, byOrigin()) + groups, Step::State::Bounded, keys};
  for (const ColumnId bound :
       windows ? ColumnIds{bounds.start, bounds.end, bounds.last} : ColumnIds()) {
    setOrigin(bound, columns_.nameOf(bound) + " of " + shape + " of " + originOf(windows->time));
    work.cells.push_back(bound);
  }
  std::vector<PlacedCall> placedCalls;
  for (const AggregateCall& call : calls) {
    placedCalls.push_back(placed(call, flow, work.cells.size()));
    work.cells.push_back(call.result);
  }
  WindowAggregation plan{flow.layout,
                         nullptr,
                         keyCellsOf(flow, keys),
                         Accumulators(placedCalls),
                         {},
                         windows ? windows->size : Duration{},
                         windows.has_value(),
                         bounds.zone,
                         aggregate.emission,
                         textOf(calls, byOrigin())};
  if (!hasSessions)
    plan.windows = windows ? timeWindowsOf(*windows) : tumbling(std::chrono::milliseconds(1));
  if (const auto& emission = aggregate.emission)
    work.meaning += ", emitted every " + std::to_string(emission->everyRows) + " rows and " +
                    toString(emission->every) + ", up to " + toString(emission->lateness) + " late";
  if (flow.changes()) work.meaning += ", from " + originsOf(flow.cells);
  addStep(flow, work, [&](const RowLayout& output) -> AddOperator {
    plan.output = &output;
    return [plan](Graph& graph, const std::string& name) {
      return addWindowAggregate(graph, name, plan);
    };
  });
  noteWindowResults(flow, {bounds});
  flow.key = setOf(keys) + ColumnSet{bounds.start, bounds.end};
  if (aggregate.emission) {
    keepLast(flow, inOrder(*flow.key), setOf(flow.cells), false,
             aggregate.emission->lateness + std::chrono::seconds(1), Step::State::Bounded);
    flow.loseTimes("the results of EMIT change");
  }
  if (mayEmpty)
    keep(flow,
         callFunction(">", {columns_.read(rows), constantOf(Value::ofInteger(0), Type::BigInt)},
                      {span}));
}

void Builder::aggregateGroups(Flow& flow, const Aggregate& aggregate,
                              const std::optional<Duration>& ttl) {
  flow.changes() ? calculate(flow, cellsFor(flow, readsOf(aggregate)))
                 : provide(flow, readsOf(aggregate));
  const ColumnIds keys = inOrder(setOf(aggregate.keys));
  const std::vector<AggregateCall> calls = ordered(aggregate.calls, flow, originsOf(keys));
  const detail::GroupOptions options{flow.changes(), !keys.empty() || mode_ == Mode::Flink,
                                     keys.empty() ? std::nullopt : ttl, textOf(calls, byOrigin())};
  Work work{"aggregate",
            textOf(calls, byName()) + byKeys(namesOf(keys)),
            options.description + byKeys(originsOf(keys)),
            keeping(flow, options.expiry),
            keys,
            true};
  std::vector<PlacedCall> placedCalls;
  for (const AggregateCall& call : calls) {
    placedCalls.push_back(placed(call, flow, work.cells.size()));
    work.cells.push_back(call.result);
  }
  const Accumulators accumulators(placedCalls);
  if (keys.empty() && !flow.changes() && !accumulators.anyGrows()) work.state = Step::State::Fixed;
  for (const AggregateCall& call : calls) {
    if (call.argument && flow.times.contains(*call.argument))
      flow.lostTimes[call.result] = "an aggregate gives a plain timestamp";
  }
  const RowLayout& stored = flow.changes() ? *flow.layout : layoutOf({}, false);
  addKeyedStep(flow, work, [&](const RowLayout& output) {
    return defineGroups(keyCellsOf(flow, keys), accumulators, layouts_.rowTypes({&stored, &output}),
                        options);
  });
  flow.loseTimes(
      "the rows of GROUP BY change at any time, unless it has both window_start and window_end");
  flow.key = setOf(keys);
  flow.withholds = !options.expiry;
}

}  // namespace weir::sql
