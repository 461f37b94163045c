#include "weir/store/state_directory.h"

#include <algorithm>
#include <set>

#include "store/dump.h"
#include "store/state_folder.h"

namespace weir {
namespace {

using detail::Damage;
using detail::Manifest;
using detail::StateFolder;
using Listing = std::vector<detail::StoreFile>;

bool sameNames(const Listing& a, const Listing& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const auto& x, const auto& y) { return x.path == y.path; });
}

/// A running job retires files under a reader, which looks like damage. So what `read` finds wrong
/// counts only if the directory stood still meanwhile.
template <class Read, class IsWhole>
auto readSteadily(const StateFolder& folder, const Read& read, const IsWhole& isWhole) {
  constexpr int attemptsMax = 100;
  for (int attempt = 0; attempt < attemptsMax; ++attempt) {
    const Listing listing = folder.list();
    try {
      auto result = read(folder, listing);
      if (isWhole(result) || sameNames(listing, folder.list())) return result;
    } catch (const Error&) {
      if (sameNames(listing, folder.list())) throw;
    }
  }
  throw IoError("cannot read " + folder.directory() + ": a job changes it too fast");
}

SavedCheckpoint summarize(const Manifest& manifest) {
  SavedCheckpoint checkpoint{manifest.number, manifest.finished};
  for (const Manifest::Operator& op : manifest.operators) {
    std::uint64_t bytes = 0;
    for (const Manifest::Part& part : op.parts) bytes += part.bytes.size() + part.blob.size;
    checkpoint.operators.push_back({op.name, op.description, op.cut, bytes});
  }
  return checkpoint;
}

std::vector<SavedCheckpoint> list(const StateFolder& folder, const Listing& listing) {
  std::vector<SavedCheckpoint> checkpoints;
  for (const std::uint64_t number : folder.checkpointsIn(listing)) {
    try {
      checkpoints.push_back(summarize(folder.readManifest(number)));
    } catch (const Damage& damage) {
      checkpoints.push_back({.number = number, .damage = damage.what()});
    }
  }
  return checkpoints;
}

std::vector<std::string> verify(const StateFolder& folder, const Listing& listing) {
  std::vector<std::string> found;
  const auto check = [&](const auto& read) {
    try {
      read();
    } catch (const Damage& damage) {
      found.emplace_back(damage.what());
    }
  };
  std::vector<std::uint64_t> numbers;
  check([&] { numbers = folder.checkpointsIn(listing); });
  std::set<std::string> seen;
  for (const std::uint64_t number : numbers) {
    Manifest manifest;
    check([&] { manifest = folder.readManifest(number); });
    for (const detail::Blob& blob : manifest.blobs()) {
      if (seen.insert(folder.blobPath(blob)).second) check([&] { folder.readBlob(blob); });
    }
  }
  return found;
}

detail::OperatorState readOperator(const StateFolder& folder, const Listing& listing,
                                   const std::string& name) {
  const std::vector<std::uint64_t> numbers = folder.checkpointsIn(listing);
  if (numbers.empty()) throw StateError(folder.directory() + " holds no checkpoint");
  std::string names;
  for (Manifest::Operator& op : folder.readManifest(numbers.front()).operators) {
    names += (names.empty() ? "\"" : ", \"") + op.name + '"';
    if (op.name != name) continue;
    detail::OperatorState state{op.name, op.description, op.cut};
    for (Manifest::Part& part : op.parts)
      state.parts.push_back(part.isBlob() ? folder.readBlob(part.blob) : std::move(part.bytes));
    return state;
  }
  throw UsageError(folder.directory() + " has no operator \"" + name + "\"; it has " +
                   (names.empty() ? "none" : names));
}

}  // namespace

std::vector<SavedCheckpoint> listCheckpoints(const std::string& directory, FileSystem& files) {
  return readSteadily(StateFolder(files, directory), list, [](const auto& checkpoints) {
    return std::all_of(checkpoints.begin(), checkpoints.end(),
                       [](const SavedCheckpoint& checkpoint) { return checkpoint.damage.empty(); });
  });
}

std::vector<std::string> verifyCheckpoints(const std::string& directory, FileSystem& files) {
  return readSteadily(StateFolder(files, directory), verify,
                      [](const auto& damage) { return damage.empty(); });
}

void dumpState(const std::string& directory, const std::string& operatorName,
               const std::function<void(std::string_view)>& line, FileSystem& files) {
  const auto read = [&](const StateFolder& folder, const Listing& listing) {
    return readOperator(folder, listing, operatorName);
  };
  detail::dumpOperator(
      readSteadily(StateFolder(files, directory), read, [](const auto&) { return true; }), line);
}

}  // namespace weir
