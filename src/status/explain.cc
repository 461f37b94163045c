#include <set>

#include "status/views.h"

namespace weir::status {
namespace {

/// The sources that the operator's tuples come from, each with what it is waiting for.
std::string describeSources(const JobStatus& job, std::size_t index) {
  std::set<std::size_t> seen{index};
  std::string text;
  for (std::vector<std::size_t> left{index}; !left.empty();) {
    const std::size_t at = left.back();
    left.pop_back();
    for (const StreamStatus& stream : job.streams) {
      if (stream.to == at && seen.insert(stream.from).second) left.push_back(stream.from);
    }
    const OperatorStatus& op = job.operators[at];
    if (!op.inputs.empty()) continue;
    const bool hasSent = !op.outputs.empty() && op.outputs.front().tuples > 0;
    text += (text.empty() ? "" : " and ") + op.name;
    if (!op.waitReason.empty()) {
      text += " (" + op.waitReason + ')';
    } else if (!hasSent) {
      text += " (it has sent nothing)";
    }
  }
  return text;
}

}  // namespace

std::optional<Timestamp> shownTime(std::optional<Timestamp> watermark) {
  if (!watermark || *watermark == minTime || *watermark >= maxTime - tick) return std::nullopt;
  return *watermark + tick;
}

double secondsOf(Duration duration) { return std::chrono::duration<double>(duration).count(); }

std::string explainWindows(const JobStatus& job, std::size_t index) {
  const OperatorStatus& op = job.operators[index];
  const std::optional<Timestamp> now = shownTime(op.watermark), due = shownTime(op.windows->due);
  if (op.watermark == maxTime) return "Its input has ended.";
  const bool hasWindows = op.windows->subject.empty();
  const std::string none = hasWindows ? "No window is open" : "It holds nothing";
  if (op.windows->count == 0 && op.waitsFor) return none + ": " + explainWait(job, index) + '.';
  if (op.windows->count == 0)
    return none + ". Its tuples come from " + describeSources(job, index) + '.';
  if (!due && !hasWindows)
    return op.waitsFor ? explainWait(job, index) + '.' : std::string(op.windows->otherwise);
  if (!due)
    return "Its windows wait for tuples, markers, the clock or the end of the stream, and not for "
           "event time.";

  std::string text = "The first " + std::string(hasWindows ? "window" : op.windows->subject) +
                     " needs event time to reach " + toString(*due) + ". ";
  if (now) {
    const auto gap = std::chrono::ceil<std::chrono::milliseconds>(
        saturatingAdd(*due, -now->time_since_epoch()).time_since_epoch());
    text += "The watermark is at " + toString(*now) + ", " + toString(gap) + " short";
  } else {
    text += "There is no watermark yet";
  }
  if (!op.heldBy) return text + ", and every input is idle.";
  while (job.operators[index].heldBy) index = *job.operators[index].heldBy;
  return text + ". It is held by " + describeSources(job, index) + '.';
}

std::string explainWait(const JobStatus& job, std::size_t index) {
  const OperatorStatus& op = job.operators[index];
  if (!op.waitsFor || op.wait == Wait::Fault) return op.waitReason;
  return std::to_string(op.waiting) + (op.waiting == 1 ? " tuple waits" : " tuples wait") +
         " for the next from " + describeSources(job, *op.waitsFor);
}

std::string faultsOf(const JobStatus& job) {
  if (job.phase != JobStatus::Phase::Running) return "the job is not running\n";
  std::string text;
  for (const OperatorStatus& op : job.operators) {
    if (op.wait == Wait::Fault) text += op.name + ": " + op.waitReason + '\n';
  }
  return text;
}

}  // namespace weir::status
