#pragma once

// SPL's set and map: hash tables that iterate in the order of insertion, so in the same order in
// every run and after a restore. `DenseTable` has most of their functions.
//
// As in a vector, an insertion may move the elements, so a reference does not survive one:
// `map[a] = map[b]` needs a copy, or `assign`. An iterator survives any change. A loop that only
// inserts, or only erases, meets each element that it began with and that is still there, and no
// other; one that does both may skip some.

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "weir/core/detail/dense_table.h"

namespace weir::spl {

template <class T>
class Set : public weir::detail::DenseTable<T, T> {
 public:
  Set() = default;
  Set(std::initializer_list<T> elements) {
    for (const T& element : elements) this->insert(element);
  }

  bool operator==(const Set& other) const {
    return this->matches(other, [](const T&, const T&) { return true; });
  }

  friend std::uint64_t hashKey(const Set& set) { return set.hashElements(); }
  friend bool sameKey(const Set& a, const Set& b) { return a == b; }
};

/// An element's `first` is its key, which must not be changed, and `second` its value.
template <class K, class V>
class Map : public weir::detail::DenseTable<K, std::pair<K, V>> {
  using Element = std::pair<K, V>;

 public:
  using mapped_type = V;

  Map() = default;
  /// Of two values for one key, the later stays.
  Map(std::initializer_list<Element> elements) {
    for (const Element& element : elements) assign(element.first, element.second);
  }

  /// Inserts `V{}` if the key is absent.
  V& operator[](const K& key) {
    return this->findOrAdd(key, [&] { return Element(key, V{}); }).first->second;
  }

  /// Inserts or replaces. Both arguments may lie in this map.
  void assign(const K& key, V value) { (*this)[key] = std::move(value); }

  bool operator==(const Map& other) const {
    return this->matches(other,
                         [](const Element& a, const Element& b) { return a.second == b.second; });
  }

  friend std::uint64_t hashKey(const Map& map) { return map.hashElements(); }
  friend bool sameKey(const Map& a, const Map& b) {
    return a.matches(
        b, [](const Element& x, const Element& y) { return sameKey(x.second, y.second); });
  }
};

}  // namespace weir::spl
