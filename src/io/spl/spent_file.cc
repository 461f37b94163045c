#include "io/spl/spent_file.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <tuple>

#include "io/sink/file_names.h"
#include "io/sink/job_outputs.h"
#include "io/transport/descriptor.h"
#include "io/transport/paths.h"

namespace weir::detail {
namespace {

/// What changes when a file is written or replaced. Empty if there is none.
std::optional<std::tuple<ino_t, off_t, Timestamp>> versionOf(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::tuple(status.st_ino, status.st_size, fileTime(status.st_mtim));
}

bool disposeNow(OperatorContext& reader, const std::string& path, const std::string& destination) {
  if (destination.empty()) {
    if (unlink(path.c_str()) == 0) return true;
    reader.warn("cannot delete " + path + ": " + std::generic_category().message(errno));
    return false;
  }
  reader.warn(makeFolderOf(destination));
  try {
    moveFile(path, destination);
    return true;
  } catch (const IoError& error) {
    reader.warn(error.what());
    return false;
  }
}

void disposeAtSuccess(OperatorContext& reader, const std::string& path,
                      const std::string& destination) {
  JobOutputs::of(reader).whenConcluded([=, &reader, read = versionOf(path)](bool succeeded) {
    const auto found = versionOf(path);
    if (!succeeded || !found) return;
    if (found == read) return void(disposeNow(reader, path, destination));
    reader.warn(path + " has changed since it was read, so it stays where it is");
  });
}

void disposeUntilFailure(OperatorContext& reader, const std::string& path,
                         const std::string& destination) {
  std::string place = destination;
  if (destination.empty()) {
    place = vacantPath(spentPath(path));
    if (std::rename(path.c_str(), place.c_str()) != 0) return void(disposeNow(reader, path, {}));
  } else if (!disposeNow(reader, path, destination)) {
    return;
  }
  JobOutputs::of(reader).whenConcluded([=, &reader](bool succeeded) {
    if (succeeded) {
      if (destination.empty()) disposeNow(reader, place, {});
    } else if (versionOf(path)) {
      reader.warn("there is a new " + path + ", so the one that was read stays as " + place);
    } else {
      disposeNow(reader, place, path);
    }
  });
}

}  // namespace

void disposeOf(OperatorContext& reader, const std::string& path, const std::string& destination) {
  JobOutputs& outputs = JobOutputs::of(reader);
  if (!outputs.isUndoneAtFailure() || outputs.writes(path)) {
    disposeNow(reader, path, destination);
  } else if (outputs.isWithheld() && reader.model().inputs.empty()) {
    disposeAtSuccess(reader, path, destination);
  } else {
    // The job may look for the file where it has gone, or be sent its name again.
    disposeUntilFailure(reader, path, destination);
  }
}

}  // namespace weir::detail
