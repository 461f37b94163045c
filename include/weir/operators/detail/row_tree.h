#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "weir/state/packed_row.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

/// The aggregates that cannot take a row back, without types.
class Refolding {
 public:
  using Partial = std::unique_ptr<void, void (*)(void*)>;

  virtual ~Refolding() = default;

  virtual Partial newPartial() const = 0;
  virtual void clearPartial(void* partial) const = 0;
  virtual void addToPartial(void* partial, const void* tuple, Arrival arrival) const = 0;
  /// Only if it `merges`.
  virtual void mergePartial(void* partial, const void* other) const = 0;

  bool merges = true;
  /// It gives one result for any order of arrival, but for rounding.
  bool ignoresOrder = true;
};

/// The rows of a group whose input changes, and what aggregates make of them.
///
/// A large group has an index: a trie on the rows' hashes, with a partial result in each node, so a
/// change costs a few merges. Its shape depends on the rows alone. A row that has been taken back
/// therefore leaves no trace, not even in the rounding of a sum.
class RowTree {
 public:
  struct Item {
    PackedRow<0> row;
    Arrival arrival = 0;
    /// For the index. Equal rows are numbered from 0, and the first knows how many they are.
    std::uint32_t ordinal = 0, copies = 0;
    friend WEIR_FIELDS(Item, row, arrival);
  };

  RowTree();
  RowTree(const RowTree& other);
  RowTree& operator=(const RowTree&) = delete;
  ~RowTree();

  bool empty() const { return items_.empty(); }

  void add(PackedRow<0> row, Arrival arrival);
  /// Of equal rows, the latest. Returns false if there is none.
  bool remove(const PackedRow<0>& row);

  /// Gives an empty `partial` what the aggregates make of all rows.
  void fold(const Refolding& aggregates, RowCodec& codec, void* partial);

 private:
  class Index;

  /// Null while the group is small.
  Index* index();

  std::vector<Item> items_;
  std::unique_ptr<Index> index_;

  friend WEIR_FIELDS(RowTree, items_);
};

}  // namespace weir::detail
