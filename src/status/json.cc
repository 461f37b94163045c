// /status.json. Programs rely on these names.

#include "weir/io/detail/json.h"
#include "status/views.h"

namespace weir::status {
namespace {

struct PortView {
  std::int64_t tuples = 0, markers = 0;
};
WEIR_FIELDS(PortView, tuples, markers);

struct WindowsView {
  std::size_t open = 0;
  std::optional<Timestamp> due;
  std::string why;
};
WEIR_FIELDS(WindowsView, open, due, why);

struct OperatorView {
  std::string name;
  std::vector<PortView> inputs, outputs;
  std::map<std::string, std::int64_t> metrics;
  std::optional<Timestamp> watermark;
  std::optional<std::size_t> heldBy;
  std::optional<WindowsView> windows;
  std::string waiting;
  bool fault = false, idle = false, busy = false, pushesBack = false;
  std::optional<double> queueFill;
  std::optional<std::size_t> region;
  std::size_t stateBytes = 0;
};
WEIR_FIELDS(OperatorView, name, inputs, outputs, metrics, watermark, heldBy, windows, waiting,
            fault, idle, busy, pushesBack, queueFill, region, stateBytes);

struct StreamView {
  std::size_t from = 0, output = 0, to = 0, input = 0;
};
WEIR_FIELDS(StreamView, from, output, to, input);

struct RegionView {
  std::int64_t checkpoints = 0, resets = 0;
  std::optional<double> checkpointSeconds, checkpointAgeSeconds;
};
WEIR_FIELDS(RegionView, checkpoints, resets, checkpointSeconds, checkpointAgeSeconds);

struct JobView {
  std::string name;
  bool running = false;
  Timestamp now;
  std::vector<OperatorView> operators;
  std::vector<StreamView> streams;
  std::vector<RegionView> regions;
  std::vector<std::string> warnings;
};
WEIR_FIELDS(JobView, name, running, now, operators, streams, regions, warnings);

std::vector<PortView> viewOf(const std::vector<PortStatus>& ports) {
  std::vector<PortView> views;
  views.reserve(ports.size());
  for (const auto& [tuples, markers] : ports) views.push_back({tuples, markers});
  return views;
}

OperatorView viewOf(const JobStatus& job, std::size_t index) {
  const OperatorStatus& op = job.operators[index];
  std::optional<WindowsView> windows;
  if (op.windows) {
    windows = {op.windows->count, op.windows->count > 0 ? shownTime(op.windows->due) : std::nullopt,
               explainWindows(job, index)};
  }
  return {op.name,
          viewOf(op.inputs),
          viewOf(op.outputs),
          op.counters,
          shownTime(op.watermark),
          op.heldBy,
          windows,
          explainWait(job, index),
          op.wait == Wait::Fault,
          op.idle,
          op.busy,
          op.pushesBack,
          op.queueFill,
          op.region,
          op.stateBytes};
}

}  // namespace

std::string jsonText(const JobStatus& job, const std::string& jobName) {
  constexpr std::ptrdiff_t warningsMax = 50;
  JobView view{jobName, job.phase == JobStatus::Phase::Running, job.now};
  for (std::size_t index = 0; index < job.operators.size(); ++index)
    view.operators.push_back(viewOf(job, index));
  for (const auto& [from, output, to, input] : job.streams)
    view.streams.push_back({from, output, to, input});
  for (const RegionStatus& region : job.regions) {
    RegionView& own = view.regions.emplace_back(RegionView{region.cuts, region.resets});
    if (!region.lastCut) continue;
    own.checkpointSeconds = secondsOf(region.cutDuration);
    own.checkpointAgeSeconds = secondsOf(job.now - *region.lastCut);
  }
  view.warnings.assign(job.warnings.end() - std::min(warningsMax, std::ssize(job.warnings)),
                       job.warnings.end());
  std::string text;
  writeJsonLines(schemaOf<JobView>())->append(&view, 1, text);
  return text;
}

}  // namespace weir::status
