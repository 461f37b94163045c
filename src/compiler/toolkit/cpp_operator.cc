#include <cctype>

#include "compiler/toolkit/common.h"

namespace weir::compiler::toolkit {
namespace {

bool isCppName(const std::string& name) {
  for (std::size_t at = 0;; at += 2) {
    const std::size_t start = at;
    while (std::isalnum(static_cast<unsigned char>(name[at])) != 0 || name[at] == '_') ++at;
    if (at == start || std::isdigit(static_cast<unsigned char>(name[start])) != 0) return false;
    if (at == name.size()) return true;
    if (name.compare(at, 2, "::") != 0) return false;
  }
}

/// The class has the true one, which is checked when the job starts.
OperatorModel unknownModel(const Invocation& op) {
  return {.outputs = std::vector<OutputModel>(
              op.outputs.size(),
              {.punctuation = OutputPunctuation::Generating, .time = OutputTime::Assigned})};
}

void checkCppOperator(const Invocation& op, Diagnostics& diagnostics) {
  checkUsersClass(op, "className", "classHeader", diagnostics);
  for (const InputPort& input : op.inputs) {
    if (input.onTuple)
      diagnostics.error(input.onTuple->position, "CppOperator has no onTuple",
                        "use a Functor upstream");
  }
}

void emitCppOperator(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> inputs, outputs, arguments{"site"};
  for (const InputPort& input : op.inputs) inputs.push_back(code.type(input.type));
  for (const OutputPort& output : op.outputs) outputs.push_back(code.type(output.type));
  arguments.push_back("weir::Inputs<" + join(inputs) + ">()");
  arguments.push_back("weir::Outputs<" + join(outputs) + ">()");
  for (const ExpressionPtr& value : op.values("classArguments"))
    arguments.push_back(code.value(value));
  code.include(*op.value("classHeader"));
  code.line("weir::spl::addAdapted<::" + *op.value("className")->string() + ">(" + join(arguments) +
            ");");
}

}  // namespace

void checkUsersClass(const Invocation& op, const std::string& name, const std::string& header,
                     Diagnostics& diagnostics) {
  if (const ExpressionPtr given = op.value(name); given && !isCppName(*given->string())) {
    diagnostics.error(given->position, quote(name) + " must be the name of a C++ class",
                      R"(write it as "EveryHundred" or "mine::EveryHundred")");
  }
  if (const ExpressionPtr path = op.value(header); path && headerPath(*path).empty()) {
    diagnostics.error(path->position,
                      "the path of a header cannot be empty, or hold a quote, a backslash or a "
                      "control character");
  }
}

void addCppOperator(Specs& specs) {
  specs.push_back(
      {.space = "weir",
       .name = "CppOperator",
       .inputs = {0, unlimited},
       .outputs = {0, unlimited},
       .parameters =
           {{.name = "className", .type = "rstring", .mode = Mode::Constant, .required = true},
            {.name = "classHeader", .type = "rstring", .mode = Mode::Constant, .required = true},
            {.name = "classArguments", .most = unlimited}},
       .model = unknownModel,
       .check = checkCppOperator,
       .emit = emitCppOperator});
}

}  // namespace weir::compiler::toolkit
