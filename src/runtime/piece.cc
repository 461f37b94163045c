#include "runtime/piece.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"

namespace weir::detail {

Piece::Piece(const Chain& chain)
    : counts(chain.links.size()), watermarks(chain.links.size(), minTime) {
  buffers.emplace_back(*chain.source->outputs[0].type);
  for (const Chain::Link& link : chain.links) buffers.emplace_back(*link.output().type);
}

void Piece::fill(const Chain& chain, std::size_t limit) {
  constexpr std::size_t growth = 64;
  TupleBuffer& buffer = buffers.front();
  buffer.clear();
  badRowPlaces.clear();
  try {
    for (std::size_t count = 1; count > 0 && buffer.size < limit; buffer.size += count) {
      if (buffer.size == buffer.capacity()) buffer.reserve(std::min(limit, buffer.size + growth));
      count = chunk->read(buffer.at(buffer.size), std::min(limit, buffer.capacity()) - buffer.size);
      badRowPlaces.resize(chunk->badRows.size(), buffer.size);
    }
  } catch (...) {
    error = std::current_exception();
    badRowPlaces.resize(chunk->badRows.size(), buffer.size);
  }
  badRows = std::exchange(chunk->badRows, {});
  warnings = std::exchange(chunk->warnings, {});
  apply(chain, buffer.view());
}

void Piece::apply(const Chain& chain, RawBatch batch, std::size_t links, std::size_t dropped) {
  for (std::size_t i = 0;; ++i) {
    if (dropped > 0 && i == links) batch = batch.slice(buffers[i].type(), dropped, batch.size);
    if (i == chain.links.size()) break;
    counts[i] = batch.size;
    try {
      batch = chain.links[i].stage->applyRaw(batch, buffers[i + 1]);
    } catch (...) {
      error = std::make_exception_ptr(Blamed{chain.links[i].node->name, std::current_exception()});
      result = {};
      return;
    }
    watermarks[i] = batch.timeline.after;
  }
  result = batch;
}

}  // namespace weir::detail
