#include "weir/operators/detail/row_tree.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "weir/core/key.h"

namespace weir::detail {
namespace {

using Item = RowTree::Item;

/// So many rows are folded one by one.
constexpr std::size_t leafRowsMax = 8;

/// Sorts `items`, and adds them to `partial`.
void foldItems(std::span<const Item*> items, const Refolding& aggregates, RowCodec& codec,
               void* partial) {
  if (aggregates.ignoresOrder) {
    std::ranges::sort(items, [](const Item* a, const Item* b) { return a->row < b->row; });
  } else {
    std::ranges::sort(items, {}, &Item::arrival);
  }
  for (const Item* item : items)
    aggregates.addToPartial(partial, codec.unpack(item->row), item->arrival);
}

}  // namespace

class RowTree::Index {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  explicit Index(std::vector<Item>& items) : items_(items) {
    std::ranges::sort(items_, {}, &Item::arrival);
    for (std::size_t position = 0; position < items_.size(); ++position) add(position);
  }

  /// Of an item that is later than all others.
  void add(std::size_t position) {
    if (position >= none) throw DataError("a group has more than 4 billion rows");
    Item& item = items_[position];
    const std::uint64_t rowHash = hashKey(item.row);
    const Slot* first = find(item.row, rowHash, 0);
    item.copies = 1;
    item.ordinal = first != nullptr ? items_[first->position].copies++ : 0;
    insert(root_, 0, {hashOf(rowHash, item.ordinal), static_cast<std::uint32_t>(position)});
  }

  /// Forgets the latest such row, and returns its position or `none`.
  std::uint32_t remove(const PackedRow<0>& row) {
    const std::uint64_t rowHash = hashKey(row);
    const Slot* first = find(row, rowHash, 0);
    if (first == nullptr) return none;
    const Slot latest = *find(row, rowHash, --items_[first->position].copies);
    erase(root_, 0, latest);
    return latest.position;
  }

  /// Before the item moves.
  void move(const Item& item, std::uint32_t position) {
    find(item.row, hashKey(item.row), item.ordinal)->position = position;
  }

  const void* total(const Refolding& aggregates, RowCodec& codec) {
    return refresh(root_, aggregates, codec);
  }

 private:
  static constexpr int digitBits = 3, depthMax = 64 / digitBits;

  struct Slot {
    std::uint64_t hash;
    std::uint32_t position;
  };

  /// It has children if it has too many rows for a leaf, and otherwise slots.
  struct Node {
    std::vector<Slot> slots;
    std::vector<Node> children;
    Refolding::Partial partial{nullptr, nullptr};
    std::uint32_t size = 0;
    bool isStale = true;

    Node& childFor(std::uint64_t hash, int depth) {
      return children[(hash >> (depth * digitBits)) % children.size()];
    }
  };

  static std::uint64_t hashOf(std::uint64_t rowHash, std::uint32_t ordinal) {
    return combineHashes(rowHash, ordinal);
  }

  Slot* find(const PackedRow<0>& row, std::uint64_t rowHash, std::uint32_t ordinal) {
    const std::uint64_t hash = hashOf(rowHash, ordinal);
    Node* node = &root_;
    for (int depth = 0; !node->children.empty(); ++depth) node = &node->childFor(hash, depth);
    const auto found = std::ranges::find_if(node->slots, [&](const Slot& slot) {
      return slot.hash == hash && items_[slot.position].ordinal == ordinal &&
             items_[slot.position].row == row;
    });
    return found != node->slots.end() ? &*found : nullptr;
  }

  static void insert(Node& node, int depth, const Slot& slot) {
    ++node.size;
    node.isStale = true;
    if (!node.children.empty()) return insert(node.childFor(slot.hash, depth), depth + 1, slot);
    node.slots.push_back(slot);
    if (node.size <= leafRowsMax || depth == depthMax) return;
    node.children.resize(1 << digitBits);
    for (const Slot& each : std::exchange(node.slots, {}))
      insert(node.childFor(each.hash, depth), depth + 1, each);
  }

  static void erase(Node& node, int depth, const Slot& slot) {
    --node.size;
    node.isStale = true;
    if (node.children.empty()) {
      std::erase_if(node.slots, [&](const Slot& each) { return each.position == slot.position; });
      return;
    }
    erase(node.childFor(slot.hash, depth), depth + 1, slot);
    if (node.size > leafRowsMax) return;
    for (const Node& child : std::exchange(node.children, {}))
      node.slots.insert(node.slots.end(), child.slots.begin(), child.slots.end());
  }

  const void* refresh(Node& node, const Refolding& aggregates, RowCodec& codec) {
    if (!std::exchange(node.isStale, false)) return node.partial.get();
    node.partial ? aggregates.clearPartial(node.partial.get())
                 : void(node.partial = aggregates.newPartial());
    for (Node& child : node.children) {
      if (child.size > 0)
        aggregates.mergePartial(node.partial.get(), refresh(child, aggregates, codec));
    }
    leaf_.clear();
    for (const Slot& slot : node.slots) leaf_.push_back(&items_[slot.position]);
    foldItems(leaf_, aggregates, codec, node.partial.get());
    return node.partial.get();
  }

  std::vector<Item>& items_;
  Node root_;
  std::vector<const Item*> leaf_;
};

RowTree::RowTree() = default;
RowTree::RowTree(const RowTree& other) : items_(other.items_) {}
RowTree::~RowTree() = default;

RowTree::Index* RowTree::index() {
  if (!index_ && items_.size() > leafRowsMax) index_ = std::make_unique<Index>(items_);
  return index_.get();
}

void RowTree::add(PackedRow<0> row, Arrival arrival) {
  items_.push_back({std::move(row), arrival});
  if (index_) index_->add(items_.size() - 1);
}

bool RowTree::remove(const PackedRow<0>& row) {
  std::uint32_t position = Index::none;
  if (Index* const own = index()) {
    position = own->remove(row);
    if (position < items_.size() - 1) own->move(items_.back(), position);
  } else {
    for (std::uint32_t i = 0; i < items_.size(); ++i) {
      const bool isLater = position == Index::none || items_[i].arrival > items_[position].arrival;
      if (isLater && items_[i].row == row) position = i;
    }
  }
  if (position == Index::none) return false;
  std::swap(items_[position], items_.back());
  items_.pop_back();
  return true;
}

void RowTree::fold(const Refolding& aggregates, RowCodec& codec, void* partial) {
  if (items_.size() > leafRowsMax && aggregates.merges)
    return aggregates.mergePartial(partial, index()->total(aggregates, codec));
  std::array<const Item*, leafRowsMax> few{};
  std::vector<const Item*> many(items_.size() > few.size() ? items_.size() : 0);
  const std::span<const Item*> all =
      many.empty() ? std::span(few).first(items_.size()) : std::span(many);
  std::ranges::transform(items_, all.begin(), [](const Item& item) { return &item; });
  foldItems(all, aggregates, codec, partial);
}

}  // namespace weir::detail
