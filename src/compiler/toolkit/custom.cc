#include <algorithm>

#include "compiler/operator_code.h"
#include "compiler/toolkit/toolkit.h"

namespace weir::compiler::toolkit {
namespace {

bool submits(const InputPort& input) {
  const auto isSubmit = [](const Expression& part) {
    return part.kind == Expression::Kind::Intrinsic && part.text == "submit";
  };
  return (input.onTuple && input.onTuple->any(isSubmit)) ||
         (input.onPunct && input.onPunct->any(isSubmit));
}

/// A port whose logic submits nothing, beside one whose logic does, is a control port.
OperatorModel model(const Invocation& invocation) {
  OperatorModel result{.outputs = std::vector<OutputModel>(invocation.outputs.size(),
                                                           {OutputPunctuation::Generating})};
  const bool anySubmits = std::any_of(invocation.inputs.begin(), invocation.inputs.end(), submits);
  for (const InputPort& input : invocation.inputs)
    result.inputs.push_back({.control = anySubmits && !submits(input)});
  return result;
}

/// The class `Node` is written with the invocation's logic.
void emit(const Invocation& invocation, OperatorCode& code) {
  std::vector<std::string> control;
  for (const InputModel& input : model(invocation).inputs)
    control.emplace_back(input.control ? "true" : "false");
  code.add("Node", {"*this", "std::initializer_list<bool>{" + join(control) + '}'});
}

}  // namespace

void addCustom(Specs& specs) {
  specs.push_back({.space = "spl.utility",
                   .name = "Custom",
                   .inputs = {0, unlimited},
                   .outputs = {0, unlimited},
                   .model = model,
                   .emit = emit,
                   .ignoresMarkers = always});
}

}  // namespace weir::compiler::toolkit
