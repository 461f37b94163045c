#include "compiler/toolkit/windows/time_windows.h"

#include <algorithm>

#include "weir/window/time_windows.h"

namespace weir::compiler::toolkit::windows {
namespace {

void checkLengths(const Invocation& op, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.errorCount();
  std::optional<Duration> size, slide;
  checkSeconds(op.value("size"), diagnostics, [&](Duration given) { tumbling(*(size = given)); });
  if (diagnostics.errorCount() > errors) return;
  if (!op.has("slide")) slide = size;
  checkSeconds(op.value("slide"), diagnostics,
               [&](Duration given) { sliding(size.value_or(tick), *(slide = given)); });
  if (diagnostics.errorCount() > errors) return;
  checkSeconds(op.value("offset"), diagnostics, [&](Duration offset) {
    if (slide) tumbling(*slide, offset);
  });
  checkSeconds(op.value("step"), diagnostics,
               [&](Duration step) { cumulating(size.value_or(std::max(step, tick)), step); });
}

}  // namespace

std::vector<ParameterSpec> withTimeWindows(std::vector<ParameterSpec> others, bool overlap) {
  for (const char* name : {"size", "offset"}) others.push_back({.name = name, .type = "float64"});
  for (const char* name : {"slide", "step"}) {
    if (overlap) others.push_back({.name = name, .type = "float64"});
  }
  for (const char* name : {"days", "offsetDays", "months", "offsetMonths"})
    others.push_back({.name = name, .type = "int32"});
  others.push_back({.name = "timeZone", .type = "rstring"});
  return others;
}

bool hasTimeWindows(const Invocation& op) {
  return op.has("size") || op.has("days") || op.has("months");
}

void checkTimeWindows(const Invocation& op, Diagnostics& diagnostics) {
  checkExclusive(op, diagnostics, {"size", "gap", "days", "months"});
  checkExclusive(op, diagnostics, {"slide", "step"});
  checkTogether(op, diagnostics, op.has("months") ? "months" : "days", "timeZone");
  checkNeed(op, diagnostics, {"slide", "step", "offset"}, op.has("size"), "the parameter \"size\"");
  checkNeed(op, diagnostics, {"offsetDays"}, op.has("days"), "the parameter \"days\"");
  checkNeed(op, diagnostics, {"offsetMonths"}, op.has("months"), "the parameter \"months\"");
  checkLengths(op, diagnostics);
  checkCount(op.value("days"), diagnostics,
             [](std::int64_t days) { calendarDays("UTC", static_cast<int>(days)); });
  checkCount(op.value("months"), diagnostics,
             [](std::int64_t months) { calendarMonths("UTC", static_cast<int>(months)); });
  checkTimeZone(op, diagnostics);
}

std::string timeWindowsOf(const Invocation& op, OperatorCode& code) {
  const auto calendar = [&](const char* length, const char* offset) {
    return join({code.value(op.value("timeZone")), code.value(op.value(length)),
                 op.has(offset) ? code.value(op.value(offset)) : "0"});
  };
  if (op.has("days")) return "weir::calendarDays(" + calendar("days", "offsetDays") + ')';
  if (op.has("months")) return "weir::calendarMonths(" + calendar("months", "offsetMonths") + ')';
  const auto seconds = [&](const char* name) { return durationOf(op.value(name), code); };
  if (op.has("slide"))
    return "weir::sliding(" + join({seconds("size"), seconds("slide"), seconds("offset")}) + ')';
  if (op.has("step"))
    return "weir::cumulating(" + join({seconds("size"), seconds("step"), seconds("offset")}) + ')';
  return "weir::tumbling(" + join({seconds("size"), seconds("offset")}) + ')';
}

void checkNeed(const Invocation& op, Diagnostics& diagnostics,
               const std::vector<std::string>& parameters, bool allowed, const std::string& need) {
  for (const std::string& name : parameters) {
    if (allowed || !op.has(name)) continue;
    diagnostics.error(op.parameters.at(name).position, quote(name) + " needs " + need);
  }
}

}  // namespace weir::compiler::toolkit::windows
