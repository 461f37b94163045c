#pragma once

// The functions of spl.collection on sets, maps and blobs.

#include <cstdint>
#include <utility>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

std::int32_t size(const auto& values) { return static_cast<std::int32_t>(values.size()); }
void clearM(auto& values) { values.clear(); }

inline std::int32_t size(const Blob& blob) { return static_cast<std::int32_t>(blob.bytes.size()); }
inline std::uint64_t blobSize(const Blob& blob) { return blob.bytes.size(); }
inline void clearM(Blob& blob) { blob.bytes.clear(); }
inline void appendM(Blob& blob, std::uint8_t byte) { blob.bytes += static_cast<char>(byte); }
inline void appendM(Blob& blob, const std::vector<std::uint8_t>& bytes) {
  blob.bytes.append(bytes.begin(), bytes.end());
}

template <class T>
Set<T> toSet(const std::vector<T>& values) {
  Set<T> set;
  for (const T& value : values) set.insert(value);
  return set;
}

template <class T>
bool has(const Set<T>& set, const Element<T>& value) {
  return set.contains(value);
}

template <class T>
void insertM(Set<T>& set, const Element<T>& value) {
  set.insert(value);
}

template <class T>
Set<T> insert(Set<T> set, const Element<T>& value) {
  set.insert(value);
  return set;
}

template <class T>
void removeM(Set<T>& set, const Element<T>& value) {
  set.erase(value);
}

template <class T>
Set<T> remove(Set<T> set, const Element<T>& value) {
  set.erase(value);
  return set;
}

template <class T>
void concatM(Set<T>& set, const Set<T>& more) {
  for (const T& value : more) set.insert(value);
}

template <class T>
Set<T> setUnion(Set<T> a, const Set<T>& b) {
  fn::concatM(a, b);
  return a;
}

template <class T>
Set<T> setIntersection(const Set<T>& a, const Set<T>& b) {
  Set<T> both;
  for (const T& value : a) {
    if (b.contains(value)) both.insert(value);
  }
  return both;
}

template <class T>
Set<T> setDifference(const Set<T>& a, const Set<T>& b) {
  Set<T> rest;
  for (const T& value : a) {
    if (!b.contains(value)) rest.insert(value);
  }
  return rest;
}

template <class K, class V>
bool has(const Map<K, V>& map, const Element<K>& key) {
  return map.contains(key);
}

template <class K, class V>
void insertM(Map<K, V>& map, const Element<K>& key, Element<V> value) {
  map.assign(key, std::move(value));
}

template <class K, class V>
Map<K, V> insert(Map<K, V> map, const Element<K>& key, Element<V> value) {
  map.assign(key, std::move(value));
  return map;
}

template <class K, class V>
void removeM(Map<K, V>& map, const Element<K>& key) {
  map.erase(key);
}

template <class K, class V>
Map<K, V> remove(Map<K, V> map, const Element<K>& key) {
  map.erase(key);
  return map;
}

template <class K, class V>
std::vector<K> keys(const Map<K, V>& map) {
  std::vector<K> result;
  result.reserve(map.size());
  for (const auto& element : map) result.push_back(element.first);
  return result;
}

}  // namespace weir::spl::fn
