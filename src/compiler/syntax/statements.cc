#include "compiler/syntax/cursor.h"

namespace weir::compiler::syntax {
namespace {

using StmtKind = Stmt::Kind;

bool seesDeclaration(const Cursor& in) {
  if (in.sees("mutable") || seesTypeKeyword(in)) return true;
  const std::size_t length = typeNameLength(in);
  return length > 0 && in.seesName(length);
}

Expr parenthesized(Cursor& in) {
  in.expect("(");
  Expr inner = expression(in);
  in.expect(")");
  return inner;
}

/// if : 'if' '(' expression ')' statement ('else' statement)?
Stmt ifStatement(Cursor& in) {
  Stmt result{StmtKind::If, in.next().position, parenthesized(in)};
  result.body.push_back(statement(in));
  if (!in.accept("else")) return result;
  const Cursor::Nesting nesting(in, true);
  result.body.push_back(in.sees("if") ? ifStatement(in) : statement(in));
  return result;
}

/// for : 'for' '(' type ID 'in' expression ')' statement
Stmt forStatement(Cursor& in) {
  Stmt result{StmtKind::For, in.next().position};
  in.expect("(");
  auto elementType = std::make_shared<TypeExpr>(type(in));
  result.declarations.push_back({in.name("a variable"), std::move(elementType)});
  if (!in.accept("in")) in.failExpecting("\"in\"", "count with for (int32 i in range(n))");
  result.expression = expression(in);
  in.expect(")");
  result.body.push_back(statement(in));
  return result;
}

}  // namespace

/// declarations : 'mutable'? type ID ('=' expression)? (',' ID ('=' expression)?)* ';'
std::vector<Declaration> declarations(Cursor& in) {
  const bool isMutable = in.accept("mutable");
  const auto shared = std::make_shared<TypeExpr>(type(in));
  auto all = in.list(",", [&](Cursor& each) {
    Declaration declaration{each.name("a variable"), shared, isMutable};
    if (each.accept("=")) declaration.value = expression(each);
    return declaration;
  });
  in.expect(";");
  return all;
}

/// block : '{' statement* '}'
Stmt block(Cursor& in) {
  Stmt result{StmtKind::Block, in.peek().position};
  in.expect("{");
  while (!in.sees("}") && !in.atEnd()) in.recovering([&] { result.body.push_back(statement(in)); });
  if (!in.accept("}")) in.fail(result.position, "this block never ends", "close it with }");
  return result;
}

/// statement : block | declarations | 'type' typeDefinition | if | for
///           | 'while' '(' expression ')' statement
///           | ('break' | 'continue' | 'return' expression? | expression)? ';'
Stmt statement(Cursor& in) {
  const Cursor::Nesting nesting(in);
  if (in.sees("{")) return block(in);
  if (in.sees("if")) return ifStatement(in);
  if (in.sees("for")) return forStatement(in);
  Stmt result{.position = in.peek().position};
  if (in.accept("while")) {
    result.kind = StmtKind::While;
    result.expression = parenthesized(in);
    result.body.push_back(statement(in));
    return result;
  }
  if (in.accept("type")) return {StmtKind::DefineType, result.position, {}, {}, typeDefinition(in)};
  if (seesDeclaration(in)) return {StmtKind::Declare, result.position, {}, declarations(in)};

  if (in.accept("break")) {
    result.kind = StmtKind::Break;
  } else if (in.accept("continue")) {
    result.kind = StmtKind::Continue;
  } else if (in.accept("return")) {
    result.kind = StmtKind::Return;
    if (!in.sees(";")) result.expression = expression(in);
  } else if (!in.sees(";")) {
    result.kind = StmtKind::Evaluate;
    result.expression = expression(in);
  }
  in.expect(";");
  return result;
}

}  // namespace weir::compiler::syntax
