#pragma once

#include <map>
#include <string>
#include <vector>

#include "sql/build/flow.h"
#include "sql/build/plan.h"
#include "sql/operators/keyed.h"
#include "sql/operators/rows.h"

namespace weir::sql {

/// Chooses the operators for relations. Work that two of them have in common is done once.
class Builder {
 public:
  Builder(JobTables& tables, const PlanOptions& options, Plan& plan)
      : columns_(tables.columns), options_(options), plan_(plan), layouts_(*plan.layouts) {}

  /// For each relation before any is built.
  void noteScans(const Relation& relation);
  void write(const Target& target, const Relation& relation, bool isAlone);

 private:
  using AddOperator = std::function<OperatorId(Graph& graph, const std::string& name)>;

  /// What `addStep` takes.
  struct Work {
    std::string name, detail;
    /// One spelling of all that it does. Steps with the same, and the same inputs, are one.
    std::string meaning;
    Step::State state = Step::State::None;
    ColumnIds cells;
    bool changes = false;
    /// If null, it is made for the cells.
    const RowLayout* layout = nullptr;
  };

  Flow build(const Relation& relation);

  // builder.cc
  Flow build(const Relation& relation, const Project& project);
  Flow build(const Relation& relation, const Filter& filter);
  Flow build(const Relation& relation, const Unnest& unnest);
  Flow build(const Relation& relation, const Union& all);
  void define(Flow& flow, ColumnId column, const ExpressionPtr& expression);
  /// The column with the expression's value, which it defines unless it is one.
  ColumnId columnFor(Flow& flow, const ExpressionPtr& expression);
  void keep(Flow& flow, const ExpressionPtr& condition);
  Flow unnested(Flow flow, const Unnest& unnest, const ColumnSet& used);
  /// Has its step give just these cells.
  void calculate(Flow& flow, const ColumnIds& cells, const RowLayout* layout = nullptr,
                 Calculate::Changes changes = Calculate::Changes::Pass);
  /// Has its step give these columns, among any others. What was pending is then done.
  void provide(Flow& flow, const ColumnSet& columns);
  /// The columns that a flow has, in an order that does not depend on how the query lists them.
  ColumnIds cellsFor(const Flow& flow, const ColumnSet& columns) const;
  ColumnIds inOrder(const ColumnSet& columns) const;
  const RowLayout& layoutOf(const ColumnIds& cells, bool changes) const;
  std::vector<Calculation::Input> inputsOf(const ColumnIds& cells) const;

  /// `flow` becomes its output. `inputs` are those after its first.
  void addStep(Flow& flow, Work work,
               const std::function<AddOperator(const RowLayout& output)>& make,
               const std::vector<const Flow*>& inputs = {}, bool sharePort = false);
  void addKeyedStep(Flow& flow, Work work,
                    const std::function<KeyedDefinition(const RowLayout& output)>& define,
                    const Flow* right = nullptr);
  /// Returns the index of the step, or of an earlier one that is the same.
  std::size_t append(Step step, const std::string& meaning);

  /// What a column is, in terms of the tables. It identifies state.
  std::string originOf(ColumnId column) const { return origins_.at(column); }
  void setOrigin(ColumnId column, std::string text);
  std::string originsOf(const ColumnIds& columns) const;
  std::string namesOf(const ColumnIds& columns) const;
  std::function<std::string(ColumnId)> byOrigin() const;
  std::function<std::string(ColumnId)> byName() const;
  /// Whether it may be treated as a whole table.
  bool isWhole(const Flow& flow) const { return mode_ == Mode::Automatic && flow.isFinite; }
  /// A whole table is given exactly.
  std::optional<Duration> ttlOf(const Relation& relation, const Flow& flow) const {
    return isWhole(flow) ? std::nullopt : relation.ttl;
  }
  static Step::State keeping(const Flow& flow, const std::optional<Duration>& ttl);

  // sources.cc
  Flow build(const Relation& relation, const Scan& scan);
  Flow build(const Relation& relation, const Values& values);
  Flow build(const Relation& relation, const Watermark& watermark);
  Flow build(const Relation& relation, const ReadWatermark& read);
  Flow read(const Relation& relation);
  Flow normalized(Flow flow, const Relation& relation);

  // event_time.cc
  /// Makes the column the rows' event time. `needs` is as in "a window", for the mistake if it
  /// can't.
  void useTime(Flow& flow, ColumnId column, ColumnSet columns, const Span& span,
               const std::string& needs);
  /// Makes the last instant of each row's window its event time.
  void useWindowTime(Flow& flow, ColumnSet columns);
  void shiftTime(Flow& flow, Duration shift, Duration behind);
  /// After an operator whose results have their windows' last instants.
  void noteWindowResults(Flow& flow, std::vector<WindowColumns> same) const;

  // aggregates.cc
  Flow build(const Relation& relation, const Windowing& windows);
  Flow build(const Relation& relation, const Aggregate& aggregate);
  void assignWindows(Flow& flow, const Windowing& windows, const ColumnSet& used);
  void assignSessions(Flow& flow, const Windowing& windows, const ColumnSet& used);
  void aggregateWindows(Flow& flow, const Aggregate& aggregate, const Span& span);
  void aggregateGroups(Flow& flow, const Aggregate& aggregate, const std::optional<Duration>& ttl);
  std::vector<AggregateCall> ordered(std::vector<AggregateCall> calls, const Flow& flow,
                                     const std::string& groups);
  PlacedCall placed(const AggregateCall& call, const Flow& flow, std::size_t result) const;

  // ranks.cc
  Flow build(const Relation& relation, const Top& top);
  void deduplicate(Flow& flow, const Top& top, const ColumnSet& used, const Relation& relation);
  void sortByTime(Flow& flow, const Top& top, const ColumnSet& used, const Span& span);
  void rank(Flow& flow, const Top& top, const ColumnSet& used, std::optional<Duration> ttl,
            std::optional<Duration> window);
  void keepLast(Flow& flow, const ColumnIds& keys, const ColumnSet& used, bool byTime,
                const std::optional<Duration>& ttl, Step::State state);

  // overs.cc
  Flow build(const Relation& relation, const Over& over);
  void checkStreaming(const Flow& flow, const Over& over, const Span& span) const;
  void addOver(Flow& flow, const Over& over, const ColumnSet& used, const Relation& relation,
               bool isByTime);

  // joins.cc
  Flow build(const Relation& relation, const Join& join);
  class JoinBuilder;

  // matches.cc
  Flow build(const Relation& relation, const Match& match);
  PatternCalculation patternCalculation(const Flow& flow, const PatternSpec& pattern,
                                        const PatternExpressions& own, bool isCondition);

  Columns& columns_;
  const PlanOptions& options_;
  Plan& plan_;
  Layouts& layouts_;
  Mode mode_ = Mode::Automatic;
  Zone zone_;
  std::map<ColumnId, std::string> origins_;
  std::map<std::string, std::size_t> known_;
  /// The steps' names, and the last number that has been put after each.
  std::map<std::string, int> namesUsed_;
  /// The indexes of the columns that any query reads of each table.
  std::map<const TableSource*, std::set<std::size_t>> scanned_;
  std::int64_t patternAggregates_ = 0;
  /// How many temporal joins have the relation in hand on their right side.
  int versionReaders_ = 0;
};

std::size_t placeOf(const Flow& flow, ColumnId column);
KeyCells keyCellsOf(const Flow& flow, const ColumnIds& keys);
std::vector<SortPlace> sortPlacesOf(const Flow& flow, std::span<const SortKey> order);

inline ColumnSet operator+(ColumnSet columns, const ColumnSet& more) {
  columns.insert(more.begin(), more.end());
  return columns;
}
inline ColumnSet setOf(const ColumnIds& columns) { return {columns.begin(), columns.end()}; }

}  // namespace weir::sql
