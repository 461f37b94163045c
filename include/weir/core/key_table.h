#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/key_index.h"
#include "weir/core/key.h"

namespace weir {

/// A fast hash table, for lookups in a job's own functions. It cannot be iterated, so hash order
/// cannot reach a result. Adding or erasing a key invalidates pointers to all values. Any number of
/// threads may call `find` at once.
template <class Key, class Value>
class KeyTable {
  using Probe = std::conditional_t<std::is_same_v<Key, std::string>, std::string_view, const Key&>;

 public:
  std::size_t size() const { return index_.size(); }
  bool empty() const { return size() == 0; }

  /// Null if the key is absent.
  const Value* find(Probe key) const { return index_.lookUp(key); }
  Value* find(Probe key) { return const_cast<Value*>(index_.lookUp(key)); }

  /// The key's value, added as `Value{}` if it is absent.
  Value& operator[](Probe key) { return index_.at(key); }

  /// Returns whether the key was there.
  bool erase(Probe key) { return index_.erase(key); }

  friend Checkpoint& operator<<(Checkpoint& out, const KeyTable& table) {
    return out << table.index_;
  }
  friend Checkpoint& operator>>(Checkpoint& in, KeyTable& table) { return in >> table.index_; }

 private:
  detail::KeyIndex<Key, Value> index_;
};

}  // namespace weir
