#include "io/sink/job_outputs.h"

#include <set>
#include <vector>

#include "io/sink/file_names.h"
#include "io/transport/paths.h"
#include "io/transport/written_file.h"
#include "runtime/execution.h"
#include "weir/io/detail/files.h"

namespace weir::detail {
namespace {

bool isRegular(const std::string& path) {
  return systemFileSystem().status(path).kind == FileStatus::Kind::Regular;
}

/// Makes an empty file with the permissions of `model`, if that exists.
void createLike(const std::string& path, const std::string& model) {
  FileSystem& files = systemFileSystem();
  const FileStatus status = files.status(model);
  files.remove(path);
  const bool exists = status.kind == FileStatus::Kind::Regular;
  files.create(path, exists ? std::optional(status.permissions) : std::nullopt);
}

}  // namespace

JobOutputs::JobOutputs(Execution& execution)
    : run_{execution.inputKind(), execution.keepsState(), execution.resumed(),
           [&execution](const std::string& message) { execution.warn(message); }} {}

JobOutputs& JobOutputs::of(const OperatorBase& op) {
  return Dispatch::nodeOf(op).execution().resource<JobOutputs>();
}

bool JobOutputs::continues(const OperatorBase& op) {
  const Node& sink = Dispatch::nodeOf(op);
  if (!sink.execution().resumed()) return false;
  std::set<const Node*> seen{&sink};
  for (std::vector<const Node*> pending{&sink}; !pending.empty();) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (node.member != nullptr) return true;
    if (node.isSource() && (node.placement.checkpointPeriod || !node.op().caveat().empty() ||
                            node.model().inputKind == InputKind::Live)) {
      return true;
    }
    node.forEachInputEdge([&](const Edge& edge) {
      if (seen.insert(edge.from).second) pending.push_back(edge.from);
    });
  }
  return false;
}

void JobOutputs::claim(const std::string& path) {
  if (isStream(path)) return;
  const std::lock_guard lock(mutex_);
  locks_.take(path);
}

bool JobOutputs::canProtect(const std::string& target) const {
  return !run_.keepsState && !isLive() && canReplace(target);
}

JobOutputs::Opened JobOutputs::start(const std::string& path, Visible visible) {
  if (isStream(path)) return {path};
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (const auto known = outputs_.find(target); known != outputs_.end()) {
    return {known->second.written == target ? path : known->second.written, true};
  }
  locks_.take(path);
  checkWritable(path);
  const bool protects = canProtect(target);
  if (protects && run_.kind == InputKind::Stored && visible == Visible::AtSuccess) {
    createLike(hiddenPath(target), target);
    return {(outputs_[target] = {hiddenPath(target)}).written};
  }
  Output& output = outputs_[target] = {target};
  if (protects && isRegular(target)) {
    systemFileSystem().rename(target, earlierPath(target));
    createLike(target, output.earlier = earlierPath(target));
  } else {
    openOutput(path, Opening::Empty, Compression::None)->close();
  }
  return {path};
}

void JobOutputs::protect(const std::string& path) {
  const std::string target = placeOfFile(path);
  if (!canProtect(target)) return;
  // After a relaunch, what lies there is from before this run. Otherwise it is older than that.
  if (!run_.resumed) systemFileSystem().remove(earlierPath(target));
  const std::lock_guard lock(mutex_);
  outputs_[target] = {target, earlierPath(target)};
}

void JobOutputs::setAside(const std::string& path) {
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (outputs_.contains(target) && isRegular(target) && !isRegular(earlierPath(target))) {
    systemFileSystem().rename(target, earlierPath(target));
  }
}

void JobOutputs::conclude(bool succeeded) {
  FileSystem& files = systemFileSystem();
  for (const auto& [target, output] : outputs_) {
    if (output.written != target) {
      succeeded ? files.rename(output.written, target) : files.remove(output.written);
    } else if (!output.earlier.empty() && isRegular(output.earlier)) {
      succeeded ? files.remove(output.earlier) : putBack(target, output.earlier);
    }
  }
}

void JobOutputs::putBack(const std::string& target, const std::string& earlier) const {
  FileSystem& files = systemFileSystem();
  // The input of these rows may be gone.
  if (run_.kind == InputKind::Paced && files.status(target).size > 0) {
    files.rename(target, target + ".partial");
    run_.warn(target + " is as it was before this run, whose rows are in " + target + ".partial");
  }
  files.rename(earlier, target);
}

}  // namespace weir::detail
