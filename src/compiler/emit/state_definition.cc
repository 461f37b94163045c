// What an invocation tells the engine of the expressions that feed its state.

#include <algorithm>

#include "compiler/canonical.h"
#include "compiler/emit/operator_writer.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {
namespace {

bool feedsState(const Invocation& op, const std::string& name, const Parameter& parameter) {
  // A toolkit's model does not say what its operator keeps.
  if (op.spec->primitive) {
    return std::ranges::any_of(parameter.values,
                               [](const auto& value) { return value->readsInput(); });
  }
  return op.spec->findParameter(name)->role >= ParameterSpec::Role::FeedsState;
}

bool isPlainAttribute(const ExpressionPtr& value) {
  return value->kind == Expression::Kind::Input ||
         (value->kind == Expression::Kind::Attribute && isPlainAttribute(value->operands[0]));
}

/// The calls of output functions that fold tuples into a window. The description of its state
/// already names those of plain attributes.
std::vector<std::string> aggregatesOf(const Invocation& op, CanonicalText& canonical) {
  std::vector<std::string> calls;
  const bool hasWindow = std::ranges::any_of(
      op.inputs, [](const InputPort& input) { return input.window.has_value(); });
  if (!hasWindow && !op.spec->needsWholeKeys) return calls;
  for (const OutputPort& output : op.outputs) {
    for (const ExpressionPtr& value : output.assignments) {
      if (!value) continue;
      value->forEach([&](const Expression& part) {
        if (part.kind != Expression::Kind::OutputFunction) return;
        if (op.spec->primitive || !std::ranges::all_of(part.operands, isPlainAttribute))
          calls.push_back(canonical.of(part));
      });
    }
  }
  return calls;
}

}  // namespace

void OperatorWriter::defineState() {
  CanonicalText canonical;
  std::vector<std::string> parts = aggregatesOf(invocation_, canonical);
  for (const auto& [name, parameter] : invocation_.parameters) {
    if (feedsState(invocation_, name, parameter))
      parts.push_back(name + " : " + canonical.of(parameter.values));
  }
  for (const InputPort& input : invocation_.inputs) {
    if (!input.window) continue;
    for (const WindowPolicy* policy : {&input.window->eviction, &input.window->trigger}) {
      if (policy->attribute) parts.push_back("delta(" + canonical.of(*policy->attribute) + ')');
    }
  }
  if (!routing.empty()) parts.push_back(routing);
  if (const std::string hash = canonical.ofFunctions(); !hash.empty())
    parts.push_back("functions whose hash is " + hash);
  // State that was saved with no definition agrees with any, so one that might have more has one.
  const bool mightHaveMore =
      invocation_.parallel || invocation_.spec->primitive ||
      std::ranges::any_of(invocation_.spec->parameters, [](const ParameterSpec& each) {
        return each.role >= ParameterSpec::Role::FeedsState;
      });
  if (parts.empty() && !mightHaveMore) return;
  const std::string text = parts.empty() ? "no expression" : join(parts);
  std::vector<std::string> names;
  for (const std::string& name : canonical.submissionValues()) names.push_back(cLiteral(name));
  line("site.graph().define(site.main(), " + cLiteral(text) +
       (names.empty() ? "" : " + cx.describeValues({" + join(names) + "})") + ");");
}

}  // namespace weir::compiler
