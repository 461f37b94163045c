#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace weir::detail {

/// Whose turn it is among the inputs of a merge: that with the least `Turn`, and of those the one
/// with the least number.
template <class Turn>
class MergeOrder {
 public:
  bool empty() const { return heap_.empty(); }
  void clear() { heap_.clear(); }

  void add(std::size_t input, const Turn& turn) {
    heap_.emplace_back(turn, input);
    std::ranges::push_heap(heap_, std::greater<>());
  }

  std::size_t first() const { return heap_.front().second; }
  const Turn& firstTurn() const { return heap_.front().first; }

  /// The least turn of the other inputs.
  std::optional<Turn> secondTurn() const {
    return heap_.size() > 1 ? std::optional(heap_[lesserChildOf(0)].first) : std::nullopt;
  }

  /// Whether the first input would still be first with this turn.
  bool staysFirst(const Turn& turn) const {
    return heap_.size() == 1 || Place(turn, first()) < heap_[lesserChildOf(0)];
  }

  void moveFirst(const Turn& turn) { sink({turn, first()}); }

  void removeFirst() {
    const Place last = heap_.back();
    heap_.pop_back();
    if (!empty()) sink(last);
  }

 private:
  using Place = std::pair<Turn, std::size_t>;

  std::size_t lesserChildOf(std::size_t at) const {
    const std::size_t left = 2 * at + 1;
    return left + (left + 1 < heap_.size() && heap_[left + 1] < heap_[left] ? 1 : 0);
  }

  /// Puts `place` in the stead of the first. The standard library would take two passes.
  void sink(const Place& place) {
    std::size_t at = 0;
    for (std::size_t child = lesserChildOf(0); child < heap_.size() && heap_[child] < place;
         child = lesserChildOf(at)) {
      heap_[std::exchange(at, child)] = heap_[child];
    }
    heap_[at] = place;
  }

  std::vector<Place> heap_;
};

}  // namespace weir::detail
