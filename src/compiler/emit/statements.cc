#include "compiler/emit/statements.h"

#include <algorithm>

#include "compiler/emit/text.h"

namespace weir::compiler {

using StatementKind = Statement::Kind;

void BodyWriter::line(const std::string& text) {
  text_ += std::string(2 * static_cast<std::size_t>(depth_), ' ') + text + '\n';
}

std::string BodyWriter::locate(const Expression& expression) {
  const Expression* part = partThatCanFail(expression);
  if (part == nullptr) return {};
  canFail_ = true;
  expressions_.place = placeOf(part->position);
  return "at = " + expressions_.place;
}

void BodyWriter::write(const std::string& before, const Expression& expression,
                       const std::string& after) {
  if (const std::string note = locate(expression); !note.empty()) line(note + ';');
  line(before + expressions_.write(expression) + after);
}

std::string BodyWriter::condition(const Expression& expression) {
  const std::string note = locate(expression);
  return (note.empty() ? "" : note + ", ") + expressions_.write(expression);
}

std::string BodyWriter::finish() const {
  if (!canFail_) return "{\n" + text_ + '}';
  // The optimizer keeps `at` in the handlers alone, so it costs nothing until something fails.
  return "{\n  const char* at = \"\";\n  try {\n" + text_ +
         "  } catch (...) { weir::spl::rethrowAt(at); }\n}";
}

void BodyWriter::writeBranch(const Statement& statement) {
  ++depth_;
  if (statement.kind == StatementKind::Block) {
    for (const Statement& inner : statement.body) write(inner);
  } else {
    write(statement);
  }
  --depth_;
}

void BodyWriter::writeIf(const Statement& statement) {
  std::string opening = "if (";
  for (const Statement* link = &statement;; link = &link->body[1], opening = "} else if (") {
    line(opening + condition(*link->expression) + ") {");
    writeBranch(link->body[0]);
    if (link->body.size() == 1) break;
    if (link->body[1].kind == StatementKind::If) continue;
    line("} else {");
    writeBranch(link->body[1]);
    break;
  }
  line("}");
}

void BodyWriter::writeFor(const Statement& statement) {
  const Expression& collection = *statement.expression;
  const Type* type = collection.type;
  const std::string name = cppName(*statement.variable),
                    element = expressions_.definitions().type(statement.variable->type);
  // The loop goes over the collection as it was, whatever its body does.
  const bool isStable = isPath(collection) && !statement.body[0].any([&](const Expression& part) {
    return changesRootOf(part, collection);
  });
  line("{");
  if (type->isCollection()) {
    write((isStable ? "const auto& all" : "const auto all") + name + " = ", collection);
  } else {
    write("const auto all" + name + " = weir::spl::op::elementsOf(", collection, ");");
  }
  line("for (const auto& each" + name + " : all" + name + ") {");
  line("  const " + element + "& " + name + " = each" + name +
       (type->is(Type::Kind::Map) ? ".first;" : ";"));
  if (yieldsAt && yieldsAt(statement)) line("  this->yield();");
  writeBranch(statement.body[0]);
  line("}}");
}

void BodyWriter::write(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::Block:
      line("{");
      writeBranch(statement);
      return line("}");
    case StatementKind::Declare: {
      const Variable& variable = *statement.variable;
      const std::string head = (variable.isMutable ? "" : "const ") +
                               expressions_.definitions().type(variable.type) + ' ' +
                               cppName(variable);
      return statement.expression ? write(head + " = ", *statement.expression) : line(head + "{};");
    }
    case StatementKind::Evaluate:
      return write("static_cast<void>(", *statement.expression, ");");
    case StatementKind::If:
      return writeIf(statement);
    case StatementKind::While: {
      const bool yields = yieldsAt && yieldsAt(statement);
      line(std::string("while (") + (yields ? "this->yield(), " : "") +
           condition(*statement.expression) + ") {");
      if (yields) line("  if (this->shutdownRequested()) return;");
      writeBranch(statement.body[0]);
      return line("}");
    }
    case StatementKind::For:
      return writeFor(statement);
    case StatementKind::Break:
      return line("break;");
    case StatementKind::Continue:
      return line("continue;");
    case StatementKind::Return:
      return statement.expression ? write("return ", *statement.expression) : line("return;");
  }
}

}  // namespace weir::compiler
