#include "io/identity/log_parts.h"

#include <algorithm>
#include <chrono>

#include "io/identity/rotated_name.h"
#include "io/identity/survey.h"

namespace weir::detail {
namespace {

/// A rename marks the folder too, which a new owner or mode does not.
bool wasRenamedSinceWritten(const ListedFile& file) {
  if (file.changed <= file.stamp.modified) return false;
  const std::string folder = file.path.substr(0, file.path.rfind('/') + 1) + ".";
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) return false;
  constexpr Duration clockTick = std::chrono::milliseconds(10);
  const Timestamp marked = stampOf(status).modified;
  return marked > file.stamp.modified && marked >= file.changed - clockTick;
}

}  // namespace

std::string contentAt(FileContent& content, std::uint64_t offset) {
  std::string bytes(FileContent::startBytes, '\0');
  bytes.resize(content.seek(offset) ? content.read(bytes) : 0);
  return bytes;
}

bool endsWithinLine(FileContent& content) {
  const std::uint64_t size = content.print().size;
  std::string last = contentAt(content, size - std::min<std::uint64_t>(size, 4));
  // In UTF-16, a zero may follow the line end.
  last.erase(last.find_last_not_of('\0') + 1);
  return !last.empty() && !last.ends_with('\n') && !last.ends_with('\r');
}

std::string logOf(const ListedFile& file, const std::vector<ListedFile>& files) {
  for (const RotatedName& name : rotatedNamesIn(file.path)) {
    if (name.form != RotatedName::Form::Numbered && fileAt(files, name.original) != nullptr)
      return name.original;
  }
  return file.path;
}

bool looksFinished(const ListedFile& file, const std::vector<ListedFile>& files, bool wasSeen) {
  // A file that has been left alone this long has ended, whatever its last byte.
  constexpr Duration writerPatience = std::chrono::minutes(1);
  if (!isWithin(file.stamp.modified, writerPatience)) return true;
  // A writer may go on with the old file until it starts the new.
  if (const std::string log = logOf(file, files); log != file.path)
    return fileAt(files, log)->stamp.size > 0;
  const std::vector<RotatedName> names = rotatedNamesIn(file.path);
  const bool mayBeRotated =
      !names.empty() && (wasSeen || names.front().form == RotatedName::Form::Appended);
  return !mayBeRotated && wasRenamedSinceWritten(file);
}

}  // namespace weir::detail
