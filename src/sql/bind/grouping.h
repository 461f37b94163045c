#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sql/bind/terms.h"

namespace weir::sql {

/// Columns that are computed before an operator, each only once.
class ComputedColumns {
 public:
  explicit ComputedColumns(Binder& binder) : binder_(binder) {}

  ColumnId columnFor(const ExpressionPtr& expression);
  std::vector<Definition> definitions;

 private:
  Binder& binder_;
  std::map<std::string, ColumnId> known_;
};

/// The GROUP BY of one query, and its aggregates.
class Grouping {
 public:
  /// `terms` binds keys and the arguments of aggregates.
  explicit Grouping(const TermBinder& terms)
      : terms_(terms), binder_(terms.binder), arguments_(binder_) {}

  /// `keyOf` binds one key.
  void setKeys(const std::vector<syntax::GroupingSets>& elements,
               const std::function<ExpressionPtr(const syntax::Term&)>& keyOf);
  void addKey(const ExpressionPtr& key) { sets_[0].push_back(indexOf(key)); }

  /// Whether the query has groups, as far as it has been bound.
  bool isUsed() const { return hasKeys_ || !keys_.empty() || !aggregate_.calls.empty(); }
  void require() { hasKeys_ = true; }
  /// Whether an expression reads one of the aggregates.
  bool isAggregated(const Expression& expression) const;

  /// For an aggregate, GROUPING, or a bound of a window in GROUP BY. Null for any other call.
  ExpressionPtr bindCall(const syntax::Term& call);

  RelationPtr apply(RelationPtr input, const std::optional<Emission>& emission, const Span& span);

  /// After `apply`: the expression in terms of the keys and aggregates. Throws `Mistake` if it
  /// reads any other column of the input.
  ExpressionPtr regroup(const ExpressionPtr& expression) const;
  RelationPtr regroup(const Relation& subquery) const;

 private:
  struct Key {
    ExpressionPtr expression;
    std::string identity;
    ColumnId column = 0;
  };

  std::size_t indexOf(const ExpressionPtr& key);
  void setWindows(const syntax::Term& call);
  std::string identityOfWindow(const syntax::Term& call) const;
  ExpressionPtr groupingOf(const syntax::Term& call);
  /// Whether the row in hand is one of a set that has the key.
  ExpressionPtr hasKey(std::size_t key) const;
  RelationPtr expand(RelationPtr input, const Span& span);
  RelationPtr withTotalsOfNothing(RelationPtr input, const Span& span);
  /// An expression may be an argument of several others, so it notes those that are `done`.
  ExpressionPtr regroup(const ExpressionPtr& expression,
                        std::map<const Expression*, ExpressionPtr>& done) const;
  Mistake ungrouped(ColumnId column, const Span& span) const;

  const TermBinder& terms_;
  Binder& binder_;
  ComputedColumns arguments_;
  bool hasKeys_ = false;
  std::vector<Key> keys_;
  /// Indexes of keys.
  std::vector<std::vector<std::size_t>> sets_{{}};
  /// With several sets, the number of a row's.
  std::optional<ColumnId> set_;
  std::optional<Windowing> windows_;
  std::string windowIdentity_;
  Aggregate aggregate_;
  std::map<std::string, ColumnId> results_;
  /// The input's columns that the groups have lost.
  ColumnSet lost_;
};

}  // namespace weir::sql
