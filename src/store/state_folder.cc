#include "store/state_folder.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

namespace weir::detail {
namespace {

using Kind = StoreFile::Kind;

/// The number after the first '-' in `text`, which is left with what follows. 0 if there is none.
std::uint64_t takeNumber(std::string_view& text) {
  text.remove_prefix(text.find('-') + 1);
  std::uint64_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

}  // namespace

StateFolder::StateFolder(FileSystem& files, std::string directory)
    : files_(files),
      directory_(std::move(directory)),
      prefix_(directory_.ends_with('/') ? directory_ : directory_ + "/") {}

std::string StateFolder::markerPath(std::uint64_t checkpoint) const {
  return prefix_ + "latest-" + std::to_string(checkpoint) + ".weir";
}

std::string StateFolder::manifestPath(std::uint64_t checkpoint) const {
  return prefix_ + "checkpoint-" + std::to_string(checkpoint) + ".weir";
}

std::string StateFolder::blobPath(const Blob& blob) const {
  return prefix_ + "part-" + std::to_string(blob.checkpoint) + "-" + std::to_string(blob.index) +
         ".weir";
}

std::vector<StoreFile> StateFolder::list() const {
  std::vector<StoreFile> listing;
  for (const std::string& name : files_.list(directory_)) {
    std::string_view rest = name;
    const Blob numbers{.checkpoint = takeNumber(rest), .index = takeNumber(rest)};
    const std::uint64_t checkpoint = numbers.checkpoint;
    const std::string path = prefix_ + name;
    if (path == markerPath(checkpoint)) listing.push_back({Kind::Marker, checkpoint, path});
    if (path == manifestPath(checkpoint)) listing.push_back({Kind::Manifest, checkpoint, path});
    if (path == blobPath(numbers)) listing.push_back({Kind::Blob, checkpoint, path});
  }
  std::sort(listing.begin(), listing.end(), [](const StoreFile& a, const StoreFile& b) {
    return std::tie(a.checkpoint, a.path) < std::tie(b.checkpoint, b.path);
  });
  return listing;
}

std::vector<std::uint64_t> StateFolder::checkpointsIn(const std::vector<StoreFile>& listing) const {
  if (listing.empty()) return {};
  const StoreFile* marker = nullptr;
  for (const StoreFile& file : listing) {
    if (file.kind != Kind::Marker) continue;
    if (marker != nullptr) {
      throw Damage(marker->path + " and " + file.path +
                   " both mark the latest checkpoint, as if one state directory had been copied "
                   "over another");
    }
    marker = &file;
  }
  if (marker == nullptr) {
    throw Damage("the empty file that marks the latest checkpoint, probably " +
                 markerPath(listing.back().checkpoint) + ", is missing");
  }
  if (marker->checkpoint == 0) return {};

  // Numbers start again after a clear and are all used, so nothing below the marker predates it.
  const auto before = std::find_if(listing.rbegin(), listing.rend(), [&](const StoreFile& file) {
    return file.kind == Kind::Manifest && file.checkpoint < marker->checkpoint;
  });
  if (before != listing.rend()) return {marker->checkpoint, before->checkpoint};
  if (marker->checkpoint > 1) return {marker->checkpoint, marker->checkpoint - 1};
  return {marker->checkpoint};
}

Manifest StateFolder::readManifest(std::uint64_t checkpoint) const {
  const std::string path = manifestPath(checkpoint);
  Manifest manifest = decodeManifest(read(path, sizeOf(path)), path);
  if (manifest.number != checkpoint) {
    throw Damage(path + " is damaged: it holds checkpoint " + std::to_string(manifest.number));
  }
  return manifest;
}

std::string StateFolder::readBlob(const Blob& blob) const {
  const std::string path = blobPath(blob);
  if (const std::uint64_t size = sizeOf(path); size != blob.size) {
    throw Damage(path + " is damaged: it has " + std::to_string(size) + " bytes instead of " +
                 std::to_string(blob.size));
  }
  std::string bytes = read(path, blob.size);
  if (hashOfBlob(bytes) != blob.hash) {
    throw Damage(path + " is damaged: its checksum does not match");
  }
  return bytes;
}

std::uint64_t StateFolder::sizeOf(const std::string& path) const {
  const FileStatus status = files_.status(path);
  if (status.kind != FileStatus::Kind::Regular) throw Damage(path + " is missing");
  return status.size;
}

std::string StateFolder::read(const std::string& path, std::uint64_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(files_.openToRead(path)->read(0, bytes));
  return bytes;
}

}  // namespace weir::detail
