// Functions with OVER.

#include <algorithm>

#include "sql/build/builder.h"

namespace weir::sql {
namespace {

bool isAggregate(const OverCall& each) { return each.function == OverCall::Function::Aggregate; }

bool looksAhead(const OverCall& each) {
  return each.function == OverCall::Function::Lead || (isAggregate(each) && each.to != 0);
}

bool haveOneFrame(const OverCall& a, const OverCall& b) {
  return !isAggregate(a) || !isAggregate(b) || (a.countsRows == b.countsRows && a.from == b.from);
}

Frame<true> frameOf(const std::vector<OverCall>& calls, bool isProcessing) {
  const auto first = std::ranges::find_if(calls, isAggregate);
  if (first == calls.end()) return {};
  if (!first->from) return {.includesTies = !first->countsRows && !isProcessing};
  return first->countsRows ? lastRows(1 - *first->from) : lastInterval(Duration(-*first->from));
}

}  // namespace

void Builder::checkStreaming(const Flow& flow, const Over& over, const Span& span) const {
  const std::string orElse = flow.isFinite ? ", or run it with --mode automatic" : "";
  if (flow.changes())
    throw Mistake(span, "OVER needs rows that do not change, and these do",
                  "aggregate by windows first" + orElse);
  if (over.order.empty())
    throw Mistake(span, "on a stream, OVER needs ORDER BY",
                  "order it by a time attribute" + orElse);
  const bool isByTime = flow.times.contains(over.order[0].column);
  for (const OverCall& each : over.calls) {
    const Span& own = each.call.span;
    if (looksAhead(each))
      throw Mistake(own,
                    "on a stream, a frame ends at the current row, since later rows may never come",
                    "look back instead, as with LAG" + orElse);
    if (!isByTime && !isAggregate(each) && each.function != OverCall::Function::Lag) {
      throw Mistake(own, "on a stream, each new row could change the rank of all others",
                    "keep the first rows, as in QUALIFY ROW_NUMBER() OVER (...) <= 10" + orElse);
    }
    const bool isOdd = std::ranges::any_of(
        over.calls, [&](const OverCall& other) { return !haveOneFrame(each, other); });
    if (mode_ != Mode::Automatic && (over.isOneOfSeveral || isOdd))
      throw Mistake(own, "all functions of a select list must have one window",
                    "select the others in a subquery, or run it with --mode automatic");
  }
}

Flow Builder::build(const Relation& relation, const Over& over) {
  Flow flow = build(*relation.inputs[0]);
  if (!isWhole(flow)) checkStreaming(flow, over, relation.span);
  const bool isByTime = over.order.size() == 1 && !over.order[0].descends &&
                        flow.times.contains(over.order[0].column) && !flow.changes() &&
                        std::ranges::none_of(over.calls, looksAhead);
  if (!isByTime) {
    addOver(flow, over, relation.used + readsOf(relation), relation, false);
    flow.loseTimes(
        "the rows of OVER change at any time, unless it is ordered by a time attribute alone, "
        "ascending");
    flow.withholds = !ttlOf(relation, flow);
    return flow;
  }
  // The engine's operator has one frame.
  for (std::vector<OverCall> left = over.calls; !left.empty();) {
    Over part{over.partition, over.order};
    std::erase_if(left, [&](const OverCall& each) {
      const bool fits = std::ranges::all_of(
          part.calls, [&](const OverCall& other) { return haveOneFrame(each, other); });
      if (fits) part.calls.push_back(each);
      return fits;
    });
    addOver(flow, part, relation.used + readsOf(relation), relation, true);
  }
  return flow;
}

void Builder::addOver(Flow& flow, const Over& over, const ColumnSet& used, const Relation& relation,
                      bool isByTime) {
  const bool isProcessing = isByTime && flow.times.at(over.order[0].column).isProcessing;
  const Frame<true> frame = isByTime ? frameOf(over.calls, isProcessing) : Frame<true>();
  const bool arrivalOrder = isProcessing && !frame.interval;
  if (isByTime && !arrivalOrder) useTime(flow, over.order[0].column, used, relation.span, "OVER");
  calculate(flow, cellsFor(flow, used));
  const ColumnIds keys = inOrder(setOf(over.partition));
  const std::string window =
      " OVER (" + originsOf(keys) + " ORDER BY " + textOf(over.order, byOrigin()) + ')';
  std::vector<OverCall> calls = over.calls;
  for (const OverCall& each : calls) setOrigin(each.call.result, each.text(byOrigin()) + window);
  std::ranges::stable_sort(calls, {},
                           [&](const OverCall& each) { return originOf(each.call.result); });

  OverPlan plan{flow.layout, nullptr, keyCellsOf(flow, keys), {}, {}, ttlOf(relation, flow)};
  const bool forgets = frame.interval && std::ranges::all_of(calls, isAggregate);
  Work work{.name = "over",
            .state = forgets ? Step::State::Bounded : keeping(flow, ttlOf(relation, flow)),
            .cells = flow.cells,
            .changes = !isByTime};
  for (const OverCall& each : calls) {
    plan.calls.push_back({each.function, placed(each.call, flow, work.cells.size()),
                          each.countsRows, each.from, each.to, each.distance});
    work.cells.push_back(each.call.result);
    work.detail += (work.detail.empty() ? "" : ", ") + std::string(each.call.span.text());
    plan.description += (plan.description.empty() ? "" : ", ") + each.text(byOrigin());
  }
  work.meaning = plan.description + window + ": " + originsOf(flow.cells);
  addKeyedStep(flow, work, [&](const RowLayout& output) {
    plan.output = &output;
    plan.rows = layouts_.rowTypes({plan.input, &output});
    return isByTime ? defineOverStream(plan, frame, arrivalOrder)
                    : defineOverTable(plan, sortPlacesOf(flow, over.order));
  });
  if (isByTime && !arrivalOrder)
    flow.loseTimes("OVER keeps only the time that it is ordered by", over.order[0].column);
}

}  // namespace weir::sql
