#include "compiler/canonical.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "compiler/operator_code.h"
#include "compiler/slice.h"
#include "weir/core/key.h"

namespace weir::compiler {
namespace {

/// Its place in the list, to which it is added if it is new.
template <class T>
std::string placeIn(std::vector<const T*>& list, const T* item) {
  const auto place = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (place == list.size()) list.push_back(item);
  return std::to_string(place);
}

std::string constantText(const Expression& value, const std::string& type) {
  if (const auto* text = std::get_if<std::string>(&*value.constant)) return cLiteral(*text);
  const std::string cast = '(' + type + ')';
  if (const auto* whole = std::get_if<std::int64_t>(&*value.constant))
    return cast + std::to_string(*whole);
  std::array<char, 32> digits{};
  return cast +
         std::string(
             digits.data(),
             std::to_chars(digits.begin(), digits.end(), std::get<double>(*value.constant)).ptr);
}

/// Whether a cast gives the value that it takes, if both types are wide enough.
bool keepsValue(const Expression& cast) {
  const Type &from = *cast.operands[0]->type, &to = *cast.type;
  return to.is(Type::Kind::Optional) || (from.isNumber() && to.isFloat()) ||
         (from.isInteger() && to.isInteger());
}

}  // namespace

bool asksForSubmissionValue(const Expression& expression) {
  return expression.kind == Expression::Kind::Call && expression.function->space == "spl.utility" &&
         expression.function->name.starts_with("getSubmissionTime") &&
         expression.operands[0]->string();
}

std::string CanonicalText::of(const Expression& expression) {
  using enum Expression::Kind;
  if (expression.constant) return constantText(expression, ofType(*expression.type));
  const std::vector<ExpressionPtr>& operands = expression.operands;
  if (typing_ == Typing::Loose && expression.kind == Cast && keepsValue(expression))
    return of(*operands[0]);
  const std::string& text = expression.text;
  switch (expression.kind) {
    case Word:
      return text;
    case Variable:
      return ofVariable(*expression.variable);
    case Input:
      return "in" + std::to_string(expression.port) +
             (expression.history > 0 ? '[' + std::to_string(expression.history) + ']' : "");
    case Attribute:
      return of(*operands[0]) + '.' + text;
    case Index:
    case Slice:
      return "at(" + of(operands) + ')';
    case Postfix:
      return '(' + of(operands) + ')' + text;
    case Binary:
    case Each:
    case Assign:
      return '(' + of(*operands[0]) + ' ' + text + ' ' + of(*operands[1]) + ')';
    case Conditional:
      return "if(" + of(operands) + ')';
    case Call:
      return ofCall(expression);
    case Unary:
    case OutputFunction:
    case Intrinsic:
      return text + '(' + of(operands) + ')';
    case Literal:
    case Default:
    case Cast:
    case Elements:
      break;
  }
  return ofType(*expression.type) + '(' + of(operands) + ')';
}

std::string CanonicalText::of(const std::vector<ExpressionPtr>& expressions) {
  std::vector<std::string> parts;
  parts.reserve(expressions.size());
  for (const ExpressionPtr& each : expressions) parts.push_back(each ? of(*each) : "");
  return join(parts);
}

std::string CanonicalText::ofCall(const Expression& call) {
  const Function& function = *call.function;
  if (asksForSubmissionValue(call)) submissionCalls_.push_back(&call);
  const std::string name =
      function.body ? "function" + placeIn(functions_, &function) : function.name;
  return name + '(' + of(call.operands) + ')';
}

std::string CanonicalText::ofType(const Type& type) const {
  return typing_ == Typing::Exact ? type.text : "";
}

std::string CanonicalText::ofVariable(const Variable& variable) {
  if (!variable.isState) return "local" + placeIn(locals_, &variable);
  return variable.isMutable || !variable.initial ? variable.name : of(*variable.initial);
}

std::string CanonicalText::of(const Statement& statement) {
  using enum Statement::Kind;
  constexpr std::array<std::pair<Statement::Kind, const char*>, 9> words{{{Block, ""},
                                                                          {Declare, "let"},
                                                                          {Evaluate, "do"},
                                                                          {If, "if"},
                                                                          {While, "while"},
                                                                          {For, "for"},
                                                                          {Break, "break"},
                                                                          {Continue, "continue"},
                                                                          {Return, "return"}}};
  std::string text =
      std::ranges::find(words, statement.kind, &decltype(words)::value_type::first)->second;
  if (statement.variable)
    text += ' ' + ofType(*statement.variable->type) + ' ' + ofVariable(*statement.variable);
  if (statement.expression) text += ' ' + of(*statement.expression);
  text += '{';
  for (const Statement& inner : statement.body) text += of(inner);
  return text + '}';
}

std::string CanonicalText::ofFunctions() {
  std::string bodies;
  // NOLINTNEXTLINE(modernize-loop-convert): a body may add to the list.
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    const Function& function = *functions_[i];
    locals_.clear();
    for (const auto& parameter : function.parameters) bodies += ofVariable(*parameter) + ',';
    bodies += of(sliceForResults(function));
  }
  return bodies.empty() ? "" : std::to_string(hashKey(bodies));
}

}  // namespace weir::compiler
