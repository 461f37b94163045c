#include "io/identity/glob_files.h"

#include <set>
#include <utility>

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
    const std::size_t count = use([&](FileContent& content) { return content.read(into); });
    ended_ = count == 0;
    if (ended_) content_.reset();
    return count;
  }

  std::string version() override {
    return ended_ ? "" : use([](FileContent& content) { return content.version(); });
  }

  bool seek(std::uint64_t offset) override {
    return !ended_ &&
           use([&](FileContent& content) { return !content.compressed() && content.seek(offset); });
  }

 private:
  static constexpr std::size_t descriptorsMax = 64;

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
  std::uint64_t offset_ = 0;
  std::atomic<bool> interrupted_ = false;
};

GlobFiles::GlobFiles(std::vector<ListedFile> files) : files_(std::move(files)) {
  for (const ListedFile& file : files_) prints_.push_back(firstPrintOf(file));
}

std::unique_ptr<ByteSource> GlobFiles::open(std::size_t index) {
  const std::lock_guard lock(mutex_);
  // This names the formats that cannot be read.
  return decompress(std::make_unique<Bytes>(shared_from_this(), index, files_[index].path));
}

std::unique_ptr<FileContent> GlobFiles::locate(std::size_t index, std::uint64_t offset) {
  const std::lock_guard lock(mutex_);
  ListedFile& file = files_[index];
  FilePrint& print = prints_[index];
  auto content = std::make_unique<FileContent>(file.path, FileKind::Lines);
  const int error = content->openError();
  const bool isUnchanged = print.size == 0 ? print.stamp.inode == content->stamp().inode
                                           : print.stamp.vouchesFor(content->stamp());
  if (error == 0 && offset == 0 && isUnchanged) return content;

  std::set<std::uint64_t> others;
  const auto list = [&] {
    for (const FilePrint& other : prints_) others.insert(other.stamp.inode);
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
  if (offset > 0 || others.contains(content->stamp().inode))
    throw IoError("cannot read " + file.path + ": it was truncated or replaced while the job ran");
  // It was written anew before its turn. A position in it is checked by its reader.
  print = content->print();
  return content;
}

void GlobFiles::note(std::size_t index, const FileContent& content) {
  FilePrint print = content.print();
  const std::lock_guard lock(mutex_);
  if (print.size >= prints_[index].size) prints_[index] = std::move(print);
}

std::string GlobFiles::identityOf(std::size_t partition) {
  const std::lock_guard lock(mutex_);
  isBound_ = true;
  const FilePrint& print = prints_[partition];
  // As a tuple, which spares each the names of the members.
  Checkpoint bytes;
  save(bytes, print.stamp.inode, print.stamp.size, print.stamp.modified, print.stamp.reliable,
       print.size, print.edgeBytes, print.headHash, print.tailHash, print.head);
  return std::move(bytes).bytes();
}

std::vector<std::optional<std::size_t>> GlobFiles::find(const std::vector<Saved>& saved) {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(isBound_, true)) recognize(saved);
  std::vector<std::optional<std::size_t>> found(saved.size());
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const auto match = resumed_.find({saved[i].name, saved[i].identity});
    if (match != resumed_.end()) found[i] = match->second;
  }
  return found;
}

void GlobFiles::recognize(const std::vector<Saved>& saved) {
  std::vector<KnownFile> known;
  for (const Saved& each : saved) {
    FilePrint& print = known.emplace_back(KnownFile{each.name}).print;
    Checkpoint bytes(each.identity);
    load(bytes, print.stamp.inode, print.stamp.size, print.stamp.modified, print.stamp.reliable,
         print.size, print.edgeBytes, print.headHash, print.tailHash, print.head);
  }
  const Survey survey = surveyFiles(known, [this] { return files_; }, FileKind::Lines);
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (!survey.sightings[i]) continue;
    const auto [file, fit] = *survey.sightings[i];
    resumed_.emplace(std::pair(saved[i].name, saved[i].identity), file);
    if (fit == Sighting::Fit::Shorter || prints_[file].size >= known[i].print.size) continue;
    // A finished file is not read again, so nothing else would tell what a compressed one holds.
    prints_[file] = known[i].print;
    prints_[file].stamp = files_[file].stamp;
  }
}

}  // namespace weir::detail
