#pragma once

// Hides an engine's policies, so that a `PolicyWindow` has a type that is easy to name.

#include <functional>
#include <span>
#include <type_traits>

#include "weir/window/policy/detail/interval_engine.h"
#include "weir/window/policy/detail/sliding_engine.h"
#include "weir/window/policy/detail/tumbling_engine.h"
#include "weir/window/policy/detail/tuple_storage.h"

namespace weir::detail::policy {

template <class T, class Key>
struct AnyEngine {
  using Storage = TupleStorage<T, Key>;
  using View = WindowPartition<T, Key>;

  virtual ~AnyEngine() = default;
  virtual bool insert(const T& tuple, const Key& key, Timestamp time) = 0;
  virtual void punctuate() = 0;
  virtual void advanceWatermark(Timestamp watermark) = 0;
  virtual void advanceClock(Timestamp time) = 0;
  virtual Timestamp now() const = 0;
  virtual Timestamp nextTimer() const = 0;
  virtual std::span<T> tuples(const Key& key) = 0;
  virtual void forEach(const std::function<void(const View&)>& visit) = 0;
  virtual void clear() = 0;
  virtual void save(Checkpoint& checkpoint) const = 0;
  virtual void load(Checkpoint& checkpoint) = 0;

  Storage storage;
};

template <class T, class Key, class Windows>
class EngineFor final : public AnyEngine<T, Key> {
  using Storage = TupleStorage<T, Key>;
  using View = WindowPartition<T, Key>;
  static constexpr bool hasPanes = std::is_same_v<Windows, TimeInterval>;

 public:
  static constexpr bool hasTimer = Engine<Windows, Storage>::hasTimer;

  EngineFor(const Windows& windows, const PartitionEviction& limits)
      : engine_(windows, limits, this->storage) {}

  bool insert(const T& tuple, const Key& key, [[maybe_unused]] Timestamp time) override {
    if constexpr (hasPanes) {
      return engine_.insert(tuple, key, time);
    } else {
      engine_.insert(tuple, key);
      return true;
    }
  }

  void punctuate() override {
    if constexpr (std::is_same_v<Windows, Tumbling<Punct>>) engine_.punctuate();
  }

  void advanceWatermark([[maybe_unused]] Timestamp watermark) override {
    if constexpr (hasPanes) engine_.advanceWatermark(watermark);
  }

  void advanceClock(Timestamp time) override { engine_.advanceClock(time); }
  Timestamp now() const override { return engine_.now(); }
  Timestamp nextTimer() const override { return engine_.nextTimer(); }

  std::span<T> tuples([[maybe_unused]] const Key& key) override {
    if constexpr (!hasPanes) {
      if (auto* found = engine_.find(key)) return Storage::view(found->place()).tuples;
    }
    return {};
  }

  void forEach(const std::function<void(const View&)>& visit) override {
    engine_.forEach([&](const auto& place) { visit(Storage::view(place)); });
  }

  void clear() override { engine_.clear(); }
  void save(Checkpoint& checkpoint) const override { engine_.save(checkpoint); }
  void load(Checkpoint& checkpoint) override { engine_.load(checkpoint); }

 private:
  Engine<Windows, Storage> engine_;
};

}  // namespace weir::detail::policy
