#pragma once

#include <memory>
#include <utility>

#include "weir/compat/window.h"

namespace SPL {

template <class T, class G = int32_t, class D = std::deque<T>, class S = std::unordered_map<G, D>>
class SlidingWindow : public Window<T, G, D, S> {
  using Base = Window<T, G, D, S>;
  using Partition = typename Base::Partition;

 public:
  using typename Base::WindowEventType;

  template <class Evicting, class Triggering>
  SlidingWindow(Operator& op, uint32_t port, const Evicting& eviction, const Triggering& trigger,
                const typename Base::Eviction& partitionEviction = {})
      : Base(op, port, eviction, trigger.getType() == WindowPolicy::Time, partitionEviction,
             [&](const auto& inHand) {
               return weir::sliding(eviction.policy(inHand), trigger.policy(inHand));
             }),
        trigger_(std::make_unique<Triggering>(trigger)) {
    this->policies().beforeTupleEvictionEvent(
        [this](const Partition& partition, weir::NoKey) { evict(partition.key.value); });
    this->policies().onWindowTriggerEvent([this](const Partition& partition) {
      if (onTrigger_) onTrigger_->onWindowTriggerEvent(*this, this->stored(partition));
    });
  }

  const WindowPolicy& getTriggerPolicy() const { return *trigger_; }

  WindowEventType* registerBeforeTupleEvictionHandler(WindowEventType* handler) {
    return std::exchange(beforeEviction_, handler);
  }
  WindowEventType* registerAfterTupleEvictionHandler(WindowEventType* handler) {
    return std::exchange(afterEviction_, handler);
  }
  WindowEventType* registerOnWindowTriggerHandler(WindowEventType* handler) {
    return std::exchange(onTrigger_, handler);
  }
  WindowEventType* registerOnWindowInitialFullHandler(WindowEventType* handler) {
    // Only now, since a window that has this listener may have to remember every key.
    if (!std::exchange(hearsFull_, true)) {
      this->policies().onWindowInitialFullEvent([this](const Partition& partition) {
        if (onFull_) onFull_->onWindowInitialFullEvent(*this, this->stored(partition));
      });
    }
    return std::exchange(onFull_, handler);
  }

 private:
  void evict(const G& partition) {
    D& tuples = this->getWindowData(partition);
    if (tuples.empty()) return;
    if (beforeEviction_)
      beforeEviction_->beforeTupleEvictionEvent(*this, tuples.front(), partition);
    T tuple = std::move(tuples.front());
    tuples.pop_front();
    if (afterEviction_) afterEviction_->afterTupleEvictionEvent(*this, tuple, partition);
  }

  std::unique_ptr<WindowPolicy> trigger_;
  WindowEventType *beforeEviction_ = nullptr, *afterEviction_ = nullptr, *onTrigger_ = nullptr,
                  *onFull_ = nullptr;
  bool hearsFull_ = false;
};

}  // namespace SPL
