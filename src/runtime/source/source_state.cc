#include "runtime/source/source_state.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "runtime/missing_input.h"
#include "weir/runtime/detail/partition_identities.h"

namespace weir::detail {
namespace {

constexpr std::uint32_t format = 1;

/// Throws `missing` unless it may be the input that has been read, and no mistyped name.
void checkSameInput(const std::exception_ptr& missing, const std::vector<PartitionState>& read) {
  try {
    std::rethrow_exception(missing);
  } catch (const EmptiedInput& input) {
    if (std::ranges::none_of(read, input.wouldHave, &PartitionState::name)) throw;
  }
}

/// Reads the identities that follow `all`.
std::vector<PartitionIdentities::Saved> identitiesOf(const std::vector<PartitionState>& all,
                                                     Checkpoint& saved) {
  std::vector<PartitionIdentities::Saved> known;
  if (saved.nextIs<std::vector<std::string>>()) {
    for (std::string& identity : saved.take<std::vector<std::string>>())
      known.push_back({all.at(known.size()).name, std::move(identity)});
  }
  return known;
}

/// Saves one member of all, if any of them `matters`.
template <class T>
void saveColumn(Checkpoint& checkpoint, const std::vector<PartitionState>& all,
                T PartitionState::* member, const auto& matters) {
  std::vector<T> column(all.size());
  std::ranges::transform(all, column.begin(), member);
  if (std::ranges::any_of(column, matters)) checkpoint << column;
}

template <class T>
void loadColumn(Checkpoint& saved, std::vector<PartitionState>& all, T PartitionState::* member) {
  if (!saved.nextIs<std::vector<T>>()) return;
  const auto column = saved.take<std::vector<T>>();
  checkLoaded(column.size() == all.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i].*member = column[i];
}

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
  std::map<std::string, PartitionState*> present;
  for (PartitionState& place : partitions) {
    if (!present.emplace(place.name, &place).second) {
      throw UsageError("two partitions of a ChunkInput have the name " + place.name);
    }
  }
  auto all = saved.take<std::vector<PartitionState>>();
  std::vector<PartitionIdentities::Saved> known = identitiesOf(all, saved);
  std::vector<std::optional<std::size_t>> found;
  if (input.identities) found = input.identities->find(known);
  found.resize(all.size());
  while (known.size() < all.size()) known.push_back({all[known.size()].name});
  loadColumn(saved, all, &PartitionState::guard);
  loadColumn(saved, all, &PartitionState::actualGuard);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!found[i]) continue;
    PartitionState& partition = partitions[*found[i]];
    all[i].name = partition.name;
    present[partition.name] = nullptr;
    partition = std::move(all[i]);
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (found[i]) continue;
    PartitionState& place = all[i];
    const auto match = present.find(place.name);
    const bool isForgotten = input.identities && input.identities->forgets(known[i], place.ended);
    if (isForgotten && (match != present.end() || !place.ended)) continue;
    if (match != present.end() && match->second != nullptr) {
      *match->second = std::move(place);
    } else if (place.ended) {
      if (match == present.end()) gone.push_back(std::move(place));
    } else if (input.missing && !input.named) {
      std::rethrow_exception(input.missing);
    } else {
      throw StateError((input.names.empty() && !input.named ? "partition " : "") + place.name +
                       " is missing from the input, and had not been read to its end");
    }
  }
  if (input.missing) checkSameInput(input.missing, gone);
}

void SourceState::save(const ChunkInput& input, Checkpoint& checkpoint) const {
  std::vector<PartitionState> all = partitions;
  all.insert(all.end(), gone.begin(), gone.end());
  checkpoint << format << all;
  if (input.identities) {
    std::vector<std::string> identities(partitions.size());
    for (std::size_t i = 0; i < identities.size(); ++i)
      identities[i] = input.identities->identityOf(i);
    checkpoint << identities;
  }
  saveColumn(checkpoint, all, &PartitionState::guard, &SavedGuard::hasSuspects);
  saveColumn(checkpoint, all, &PartitionState::actualGuard,
             [](const auto& guard) { return guard.has_value(); });
}

}  // namespace weir::detail
