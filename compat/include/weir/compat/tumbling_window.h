#pragma once

#include <memory>
#include <string>
#include <utility>

#include "weir/compat/window.h"

namespace SPL {

template <class T, class G = int32_t, class D = std::deque<T>, class S = std::unordered_map<G, D>>
class TumblingWindow : public Window<T, G, D, S> {
  using Base = Window<T, G, D, S>;
  using Key = typename Base::Key;
  using Partition = typename Base::Partition;

 public:
  using typename Base::WindowEventType;

  template <class Evicting>
  TumblingWindow(Operator& op, uint32_t port, const Evicting& eviction,
                 const typename Base::Eviction& partitionEviction = {})
      : Base(op, port, eviction, false, partitionEviction,
             [&](const auto& inHand) { return weir::tumbling(eviction.policy(inHand)); }) {
    this->policies().beforeWindowFlushEvent([this](const Partition& partition) {
      if (beforeFlush_) beforeFlush_->beforeWindowFlushEvent(*this, this->stored(partition));
    });
    this->policies().afterWindowFlushEvent([this](const Partition& partition) {
      this->getWindowData(partition.key.value).clear();
      if (const auto found = open_->find(partition.key.value); found != open_->end())
        found->second->count = 0;
      if (afterFlush_) afterFlush_->afterWindowFlushEvent(*this, partition.key.value);
      this->getWindowStorage().erase(partition.key.value);
    });
    this->policies().onEmptyWindowPunctEvent([this] {
      if (onEmpty_) onEmpty_->onEmptyWindowPunctEvent(*this);
    });
  }

  WindowEventType* registerBeforeWindowFlushHandler(WindowEventType* handler) {
    return std::exchange(beforeFlush_, handler);
  }
  WindowEventType* registerAfterWindowFlushHandler(WindowEventType* handler) {
    return std::exchange(afterFlush_, handler);
  }
  WindowEventType* registerOnEmptyWindowPunctEvent(WindowEventType* handler) {
    return std::exchange(onEmpty_, handler);
  }

  /// Each is constructed from the window's `Operator&`.
  template <class Summarizer>
  void registerWindowSummarizer() {
    this->storeNoTuples();
    Make make = [](Operator& op) -> TumblingWindowSummarizer<T, G>* { return new Summarizer(op); };
    this->policies().template registerWindowSummarizer<Summary>(this, make);
  }

  /// Null if the partition has none open.
  TumblingWindowSummarizer<T, G>* getSummarizer(const G& partition = G()) {
    const auto found = open_->find(partition);
    return found == open_->end() ? nullptr : found->second->summarizer.get();
  }

  size_t getTupleCount(const G& partition) const override {
    const auto found = open_->find(partition);
    return found == open_->end() ? Base::getTupleCount(partition) : found->second->count;
  }

 private:
  struct Summary;
  using Make = TumblingWindowSummarizer<T, G>* (*)(Operator&);
  using Open = std::unordered_map<G, Summary*>;

  /// Weir's summarizer, around IBM's.
  struct Summary final : Base::Policies::Summarizer {
    Summary(TumblingWindow* owner, Make make)
        : window(*owner), open(owner->open_), summarizer(make(owner->getOperator())) {}
    Summary(const Summary&) = delete;
    Summary& operator=(const Summary&) = delete;
    ~Summary() override {
      // In a reset, its successor may have come first.
      const auto found = open->find(key.value);
      if (found != open->end() && found->second == this) open->erase(found);
    }

    void onOpenWindowEvent(const Key& partition) override {
      key = partition;
      (*open)[key.value] = this;
      summarizer->onOpenWindowEvent(key.value);
    }
    void onTupleInsertionEvent(const weir::NoKey& /*token*/) override {
      ++count;
      summarizer->onTupleInsertionEvent(window.inHand());
    }
    void onCloseWindowEvent() override { summarizer->onCloseWindowEvent(); }

    void onCheckpointEvent(weir::Checkpoint& to) const override {
      Checkpoint own;
      summarizer->onCheckpointEvent(own);
      weir::detail::save(to, key, count, std::string(own.bytes()));
    }
    void onResetEvent(weir::Checkpoint& from) override {
      std::string bytes;
      weir::detail::load(from, key, count, bytes);
      (*open)[key.value] = this;
      Checkpoint own(0, bytes);
      summarizer->onResetEvent(own);
    }

    TumblingWindow& window;
    std::shared_ptr<Open> open;
    std::unique_ptr<TumblingWindowSummarizer<T, G>> summarizer;
    Key key;
    uint64_t count = 0;
  };

  /// Shared, since the base class destroys the summaries after this one has gone.
  std::shared_ptr<Open> open_ = std::make_shared<Open>();
  WindowEventType *beforeFlush_ = nullptr, *afterFlush_ = nullptr, *onEmpty_ = nullptr;
};

}  // namespace SPL
