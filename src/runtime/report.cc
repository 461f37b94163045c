#include "weir/runtime/report.h"

#include <numeric>
#include <utility>

namespace weir {

const OperatorReport& Report::operator[](const std::string& name) const {
  for (const OperatorReport& report : operators) {
    if (report.name == name) return report;
  }
  throw UsageError("the job has no operator named \"" + name + "\"");
}

std::int64_t Report::total(const std::string& counter) const {
  std::int64_t sum = 0;
  for (const OperatorReport& report : operators) {
    if (const auto found = report.counters.find(counter); found != report.counters.end()) {
      sum += found->second;
    }
  }
  return sum;
}

std::string Report::summary() const {
  std::int64_t in = 0, out = 0;
  for (const OperatorReport& report : operators) {
    if (report.in.empty() && !report.out.empty()) in += report.out.front();
    if (report.out.empty()) out = std::accumulate(report.in.begin(), report.in.end(), out);
  }
  std::string text = std::to_string(in) + " rows in, " + std::to_string(out) + " out, " +
                     std::to_string(late()) + " late, " + std::to_string(skipped()) + " skipped";
  if (const std::int64_t comments = total("comments"); comments > 0) {
    text += ", " + std::to_string(comments) + " passed over as comments";
  }
  if (const std::int64_t left = total("unflushed"); left > 0) {
    text += ", " + std::to_string(left) + " left in windows";
  }
  if (const std::int64_t evicted = total("evicted"); evicted > 0) {
    text += ", " + std::to_string(evicted) + " evicted with their partitions";
  }
  if (alreadyFinished) text += "; an earlier run finished this job, so nothing was done";
  if (resumed) text += "; resumed from a checkpoint";
  if (stopped) text += "; stopped before the end";
  for (const std::string& warning : warnings) text += "\nwarning: " + warning;
  return text;
}

}  // namespace weir
