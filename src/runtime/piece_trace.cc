#include "runtime/piece_trace.h"

#include <utility>

namespace weir::detail {

std::size_t PieceTrace::apply(const Piece& piece, std::size_t begin, std::size_t end) {
  if (begin == end) return 0;
  part_.apply(chain_, piece.read(begin, end));
  if (part_.error) std::rethrow_exception(std::exchange(part_.error, nullptr));
  return part_.result.size;
}

PieceTrace::Prefix PieceTrace::prefixWithin(const Piece& piece, std::size_t results) {
  if (results == piece.result.size) return {piece.tuples(), results, piece.counts};
  Prefix prefix{.counts = std::vector<std::size_t>(piece.counts.size())};
  // Each try starts where the prefix ends, so the search costs one pass over the piece.
  for (std::size_t tooLong = piece.tuples(); prefix.tuples + 1 < tooLong;) {
    const std::size_t middle = (prefix.tuples + tooLong) / 2;
    const std::size_t more = apply(piece, prefix.tuples, middle);
    if (prefix.results + more > results) {
      tooLong = middle;
      continue;
    }
    prefix.tuples = middle;
    prefix.results += more;
    for (std::size_t i = 0; i < prefix.counts.size(); ++i) prefix.counts[i] += part_.counts[i];
  }
  return prefix;
}

std::vector<std::size_t> PieceTrace::placeBadRows(const Piece& piece) {
  std::vector<std::size_t> places(piece.badRows.size());
  // A stage that threw has left no result, and would throw again.
  if (piece.result.size == 0) return places;
  std::size_t tuples = 0, results = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    results += apply(piece, tuples, piece.badRowPlaces[i]);
    tuples = piece.badRowPlaces[i];
    places[i] = results;
  }
  return places;
}

}  // namespace weir::detail
