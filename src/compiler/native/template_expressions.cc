#include "compiler/native/template_expressions.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "compiler/emit/text.h"
#include "compiler/native/models.h"

namespace weir::compiler {
namespace {

/// Empty unless it is an input tuple, or an attribute at any depth.
std::string getterOf(const Expression& expression) {
  if (expression.kind == Expression::Kind::Input && expression.history == 0)
    return "iport$" + std::to_string(expression.port);
  if (expression.kind != Expression::Kind::Attribute) return {};
  const std::string whole = getterOf(*expression.operands[0]);
  return whole.empty() ? "" : whole + ".get_" + expression.text + "()";
}

/// The arguments of a constant's constructor. Empty if C++ has no literal for it.
std::string cppLiteralOf(const Expression& constant) {
  const Type& type = *constant.type;
  if (const auto text = constant.string()) {
    const bool holdsNul = text->find('\0') != std::string::npos;
    return cLiteral(*text) + (holdsNul ? ", " + std::to_string(text->size()) : "");
  }
  if (type.is(Type::Kind::Enum) || (type.isFloat() && !std::isfinite(*constant.number())))
    return {};
  if (!type.isInteger() || type.bits() < 64) return plainValue(constant);
  if (!type.isSigned()) return plainValue(constant) + "ULL";
  return constant.integer() == INT64_MIN ? "" : plainValue(constant) + "LL";
}

void findCalls(const ExpressionPtr& expression, std::vector<ExpressionPtr>& calls) {
  if (!expression) return;
  if (expression->kind == Expression::Kind::OutputFunction) return calls.push_back(expression);
  for (const ExpressionPtr& operand : expression->operands) findCalls(operand, calls);
}

}  // namespace

bool TemplateExpressions::isFixed(const Expression& expression) {
  return expression.isPure() && !expression.readsInput() && !expression.hasOutputFunction();
}

std::string TemplateExpressions::write(const ExpressionPtr& expression, bool rewriteAllowed) {
  if (expression->kind == Expression::Kind::Word) return expression->text;
  if (std::string getter = getterOf(*expression); !getter.empty()) return getter;
  if (expression->kind == Expression::Kind::OutputFunction) {
    std::vector<std::string> arguments;
    for (const ExpressionPtr& operand : expression->operands)
      arguments.push_back(write(operand, rewriteAllowed));
    // Templates remove the operator's name from a call, or define it as their class.
    const auto& native = expression->function->native;
    return (native ? native->cppName : "::" + op_.spec->name + "::" + expression->text) + '(' +
           join(arguments) + ')';
  }
  if (expression->constant && !(rewriteAllowed && expression->string())) {
    if (const std::string literal = cppLiteralOf(*expression); !literal.empty())
      return types_.type(expression->type) + '(' + literal + ')';
  }
  return isFixed(*expression) ? member(expression) : function(expression, rewriteAllowed);
}

std::string TemplateExpressions::writePart(const ExpressionPtr& part) {
  const bool isComputed = part->kind != Expression::Kind::Word && !part->constant;
  return isComputed && isFixed(*part) ? function(part, false) : write(part, false);
}

std::string TemplateExpressions::member(const ExpressionPtr& expression) {
  const auto [known, isNew] = memberNames_.try_emplace(expression, "lit$" + std::to_string(count_));
  if (!isNew) return known->second;
  ++count_;
  const bool isWord = expression->kind == Expression::Kind::Word;
  const std::string type = isWord ? "SPL::rstring" : types_.type(expression->type);
  members_ += "  " + type + ' ' + known->second + " = weir::compat::asIbm<" + type + ">(" +
              (isWord ? cLiteral(expression->text) : compile(expression).callee + "()") + ");\n";
  return known->second;
}

TemplateExpressions::Compiled TemplateExpressions::compile(const ExpressionPtr& expression) {
  Compiled compiled;
  Signature signature;
  std::vector<std::string> parameters;
  for (std::size_t port = 0; port < op_.inputs.size(); ++port) {
    if (!expression->readsInput(port)) continue;
    signature.inputs.push_back(port);
    parameters.push_back("const " + code_.type(op_.inputs[port].type) + '&');
  }
  compiled.ports = signature.inputs;
  findCalls(expression, compiled.calls);
  for (const ExpressionPtr& call : compiled.calls) {
    parameters.push_back("const std::function<" + code_.type(call->type) + "()>&");
    signature.extra.push_back(parameters.back() + " call" + std::to_string(signature.extra.size()));
  }
  signature.outputFunction = [&calls = compiled.calls](const Expression& call) {
    const auto found = std::find_if(calls.begin(), calls.end(),
                                    [&](const ExpressionPtr& each) { return each.get() == &call; });
    return "call" + std::to_string(found - calls.begin()) + "()";
  };
  const std::string lambda = code_.function(expression, signature),
                    name = 'e' + std::to_string(count_++);
  compiled.needsLogic = !lambda.starts_with("[]");
  if (compiled.needsLogic) {
    fields_ += "  std::function<" + code_.type(expression->type) + '(' + join(parameters) + ")> " +
               name + ";\n";
    lambdas_.push_back(lambda);
  } else {
    outside_ += "constexpr auto " + name + " = " + lambda + ";\n";
  }
  compiled.callee = (compiled.needsLogic ? "expressions$." : space_ + "::") + name;
  return compiled;
}

/// Makes Weir's tuple `inN`, with no more attributes than the expression reads.
std::string TemplateExpressions::copyInput(const Expression& expression, std::size_t port) {
  const auto isInput = [&](const Expression& part) {
    return part.kind == Expression::Kind::Input && part.port == port;
  };
  std::set<std::string> attributes;
  int wholeUses = 0;
  expression.forEach([&](const Expression& part) {
    wholeUses += isInput(part);
    if (part.kind != Expression::Kind::Attribute || !isInput(*part.operands[0])) return;
    --wholeUses;
    attributes.insert(part.text);
  });
  const Type* type = op_.inputs[port].type;
  if (wholeUses > 0) attributes.insert(type->names.begin(), type->names.end());
  const std::string number = std::to_string(port);
  std::string text = "  ::job::" + code_.type(type) + " in" + number + ";\n";
  for (const std::string& attribute : attributes) {
    text += "  weir::compat::toWeir(tuple" + number + ".get_" + attribute + "(), in" + number +
            '.' + cppMember(attribute) + ");\n";
  }
  return text;
}

std::string TemplateExpressions::function(const ExpressionPtr& expression, bool rewriteAllowed) {
  const Compiled compiled = compile(expression);
  std::vector<std::string> given, parameters, passed;
  std::string body;
  for (const std::size_t port : compiled.ports) {
    const std::string number = std::to_string(port);
    given.push_back("iport$" + number);
    parameters.push_back("const auto& tuple" + number);
    passed.push_back("in" + number);
    body += copyInput(*expression, port);
  }
  for (const ExpressionPtr& call : compiled.calls) {
    const std::string name = "call" + std::to_string(given.size());
    given.push_back("[&]() -> " + types_.type(call->type) + " { return " +
                    write(call, rewriteAllowed) + "; }");
    parameters.push_back("const auto& " + name);
    passed.push_back("[&] { return weir::compat::asWeir(" + name + "()); }");
  }
  const std::string name = (compiled.needsLogic ? "lit$" : "expr$") + std::to_string(count_++),
                    type = types_.type(expression->type);
  (compiled.needsLogic ? members_ : functions_) +=
      "inline " + type + ' ' + name + '(' + join(parameters) +
      (compiled.needsLogic ? ") const {\n" : ") {\n") + body + "  return weir::compat::asIbm<" +
      type + ">(weir::compat::withIbmErrors({}, [&] { return " + compiled.callee + '(' +
      join(passed) + "); }));\n}\n";
  return name + '(' + join(given) + ')';
}

}  // namespace weir::compiler
