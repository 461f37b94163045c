// What an invocation tells the engine of the expressions and submission values that feed its state.

#include <algorithm>
#include <set>

#include "compiler/canonical.h"
#include "compiler/emit/operator_writer.h"
#include "compiler/operator_spec.h"
#include "compiler/slice.h"
#include "core/descriptions.h"
#include "weir/core/key.h"

namespace weir::compiler {
namespace {

bool feedsState(const Invocation& op, const ParameterSpec& parameter) {
  // With others, the rows after a source's position would not mean what those before it did.
  const bool readsValues =
      op.inputs.empty() && (parameter.name == "columns" || parameter.name == "timeZone");
  return readsValues || parameter.role >= ParameterSpec::Role::FeedsState;
}

bool feedsState(const Invocation& op, const std::string& name, const Parameter& parameter) {
  // A toolkit's model does not say what its operator keeps.
  if (op.spec->primitive) {
    return std::ranges::any_of(parameter.values,
                               [](const auto& value) { return value->readsInput(); });
  }
  return feedsState(op, *op.spec->findParameter(name));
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

/// The first output's assignments, by name, but for those that pass an attribute on.
std::set<std::string> assignmentsOf(const Invocation& op, CanonicalText& canonical) {
  std::set<std::string> texts;
  if (!op.spec->outputFeedsState || !op.spec->outputFeedsState(op)) return texts;
  const OutputPort& output = op.outputs[0];
  for (const std::size_t index : output.written) {
    const std::string &name = output.type->names[index],
                      value = canonical.of(*output.assignments[index]);
    if (value != "in0." + name) texts.insert(name + " = " + value);
  }
  return texts;
}

/// The variables of `onProcess` are a source's place. Its conditions say when it waits or ends.
Statement withoutConditions(Statement process) {
  const auto writes = [](const Expression& part) {
    for (std::size_t i = 0; i < part.operands.size(); ++i) {
      if (part.changes(i)) return true;
    }
    return false;
  };
  const bool decides =
      process.kind == Statement::Kind::While || process.kind == Statement::Kind::If;
  if (decides && !process.expression->any(writes)) process.expression = nullptr;
  for (Statement& inner : process.body) inner = withoutConditions(std::move(inner));
  return process;
}

/// Calls `visit` with the name and the code of each handler, and of each clause's expressions.
void forEachCode(const Invocation& op,
                 const std::function<void(const std::string&, const Statement&)>& visit) {
  for (std::size_t port = 0; port < op.inputs.size(); ++port) {
    const InputPort& input = op.inputs[port];
    if (input.onTuple) visit("onTuple" + std::to_string(port), *input.onTuple);
    if (input.onPunct) visit("onPunct" + std::to_string(port), *input.onPunct);
  }
  if (op.onProcess) visit("onProcess", *op.onProcess);
  op.forEachClauseExpression([&](const ExpressionPtr& value) {
    visit("clause", {.kind = Statement::Kind::Evaluate, .expression = value});
  });
}

/// The names of the attributes in a type, at any depth.
std::string attributesIn(const Type& type) {
  std::string text = type.is(Type::Kind::Tuple) ? '<' + join(type.names) + '>' : "";
  for (const Type* part : type.parts) text += attributesIn(*part);
  return text;
}

/// The values of the enums in a type, at any depth. Only their numbers are saved.
std::string enumsIn(const Type& type) {
  std::string text = type.is(Type::Kind::Enum) ? '{' + join(type.names) + '}' : "";
  for (const Type* part : type.parts) text += enumsIn(*part);
  return text;
}

/// The hashes of what writes to a state variable, as `writesLead` has them. It adds to `calls`
/// those in that code which ask for a submission value.
std::string writesOf(const Invocation& op, const Variable& variable,
                     std::vector<const Expression*>& calls) {
  CanonicalText exact, loose(CanonicalText::Typing::Loose);
  // The description of other state has its SPL types.
  std::string exactText = op.keyState.empty() ? "" : enumsIn(*variable.type), looseText = exactText;
  std::set<std::string> shapes{attributesIn(*variable.type)};
  forEachCode(op, [&](const std::string& name, const Statement& code) {
    const bool isSource = name == "onProcess" && op.inputs.empty();
    const Statement slice = sliceForState(isSource ? withoutConditions(code) : code, variable);
    if (slice.body.empty()) return;
    exactText += name + exact.of(slice);
    looseText += name + loose.of(slice);
    slice.forEachExpression([&](const Expression& part) {
      if (part.variable && part.variable->isState)
        shapes.insert(attributesIn(*part.variable->type));
    });
  });
  shapes.erase("");
  const auto hash = [](const std::string& text) { return std::to_string(hashKey(text)); };
  std::string text = ' ' + variable.name + '=' + hash(exactText + exact.ofFunctions()) + '.' +
                     hash(looseText + loose.ofFunctions()) + '.' +
                     hash(join(std::vector(shapes.begin(), shapes.end())));
  calls.insert(calls.end(), exact.submissionCalls().begin(), exact.submissionCalls().end());
  return text;
}

/// Whether the call has a default that is spelled out in full.
bool hasPlainDefault(const Expression& call) {
  return call.operands.size() > 1 && !call.operands[1]->any([](const Expression& part) {
    return !part.constant && part.kind != Expression::Kind::Elements &&
           part.kind != Expression::Kind::Default;
  });
}

}  // namespace

/// C++ for a text that differs if these calls give other values. One that is given with the value
/// of its default counts as not given.
std::string OperatorWriter::describeValues(const std::vector<const Expression*>& calls) {
  std::set<std::pair<std::string, std::string>> terms;
  for (const Expression* call : calls) {
    const std::string name = *call->operands[0]->string();
    std::string term = "cx.describeValues({" + cLiteral(name) + "})";
    if (hasPlainDefault(*call)) {
      term = '(' + value(std::make_shared<Expression>(*call)) + " == " + value(call->operands[1]) +
             " ? std::string() : " + term + ')';
    }
    terms.emplace(name, term);
  }
  std::string text = "std::string()";
  for (const auto& [name, term] : terms) text += " + " + term;
  return text;
}

void OperatorWriter::noteValues() {
  std::vector<const Expression*> calls;
  std::set<const Function*> seen;
  const std::function<void(const Expression&)> visit = [&](const Expression& part) {
    if (asksForSubmissionValue(part)) calls.push_back(&part);
    if (part.function != nullptr && part.function->body && seen.insert(part.function).second)
      part.function->body->forEachExpression(visit);
  };
  forEachCode(invocation_,
              [&](const std::string&, const Statement& code) { code.forEachExpression(visit); });
  if (!calls.empty()) note("values", describeValues(calls));
}

void OperatorWriter::defineState() {
  CanonicalText canonical;
  std::vector<std::string> parts = aggregatesOf(invocation_, canonical);
  for (const std::string& text : assignmentsOf(invocation_, canonical)) parts.push_back(text);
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
      invocation_.parallel || invocation_.spec->primitive || invocation_.spec->outputFeedsState ||
      std::ranges::any_of(invocation_.state, &Variable::isMutable) ||
      std::ranges::any_of(invocation_.spec->parameters,
                          [&](const ParameterSpec& each) { return feedsState(invocation_, each); });
  if (parts.empty() && !mightHaveMore) return;
  const std::string text = parts.empty() ? "no expression" : join(parts);
  std::vector<const Expression*> calls = canonical.submissionCalls();
  std::string writes;
  for (const auto& variable : invocation_.state) {
    if (variable->isMutable) writes += writesOf(invocation_, *variable, calls);
  }
  for (const auto& variable : invocation_.keyState)
    writes += writesOf(invocation_, *variable, calls);
  line("site.graph().define(site.main(), " + cLiteral(text) +
       (calls.empty() ? "" : " + " + describeValues(calls)) +
       (writes.empty()
            ? ""
            : " + std::string(" + cLiteral(std::string(detail::writesLead) + writes) + ')') +
       ");");
  if (!isRoutedUnasked) return;
  note("warningOfUndefinedState",
       cLiteral(
           invocation_.name +
           ": its state is from release 0.1, whose channels took tuples in turn, so what it "
           "holds of one key is still split among them; for whole results, start with --fresh"));
}

}  // namespace weir::compiler
