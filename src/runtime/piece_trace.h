#pragma once

#include <cstddef>
#include <vector>

#include "runtime/piece.h"

namespace weir::detail {

/// Finds out which results of a piece came of which of its records. The stages are pure, so it
/// applies them again to parts of the piece, and the hot path need keep no account.
class PieceTrace {
 public:
  /// The first tuples of a piece as they were read, and what came of them.
  struct Prefix {
    std::size_t tuples = 0, results = 0;
    /// How many tuples entered each stage.
    std::vector<std::size_t> counts;
  };

  explicit PieceTrace(const Chain& chain) : chain_(chain), part_(chain) {}

  /// The longest prefix with at most `results` results.
  Prefix prefixWithin(const Piece& piece, std::size_t results);

  /// For each bad row, how many results precede it.
  std::vector<std::size_t> placeBadRows(const Piece& piece);

 private:
  /// How many results come of the tuples from `begin` to `end`.
  std::size_t apply(const Piece& piece, std::size_t begin, std::size_t end);

  const Chain& chain_;
  Piece part_;
};

}  // namespace weir::detail
