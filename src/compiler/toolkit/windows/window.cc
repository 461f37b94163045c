// Weir's own Window: event-time windows, with triggers and evictors.

#include <algorithm>

#include "compiler/toolkit/windows/aggregation.h"
#include "compiler/toolkit/windows/time_windows.h"
#include "weir/core/error.h"
#include "weir/window/triggers.h"
#include "weir/window/window_builder.h"

namespace weir::compiler::toolkit::windows {
namespace {

using Names = std::vector<std::string>;

const Names& conditions() {
  static const Names all{"everyCount", "everyTime", "everyProcessingTime", "everyDelta", "trigger"};
  return all;
}

const Names& evictors() {
  static const Names all{"keepCount", "keepTime", "keepDelta"};
  return all;
}

bool hasAny(const Invocation& op, const Names& names) {
  return std::any_of(names.begin(), names.end(), [&](const auto& name) { return op.has(name); });
}

bool firesEarlyAndLate(const Invocation& op) { return op.word("combine", "") == "earlyAndLate"; }

bool hasTrigger(const Invocation& op) {
  return hasAny(op, conditions()) || !op.flag("onTime", true) || firesEarlyAndLate(op) ||
         op.flag("purge") || op.flag("flushOnCleanup");
}

bool hasLateness(const Invocation& op) {
  return op.has("lateness") && op.value("lateness")->number() != 0.0;
}

void checkCombinations(const Invocation& op, Diagnostics& diagnostics) {
  const auto needs = [&](const Names& parameters, bool allowed, const std::string& need) {
    checkNeed(op, diagnostics, parameters, allowed, need);
  };
  checkExclusive(op, diagnostics, evictors());
  checkExclusive(op, diagnostics, {"gap", "everyDelta"});
  checkTogether(op, diagnostics, "trigger", "triggerHeader");
  needs({"triggerArguments"}, op.has("trigger"), "the parameter \"trigger\"");
  needs({"everyDelta", "keepDelta"}, op.has("deltaOf"), "the parameter \"deltaOf\"");
  needs({"deltaOf"}, hasAny(op, {"everyDelta", "keepDelta"}), R"("everyDelta" or "keepDelta")");
  needs({"evict"}, hasAny(op, evictors()), R"("keepCount", "keepTime" or "keepDelta")");
  needs({"lateEveryCount", "lateEveryProcessingTime"}, firesEarlyAndLate(op) && hasLateness(op),
        "a \"lateness\", and combine : earlyAndLate");
  needs({"onTime"}, !firesEarlyAndLate(op), "another \"combine\": earlyAndLate always is on time");
  const auto triggers =
      std::ranges::count_if(conditions(), [&](const auto& name) { return op.has(name); });
  needs({"combine"}, firesEarlyAndLate(op) || triggers + op.flag("onTime") > 1,
        "two triggers to combine, such as \"everyCount\" and onTime : true");
  needs({"flushOnCleanup"},
        op.flag("flushOnCleanup", true) || triggers > 0 || op.flag("onTime", true),
        "a trigger, or no window would ever give a result");
  if (!op.flag("emitEmpty")) return;
  needs({"emitEmpty"},
        hasTimeWindows(op) && !op.has("partitionBy") && !hasTrigger(op) && !hasLateness(op) &&
            !hasAny(op, evictors()),
        R"(a window with "size", "days" or "months", and no key, trigger, lateness or evictor)");
}

void checkFiring(const Invocation& op, Diagnostics& diagnostics) {
  checkSeconds(op.value("lateness"), diagnostics, detail::checkLateness);
  for (const char* name : {"everyCount", "lateEveryCount"}) {
    checkCount(op.value(name), diagnostics, [](std::int64_t count) { CountTrigger{count}; });
  }
  for (const char* name : {"everyTime", "everyProcessingTime", "lateEveryProcessingTime"}) {
    checkSeconds(op.value(name), diagnostics,
                 [](Duration interval) { ContinuousEventTimeTrigger{interval}; });
  }
  checkNotNegative(op, diagnostics, {"everyDelta", "keepCount", "keepTime", "keepDelta"});
  if (const ExpressionPtr value = op.value("deltaOf"); value && !value->type->isNumber()) {
    diagnostics.error(value->position, "\"deltaOf\" must be a number, not " + value->type->text);
  }
  checkUsersClass(op, "trigger", "triggerHeader", diagnostics);
}

void checkWindow(const Invocation& op, Diagnostics& diagnostics) {
  checkTimeWindows(op, diagnostics);
  checkSeconds(op.value("gap"), diagnostics, detail::checkGap);
  checkCombinations(op, diagnostics);
  checkFiring(op, diagnostics);
  checkCustom(op, diagnostics);
  checkSameTuples(op, diagnostics, 1);
}

std::string assignerOf(const Invocation& op, OperatorCode& code) {
  if (hasTimeWindows(op)) return timeWindowsOf(op, code);
  const ExpressionPtr gap = op.value("gap");
  if (!gap) return "weir::globalWindow()";
  if (!gap->readsInput()) return "weir::sessions(" + durationOf(gap, code) + ')';
  return "weir::sessions([gap = " + code.function(gap, {.inputs = {0}}) +
         "](const auto& tuple) { return weir::spl::toDuration(gap(tuple)); })";
}

/// The triggers of those of the three parameters that are given.
Names periodicTriggers(OperatorCode& code, const ExpressionPtr& count,
                       const ExpressionPtr& eventTime, const ExpressionPtr& clockTime) {
  Names all;
  if (count) all.push_back("weir::CountTrigger(" + countOf(count, code) + ')');
  if (eventTime)
    all.push_back("weir::ContinuousEventTimeTrigger(" + durationOf(eventTime, code) + ')');
  if (clockTime)
    all.push_back("weir::ContinuousProcessingTimeTrigger(" + durationOf(clockTime, code) + ')');
  return all;
}

std::string combined(const std::string& how, const Names& triggers, const std::string& otherwise) {
  if (triggers.empty()) return "weir::" + otherwise + "()";
  return triggers.size() == 1 ? triggers[0] : "weir::" + how + '(' + join(triggers) + ')';
}

std::string triggerOf(const Invocation& op, OperatorCode& code, bool withClock) {
  const auto onClock = [&](const char* name) { return withClock ? op.value(name) : nullptr; };
  Names all = periodicTriggers(code, op.value("everyCount"), op.value("everyTime"),
                               onClock("everyProcessingTime"));
  if (op.has("everyDelta")) {
    all.push_back("weir::DeltaTrigger(deltaOf, " + code.value(op.value("everyDelta")) + ')');
  }
  if (op.has("trigger")) {
    code.include(*op.value("triggerHeader"));
    Names arguments;
    for (const ExpressionPtr& value : op.values("triggerArguments")) {
      arguments.push_back(code.value(value));
    }
    all.push_back("::" + *op.value("trigger")->string() + '(' + join(arguments) + ')');
  }
  std::string trigger;
  if (firesEarlyAndLate(op)) {
    const Names late = periodicTriggers(code, op.value("lateEveryCount"), nullptr,
                                        onClock("lateEveryProcessingTime"));
    trigger = "weir::earlyAndLate(" + combined("anyOf", all, "NeverTrigger") + ", " +
              combined("anyOf", late, "EventTimeTrigger") + ')';
  } else {
    if (op.flag("onTime", all.empty())) all.emplace_back("weir::EventTimeTrigger()");
    trigger = combined(op.word("combine", "") == "allOf" ? "allOf" : "anyOf", all, "NeverTrigger");
  }
  if (op.flag("purge")) trigger = "weir::purging(" + trigger + ')';
  return op.flag("flushOnCleanup") ? "weir::flushOnCleanup(" + trigger + ')' : trigger;
}

/// Release 0.1 left the triggers on the clock out, and saved its windows' state without them.
std::string triggerOf(const Invocation& op, OperatorCode& code) {
  std::string trigger = triggerOf(op, code, true);
  if (!hasAny(op, {"everyProcessingTime", "lateEveryProcessingTime"})) return trigger;
  return "weir::detail::Superseding(" + trigger + ", " + triggerOf(op, code, false) + ')';
}

std::string evictorOf(const Invocation& op, OperatorCode& code) {
  if (const ExpressionPtr count = op.value("keepCount")) {
    return "weir::CountEvictor(" + countOf(count, code) + ')';
  }
  if (const ExpressionPtr span = op.value("keepTime")) {
    return "weir::TimeEvictor(" + durationOf(span, code) + ')';
  }
  return "weir::DeltaEvictor(deltaOf, " + code.value(op.value("keepDelta")) + ')';
}

void emitWindow(const Invocation& op, OperatorCode& code) {
  const bool evicts = hasAny(op, evictors());
  const Aggregation aggregation(op, code,
                                {.skipsNull = true, .mayBeEmpty = evicts || op.flag("emitEmpty")});
  if (op.has("deltaOf")) declare(code, "deltaOf", selectorsOf(op, code, "deltaOf")[0]);
  const std::string in = code.type(op.inputs[0].type);
  std::string steps =
      classOf("spl::windowAt", {in}) + '(' +
      join({"site", cppString(aggregation.description()), aggregation.partitionKey(),
            assignerOf(op, code), aggregation.finish(), boolean(op.flag("flushOnCleanup", true))}) +
      ')';
  if (hasTrigger(op)) steps += "\n.trigger(" + triggerOf(op, code) + ')';
  if (hasLateness(op)) steps += "\n.lateness(" + durationOf(op.value("lateness"), code) + ')';
  if (evicts) {
    const bool after = op.word("evict", "") == "afterResult";
    steps += "\n.evictor(" + evictorOf(op, code) + (after ? ", weir::Evict::AfterResult)" : ")");
  }
  if (op.flag("emitEmpty")) steps += "\n.emitEmpty()";
  if (op.flag("punctuate")) steps += "\n.punctuate()";
  std::string all = classOf("aggregateOf", {in}) + '(' + aggregation.aggregates() + ')';
  if (!hasAny(op, {"slide", "step", "gap"})) all = "weir::spl::WithoutMerge{" + all + '}';
  code.line(steps + "\n.aggregate(" + all + ");");
  code.costs(11);
}

OperatorModel model(const Invocation& op) {
  OperatorModel model{
      .inputs = {{.needsEventTime = true, .changes = InputChanges::Refused}},
      .outputs = {{.punctuation = op.flag("punctuate") ? OutputPunctuation::Generating
                                                       : OutputPunctuation::Free}}};
  if (op.outputs.size() > 1) model.outputs.push_back({.time = OutputTime::None});
  return model;
}

std::vector<ParameterSpec> parameters() {
  std::vector<ParameterSpec> all{
      keyParameter("partitionBy"),
      {.name = "gap", .type = "float64", .mode = Mode::Expression, .role = Role::FeedsState},
      {.name = "deltaOf", .mode = Mode::Expression, .role = Role::FeedsState},
      {.name = "trigger", .type = "rstring", .mode = Mode::Constant, .role = Role::FeedsState},
      {.name = "triggerHeader", .type = "rstring", .mode = Mode::Constant},
      {.name = "triggerArguments", .most = unlimited, .role = Role::FeedsState},
      {.name = "combine", .mode = Mode::Word, .words = {"anyOf", "allOf", "earlyAndLate"}},
      {.name = "evict", .mode = Mode::Word, .words = {"beforeResult", "afterResult"}}};
  for (const char* name : {"lateness", "everyTime", "everyProcessingTime", "everyDelta",
                           "lateEveryProcessingTime", "keepTime", "keepDelta"}) {
    all.push_back({.name = name, .type = "float64"});
  }
  for (const char* name : {"everyCount", "lateEveryCount", "keepCount"}) {
    all.push_back({.name = name, .type = "int32 | uint32 | int64 | uint64"});
  }
  for (const char* name : {"onTime", "purge", "flushOnCleanup", "emitEmpty", "punctuate"}) {
    all.push_back(flag(name));
  }
  return all;
}

constexpr const char* ownFunctions = R"(
  timestamp windowStart(); timestamp windowEnd(); boolean isFinal();
  <any T> int32 Count(T value); int32 CountIf(boolean condition);
  <numeric T> optional<T> Sum(optional<T> value); <string T> optional<T> Sum(optional<T> text);
  <numeric T> optional<T> Average(optional<T> value);
  <numeric T> optional<T> SampleStdDev(optional<T> value);
  <numeric T> optional<T> PopulationStdDev(optional<T> value);
  <ordered T> optional<T> Min(optional<T> value); <ordered T> optional<T> Max(optional<T> value);
  <ordered T> int32 MinCount(optional<T> value); <ordered T> int32 MaxCount(optional<T> value);
  <any T> list<T> Collect(optional<T> value); <any T> list<T> CollectDistinct(optional<T> value);
  <ordered T, any V> optional<V> ArgMin(optional<T> score, V value);
  <ordered T, any V> optional<V> ArgMax(optional<T> score, V value);
  <ordered T, any V> list<V> CollectArgMin(optional<T> score, V value);
  <ordered T, any V> list<V> CollectArgMax(optional<T> score, V value);
  <numeric T> float64 Median(T value); <numeric T> optional<float64> Median(optional<T> value);
  <numeric T> float64 Percentile(T value, float64 fraction);
  <numeric T> optional<float64> Percentile(optional<T> value, float64 fraction);
  <numeric T> float64 ApproxPercentile(T value, float64 fraction);
  <numeric T> optional<float64> ApproxPercentile(optional<T> value, float64 fraction);
  <any T> int64 ApproxCountDistinct(T value);
  <numeric T> float64 SampleVariance(T value);
  <numeric T> optional<float64> SampleVariance(optional<T> value);
  <numeric T> float64 PopulationVariance(T value);
  <numeric T> optional<float64> PopulationVariance(optional<T> value);
  <numeric T, numeric U> float64 SampleCovariance(T x, U y);
  <numeric T, numeric U> optional<float64> SampleCovariance(optional<T> x, U y);
  <numeric T, numeric U> optional<float64> SampleCovariance(T x, optional<U> y);
  <numeric T, numeric U> optional<float64> SampleCovariance(optional<T> x, optional<U> y);
  <numeric T, numeric U> float64 PopulationCovariance(T x, U y);
  <numeric T, numeric U> optional<float64> PopulationCovariance(optional<T> x, U y);
  <numeric T, numeric U> optional<float64> PopulationCovariance(T x, optional<U> y);
  <numeric T, numeric U> optional<float64> PopulationCovariance(optional<T> x, optional<U> y);
  <numeric T, numeric U> float64 Correlation(T x, U y);
  <numeric T, numeric U> optional<float64> Correlation(optional<T> x, U y);
  <numeric T, numeric U> optional<float64> Correlation(T x, optional<U> y);
  <numeric T, numeric U> optional<float64> Correlation(optional<T> x, optional<U> y);
)";

}  // namespace

OperatorSpec windowSpec() {
  return {.space = "weir",
          .name = "Window",
          .inputs = {1, 1},
          .outputs = {1, 2},
          .parameters = withTimeWindows(parameters(), true),
          .assignments = {Assignments::Complete, Assignments::None},
          .outputFunctions = aggregateFunctions() + ownFunctions,
          .model = model,
          .check = checkWindow,
          .emit = emitWindow,
          .ignoresMarkers = always,
          .needsWholeKeys = true,
          .keepsFractions = true};
}

}  // namespace weir::compiler::toolkit::windows
