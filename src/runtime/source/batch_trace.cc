#include "runtime/source/batch_trace.h"

#include <utility>

namespace weir::detail {

std::size_t BatchTrace::apply(const FetchedBatch& fetched, std::size_t begin, std::size_t end) {
  if (begin == end) return 0;
  part_.apply(chain_, fetched.read(begin, end));
  if (part_.error) std::rethrow_exception(std::exchange(part_.error, nullptr));
  return part_.result.size;
}

BatchTrace::Prefix BatchTrace::prefixWithin(const FetchedBatch& fetched, std::size_t results) {
  if (results == fetched.result.size) return {fetched.tuples(), results, fetched.counts};
  Prefix prefix{.counts = std::vector<std::size_t>(fetched.counts.size())};
  // Each try starts where the prefix ends, so the search costs one pass over the batch.
  for (std::size_t tooLong = fetched.tuples(); prefix.tuples + 1 < tooLong;) {
    const std::size_t middle = (prefix.tuples + tooLong) / 2;
    const std::size_t more = apply(fetched, prefix.tuples, middle);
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

std::vector<std::size_t> BatchTrace::placeBadRows(const FetchedBatch& fetched) {
  std::vector<std::size_t> places(fetched.badRows.size());
  // A stage that threw has left no result, and would throw again.
  if (fetched.result.size == 0) return places;
  std::size_t tuples = 0, results = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    results += apply(fetched, tuples, fetched.badRowPlaces[i]);
    tuples = fetched.badRowPlaces[i];
    places[i] = results;
  }
  return places;
}

}  // namespace weir::detail
