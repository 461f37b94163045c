// What an invocation's annotations add to the graph.

#include "compiler/emit/operator_writer.h"
#include "compiler/emit/text.h"

namespace weir::compiler {
namespace {

/// C++ for the event time of a variable `tuple`.
std::string timeIn(const Type& tuple, const EventTimeAnnotation& annotation) {
  const std::string member = "tuple." + cppMember(annotation.attribute);
  return tuple.parts[tuple.indexOf(annotation.attribute).value()]->isInteger()
             ? "weir::spl::op::eventTimeOf(" + member + ", " +
                   std::to_string(annotation.unitNanoseconds) + ')'
             : "weir::spl::toTimestamp(" + member + ')';
}

}  // namespace

std::string OperatorWriter::duration(const std::string& name, const ExpressionPtr& seconds) {
  return "weir::spl::secondsParameter(" + cLiteral(name) + ", " + value(seconds) + ')';
}

void OperatorWriter::addRegionAnnotations() {
  if (invocation_.autonomous) line("site.graph().autonomous(site.main());");
  if (const ExpressionPtr& period = invocation_.checkpointPeriod) {
    line("site.graph().checkpointEvery(site.main(), " + duration("checkpoint", period) + ");");
  }
  if (!invocation_.consistent) return;
  const ConsistentAnnotation& region = *invocation_.consistent;
  std::vector<std::string> options;
  if (region.operatorDriven) options.emplace_back(".trigger = weir::RegionTrigger::OperatorDriven");
  const auto add = [&](const std::string& name, const ExpressionPtr& seconds) {
    if (seconds) options.push_back('.' + name + " = " + duration(name, seconds));
  };
  add("period", region.period);
  add("drainTimeout", region.drainTimeout);
  add("resetTimeout", region.resetTimeout);
  if (region.maxConsecutiveResetAttempts)
    options.push_back(".maxConsecutiveResetAttempts = " +
                      value(region.maxConsecutiveResetAttempts));
  line("site.graph().consistent(site.main(), {" + join(options) + "});");
}

void OperatorWriter::addEventTime() {
  if (!invocation_.eventTime) return;
  const EventTimeAnnotation& annotation = *invocation_.eventTime;
  std::vector<std::string> options;
  if (annotation.lag) options.push_back(".lag = " + duration("lag", annotation.lag));
  if (annotation.jumpLimit) {
    options.push_back(".jumpLimit = weir::spl::limitParameter(\"jumpLimit\", " +
                      value(annotation.jumpLimit) + ')');
  }
  if (annotation.jumpConfirmations)
    options.push_back(".jumpConfirmations = " + value(annotation.jumpConfirmations));
  if (annotation.idleTimeout)
    options.push_back(".idleTimeout = " + duration("idleTimeout", annotation.idleTimeout));
  if (annotation.advanceAfter)
    options.push_back(".advanceAfter = " + duration("advanceAfter", annotation.advanceAfter));
  for (std::size_t index = 0; index < invocation_.outputs.size(); ++index) {
    const Type* tuple = invocation_.outputs[index].type;
    const auto attribute = tuple->indexOf(annotation.attribute);
    if (!attribute) continue;
    const std::string port = std::to_string(index), time = timeIn(*tuple, annotation);
    const std::string unit =
        tuple->parts[*attribute]->isInteger()
            ? ", in units of " + std::to_string(annotation.unitNanoseconds) + " ns"
            : "";
    line("{");
    line("  const auto timeOf = [](const " + type(tuple) + "& tuple) { return " + time + "; };");
    line("  const weir::EventTimeOptions timing{" + join(options) + "};");
    line("  const weir::OperatorId assigner = site.addHelper<weir::AssignTime<" + type(tuple) +
         ", std::decay_t<decltype(timeOf)>>>(\"eventTime\", timeOf, timing);");
    line("  site.putAfter(" + port + ", assigner);");
    line("  site.graph().define(assigner, " +
         cLiteral("the time in " + annotation.attribute + unit) + ");");
    if (annotation.idleTimeout || annotation.advanceAfter) {
      line("  site.putAfter(" + port + ", site.addHelper<weir::WatchSilence<" + type(tuple) +
           ">>(\"silence\", timing));");
    }
    line("}");
  }
}

void OperatorWriter::noteLikelyTime() {
  if (!likelyTime) return;
  const Type* tuple = invocation_.outputs[0].type;
  note("likelyTime",
       "[](const void* raw) -> weir::Timestamp { const auto& tuple = *static_cast<const " +
           type(tuple) + "*>(raw); return " + timeIn(*tuple, *likelyTime) + "; }");
}

}  // namespace weir::compiler
