// Steps, and the work on single rows between them.

#include "sql/build/builder.h"

#include <algorithm>

namespace weir::sql {
namespace {

/// Texts that are made of each other could double in length with each step.
std::string abridged(std::string text) {
  constexpr std::size_t lengthMax = 400, shown = 100;
  if (text.size() <= lengthMax) return text;
  const std::size_t cut = text.find_first_of(" (,", shown);
  return text.substr(0, cut < lengthMax / 2 ? cut : 0) + "...#" +
         std::to_string(detail::hashLongText(text));
}

bool hasConditions(const Flow& flow) {
  return std::ranges::any_of(flow.pending,
                             [](const Calculation::Step& step) { return !step.column; });
}

}  // namespace

std::size_t placeOf(const Flow& flow, ColumnId column) {
  const auto found = std::ranges::find(flow.cells, column);
  if (found == flow.cells.end())
    throw std::logic_error("the planner has dropped a column that it needs");
  return found - flow.cells.begin();
}

KeyCells keyCellsOf(const Flow& flow, const ColumnIds& keys) {
  Places places;
  for (const ColumnId key : keys) places.push_back(placeOf(flow, key));
  return {*flow.layout, places};
}

std::vector<SortPlace> sortPlacesOf(const Flow& flow, std::span<const SortKey> order) {
  std::vector<SortPlace> places;
  for (const SortKey& key : order)
    places.push_back({placeOf(flow, key.column), key.descends, key.nullsFirst});
  return places;
}

void Builder::setOrigin(ColumnId column, std::string text) {
  origins_[column] = abridged(std::move(text));
}

std::function<std::string(ColumnId)> Builder::byOrigin() const {
  return [this](ColumnId column) { return originOf(column); };
}

std::function<std::string(ColumnId)> Builder::byName() const {
  return [this](ColumnId column) { return columns_.nameOf(column); };
}

std::string Builder::originsOf(const ColumnIds& columns) const {
  std::string text;
  for (const ColumnId column : columns)
    text += (text.empty() ? "" : ", ") + originOf(column) + ' ' + columns_.typeOf(column).text();
  return text;
}

std::string Builder::namesOf(const ColumnIds& columns) const {
  std::string text;
  for (const ColumnId column : columns)
    text += (text.empty() ? "" : ", ") + columns_.nameOf(column);
  return text;
}

Step::State Builder::keeping(const Flow& flow, const std::optional<Duration>& ttl) {
  return ttl             ? Step::State::UntilExpiry
         : flow.isFinite ? Step::State::UntilEnd
                         : Step::State::ForEver;
}

ColumnIds Builder::inOrder(const ColumnSet& columns) const {
  ColumnIds cells(columns.begin(), columns.end());
  std::ranges::stable_sort(cells,
                           [&](ColumnId a, ColumnId b) { return origins_.at(a) < origins_.at(b); });
  return cells;
}

ColumnIds Builder::cellsFor(const Flow& flow, const ColumnSet& columns) const {
  ColumnSet known = setOf(flow.cells);
  for (const Calculation::Step& step : flow.pending) {
    if (step.column) known.insert(*step.column);
  }
  std::erase_if(known, [&](ColumnId column) { return !columns.contains(column); });
  return inOrder(known);
}

// Saved rows have these names, which no alias must change.
const RowLayout& Builder::layoutOf(const ColumnIds& cells, bool changes) const {
  std::vector<std::string> names;
  std::vector<Type> types;
  for (const ColumnId cell : cells) {
    names.push_back(originOf(cell));
    types.push_back(columns_.typeOf(cell));
  }
  return layouts_.of(std::move(names), std::move(types), changes);
}

std::vector<Calculation::Input> Builder::inputsOf(const ColumnIds& cells) const {
  std::vector<Calculation::Input> inputs;
  for (const ColumnId cell : cells)
    inputs.push_back({cell, columns_.nameOf(cell), columns_.typeOf(cell)});
  return inputs;
}

std::size_t Builder::append(Step step, const std::string& meaning) {
  std::string identity = step.name + ": " + meaning;
  for (const std::size_t input : step.inputs) identity += " <" + std::to_string(input);
  const auto [place, isNew] = known_.try_emplace(identity, plan_.steps.size());
  if (!isNew) return place->second;
  for (const std::string kind = step.name; namesUsed_.contains(step.name);)
    step.name = kind + '-' + std::to_string(++namesUsed_[kind]);
  namesUsed_[step.name] = 1;
  plan_.steps.push_back(std::move(step));
  return place->second;
}

void Builder::addStep(Flow& flow, Work work,
                      const std::function<AddOperator(const RowLayout&)>& make,
                      const std::vector<const Flow*>& inputs, bool sharePort) {
  const RowLayout& output =
      work.layout != nullptr ? *work.layout : layoutOf(work.cells, work.changes);
  Step step{work.name, work.detail, {flow.step}, work.state, output.changes()};
  for (const Flow* input : inputs) {
    step.inputs.push_back(input->step);
    flow.history += " | " + input->history;
    flow.isFinite = flow.isFinite && input->isFinite;
    flow.isLimited = flow.isLimited || input->isLimited;
  }
  // Rows wait where streams meet, so that is state too.
  const bool isSaved = work.state != Step::State::None || !inputs.empty();
  const std::string definition = isSaved ? work.meaning + ", of " + flow.history : "";
  step.add = [add = make(output), definition, sharePort](Graph& graph, const std::string& name,
                                                         std::span<const PortId> from) {
    const OperatorId op = add(graph, name);
    if (!definition.empty()) graph.define(op, definition);
    for (std::size_t i = 0; i < from.size(); ++i)
      graph.connectPorts(from[i], {op.node, sharePort ? 0 : i});
    return PortId{op.node, 0};
  };
  flow.step =
      append(std::move(step),
             work.meaning + " as " + std::to_string(reinterpret_cast<std::uintptr_t>(&output)));
  flow.history = abridged(isSaved ? work.name + '(' + flow.history + ')' : flow.history);
  flow.layout = &output;
  flow.cells = std::move(work.cells);
  flow.pending.clear();
  flow.withholds = flow.withholds && work.name == "calculate";
}

void Builder::addKeyedStep(Flow& flow, Work work,
                           const std::function<KeyedDefinition(const RowLayout&)>& define,
                           const Flow* right) {
  std::vector<const RowLayout*> inputs{flow.layout};
  if (right != nullptr) inputs.push_back(right->layout);
  // A join's results cannot wait, and a temporal join needs every version.
  const bool merges = work.changes && right == nullptr && versionReaders_ == 0;
  if (work.changes && !merges && right == nullptr) work.meaning += ", with every change";
  const bool byClock = mode_ == Mode::Flink && work.state == Step::State::UntilExpiry;
  if (byClock) work.meaning += ", expiring by the clock";
  const auto make = [&](const RowLayout& output) -> AddOperator {
    KeyedDefinition definition = define(output);
    definition.mergesChanges = merges;
    definition.expiresByClock = byClock;
    return [definition, inputs, &output](Graph& graph, const std::string& name) {
      return addKeyed(graph, name, definition, inputs, output);
    };
  };
  addStep(flow, std::move(work), make,
          right != nullptr ? std::vector{right} : std::vector<const Flow*>());
}

void Builder::calculate(Flow& flow, const ColumnIds& cells, const RowLayout* layout,
                        Calculate::Changes changes) {
  const bool isPlain = changes == Calculate::Changes::Pass ||
                       (changes == Calculate::Changes::Mend && !hasConditions(flow));
  if (layout == nullptr) layout = &layoutOf(cells, flow.changes());
  if (isPlain && !hasConditions(flow) && cells == flow.cells && layout == flow.layout)
    return flow.pending.clear();
  std::map<ColumnId, std::size_t> numbers;
  const auto numbered = [&](ColumnId column) {
    return '#' + std::to_string(numbers.try_emplace(column, numbers.size()).first->second);
  };
  std::ranges::for_each(flow.cells, numbered);
  Work work{"calculate", namesOf(cells), std::to_string(static_cast<int>(changes)), {}, cells,
            {},          layout};
  std::string conditions;
  bool isPure = true;
  for (const auto& [expression, column] : flow.pending) {
    work.meaning += (column ? "; let " + numbered(*column) + ' ' : "; if ") +
                    canonicalText(*expression, numbered);
    // Each place where such a call is written has values of its own.
    isPure = isPure && !isVolatile(*expression);
    if (isVolatile(*expression)) work.meaning += " at " + std::to_string(expression->span.offset);
    if (!column)
      conditions +=
          (conditions.empty() ? " where " : " AND ") + canonicalText(*expression, byName());
  }
  work.detail = (cells.empty() ? "no columns" : work.detail) + conditions;
  Expressions outputs;
  for (const ColumnId cell : cells) {
    outputs.push_back(columns_.read(cell));
    work.meaning += ' ' + numbered(cell);
  }
  const Calculation calculation(inputsOf(flow.cells), flow.pending, outputs);
  addStep(flow, work, [&, input = flow.layout](const RowLayout& output) -> AddOperator {
    return [=, &output](Graph& graph, const std::string& name) {
      return graph.add<Calculate>(name, *input, output, calculation, changes, isPure);
    };
  });
}

void Builder::provide(Flow& flow, const ColumnSet& columns) {
  const ColumnIds cells = cellsFor(flow, columns);
  const auto isThere = [&](ColumnId cell) { return std::ranges::count(flow.cells, cell) > 0; };
  !hasConditions(flow) && std::ranges::all_of(cells, isThere) ? flow.pending.clear()
                                                              : calculate(flow, cells);
}

Flow Builder::build(const Relation& relation) {
  return std::visit([&](const auto& operation) { return build(relation, operation); },
                    relation.operation);
}

void Builder::define(Flow& flow, ColumnId column, const ExpressionPtr& expression) {
  flow.pending.push_back({expression, column});
  setOrigin(column, canonicalText(*expression, byOrigin()));
  if (expression->calls("PROCTIME")) flow.times[column] = {.isProcessing = true};
  for (const ColumnId read : readsOf(*expression)) {
    if (expression->isColumn() && flow.times.contains(read)) {
      flow.times[column] = flow.times[read];
    } else if (flow.times.contains(read)) {
      flow.lostTimes[column] =
          "it is computed from one, and any expression gives a plain timestamp";
    } else if (flow.lostTimes.contains(read)) {
      flow.lostTimes[column] = flow.lostTimes[read];
    }
  }
}

ColumnId Builder::columnFor(Flow& flow, const ExpressionPtr& expression) {
  if (expression->isColumn()) return expression->column;
  const ColumnId column = columns_.add(canonicalText(*expression, byName()), expression->type);
  define(flow, column, expression);
  return column;
}

void Builder::keep(Flow& flow, const ExpressionPtr& condition) {
  Expressions conjuncts;
  addConjuncts(condition, conjuncts);
  for (const ExpressionPtr& conjunct : conjuncts) flow.pending.push_back({conjunct});
  flow.history = abridged(flow.history + " WHERE " + canonicalText(*condition, byOrigin()));
}

Flow Builder::build(const Relation& relation, const Project& project) {
  Flow flow = build(*relation.inputs[0]);
  for (const auto& [column, expression] : project.definitions) define(flow, column, expression);
  return flow;
}

Flow Builder::build(const Relation& relation, const Filter& filter) {
  Flow flow = build(*relation.inputs[0]);
  keep(flow, filter.condition);
  return flow;
}

Flow Builder::build(const Relation& relation, const Unnest& unnest) {
  return unnested(build(*relation.inputs[0]), unnest, relation.used);
}

Flow Builder::unnested(Flow flow, const Unnest& unnest, const ColumnSet& used) {
  provide(flow, used + ColumnSet{unnest.collection});
  Work work{.name = "unnest",
            .detail = columns_.nameOf(unnest.collection),
            .cells = cellsFor(flow, used),
            .changes = flow.changes()};
  const UnnestRows::Plan plan{keyCellsOf(flow, work.cells).places(),
                              placeOf(flow, unnest.collection), unnest.parts.size(),
                              unnest.ordinal.has_value(), unnest.keepsEmpty};
  work.meaning =
      (unnest.keepsEmpty ? "LEFT UNNEST(" : "UNNEST(") + originOf(unnest.collection) + ')';
  ColumnIds added = unnest.parts;
  if (unnest.ordinal) added.push_back(*unnest.ordinal);
  for (std::size_t i = 0; i < added.size(); ++i)
    setOrigin(added[i], work.meaning + '.' + std::to_string(i + 1));
  flow.history += ' ' + work.meaning;
  for (const std::size_t place : plan.kept) work.meaning += ' ' + std::to_string(place);
  work.cells.insert(work.cells.end(), added.begin(), added.end());
  addStep(flow, work, [&, input = flow.layout](const RowLayout& output) -> AddOperator {
    return [=, &output](Graph& graph, const std::string& name) {
      return graph.add<UnnestRows>(name, *input, output, plan);
    };
  });
  flow.key.reset();
  return flow;
}

Flow Builder::build(const Relation& relation, const Union& all) {
  std::vector<Flow> flows;
  flows.reserve(relation.inputs.size());
  for (const RelationPtr& input : relation.inputs) flows.push_back(build(*input));
  Flow united;
  for (std::size_t i = 0; i < all.columns.size(); ++i) {
    std::string origin;
    std::vector<TimeAttribute> times;
    for (std::size_t input = 0; input < flows.size(); ++input) {
      const ColumnId source = all.sources[input][i];
      origin += (input > 0 ? " | " : "") + originOf(source);
      if (flows[input].times.contains(source)) times.push_back(flows[input].times[source]);
    }
    setOrigin(all.columns[i], '(' + origin + ')');
    if (times.empty()) continue;
    if (times.size() < flows.size() ||
        std::ranges::count(times, times[0].isProcessing, &TimeAttribute::isProcessing) <
            std::ssize(times)) {
      united.lostTimes[all.columns[i]] =
          "it is not the same kind of time attribute in every part of a UNION";
      continue;
    }
    united.times[all.columns[i]] = {std::ranges::all_of(times, &TimeAttribute::isCurrent),
                                    std::ranges::max(times, {}, &TimeAttribute::behind).behind,
                                    std::ranges::any_of(times, &TimeAttribute::isTight),
                                    times[0].isProcessing,
                                    std::ranges::all_of(times, &TimeAttribute::isDeclared)};
  }
  // The place of a column in its input, or one past the last.
  const auto placeIn = [&](std::size_t input, ColumnId column) -> std::size_t {
    return std::ranges::find(all.sources[input], column) - all.sources[input].begin();
  };
  const auto boundsIn = [&](std::size_t input) {
    const auto& own = flows[input].windows;
    return own ? std::tuple(placeIn(input, own->start), placeIn(input, own->end), own->zone.name())
               : std::tuple(all.columns.size(), all.columns.size(), "");
  };
  const auto [start, end, zone] = boundsIn(0);
  bool hasWindows = std::max(start, end) < all.columns.size();
  for (std::size_t input = 1; input < flows.size(); ++input)
    hasWindows = hasWindows && boundsIn(input) == boundsIn(0);
  if (hasWindows) {
    const std::size_t last = placeIn(0, flows[0].windows->last);
    united.windows = {all.columns[start], all.columns[end],
                      last < all.columns.size() ? all.columns[last] : flows[0].windows->last,
                      flows[0].windows->zone};
  }

  const ColumnIds cells = inOrder(setOf(all.columns));
  const RowLayout& layout = layoutOf(cells, std::ranges::any_of(flows, &Flow::changes));
  std::vector<const Flow*> others;
  for (std::size_t input = 0; input < flows.size(); ++input) {
    ColumnIds own;
    for (const ColumnId cell : cells)
      own.push_back(all.sources[input][std::ranges::find(all.columns, cell) - all.columns.begin()]);
    calculate(flows[input], own, &layout);
    if (input > 0) others.push_back(&flows[input]);
    united.retractsLater = united.retractsLater || flows[input].retractsLater;
  }
  united.step = flows[0].step;
  united.history = flows[0].history;
  united.isFinite = flows[0].isFinite;
  united.isLimited = flows[0].isLimited;
  const auto make = [](const RowLayout& rows) -> AddOperator {
    return
        [&rows](Graph& graph, const std::string& name) { return graph.add<UniteRows>(name, rows); };
  };
  addStep(united, {.name = "union", .meaning = originsOf(cells), .cells = cells, .layout = &layout},
          make, others, true);
  return united;
}

}  // namespace weir::sql
