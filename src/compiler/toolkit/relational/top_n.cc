// TopN: the first rows of each key in some order, as they change or for each window.

#include "compiler/toolkit/relational/relational.h"
#include "compiler/toolkit/windows/aggregation.h"

namespace weir::compiler::toolkit::relational {
namespace {

bool isDirection(const Expression& value) {
  return value.kind == Expression::Kind::OutputFunction && !value.operands.empty();
}

/// A part of `sortBy`, without its direction.
const ExpressionPtr& sortedValueOf(const ExpressionPtr& part) {
  return isDirection(*part) ? part->operands[0] : part;
}

void checkSortedValue(const Expression& value, Diagnostics& diagnostics) {
  const Type& type = value.type->is(Type::Kind::Optional) ? *value.type->parts[0] : *value.type;
  if (value.hasOutputFunction()) {
    diagnostics.error(value.position, "rows are sorted by their own attributes",
                      "write a value, or descending(value), with commas between several");
  } else if (!type.isOrdered()) {
    diagnostics.error(value.position, "values of " + type.text + " have no order to sort by",
                      "give numbers, strings, timestamps or other single values");
  }
}

void checkTopN(const Invocation& op, Diagnostics& diagnostics) {
  checkCommon(op, diagnostics);
  windows::checkTimeWindows(op, diagnostics);
  for (const ExpressionPtr& part : op.values("sortBy"))
    checkSortedValue(*sortedValueOf(part), diagnostics);
  if (const ExpressionPtr count = op.value("count"); count->integer().value_or(1) < 1)
    diagnostics.error(count->position, "\"count\" must be 1 at least");
  if (const Expression* call = windows::findCall(op, {"ascending", "descending"}))
    diagnostics.error(call->position, call->text + " belongs in the parameter \"sortBy\"");
  if (windows::hasTimeWindows(op)) {
    if (!op.has("expiry")) return;
    return diagnostics.error(op.parameters.at("expiry").position,
                             "a TopN forgets each window as it closes, and takes no expiry",
                             "remove it");
  }
  if (const Expression* call = windows::findCall(op, {"windowStart", "windowEnd"})) {
    diagnostics.error(call->position, "this TopN has no windows",
                      "add param size : 60.0; for windows of a minute");
  }
  checkNoneLate(op, diagnostics, "give the TopN windows");
  checkOutputChanges(op, diagnostics);
  checkOutputRepeats(op, diagnostics);
}

std::string orderOf(const ExpressionPtr& part, OperatorCode& code) {
  const ExpressionPtr& value = sortedValueOf(part);
  const std::string selector = code.function(value, {.inputs = {0}});
  const bool descends = isDirection(*part) && part->text == "descending";
  return descends ? "weir::descending(" + selector + ')' : selector;
}

void emitTopN(const Invocation& op, OperatorCode& code) {
  const Signature ranked{.inputs = {0},
                         .extra = {"std::int64_t rank", "const weir::Window& window"},
                         .outputFunction = [](const Expression& call) -> std::string {
                           if (call.text == "rank") return "static_cast<std::int32_t>(rank)";
                           return call.text == "windowStart" ? "weir::spl::toInstant(window.start)"
                                                             : "weir::spl::toInstant(window.end)";
                         }};
  const std::string options =
      join({count(op, code, "count"), boolean(windows::findCall(op, {"rank"}) != nullptr),
            windows::hasTimeWindows(op) ? windows::timeWindowsOf(op, code) : "std::nullopt",
            expiryOf(op, code)});
  std::vector<std::string> arguments{'{' + options + '}', keySelectorOf(op, code),
                                     code.assigner(0, ranked)};
  for (const ExpressionPtr& part : op.values("sortBy")) arguments.push_back(orderOf(part, code));
  addKeyed(op, code, withPortTypes("spl::topOf", op, code) + '(' + join(arguments, ",\n") + ')');
  code.costs(3);
}

OperatorModel topModel(const Invocation& op) {
  return modelWith(op, {windows::hasTimeWindows(op) ? appendOnly(true) : table()});
}

}  // namespace

void addTopN(Specs& specs) {
  addSpec(specs,
          {.name = "TopN",
           .inputs = {1, 1},
           .outputs = {1, 2},
           .parameters = windows::withTimeWindows(
               {{.name = "count", .type = "int32 | uint32 | int64 | uint64", .required = true},
                {.name = "sortBy",
                 .mode = Mode::Expression,
                 .required = true,
                 .most = unlimited,
                 .callsOutputFunctions = true,
                 .role = Role::FeedsState},
                windows::keyParameter("partitionBy"),
                expiryParameter()},
               true),
           .outputFunctions = "int32 rank(); timestamp windowStart(); timestamp windowEnd();"
                              "<any T> T ascending(T value); <any T> T descending(T value);",
           .model = topModel,
           .check = checkTopN,
           .emit = emitTopN,
           .outputFeedsState = [](const Invocation& op) { return !windows::hasTimeWindows(op); },
           .header = "weir/spl/detail/top_n.h"});
}

}  // namespace weir::compiler::toolkit::relational
