#include "io/sink/stager.h"

#include <algorithm>
#include <utility>

namespace weir::detail {

Stager::Stager(const OutputFile& file, const Schema& schema)
    : writer_(file.format(schema)),
      tupleBytes_(schema.size),
      rolls_(file.roll.has_value()),
      limits_(file.roll.value_or(Rolling())) {}

void Stager::add(const void* tuples, std::size_t count) {
  const char* next = static_cast<const char*>(tuples);
  while (count > 0) {
    std::size_t rows = limits_.bytes > 0 ? 1 : count;
    if (limits_.rows > 0) rows = std::min<std::size_t>(rows, limits_.rows - progress_.rows);
    append(next, rows);
    next += rows * tupleBytes_;
    count -= rows;
    const bool isFull = limits_.bytes > 0 && progress_.bytes >= limits_.bytes;
    if (isFull || progress_.rows == limits_.rows) endFile();
  }
}

void Stager::add(Punctuation punctuation) {
  if (progress_.streamEnded) return;
  if (punctuation == Punctuation::WindowMarker) {
    if (limits_.atWindowMarker && progress_.rows > 0) endFile();
    return;
  }
  // A single file is written even for an empty stream; a series then has no file.
  if (!rolls_) append(nullptr, 0);
  if (!rolls_ || progress_.rows > 0) endFile();
  progress_.streamEnded = true;
}

Staged Stager::take() {
  stagedBytes_ = 0;
  staged_.endsStream = progress_.streamEnded;
  return std::exchange(staged_, {});
}

void Stager::recycle(Staged&& used) {
  if (used.pieces.empty()) return;
  spare_ = std::move(used.pieces.front().bytes);
  spare_.clear();
}

void Stager::resetTo(const FileProgress& progress) {
  take();
  progress_ = progress;
}

FilePiece& Stager::currentPiece() {
  if (staged_.pieces.empty() || staged_.pieces.back().endsFile) {
    staged_.pieces.push_back({std::exchange(spare_, {})});
  }
  return staged_.pieces.back();
}

void Stager::append(const void* tuples, std::size_t count) {
  std::string& bytes = currentPiece().bytes;
  const std::size_t before = bytes.size();
  if (progress_.rows == 0) writer_->appendHeader(bytes);
  writer_->append(tuples, count, bytes);
  progress_.rows += count;
  progress_.bytes += bytes.size() - before;
  stagedBytes_ += bytes.size() - before;
}

void Stager::endFile() {
  currentPiece().endsFile = true;
  progress_ = {};
}

}  // namespace weir::detail
