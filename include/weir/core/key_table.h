#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/slots.h"
#include "weir/core/key.h"

namespace weir {

/// A fast hash table, for lookups in a job's own functions. It cannot be iterated, so hash order
/// cannot reach a result. Adding or erasing a key invalidates pointers to all values. Any number of
/// threads may call `find` at once.
template <class Key, class Value>
class KeyTable {
  using Probe = std::conditional_t<std::is_same_v<Key, std::string>, std::string_view, const Key&>;

 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// Null if the key is absent.
  const Value* find(Probe key) const {
    const auto& slot = slots_.find(key, hashKey(key));
    return slot.used() ? &slot.value : nullptr;
  }
  Value* find(Probe key) { return const_cast<Value*>(std::as_const(*this).find(key)); }

  /// The key's value, added as `Value{}` if it is absent.
  Value& operator[](Probe key) {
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
  bool erase(Probe key) {
    auto& slot = slots_.find(key, hashKey(key));
    if (!slot.used()) return false;
    slots_.erase(slot);
    --size_;
    return true;
  }

  friend Checkpoint& operator<<(Checkpoint& out, const KeyTable& table) {
    out << table.size_;
    table.slots_.forEach([&](const Key& key, const Value& value) {
      detail::save(out, key);
      detail::save(out, value);
    });
    return out;
  }

  friend Checkpoint& operator>>(Checkpoint& in, KeyTable& table) {
    table = {};
    for (auto left = in.take<std::size_t>(); left > 0; --left) {
      Key key{};
      detail::load(in, key);
      detail::load(in, table[key]);
    }
    return in;
  }

 protected:
  const detail::Slots<Key, Value>& slots() const { return slots_; }

 private:
  void grow() {
    detail::Slots<Key, Value> larger(slots_.capacity() * 2);
    for (std::size_t i = 0; i <= slots_.capacity(); ++i) {
      if (slots_[i].used()) larger.adopt(slots_, slots_[i]);
    }
    slots_ = std::move(larger);
  }

  detail::Slots<Key, Value> slots_;
  std::size_t size_ = 0;
};

namespace detail {

/// A `KeyTable` for the engine, which takes care that hash order reaches no result.
template <class Key, class Value>
class KeyIndex : public KeyTable<Key, Value> {
 public:
  void prefetch(const auto& key) const { this->slots().prefetch(hashKey(key)); }
  void forEach(const auto& visit) const { this->slots().forEach(visit); }
};

}  // namespace detail
}  // namespace weir
