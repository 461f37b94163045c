#include "state/key_entries.h"

#include <algorithm>
#include <utility>

namespace weir::detail {
namespace {

std::size_t roundUp(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace

KeyEntries::KeyEntries(const StateType& type)
    : type_(type),
      stateOffset_(roundUp(sizeof(KeyEntry), type.alignment)),
      stride_(std::max(cacheLineBytes, roundUp(stateOffset_ + type.size,
                                               std::max(type.alignment, alignof(KeyEntry))))),
      slots_(entriesIn(0)) {
  if (type.alignment > cacheLineBytes)
    throw UsageError("a key's state cannot be aligned to more than 64 bytes");
}

KeyEntries::~KeyEntries() {
  for (EntryId id = 0; id < idsUsed_; ++id) {
    if ((*this)[id].birth != KeyEntry::unborn) release((*this)[id]);
  }
  for (std::size_t page = 0; page < pages_.size(); ++page)
    freeTable(pages_[page], entriesIn(page) * stride_);
}

EntryId KeyEntries::newId() {
  if (!spare_.empty()) {
    const EntryId id = spare_.back();
    spare_.pop_back();
    return id;
  }
  // The tag has no bits for more slots.
  if (idsUsed_ == INT32_MAX) throw DataError("there are more than 2 billion keys for one thread");
  if (idsUsed_ + entriesIn(0) == entriesIn(pages_.size()))
    pages_.push_back(static_cast<char*>(allocateTable(entriesIn(pages_.size()) * stride_)));
  new (placeOf(idsUsed_)) KeyEntry;
  return idsUsed_++;
}

EntryId KeyEntries::add(std::size_t at, const PackedKey& key, std::uint64_t hash,
                        std::uint64_t birth) {
  const EntryId id = newId();
  KeyEntry& entry = (*this)[id];
  type_.construct(stateOf(entry));
  entry.birth = birth;
  if (key.isInline()) {
    entry.key = key;
  } else {
    const std::string_view bytes = key.bytes();
    char* const own = new char[bytes.size()];
    entry.key = PackedKey({own, bytes.copy(own, bytes.size())});
  }
  slots_[at] = {static_cast<std::uint32_t>(hash >> 32), id + 1};
  if (2 * size() > slots_.size()) grow();
  return id;
}

void KeyEntries::grow() {
  const auto smaller = std::exchange(slots_, decltype(slots_)(2 * slots_.size()));
  --shift_;
  for (const Slot slot : smaller) {
    if (slot.isUsed()) slots_[probe(slot.hash(), [](EntryId) { return false; })] = slot;
  }
}

void KeyEntries::erase(EntryId id) {
  KeyEntry& entry = (*this)[id];
  std::size_t gap = probe(entry.key.hash(), [id](EntryId other) { return other == id; });
  // A later slot moves up unless that would put it ahead of its home.
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = after(gap); slots_[at].isUsed(); at = after(at)) {
    if (((at - homeOf(slots_[at].hash())) & mask) >= ((at - gap) & mask))
      slots_[std::exchange(gap, at)] = slots_[at];
  }
  slots_[gap] = {};
  release(entry);
  spare_.push_back(id);
}

void KeyEntries::release(KeyEntry& entry) const {
  if (type_.destroy != nullptr) type_.destroy(stateOf(entry));
  if (!entry.key.isInline()) delete[] entry.key.bytes().data();
  entry = {};
}

void KeyEntries::resetState(KeyEntry& entry) const {
  if (type_.destroy != nullptr) type_.destroy(stateOf(entry));
  type_.construct(stateOf(entry));
}

}  // namespace weir::detail
