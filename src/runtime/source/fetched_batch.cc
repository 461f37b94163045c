#include "runtime/source/fetched_batch.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/execution.h"

namespace weir::detail {

FetchedBatch::FetchedBatch(const Chain& chain)
    : counts(chain.links.size()), outputs(chain.links.size()) {
  buffers.emplace_back(*chain.source->outputs[0].type);
  for (const Chain::Link& link : chain.links) buffers.emplace_back(*link.output().type);
}

void FetchedBatch::fill(const Chain& chain, std::size_t limit) {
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

void FetchedBatch::apply(const Chain& chain, RawBatch batch, std::size_t links,
                         std::size_t dropped) {
  result = batch;
  for (std::size_t i = 0; i <= chain.links.size(); ++i) {
    if (i > 0 && !applyLink(chain, i - 1)) return;
    if (dropped == 0 || i != links) continue;
    result = result.slice(buffers[i].type(), dropped, result.size);
    if (i > 0) outputs[i - 1] = result;
  }
}

void FetchedBatch::applyAgain(const Chain& chain, std::size_t link) {
  result = outputs[link - 1];
  while (link < chain.links.size() && applyLink(chain, link)) ++link;
}

bool FetchedBatch::applyLink(const Chain& chain, std::size_t link) {
  counts[link] = result.size;
  try {
    outputs[link] = result = chain.links[link].stage->applyRaw(result, buffers[link + 1]);
    return true;
  } catch (...) {
    error = std::make_exception_ptr(Blamed{chain.links[link].node->name, std::current_exception()});
    result = {};
    std::ranges::fill(std::span(outputs).subspan(link), result);
    return false;
  }
}

}  // namespace weir::detail
