#pragma once

// Checked access to the parts of SPL's strings and collections.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/text.h"
#include "weir/spl/detail/values.h"

namespace weir::spl::op {

/// A subscript of any integer type.
class Index {
 public:
  template <std::integral T>
  Index(T value) : value_(static_cast<std::uint64_t>(value)), isSigned_(std::is_signed_v<T>) {}

  std::size_t below(std::size_t size) const {
    if (value_ >= size) throwBeyond(*this, size);
    return value_;
  }

  /// Where a slice of something of that size starts, and where it ends.
  std::size_t asStart(std::size_t size) const { return value_ == size ? size : below(size); }
  std::size_t asEnd(std::size_t start, std::size_t size) const;

  std::size_t asPort(std::size_t outputs) const {
    if (value_ >= outputs) throwNoPort(*this, outputs);
    return value_;
  }

  /// The number of an enumerator.
  std::uint32_t among(std::size_t count) const;

 private:
  [[noreturn]] static void throwBeyond(Index index, std::size_t size);
  [[noreturn]] static void throwNoPort(Index index, std::size_t outputs);
  std::string text() const;

  std::uint64_t value_;
  bool isSigned_;
};

[[noreturn]] void throwNoKey(const std::string& key);
[[noreturn]] void throwOverBound(std::size_t size, std::size_t bound);

/// `at` gives a part to change, and `get` one to read.
template <class T>
decltype(auto) at(std::vector<T>& list, Index index) {
  return list[index.below(list.size())];
}
template <class T>
decltype(auto) get(const std::vector<T>& list, Index index) {
  return list[index.below(list.size())];
}

template <class K, class V>
const V& get(const Map<K, V>& map, const K& key) {
  const auto found = map.find(key);
  if (found != map.end()) return found->second;
  if constexpr (std::is_arithmetic_v<K> || std::is_same_v<K, std::string>) {
    throwNoKey(toText(key));
  } else {
    throwNoKey({});
  }
}
template <class K, class V>
V& at(Map<K, V>& map, const K& key) {
  return const_cast<V&>(get(map, key));
}

std::uint8_t& at(Blob& blob, Index index);
std::uint8_t get(const Blob& blob, Index index);
std::string get(const std::string& text, Index index);
Ustring get(const Ustring& text, Index index);

template <class Sequence>
Sequence slice(const Sequence& whole, Index from, Index to) {
  const std::size_t start = from.asStart(whole.size());
  return Sequence(whole.begin() + start, whole.begin() + to.asEnd(start, whole.size()));
}
Blob slice(const Blob& whole, Index from, Index to);
Ustring slice(const Ustring& whole, Index from, Index to);

template <class Table, class T>
bool contains(const Table& table, const T& element) {
  return table.contains(element);
}
template <class T>
bool contains(const std::vector<T>& list, const T& element) {
  return std::find(list.begin(), list.end(), element) != list.end();
}
bool contains(const std::string& text, const std::string& part);
bool contains(const Ustring& text, const Ustring& part);
bool contains(const Blob& blob, std::uint8_t byte);

/// What a loop goes over.
std::vector<std::string> elementsOf(const std::string& text);
std::vector<Ustring> elementsOf(const Ustring& text);
std::vector<std::uint8_t> elementsOf(const Blob& blob);

Blob blobOf(const std::vector<std::uint8_t>& bytes);

/// Cuts a string to its bound, and refuses a collection that is over it.
template <class T>
void fit(T& value, std::size_t bound) {
  if (value.size() <= bound) return;
  if constexpr (std::is_same_v<T, std::string>) {
    value.resize(bound);
  } else {
    throwOverBound(value.size(), bound);
  }
}

template <class T>
T fitted(T value, void (*fitAll)(T&)) {
  fitAll(value);
  return value;
}

template <class K, class V>
void assignWithin(Map<K, V>& map, const K& key, V value, std::size_t bound) {
  if (map.size() == bound && !map.contains(key)) throwOverBound(bound + 1, bound);
  map.assign(key, std::move(value));
}

/// Stands for a bounded value in a call that may change it, and holds it to its bound afterwards.
template <class T>
class BoundedReference {
 public:
  BoundedReference(T& value, std::size_t bound) : value_(value), bound_(bound) {}
  BoundedReference(const BoundedReference&) = delete;
  BoundedReference& operator=(const BoundedReference&) = delete;
  ~BoundedReference() noexcept(false) {
    // A full list loses its last elements, so `appendM` leaves it as it was.
    if constexpr (weir::detail::Vector<T>) {
      if (value_.size() > bound_) value_.resize(bound_);
    }
    if (std::uncaught_exceptions() == 0) fit(value_, bound_);
  }

  T& value() { return value_; }

 private:
  T& value_;
  std::size_t bound_;
};

/// Stands for an element of a list<boolean> in a call that may change it.
class BitReference {
 public:
  explicit BitReference(const std::vector<bool>::reference& bit) : bit_(bit), value_(bit) {}
  BitReference(const BitReference&) = delete;
  BitReference& operator=(const BitReference&) = delete;
  ~BitReference() { bit_ = value_; }

  bool& value() { return value_; }

 private:
  std::vector<bool>::reference bit_;
  bool value_;
};

}  // namespace weir::spl::op
