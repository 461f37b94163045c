#include <algorithm>
#include <array>

#include "compiler/syntax/cursor.h"

namespace weir::compiler::syntax {
namespace {

using Kind = Expr::Kind;

/// Loosest first. An operator ranks with its element-by-element form.
constexpr std::array<std::string_view, 11> levels{
    " || ",    " && ",  " in ",    " | ", " ^ ", " & ", " < <= > >= == != ",
    " << >> ", " + - ", " * / % ", " ?: "};

constexpr std::string_view assignments = " = += -= *= /= %= <<= >>= &= ^= |= ";

bool isAmong(std::string_view words, const std::string& word) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

/// An operator, which may be several tokens if it starts with ">".
struct Operator {
  std::string text;
  std::size_t tokens = 1;
};

Operator peekOperator(const Cursor& in) {
  if (in.peek().kind != Token::Kind::Symbol && !in.sees("in")) return {"none"};
  Operator op{std::string(in.peek().text)};
  const auto join = [&](std::string_view part) {
    const bool adjacent =
        in.peek(op.tokens).position.offset == in.peek().position.offset + op.tokens;
    if (!adjacent || !in.sees(part, op.tokens)) return;
    op.text += part;
    ++op.tokens;
  };
  if (op.text == ">") {
    join(">");
    join("=");
  }
  return op;
}

Expr take(Cursor& in, Kind kind, const Operator& op) {
  Expr result{kind, in.peek().position, op.text};
  result.position.length = static_cast<std::uint32_t>(op.text.size());
  for (std::size_t i = 0; i < op.tokens; ++i) in.next();
  return result;
}

Expr take(Cursor& in, Kind kind) { return take(in, kind, {std::string(in.peek().text)}); }

void add(Cursor& in, Expr& parent, Expr operand) {
  parent.depth = std::max(parent.depth, operand.depth + 1);
  parent.operands.push_back(std::move(operand));
  if (parent.depth <= Cursor::linksMax) return;
  in.fail(parent.position,
          "this expression chains more than " + std::to_string(Cursor::linksMax) + " operations",
          "move a part into a variable");
}

/// (item (',' item)*)? closer
void addUntil(Cursor& in, Expr& parent, std::string_view closer, Expr (*item)(Cursor&)) {
  if (in.accept(closer)) return;
  do {
    add(in, parent, item(in));
  } while (in.accept(","));
  if (!in.accept(closer)) in.failExpecting("\",\" or " + quote(closer));
}

/// element : expression (':' expression)?
Expr element(Cursor& in) {
  Expr key = expression(in);
  if (!in.sees(":")) return key;
  Expr mapping = take(in, Kind::Mapping);
  add(in, mapping, std::move(key));
  add(in, mapping, expression(in));
  return mapping;
}

/// primary : literal | qualifiedName | '(' expression ')' | '[' expressions? ']' | '{' elements?
/// '}'
Expr primary(Cursor& in) {
  if (in.peek().kind == Token::Kind::Number) return take(in, Kind::Number);
  if (in.sees("true") || in.sees("false") || in.sees("null")) return take(in, Kind::Keyword);
  if (in.peek().kind == Token::Kind::String) {
    const Token& token = in.next();
    const char last = token.text.back();
    return {Kind::String, token.position, token.value,
            last == token.text[0] ? "r" : std::string(1, last)};
  }
  if (in.seesName()) {
    Name name = in.qualifiedName("a value");
    return {Kind::Name, name.position, std::move(name.text), std::move(name.space)};
  }
  if (in.accept("(")) {
    Expr inner = expression(in);
    in.expect(")");
    inner.parenthesized = true;
    return inner;
  }
  if (!in.sees("[") && !in.sees("{")) {
    in.failExpecting("a value", seesTypeKeyword(in) && in.sees("(", 1)
                                    ? "write a cast as (" + std::string(in.peek().text) + ")value"
                                    : "");
  }
  const bool isList = in.sees("[");
  Expr literal = take(in, isList ? Kind::List : Kind::Braces);
  addUntil(in, literal, isList ? "]" : "}", isList ? expression : element);
  return literal;
}

/// subscript : '[' (expression | expression? ':' expression?) ']'
Expr subscript(Cursor& in, Expr value) {
  Expr result = take(in, Kind::Index);
  add(in, result, std::move(value));
  add(in, result, in.sees(":") ? Expr{} : expression(in));
  if (in.accept(":")) {
    result.kind = Kind::Slice;
    add(in, result, in.sees("]") ? Expr{} : expression(in));
  }
  in.expect("]");
  return result;
}

/// postfix : primary ('(' expressions? ')' | '.' ID | subscript | '++' | '--' | '!' | '??')*
Expr postfix(Cursor& in) {
  for (Expr value = primary(in);;) {
    Expr outer;
    if (in.sees("[")) {
      outer = subscript(in, std::move(value));
    } else if (in.accept("(")) {
      outer = {Kind::Call, value.position};
      add(in, outer, std::move(value));
      addUntil(in, outer, ")", expression);
    } else if (in.accept(".")) {
      Name name = in.name("an attribute");
      outer = {Kind::Member, name.position, std::move(name.text)};
      add(in, outer, std::move(value));
    } else if (in.sees("++") || in.sees("--") || in.sees("!") || in.sees("??")) {
      outer = take(in, Kind::Postfix);
      add(in, outer, std::move(value));
    } else {
      return value;
    }
    value = std::move(outer);
  }
}

bool startsOperand(const Cursor& in, std::size_t ahead) {
  const Token& token = in.peek(ahead);
  if (token.kind == Token::Kind::Symbol) return isAmong(" ( { ~ ", std::string(token.text));
  if (token.kind == Token::Kind::Keyword)
    return isAmong(" true false null ", std::string(token.text));
  return token.kind != Token::Kind::End;
}

/// Whether the brackets that open at `ahead` cannot be a subscript.
bool opensList(const Cursor& in, std::size_t ahead) {
  constexpr std::size_t reach = 1000;
  int depth = 0;
  for (std::size_t i = ahead; i < ahead + reach; ++i) {
    depth += in.sees("[", i) + in.sees("(", i) + in.sees("{", i);
    depth -= in.sees("]", i) + in.sees(")", i) + in.sees("}", i);
    if (depth == 0) return i == ahead + 1;
    if (depth == 1 && in.sees(",", i)) return true;
  }
  return true;
}

/// `(T)[1]` and `(T)-1` are taken for a subscript and a difference, which the checker mends.
bool seesCast(const Cursor& in) {
  if (!in.sees("(")) return false;
  if (seesTypeKeyword(in, 1)) return true;
  const std::size_t length = typeNameLength(in, 1), after = length + 2;
  if (length == 0 || !in.sees(")", length + 1)) return false;
  if (in.sees("[", after)) return opensList(in, after);
  return startsOperand(
      in, after + (in.sees("!", after) || in.sees("++", after) || in.sees("--", after)));
}

/// prefix : ('!' | '-' | '~' | '++' | '--' | '(' type ')') prefix | postfix
Expr prefix(Cursor& in) {
  Expr result;
  if (seesCast(in)) {
    result = take(in, Kind::Cast);
    result.type = std::make_shared<TypeExpr>(type(in));
    in.expect(")");
  } else if (in.sees("!") || in.sees("-") || in.sees("~") || in.sees("++") || in.sees("--")) {
    result = take(in, Kind::Unary);
  } else {
    return postfix(in);
  }
  const Cursor::Nesting nesting(in);
  add(in, result, prefix(in));
  return result;
}

/// binary : prefix (operator binary)*, for the operators of `least` and tighter levels
Expr binary(Cursor& in, std::size_t least) {
  for (Expr left = prefix(in);;) {
    const Operator op = peekOperator(in);
    const std::string plain = op.text.size() > 1 && op.text[0] == '.' ? op.text.substr(1) : op.text;
    std::size_t level = least;
    while (level < levels.size() && !isAmong(levels[level], plain)) ++level;
    if (level == levels.size()) return left;
    Expr result = take(in, Kind::Binary, op);
    add(in, result, std::move(left));
    const Cursor::Nesting nesting(in, true);
    add(in, result, binary(in, level + 1));
    left = std::move(result);
  }
}

}  // namespace

/// conditional : binary ('?' conditional ':' conditional)?
Expr conditional(Cursor& in) {
  Expr condition = binary(in, 0);
  if (!in.sees("?")) return condition;
  const Cursor::Nesting nesting(in, true);
  Expr result = take(in, Kind::Conditional);
  add(in, result, std::move(condition));
  add(in, result, conditional(in));
  in.expect(":");
  add(in, result, conditional(in));
  return result;
}

/// expression : conditional (assignment expression)?
Expr expression(Cursor& in) {
  const Cursor::Nesting nesting(in);
  Expr target = conditional(in);
  const Operator op = peekOperator(in);
  if (!isAmong(assignments, op.text)) return target;
  Expr result = take(in, Kind::Assign, op);
  add(in, result, std::move(target));
  add(in, result, expression(in));
  return result;
}

}  // namespace weir::compiler::syntax
