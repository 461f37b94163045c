#include "sql/eval/expression.h"

#include <xxhash.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "io/text/hex.h"
#include "sql/eval/routine.h"
#include "sql/eval/value_text.h"

// An expression may be an argument of several others. So each walk remembers the calls that it has
// seen, or a short script could take exponential time.

namespace weir::sql {
namespace {

/// A longer text gives way to its hash.
constexpr std::size_t canonicalBytesMax = 16384;

void appendQuoted(std::string_view content, std::string& text) {
  text += '\'';
  for (const char c : content) text.append(c == '\'' ? 2 : 1, c);
  text += '\'';
}

void appendLiteral(const Value& value, const Type& type, std::string& text) {
  if (value.isNull()) {
    text += "NULL";
  } else if (type.isBytes()) {
    text += "x'";
    appendHex(value.text(), text);
    text += '\'';
  } else if (type.isNested()) {
    text += type.is(Type::Array) ? "ARRAY[" : type.is(Type::Row) ? "ROW(" : "MAP[";
    for (std::size_t i = 0; i < value.items().size(); ++i) {
      if (i > 0) text += ", ";
      appendLiteral(value.items()[i], type.partAt(i), text);
    }
    text += type.is(Type::Row) ? ')' : ']';
  } else if (type.isNumber() || type.is(Type::Boolean)) {
    appendText(value, type, {}, text);
  } else {
    std::string content;
    appendText(value, type, {}, content);
    appendQuoted(content, text);
  }
}

std::string constantText(const Expression& constant) {
  const Type& type = constant.type;
  std::string text;
  appendLiteral(constant.value, type, text);
  const bool showsType = type.is(Type::Int) || type.is(Type::Boolean) || type.isString();
  if (constant.value.isNull() ? type.is(Type::Null) : showsType) return text;
  return "CAST(" + text + " AS " + type.text() + ')';
}

bool isInfix(const Expression& call) {
  if (call.arguments.size() < 2) return false;
  return !isLetter(call.name.front()) || call.calls("AND") || call.calls("OR") ||
         call.calls("IS NOT DISTINCT FROM");
}

class CanonicalWriter {
 public:
  explicit CanonicalWriter(const std::function<std::string(ColumnId)>& nameOf) : nameOf_(nameOf) {}

  std::string write(const Expression& expression) {
    if (expression.isConstant()) return constantText(expression);
    if (expression.isColumn()) return nameOf_(expression.column);
    if (const auto found = written_.find(&expression); found != written_.end())
      return found->second;
    std::string text = writeCall(expression);
    if (text.size() > canonicalBytesMax) {
      XXH128_canonical_t hash;
      XXH128_canonicalFromHash(&hash, XXH3_128bits(text.data(), text.size()));
      text = expression.name + "(#";
      appendHex({reinterpret_cast<const char*>(hash.digest), sizeof hash.digest}, text);
      text += ')';
    }
    return written_[&expression] = text;
  }

 private:
  std::string writeCall(const Expression& call) {
    const bool infix = isInfix(call);
    const bool postfix = call.name.starts_with("IS ") && call.arguments.size() == 1;
    std::string text = infix || postfix ? "(" : call.name + '(';
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      if (i > 0) text += infix ? ' ' + call.name + ' ' : ", ";
      text += write(*call.arguments[i]);
    }
    if (postfix) text += ' ' + call.name;
    if (call.name.ends_with("CAST")) text += " AS " + call.type.text();
    if (call.routine && !call.routine->context.empty()) text += ' ' + call.routine->context;
    return text + ')';
  }

  const std::function<std::string(ColumnId)>& nameOf_;
  std::unordered_map<const Expression*, std::string> written_;
};

bool containsUnseen(const Expression& expression,
                    const std::function<bool(const Expression&)>& test,
                    std::unordered_set<const Expression*>& seen) {
  if (!expression.arguments.empty() && !seen.insert(&expression).second) return false;
  return test(expression) ||
         std::ranges::any_of(expression.arguments, [&](const ExpressionPtr& argument) {
           return containsUnseen(*argument, test, seen);
         });
}

ExpressionPtr substituteOnce(const ExpressionPtr& expression,
                             const std::function<ExpressionPtr(const Expression&)>& replacement,
                             std::unordered_map<const Expression*, ExpressionPtr>& done) {
  if (expression->isColumn()) {
    const ExpressionPtr replaced = replacement(*expression);
    return replaced ? replaced : expression;
  }
  if (expression->arguments.empty()) return expression;
  if (const auto found = done.find(expression.get()); found != done.end()) return found->second;
  Expressions arguments;
  for (const ExpressionPtr& argument : expression->arguments)
    arguments.push_back(substituteOnce(argument, replacement, done));
  if (arguments == expression->arguments) return done[expression.get()] = expression;
  auto copy = std::make_shared<Expression>(*expression);
  copy->arguments = std::move(arguments);
  return done[expression.get()] = std::move(copy);
}

}  // namespace

ExpressionPtr constantOf(Value value, Type type, const Span& span) {
  return std::make_shared<const Expression>(
      Expression{.type = std::move(type), .span = span, .value = std::move(value)});
}

ExpressionPtr columnOf(ColumnId column, Type type, const Span& span) {
  return std::make_shared<const Expression>(Expression{
      .kind = Expression::Kind::Column, .type = std::move(type), .span = span, .column = column});
}

bool contains(const Expression& expression, const std::function<bool(const Expression&)>& test) {
  std::unordered_set<const Expression*> seen;
  return containsUnseen(expression, test, seen);
}

ExpressionPtr substitute(
    const ExpressionPtr& expression,
    const std::function<ExpressionPtr(const Expression& column)>& replacement) {
  std::unordered_map<const Expression*, ExpressionPtr> done;
  return substituteOnce(expression, replacement, done);
}

std::string canonicalText(const Expression& expression,
                          const std::function<std::string(ColumnId)>& nameOf) {
  return CanonicalWriter(nameOf).write(expression);
}

}  // namespace weir::sql
