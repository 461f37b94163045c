#pragma once

#include <string>
#include <vector>

#include "compiler/code.h"

namespace weir::compiler {

/// Whether it is a call that asks for a submission value by a constant name.
bool asksForSubmissionValue(const Expression& expression);

/// Spells expressions so that two agree if they compute the same in the same way, whatever their
/// layout, their brackets, and the names of streams and constants. Checkpoints hold this text, so
/// a change to it keeps saved jobs from resuming.
class CanonicalText {
 public:
  enum class Typing { Exact, Loose };

  /// Loose text has no types, and so stays the same when a variable is widened.
  explicit CanonicalText(Typing typing = Typing::Exact) : typing_(typing) {}

  std::string of(const Expression& expression);
  std::string of(const std::vector<ExpressionPtr>& expressions);
  std::string of(const Statement& statement);

  /// A hash of what the program's functions that those reach compute. Empty for none.
  std::string ofFunctions();

  /// The calls in all of that which ask for a submission value.
  const std::vector<const Expression*>& submissionCalls() const { return submissionCalls_; }

 private:
  std::string ofCall(const Expression& call);
  std::string ofVariable(const Variable& variable);
  std::string ofType(const Type& type) const;

  Typing typing_;
  std::vector<const Function*> functions_;
  /// Of the function in hand, in order of appearance.
  std::vector<const Variable*> locals_;
  std::vector<const Expression*> submissionCalls_;
};

}  // namespace weir::compiler
