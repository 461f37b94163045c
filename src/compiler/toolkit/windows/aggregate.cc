#include "compiler/toolkit/windows/aggregation.h"

namespace weir::compiler::toolkit::windows {
namespace {

using WindowKind = WindowClause::Kind;

void checkAggregate(const Invocation& op, Diagnostics& diagnostics) {
  const WindowClause& window = *op.inputs[0].window;
  checkSizes(window, diagnostics);
  checkPartitioning(op, diagnostics, "partitionBy");
  checkCustom(op, diagnostics);
  const auto refuse = [&](const std::string& flag, const std::string& reason) {
    if (!op.flag(flag)) return;
    diagnostics.error(op.parameters.at(flag).position, quote(flag) + " is for " + reason,
                      "remove it");
  };
  if (window.kind == WindowKind::Tumbling) {
    refuse("aggregateIncompleteWindows", "sliding windows, and this one tumbles");
  }
  if (window.kind != WindowKind::Tumbling || !window.partitioned) {
    refuse("aggregateEvictedPartitions", "partitioned tumbling windows");
  }
  const Expression* call =
      findCall(op, {"intervalStart", "intervalEnd", "paneIndex", "paneTiming"});
  if (call != nullptr && window.kind != WindowKind::TimeInterval) {
    diagnostics.error(call->position, call->text + "() needs a timeInterval window");
  }
}

void emitAggregate(const Invocation& op, OperatorCode& code) {
  const WindowClause& window = *op.inputs[0].window;
  const bool tumbles = window.kind == WindowKind::Tumbling, punctuates = op.outputs[0].markersHeard;
  const bool countsAll = !tumbles && window.partitioned && findCall(op, {"CountAll"}) != nullptr;
  const Aggregation aggregation(op, code,
                                {.savesSumsUnsigned = true,
                                 .runsCustom = tumbles && !window.partitioned && !op.has("groupBy"),
                                 .countsAll = countsAll});
  const bool incomplete = op.flag("aggregateIncompleteWindows");
  // What follows the operator has no say in this, since the two ways save their state differently.
  const bool plain =
      !countsAll && !op.flag("flushOnFinal") && window.settings.empty() && op.catches == "none";
  const std::string options = join(
      {".punctuate = " + boolean(punctuates), ".incompleteWindows = " + boolean(incomplete),
       ".evictedPartitions = " + boolean(op.flag("aggregateEvictedPartitions")),
       ".flushOnFinal = " + boolean(op.flag("flushOnFinal")), ".countsAll = " + boolean(countsAll),
       ".minimumGap = " + minimumGapOf(op, code), ".eviction = " + evictionOf(op, code)});
  const std::string contents = aggregation.description() + (incomplete ? ", complete or not" : "");
  code.line(classOf("spl::addAggregate", {code.type(op.inputs[0].type), boolean(plain)}) + '(' +
            join({"site", cppString(contents), aggregation.partitionKey(), windowOf(op, code),
                  '{' + options + '}', aggregation.finish(), aggregation.aggregates()},
                 ",\n") +
            ");");
  code.costs(8);
}

}  // namespace

OperatorSpec aggregateSpec() {
  return {.space = "spl.relational",
          .name = "Aggregate",
          .inputs = {1, 1},
          .outputs = {1, 1},
          .parameters = {keyParameter("groupBy"), keyParameter("partitionBy"),
                         flag("aggregateIncompleteWindows"), flag("aggregateEvictedPartitions"),
                         flag("flushOnFinal")},
          .assignments = {Assignments::Complete},
          .outputFunctions =
              aggregateFunctions() + "timestamp intervalStart(); timestamp intervalEnd();",
          .windowing = {Windowing::Required},
          .model = windowedModel,
          .check = checkAggregate,
          .emit = emitAggregate,
          .ignoresMarkers = hasNoPunctWindow};
}

}  // namespace weir::compiler::toolkit::windows
