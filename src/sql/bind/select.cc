#include "sql/bind/select.h"

#include <algorithm>

#include "sql/bind/aggregates.h"
#include "sql/bind/grouping.h"

namespace weir::sql {
namespace {

using syntax::Term;

/// The calls that share a partition and an order.
struct OverGroup {
  std::string identity;
  Over over;
  Span span;
};

struct SelectItem {
  std::string name;
  ExpressionPtr expression;
};

bool readsAny(const Expression& expression, const ColumnSet& columns) {
  return contains(expression, [&](const Expression& part) {
    return part.isColumn() && columns.contains(part.column);
  });
}

class SelectBinder {
 public:
  SelectBinder(Binder& binder, const syntax::Select& select, Bound input, const Scope* outer)
      : binder_(binder),
        select_(select),
        relation_(std::move(input.relation)),
        scope_{std::move(input.columns), outer},
        early_{binder, scope_, "GROUP BY", &earlySubqueries_,
               [this](const Term& term) { return watermarkFor(term); }},
        late_{binder, scope_, "a select list", &lateSubqueries_,
              [this](const Term& term) { return groupedFor(term); }},
        grouping_(early_),
        overArguments_(binder) {}

  Bound bind(const syntax::Query& query, bool sorted) {
    if (select_.where) where(*select_.where);
    if (std::ranges::any_of(select_.groupBy, [](const auto& sets) { return sets.size() > 1; }))
      separateColumns();
    grouping_.setKeys(select_.groupBy, [this](const Term& key) { return groupKey(key); });
    for (const syntax::Selected& item : select_.items) {
      addItem(item);
      if (items_.size() > itemsMax)
        throw Mistake(item.term->span,
                      "a select list may have " + std::to_string(itemsMax) + " columns at most");
    }
    for (OverGroup& group : overs_) group.over.isOneOfSeveral = overs_.size() > 1;
    if (select_.groupsByAll) groupByAll();
    std::vector<Subquery> havingSubqueries, qualifySubqueries;
    ExpressionPtr having = clause(select_.having, "HAVING", havingSubqueries);
    ExpressionPtr qualify = clause(select_.qualify, "QUALIFY", qualifySubqueries);
    Expressions order;
    for (const syntax::SortItem& item : query.orderBy) order.push_back(sortTerm(*item.term));

    relation_ = joinSubqueries(binder_, relation_, earlySubqueries_);
    if (having) refuseOver(*having, havingSubqueries);
    if (having || select_.emit) grouping_.require();
    if (grouping_.isUsed()) {
      relation_ = grouping_.apply(relation_, emission(), query.span);
      for (SelectItem& item : items_) item.expression = grouping_.regroup(item.expression);
      for (Definition& each : overArguments_.definitions)
        each.expression = grouping_.regroup(each.expression);
      for (ExpressionPtr& key : order) key = grouping_.regroup(key);
      for (auto* subqueries : {&havingSubqueries, &lateSubqueries_, &qualifySubqueries})
        regroup(*subqueries);
      if (having) having = grouping_.regroup(having);
      if (qualify) qualify = grouping_.regroup(qualify);
    }
    const ColumnSet afterOver = columnsAfterOver(lateSubqueries_);
    std::vector<Subquery> before, after;
    for (const Subquery& each : lateSubqueries_)
      (afterOver.contains(each.result) ? after : before).push_back(each);
    // HAVING may name an item of the select list that has a subquery.
    relation_ = joinSubqueries(binder_, relation_, before);
    if (having) relation_ = filterBy(binder_, relation_, having, havingSubqueries);
    applyOver();
    relation_ = joinSubqueries(binder_, relation_, after);
    if (qualify) relation_ = filterBy(binder_, relation_, qualify, qualifySubqueries);
    return finish(query, order, sorted);
  }

 private:
  static constexpr std::size_t itemsMax = 10'000;

  void where(const Term& term) {
    std::vector<Subquery> subqueries;
    const TermBinder terms{
        binder_, scope_, "WHERE", &subqueries, [this](const Term& part) {
          if (part.kind == Term::Kind::Name && !scope_.find(part.path) && itemCalled(part))
            throw Mistake(part.span, "WHERE does not see the names of the select list",
                          "repeat the expression, or select it in a subquery");
          return watermarkFor(part);
        }};
    const ExpressionPtr condition = terms.condition(term);
    relation_ = filterBy(binder_, relation_, condition, subqueries);
  }

  /// Two names for one column are two keys, since a grouping set may have only one of them.
  void separateColumns() {
    ColumnSet seen;
    std::vector<Definition> copies;
    for (NamedColumn& column : scope_.columns) {
      if (column.isMerged || seen.insert(column.id).second) continue;
      const ExpressionPtr original = binder_.columns.read(column.id);
      column.id = binder_.columns.add(column.name, original->type);
      copies.push_back({column.id, original});
    }
    relation_ = projected(relation_, copies);
  }

  /// Null if the name is no alias.
  const syntax::Selected* itemCalled(const Term& name) const {
    if (name.kind != Term::Kind::Name || name.path.size() != 1) return nullptr;
    std::vector<std::string> aliases;
    aliases.reserve(select_.items.size());
    for (const syntax::Selected& item : select_.items)
      aliases.push_back(item.alias ? item.alias->text : "");
    const auto found = findName(aliases, name.path[0].text);
    return found ? &select_.items[*found] : nullptr;
  }

  /// Of a term that is the number of an item, from 1.
  static std::optional<std::size_t> ordinalOf(const Term& term, std::size_t count) {
    if (term.kind != Term::Kind::Literal || !term.literal->type.isInteger()) return std::nullopt;
    const std::int64_t number = term.literal->value.integer();
    if (number < 1 || std::cmp_greater(number, count))
      throw Mistake(term.span, "the select list has no item " + std::to_string(number));
    return number - 1;
  }

  ExpressionPtr groupKey(const Term& key) {
    if (const auto place = ordinalOf(key, select_.items.size()))
      return early_.bind(*select_.items[*place].term);
    const syntax::Selected* const item = itemCalled(key);
    return early_.bind(item != nullptr && !scope_.find(key.path) ? *item->term : key);
  }

  void groupByAll() {
    grouping_.require();
    ColumnSet late = columnsAfterOver({});
    for (const Subquery& subquery : lateSubqueries_) late.insert(subquery.result);
    for (const SelectItem& item : items_) {
      if (!item.expression->isConstant() && !grouping_.isAggregated(*item.expression) &&
          !readsAny(*item.expression, late))
        grouping_.addKey(item.expression);
    }
  }

  ExpressionPtr watermarkFor(const Term& call) {
    if (!call.calls("CURRENT_WATERMARK")) return nullptr;
    const ExpressionPtr time =
        call.arguments.size() == 1 ? early_.bind(*call.arguments[0]) : nullptr;
    if (!time || !time->isColumn() || !time->type.isTimestamp() ||
        !columnsOf(*relation_).contains(time->column))
      throw Mistake(call.span, "CURRENT_WATERMARK takes a time attribute");
    const ColumnId result = binder_.columns.add("CURRENT_WATERMARK", time->type);
    relation_ = binder_.make(ReadWatermark{time->column, result}, {relation_}, time->span);
    return binder_.columns.read(result, call.span);
  }

  ExpressionPtr groupedFor(const Term& term) {
    if (term.kind != Term::Kind::Call) return nullptr;
    if (term.over) return overCall(term);
    const ExpressionPtr found = grouping_.bindCall(term);
    return found ? found : watermarkFor(term);
  }

  void addItem(const syntax::Selected& item) {
    const Term& term = *item.term;
    if (term.kind == Term::Kind::Star) return addStar(term);
    const bool hasName = term.kind == Term::Kind::Name || term.kind == Term::Kind::Field;
    const ExpressionPtr expression = late_.bind(term);
    std::string name = item.alias ? item.alias->text
                       : hasName  ? term.path.back().text
                                  : "EXPR$" + std::to_string(items_.size());
    items_.push_back({std::move(name), expression});
  }

  void addStar(const Term& star) {
    const NamedColumns all = scope_.star(star.path.empty() ? nullptr : &star.path.back());
    for (const NamedColumn& column : all) {
      binder_.spend(star.span);
      items_.push_back({column.name, binder_.columns.read(column.id, star.span)});
    }
    if (!all.empty()) return;
    if (star.path.empty())
      throw Mistake(star.span, "there are no columns", "name a table after FROM");
    const ExpressionPtr row =
        late_.bind({.kind = Term::Kind::Name, .span = star.span, .path = star.path});
    if (!row->type.is(Type::Row)) throw Mistake(star.span, "only a table or a ROW has columns");
    for (std::size_t i = 0; i < row->type.parts.size(); ++i)
      items_.push_back({row->type.names[i], fieldOf(row, i, {star.span})});
  }

  /// The item of the select list that a name stands for, or null.
  ExpressionPtr outputCalled(const Term& name) const {
    if (name.kind != Term::Kind::Name || name.path.size() != 1) return nullptr;
    std::vector<std::string> names;
    names.reserve(items_.size());
    for (const SelectItem& item : items_) names.push_back(item.name);
    const auto found = findName(names, name.path[0].text);
    return found ? items_[*found].expression : nullptr;
  }

  /// Binds terms in which a name that is no column may be an item of the select list.
  TermBinder withAliases(const char* name, std::vector<Subquery>& subqueries) {
    return {binder_, scope_, name, &subqueries, [this](const Term& term) {
              const ExpressionPtr output = outputCalled(term);
              return output && !scope_.find(term.path) ? output : groupedFor(term);
            }};
  }

  ExpressionPtr clause(const syntax::TermPtr& term, const char* name,
                       std::vector<Subquery>& subqueries) {
    return term ? withAliases(name, subqueries).condition(*term) : nullptr;
  }

  /// The results of the functions with OVER, and of the subqueries that are compared with them.
  ColumnSet columnsAfterOver(const std::vector<Subquery>& subqueries) const {
    ColumnSet columns;
    for (const auto& entry : overResults_) columns.insert(entry.second);
    for (const Subquery& subquery : subqueries) {
      for (const ExpressionPtr& operand : subquery.operands) {
        if (readsAny(*operand, columns)) columns.insert(subquery.result);
      }
    }
    return columns;
  }

  void refuseOver(const Expression& having, const std::vector<Subquery>& own) const {
    std::vector<Subquery> all = lateSubqueries_;
    all.insert(all.end(), own.begin(), own.end());
    if (readsAny(having, columnsAfterOver(all)))
      throw Mistake(select_.having->span, "HAVING cannot hold a function with OVER",
                    "filter by it with QUALIFY");
  }

  ExpressionPtr sortTerm(const Term& term) {
    if (const auto place = ordinalOf(term, items_.size())) return items_[*place].expression;
    const ExpressionPtr output = outputCalled(term);
    return output ? output : withAliases("ORDER BY", lateSubqueries_).bind(term);
  }

  void regroup(std::vector<Subquery>& subqueries) const {
    for (Subquery& subquery : subqueries) {
      for (ExpressionPtr& operand : subquery.operands) operand = grouping_.regroup(operand);
      subquery.rows.relation = grouping_.regroup(*subquery.rows.relation);
    }
  }

  std::optional<Emission> emission() const {
    if (!select_.emit) return std::nullopt;
    const auto& [span, rows, interval, lateness] = *select_.emit;
    const Emission emission{span, rows ? binder_.count(*rows, "EVERY") : 0,
                            interval ? binder_.duration(*interval, "EVERY") : Duration{},
                            lateness ? binder_.duration(*lateness, "the lateness") : Duration{}};
    if ((rows && emission.everyRows == 0) || (interval && emission.every == Duration{}))
      throw Mistake(span, "EVERY must be more than 0");
    return emission;
  }

  /// With what it takes over from the WINDOW clause.
  syntax::Window resolved(syntax::Window window) const {
    std::vector<std::string> names;
    names.reserve(select_.windows.size());
    for (const auto& named : select_.windows) names.push_back(named.first.text);
    // A window builds only on one before it.
    while (window.base) {
      const auto found = findName(names, window.base->text);
      if (!found)
        throw Mistake(window.base->span, "there is no window " + quote(window.base->text),
                      didYouMean(window.base->text, names));
      const syntax::Window& base = select_.windows[*found].second;
      names.resize(*found);
      window = {window.span, base.base,
                window.partitionBy.empty() ? base.partitionBy : window.partitionBy,
                window.orderBy.empty() ? base.orderBy : window.orderBy,
                window.frame ? window.frame : base.frame};
    }
    return window;
  }

  ExpressionPtr overCall(const Term& call) {
    const syntax::Window window = resolved(*call.over);
    const TermBinder terms{
        binder_, scope_, "a function with OVER", &lateSubqueries_,
        [this](const Term& term) { return term.over ? nullptr : groupedFor(term); }};
    const auto columnFor = [this](const ExpressionPtr& argument) {
      if (argument->isColumn()) overInputs_.push_back(argument);
      return overArguments_.columnFor(argument);
    };
    const auto numbered = [](ColumnId column) { return std::to_string(column); };
    OverGroup group{.span = window.span};
    Expressions order;
    for (const syntax::TermPtr& key : window.partitionBy) {
      group.over.partition.push_back(columnFor(terms.bind(*key)));
      group.identity += numbered(group.over.partition.back()) + ' ';
    }
    for (const syntax::SortItem& item : window.orderBy)
      group.over.order.push_back(
          sortKeyOf(item, columnFor(order.emplace_back(terms.bind(*item.term)))));
    group.identity += "by " + textOf(group.over.order, numbered);
    const auto add = [&](OverCall added, const Type& type) {
      const auto [place, isNew] =
          overResults_.try_emplace(group.identity + ": " + added.text(numbered) + type.text());
      if (isNew) {
        added.call.result = place->second = binder_.columns.add(call.name, type);
        if (std::ranges::count(overs_, group.identity, &OverGroup::identity) == 0)
          overs_.push_back(group);
        std::ranges::find(overs_, group.identity, &OverGroup::identity)
            ->over.calls.push_back(added);
      }
      return binder_.columns.read(place->second, call.span);
    };
    return bindOverCall(call, window.frame, order, {terms, columnFor, add});
  }

  void applyOver() {
    // Under grouping sets a key has a column of its own, which then stands in for the input's.
    std::map<ColumnId, ColumnId> keys;
    for (const ExpressionPtr& input : grouping_.isUsed() ? overInputs_ : Expressions())
      keys[input->column] = grouping_.regroup(input)->column;
    const auto replace = [&](ColumnId& column) {
      column = keys.contains(column) ? keys[column] : column;
    };
    relation_ = projected(relation_, overArguments_.definitions);
    for (auto& [identity, over, span] : overs_) {
      std::ranges::for_each(over.partition, replace);
      for (SortKey& key : over.order) replace(key.column);
      for (OverCall& each : over.calls) {
        if (each.call.argument) replace(*each.call.argument);
        if (each.call.filter) replace(*each.call.filter);
        for (SortKey& key : each.call.order) replace(key.column);
      }
      relation_ = binder_.make(over, {relation_}, span);
    }
  }

  Bound finish(const syntax::Query& query, const Expressions& order, bool sorted) {
    Bound result;
    std::vector<Definition> definitions;
    // A column of an outer query is copied, so that a join can leave the copy NULL.
    const ColumnSet own = scope_.outer != nullptr ? columnsOf(*relation_) : ColumnSet();
    for (const auto& [name, value] : items_) {
      const bool isOuter =
          scope_.outer != nullptr && value->isColumn() && !own.contains(value->column);
      if (isOuter) definitions.push_back({binder_.columns.add(name, value->type), value});
      result.columns.push_back(
          {name, isOuter ? definitions.back().column : binder_.define(value, definitions, name)});
    }
    Top top{.isClause = true};
    std::map<std::string, ColumnId> selected;
    for (std::size_t i = 0; i < items_.size() && !order.empty(); ++i)
      selected.try_emplace(identityOf(*items_[i].expression), result.columns[i].id);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const auto same = selected.find(identityOf(*order[i]));
      if (same == selected.end() && select_.isDistinct)
        throw Mistake(order[i]->span, "with DISTINCT, a sort key must be in the select list");
      top.order.push_back(sortKeyOf(query.orderBy[i], same != selected.end()
                                                          ? same->second
                                                          : binder_.define(order[i], definitions)));
    }
    result.relation = projected(relation_, definitions);
    if (select_.isDistinct) result = distinct(binder_, result, query.span);
    if (query.offset) top.skip = binder_.count(*query.offset, "OFFSET");
    if (query.limit) top.count = top.skip + binder_.count(*query.limit, "LIMIT");
    if (query.limit || query.offset || (sorted && !order.empty())) {
      const Span span = order.empty() ? (query.limit ? query.limit : query.offset)->span
                                      : query.orderBy[0].term->span;
      result.relation = binder_.make(top, {result.relation}, span);
    }
    return result;
  }

  Binder& binder_;
  const syntax::Select& select_;
  RelationPtr relation_;
  Scope scope_;
  /// For what is computed before the rows are grouped, and for what after.
  std::vector<Subquery> earlySubqueries_, lateSubqueries_;
  TermBinder early_, late_;
  Grouping grouping_;
  ComputedColumns overArguments_;
  Expressions overInputs_;
  std::vector<OverGroup> overs_;
  std::map<std::string, ColumnId> overResults_;
  std::vector<SelectItem> items_;
};

}  // namespace

Bound bindSelect(Binder& binder, const syntax::Select& select, const syntax::Query& query,
                 Bound input, const Scope* outer, bool sorted) {
  return SelectBinder(binder, select, std::move(input), outer).bind(query, sorted);
}

Bound distinct(Binder& binder, Bound rows, const Span& span) {
  const ColumnIds all = rows.ids();
  const ColumnSet keys(all.begin(), all.end());
  rows.relation = binder.make(Aggregate{{keys.begin(), keys.end()}}, {rows.relation}, span);
  return rows;
}

}  // namespace weir::sql
