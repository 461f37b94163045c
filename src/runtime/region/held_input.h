#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>

#include "runtime/ports.h"

namespace weir::detail {

/// What has reached an operator ahead of its time, in order of arrival.
class HeldInput {
 public:
  struct Item {
    Edge* edge;
    /// The last barrier that came before it on its stream.
    std::int64_t barrier;
    /// Null for punctuation.
    std::unique_ptr<TupleBuffer> batch;
    Punctuation punctuation{};
  };

  void add(Item item) {
    ++item.edge->held;
    load_ += item.batch ? item.batch->size + 1 : 1;
    items_.push_back(std::move(item));
  }

  std::deque<Item> takeAll() {
    for (const Item& item : items_) item.edge->held = 0;
    load_ = 0;
    return std::exchange(items_, {});
  }

  /// About as much as a few queues hold.
  bool isMuch() const { return load_ > 32768; }

 private:
  std::deque<Item> items_;
  std::size_t load_ = 0;
};

}  // namespace weir::detail
