#include "compiler/slice.h"

#include <algorithm>
#include <set>
#include <utility>

namespace weir::compiler {
namespace {

/// Whether it evaluates its other operands only as the first says.
bool branches(const Expression& value) {
  return value.kind == Expression::Kind::Conditional ||
         (value.kind == Expression::Kind::Binary &&
          (value.text == "&&" || value.text == "||" || value.text == "?:"));
}

/// Walks the code from its end, so that it knows what is wanted before it meets what writes that.
class Slicer {
 public:
  explicit Slicer(std::set<const Variable*> wanted) : wanted_(std::move(wanted)) {}

  template <class Code>
  Statement blockOf(const Code& code) {
    Statement block;
    add(code, block.body);
    std::ranges::reverse(block.body);
    return block;
  }

 private:
  using Reversed = std::vector<Statement>;

  struct Loop {
    bool isKept = false;
    /// `kept_` at the end of its body.
    std::size_t keptAfter = 0;
  };

  void add(const Statement& statement, Reversed& out) {
    switch (statement.kind) {
      case Statement::Kind::Block:
        std::for_each(statement.body.rbegin(), statement.body.rend(),
                      [&](const Statement& inner) { add(inner, out); });
        return;
      case Statement::Kind::Declare:
        if (wanted_.contains(statement.variable.get())) return keep(statement, out);
        return add(statement.expression, out);
      case Statement::Kind::Evaluate:
        return add(statement.expression, out);
      case Statement::Kind::If:
        return addBranches(statement.expression, statement.body, out);
      case Statement::Kind::While:
      case Statement::Kind::For:
        return addLoop(statement, out);
      case Statement::Kind::Break:
        if (loops_.back().isKept) keep(statement, out);
        return;
      case Statement::Kind::Continue:
        if (kept_ > loops_.back().keptAfter) keep(statement, out);
        return;
      case Statement::Kind::Return:
        if (statement.expression || kept_ > 0 || std::ranges::any_of(loops_, &Loop::isKept))
          keep(statement, out);
        return;
    }
  }

  void add(const ExpressionPtr& value, Reversed& out) {
    if (!value) return;
    if (writesWanted(*value))
      return keep({.kind = Statement::Kind::Evaluate, .expression = value}, out);
    const std::vector<ExpressionPtr>& operands = value->operands;
    if (!branches(*value)) {
      std::for_each(operands.rbegin(), operands.rend(),
                    [&](const ExpressionPtr& operand) { add(operand, out); });
      return;
    }
    std::vector<ExpressionPtr> arms(operands.begin() + 1, operands.end());
    if (arms.size() == 1 && value->text != "&&") arms.insert(arms.begin(), nullptr);
    addBranches(operands[0], arms, out);
  }

  template <class Code>
  void addBranches(const ExpressionPtr& condition, const std::vector<Code>& arms, Reversed& out) {
    Statement choice{.kind = Statement::Kind::If, .expression = condition};
    for (const Code& arm : arms) choice.body.push_back(blockOf(arm));
    while (!choice.body.empty() && choice.body.back().body.empty()) choice.body.pop_back();
    choice.body.empty() ? add(condition, out) : keep(std::move(choice), out);
  }

  /// One round may feed the next, so it is walked until nothing more is found.
  void addLoop(const Statement& loop, Reversed& out) {
    const ExpressionPtr& head = loop.expression;
    Statement body;
    for (std::size_t found = SIZE_MAX; std::exchange(found, findings()) != findings();) {
      if (head && head->any([this](const Expression& part) { return writesWanted(part); }))
        keptLoops_.insert(&loop);
      const bool isKept = keptLoops_.contains(&loop);
      if (isKept) want(head);
      loops_.push_back({isKept, kept_});
      body = blockOf(loop.body.front());
      loops_.pop_back();
      if (!body.body.empty()) keptLoops_.insert(&loop);
    }
    if (!keptLoops_.contains(&loop)) return;
    keep({.kind = loop.kind, .expression = head, .variable = loop.variable, .body = {body}}, out);
  }

  std::size_t findings() const { return wanted_.size() + keptLoops_.size(); }

  void keep(Statement statement, Reversed& out) {
    want(statement.expression);
    out.push_back(std::move(statement));
    ++kept_;
  }

  void want(const ExpressionPtr& value) {
    if (!value) return;
    value->forEach([this](const Expression& part) {
      if (part.variable || part.kind == Expression::Kind::Input)
        wanted_.insert(part.variable.get());
    });
  }

  bool writesWanted(const Expression& value) const {
    if (value.clearsState()) return true;
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      if (!value.changes(i)) continue;
      const Variable* target = value.operands[i]->root().variable.get();
      if (wanted_.contains(target)) return true;
    }
    return false;
  }

  /// Null stands for the input tuple, which a Custom may change.
  std::set<const Variable*> wanted_;
  std::set<const Statement*> keptLoops_;
  /// Those around the statement in hand.
  std::vector<Loop> loops_;
  std::size_t kept_ = 0;
};

}  // namespace

Statement sliceForState(const Statement& handler, const Variable& variable) {
  return Slicer({&variable}).blockOf(handler);
}

Statement sliceForResults(const Function& function) {
  std::set<const Variable*> results;
  for (const auto& parameter : function.parameters) {
    if (parameter->isMutable) results.insert(parameter.get());
  }
  return Slicer(std::move(results)).blockOf(*function.body);
}

}  // namespace weir::compiler
