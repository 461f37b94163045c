#pragma once

// Operators that stand beside a sink. They send nothing.

#include <map>
#include <set>
#include <string>

#include "sql/operators/cells.h"

namespace weir::sql {

/// Stops the job when its stream ends, since the sources of a LIMIT would otherwise read on.
class StopAtEnd final : public RowOperator {
 public:
  explicit StopAtEnd(const RowLayout& rows) : RowOperator(rowModel(rows, rows)) {}
  void process(const Batch<AnyRow>& /*batch*/, std::size_t /*port*/) override {}
  void process(Punctuation punctuation, std::size_t port) override;
};

/// How a result is made from the rows of the last operator that has state.
struct ResultRecipe {
  /// The origin of each column, by its name.
  std::map<std::string, std::string> columns;
  std::set<std::string> conditions;
  friend WEIR_FIELDS(ResultRecipe, columns, conditions);
};

/// A retraction is computed anew from the old row. So this refuses to resume after an edit by which
/// a job would take back rows that it has never sent.
class GuardRetractions final : public RowOperator, public StateHandler {
 public:
  GuardRetractions(const RowLayout& rows, ResultRecipe recipe);
  void process(const Batch<AnyRow>& /*batch*/, std::size_t /*port*/) override {}

  std::string describeState() const override { return "how the result is made"; }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << recipe_; }
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override {}

 private:
  ResultRecipe recipe_;
};

}  // namespace weir::sql
