#include "weir/runtime/detail/tuple_buffer.h"

#include <memory>
#include <utility>

namespace weir::detail {

TupleBuffer::TupleBuffer(TupleBuffer&& other) noexcept
    : size(std::exchange(other.size, 0)),
      timed(other.timed),
      after(other.after),
      type_(other.type_),
      tuples_(std::exchange(other.tuples_, nullptr)),
      times_(std::move(other.times_)),
      watermarks_(std::move(other.watermarks_)) {}

TupleBuffer::~TupleBuffer() { type_->destroy(tuples_); }

void TupleBuffer::grow(std::size_t count) {
  count = std::max(count, 2 * capacity());
  std::unique_ptr<void, void (*)(void*)> larger(type_->create(count), type_->destroy);
  type_->copy(tuples_, size, larger.get());
  watermarks_.resize(count);
  times_.resize(count);
  type_->destroy(std::exchange(tuples_, larger.release()));
}

void TupleBuffer::append(const RawBatch& batch) {
  reserve(size + batch.size);
  type_->copy(batch.tuples, batch.size, at(size));
  if (batch.size > 0) timed = batch.timeline.times != nullptr;
  if (timed) {
    std::copy_n(batch.timeline.times, batch.size, times() + size);
    for (std::size_t i = 0; i < batch.size; ++i) {
      watermarks_[size + i] = std::max(after, batch.timeline.watermarkAt(i));
    }
  }
  size += batch.size;
  after = std::max(after, batch.timeline.after);
}

RawBatch TupleBuffer::view() const {
  if (!timed) return {tuples_, size, {.after = after}};
  return {tuples_, size, {times_.data(), watermarks_.data(), minTime, after}};
}

}  // namespace weir::detail
