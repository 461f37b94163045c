#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/detail/prefetch.h"
#include "weir/core/key.h"

namespace weir::detail {

/// Finds positions by tag: 32 bits of a hash, never 0. It knows no types, so it is compiled once.
class PositionIndex {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  bool built() const { return !slots_.empty(); }

  /// The position with this tag for which `matches` is true, or `none`.
  template <class Matches>
  std::size_t find(std::uint32_t tag, const Matches& matches) const {
    for (std::size_t at = homeOf(tag); slots_[at].tag != 0; at = after(at)) {
      if (slots_[at].tag == tag && matches(slots_[at].position)) return slots_[at].position;
    }
    return none;
  }

  /// `count` is how many it holds with this one.
  void add(std::uint32_t tag, std::size_t position, std::size_t count);
  void remove(std::uint32_t tag, std::size_t position);
  void clear() { slots_.clear(); }

 private:
  struct Slot {
    std::uint32_t tag = 0, position = 0;
  };

  std::size_t homeOf(std::uint32_t tag) const { return (tag * slots_.size()) >> 32; }
  std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }
  void place(Slot slot);

  std::vector<Slot> slots_;
};

/// What `spl::Set` and `spl::Map` share: elements in an array, in the order of their insertion.
/// Erasing leaves a gap, and an insertion closes the gaps once they outnumber the elements.
template <class Key, class Element>
class DenseTable {
  struct Entry {
    Element element;
    /// 0 in a gap.
    std::uint32_t tag;
  };

  static constexpr std::size_t none = PositionIndex::none;
  static constexpr bool isSet = std::is_same_v<Key, Element>;
  /// Up to this many entries are searched in turn, which spares a small table an allocation.
  static constexpr std::size_t scanLimit = 8;

  template <class Entries, class Value>
  class Cursor {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = Value*;
    using reference = Value&;

    Cursor() = default;
    Cursor(Entries& entries, std::size_t at) : entries_(&entries), at_(at), end_(entries.size()) {}

    Value& operator*() const { return (*entries_)[at_].element; }
    Value* operator->() const { return &**this; }

    Cursor& operator++() {
      for (++at_; at_ < end_ && at_ < entries_->size(); ++at_) {
        if ((*entries_)[at_].tag != 0) return *this;
      }
      at_ = none;
      return *this;
    }
    Cursor operator++(int) {
      const Cursor before = *this;
      ++*this;
      return before;
    }

    bool operator==(const Cursor& other) const { return at_ == other.at_; }

   private:
    Entries* entries_ = nullptr;
    std::size_t at_ = none, end_ = 0;
  };

 public:
  using key_type = Key;
  using value_type = Element;
  using const_iterator = Cursor<const std::vector<Entry>, const Element>;
  using iterator = std::conditional_t<isSet, const_iterator, Cursor<std::vector<Entry>, Element>>;

  DenseTable() = default;
  DenseTable(const DenseTable&) = default;
  DenseTable(DenseTable&& other) noexcept { swap(other); }
  DenseTable& operator=(const DenseTable&) = default;
  DenseTable& operator=(DenseTable&& other) noexcept {
    DenseTable(std::move(other)).swap(*this);
    return *this;
  }
  ~DenseTable() = default;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void prefetch() const { prefetchEndsOf(std::span(entries_)); }

  void clear() {
    entries_.clear();
    index_.clear();
    size_ = first_ = 0;
  }

  iterator begin() { return {entries_, empty() ? none : first_}; }
  iterator end() { return {}; }
  const_iterator begin() const { return {entries_, empty() ? none : first_}; }
  const_iterator end() const { return {}; }

  iterator find(const Key& key) { return {entries_, locate(key, tagOf(key))}; }
  const_iterator find(const Key& key) const { return {entries_, locate(key, tagOf(key))}; }
  bool contains(const Key& key) const { return locate(key, tagOf(key)) != none; }

  /// Leaves an element that has this key as it is. The flag says that there was none.
  std::pair<iterator, bool> insert(const Element& element) {
    return findOrAdd(keyOf(element), [&] { return element; });
  }
  std::pair<iterator, bool> insert(Element&& element) {
    return findOrAdd(keyOf(element), [&] { return std::move(element); });
  }
  /// The form that generic code calls, such as `Checkpoint`.
  iterator insert(iterator /*hint*/, Element element) { return insert(std::move(element)).first; }

  /// Returns how many it erased: 0 or 1.
  std::size_t erase(const Key& key) {
    const std::uint32_t tag = tagOf(key);
    const std::size_t at = locate(key, tag);
    if (at == none) return 0;
    if (index_.built()) index_.remove(tag, at);
    entries_[at] = Entry{};
    if (--size_ == 0) clear();
    while (size_ > 0 && entries_[first_].tag == 0) ++first_;
    return 1;
  }

 protected:
  /// `make` runs before anything moves, so it may read this table.
  template <class Make>
  std::pair<iterator, bool> findOrAdd(const Key& key, const Make& make) {
    const std::uint32_t tag = tagOf(key);
    const std::size_t at = locate(key, tag);
    if (at != none) return {{entries_, at}, false};
    append({make(), tag});
    return {{entries_, entries_.size() - 1}, true};
  }

  /// A sum, so that order does not count.
  std::uint64_t hashElements() const {
    std::uint64_t sum = size_;
    for (const Element& element : *this) sum += hashKey(element);
    return hashWord(sum);
  }

  /// Whether both have the same keys, and `same` holds for each key's two elements.
  template <class Same>
  bool matches(const DenseTable& other, const Same& same) const {
    if (size_ != other.size_) return false;
    for (const Entry& entry : entries_) {
      if (entry.tag == 0) continue;
      const std::size_t at = other.locate(keyOf(entry.element), entry.tag);
      if (at == none || !same(entry.element, other.entries_[at].element)) return false;
    }
    return true;
  }

 private:
  static const Key& keyOf(const Element& element) {
    if constexpr (isSet) {
      return element;  // NOLINT(bugprone-return-const-ref-from-parameter): it is only looked up
    } else {
      return element.first;
    }
  }

  static std::uint32_t tagOf(const Key& key) {
    return static_cast<std::uint32_t>(hashKey(key) >> 32) | 1;
  }

  std::size_t locate(const Key& key, std::uint32_t tag) const {
    const auto holds = [&](std::size_t at) { return sameKey(keyOf(entries_[at].element), key); };
    if (index_.built()) return index_.find(tag, holds);
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (entries_[at].tag == tag && holds(at)) return at;
    }
    return none;
  }

  void append(Entry&& entry) {
    if (entries_.size() > 2 * size_) closeGaps();
    entries_.push_back(std::move(entry));
    ++size_;
    if (index_.built()) {
      index_.add(entries_.back().tag, entries_.size() - 1, size_);
    } else if (entries_.size() > scanLimit) {
      for (std::size_t at = 0; at < entries_.size(); ++at) {
        if (entries_[at].tag != 0) index_.add(entries_[at].tag, at, size_);
      }
    }
  }

  void closeGaps() {
    std::size_t kept = 0;
    for (std::size_t at = first_; at < entries_.size(); ++at) {
      if (entries_[at].tag == 0) continue;
      if (kept != at) entries_[kept] = std::move(entries_[at]);
      ++kept;
    }
    while (entries_.size() > kept) entries_.pop_back();
    index_.clear();
    first_ = 0;
  }

  void swap(DenseTable& other) noexcept {
    entries_.swap(other.entries_);
    std::swap(index_, other.index_);
    std::swap(size_, other.size_);
    std::swap(first_, other.first_);
  }

  std::vector<Entry> entries_;
  PositionIndex index_;
  std::size_t size_ = 0;
  /// The first entry that is no gap, so that draining a table from its front takes linear time.
  std::size_t first_ = 0;
};

}  // namespace weir::detail
