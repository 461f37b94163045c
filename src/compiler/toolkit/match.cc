// Weir's own Match: patterns over the tuples of each key.

#include <algorithm>
#include <array>

#include "compiler/toolkit/windows/aggregation.h"
#include "weir/core/error.h"
#include "weir/operators/relational/pattern_spec.h"

namespace weir::compiler::toolkit {
namespace matching {
namespace {

constexpr const char* patternFunctions = R"(
  int32 Count(); int32 Count(rstring variable);
  boolean Has(rstring variable); boolean Has(rstring variable, int32 offset);
  <any T> T First(rstring variable, T value, int32 offset);
  <any T> T Last(rstring variable, T value, int32 offset);
)";

/// Each of these also has a form that takes a variable first.
constexpr std::array<std::string_view, 13> valueFunctions{
    "<any T> T First(T value);",
    "<any T> T Last(T value);",
    "<numeric T> T Sum(T value);",
    "<numeric T> optional<T> Sum(optional<T> value);",
    "<numeric T> T Average(T value);",
    "<numeric T> optional<T> Average(optional<T> value);",
    "<ordered T> T Min(T value);",
    "<ordered T> optional<T> Min(optional<T> value);",
    "<ordered T> T Max(T value);",
    "<ordered T> optional<T> Max(optional<T> value);",
    "<any T> list<T> Collect(T value);",
    "<any T> list<T> Collect(optional<T> value);",
    "<any T> int32 CountDistinct(T value);"};

std::string prototypes() {
  std::string all = patternFunctions;
  for (const std::string_view each : valueFunctions) {
    all += each;
    all += std::string(each).insert(each.find('(') + 1, "rstring variable, ");
  }
  return all;
}

/// The arguments of an output function. Each may be null.
struct Arguments {
  explicit Arguments(const Expression& call) {
    const bool takesValue = call.text != "Count" && call.text != "Has";
    auto next = call.operands.begin();
    if (call.operands.size() > (takesValue ? 1U : 0U)) variable = *next++;
    if (takesValue) value = *next++;
    if (next != call.operands.end()) offset = *next;
  }

  ExpressionPtr variable, value, offset;
};

PatternSpec patternOf(const Invocation& op) {
  return PatternSpec::parse(*op.value("pattern")->string());
}

void checkVariable(const std::string& name, const Position& position, const PatternSpec& pattern,
                   Diagnostics& diagnostics) {
  std::vector<std::string> names;
  for (const PatternStep& step : pattern.steps) {
    if (!step.isGap() && std::ranges::count(names, step.name) == 0) names.push_back(step.name);
  }
  if (std::ranges::count(names, name) > 0) return;
  diagnostics.error(position, "the pattern has no variable " + quote(name),
                    "it has " + listOf(names, "and"));
}

void checkCalls(const Expression& whole, const PatternSpec& pattern, Diagnostics& diagnostics) {
  whole.forEach([&](const Expression& call) {
    if (call.kind != Expression::Kind::OutputFunction) return;
    const auto [variable, value, offset] = Arguments(call);
    if (variable && !variable->string()) {
      diagnostics.error(variable->position, "the name of a variable is wanted here",
                        "write it in quotes, as " + quote(pattern.steps[0].name));
    } else if (variable && !variable->string()->empty()) {
      checkVariable(*variable->string(), variable->position, pattern, diagnostics);
    }
    if (offset && offset->integer().value_or(-1) < 0) {
      diagnostics.error(offset->position, "an offset is a constant from 0",
                        "for all of a variable's values, use Collect");
    }
  });
}

void checkDefinitions(const Expression& all, const PatternSpec& pattern, Diagnostics& diagnostics) {
  if (all.kind != Expression::Kind::Elements || !all.type->is(Type::Kind::Tuple)) {
    return diagnostics.error(all.position, "\"define\" takes a condition for each variable",
                             "write {" + pattern.steps[0].name + " = condition, ...}");
  }
  for (std::size_t i = 0; i < all.operands.size(); ++i) {
    const Expression& condition = *all.operands[i];
    checkVariable(all.type->names[i], condition.position, pattern, diagnostics);
    if (condition.type->is(Type::Kind::Boolean)) continue;
    diagnostics.error(condition.position,
                      "the condition of " + quote(all.type->names[i]) +
                          " must be boolean, but this is " + condition.type->text,
                      "compare it with something");
  }
}

/// After the matches come the partial matches, and then the late tuples.
void checkPorts(const Invocation& op, Diagnostics& diagnostics) {
  std::size_t port = 1;
  for (const char* parameter : {"timedOut", "late"}) {
    const ExpressionPtr named = op.value(parameter);
    if (!named || static_cast<std::size_t>(*named->integer()) == port++) continue;
    return diagnostics.error(named->position,
                             quote(op.outputs[*named->integer()].name) + " is out of place",
                             "declare the matches first, then what timed out, then what is late");
  }
  if (port < op.outputs.size()) {
    const std::string& name = op.outputs[port].name;
    return diagnostics.error(op.outputs[port].position, "nothing would be sent to " + quote(name),
                             "add param timedOut : " + name + "; or late : " + name + ';');
  }
  if (!op.has("late")) return;
  const OutputPort& late = op.outputs.back();
  if (!op.inputEventTime) {
    diagnostics.error(op.parameters.at("late").position, "no tuple is late here",
                      "put @eventTime on an operator upstream");
  } else if (late.type != op.inputs[0].type || !late.written.empty()) {
    diagnostics.error(late.position, quote(late.name) + " has the late tuples, as they are",
                      "declare it as stream<" + op.inputs[0].name + ">, with no output clause");
  }
}

void checkSettings(const Invocation& op, const PatternSpec& pattern, Diagnostics& diagnostics) {
  checkExclusive(op, diagnostics, {"skip", "skipToFirst", "skipToLast"});
  for (const char* parameter : {"skipToFirst", "skipToLast"}) {
    if (const ExpressionPtr name = op.value(parameter))
      checkVariable(*name->string(), name->position, pattern, diagnostics);
  }
  for (const char* parameter : {"within", "expiry", "rowsMax", "testsMax"}) {
    if (const ExpressionPtr value = op.value(parameter); value && value->number().value_or(1) <= 0)
      diagnostics.error(value->position, quote(parameter) + " must be more than 0");
  }
  if (op.catches != "none") {
    diagnostics.error(op.position, "Match takes no @catch, since a failure belongs to no one tuple",
                      "work out what may fail in a Functor upstream");
  }
}

void check(const Invocation& op, Diagnostics& diagnostics) {
  checkPorts(op, diagnostics);
  PatternSpec pattern;
  try {
    pattern = patternOf(op);
    pattern.check();
  } catch (const UsageError& error) {
    return diagnostics.error(op.value("pattern")->position, error.what(),
                             "a pattern looks like \"A B+ C? ... D{2,3}\"");
  }
  checkSettings(op, pattern, diagnostics);
  std::vector<ExpressionPtr> expressions = op.values("partitionBy");
  if (const ExpressionPtr all = op.value("define")) {
    checkDefinitions(*all, pattern, diagnostics);
    expressions.push_back(all);
  }
  for (const OutputPort& output : op.outputs) {
    for (const std::size_t index : output.written) expressions.push_back(output.assignments[index]);
  }
  for (const ExpressionPtr& each : expressions) {
    checkCalls(*each, pattern, diagnostics);
    if (each->isPure()) continue;
    diagnostics.error(each->position, "this must depend on the match alone, and have no effect",
                      "use Last for earlier tuples, and a Functor or Custom for anything else");
  }
}

/// For one who writes `A.price`, as in SQL.
std::string adviceOnName(const Invocation& op, const std::string& name) {
  const std::vector<ExpressionPtr> text = op.values("pattern");
  if (text.empty() || !text[0]->string()) return {};
  try {
    patternOf(op).variable(name);
  } catch (const UsageError&) {
    return {};
  }
  return "name a variable in quotes, as in Last(" + quote(name) + ", attribute)";
}

OperatorModel model(const Invocation& op) {
  OperatorModel made{
      .inputs = {{.needsEventTime = op.has("within"), .changes = InputChanges::Refused}},
      .outputs = std::vector<OutputModel>(op.has("timedOut") ? 2 : 1),
      .inputOrder = InputOrder::Always};
  made.outputs.resize(op.outputs.size(), {.time = OutputTime::None});
  return made;
}

std::string callCode(const Expression& call, const PatternSpec& pattern, const std::string& in,
                     OperatorCode& code) {
  const auto [name, value, distance] = Arguments(call);
  const std::size_t number = pattern.variable(name ? *name->string() : "");
  const std::string variable =
      number == MatchRows::all ? "weir::MatchRows::all" : std::to_string(number);
  const std::string offset = std::to_string(distance ? *distance->integer() : 0);
  const std::string type = code.type(call.type), from = "weir::MatchRows::From::";
  if (call.text == "Count")
    return classOf("spl::fold::as", {type}) + "(match.count(" + variable + "))";
  if (call.text == "Has")
    return "match.find(" + join({variable, from + "Last", offset, "nullptr"}) + ')';
  const std::string selector = code.function(value, {.inputs = {0}});
  if (call.text == "First" || call.text == "Last") {
    return classOf("spl::matching::pick", {type, in}) + '(' +
           join({"match", variable, from + call.text, offset, selector}) + ')';
  }
  const bool needsRows = call.text == "Average" || call.text == "Min" || call.text == "Max";
  return classOf("spl::matching::aggregate",
                 {type, in, "weir::spl::fold::" + call.text, boolean(needsRows)}) +
         '(' + join({"match", variable, selector}) + ')';
}

void emitSettings(const Invocation& op, OperatorCode& code) {
  const auto set = [&](const std::string& member, const std::string& value) {
    code.line("spec." + member + " = " + value + ';');
  };
  set("pattern", "weir::PatternSpec::parse(" + code.value(op.value("pattern")) + ')');
  if (op.has("within")) set("pattern.within", seconds(op, code, "within"));
  if (op.has("expiry")) set("expiry", seconds(op, code, "expiry"));
  for (const std::string limit : {"rowsMax", "testsMax"}) {
    if (op.has(limit)) set("pattern.limits." + limit, count(op, code, limit));
  }
  if (op.word("skip", "") == "toNextRow") set("pattern.skip", "weir::AfterMatch::ToNextRow");
  for (const std::string end : {"First", "Last"}) {
    if (!op.has("skipTo" + end)) continue;
    set("pattern.skip", "weir::AfterMatch::To" + end);
    set("pattern.skipTarget", code.value(op.value("skipTo" + end)));
  }
}

OutputPort withOptionalCalls(OutputPort output) {
  for (ExpressionPtr& value : output.assignments) {
    if (const ExpressionPtr call = windows::optionalCallOf(*value)) value = call;
  }
  return output;
}

void emit(const Invocation& op, OperatorCode& code) {
  const PatternSpec pattern = patternOf(op);
  const std::string in = code.type(op.inputs[0].type);
  const Signature signature{
      .inputs = {0},
      .extra = {"weir::MatchRows& match"},
      .outputFunction = [&](const Expression& call) { return callCode(call, pattern, in, code); }};
  code.line("weir::MatchSpec spec{.rows = " + classOf("rowTypes", {in}) + "};");
  emitSettings(op, code);
  const std::string keyOf =
      declare(code, "keyOf", code.key(op.values("partitionBy"), {.inputs = {0}}));
  code.line("spec.keys = " + classOf("selectKeys", {classOf("detail::KeyFrom", {keyOf, in}), in}) +
            '(' + tupleOf({"keyOf"}) + ");");
  const ExpressionPtr all = op.value("define");
  for (std::size_t i = 0; all && i < all->operands.size(); ++i) {
    code.line("spec.pattern.define(" + cLiteral(all->type->names[i]) + ", " +
              classOf("spl::matching::condition", {in}) + '(' +
              code.function(all->operands[i], signature) + "));");
  }
  std::vector<std::string> results;
  const auto addMeasure = [&](const std::string& member) {
    const std::size_t port = results.size();
    results.push_back(code.type(op.outputs[port].type));
    code.line("spec." + member + " = " + classOf("spl::matching::measure", {in, results.back()}) +
              '(' + code.assigner(withOptionalCalls(op.outputs[port]), signature) + ");");
  };
  addMeasure("measure");
  if (op.value("timedOut")) addMeasure("timedOut");
  code.add(classOf("KeyedOperator", {inputTypes(op, code), classOf("Outputs", results)}),
           {"weir::defineMatch(std::move(spec))"});
  code.costs(3);
}

}  // namespace
}  // namespace matching

void addMatch(Specs& specs) {
  specs.push_back(
      {.space = "weir",
       .name = "Match",
       .inputs = {1, 1},
       .outputs = {1, 3},
       .parameters =
           {windows::keyParameter("partitionBy"),
            {.name = "pattern", .type = "rstring", .mode = Mode::Constant, .required = true},
            {.name = "define",
             .mode = Mode::Expression,
             .callsOutputFunctions = true,
             .role = Role::FeedsState},
            {.name = "within", .type = "float64"},
            oneOf("skip", {"pastLastRow", "toNextRow"}),
            {.name = "skipToFirst", .type = "rstring", .mode = Mode::Constant},
            {.name = "skipToLast", .type = "rstring", .mode = Mode::Constant},
            {.name = "expiry", .type = "float64"},
            {.name = "rowsMax", .type = anyCount},
            {.name = "testsMax", .type = anyCount},
            {.name = "timedOut", .mode = Mode::Output},
            // The operator has this port whether or not it is named.
            {.name = "late", .mode = Mode::Output, .role = Role::Inert}},
       .assignments = {Assignments::Complete},
       .outputFunctions = matching::prototypes(),
       .model = matching::model,
       .check = matching::check,
       .emit = matching::emit,
       .ignoresMarkers = always,
       .needsWholeKeys = true,
       .keepsFractions = true,
       .adviceOnName = matching::adviceOnName});
}

}  // namespace weir::compiler::toolkit
