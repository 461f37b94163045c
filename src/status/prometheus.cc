// Prometheus's text format, version 0.0.4.

#include <array>
#include <charconv>
#include <map>

#include "io/text/utf8.h"
#include "status/views.h"

namespace weir::status {
namespace {

std::string label(const std::string& name, std::string value) {
  mendUtf8(value);
  std::string text = name + "=\"";
  for (const char c : value) {
    if (c == '\\' || c == '"' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

/// Gathers samples by family, as the format wants them.
class Exposition {
 public:
  template <class Number>
  void add(const std::string& name, const char* help, const std::string& labels, Number value) {
    std::string& text = families_[name];
    if (text.empty()) {
      text = "# HELP weir_" + name + ' ' + help + "\n# TYPE weir_" + name +
             (name.ends_with("_total") ? " counter\n" : " gauge\n");
    }
    std::array<char, 32> digits{};
    text += "weir_" + name + '{' + labels + "} ";
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), +value).ptr) += '\n';
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, text] : families_) all += text;
    return all;
  }

 private:
  std::map<std::string, std::string> families_;
};

void addOperator(const JobStatus& job, const OperatorStatus& op, Exposition& out) {
  const std::string own = label("operator", op.name);
  for (const auto& [side, ports] : {std::pair{"in", &op.inputs}, {"out", &op.outputs}}) {
    for (std::size_t port = 0; port < ports->size(); ++port) {
      const std::string labels = own + ',' + label("port", std::to_string(port));
      out.add(std::string("tuples_") + side + "_total", "Tuples through a port.", labels,
              (*ports)[port].tuples);
      out.add(std::string("markers_") + side + "_total", "Window and final markers through a port.",
              labels, (*ports)[port].markers);
    }
  }
  for (const auto& [name, value] : op.counters) {
    if (name == "late") {
      out.add("late_total", "Tuples that came after all their windows had closed.", own, value);
    } else if (name == "skipped") {
      out.add("skipped_total", "Bad rows that were skipped.", own, value);
    } else {
      out.add("operator_metric", "A metric of the operator's own.", own + ',' + label("name", name),
              value);
    }
  }
  if (const auto time = shownTime(op.watermark))
    out.add("watermark_seconds", "The event time before which all has come.", own,
            secondsOf(time->time_since_epoch()));
  if (op.heldBy) {
    out.add("watermark_held", "1 for the input that holds the watermark back.",
            own + ',' + label("by", job.operators[*op.heldBy].name), 1);
  }
  if (op.waitsFor) {
    out.add("waiting_tuples", "Tuples that wait for their turn, behind another input.",
            own + ',' + label("for", job.operators[*op.waitsFor].name), op.waiting);
  }
  if (op.windows)
    out.add("open_windows", "Open windows, one for each key.", own, op.windows->count);
  if (op.queueFill)
    out.add("queue_fill_ratio", "How full the queue in front of it is.", own, *op.queueFill);
  out.add("pushing_back", "1 while it has the sources upstream pause.", own, op.pushesBack);
  out.add("fault", "1 while it cannot reach the other side.", own, op.wait == Wait::Fault);
  if (op.stateBytes > 0)
    out.add("state_bytes", "Its size in the last checkpoint.", own, op.stateBytes);
}

}  // namespace

std::string prometheusText(const JobStatus& job) {
  Exposition out;
  for (const OperatorStatus& op : job.operators) addOperator(job, op, out);
  for (std::size_t index = 0; index < job.regions.size(); ++index) {
    const RegionStatus& region = job.regions[index];
    const std::string own = label("region", std::to_string(index));
    out.add("checkpoints_total", "Cuts that have become durable.", own, region.cuts);
    out.add("resets_total", "Resets after a failure.", own, region.resets);
    if (!region.lastCut) continue;
    out.add("checkpoint_duration_seconds", "From the start of the last cut until it was durable.",
            own, secondsOf(region.cutDuration));
    out.add("checkpoint_age_seconds", "Since the last cut became durable.", own,
            secondsOf(job.now - *region.lastCut));
  }
  return out.text();
}

}  // namespace weir::status
