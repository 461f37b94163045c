#include "compiler/emit/operator_writer.h"

#include <algorithm>

#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

bool isAttributeOfInput(const Expression& expression) {
  if (expression.kind == Expression::Kind::Input) return expression.history == 0;
  return expression.kind == Expression::Kind::Attribute &&
         isAttributeOfInput(*expression.operands[0]);
}

}  // namespace

std::string OperatorWriter::write() {
  if (invocation_.spec->emit) invocation_.spec->emit(invocation_, *this);
  for (std::size_t port = 0; port < invocation_.inputs.size(); ++port) {
    if (invocation_.inputs[port].threaded)
      line("site.graph().threaded(site.input(" + std::to_string(port) + "));");
  }
  defineState();
  noteValues();
  addRegionAnnotations();
  addEventTime();
  noteLikelyTime();
  const bool isKeyed = invocation_.isKeyed();
  std::string members = isKeyed ? keyedHandlers() : handlers();
  // All the others have now said what they hoist.
  members += initializer();
  return "struct " + name_ + " final : weir::spl::Logic {\n" + name_ + "() : Logic(" +
         (isKeyed ? keyedTraits() : traits()) + ") {}\n" + stateMembers() + members +
         "void build(weir::spl::Site& site, weir::spl::Context& cx) override {\n" + build_ +
         "}\n};\n";
}

bool OperatorWriter::prints() const {
  const auto isPrint = [](const Expression& part) {
    return part.kind == Expression::Kind::Call && part.function->prints;
  };
  bool found = prints_ || (invocation_.onProcess && invocation_.onProcess->any(isPrint));
  for (const InputPort& input : invocation_.inputs)
    found |= input.onTuple && input.onTuple->any(isPrint);
  return found;
}

ExpressionWriter OperatorWriter::perTuple() {
  ExpressionWriter expressions(definitions_, "(*this)");
  expressions.hoist = [this](const Expression& part) {
    hoisted_.push_back(&part);
    return "this->hoisted" + std::to_string(hoisted_.size() - 1) + ".get()";
  };
  return expressions;
}

std::string OperatorWriter::handler(const Statement& body) {
  ExpressionWriter expressions = perTuple();
  BodyWriter writer(expressions);
  writer.write(body);
  return writer.finish() + '\n';
}

void OperatorWriter::note(const std::string& member, const std::string& text) {
  line("weir::detail::notesOf(site.graph(), site.main())." + member + " = " + text + ';');
}

std::string OperatorWriter::value(const ExpressionPtr& expression) {
  ExpressionWriter expressions(definitions_, "(*this)");
  if (partThatCanFail(*expression) == nullptr) return expressions.write(*expression);
  BodyWriter body(expressions);
  body.write("return ", *expression);
  return "[&]() -> " + type(expression->type) + ' ' + body.finish() + "()";
}

std::string OperatorWriter::lambda(const Signature& signature, const std::string& first,
                                   const std::string& result,
                                   const std::function<void(BodyWriter&)>& fill) {
  std::vector<std::string> parameters;
  if (!first.empty()) parameters.push_back(first);
  for (const std::size_t port : signature.inputs) {
    parameters.push_back("const " + type(invocation_.inputs[port].type) + "& in" +
                         std::to_string(port));
  }
  parameters.insert(parameters.end(), signature.extra.begin(), signature.extra.end());
  ExpressionWriter expressions = perTuple();
  expressions.outputFunction = signature.outputFunction;
  BodyWriter body(expressions);
  fill(body);
  const std::string text = body.finish();
  // One that captures nothing takes no room in a window, and can be assigned.
  const bool captures = !invocation_.state.empty() || text.find("this") != std::string::npos;
  return (captures ? "[this](" : "[](") + join(parameters) + ") -> " + result + ' ' + text;
}

std::string OperatorWriter::function(const ExpressionPtr& expression, const Signature& signature) {
  held_.push_back(expression);
  const std::string result = type(expression->type);
  return lambda(signature, "", isAttributeOfInput(*expression) ? "const " + result + '&' : result,
                [&](BodyWriter& body) { body.write("return ", *expression); });
}

std::string OperatorWriter::key(const std::vector<ExpressionPtr>& parts,
                                const Signature& signature) {
  if (parts.size() == 1) return function(parts[0], signature);
  held_.insert(held_.end(), parts.begin(), parts.end());
  std::vector<std::string> types;
  types.reserve(parts.size());
  for (const ExpressionPtr& part : parts) types.push_back(type(part->type));
  const std::string result = parts.empty() ? "weir::NoKey" : "std::tuple<" + join(types) + '>';
  return lambda(signature, "", result, [&](BodyWriter& body) {
    body.line(result + " key;");
    for (std::size_t i = 0; i < parts.size(); ++i)
      body.write("std::get<" + std::to_string(i) + ">(key) = ", *parts[i]);
    body.line("return key;");
  });
}

std::string OperatorWriter::assigner(std::size_t outputPort, const Signature& signature) {
  return assigner(invocation_.outputs[outputPort], signature);
}

std::string OperatorWriter::assigner(const OutputPort& output, const Signature& signature) {
  held_.insert(held_.end(), output.assignments.begin(), output.assignments.end());
  return lambda(signature, type(output.type) + "& out", "void", [&](BodyWriter& body) {
    std::vector<ExpressionPtr> left = output.assignments;
    const auto assign = [&](std::size_t index) {
      if (const ExpressionPtr each = std::exchange(left[index], nullptr))
        body.write("out." + cppMember(output.type->names[index]) + " = ", *each);
    };
    for (const std::size_t index : output.written) assign(index);
    for (std::size_t index = 0; index < left.size(); ++index) assign(index);
  });
}

void OperatorWriter::triesAhead(const ExpressionPtr& expression, std::size_t inputPort) {
  if (invocation_.catches != "none" && partThatCanFail(*expression) != nullptr)
    trials_[inputPort].push_back(function(expression, {.inputs = {inputPort}}));
}

std::string OperatorWriter::fitter(const Type* bounded) {
  const std::string fit = definitions_.fitter(bounded);
  return fit.empty() ? "" : "[](" + type(bounded) + "& value) { " + fit + "(value); }";
}

}  // namespace weir::compiler
