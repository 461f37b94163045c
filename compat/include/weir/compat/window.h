#pragma once

// IBM's windows. Their storage is part of their interface, so the tuples lie in it, and a
// `PolicyWindow` that holds an empty token for each decides what happens to them.

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "weir/compat/hash.h"
#include "weir/compat/host.h"
#include "weir/compat/window_event.h"
#include "weir/compat/window_policies.h"
#include "weir/window/policy/policy_window.h"

namespace weir::compat {

/// Makes a key of whatever IBM's storage can hash and its checkpoint can hold.
template <class G>
struct PartitionKey {
  G value = G();

  bool operator==(const PartitionKey& other) const { return value == other.value; }
  friend std::uint64_t hashKey(const PartitionKey& key) {
    return weir::hashKey(std::hash<G>()(key.value));
  }

  static constexpr bool savable = requires(SPL::Checkpoint& bytes, G& value) { bytes >> value; };

  friend Checkpoint& operator<<(Checkpoint& to, const PartitionKey& key)
    requires savable
  {
    SPL::Checkpoint bytes;
    bytes << key.value;
    return to << bytes.bytes();
  }
  friend Checkpoint& operator>>(Checkpoint& from, PartitionKey& key)
    requires savable
  {
    SPL::Checkpoint bytes(0, from.take<std::string>());
    bytes >> key.value;
    return from;
  }
};

}  // namespace weir::compat

namespace SPL {

template <class T, class G, class D, class S>
class Window : private weir::compat::Clocked {
 public:
  using TupleType = T;
  using PartitionType = G;
  using DataType = D;
  using StorageType = S;
  using WindowEventType = WindowEvent<T, G, D, S>;

  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window() { op_.host$().removeWindow(*this); }

  void insert(const T& tuple, const G& partition = G()) {
    const std::lock_guard lock(mutex_);
    inHand_ = &tuple;
    policies_.insert({}, {partition});
  }
  void insert(const Punctuation& marker) {
    const std::lock_guard lock(mutex_);
    const bool endsPunctWindow =
        marker == Punctuation::FinalMarker && eviction_->getType() == WindowPolicy::Punct;
    if (marker == Punctuation::WindowMarker || endsPunctWindow) policies_.punctuate();
  }

  S& getWindowStorage() { return storage_; }
  const S& getWindowStorage() const { return storage_; }
  D& getWindowData(const G& partition = G()) { return storage_[partition]; }
  const D& getWindowData(const G& partition = G()) const {
    static const D none;
    const auto found = storage_.find(partition);
    return found == storage_.end() ? none : found->second;
  }
  /// Throws `std::out_of_range` if the window has no such partition.
  virtual size_t getTupleCount(const G& partition) const {
    const auto found = storage_.find(partition);
    if (found == storage_.end()) throw std::out_of_range("the window has no such partition");
    return found->second.size();
  }
  S& acquireData() { return const_cast<S&>(std::as_const(*this).acquireData()); }
  const S& acquireData() const {
    mutex_.lock();
    return storage_;
  }
  void releaseData() const { mutex_.unlock(); }

  /// Deletes the tuples, if the window holds plain pointers.
  void deleteWindowObjects() {
    for (auto& [partition, tuples] : storage_) {
      for (const T& tuple : tuples) ObjectPointerDeleter<T>::deletePointer(tuple);
    }
    storage_.clear();
  }

  Operator& getOperator() const { return op_; }
  uint32_t getPort() const { return port_; }
  const WindowPolicy& getEvictionPolicy() const { return *eviction_; }
  const PartitionEvictionPolicy* getPartitionEvictionPolicy() const {
    return partitionEviction_ ? &*partitionEviction_ : nullptr;
  }
  std::string toString() const { return policies_.describeState(); }

  // Each returns the handler that it replaces.
  WindowEventType* registerBeforeTupleInsertionHandler(WindowEventType* handler) {
    return std::exchange(beforeInsertion_, handler);
  }
  WindowEventType* registerAfterTupleInsertionHandler(WindowEventType* handler) {
    return std::exchange(afterInsertion_, handler);
  }
  WindowEventType* registerOnWindowPartitionEvictionSelection(WindowEventType* handler) {
    return std::exchange(onSelection_, handler);
  }
  WindowEventType* registerOnWindowPartitionEviction(WindowEventType* handler) {
    return std::exchange(onPartitionEviction_, handler);
  }
  WindowEventType* registerSerializationHandler(WindowEventType* handler) {
    return std::exchange(onSerialization_, handler);
  }

  /// The operator's timer has run what is due.
  void drain() {}

  void checkpoint(Checkpoint& to) const {
    const std::lock_guard lock(mutex_);
    weir::Checkpoint notes;
    policies_.checkpoint(notes);
    to << notes.bytes() << storage_;
    if (onSerialization_) onSerialization_->onCheckpointEvent(to);
  }
  void reset(Checkpoint& from) {
    const std::lock_guard lock(mutex_);
    weir::Checkpoint notes(from.getSTLString());
    policies_.reset(notes);
    deleteWindowObjects();
    from >> storage_;
    if (onSerialization_) onSerialization_->onResetEvent(from);
  }
  void resetToInitialState() {
    const std::lock_guard lock(mutex_);
    policies_.resetToInitialState();
    deleteWindowObjects();
    if (onSerialization_) onSerialization_->onResetToInitialStateEvent();
  }

 protected:
  using Key = weir::compat::PartitionKey<G>;
  using Policies = weir::PolicyWindow<weir::NoKey, Key>;
  using Partition = typename Policies::Partition;
  using Eviction = std::optional<PartitionEvictionPolicy>;

  /// `describe(inHand)` gives Weir's description of the window.
  template <class Policy>
  Window(Operator& op, uint32_t port, const Policy& eviction, bool triggersByTime,
         const Eviction& partitionEviction, const auto& describe)
      : op_(op),
        port_(port),
        eviction_(std::make_unique<Policy>(eviction)),
        partitionEviction_(partitionEviction),
        policies_(describe(inHand_),
                  partitionEviction ? partitionEviction->policy() : weir::PartitionEviction{}) {
    listenToInsertions();
    if (partitionEviction) listenToPartitionEvictions();
    if (triggersByTime || eviction.getType() == WindowPolicy::Time ||
        (partitionEviction &&
         partitionEviction->getWhen() == PartitionEvictionPolicy::PartitionAge))
      op.host$().addWindow(*this, port);
  }

  Policies& policies() { return policies_; }
  const T& inHand() const { return *inHand_; }
  /// Its key. A listener finds its partition in the storage, even before the first tuple is there.
  const G& stored(const Partition& partition) {
    getWindowData(partition.key.value);
    return partition.key.value;
  }
  void storeNoTuples() { stores_ = false; }

 private:
  using Entry = typename WindowEventType::PartitionIterator::Entry;

  void listenToInsertions() {
    policies_.beforeTupleInsertionEvent([this](const Partition& partition, weir::NoKey) {
      if (beforeInsertion_)
        beforeInsertion_->beforeTupleInsertionEvent(*this, *inHand_, stored(partition));
    });
    policies_.afterTupleInsertionEvent([this](const Partition& partition, weir::NoKey) {
      D& tuples = storage_[partition.key.value];
      if (stores_) tuples.push_back(*inHand_);
      T& tuple = stores_ ? tuples.back() : const_cast<T&>(*inHand_);
      if (afterInsertion_)
        afterInsertion_->afterTupleInsertionEvent(*this, tuple, partition.key.value);
    });
  }

  void listenToPartitionEvictions() {
    policies_.onWindowPartitionEviction([this](std::span<const Partition> evicted) {
      std::vector<Entry> all;
      for (const Partition& partition : evicted) all.push_back({&partition.key.value});
      if (onPartitionEviction_)
        onPartitionEviction_->onWindowPartitionEviction(*this, all.data(), all.data() + all.size());
      for (const Entry& entry : all) storage_.erase(*entry.partition);
    });
    if (partitionEviction_->getHow() == PartitionEvictionPolicy::LRU) return;
    policies_.onWindowPartitionEvictionSelection(
        [this](std::span<weir::EvictionCandidate<Key>> candidates) {
          std::vector<Entry> all;
          for (auto& candidate : candidates)
            all.push_back({&candidate.key.value, &candidate.evict});
          if (onSelection_)
            onSelection_->onWindowPartitionEvictionSelection(*this, all.data(),
                                                             all.data() + all.size());
        });
  }

  void advanceClock(weir::Timestamp now) final {
    const std::lock_guard lock(mutex_);
    policies_.advanceClock(now);
  }
  weir::Timestamp nextTimer() const final {
    const std::lock_guard lock(mutex_);
    return policies_.nextTimer();
  }

  Operator& op_;
  uint32_t port_;
  std::unique_ptr<WindowPolicy> eviction_;
  Eviction partitionEviction_;
  /// An operator's own threads may read the window.
  mutable std::recursive_mutex mutex_;
  const T* inHand_ = nullptr;
  bool stores_ = true;
  S storage_;
  WindowEventType *beforeInsertion_ = nullptr, *afterInsertion_ = nullptr, *onSelection_ = nullptr,
                  *onPartitionEviction_ = nullptr, *onSerialization_ = nullptr;
  mutable Policies policies_;
};

template <class T, class G = int32_t, class D = std::deque<T>, class S = std::unordered_map<G, D>>
class AutoWindowDataAcquirer {
 public:
  AutoWindowDataAcquirer(const Window<T, G, D, S>& window) : window_(window) {
    window_.acquireData();
  }
  AutoWindowDataAcquirer(const AutoWindowDataAcquirer&) = delete;
  AutoWindowDataAcquirer& operator=(const AutoWindowDataAcquirer&) = delete;
  ~AutoWindowDataAcquirer() { window_.releaseData(); }

  const S& getWindowStorage() const { return window_.getWindowStorage(); }

 private:
  const Window<T, G, D, S>& window_;
};

}  // namespace SPL
