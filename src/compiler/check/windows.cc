// The `window` clause.

#include <algorithm>

#include "compiler/check/annotations.h"
#include "compiler/check/clauses.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"

namespace weir::compiler {
namespace {

using syntax::Expr;
using WindowKind = WindowClause::Kind;

struct Item {
  const Expr& expr;
  std::string word = expr.kind == Expr::Kind::Call ? expr.operands[0].text : expr.text;
  std::size_t arguments = expr.kind == Expr::Kind::Call ? expr.operands.size() - 1 : 0;

  const Expr& argument(std::size_t index) const { return expr.operands[index + 1]; }
};

WindowPolicy checkDelta(const Item& item, std::size_t port, const Scope& scope) {
  Scope withTuple = scope.inner();
  withTuple.part = Scope::Part::Tuples;
  withTuple.port = port;
  ExpressionPtr attribute = checkValue(item.argument(0), withTuple);
  const Type* type = attribute->type;
  if (!isWrong(attribute) &&
      (!attribute->readsInput() || (!type->isNumber() && !type->is(Type::Kind::Timestamp)))) {
    attribute = scope.wrong(attribute->position,
                            "delta takes an attribute that is a number or a timestamp");
  }
  ExpressionPtr size = type->is(Type::Kind::Timestamp)
                           ? checkSeconds(item.argument(1), "the distance", scope)
                           : convert(checkValue(item.argument(1), scope), attribute->type,
                                     Conversion::Literal, "the distance", scope);
  return {WindowPolicy::Kind::Delta, std::move(size), std::move(attribute)};
}

std::optional<WindowPolicy> checkPolicy(const Item& item, std::size_t port, const Scope& scope) {
  const auto is = [&](const char* word, std::size_t arguments) {
    return item.word == word && item.arguments == arguments;
  };
  if (is("count", 1))
    return WindowPolicy{WindowPolicy::Kind::Count,
                        checkCount(item.argument(0), "the count", scope)};
  if (is("time", 1))
    return WindowPolicy{WindowPolicy::Kind::Time,
                        checkSeconds(item.argument(0), "the time", scope)};
  if (is("punct", 0)) return WindowPolicy{WindowPolicy::Kind::Punct};
  return is("delta", 2) ? std::optional(checkDelta(item, port, scope)) : std::nullopt;
}

bool checkSetting(const Item& item, WindowClause& window, const Scope& scope) {
  const std::string& word = item.word;
  const bool counts = word == "partitionCount" || word == "tupleCount";
  const bool evicts = counts || word == "partitionAge";
  const bool describesPanes = word == "intervalDuration" || word == "creationPeriod" ||
                              word == "discardAge" || word == "intervalOffset";
  if (item.arguments == 0 || item.arguments > 1U + counts || (!evicts && !describesPanes))
    return false;
  if (describesPanes != (window.kind == WindowKind::TimeInterval)) {
    scope.error(item.expr.position,
                word + (describesPanes ? " belongs to a timeInterval window"
                                       : " does not apply to a timeInterval window"));
  } else if (evicts && (!window.partitioned || !window.settings.empty())) {
    scope.error(item.expr.position,
                "one policy for evicting partitions may follow the word partitioned");
  } else if (window.settings.contains(word)) {
    scope.error(item.expr.position, word + " is given twice");
  }
  window.settings[word] =
      (counts ? checkCount : checkSeconds)(item.argument(0), "the " + word, scope);
  return true;
}

void checkShape(const WindowClause& window, const std::vector<WindowPolicy>& policies,
                const Scope& scope) {
  const Position& position = window.position;
  if (window.kind == WindowKind::TimeInterval) {
    if (policies.empty() && window.settings.contains("intervalDuration")) return;
    scope.error(position, "a timeInterval window has an intervalDuration, and no policy",
                "write timeInterval, intervalDuration(60.0)");
  } else if (window.kind == WindowKind::Tumbling) {
    if (policies.size() != 1)
      scope.error(position, "a tumbling window has one policy", "write tumbling, count(10)");
  } else if (policies.empty() || policies.size() > 2) {
    scope.error(position, "a sliding window has an eviction policy, and may have a trigger policy",
                "write sliding, count(10), count(1)");
  } else if (policies.front().kind == WindowPolicy::Kind::Punct ||
             policies.back().kind == WindowPolicy::Kind::Punct) {
    scope.error(position, "only a tumbling window can have the policy punct()");
  }
  for (const WindowPolicy& policy : policies) {
    const double size = policy.size ? policy.size->number().value_or(1) : 1;
    const bool isTime = policy.kind == WindowPolicy::Kind::Time;
    if (size < 0 || (isTime && size == 0))
      scope.error(policy.size->position,
                  isTime ? "a time must be more than 0" : "this cannot be negative");
  }
}

}  // namespace

void checkWindow(const syntax::Setting& clause, std::size_t port, const Scope& scope) {
  WindowClause& window = scope.invocation->inputs[port].window.emplace();
  window.position = clause.values.empty() ? clause.name.position : clause.values[0].position;
  const std::vector<std::string> kinds{"tumbling", "sliding", "timeInterval"};
  const auto kind =
      std::find(kinds.begin(), kinds.end(), clause.values.empty() ? "" : clause.values[0].text);
  if (kind == kinds.end()) return scope.error(window.position, "a window is " + listOf(kinds));
  window.kind = static_cast<WindowKind>(kind - kinds.begin());

  std::vector<WindowPolicy> policies;
  for (std::size_t i = 1; i < clause.values.size(); ++i) {
    const Item item{clause.values[i]};
    if (item.expr.isBareName() && item.word == "partitioned") {
      window.partitioned = true;
    } else if (auto policy = checkPolicy(item, port, scope)) {
      policies.push_back(std::move(*policy));
    } else if (!checkSetting(item, window, scope)) {
      return scope.error(
          item.expr.position, "this is no part of a window",
          "the policies are count(n), time(seconds), delta(attribute, distance) and punct()");
    }
  }
  checkShape(window, policies, scope);
  if (!policies.empty()) window.eviction = policies[0];
  if (window.kind != WindowKind::Sliding) return;
  window.trigger = policies.size() > 1
                       ? policies[1]
                       : WindowPolicy{.size = makeLiteral(scope.type(Type::Kind::Int64),
                                                          window.position, std::int64_t{1})};
}

}  // namespace weir::compiler
