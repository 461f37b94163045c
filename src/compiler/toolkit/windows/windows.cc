#include "compiler/toolkit/windows/windows.h"

#include <cmath>

#include "weir/core/error.h"
#include "weir/window/policy/policies.h"

namespace weir::compiler::toolkit {

void addWindowOperators(Specs& specs) {
  specs.push_back(windows::aggregateSpec());
  specs.push_back(windows::sortSpec());
  specs.push_back(windows::joinSpec());
  specs.push_back(windows::windowSpec());
}

namespace windows {
namespace {

using Policy = WindowPolicy::Kind;

ExpressionPtr settingOf(const WindowClause& window, const std::string& name) {
  const auto found = window.settings.find(name);
  return found != window.settings.end() ? found->second : nullptr;
}

void report(const Expression& value, Diagnostics& diagnostics, const std::function<void()>& use) {
  try {
    use();
  } catch (const UsageError& error) {
    diagnostics.error(value.position, error.what());
  }
}

std::string policyOf(const WindowPolicy& policy, OperatorCode& code, std::size_t port) {
  if (policy.kind == Policy::Punct) return "weir::Punct()";
  if (policy.kind == Policy::Count) return "weir::Count(" + countOf(policy.size, code) + ')';
  if (policy.kind == Policy::Time) return "weir::Time(" + durationOf(policy.size, code) + ')';
  const std::string attribute = code.function(policy.attribute, {.inputs = {port}});
  if (!policy.attribute->type->is(Type::Kind::Timestamp)) {
    return "weir::Delta(" + attribute + ", " + code.value(policy.size) + ')';
  }
  return "weir::Delta([attribute = " + attribute +
         "](const auto& tuple) { return weir::spl::toTimestamp(attribute(tuple)); }, " +
         durationOf(policy.size, code) + ')';
}

}  // namespace

ParameterSpec keyParameter(const std::string& name, std::size_t port) {
  return {
      .name = name, .mode = Mode::Expression, .most = unlimited, .port = port, .role = Role::Key};
}

bool hasNoPunctWindow(const Invocation& op) {
  const std::optional<WindowClause>& window = op.inputs[0].window;
  return !window || window->eviction.kind != Policy::Punct;
}

OperatorModel windowedModel(const Invocation& op) {
  const std::optional<WindowClause>& window = op.inputs[0].window;
  return {.inputs = {{.punctuation = InputPunctuation::WindowBound,
                      .punctuationWindow = !hasNoPunctWindow(op),
                      .needsEventTime = window && window->kind == WindowClause::Kind::TimeInterval,
                      .changes = InputChanges::Refused}},
          .outputs = {{.punctuation = OutputPunctuation::Generating}},
          .regionRole = RegionRole::Member};
}

void checkPartitioning(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter,
                       std::size_t port) {
  const InputPort& input = op.inputs[port];
  if (input.window->partitioned && !op.has(parameter)) {
    diagnostics.error(input.window->position, "a partitioned window needs a key",
                      "add the parameter " + quote(parameter));
  } else if (!input.window->partitioned && op.has(parameter)) {
    diagnostics.error(op.parameters.at(parameter).position,
                      quote(parameter) + " needs a partitioned window",
                      "add \", partitioned\" to the window of " + quote(input.name));
  }
}

void checkFiresAtEachTuple(const Invocation& op, Diagnostics& diagnostics, std::size_t port) {
  const WindowClause& window = *op.inputs[port].window;
  if (window.kind != WindowClause::Kind::Sliding) return;
  if (window.trigger.kind == Policy::Count && window.trigger.size->integer().value_or(1) == 1) {
    return;
  }
  diagnostics.error(window.trigger.size->position,
                    op.spec->name + " acts at every tuple, so the trigger must be count(1)",
                    "remove the trigger");
}

void checkSizes(const WindowClause& window, Diagnostics& diagnostics) {
  for (const WindowPolicy& policy : {window.eviction, window.trigger}) {
    if (policy.kind != Policy::Time) continue;
    checkSeconds(policy.size, diagnostics, [](Duration period) { Time{period}; });
  }
  checkCount(settingOf(window, "partitionCount"), diagnostics, partitionCount);
  checkCount(settingOf(window, "tupleCount"), diagnostics, tupleCount);
  checkSeconds(settingOf(window, "partitionAge"), diagnostics, partitionAge);
  checkSeconds(settingOf(window, "intervalDuration"), diagnostics,
               [](Duration length) { timeInterval(length); });
  for (const auto& [name, member] :
       {std::pair("creationPeriod", &TimeIntervalOptions::creationPeriod),
        {"intervalOffset", &TimeIntervalOptions::intervalOffset},
        {"discardAge", &TimeIntervalOptions::discardAge}}) {
    checkSeconds(settingOf(window, name), diagnostics, [option = member](Duration length) {
      TimeIntervalOptions options;
      options.*option = length;
      timeInterval(tick, options);
    });
  }
}

void checkCount(const ExpressionPtr& value, Diagnostics& diagnostics,
                const std::function<void(std::int64_t)>& use) {
  const std::optional<std::int64_t> count = value ? value->integer() : std::nullopt;
  if (count) report(*value, diagnostics, [&] { use(*count); });
}

void checkSeconds(const ExpressionPtr& value, Diagnostics& diagnostics,
                  const std::function<void(Duration)>& use) {
  const std::optional<double> seconds = value ? value->number() : std::nullopt;
  if (!seconds) return;
  if (std::abs(*seconds) < 9e9) {
    report(*value, diagnostics, [&] { use(Duration(std::llround(*seconds * 1e9))); });
  } else {
    diagnostics.error(value->position, "this is in seconds, and can be at most 285 years");
  }
}

std::string durationOf(const ExpressionPtr& seconds, OperatorCode& code) {
  return seconds ? "weir::spl::toDuration(" + code.value(seconds) + ')' : "weir::Duration()";
}

std::string countOf(const ExpressionPtr& count, OperatorCode& code) {
  return "static_cast<std::int64_t>(" + code.value(count) + ')';
}

std::string windowOf(const Invocation& op, OperatorCode& code, std::size_t port) {
  const WindowClause& window = *op.inputs[port].window;
  if (window.kind == WindowClause::Kind::TimeInterval) {
    const auto setting = [&](const char* name) {
      return durationOf(settingOf(window, name), code);
    };
    return "weir::timeInterval(" + setting("intervalDuration") + ", {" +
           join({setting("creationPeriod"), setting("intervalOffset"), setting("discardAge")}) +
           "})";
  }
  const std::string eviction = policyOf(window.eviction, code, port);
  if (window.kind == WindowClause::Kind::Tumbling) return "weir::tumbling(" + eviction + ')';
  return "weir::sliding(" + eviction + ", " + policyOf(window.trigger, code, port) + ')';
}

std::string evictionOf(const Invocation& op, OperatorCode& code, std::size_t port) {
  const WindowClause& window = *op.inputs[port].window;
  if (const ExpressionPtr age = settingOf(window, "partitionAge")) {
    return "weir::partitionAge(" + durationOf(age, code) + ')';
  }
  for (const std::string limit : {"partitionCount", "tupleCount"}) {
    if (const ExpressionPtr count = settingOf(window, limit)) {
      return "weir::" + limit + '(' + countOf(count, code) + ')';
    }
  }
  return "weir::PartitionEviction()";
}

std::string minimumGapOf(const Invocation& op, OperatorCode& code) {
  if (op.inputs[0].window->kind != WindowClause::Kind::TimeInterval) return "weir::Duration()";
  const ExpressionPtr gap = op.inputEventTime ? op.inputEventTime->minimumGap : nullptr;
  return gap ? durationOf(gap, code) : "std::chrono::milliseconds(100)";
}

std::vector<std::string> selectorsOf(const Invocation& op, OperatorCode& code,
                                     const std::string& parameter, std::size_t port) {
  std::vector<std::string> selectors;
  for (const ExpressionPtr& value : op.values(parameter)) {
    selectors.push_back(code.function(value, {.inputs = {port}}));
  }
  return selectors;
}

}  // namespace windows
}  // namespace weir::compiler::toolkit
