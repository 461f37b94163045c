// Window's aggregates without windows: GroupBy for each key, and Over for each row.

#include "compiler/toolkit/relational/relational.h"
#include "compiler/toolkit/windows/aggregation.h"

namespace weir::compiler::toolkit::relational {
namespace {

using windows::Aggregation;

void checkAggregates(const Invocation& op, Diagnostics& diagnostics) {
  const Expression* call =
      windows::findCall(op, {"windowStart", "windowEnd", "isFinal", "paneIndex", "paneTiming",
                             "Custom", "CountAll", "CountGroups", "CountByGroup"});
  if (call == nullptr) {
    windows::checkCustom(op, diagnostics);
    return checkCommon(op, diagnostics);
  }
  diagnostics.error(call->position,
                    call->text + " needs a window, and " + op.spec->name + " has none",
                    call->text == "Custom" ? "keep state of your own in a KeyedCustom"
                                           : "use Window, or leave it out");
}

void checkGroupBy(const Invocation& op, Diagnostics& diagnostics) {
  checkAggregates(op, diagnostics);
  checkOutputChanges(op, diagnostics);
  if (op.has("expiry")) checkTogether(op, diagnostics, "expiry", "partitionBy");
}

void emitGroupBy(const Invocation& op, OperatorCode& code) {
  const Aggregation aggregation(op, code,
                                {.skipsNull = true,
                                 .mayBeEmpty = !op.has("partitionBy"),
                                 .subject = Aggregation::Subject::Group});
  code.line("auto definition = " + withPortTypes("runningAggregateOf", op, code) + '(' +
            join({cppString(aggregation.description()), expiryOf(op, code), keySelectorOf(op, code),
                  aggregation.maker(), aggregation.aggregates()}) +
            ");");
  // Only one channel is to give the result of no rows.
  if (op.parallel)
    code.line(
        "if (!cx.getsUnkeyedTuples()) definition.atEnd = weir::KeyedDefinition::AtEnd::EachKey;");
  addKeyed(op, code, "std::move(definition)");
  code.costs(5);
}

/// Whether its frames end at a time, and not at a row.
bool framesByTime(const Invocation& op) { return op.has("interval") || op.flag("withTies"); }

void checkLag(const Expression& call, Diagnostics& diagnostics) {
  const bool isLag = call.kind == Expression::Kind::OutputFunction && call.text == "Lag";
  if (!isLag || call.operands.size() < 2 || call.operands[1]->integer().value_or(0) > 0) return;
  diagnostics.error(call.operands[1]->position,
                    "how many rows Lag goes back must be known at compile time, and be 1 at least",
                    "write a number, as in Lag(price, 2)");
}

void checkOver(const Invocation& op, Diagnostics& diagnostics) {
  checkAggregates(op, diagnostics);
  checkExclusive(op, diagnostics, {"rows", "interval", "withTies"});
  checkNotNegative(op, diagnostics, {"interval"});
  if (const ExpressionPtr rows = op.value("rows"); rows && rows->integer().value_or(1) < 1)
    diagnostics.error(rows->position, "a frame must have 1 row at least",
                      "it counts the row itself");
  for (const ExpressionPtr& value : op.outputs[0].assignments)
    value->forEach([&](const Expression& part) { checkLag(part, diagnostics); });
  if (op.flag("arrivalOrder")) {
    if (framesByTime(op))
      checkExclusive(op, diagnostics,
                     {op.has("interval") ? "interval" : "withTies", "arrivalOrder"});
    checkNoneLate(op, diagnostics, "remove arrivalOrder");
  } else if (!op.inputEventTime) {
    checkNoneLate(op, diagnostics, "put @eventTime on an operator upstream");
  }
}

std::string frameOf(const Invocation& op, OperatorCode& code) {
  if (op.has("rows")) return "weir::lastRows(" + windows::countOf(op.value("rows"), code) + ')';
  if (op.has("interval")) return "weir::lastInterval(" + seconds(op, code, "interval") + ')';
  return op.flag("withTies") ? "weir::allTime()" : "weir::allRows()";
}

void emitOver(const Invocation& op, OperatorCode& code) {
  const Aggregation aggregation(op, code,
                                {.skipsNull = true, .subject = Aggregation::Subject::Row});
  const std::string options =
      "weir::ProcessOptions{" + join({boolean(op.flag("arrivalOrder")), expiryOf(op, code)}) + '}';
  addKeyed(op, code,
           withPortTypes("overOf", op, code) + '(' +
               join({cppString(aggregation.description()), frameOf(op, code), options,
                     keySelectorOf(op, code), aggregation.maker(), aggregation.aggregates()}) +
               ')');
  code.costs(5);
}

}  // namespace

void addAggregates(Specs& specs) {
  const std::string functions = windows::windowSpec().outputFunctions;
  addSpec(specs, {.name = "GroupBy",
                  .inputs = {1, 1},
                  .outputs = {1, 1},
                  .parameters = {windows::keyParameter("partitionBy"), expiryParameter()},
                  .outputFunctions = functions,
                  .model = [](const Invocation& op) { return modelWith(op, {table()}); },
                  .check = checkGroupBy,
                  .emit = emitGroupBy,
                  .keepsFractions = true,
                  .header = "weir/operators/relational/running_aggregate.h"});
  addSpec(
      specs,
      {.name = "Over",
       .inputs = {1, 1},
       .outputs = {1, 2},
       .parameters = {windows::keyParameter("partitionBy"),
                      {.name = "rows", .type = "int32 | uint32 | int64 | uint64"},
                      {.name = "interval", .type = "float64"},
                      flag("withTies"),
                      flag("arrivalOrder"),
                      expiryParameter()},
       .outputFunctions = functions + "<any T> optional<T> Lag(T value);"
                                      "<any T> optional<T> Lag(T value, int32 rows);",
       .model = [](const Invocation& op) { return modelWith(op, {appendOnly(framesByTime(op))}); },
       .check = checkOver,
       .emit = emitOver,
       .keepsFractions = true,
       .header = "weir/operators/relational/over.h"});
}

}  // namespace weir::compiler::toolkit::relational
