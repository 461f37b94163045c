#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weir::detail {

/// Knows the partitions of a `ChunkInput` again when their names have changed.
class PartitionIdentities {
 public:
  struct Saved {
    std::string name, identity;
  };

  virtual ~PartitionIdentities() = default;

  /// Before any reading, in a run that leaves its streams open: what is still being written is to
  /// be left for a later one.
  virtual void awaitWriters() = 0;

  /// Any bytes, which are saved with the partition's position.
  virtual std::string identityOf(std::size_t partition) = 0;

  /// As it is stored, when the input was made.
  virtual std::uint64_t bytesOf(std::size_t partition) const = 0;

  /// Which partition each has become, and none twice. One that is not found is taken to be the
  /// partition of its name, unless another has become that.
  virtual std::vector<std::optional<std::size_t>> find(const std::vector<Saved>& saved) = 0;

  /// Of one that `find` has not found: whether it may be gone with no loss, and the partition of
  /// its name is another. The identity is empty if none was saved.
  virtual bool forgets(const Saved& saved, bool hasEnded) const = 0;
};

}  // namespace weir::detail
