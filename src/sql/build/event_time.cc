// Time attributes: how a column becomes the event time of its rows.

#include "sql/build/builder.h"
#include "sql/operators/times.h"

namespace weir::sql {
namespace {

/// The event time is about to become another, which may lie a known span after it.
void outdateTimes(Flow& flow, std::optional<TimeOffset> step = {}) {
  for (auto& [column, time] : flow.times) {
    const std::optional<TimeOffset> own = time.knownOffset();
    time.isCurrent = false;
    time.offset.reset();
    if (own && step) time.offset = {own->lower - step->upper, own->upper - step->lower};
  }
  if (flow.windows) flow.windows->isCurrent = false;
}

}  // namespace

void Builder::useTime(Flow& flow, ColumnId column, ColumnSet columns, const Span& span,
                      const std::string& needs) {
  const std::string& name = columns_.nameOf(column);
  const auto found = flow.times.find(column);
  const bool isPlain = found == flow.times.end();
  if (isPlain && (!isWhole(flow) || !columns_.typeOf(column).isTimestamp())) {
    const auto lost = flow.lostTimes.find(column);
    const std::string what = needs + " needs a time attribute, and " + quote(name) + " is none";
    if (lost != flow.lostTimes.end())
      throw Mistake(span, what + ": " + lost->second,
                    "select a table's time attribute unchanged, or a window's window_time");
    throw Mistake(
        span, what + ", so nothing tells when a time is complete",
        "add WATERMARK FOR " + name + " AS " + name + " - INTERVAL '5' SECOND to its table");
  }
  const TimeAttribute time = isPlain ? TimeAttribute() : found->second;
  // A retraction must reach the window of the row that it takes back.
  if (time.isCurrent && !(flow.changes() && flow.retractsLater)) return;
  columns.insert(column);
  provide(flow, columns);
  const TimeCell cell(*flow.layout, placeOf(flow, column), name);
  Work work{.name = "event time",
            .detail = name,
            .meaning = originOf(column) + toString(time.behind),
            .cells = flow.cells,
            .layout = flow.layout};
  if (isPlain) work.detail += ", with no watermark before the end of the input";
  if (time.isProcessing) work.name = "processing time";
  addStep(flow, work, [&](const RowLayout& rows) -> AddOperator {
    return [=, &rows](Graph& graph, const std::string& own) -> OperatorId {
      if (isPlain) return graph.add<StampTime>(own, rows, cell, std::nullopt);
      if (time.isProcessing) return graph.add<StampProcessingTime>(own, rows, cell.place);
      return graph.add<Retime>(
          own, rows, [cell](const Value* row, Timestamp) { return cell.of(row); }, time.behind);
    };
  });
  outdateTimes(flow, time.isProcessing ? std::nullopt : time.knownOffset());
  if (isPlain || time.isProcessing)
    flow.loseTimes(quote(name) + " has become the time of its rows", column);
  flow.times[column] = {
      .isCurrent = true, .isTight = time.isTight, .isProcessing = time.isProcessing};
  flow.retractsLater = false;
}

void Builder::useWindowTime(Flow& flow, ColumnSet columns) {
  const WindowColumns& windows = *flow.windows;
  if (windows.isCurrent && !flow.changes()) return;
  columns.insert(windows.end);
  provide(flow, columns);
  const auto lastOf = [place = placeOf(flow, windows.end), zone = windows.zone](const Value* row,
                                                                                Timestamp) {
    return toTimestamp(zone.whenReached(row[place].moment())) - tick;
  };
  addStep(flow,
          {.name = "event time",
           .detail = "the end of each row's window",
           .meaning = originOf(windows.end),
           .cells = flow.cells,
           .layout = flow.layout},
          [&](const RowLayout& rows) -> AddOperator {
            return [lastOf, &rows](Graph& graph, const std::string& name) {
              return graph.add<Retime>(name, rows, lastOf, Duration{});
            };
          });
  outdateTimes(flow);
  flow.windows->isCurrent = true;
}

void Builder::shiftTime(Flow& flow, Duration shift, Duration behind) {
  const std::string words =
      "moved by " + toString(shift) + ", with the watermark " + toString(behind) + " further back";
  const std::vector<Calculation::Step> pending = flow.pending;
  addStep(flow,
          {.name = "event time",
           .detail = words,
           .meaning = words,
           .cells = flow.cells,
           .layout = flow.layout},
          [&](const RowLayout& rows) -> AddOperator {
            return [=, &rows](Graph& graph, const std::string& name) {
              return graph.add<Retime>(
                  name, rows, [shift](const Value*, Timestamp time) { return time + shift; },
                  behind);
            };
          });
  flow.pending = pending;
}

void Builder::noteWindowResults(Flow& flow, std::vector<WindowColumns> same) const {
  // The operators group rows by the millisecond in which their windows end.
  const Duration unit = std::chrono::milliseconds(1);
  flow.loseTimes("a window's results have only window_time for their time");
  for (WindowColumns& windows : same) {
    const bool isExact = grainOf(columns_.typeOf(windows.last)) == unit;
    for (const ColumnId bound : {windows.start, windows.end})
      flow.lostTimes[bound] = "a window's bounds are plain timestamps";
    flow.times[windows.last] = {.isCurrent = isExact, .behind = isExact ? Duration{} : unit};
    windows.isCurrent = isExact;
  }
  flow.windows = same.front();
  flow.sameWindows.assign(same.begin() + 1, same.end());
  flow.retractsLater = false;
}

}  // namespace weir::sql
