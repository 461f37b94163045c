#include "io/identity/glob_files.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "io/identity/log_parts.h"
#include "io/identity/rotated_name.h"
#include "io/transport/decompress.h"
#include "weir/core/checkpoint.h"

namespace weir::detail {
namespace {

/// A compressed file is not rotated but by renaming, and is costly to look into.
FilePrint firstPrintOf(const ListedFile& file) try {
  const std::unique_ptr<FileContent> content = openListed(file, FileKind::Lines);
  if (!content || content->compressed()) return {file.stamp};
  content->seek(file.stamp.size);
  return content->print();
} catch (const ContentLost&) {
  return {file.stamp};
}

class NoBytesYet final : public ByteSource {
 public:
  explicit NoBytesYet(std::string name) : name_(std::move(name)) {}

  std::string name() const override { return name_; }
  bool live() const override { return false; }
  void interrupt() override {}
  std::size_t read(std::span<char> /*into*/) override { throw MoreMayCome(name_); }

 private:
  std::string name_;
};

}  // namespace

class GlobFiles::Bytes final : public ByteSource {
 public:
  Bytes(std::shared_ptr<GlobFiles> files, std::size_t index, std::string name)
      : files_(std::move(files)),
        index_(index),
        name_(std::move(name)),
        holdsDescriptor_(files_->openSources_++ < descriptorsMax) {}
  ~Bytes() override { --files_->openSources_; }

  std::string name() const override { return name_; }
  bool live() const override { return false; }
  void interrupt() override { interrupted_ = true; }

  std::size_t read(std::span<char> into) override {
    if (interrupted_) throw IoError("reading " + name_ + " was interrupted");
    if (ended_ || into.empty()) return 0;
    const std::size_t count = use([&](FileContent& content) {
      const std::size_t lent = borrowed().copy(into.data(), into.size(), borrowedRead_);
      borrowedRead_ += lent;
      const std::size_t size = lent > 0 ? lent : content.read(into);
      if (size == 0) files_->checkEnd(index_, content);
      return size;
    });
    ended_ = count == 0;
    if (ended_) content_.reset();
    return count;
  }

  std::string version() override {
    return ended_ ? "" : use([](FileContent& content) { return content.version(); });
  }

  bool seek(std::uint64_t offset) override {
    return !ended_ && use([&](FileContent& content) {
      const std::size_t lent = borrowed().size();
      if (content.compressed() || offset < lent || !content.seek(offset - lent)) return false;
      borrowedRead_ = lent;
      return true;
    });
  }

 private:
  static constexpr std::size_t descriptorsMax = 64;

  const std::string& borrowed() {
    if (!borrowed_) borrowed_ = files_->borrowedHeader(index_);
    return *borrowed_;
  }

  template <class Action>
  std::invoke_result_t<Action, FileContent&> use(const Action& action) {
    while (true) {
      if (!content_) content_ = files_->locate(index_, offset_);
      try {
        auto result = action(*content_);
        offset_ = content_->offset();
        files_->note(index_, *content_);
        if (!holdsDescriptor_) content_->release();
        return result;
      } catch (const ContentLost&) {
        content_.reset();
      }
    }
  }

  std::shared_ptr<GlobFiles> files_;
  std::size_t index_;
  std::string name_;
  bool holdsDescriptor_, ended_ = false;
  std::unique_ptr<FileContent> content_;
  std::optional<std::string> borrowed_;
  std::size_t borrowedRead_ = 0;
  std::uint64_t offset_ = 0;
  std::atomic<bool> interrupted_ = false;
};

class GlobFiles::Reader final : public ChunkReader {
 public:
  Reader(std::shared_ptr<GlobFiles> files, std::size_t index, std::unique_ptr<ChunkReader> reader)
      : files_(std::move(files)), index_(index), reader_(std::move(reader)) {}

  std::unique_ptr<Chunk> next() override try {
    return reader_->next();
  } catch (const MoreMayCome&) {
    return nullptr;
  }

  bool resume(const std::string& position) override { return reader_->resume(position); }
  void preferSmallChunks() override { reader_->preferSmallChunks(); }
  std::string position() const override { return reader_->position(); }
  std::string version() override { return reader_->version(); }

  std::vector<std::string> lastWarnings() const override {
    std::vector<std::string> warnings = files_->warningsOf(index_);
    for (std::string& warning : reader_->lastWarnings()) warnings.push_back(std::move(warning));
    return warnings;
  }

 private:
  std::shared_ptr<GlobFiles> files_;
  std::size_t index_;
  std::unique_ptr<ChunkReader> reader_;
};

GlobFiles::GlobFiles(std::vector<ListedFile> files, ExamineStart examine)
    : files_(std::move(files)), examine_(std::move(examine)), parts_(files_.size()) {
  std::vector<std::tuple<Timestamp, int, std::size_t>> rotated;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const ListedFile& file = files_[i];
    const std::string log = logOf(file, files_);
    parts_[i].print = firstPrintOf(file);
    parts_[i].log = log == file.path ? i : fileAt(files_, log) - files_.data();
    if (const std::optional<RotatedName> name = rotationOf(log, file.path))
      rotated.emplace_back(file.stamp.modified, -name->age, i);
  }
  std::ranges::sort(rotated);
  for (const auto& [modified, age, index] : rotated) logs_[parts_[index].log].push_back(index);
  for (auto& [log, parts] : logs_) parts.push_back(log);
}

void GlobFiles::awaitWriters() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(awaitsWriters_, true)) return;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    // However long a log's writer pauses, its file will be rotated in the end.
    const bool isWritten = parts_[i].log == i && logs_.contains(i);
    parts_[i].mayGrow = isWritten || !looksFinished(files_[i], files_, true);
    parts_[i].isCopy = isFreshCopy(files_[i], files_, FileKind::Lines);
  }
  checkAsListed();
}

std::unique_ptr<ChunkReader> GlobFiles::read(std::size_t index, const ReadFormat& format,
                                             bool needsHeader) {
  return std::make_unique<Reader>(shared_from_this(), index, format(open(index), needsHeader));
}

std::unique_ptr<ByteSource> GlobFiles::open(std::size_t index) {
  const std::lock_guard lock(mutex_);
  if (isLeftOut(index)) return std::make_unique<NoBytesYet>(files_[index].path);
  // This names the formats that cannot be read.
  return decompress(std::make_unique<Bytes>(shared_from_this(), index, files_[index].path));
}

bool GlobFiles::isLeftOut(std::size_t index) const {
  const Part& part = parts_[index];
  if (part.isCopy) return true;
  // Once it is rotated, nothing tells a part with no rows from any other.
  const std::uint64_t size = files_[index].stamp.size;
  const bool hadNoRows = size == 0 || (part.isBare() && size == part.print.size);
  return awaitsWriters_ && hadNoRows && logs_.contains(part.log);
}

std::unique_ptr<FileContent> GlobFiles::locate(std::size_t index, std::uint64_t offset) {
  const std::lock_guard lock(mutex_);
  ListedFile& file = files_[index];
  FilePrint& print = parts_[index].print;
  auto content = std::make_unique<FileContent>(file.path, FileKind::Lines);
  const int error = content->openError();
  const bool isUnchanged = print.size == 0 ? print.stamp.inode == content->stamp().inode
                                           : print.stamp.vouchesFor(content->stamp());
  if (error == 0 && offset == 0 && isUnchanged) return content;

  std::set<std::uint64_t> others;
  const auto list = [&] {
    for (const Part& other : parts_) {
      if (!other.isCopy) others.insert(other.print.stamp.inode);
    }
    others.erase(print.stamp.inode);
    std::vector<ListedFile> beside = listFilesBeside(file.path);
    std::erase_if(beside,
                  [&](const ListedFile& each) { return others.contains(each.stamp.inode); });
    return beside;
  };
  const bool hasInode = error == 0 && content->stamp().inode == print.stamp.inode;
  std::unique_ptr<FileContent> found;
  if (hasInode) {
    found = openSighted({file.path, {}, print.stamp}, Sighting::Fit::Same, print, offset,
                        FileKind::Lines);
  }
  for (int tries = 0; !found && tries < 3; ++tries) {
    const Survey survey = surveyFiles({{file.path, print}}, list, FileKind::Lines);
    const std::optional<Sighting>& sighting = survey.sightings.front();
    if (!sighting) break;
    found =
        openSighted(survey.files[sighting->file], sighting->fit, print, offset, FileKind::Lines);
  }
  if (found) {
    file.path = found->path();
    print = found->print();
    return found;
  }
  if (error != 0) throw readError(file.path, error);
  if (offset > 0 || others.contains(content->stamp().inode) || logs_.contains(parts_[index].log))
    throw IoError("cannot read " + file.path + ": it was truncated or replaced while the job ran");
  // It was written anew before its turn. A position in it is checked by its reader.
  print = content->print();
  parts_[index].header.isSettled = parts_[index].header.isBorrowed = false;
  return content;
}

void GlobFiles::note(std::size_t index, const FileContent& content) {
  FilePrint print = content.print();
  const std::lock_guard lock(mutex_);
  if (print.size >= parts_[index].print.size) parts_[index].print = std::move(print);
}

std::string GlobFiles::borrowedHeader(std::size_t index) {
  const std::lock_guard lock(mutex_);
  Part& part = parts_[index];
  if (examine_ && !part.header.isSettled) {
    if (const auto log = logs_.find(part.log); log != logs_.end()) {
      settleHeaders(log->second, index);
    } else if (part.mayGrow) {
      settleHeaders({index}, index);
    }
  }
  part.awaitsHeader = examine_ && part.mayGrow && !part.header.isSettled;
  if (part.awaitsHeader) throw MoreMayCome(files_[index].path);
  return part.header.isBorrowed ? part.header.text : "";
}

void GlobFiles::settleHeaders(const std::vector<std::size_t>& oldestFirst, std::size_t wanted) {
  std::string usual;
  std::vector<std::size_t> orphans;
  for (const std::size_t index : oldestFirst) {
    Header& header = parts_[index].header;
    if (!header.isSettled && !usual.empty()) header.text = usual;
    const bool isToBeRead = files_[index].stamp.size > 0 && !parts_[index].isCopy;
    if (!header.isSettled && (index == wanted || isToBeRead)) {
      const FileStart start = examine(index, header.text.empty() ? lastHeader_ : header.text);
      if (start.header && !start.header->empty()) {
        header = {lastHeader_ = *start.header, true};
      } else if (start.hasRecord && !start.header) {
        header.isSettled = header.isBorrowed = !header.text.empty();
        if (!header.isSettled) orphans.push_back(index);
      }
    }
    usual = header.text;
  }
  for (const std::size_t index : orphans) {
    // The files' times may not show their order.
    parts_[index].header = {usual, !usual.empty(), !usual.empty()};
    // Its reader is to say now what is wrong with the header, and not wait for a better one.
    parts_[index].mayGrow &= !usual.empty();
  }
}

FileStart GlobFiles::examine(std::size_t index, const std::string& usualHeader) const {
  const Part& part = parts_[index];
  const auto content = openListed({files_[index].path, {}, part.print.stamp}, FileKind::Lines);
  if (!content) return {};
  std::string start = content->start();
  if (!content->compressed() && !content->bears(part.print)) return {};
  const bool isFull = start.size() == FileContent::startBytes;
  const bool hasEnded = !part.mayGrow || content->compressed();
  if (hasEnded && !isFull && !start.ends_with('\n')) start += '\n';
  FileStart found = examine_(start, usualHeader);
  found.hasRecord |= hasEnded || isFull;
  // Its header may be longer than what is examined.
  if (found.hasRecord && found.header == "" && isFull) found.header.reset();
  return found;
}

void GlobFiles::checkEnd(std::size_t index, FileContent& content) {
  const std::lock_guard lock(mutex_);
  Part& part = parts_[index];
  const bool hasGrown = awaitsWriters_ && content.stamp().modified != files_[index].stamp.modified;
  if (content.compressed() || !(part.mayGrow || hasGrown)) return;
  part.endedWithinLine = endsWithinLine(content);
  throw MoreMayCome(content.path());
}

std::vector<std::string> GlobFiles::warningsOf(std::size_t index) {
  const std::lock_guard lock(mutex_);
  const Part& part = parts_[index];
  const ListedFile& file = files_[index];
  std::vector<std::string> warnings;
  if (part.header.isBorrowed) warnings.push_back(missingHeaderWarning(file.path, true));
  const auto leave = [&](const char* why) {
    warnings.push_back(file.path + " " + why + ", so that is left for a later run");
  };
  if (file.stamp.size == 0) return warnings;
  if (part.isCopy) leave("looks like a copy that is being made");
  if (part.awaitsHeader) leave("has no whole header yet");
  if (part.endedWithinLine) leave("ends within a line");
  return warnings;
}

std::string GlobFiles::identityOf(std::size_t partition) {
  const std::lock_guard lock(mutex_);
  isBound_ = true;
  const Part& part = parts_[partition];
  const Header& header = part.header;
  // A copy is to get the position of its original.
  const FilePrint print =
      part.isBare() || part.awaitsHeader || part.isCopy ? FilePrint() : part.print;
  // As a tuple, which spares each the names of the members.
  Checkpoint bytes;
  save(bytes, print.stamp.inode, print.stamp.size, print.stamp.modified, print.stamp.reliable,
       print.size, print.edgeBytes, print.headHash, print.tailHash, print.head);
  if (logs_.contains(part.log) || header.isBorrowed)
    save(bytes, header.text, header.isSettled, header.isBorrowed);
  return std::move(bytes).bytes();
}

GlobFiles::Part GlobFiles::partIn(const std::string& identity) {
  Part part;
  FilePrint& print = part.print;
  Checkpoint bytes(identity);
  load(bytes, print.stamp.inode, print.stamp.size, print.stamp.modified, print.stamp.reliable,
       print.size, print.edgeBytes, print.headHash, print.tailHash, print.head);
  if (!bytes.atEnd()) load(bytes, part.header.text, part.header.isSettled, part.header.isBorrowed);
  return part;
}

std::vector<std::optional<std::size_t>> GlobFiles::find(const std::vector<Saved>& saved) {
  const std::lock_guard lock(mutex_);
  if (!isBound_) {
    recognize(saved);
    for (const auto& [log, parts] : logs_) {
      if (examine_) settleHeaders(parts, log);
    }
    checkAsListed();
    isBound_ = true;
  }
  std::vector<std::optional<std::size_t>> found(saved.size());
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const auto match = resumed_.find({saved[i].name, saved[i].identity});
    if (match != resumed_.end()) found[i] = match->second;
  }
  return found;
}

void GlobFiles::checkAsListed() const {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (!logs_.contains(parts_[i].log)) continue;
    const ListedFile& file = files_[i];
    const std::unique_ptr<FileContent> content = openListed(file, FileKind::Lines);
    const bool holdsAll =
        content && content->stamp().size >= file.stamp.size &&
        (content->compressed() || parts_[i].print.size == 0 || content->bears(parts_[i].print));
    if (holdsAll) continue;
    throw IoError(file.path + " was rotated as the job started, so nothing was read: run it again");
  }
}

bool GlobFiles::forgets(const Saved& saved, bool hasEnded) const {
  const bool hasPassed = hasEnded && passingNames_.contains(saved.name);
  if (saved.identity.empty()) return hasPassed;
  // In a checkpoint of this run, each partition has its name.
  if (!lost_.contains({saved.name, saved.identity})) return false;
  const FilePrint print = partIn(saved.identity).print;
  return hasPassed || (print.size == 0 && print.stamp.size == 0);
}

void GlobFiles::recognize(const std::vector<Saved>& saved) {
  // Release 0.1 knew a file by its name alone.
  if (saved.empty()) {
    for (Part& part : parts_) part.isCopy = false;
    return;
  }
  std::vector<KnownFile> known;
  std::vector<Header> headers;
  std::map<std::string_view, std::size_t> savedByName;
  for (const Saved& each : saved) {
    Part part = partIn(each.identity);
    savedByName.emplace(each.name, known.size());
    known.push_back({each.name, std::move(part.print)});
    headers.push_back(std::move(part.header));
  }
  for (std::size_t i = 0; i < files_.size(); ++i) {
    // Every part that had the header may have been removed since.
    if (const auto earlier = savedByName.find(files_[i].name); earlier != savedByName.end())
      parts_[i].header = {headers[earlier->second].text};
    const auto name = rotationOf(files_[parts_[i].log].path, files_[i].path);
    if (name && name->form == RotatedName::Form::Appended) passingNames_.insert(files_[i].name);
  }
  const Survey survey = surveyFiles(known, [this] { return files_; }, FileKind::Lines);
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (!survey.sightings[i]) {
      lost_.emplace(saved[i].name, saved[i].identity);
      continue;
    }
    const auto [file, fit] = *survey.sightings[i];
    resumed_.emplace(std::pair(saved[i].name, saved[i].identity), file);
    Part& part = parts_[file];
    part.isCopy = false;
    if (!headers[i].text.empty()) part.header = headers[i];
    if (fit == Sighting::Fit::Shorter || part.print.size >= known[i].print.size) continue;
    // A finished file is not read again, so nothing else would tell what a compressed one holds.
    part.print = known[i].print;
    part.print.stamp = files_[file].stamp;
  }
}

}  // namespace weir::detail
