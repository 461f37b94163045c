#include "io/sink/job_outputs.h"

#include <unistd.h>

#include <cerrno>
#include <exception>

#include "io/sink/file_names.h"
#include "io/sink/replacement.h"
#include "io/transport/paths.h"
#include "io/transport/written_file.h"
#include "store/paths.h"
#include "weir/io/detail/files.h"

namespace weir::detail {
namespace {

bool isRegular(const std::string& path) {
  return systemFileSystem().status(path).kind == FileStatus::Kind::Regular;
}

IoError takenError(const std::string& path) {
  return IoError("cannot write " + path + ": another job is writing it");
}

}  // namespace

JobOutputs::JobOutputs(JobContext& job)
    : run_{job.inputKind(), job.keepsState(), job.resumed(),
           [&job](const std::string& message) { job.warn(message); }} {}

bool JobOutputs::writes(const std::string& path) {
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  return outputs_.contains(target) || joined_.contains(target);
}

void JobOutputs::claim(const std::string& path) {
  if (isStream(path)) return;
  const std::lock_guard lock(mutex_);
  if (!locks_.take(placeOfFile(path))) throw takenError(path);
}

void JobOutputs::claimOneOfMany(const std::string& path) {
  if (isStream(path)) return;
  const std::lock_guard lock(mutex_);
  if (!locks_.takeOneOfMany(placeOfFile(path))) throw takenError(path);
}

void JobOutputs::enrol(const OperatorContext& sink) {
  const std::lock_guard lock(mutex_);
  ++sinks_;
  hasSinkInRegion_ |= sink.consistentRegion() != nullptr;
  for (const FileUse& file : sink.model().files)
    writers_.try_emplace(placeOfFile(file.path), &sink);
}

void JobOutputs::admit(const OperatorContext& sink, const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (sinks_ < 2 || !hasSinkInRegion_ || isStream(path)) return;
  const OperatorContext& first = *writers_.try_emplace(placeOfFile(path), &sink).first->second;
  if (&first != &sink &&
      (first.consistentRegion() != nullptr || sink.consistentRegion() != nullptr)) {
    throw UsageError("cannot write " + path + ": '" + first.operatorName() +
                     "' writes it too, and a sink in a consistent region cannot share a file");
  }
}

bool JobOutputs::canProtect(const std::string& target) const {
  // What it holds may have to be copied.
  return isUndoneAtFailure() && canReplace(target) &&
         (access(target.c_str(), R_OK) == 0 || errno == ENOENT);
}

bool JobOutputs::prepare(const std::string& path, const std::string& target) {
  if (!locks_.takeOneOfMany(target)) throw takenError(path);
  const bool protects = canProtect(target);
  if ((protects || canReplace(target)) && isRegular(earlierPath(target))) {
    // That is the last whole output. If it outlived this run, a later failure would bring it back.
    protects ? undo(target, {Way::InView}) : systemFileSystem().remove(earlierPath(target));
  }
  return protects;
}

void JobOutputs::emptyInView(const std::string& target) {
  const std::string earlier = earlierPath(target);
  if (const auto joined = joined_.find(target); joined == joined_.end()) {
    if (isRegular(target)) takeContent(target, earlier);
  } else if (joined->second && isRegular(target)) {
    const std::lock_guard lock(appending_);
    takeContent(target, earlier, true);
    appendContent(earlier, target, *joined->second);
    cutBack(earlier, *joined->second);
  }
  outputs_[target] = {Way::InView};
}

std::string JobOutputs::placeOfRows(const std::string& path, const std::string& target) const {
  return outputs_.at(target).way == Way::Hidden ? hiddenPath(target) : path;
}

JobOutputs::Opened JobOutputs::start(const std::string& path, Visible visible) {
  if (isStream(path)) return {path};
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (outputs_.contains(target)) return {placeOfRows(path, target), true};
  checkWritable(path);
  if (!prepare(path, target)) {
    openOutput(path, Opening::Empty, Compression::None)->close();
    outputs_[target] = {Way::InPlace};
  } else if (isWithheld() && visible == Visible::AtSuccess && !joined_.contains(target)) {
    createSuccessor(hiddenPath(target), target);
    outputs_[target] = {Way::Hidden};
  } else {
    emptyInView(target);
  }
  return {placeOfRows(path, target), joined_.contains(target)};
}

std::string JobOutputs::join(const std::string& path) {
  if (!isUndoneAtFailure() || isStream(path)) return path;
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (outputs_.contains(target)) return placeOfRows(path, target);
  if (joined_.contains(target)) return path;
  checkWritable(path);
  // Rows that are added to what a killed run has left must not be undone with it.
  if (canProtect(target) && isRegular(earlierPath(target))) prepare(path, target);
  joined_[target] =
      isRegular(target) ? std::optional(systemFileSystem().status(target).size) : std::nullopt;
  return path;
}

void JobOutputs::setAside(const std::string& path) {
  if (isStream(path)) return;
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (!outputs_.contains(target) && prepare(path, target)) emptyInView(target);
}

void JobOutputs::inherit(const std::string& path) {
  if (!isRelaunched() || isStream(path)) return;
  const std::string target = placeOfFile(path);
  const std::lock_guard lock(mutex_);
  if (canProtect(target) && isRegular(earlierPath(target)))
    outputs_.try_emplace(target, Output{Way::InView});
}

void JobOutputs::move(const std::string& from, const std::string& to, bool holdsEarlierRows) {
  if (!isUndoneAtFailure()) return moveFile(from, to);
  // A move replaces a symbolic link, and does not follow it.
  const std::string target = placeIn(placeOfFile(directoryOf(to)), to);
  const std::lock_guard lock(mutex_);
  if (outputs_.contains(target) || target == placeOfFile(from) || !prepare(to, target))
    return moveFile(from, to);
  const bool exists = isRegular(target);
  if (exists) systemFileSystem().rename(target, earlierPath(target));
  try {
    moveFile(from, to);
  } catch (const IoError&) {
    if (exists) systemFileSystem().rename(earlierPath(target), target);
    throw;
  }
  outputs_[target] = {Way::MovedIn, holdsEarlierRows};
}

bool JobOutputs::retire(const std::string& path) {
  if (access(path.c_str(), F_OK) != 0 || !isRegular(path) || writes(path)) return false;
  try {
    const std::lock_guard lock(mutex_);
    prepare(path, placeOfFile(path));
    const std::string stale = vacantPath(path + ".stale");
    systemFileSystem().rename(path, stale);
    run_.warn(path + " is not from this run, and is now " + stale);
  } catch (const IoError& error) {
    run_.warn(path + " is not from this run, but stays: " + error.what());
    return false;
  }
  return true;
}

void JobOutputs::whenConcluded(std::function<void(bool)> task) {
  const std::lock_guard lock(mutex_);
  tasks_.push_back(std::move(task));
}

void JobOutputs::conclude(bool succeeded) {
  std::exception_ptr failure;
  for (const auto& [target, output] : outputs_) {
    if (output.way == Way::InPlace) continue;
    try {
      succeeded ? keep(target, output) : undo(target, output);
    } catch (const IoError&) {
      if (!failure) failure = std::current_exception();
    }
  }
  for (const auto& task : tasks_) task(succeeded && !failure);
  if (failure) std::rethrow_exception(failure);
}

void JobOutputs::keep(const std::string& target, const Output& output) {
  FileSystem& files = systemFileSystem();
  const std::string hidden = hiddenPath(target), earlier = earlierPath(target);
  if (output.way == Way::Hidden) {
    if (makeLike(hidden, target)) return files.rename(hidden, target);
    takeContent(target, earlier);
    try {
      replaceContent(hidden, target);
    } catch (const IoError&) {
      files.remove(hidden);
      replaceContent(earlier, target);
      throw;
    }
  }
  files.remove(earlier);
}

void JobOutputs::undo(const std::string& target, const Output& output) const {
  FileSystem& files = systemFileSystem();
  if (output.way == Way::Hidden) return files.remove(hiddenPath(target));
  // The input of these rows may be gone.
  if ((!isWithheld() || output.holdsEarlierRows) && files.status(target).size > 0) {
    std::string partial = target + ".partial";
    if (output.holdsEarlierRows) partial = vacantPath(partial);
    takeContent(target, partial);
    run_.warn(target + " is as it was before a run that failed, whose rows are in " + partial);
  }
  const bool existed = isRegular(earlierPath(target));
  if (!existed || output.way == Way::MovedIn) files.remove(target);
  if (existed) replaceContent(earlierPath(target), target);
}

}  // namespace weir::detail
