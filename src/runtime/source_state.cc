#include "runtime/source_state.h"

#include <map>
#include <utility>

namespace weir::detail {
namespace {

constexpr std::uint32_t format = 1;

}  // namespace

SourceState::SourceState(const ChunkInput& input) : partitions(input.partitions) {
  if (!input.names.empty() && input.names.size() != input.partitions) {
    throw UsageError("a ChunkInput has one name for each partition, or none");
  }
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    partitions[i].name = input.names.empty() ? std::to_string(i) : input.names[i];
  }
}

SourceState::SourceState(const ChunkInput& input, Checkpoint& saved) : SourceState(input) {
  if (const auto found = saved.take<std::uint32_t>(); found != format) {
    throw StateError("the source's position has format " + std::to_string(found) +
                     ", which this version of Weir does not read");
  }
  std::map<std::string, Progress*> present;
  for (Progress& progress : partitions) {
    if (!present.emplace(progress.name, &progress).second) {
      throw UsageError("two partitions of a ChunkInput have the name " + progress.name);
    }
  }
  for (Progress& progress : saved.take<std::vector<Progress>>()) {
    if (const auto match = present.find(progress.name); match != present.end()) {
      *match->second = std::move(progress);
    } else if (progress.ended) {
      gone.push_back(std::move(progress));
    } else if (input.missing && !input.named) {
      std::rethrow_exception(input.missing);
    } else {
      throw StateError((input.names.empty() && !input.named ? "partition " : "") + progress.name +
                       " is missing from the input, and had not been read to its end");
    }
  }
}

void SourceState::save(Checkpoint& checkpoint) const {
  std::vector<Progress> all = partitions;
  all.insert(all.end(), gone.begin(), gone.end());
  checkpoint << format << all;
}

}  // namespace weir::detail
