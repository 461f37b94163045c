#include "runtime/order/waiting_input.h"

#include <algorithm>
#include <utility>

namespace weir::detail {

void WaitingInput::add(const RawBatch& batch) {
  dropTaken();
  const std::size_t begin = tuples_.size;
  tuples_.reserve(begin + batch.size);
  tuples_.type().copy(batch.tuples, batch.size, tuples_.at(begin));
  tuples_.size += batch.size;
  Timestamp* const times = tuples_.times();
  Timestamp* const turns = tuples_.watermarks();
  if (!lag_) {
    for (std::size_t i = begin; i < tuples_.size; ++i)
      turns[i] = std::exchange(after_, after_ + tick);
    return;
  }
  for (std::size_t i = 0; i < batch.size; ++i) {
    times[begin + i] = batch.timeline.times[i];
    turns[begin + i] = after_ =
        std::max(after_, saturatingAdd(batch.timeline.watermarkAt(i), -delay_));
  }
  after_ = std::max(after_, saturatingAdd(batch.timeline.after, -delay_));
  const Duration behind = *lag_ + delay_ + tick;
  const std::size_t first = begin - (isLastOpen_ ? 1 : 0);
  for (std::size_t i = first; i < tuples_.size; ++i) {
    const Timestamp own = saturatingAdd(times[i], -behind);
    const bool isLast = i + 1 == tuples_.size;
    turns[i] = std::clamp(own, turns[i], isLast ? after_ : turns[i + 1]);
    isLastOpen_ = isLast && own > after_;
  }
  if (tuples_.type().changes()) joinUpdates(first);
}

void WaitingInput::joinUpdates(std::size_t first) {
  const Timestamp* const times = tuples_.times();
  Timestamp* const turns = tuples_.watermarks();
  for (std::size_t i = std::max(first, head_ + 1); i < tuples_.size; ++i) {
    if (times[i - 1] != times[i]) lastUpdate_ = i;
  }
  for (std::size_t i = tuples_.size; i-- > head_ + 1;) {
    if (times[i - 1] == times[i] && turns[i - 1] < turns[i] && turns[i] < times[i]) {
      turns[i - 1] = turns[i];
    } else if (i <= first) {
      break;
    }
  }
}

void WaitingInput::add(Punctuation punctuation) {
  settle();
  markers_.push_back({tuples_.size, after_, punctuation});
}

void WaitingInput::dropTaken() {
  const std::size_t rest = tupleCount();
  if (head_ < rest || head_ == 0) return;
  tuples_.type().copy(tuples_.at(head_), rest, tuples_.at(0));
  std::copy_n(tuples_.times() + head_, rest, tuples_.times());
  std::copy_n(tuples_.watermarks() + head_, rest, tuples_.watermarks());
  for (Marker& marker : markers_) marker.place -= head_;
  lastUpdate_ -= std::min(lastUpdate_, head_);
  tuples_.size = rest;
  head_ = 0;
}

RawBatch WaitingInput::take(std::size_t count, Timestamp limit) {
  const std::size_t begin = std::exchange(head_, head_ + count);
  if (!lag_) return {tuples_.at(begin), count};
  Timestamp* const turns = tuples_.watermarks() + begin;
  for (std::size_t i = count; i-- > 0 && turns[i] > limit;) turns[i] = limit;
  return {tuples_.at(begin), count, {tuples_.times() + begin, turns, minTime, turns[count - 1]}};
}

Punctuation WaitingInput::takeMarker() {
  const Punctuation punctuation = markers_.front().punctuation;
  markers_.pop_front();
  return punctuation;
}

void WaitingInput::save(Checkpoint& checkpoint) {
  std::deque<Marker> markers;
  for (const Marker& marker : markers_) {
    if (marker.punctuation == Punctuation::FinalMarker) continue;
    markers.push_back({marker.place - head_, marker.turn, marker.punctuation});
  }
  checkpoint << after_ << isLastOpen_ << markers << tupleCount();
  for (std::size_t i = head_; i < tuples_.size; ++i) {
    checkpoint << tuples_.times()[i] << tuples_.watermarks()[i];
    tuples_.type().save(checkpoint, tuples_.at(i));
  }
}

void WaitingInput::load(Checkpoint& checkpoint) {
  clear();
  checkpoint >> after_ >> isLastOpen_ >> markers_;
  for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
    checkLoaded(canSave());
    tuples_.reserve(tuples_.size + 1);
    checkpoint >> tuples_.times()[tuples_.size] >> tuples_.watermarks()[tuples_.size];
    tuples_.type().load(checkpoint, tuples_.at(tuples_.size++));
  }
  const auto isSound = [this](const Marker& marker) {
    return marker.place <= tupleCount() && marker.punctuation == Punctuation::WindowMarker;
  };
  checkLoaded(after_ != maxTime &&
              (!isLastOpen_ || (tupleCount() > 0 && turnOf(tupleCount() - 1) <= after_)) &&
              std::ranges::all_of(markers_, isSound) &&
              std::ranges::is_sorted(markers_, {}, &Marker::place));
  if (lag_ && tuples_.type().changes()) joinUpdates(0);
}

void WaitingInput::clear() {
  tuples_.clear();
  head_ = lastUpdate_ = 0;
  markers_.clear();
  after_ = minTime;
  isLastOpen_ = false;
}

}  // namespace weir::detail
