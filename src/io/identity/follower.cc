#include "io/identity/follower.h"

#include <cerrno>

namespace weir::detail {

int Follower::openNext() {
  if (begun_) pass();
  begin();
  // A log that has been there is between two files.
  return file_ || (hasReadAny_ && openError_ == ENOENT) ? 0 : openError_;
}

bool Follower::returnTo(FollowMark mark) {
  mark_ = std::move(mark);
  const std::uint64_t size = mark_.file.size;
  // A header alone is how any file of the log starts, and there is no place in it to keep.
  const auto hasRecords = [&] { return size > (mark_.borrowsHeader ? 0 : mark_.header.size()); };
  const bool isFound = hasRecords() && relocate(0);
  if (isFound && mark_.header.empty()) mark_.header = log_.headerIn(file_->start(), {});
  hasReadAny_ = isFound || (size > 0 && !hasRecords());
  begun_ = isFound && hasRecords();
  if (begun_) {
    if (mark_.borrowsHeader) borrowed_ = mark_.header;
    return true;
  }
  if (hasRecords()) {
    owner_.warn("the file that was being read as " + log_.path +
                " is gone, with whatever followed its first " + std::to_string(size) + " bytes");
  }
  file_.reset();
  mark_.file = {};
  mark_.borrowsHeader = mark_.cutShort = false;
  return false;
}

FollowMark Follower::mark() const {
  FollowMark mark = mark_;
  if (begun_ && file_) mark.file = file_->print();
  return mark;
}

/// A file is begun once it has a record, which tells it from other files and shows its header.
bool Follower::begin() {
  if (!file_) {
    file_ = std::make_unique<FileContent>(log_.path, log_.kind);
    openError_ = file_->openError();
    if (openError_ != 0) file_.reset();
    if (openError_ != 0 && openError_ != ENOENT) return false;
    isOldest_ = false;
  }
  // Its start is read before the search, so that a rotation after that cannot go unseen.
  const bool replaced = file_ && isReplaced();
  bool ready = file_ && isReady(replaced);
  if (!folderHasChanged() && !ready) return false;
  const RotatedFiles rotated = findRotatedFiles(log_, mark_, owner_);
  std::unique_ptr<FileContent> older;
  const bool takesOlder = !rotated.unread.empty() && !(isOldest_ && replaced);
  if (takesOlder && !rotated.areChanging) older = openListed(rotated.unread.front(), log_.kind);
  if (rotated.areChanging || (takesOlder && !older)) {
    folder_ = {};
    return false;
  }
  isOldest_ = true;
  if (older) {
    file_ = std::move(older);
    // The search has to be repeated when this one ends, although the folder may not have changed.
    folder_ = {};
    ready = isReady(rotated.unread.size() > 1 || file_->compressed() || isReplaced());
  }
  if (!ready) return false;
  mark_.borrowsHeader = !start_.header && !mark_.header.empty();
  if (!start_.header) owner_.warn(missingHeaderWarning(file_->path(), mark_.borrowsHeader));
  if (start_.header && !start_.header->empty()) mark_.header = *start_.header;
  if (mark_.borrowsHeader) borrowed_ = mark_.header;
  begun_ = hasReadAny_ = true;
  return true;
}

bool Follower::isReady(bool hasEnded) {
  file_->forget();
  std::string start = file_->start();
  if (!log_.examine) return hasEnded || !start.empty();
  const bool isFull = start.size() == FileContent::startBytes;
  if (hasEnded && !isFull && !start.empty() && !start.ends_with('\n')) start += '\n';
  start_ = log_.examine(start, mark_.header);
  return hasEnded || isFull || start_.hasRecord;
}

/// Counts the file that has ended among those that are not to be read again.
void Follower::pass() {
  if (file_) {
    mark_.file = file_->print();
    const RotatedFiles rotated = findRotatedFiles(log_, mark_, owner_);
    const std::string start = file_->start();
    for (const ListedFile& file : rotated.unread) {
      // A copy that was made of it on the way, with no truncation.
      if (file.stamp.modified >= mark_.file.stamp.modified) break;
      const std::unique_ptr<FileContent> copy = openListed(file, log_.kind);
      if (copy && start.starts_with(copy->start())) mark_.passed.push_back(printToPass(*copy));
    }
    if (rotated.own) mark_.file.stamp = rotated.own->stamp;
    const bool isBareHeader = mark_.file.size == log_.headerIn(start, mark_.header).size();
    if (!isBareHeader) mark_.passed.push_back(mark_.file);
  }
  file_.reset();
  folder_ = {};
  mark_.file = {};
  begun_ = mark_.borrowsHeader = mark_.cutShort = false;
}

/// Opens the marked file wherever it is now. False if it is nowhere.
bool Follower::relocate(std::uint64_t offset) {
  for (file_.reset(); !file_;) {
    const RotatedFiles rotated = findRotatedFiles(log_, mark_, owner_);
    if (!rotated.own) return false;
    FilePrint& print = mark_.file;
    file_ = openSighted(*rotated.own, rotated.fit, print, offset, log_.kind);
    mark_.cutShort |= file_ && rotated.fit == Sighting::Fit::Shorter;
    // The next search must look into the file.
    print.stamp.reliable = false;
  }
  return true;
}

std::optional<std::size_t> Follower::readOn(std::span<char> into) {
  while (file_) {
    try {
      return file_->read(into);
    } catch (const ContentLost&) {
      mark_.file = file_->print();
      relocate(file_->offset());
    }
  }
  return std::nullopt;
}

/// Until the path's new file has content, its writer may still be adding to the old one.
bool Follower::isReplaced() const {
  const std::optional<ListedFile> live = listFile(log_.path, {});
  return live && live->stamp.inode != file_->stamp().inode && live->stamp.size > 0;
}

bool Follower::isSuperseded() {
  const std::optional<ListedFile> live = listFile(log_.path, {});
  if (live && live->stamp.inode == file_->stamp().inode) return false;
  if (mark_.cutShort || file_->compressed() || isReplaced()) return true;
  if (!folderHasChanged()) return false;
  mark_.file = file_->print();
  const RotatedFiles rotated = findRotatedFiles(log_, mark_, owner_);
  if (rotated.areChanging) folder_ = {};
  return !rotated.areChanging && !rotated.unread.empty();
}

/// An editor or `rsync` adds to a file by putting a longer one in its place.
bool Follower::movesToNewerCopy() {
  if (!file_->isRemoved()) return false;
  mark_.file = file_->print();
  const RotatedFiles rotated = findRotatedFiles(log_, mark_, owner_);
  if (!rotated.own || rotated.own->path != log_.path || !rotated.unread.empty()) return false;
  auto copy = openSighted(*rotated.own, rotated.fit, mark_.file, file_->offset(), log_.kind);
  if (!copy) return false;
  file_ = std::move(copy);
  return true;
}

/// Spares a quiet log a search at each look.
bool Follower::folderHasChanged() {
  struct stat status{};
  const std::string folder = log_.path.substr(0, log_.path.rfind('/') + 1) + ".";
  if (stat(folder.c_str(), &status) != 0) return true;
  const FileStamp now = stampOf(status);
  return !std::exchange(folder_, now).vouchesFor(now);
}

std::optional<std::size_t> Follower::read(std::span<char> into) {
  if (!begun_ && !begin()) {
    if (!file_ && openError_ != ENOENT) throw readError(log_.path, openError_);
    return 0;
  }
  if (const std::size_t count = borrowed_.copy(into.data(), into.size()); count > 0) {
    borrowed_.erase(0, count);
    return count;
  }
  std::optional<std::size_t> count = readOn(into);
  if (count != 0 || !isSuperseded()) return count;
  count = readOn(into);
  return count != 0 || movesToNewerCopy() ? count : std::nullopt;
}

}  // namespace weir::detail
