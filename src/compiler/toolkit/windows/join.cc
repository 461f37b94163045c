#include "compiler/toolkit/windows/windows.h"

namespace weir::compiler::toolkit::windows {
namespace {

std::string named(const std::string& parameter, std::size_t port) {
  return parameter + (port == 0 ? "LHS" : "RHS");
}

bool isOuter(const Invocation& op, std::size_t port) {
  const std::string algorithm = op.word("algorithm", "inner");
  return algorithm == "outer" || algorithm == (port == 0 ? "leftOuter" : "rightOuter");
}

void checkOutputs(const Invocation& op, Diagnostics& diagnostics) {
  if (op.outputs.size() == 1) return;
  const std::size_t wanted = 1U + isOuter(op, 0) + isOuter(op, 1);
  if (op.outputs.size() != wanted) {
    diagnostics.error(op.outputs.back().position,
                      "a Join whose algorithm is " + op.word("algorithm", "inner") +
                          " has 1 output" + (wanted == 1 ? "" : " or " + std::to_string(wanted)) +
                          ", not " + std::to_string(op.outputs.size()),
                      "further outputs are for the unmatched tuples of each outer side");
    return;
  }
  for (std::size_t input = 0, output = 1; input < 2; ++input) {
    if (!isOuter(op, input)) continue;
    const OutputPort& port = op.outputs[output++];
    const std::string& name = op.inputs[input].name;
    if (port.type == op.inputs[input].type) continue;
    diagnostics.error(port.position,
                      quote(port.name) + " carries the unmatched tuples of " + quote(name) +
                          ", so it must have their type",
                      "declare it as stream<" + name + '>');
  }
}

ParameterSpec defaultTupleParameter(std::size_t port) {
  return {.name = named("defaultTuple", port),
          .typeIn = [port](const Invocation& op) { return op.inputs[port].type; }};
}

void checkDefaultTuple(const Invocation& op, Diagnostics& diagnostics, std::size_t port) {
  const std::string name = named("defaultTuple", port);
  if (op.has(name) && (!isOuter(op, 1 - port) || op.outputs.size() > 1)) {
    diagnostics.error(op.parameters.at(name).position,
                      quote(name) + " is for a Join with one output whose algorithm is " +
                          (port == 0 ? "rightOuter" : "leftOuter") + " or outer",
                      "remove it");
  }
}

void checkJoin(const Invocation& op, Diagnostics& diagnostics) {
  for (std::size_t port = 0; port < 2; ++port) {
    const WindowClause& window = *op.inputs[port].window;
    if (window.kind != WindowClause::Kind::Sliding) {
      diagnostics.error(window.position, "both windows of a Join must be sliding",
                        "write, for example, sliding, count(100)");
    }
    checkSizes(window, diagnostics);
    checkFiresAtEachTuple(op, diagnostics, port);
    checkPartitioning(op, diagnostics, named("partitionBy", port), port);
    checkDefaultTuple(op, diagnostics, port);
  }
  checkOutputs(op, diagnostics);
  checkTogether(op, diagnostics, "equalityLHS", "equalityRHS");
  if (op.has("equalityLHS") && op.has("equalityRHS")) {
    checkSameKey(op, diagnostics, "equalityRHS", "equalityLHS");
  }
}

std::string sideOf(const Invocation& op, OperatorCode& code, std::size_t port) {
  const std::string type = code.type(op.inputs[port].type);
  const auto selectors = [&](const std::string& parameter) {
    return '{' + join(selectorsOf(op, code, named(parameter, port), port)) + '}';
  };
  std::string standIn = "std::nullopt";
  if (op.outputs.size() == 1 && isOuter(op, 1 - port)) {
    const ExpressionPtr given = op.value(named("defaultTuple", port));
    standIn = given ? code.value(given) : type + "{}";
  }
  return classOf("JoinSide", {type}) + '{' +
         join({windowOf(op, code, port), selectors("equality"), selectors("partitionBy"),
               evictionOf(op, code, port), boolean(isOuter(op, port)), standIn}) +
         '}';
}

void emitJoin(const Invocation& op, OperatorCode& code) {
  const Signature both{.inputs = {0, 1}};
  const std::string survives =
      op.catches == "none" ? "nullptr"
                           : "[&cx](const std::exception& error) { return cx.survives(error); }";
  std::vector<std::string> arguments{
      sideOf(op, code, 0), sideOf(op, code, 1), code.assigner(0, both),
      "weir::JoinOptions{" + boolean(op.outputs[0].markersHeard) + ", " +
          boolean(op.flag("flushOnFinal")) + ", " + survives + '}'};
  if (op.has("match")) arguments.push_back(code.function(op.value("match"), both));
  code.add(classOf("Join", {code.type(op.inputs[0].type), code.type(op.inputs[1].type),
                            code.type(op.outputs[0].type)}),
           arguments);
  if (op.outputs.size() == 2 && isOuter(op, 1)) code.line("site.setOutput(1, site.output(2));");
}

}  // namespace

OperatorSpec joinSpec() {
  return {.space = "spl.relational",
          .name = "Join",
          .inputs = {2, 2},
          .outputs = {1, 3},
          .parameters = {{.name = "match", .type = "boolean", .mode = Mode::Expression},
                         {.name = "algorithm",
                          .mode = Mode::Word,
                          .words = {"inner", "leftOuter", "rightOuter", "outer"}},
                         defaultTupleParameter(0),
                         defaultTupleParameter(1),
                         keyParameter("equalityLHS", 0),
                         keyParameter("equalityRHS", 1),
                         keyParameter("partitionByLHS", 0),
                         keyParameter("partitionByRHS", 1),
                         flag("flushOnFinal")},
          .assignments = {Assignments::Complete, Assignments::None},
          .windowing = {Windowing::Required},
          .model =
              [](const Invocation&) {
                return OperatorModel{
                    .inputs = std::vector<InputModel>(2, {.changes = InputChanges::Refused}),
                    .outputs = {{.punctuation = OutputPunctuation::Generating}},
                    .regionRole = RegionRole::Member};
              },
          .check = checkJoin,
          .emit = emitJoin,
          .ignoresMarkers = always};
}

}  // namespace weir::compiler::toolkit::windows
