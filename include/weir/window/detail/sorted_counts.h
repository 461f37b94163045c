#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "weir/core/fields.h"

namespace weir::detail {

/// How often each number occurs, in order. Adding one, removing one and finding the one of some
/// rank take logarithmic time. NaN is the greatest, and both zeros are one number.
///
/// It is a B+ tree that counts. A checkpoint sees a container of entries, and never the tree.
class SortedCounts {
 public:
  struct Entry {
    double value = 0;
    std::int64_t count = 0;
    friend WEIR_FIELDS(Entry, value, count);
  };
  using value_type = Entry;

  struct Cursor {
    const SortedCounts* counts;
    std::int64_t rank;

    const Entry& operator*() const { return counts->at(rank); }
    Cursor& operator++() {
      rank += counts->at(rank).count;
      return *this;
    }
    bool operator==(const Cursor&) const = default;
  };

  void add(Entry entry);
  void merge(const SortedCounts& other);
  /// Takes out one occurrence. Throws `StateError` if there is none.
  void remove(double value);

  /// The sum of the counts.
  std::int64_t total() const { return total_; }
  /// The entry of the number that has `rank` others before it. That must be less than `total`.
  const Entry& at(std::int64_t rank) const;

  /// How many different numbers it has.
  std::size_t size() const { return size_; }
  Cursor begin() const { return {this, 0}; }
  Cursor end() const { return {this, total_}; }
  void clear();
  /// Adds an entry that has been loaded.
  void insert(Cursor hint, Entry entry);

 private:
  /// A leaf has no children. Any other node has an entry for each child, with the child's total,
  /// and a value that is at or above all of the child's and below all of the next child's.
  struct Node {
    std::vector<Entry> entries;
    std::vector<Node> children;

    std::size_t placeOf(double value) const;
    /// Each returns whether the number of different values has changed.
    bool add(Entry entry);
    bool remove(double value);
    void splitChild(std::size_t at);
    void joinChildren(std::size_t first);
    void addTo(SortedCounts& other) const;
  };

  Node root_;
  std::int64_t total_ = 0;
  std::size_t size_ = 0;
};

}  // namespace weir::detail
