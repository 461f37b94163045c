#include "weir/window/detail/sorted_counts.h"

#include <bit>
#include <iterator>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/core/key.h"

namespace weir::detail {
namespace {

/// Bounds on the entries of a node other than the root.
constexpr std::size_t nodeEntriesMin = 16, nodeEntriesMax = 64;

double canonicalNumber(double value) { return std::bit_cast<double>(canonicalBits(value)); }

/// An integer in the order of the canonical numbers, with NaN last.
std::int64_t ordinalOf(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value);
  return bits ^ ((bits >> 63) & INT64_MAX);
}

template <class T>
auto iteratorAt(std::vector<T>& elements, std::size_t index) {
  return elements.begin() + static_cast<std::ptrdiff_t>(index);
}

/// Moves the elements from `start` on to the end of `to`.
template <class T>
void moveTail(std::vector<T>& from, std::size_t start, std::vector<T>& to) {
  if (start >= from.size()) return;
  to.insert(to.end(), std::make_move_iterator(iteratorAt(from, start)),
            std::make_move_iterator(from.end()));
  from.resize(start);
}

}  // namespace

/// The first entry that is not below `value`. No branch depends on the values.
std::size_t SortedCounts::Node::placeOf(double value) const {
  if (entries.empty()) return 0;
  const std::int64_t wanted = ordinalOf(value);
  std::size_t first = 0;
  for (std::size_t length = entries.size(); length > 1; length -= length / 2)
    first += length / 2 * std::size_t{ordinalOf(entries[first + length / 2 - 1].value) < wanted};
  return first + std::size_t{ordinalOf(entries[first].value) < wanted};
}

bool SortedCounts::Node::add(Entry entry) {
  std::size_t at = placeOf(entry.value);
  if (children.empty()) {
    if (at == entries.size() || ordinalOf(entries[at].value) != ordinalOf(entry.value)) {
      entries.insert(iteratorAt(entries, at), entry);
      return true;
    }
    entries[at].count += entry.count;
    return false;
  }
  if (at == entries.size()) entries[--at].value = entry.value;
  entries[at].count += entry.count;
  const bool isNew = children[at].add(entry);
  if (children[at].entries.size() >= nodeEntriesMax) splitChild(at);
  return isNew;
}

bool SortedCounts::Node::remove(double value) {
  const std::size_t at = placeOf(value);
  checkLoaded(at < entries.size());
  if (children.empty()) {
    checkLoaded(ordinalOf(entries[at].value) == ordinalOf(value));
    if (--entries[at].count > 0) return false;
    entries.erase(iteratorAt(entries, at));
    return true;
  }
  const bool isGone = children[at].remove(value);
  --entries[at].count;
  if (children[at].entries.size() < nodeEntriesMin) joinChildren(at == 0 ? 0 : at - 1);
  return isGone;
}

void SortedCounts::Node::splitChild(std::size_t at) {
  Node upper;
  Node& lower = children[at];
  const std::size_t half = lower.entries.size() / 2;
  moveTail(lower.entries, half, upper.entries);
  moveTail(lower.children, half, upper.children);
  Entry summary{lower.entries.back().value, 0};
  for (const Entry& entry : lower.entries) summary.count += entry.count;
  entries[at].count -= summary.count;
  entries.insert(iteratorAt(entries, at), summary);
  children.insert(iteratorAt(children, at + 1), std::move(upper));
}

void SortedCounts::Node::joinChildren(std::size_t first) {
  moveTail(children[first + 1].entries, 0, children[first].entries);
  moveTail(children[first + 1].children, 0, children[first].children);
  entries[first + 1].count += entries[first].count;
  entries.erase(iteratorAt(entries, first));
  children.erase(iteratorAt(children, first + 1));
  if (children[first].entries.size() >= nodeEntriesMax) splitChild(first);
}

void SortedCounts::Node::addTo(SortedCounts& other) const {
  for (const Node& child : children) child.addTo(other);
  if (!children.empty()) return;
  for (const Entry& entry : entries) other.add(entry);
}

void SortedCounts::add(Entry entry) {
  size_ += root_.add({canonicalNumber(entry.value), entry.count});
  total_ += entry.count;
  if (root_.entries.size() < nodeEntriesMax) return;
  Node above{.entries = {{root_.entries.back().value, total_}}};
  above.children.push_back(std::move(root_));
  above.splitChild(0);
  root_ = std::move(above);
}

void SortedCounts::merge(const SortedCounts& other) {
  if (total_ == 0) {
    *this = other;
  } else {
    other.root_.addTo(*this);
  }
}

void SortedCounts::remove(double value) {
  size_ -= root_.remove(canonicalNumber(value));
  --total_;
  if (root_.children.size() != 1) return;
  Node only = std::move(root_.children[0]);
  root_ = std::move(only);
}

const SortedCounts::Entry& SortedCounts::at(std::int64_t rank) const {
  for (const Node* node = &root_;;) {
    std::size_t at = 0;
    for (; rank >= node->entries[at].count; ++at) rank -= node->entries[at].count;
    if (node->children.empty()) return node->entries[at];
    node = &node->children[at];
  }
}

void SortedCounts::clear() { *this = SortedCounts(); }

void SortedCounts::insert(Cursor /*hint*/, Entry entry) {
  // A `double` holds every count up to this.
  constexpr std::int64_t totalMax = std::int64_t{1} << 53;
  checkLoaded(entry.count > 0 && entry.count <= totalMax - total_);
  add(entry);
}

}  // namespace weir::detail
