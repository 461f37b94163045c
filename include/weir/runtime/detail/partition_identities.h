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

  /// Any bytes, which are saved with the partition's position.
  virtual std::string identityOf(std::size_t partition) = 0;

  /// As it is stored, when the input was made.
  virtual std::uint64_t bytesOf(std::size_t partition) const = 0;

  /// Which partition each has become, and none twice. One that is not found is taken to be the
  /// partition of its name, unless another has become that.
  virtual std::vector<std::optional<std::size_t>> find(const std::vector<Saved>& saved) = 0;
};

}  // namespace weir::detail
