#include "compiler/emit/expressions.h"

#include <array>
#include <charconv>
#include <map>
#include <utility>

#include "compiler/emit/text.h"
#include "compiler/operator_code.h"

namespace weir::compiler {
namespace {

using Kind = Expression::Kind;
using TypeKind = Type::Kind;

std::string called(const std::string& function, const std::vector<std::string>& arguments) {
  return "weir::spl::op::" + function + '(' + join(arguments) + ')';
}

/// Its name in weir/spl/detail/operations.h.
const std::string& functionFor(const std::string& op) {
  static const std::map<std::string, std::string> names{
      {"+", "add"},       {"-", "subtract"},     {"*", "multiply"},    {"/", "divide"},
      {"%", "remainder"}, {"<<", "shiftLeft"},   {">>", "shiftRight"}, {"&", "bitAnd"},
      {"&&", "bitAnd"},   {"|", "bitOr"},        {"||", "bitOr"},      {"^", "bitXor"},
      {"<", "less"},      {"<=", "lessOrEqual"}, {">", "greater"},     {">=", "greaterOrEqual"},
      {"==", "equal"},    {"!=", "unequal"}};
  return names.at(op);
}

/// How many lists or maps lie around its elements, counting only the outermost in a row.
int layers(const Type* type) {
  return type->is(TypeKind::List) || type->is(TypeKind::Map) ? 1 + layers(type->parts.back()) : 0;
}

bool isConcatenation(const Expression& expression) {
  return expression.kind == Kind::Binary && expression.text == "+" &&
         expression.type->is(TypeKind::Rstring);
}

bool isWorthHoisting(const Expression& expression) {
  if (expression.type->is(TypeKind::Void)) return false;
  const auto isCall = [](const Expression& part) { return part.kind == Kind::Call; };
  const bool varies = expression.any([&](const Expression& part) {
    return (part.variable && !part.constant) || part.kind == Kind::Input ||
           part.kind == Kind::OutputFunction || part.kind == Kind::Intrinsic || part.hasEffect() ||
           (isCall(part) && part.function->body);
  });
  if (varies) return false;
  // Other calls could be costly where the program never reaches them.
  if (expression.any(isCall)) {
    return expression.any(
        [&](const Expression& part) { return isCall(part) && part.function->needsContext; });
  }
  return expression.any([](const Expression& part) {
    return (part.kind == Kind::Elements && part.type->isCollection()) ||
           part.type->is(TypeKind::Ustring);
  });
}

bool canFail(const Expression& part) {
  if (part.constant) return false;
  switch (part.kind) {
    case Kind::Index:
    case Kind::Slice:
    case Kind::Each:
    case Kind::Call:
      return true;
    case Kind::Cast:
      return part.type->hasBounds() ||
             !(part.type->isString() ||
               (part.type->isNumber() && !part.operands[0]->type->isString()));
    case Kind::Postfix:
      return part.text == "!";
    case Kind::Intrinsic:
      if (part.text == "submit") return !part.operands[1]->constant;
      return part.text == "setTimer" || part.text == "cancelTimer" || part.text == "setClockTimer";
    case Kind::Binary:
    case Kind::Assign:
      return part.text.find_first_of("/%") == 0 || part.text.starts_with("<<") ||
             part.text.starts_with(">>");
    default:
      return false;
  }
}

}  // namespace

const Expression* partThatCanFail(const Expression& expression) {
  const Expression* found = nullptr;
  expression.any([&](const Expression& part) {
    if (!canFail(part)) return false;
    const bool isOnItsLine = placeOf(part.position) == placeOf(expression.position);
    if (isOnItsLine || found == nullptr) found = &part;
    return isOnItsLine;
  });
  return found;
}

std::string ExpressionWriter::write(const Expression& expression) {
  if (expression.constant) return literal(expression);
  if (hoist && isWorthHoisting(expression)) return hoist(expression);
  return canFail(expression) && placeOf(expression.position) != place ? located(expression)
                                                                      : byKind(expression);
}

std::string ExpressionWriter::located(const Expression& expression) {
  const std::string own = placeOf(expression.position), outer = std::exchange(place, own);
  const std::string text = byKind(expression);
  place = outer;
  // A part of a variable is not copied.
  const bool stays = isPath(expression) &&
                     !expression.any([](const Expression& part) { return part.hasEffect(); });
  return "[&]() -> " + (stays ? "decltype(auto)" : definitions_.type(expression.type)) +
         " { try { return " + text + "; } catch (...) { weir::spl::rethrowAt(" + own + "); } }()";
}

std::string ExpressionWriter::byKind(const Expression& expression) {
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case Kind::Variable:
      return cppName(*expression.variable);
    case Kind::Input: {
      const std::string port = std::to_string(expression.port);
      return expression.history == 0
                 ? "in" + port
                 : "this->history" + port + '[' + std::to_string(expression.history) + ']';
    }
    case Kind::Attribute:
      return write(*operands[0]) + '.' + cppMember(expression.text);
    case Kind::Index:
      return inOrder(expression, [](const Operands& texts) { return called("get", texts); });
    case Kind::Slice:
      return inOrder(expression, [&](const Operands& texts) {
        return called("slice", {texts[0], operands[1] ? texts[1] : "0",
                                operands[2] ? texts.back() : "UINT64_MAX"});
      });
    case Kind::Unary:
    case Kind::Postfix:
      return unary(expression);
    case Kind::Binary:
    case Kind::Each:
      return binary(expression);
    case Kind::Assign:
      return assignment(expression);
    case Kind::Conditional:
      return '(' + write(*operands[0]) + " ? " + write(*operands[1]) + " : " + write(*operands[2]) +
             ')';
    case Kind::Cast:
      return definitions_.cast(write(*operands[0]), operands[0]->type, expression.type);
    case Kind::Elements:
      return elements(expression);
    case Kind::Call:
      return call(expression);
    case Kind::OutputFunction:
      return '(' + outputFunction(expression) + ')';
    case Kind::Intrinsic:
      return intrinsic(expression);
    case Kind::Literal:
    case Kind::Default:
    case Kind::Word:
      break;
  }
  return definitions_.type(expression.type) + "{}";
}

std::string ExpressionWriter::literal(const Expression& expression) {
  const Type* type = expression.type;
  if (const auto text = expression.string()) return definitions_.string(*text);
  if (type->is(TypeKind::Boolean)) return expression.integer() != 0 ? "true" : "false";
  std::string digits;
  if (type->isFloat()) {
    std::array<char, 32> buffer{};
    digits.assign(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), *expression.number(),
                                               std::chars_format::scientific)
                                     .ptr);
  } else if (const std::int64_t value = *expression.integer(); type->is(TypeKind::Uint64)) {
    digits = std::to_string(static_cast<std::uint64_t>(value)) + 'U';
  } else {
    digits = value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
  }
  return "static_cast<" + definitions_.type(type) + ">(" + digits + ')';
}

std::string ExpressionWriter::unary(const Expression& expression) {
  const std::string &op = expression.text, type = definitions_.type(expression.type);
  const bool isPostfix = expression.kind == Kind::Postfix;
  if (op == "++" || op == "--") {
    return called(isPostfix ? "stepAfter" : "stepBefore",
                  {path(*expression.operands[0], true, nullptr),
                   "weir::spl::op::" + functionFor(op.substr(1))});
  }
  const std::string operand = write(*expression.operands[0]);
  if (isPostfix) return op == "!" ? called("unwrap", {operand}) : operand + ".has_value()";
  if (op == "-" && expression.type->isInteger()) return called("subtract", {type + "{}", operand});
  return "static_cast<" + type + ">(" + op + operand + ')';
}

std::string ExpressionWriter::operation(const std::string& op, const Type* a, const Type* b,
                                        const Type* result, const Operands& operands) {
  if (op[0] == '.') {
    return called("pairwise<" + definitions_.type(result) + '>',
                  {operands[0], operands[1], "weir::spl::op::" + functionFor(op.substr(1))});
  }
  if (layers(a) != layers(b)) {
    const bool isLeft = layers(a) > layers(b);
    return called(
        "each<" + definitions_.type(result) + '>',
        {operands[!isLeft], "[one = " + operands[isLeft] + "](const auto& element) { return " +
                                called(functionFor(op), isLeft ? Operands{"element", "one"}
                                                               : Operands{"one", "element"}) +
                                "; }"});
  }
  const bool isPlain = a->isFloat() || (result->is(TypeKind::Boolean) && op != "&" && op != "|");
  return isPlain ? '(' + operands[0] + ' ' + op + ' ' + operands[1] + ')'
                 : called(functionFor(op), operands);
}

std::string ExpressionWriter::binary(const Expression& expression) {
  const std::string& op = expression.text;
  const Expression &a = *expression.operands[0], &b = *expression.operands[1];
  if (isConcatenation(expression)) return concatenation(expression);
  if (expression.kind == Kind::Binary && (op == "&&" || op == "||"))
    return '(' + write(a) + ' ' + op + ' ' + write(b) + ')';
  if (op == "?:") {
    const std::string name = 't' + std::to_string(temporaries_++);
    const std::string held = definitions_.type(a.type) + (isPath(a) && a.isPure() ? "& " : " ");
    return "[&]() -> " + definitions_.type(expression.type) + " { const " + held + name + " = " +
           write(a) + "; if (" + name + ") return *" + name + "; return " + write(b) + "; }()";
  }
  return inOrder(expression, [&](const Operands& texts) {
    return op == "in" ? called("contains", {texts[1], texts[0]})
                      : operation(op, a.type, b.type, expression.type, texts);
  });
}

/// A chain of them allocates once.
std::string ExpressionWriter::concatenation(const Expression& expression) {
  std::vector<const Expression*> parts, pending{&expression};
  while (!pending.empty()) {
    const Expression* part = pending.back();
    pending.pop_back();
    if (!isConcatenation(*part) || part->constant) {
      parts.push_back(part);
    } else {
      pending.insert(pending.end(), {part->operands[1].get(), part->operands[0].get()});
    }
  }
  return inOrder(expression.type, parts, std::vector<bool>(parts.size()), false,
                 [](const Operands& texts) { return called("concat", {'{' + join(texts) + '}'}); });
}

std::string ExpressionWriter::assignment(const Expression& expression) {
  const Expression &target = *expression.operands[0], &value = *expression.operands[1];
  const std::string op = expression.text.substr(0, expression.text.size() - 1);
  if (op.empty() && target.kind == Kind::Index && target.operands[0]->type->is(TypeKind::Map)) {
    const Expression& map = *target.operands[0];
    return inOrder(expression.type, {&map, target.operands[1].get(), &value}, {true, false, false},
                   false, [&](Operands texts) {
                     if (map.type->bound == 0)
                       return texts[0] + ".assign(" + texts[1] + ", " + texts[2] + ')';
                     texts.push_back(std::to_string(map.type->bound));
                     return called("assignWithin", texts);
                   });
  }
  return inOrder(expression, [&](const Operands& texts) {
    if (op.empty()) return "void(" + texts[0] + " = " + texts[1] + ')';
    if (target.type->is(TypeKind::Rstring) && target.type->bound == 0)
      return "void(" + texts[0] + " += " + texts[1] + ')';
    const std::string type = definitions_.type(target.type),
                      fitter = definitions_.fitter(target.type);
    if (layers(target.type) == 0 && fitter.empty()) {
      return called("update<" + type + '>',
                    {texts[0], "weir::spl::op::" + functionFor(op), texts[1]});
    }
    std::string result = operation(op, target.type, value.type, target.type, {"a", "b"});
    if (!fitter.empty()) result = called("fitted<" + type + '>', {result, fitter});
    return called(
        "update<" + type + '>',
        {texts[0], "[](const auto& a, const auto& b) { return " + result + "; }", texts[1]});
  });
}

/// Braces evaluate from left to right, and copy as they go.
std::string ExpressionWriter::elements(const Expression& expression) {
  Operands texts;
  for (const ExpressionPtr& operand : expression.operands) texts.push_back(write(*operand));
  const std::string type = definitions_.type(expression.type);
  if (expression.type->is(TypeKind::Tuple) || texts.empty()) return type + '{' + join(texts) + '}';
  const std::vector<const Type*>& parts = expression.type->parts;
  if (parts.size() == 1)
    return type + "(std::initializer_list<" + definitions_.type(parts[0]) + ">{" + join(texts) +
           "})";
  return inOrder(expression, [&](const Operands& ordered) {
    Operands pairs;
    for (std::size_t i = 0; i < ordered.size(); i += 2)
      pairs.push_back('{' + ordered[i] + ", " + ordered[i + 1] + '}');
    return type + "(std::initializer_list<" + type + "::value_type>{" + join(pairs) + "})";
  });
}

std::string ExpressionWriter::call(const Expression& expression) {
  const Function& function = *expression.function;
  return inOrder(expression, [&](Operands texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const Expression& argument = *expression.operands[i];
      if (!expression.changes(i)) continue;
      if (argument.type->is(TypeKind::Boolean) && argument.kind == Kind::Index &&
          argument.operands[0]->type->is(TypeKind::List)) {
        texts[i] = called("BitReference", {texts[i]}) + ".value()";
      } else if (argument.type->bound > 0) {
        texts[i] = called("BoundedReference", {texts[i], std::to_string(argument.type->bound)}) +
                   ".value()";
      }
    }
    if (function.needsContext) texts.insert(texts.begin(), context_);
    const std::string text =
        (function.native ? definitions_.nativeCall(expression) : cppName(function)) + '(' +
        join(texts) + ')';
    std::string value =
        function.body ? text
                      : "static_cast<" + definitions_.type(expression.type) + ">(" + text + ')';
    // It may wait or end the job, so what has been submitted goes on first.
    if (hasKey && function.isStateful && function.needsContext)
      return "(key.flush(), " + value + ')';
    return value;
  });
}

std::string ExpressionWriter::assignFrom(const Type* to, const Type* from,
                                         const Operands& operands) {
  std::string body;
  for (std::size_t i = 0; i < to->parts.size(); ++i) {
    const auto source = from->indexOf(to->names[i]);
    const Type* wanted = to->parts[i];
    if (!source || (from->parts[*source] != wanted &&
                    !(wanted->is(TypeKind::Optional) && from->parts[*source] == wanted->parts[0])))
      continue;
    body += "to." + cppMember(to->names[i]) + " = from." + cppMember(to->names[i]) + "; ";
  }
  return "[](" + definitions_.type(to) + "& to, const " + definitions_.type(from) + "& from) { " +
         body + "}(" + join(operands) + ')';
}

std::string ExpressionWriter::intrinsic(const Expression& expression) {
  const std::string& name = expression.text;
  const auto& operands = expression.operands;
  if (name == "currentPunct")
    return "static_cast<" + definitions_.type(expression.type) + ">(punctuation)";
  if (name == "getWatermark" && !hasKey)
    return "weir::spl::toInstant(weir::saturatingAdd(this->node->watermark(), weir::tick))";
  return inOrder(expression, [&](const Operands& texts) {
    if (name == "assignFrom") return assignFrom(operands[0]->type, operands[1]->type, texts);
    if (name == "getEventTime") return called("instantOf", texts);
    if (hasKey) return keyedIntrinsic(expression, texts);
    const std::string port = called("Index", {texts[1]}) + ".asPort(Node::outputTypeCount)";
    if (!operands[0]->type->is(TypeKind::Tuple))
      return "this->node->submit(static_cast<weir::Punctuation>(" + texts[0] + "), " + port + ')';
    const auto known = operands[1]->integer();
    return known ? "this->node->submit<" + std::to_string(*known) + ">(" + texts[0] + ')'
                 : "this->node->submit(" + texts[0] + ", " + port + ')';
  });
}

}  // namespace weir::compiler
