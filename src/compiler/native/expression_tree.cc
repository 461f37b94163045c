#include "compiler/native/expression_tree.h"

namespace weir::compiler {
namespace {

std::string literalClassOf(const Type& type) {
  if (type.is(Type::Kind::List) || type.is(Type::Kind::EmptyList)) return "ListLiteral";
  if (type.is(Type::Kind::Set) || type.is(Type::Kind::EmptyBraces)) return "SetLiteral";
  if (type.is(Type::Kind::Map)) return "MapLiteral";
  return type.is(Type::Kind::Tuple) ? "TupleLiteral" : "PrimitiveLiteral";
}

std::string treeClassOf(const Expression& expression) {
  using Kind = Expression::Kind;
  const std::string& text = expression.text;
  if (expression.kind != Kind::Word && expression.constant)
    return expression.type->is(Type::Kind::Enum) ? "Enum" : "PrimitiveLiteral";
  switch (expression.kind) {
    case Kind::Word:
      return "Enum";
    case Kind::Variable:
      return "Symbol";
    case Kind::Input:
      return expression.history == 0 ? "Stream" : "StreamHistory";
    case Kind::Attribute:
      return "Attribute";
    case Kind::Index:
    case Kind::Slice:
      return "Subscript";
    case Kind::Unary:
      return text == "++" || text == "--" ? "Prefix" : "Unary";
    case Kind::Postfix:
      if (text == "!") return "Unwrap";
      return text == "??" ? "IsPresent" : "Postfix";
    case Kind::Binary:
    case Kind::Each:
    case Kind::Assign:
      return text == "?:" ? "UnwrapOrElse" : "Binary";
    case Kind::Conditional:
      return "Conditional";
    case Kind::Cast:
      return "Cast";
    case Kind::Call:
    case Kind::OutputFunction:
    case Kind::Intrinsic:
      return "Call";
    case Kind::Literal:
    case Kind::Default:
    case Kind::Elements:
      break;
  }
  return literalClassOf(*expression.type);
}

bool hasCppType(const Type& type) {
  return !type.is(Type::Kind::Null) && !type.is(Type::Kind::EmptyList) &&
         !type.is(Type::Kind::EmptyBraces);
}

}  // namespace

Json expressionTreeOf(const ExpressionPtr& expression, const Invocation& op,
                      const std::string& enumeration, TemplateExpressions* cpp) {
  using Kind = Expression::Kind;
  if (!expression) return {};
  const Expression& node = *expression;
  const bool isWord = node.kind == Kind::Word;
  std::vector<Json> parts;
  if (!node.constant) {
    parts.reserve(node.operands.size());
    for (const ExpressionPtr& operand : node.operands)
      parts.push_back(expressionTreeOf(operand, op, enumeration, cpp));
  }
  Json::Members members{{"class", treeClassOf(node)},
                        {"type", isWord ? enumeration : ibmSpelling(node.type)},
                        {"spl", ibmSpelling(node)},
                        {"text", node.text},
                        {"parts", parts}};
  if (cpp != nullptr && (isWord || hasCppType(*node.type)))
    members.emplace_back("cpp", cpp->writePart(expression));
  if (const auto number = node.integer()) members.emplace_back("number", *number);
  if (node.kind == Kind::Slice) members.emplace_back("slice", true);
  if (node.kind == Kind::Elements) members.emplace_back("names", node.type->names);
  if (node.kind == Kind::Call) members.emplace_back("space", node.function->space);
  if (node.kind == Kind::Input) {
    members.insert(
        members.end(),
        {{"port", node.port}, {"name", op.inputs[node.port].name}, {"depth", node.history}});
  }
  return Json::object(members);
}

}  // namespace weir::compiler
