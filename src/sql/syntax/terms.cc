// Expressions, from the loosest operator to the tightest.

#include <algorithm>

#include "sql/functions/functions.h"
#include "sql/syntax/parser.h"

namespace weir::sql::syntax {
namespace {

int lengthIn(std::string_view text) {
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<int>(std::ranges::count_if(text, startsCharacter));
}

}  // namespace

TermPtr Parser::finish(Term term) const {
  term.span = since(term.span);
  for (const TermPtr& argument : term.arguments)
    term.depth = std::max(term.depth, argument->depth + 1);
  if (term.depth > depthMax) {
    throw Mistake(term.span,
                  "this expression is more than " + std::to_string(depthMax) + " levels deep",
                  "compute its parts in a view");
  }
  return std::make_shared<const Term>(std::move(term));
}

TermPtr Parser::call(std::string function, Terms arguments, const Span& start) const {
  return finish({Term::Kind::Call, start, std::move(function), std::move(arguments)});
}

TermPtr Parser::constant(Value value, Type type, const Span& start) const {
  return finish(
      {.span = start, .literal = constantOf(std::move(value), std::move(type), since(start))});
}

TermPtr Parser::keyword(std::string_view word) const {
  return constant(Value::ofText(word), {Type::Char, lengthIn(word)}, tokens_[next_ - 1].span);
}

TermPtr Parser::nullOf(Type type) const {
  return constant({}, std::move(type), tokens_[next_ - 1].span);
}

// term = conjunction {OR conjunction}
TermPtr Parser::term() {
  const Level level(*this);
  return connective("OR");
}

// conjunction = negation {AND negation}
TermPtr Parser::connective(std::string_view word) {
  const Span start = here();
  Terms operands;
  do {
    operands.push_back(word == "OR" ? connective("AND") : negation());
  } while (accept(word));
  return operands.size() == 1 ? operands[0] : call(std::string(word), std::move(operands), start);
}

// negation = NOT negation | predicate
TermPtr Parser::negation() {
  const Span start = here();
  if (!accept("NOT")) return predicate();
  const Level level(*this);
  return call("NOT", {negation()}, start);
}

// predicate = arithmetic {comparison | IS test | [NOT] negatable | OVERLAPS period}
TermPtr Parser::predicate() {
  for (TermPtr left = arithmetic();;) {
    if (const std::string op = acceptOneOf({"=", "<>", "<", "<=", ">", ">="}); !op.empty()) {
      left = comparison(op, left);
    } else if (accept("IS NOT")) {
      left = call("NOT", {isTest(left)}, left->span);
    } else if (accept("IS")) {
      left = isTest(left);
    } else if (sees("NOT BETWEEN") || sees("NOT IN") || sees("NOT LIKE") || sees("NOT ILIKE") ||
               sees("NOT SIMILAR")) {
      take();
      left = call("NOT", {negatable(left)}, left->span);
    } else if (sees("BETWEEN") || sees("IN") || sees("LIKE") || sees("ILIKE") ||
               sees("SIMILAR TO")) {
      left = negatable(left);
    } else if (accept("OVERLAPS")) {
      Terms ends;
      for (const TermPtr& period : {left, arithmetic()}) {
        if (!period->calls("ROW") || period->arguments.size() != 2)
          throw Mistake(period->span, "OVERLAPS compares periods, each written as (start, end)");
        ends.insert(ends.end(), period->arguments.begin(), period->arguments.end());
      }
      left = call("OVERLAPS", std::move(ends), left->span);
    } else {
      return left;
    }
  }
}

// comparison = op (arithmetic | (ANY | SOME | ALL) "(" query ")")
TermPtr Parser::comparison(const std::string& op, const TermPtr& left) {
  const bool isAll = sees("ALL (");
  if (!isAll && !((sees("ANY (") || sees("SOME (")) && seesQuery(2)))
    return call(op, {left, arithmetic()}, left->span);
  static const std::map<std::string, std::string> opposites{{"=", "<>"}, {"<>", "="}, {"<", ">="},
                                                            {">=", "<"}, {">", "<="}, {"<=", ">"}};
  next_ += 2;
  Term any{Term::Kind::In, left->span, isAll ? opposites.at(op) : op, {left}};
  any.query = query();
  expect(")");
  return isAll ? call("NOT", {finish(any)}, left->span) : finish(any);
}

// test = NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM arithmetic | JSON [kind]
TermPtr Parser::isTest(const TermPtr& operand) {
  const Span& start = operand->span;
  const std::string word =
      expectOneOf({"NULL", "TRUE", "FALSE", "UNKNOWN", "DISTINCT FROM", "JSON"});
  if (word == "DISTINCT FROM")
    return call("NOT", {call("IS NOT DISTINCT FROM", {operand, arithmetic()}, start)}, start);
  if (word != "JSON") return call(word == "UNKNOWN" ? "IS NULL" : "IS " + word, {operand}, start);
  const std::string kind = acceptOneOf({"VALUE", "SCALAR", "ARRAY", "OBJECT"});
  return call("IS JSON", {operand, keyword(kind.empty() ? "VALUE" : kind)}, start);
}

// negatable = BETWEEN [SYMMETRIC] arithmetic AND arithmetic | IN "(" (query | terms) ")"
//           | (LIKE | ILIKE | SIMILAR TO) arithmetic [ESCAPE arithmetic]
TermPtr Parser::negatable(const TermPtr& operand) {
  const Span& start = operand->span;
  const std::string word = expectOneOf({"BETWEEN", "IN", "LIKE", "ILIKE", "SIMILAR TO"});
  if (word == "BETWEEN") {
    const bool isSymmetric = acceptOneOf({"SYMMETRIC", "ASYMMETRIC"}) == "SYMMETRIC";
    const TermPtr low = arithmetic();
    expect("AND");
    const TermPtr high = arithmetic();
    const auto within = [&](const TermPtr& a, const TermPtr& b) {
      return call("AND", {call(">=", {operand, a}, start), call("<=", {operand, b}, start)}, start);
    };
    return isSymmetric ? call("OR", {within(low, high), within(high, low)}, start)
                       : within(low, high);
  }
  Terms arguments{operand};
  if (word == "IN") {
    const bool hasQuery = seesQueryInParentheses();
    expect("(");
    const QueryPtr rows = hasQuery ? query() : nullptr;
    if (!hasQuery) std::ranges::copy(commaList(&Parser::term), std::back_inserter(arguments));
    expect(")");
    if (!hasQuery) return call("IN", std::move(arguments), start);
    return finish({.kind = Term::Kind::In,
                   .span = start,
                   .name = "=",
                   .arguments = arguments,
                   .query = rows});
  }
  arguments.push_back(arithmetic());
  if (accept("ESCAPE")) arguments.push_back(arithmetic());
  if (word != "ILIKE") return call(word, std::move(arguments), start);
  for (TermPtr& argument : arguments) argument = call("LOWER", {argument}, argument->span);
  return call("LIKE", std::move(arguments), start);
}

// arithmetic = product {("+" | "-" | "||") product}
// product = signed {("*" | "/" | "%") signed}
TermPtr Parser::arithmetic(int level) {
  const Span start = here();
  const auto operand = [&] { return level == 0 ? arithmetic(1) : signedTerm(); };
  for (TermPtr left = operand();;) {
    const std::string op =
        level == 0 ? acceptOneOf({"+", "-", "||"}) : acceptOneOf({"*", "/", "%"});
    if (op.empty()) return left;
    left = call(op, {left, operand()}, start);
  }
}

// signed = ("+" | "-") signed | primary {postfix}
TermPtr Parser::signedTerm() {
  const Span start = here();
  const std::string sign = acceptOneOf({"+", "-"});
  if (sign.empty()) return postfix(primary());
  // The least INT and BIGINT have no positive literal of their own type.
  if (sign == "-" && peek().kind == Token::Kind::Number && !sees("::", 1)) {
    const std::string digits = take().text;
    return finish({.span = start, .literal = numberLiteral('-' + digits, since(start))});
  }
  const Level level(*this);
  return call(sign, {signedTerm()}, start);
}

// postfix = "[" term "]" | "." name | "::" type
TermPtr Parser::postfix(TermPtr operand) {
  for (;;) {
    Term next{Term::Kind::Call, operand->span, "ITEM", {operand}};
    if (accept("[")) {
      next.arguments.push_back(term());
      expect("]");
    } else if (accept(".")) {
      next.kind = Term::Kind::Field;
      next.path = {name("a field's name")};
    } else if (accept("::")) {
      next.kind = Term::Kind::Cast;
      next.type = dataType();
    } else {
      return operand;
    }
    operand = finish(std::move(next));
  }
}

TermPtr Parser::primary() {
  const Span start = here();
  if (TermPtr found = literal()) return found;
  if (sees("(")) return parenthesized();
  if (sees("CASE")) return caseTerm();
  if (sees("EXISTS (") && seesQuery(2)) {
    next_ += 2;
    const QueryPtr rows = query();
    expect(")");
    return finish({.kind = Term::Kind::Exists, .span = start, .query = rows});
  }
  if (sees("ARRAY [") || sees("MAP [")) {
    const std::string function = take().key;
    take();
    Terms items = commaList(&Parser::term);
    expect("]");
    return call(function, std::move(items), start);
  }
  const std::string now = acceptOneOf(
      {"CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "LOCALTIMESTAMP", "LOCALTIME"});
  if (now.empty()) return nameOrCall();
  if (!accept("( )")) precision(0, 0, 9);
  return call(now, {}, start);
}

/// Null if none follows.
TermPtr Parser::literal() {
  const Span start = here();
  const Token& token = peek();
  const Token::Kind after = peek(1).kind;
  const bool stringFollows = after == Token::Kind::String || after == Token::Kind::Parameter;
  if (accept("NULL")) return nullOf(Type::Null);
  if (accept("TRUE") || accept("FALSE"))
    return constant(Value::ofBoolean(token.key == "TRUE"), Type::Boolean, start);
  if (sees("INTERVAL") && (stringFollows || after == Token::Kind::Number ||
                           (sees("-", 1) && peek(2).kind == Token::Kind::String)))
    return intervalLiteral();
  if (stringFollows && !acceptOneOf({"DATE", "TIME", "TIMESTAMP"}).empty()) {
    const Type::Kind kind = token.key == "DATE"   ? Type::Date
                            : token.key == "TIME" ? Type::Time
                                                  : Type::Timestamp;
    const std::string text = take().text;
    return finish({.span = start, .literal = timeLiteral(kind, text, since(start))});
  }
  switch (token.kind) {
    case Token::Kind::Number:
      return finish({.span = start, .literal = numberLiteral(take().text, start)});
    case Token::Kind::Bytes:
      take();
      return constant(Value::ofText(token.text),
                      {Type::Binary, static_cast<int>(token.text.size())}, start);
    case Token::Kind::String: {
      std::string text;
      // Literals on lines of their own make one.
      do {
        text += take().text;
      } while (peek().kind == Token::Kind::String &&
               start.source->text.find('\n', since(start).offset + since(start).length) <
                   here().offset);
      return constant(Value::ofText(text), {Type::Char, lengthIn(text)}, start);
    }
    case Token::Kind::Parameter:
      return finish({.kind = Term::Kind::Parameter,
                     .span = start,
                     .literal = constantOf(Value::ofText(take().text), Type::string(), start)});
    default:
      return nullptr;
  }
}

// parenthesized = "(" (query | term {"," term}) ")"
TermPtr Parser::parenthesized() {
  const bool hasQuery = seesQueryInParentheses();
  Term whole{hasQuery ? Term::Kind::Subquery : Term::Kind::Call, take().span, "ROW"};
  if (hasQuery) {
    whole.query = query();
  } else {
    whole.arguments = commaList(&Parser::term);
  }
  expect(")");
  if (whole.arguments.size() != 1) return finish(std::move(whole));
  Term inner = *whole.arguments[0];
  inner.span = whole.span;
  return finish(std::move(inner));
}

// case = CASE [term] WHEN term {"," term} THEN term {WHEN ...} [ELSE term] END
TermPtr Parser::caseTerm() {
  const Span start = take().span;
  const TermPtr subject = sees("WHEN") ? nullptr : term();
  Terms arguments;
  do {
    expect("WHEN");
    Terms tests = subject ? commaList(&Parser::term) : Terms{term()};
    const Span first = tests[0]->span;
    if (subject) tests.insert(tests.begin(), subject);
    arguments.push_back(subject ? call(tests.size() > 2 ? "IN" : "=", tests, first) : tests[0]);
    expect("THEN");
    arguments.push_back(term());
  } while (sees("WHEN"));
  arguments.push_back(accept("ELSE") ? term() : nullOf(Type::Null));
  expect("END");
  return call("CASE", std::move(arguments), start);
}

// nameOrCall = name "(" arguments ")" | name {"." name} ["." "*"]
TermPtr Parser::nameOrCall() {
  if (!seesName()) {
    const bool followsComma = next_ > 0 && tokens_[next_ - 1].key == ",";
    fail("an expression", followsComma ? "remove the comma before it" : "");
  }
  if (sees("(", 1)) return functionCall();
  Term column{Term::Kind::Name, here()};
  do {
    if (accept("*")) {
      column.kind = Term::Kind::Star;
      break;
    }
    column.path.push_back(name());
  } while (accept("."));
  return finish(std::move(column));
}

}  // namespace weir::sql::syntax
