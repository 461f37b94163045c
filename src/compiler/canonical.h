#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/code.h"

namespace weir::compiler {

/// Spells expressions so that two agree if they compute the same in the same way, whatever their
/// layout, their brackets, and the names of streams and constants. Checkpoints hold this text, so
/// a change to it keeps saved jobs from resuming.
class CanonicalText {
 public:
  std::string of(const Expression& expression);
  std::string of(const std::vector<ExpressionPtr>& expressions);

  /// A hash of the bodies of the program's functions that those expressions reach. Empty for none.
  std::string ofFunctions();

  /// The names of the submission values that all of that asks for.
  const std::set<std::string>& submissionValues() const { return submissionValues_; }

 private:
  std::string of(const Statement& statement);
  std::string ofCall(const Expression& call);
  std::string ofVariable(const Variable& variable);

  std::vector<const Function*> functions_;
  /// Of the function in hand, in order of appearance.
  std::vector<const Variable*> locals_;
  std::set<std::string> submissionValues_;
};

}  // namespace weir::compiler
