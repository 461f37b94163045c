#pragma once

#include <cstddef>
#include <vector>

#include "runtime/source/fetched_batch.h"

namespace weir::detail {

/// Finds out which results of a batch came of which of its records. The stages are pure, so it
/// applies them again to parts of the batch, and the hot path need keep no account.
class BatchTrace {
 public:
  /// The first tuples of a batch as they were read, and what came of them.
  struct Prefix {
    std::size_t tuples = 0, results = 0;
    /// How many tuples entered each stage.
    std::vector<std::size_t> counts;
  };

  explicit BatchTrace(const Chain& chain) : chain_(chain), part_(chain) {}

  /// The longest prefix with at most `results` results.
  Prefix prefixWithin(const FetchedBatch& fetched, std::size_t results);

  /// For each bad row, how many results precede it.
  std::vector<std::size_t> placeBadRows(const FetchedBatch& fetched);

 private:
  /// How many results come of the tuples from `begin` to `end`.
  std::size_t apply(const FetchedBatch& fetched, std::size_t begin, std::size_t end);

  const Chain& chain_;
  FetchedBatch part_;
};

}  // namespace weir::detail
