#include "compiler/check/statements.h"

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using StatementKind = Statement::Kind;
using syntax::Stmt;

Statement checkBlock(std::span<const Stmt> statements, const Position& position,
                     const Scope& outer) {
  Scope scope = outer.inner();
  Statement block{StatementKind::Block, position};
  for (const Stmt& stmt : statements) {
    if (stmt.kind == Stmt::Kind::DefineType) {
      scope.localTypes[stmt.definition->name.text] = resolveType(stmt.definition->type, scope);
    } else if (stmt.kind == Stmt::Kind::Declare) {
      for (const syntax::Declaration& declaration : stmt.declarations) {
        const auto variable = checkDeclaration(declaration, false, scope);
        block.body.push_back(
            {StatementKind::Declare, declaration.name.position, variable->initial, variable});
      }
    } else {
      block.body.push_back(checkStatement(stmt, scope));
    }
  }
  return block;
}

Statement checkBranching(const Stmt& stmt, const Scope& scope) {
  const bool loops = stmt.kind == Stmt::Kind::While;
  Statement result{
      loops ? StatementKind::While : StatementKind::If, stmt.position,
      checkAs(*stmt.expression, scope.type(Type::Kind::Boolean), "the condition", scope)};
  Scope within = scope.inner();
  within.inLoop |= loops;
  for (const Stmt& branch : stmt.body) result.body.push_back(checkStatement(branch, within));
  return result;
}

Statement checkFor(const Stmt& stmt, const Scope& scope) {
  const syntax::Declaration& declaration = stmt.declarations[0];
  const Type* type = resolveType(*declaration.type, scope);
  const ExpressionPtr collection = checkValue(*stmt.expression, scope);
  const Type* element = elementOf(collection->type, scope);
  if (element == nullptr) {
    scope.error(collection->position,
                "a loop goes over a list, set or map, but this is " + collection->type->text,
                collection->type->isInteger() ? "count with range(n)" : "");
  } else if (!isWrong(collection) && !type->is(Type::Kind::Error) && type != element &&
             type != scope.types().unbounded(element)) {
    scope.error(declaration.name.position,
                quote(declaration.name.text) + " is " + type->text + ", but the loop gives " +
                    element->text,
                collection->type->is(Type::Kind::Map) ? "a loop over a map gives its keys"
                                                      : "declare it " + element->text);
  }
  const auto variable = std::make_shared<Variable>(declaration.name.text, type, false, false,
                                                   scope.environment->nextId++);
  Scope within = scope.inner();
  within.inLoop = true;
  declare(variable, declaration.name.position, within);
  return {StatementKind::For,
          stmt.position,
          collection,
          variable,
          {checkStatement(stmt.body[0], within)}};
}

Statement checkReturn(const Stmt& stmt, const Scope& scope) {
  const Type* result = scope.function ? scope.function->result : scope.type(Type::Kind::Void);
  if (!stmt.expression) {
    if (result->kind > Type::Kind::Void)
      scope.error(stmt.position, "this must return " + result->text, "give the value");
    return {StatementKind::Return, stmt.position};
  }
  if (result->is(Type::Kind::Void))
    scope.error(stmt.position, "no value can be returned from here", "write return;");
  return {StatementKind::Return, stmt.position,
          result->is(Type::Kind::Void) ? nullptr
                                       : checkAs(*stmt.expression, result, "the result", scope)};
}

Statement checkEvaluate(const Stmt& stmt, const Scope& scope) {
  ExpressionPtr value = checkLoosely(*stmt.expression, scope);
  if (!value->type->is(Type::Kind::Void)) value = asValue(value, scope);
  if (value->kind == Expression::Kind::Binary && value->text == "==") {
    scope.environment->diagnostics.warning(value->position, "this comparison does nothing",
                                           "assign with =");
  }
  return {StatementKind::Evaluate, stmt.position, value};
}

}  // namespace

void declare(const std::shared_ptr<const Variable>& variable, const Position& position,
             Scope& scope) {
  if (!scope.variables.try_emplace(variable->name, variable).second) {
    scope.error(position, quote(variable->name) + " is already declared here",
                "rename one of them");
  }
}

std::shared_ptr<const Variable> checkDeclaration(const syntax::Declaration& declaration,
                                                 bool isState, Scope& scope) {
  const syntax::Name& name = declaration.name;
  auto variable =
      std::make_shared<Variable>(name.text, resolveType(*declaration.type, scope),
                                 declaration.isMutable, isState, scope.environment->nextId++);
  if (declaration.value) {
    Scope within = scope.inner();
    // Its enumerators are in scope, wherever it is defined.
    within.localTypes[""] = variable->type;
    variable->initial = convert(checkLoosely(*declaration.value, within), variable->type,
                                Conversion::Cast, "the value of " + quote(name.text), scope);
  } else if (!declaration.isMutable) {
    scope.error(name.position, quote(name.text) + " is constant, but has no value",
                "give it one, or declare it mutable");
  }
  declare(variable, name.position, scope);
  return variable;
}

Statement checkStatement(const Stmt& stmt, const Scope& scope) {
  const Step step(*scope.environment, stmt.position);
  switch (stmt.kind) {
    case Stmt::Kind::Block:
      return checkBlock(stmt.body, stmt.position, scope);
    case Stmt::Kind::Declare:
    case Stmt::Kind::DefineType:
      return checkBlock({&stmt, 1}, stmt.position, scope);
    case Stmt::Kind::Evaluate:
      return checkEvaluate(stmt, scope);
    case Stmt::Kind::If:
    case Stmt::Kind::While:
      return checkBranching(stmt, scope);
    case Stmt::Kind::For:
      return checkFor(stmt, scope);
    case Stmt::Kind::Return:
      return checkReturn(stmt, scope);
    case Stmt::Kind::Break:
    case Stmt::Kind::Continue:
      break;
  }
  if (!scope.inLoop)
    scope.error(stmt.position, "this stands in no loop", "leave a handler or function with return");
  return {stmt.kind == Stmt::Kind::Break ? StatementKind::Break : StatementKind::Continue,
          stmt.position};
}

}  // namespace weir::compiler
