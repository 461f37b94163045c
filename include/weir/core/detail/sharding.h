#pragma once

// What passes between a shard, which has some of an operator's keys, and its host.

#include <compare>
#include <cstdint>
#include <span>

namespace weir::detail {

/// A shard's part of the input in hand. By default it is all of it, and no key has been hashed.
struct OwnTuples {
  /// Their places in the input, in order.
  std::span<const std::uint32_t> indexes;
  /// By place in the input, the hash of each key.
  const std::uint64_t* hashes = nullptr;

  bool areAll() const { return hashes == nullptr; }
};

/// A result's place in its stream. It does not depend on how keys are shared out, so merging the
/// shards' results by it gives the order of a single shard.
struct ResultRank {
  std::int64_t major = 0, minor = 0;
  std::uint64_t tie = 0;

  auto operator<=>(const ResultRank&) const = default;
  bool firesWith(const ResultRank& other) const {
    return major == other.major && minor == other.minor;
  }
};

}  // namespace weir::detail
