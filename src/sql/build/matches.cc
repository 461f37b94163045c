// MATCH_RECOGNIZE.

#include "sql/build/builder.h"

namespace weir::sql {
namespace {

PatternSpec patternOf(const Match& match) {
  const syntax::Recognition& clause = *match.clause;
  PatternSpec pattern{.within = match.within, .skip = static_cast<AfterMatch>(clause.skip)};
  std::vector<std::string> names;
  for (const auto& [variable, least, most, isReluctant] : clause.pattern) {
    pattern.steps.push_back({variable.text, nullptr, least, most, isReluctant});
    names.push_back(variable.text);
  }
  if (!clause.skipTarget.text.empty())
    pattern.skipTarget = names[*findName(names, clause.skipTarget.text)];
  try {
    pattern.check();
  } catch (const UsageError& error) {
    throw Mistake(clause.pattern[0].variable.span, error.what());
  }
  return pattern;
}

}  // namespace

PatternCalculation Builder::patternCalculation(const Flow& flow, const PatternSpec& pattern,
                                               const PatternExpressions& own, bool isCondition) {
  std::vector<PatternCalculation::Read> reads;
  ColumnIds inputs;
  for (const PatternRead& read : own.reads) {
    const bool isRow = read.kind <= PatternRead::Kind::Last;
    const std::string what = isRow ? originOf(read.column) + ", " + std::to_string(read.offset)
                             : read.call ? read.call->text(byOrigin())
                                         : "";
    setOrigin(read.result, read.variable +
                               (read.kind == PatternRead::Kind::First ? ".FIRST(" : ".LAST(") +
                               what + ')');
    reads.push_back(
        {read.kind, pattern.variable(read.variable), read.offset,
         isRow ? placeOf(flow, read.column) : 0,
         read.call ? Accumulators({placed(*read.call, flow, reads.size())}) : Accumulators(),
         ++patternAggregates_, columns_.typeOf(read.result)});
    inputs.push_back(read.result);
  }
  Expressions outputs;
  for (const auto& [column, expression] : own.definitions) {
    setOrigin(column, canonicalText(*expression, byOrigin()));
    outputs.push_back(expression);
  }
  return {reads, isCondition ? Calculation(inputsOf(inputs), {{outputs[0]}}, {})
                             : Calculation(inputsOf(inputs), {}, outputs)};
}

Flow Builder::build(const Relation& relation, const Match& match) {
  Flow flow = build(*relation.inputs[0]);
  if (flow.changes())
    throw Mistake(relation.span, "a pattern needs rows that do not change, and these do",
                  "aggregate by windows first");
  const ColumnId time = match.order[0].column;
  useTime(flow, time, relation.inputs[0]->used, match.clause->orderBy[0].term->span, "a pattern");
  calculate(flow, cellsFor(flow, relation.inputs[0]->used));
  const ColumnIds keys = inOrder(setOf(match.partition));
  MatchSpec spec{.pattern = patternOf(match),
                 .keys = keyCellsOf(flow, keys).selector(),
                 .rows = layouts_.rowTypes({flow.layout})};
  if (match.order.size() > 1)
    spec.pattern.tieOrder = RowOrdering(sortPlacesOf(flow, std::span(match.order).subspan(1)));
  Work work{"match", spec.pattern.text() + (keys.empty() ? "" : " for each " + namesOf(keys)),
            spec.pattern.text() + " for " + originsOf(keys) + " by " +
                textOf(match.order, byOrigin()) + " within " +
                toString(match.within.value_or(Duration{})) + ", then " +
                std::to_string(static_cast<int>(spec.pattern.skip)) + spec.pattern.skipTarget,
            match.within ? Step::State::Bounded : keeping(flow, ttlOf(relation, flow))};
  if (!match.within) spec.expiry = ttlOf(relation, flow);
  for (const auto& [variable, condition] : match.conditions) {
    spec.pattern.define(
        variable,
        patternCondition(*flow.layout, patternCalculation(flow, spec.pattern, condition, true),
                         spec.pattern.variable(variable)));
    work.meaning += "; " + variable + ": " + originOf(condition.definitions[0].column);
  }
  work.meaning += "; " + originsOf(flow.cells);

  PatternExpressions results = match.measures;
  for (const ColumnId key : keys) {
    const ColumnId read = columns_.add(columns_.nameOf(key), columns_.typeOf(key));
    results.reads.push_back({.result = read, .column = key});
    results.definitions.push_back(
        {columns_.add(columns_.nameOf(key), columns_.typeOf(key)), columns_.read(read)});
  }
  spec.measure =
      patternMeasures(*flow.layout, patternCalculation(flow, spec.pattern, results, false));
  for (const Definition& measure : match.measures.definitions) work.cells.push_back(measure.column);
  work.cells.insert(work.cells.end(), keys.begin(), keys.end());
  const bool isProcessing = flow.times.at(time).isProcessing;
  addKeyedStep(flow, work, [&](const RowLayout& /*output*/) { return defineMatch(spec); });
  flow.times.clear();
  flow.windows.reset();
  flow.key.reset();
  for (const Definition& measure : match.measures.definitions)
    flow.lostTimes[measure.column] = "only MATCH_ROWTIME() is the time of a match";
  for (const ColumnId column : match.times)
    flow.times[column] = {.isCurrent = true, .isProcessing = isProcessing};
  return flow;
}

}  // namespace weir::sql
