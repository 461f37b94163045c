#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/slots.h"
#include "weir/core/key.h"

namespace weir::detail {

/// A hash table. Wherever it takes a key, it also takes a view of text, or a tuple of references to
/// a key's parts.
template <class Key, class Value, Probing P = Probing::Sparse>
class KeyIndex {
  using Storage = Slots<Key, Value, P>;

 public:
  std::size_t size() const { return size_; }

  /// Null if the key is absent.
  const Value* lookUp(const auto& key) const {
    const auto& slot = slots_.find(key, hashKey(key));
    return slot.used() ? &slot.value : nullptr;
  }

  /// Adds the key, with `Value{}`, if it is absent.
  Value& at(const auto& key) {
    const std::uint64_t hash = hashKey(key);
    auto* slot = &slots_.find(key, hash);
    if (slot->used()) return slot->value;
    if (size_ >= slots_.limit()) {
      grow();
      slot = &slots_.find(key, hash);
    }
    slots_.claim(*slot, key, hash);
    ++size_;
    return slot->value;
  }

  /// Returns whether the key was there.
  bool erase(const auto& key) {
    auto& slot = slots_.find(key, hashKey(key));
    if (!slot.used()) return false;
    slots_.erase(slot);
    --size_;
    return true;
  }

  /// In hash order, which must not reach a result.
  void forEach(const auto& visit) const { slots_.forEach(visit); }

  using Hint = typename Storage::Hint;
  Hint hint(const auto& key, std::uint64_t hash) const { return slots_.hint(key, hash); }

  friend Checkpoint& operator<<(Checkpoint& out, const KeyIndex& table) {
    out << table.size_;
    table.slots_.forEach([&](const Key& key, const Value& value) {
      detail::save(out, key);
      detail::save(out, value);
    });
    return out;
  }

  friend Checkpoint& operator>>(Checkpoint& in, KeyIndex& table) {
    table = {};
    expectKeys(in, spellSaved<Key>);
    for (auto left = in.take<std::size_t>(); left > 0; --left) {
      Key key{};
      detail::load(in, key);
      detail::load(in, table.at(key));
    }
    return in;
  }

 private:
  void grow() {
    Storage larger(slots_.capacity() * 2);
    for (std::size_t i = 0; i <= slots_.capacity(); ++i) {
      if (slots_[i].used()) larger.adopt(slots_, slots_[i]);
    }
    slots_ = std::move(larger);
  }

  Storage slots_;
  std::size_t size_ = 0;
};

}  // namespace weir::detail
