#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/detail/key_numbers.h"
#include "weir/core/detail/sharding.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/detail/open_slices.h"

namespace weir::detail {

/// Tuples of a batch, during which no window fires.
template <class T>
struct TupleRun {
  const Batch<T>& batch;
  OwnTuples own;
  /// They count the shard's own tuples.
  std::size_t begin, end;
  /// Of the batch's first tuple.
  Arrival firstArrival;
  /// The first window that has not fired.
  std::int64_t firstOpen;
};

/// How a slice's table finds a key.
enum class Lookup : std::uint8_t {
  /// By one number for all slices, so a key that recurs costs no insertion. It suits few keys.
  Numbered,
  /// By its hash, so a slice takes only the memory of its own keys.
  Hashed,
};

/// The numbered tables of a few slices.
struct RecentTables {
  struct Table {
    Timestamp start;
    std::uint64_t ticks;
    void* slots;
  };
  std::array<Table, recentSlices> tables;
  std::size_t slotBytes;
  /// The slot for a time that none of them holds.
  void* elsewhere;
};

/// Stores the slot for each time and number.
void locate(const RecentTables& recent, const Timestamp* times,
            std::span<const std::uint32_t> numbers, void** slots);

/// Folds tuples into their slices. If the windows overlap and the
/// aggregate cannot merge, each window is a slice of its own and takes the tuple separately.
template <class T, class KeyOf, class Aggregate>
class SliceFolder {
 public:
  using Key = KeyFrom<KeyOf, T>;
  using State = typename Aggregate::State;
  using Table = OrderedTable<Key, State>;
  using Slice = typename OpenSlices<Key, State>::Slice;

  SliceFolder(TimeWindows windows, KeyOf keyOf, Aggregate aggregate)
      : slices(windows.slide()),
        windows_(std::move(windows)),
        keyOf_(std::move(keyOf)),
        aggregate_(std::move(aggregate)) {}

  const KeyOf& keyOf() const { return keyOf_; }
  Lookup lookup() const { return lookup_; }

  /// Whether it could number this many keys, in the slices that it has.
  bool canNumber(std::size_t keys) const {
    constexpr std::size_t bytesMax = std::size_t{8} << 20;
    return keys <= WordCache::wordsMax &&
           (slices.size() + 1) * std::bit_ceil(keys + 1) * sizeof(unused_) <= bytesMax;
  }

  /// Returns how far it has come. It stops short only if it can no longer be `Numbered`.
  std::size_t fold(const TupleRun<T>& run) {
    std::size_t next = run.begin;
    while (next < run.end) {
      const std::size_t end = std::min(run.end, next + stride);
      if (lookup_ == Lookup::Hashed) {
        foldHashed(run, std::exchange(next, end), end);
      } else if (next = foldNumbered(run, next, end); next < end) {
        break;
      }
    }
    return next;
  }

  /// Moves the states to tables of that kind. Only a folder that is given all the tuples of each
  /// batch may be `Numbered`.
  [[gnu::noinline]] void changeTo(Lookup lookup) {
    OpenSlices<Key, State> before = std::exchange(slices, OpenSlices<Key, State>(windows_.slide()));
    lookup_ = lookup;
    numbers_ = {};
    room_ = 0;
    while (!before.empty()) {
      const Slice& from = before.earliest();
      Slice& to = slices.at({from.start, from.end()}, from.firstWindow);
      before.closeEarliest().drain([&](const Key& key, State& state, Arrival birth) {
        stateIn(to, key, birth) = std::move(state);
      });
    }
  }

  /// A slice's keys must be added in order of birth, or its table be sorted afterwards.
  [[gnu::noinline]] State& stateIn(Slice& slice, const Key& key, Arrival birth) {
    if (lookup_ == Lookup::Hashed) return slice.table.at(key, hashKey(key), birth);
    const std::uint32_t number = numbers_.numberOf(key);
    makeRoom();
    slice.table.makeRoom(room_);
    return slice.table.addNumbered(number, key, birth);
  }

  OpenSlices<Key, State> slices;
  /// Indexes in the batch. The owner empties it.
  std::vector<std::size_t> late;

 private:
  using Slot = typename Table::Slot;
  static constexpr std::size_t stride = 256;

  /// The index may lie past the end. From another core's cache, the processor's own prefetching is
  /// too short-sighted.
  [[gnu::always_inline]] static void prefetchTuple(const T* tuples, const Timestamp* times,
                                                   std::size_t index) {
    __builtin_prefetch(tuples + index, 0, 2);
    __builtin_prefetch(times + index, 0, 2);
  }

  // Either way, lookups have loops of their own, so that a wrong guess at a branch waits for no
  // hash.

  [[gnu::noinline]] std::size_t foldNumbered(const TupleRun<T>& run, std::size_t begin,
                                             std::size_t end) {
    std::array<std::uint32_t, stride> numbers;
    const std::span<const T> tuples = run.batch.tuples.subspan(begin, end - begin);
    numbers_.numberEach(tuples, keyOf_, numbers.data());
    if (!canNumber(numbers_.size())) return begin;
    makeRoom();
    const Timestamp* const times = run.batch.timeline.times + begin;
    std::array<void*, stride> slots;
    locate(recentTables(), times, {numbers.data(), tuples.size()}, slots.data());
    const Arrival first = run.firstArrival + begin;
    const bool more = end < run.end;
    for (std::size_t i = 0; i < tuples.size(); ++i) {
      if (more) prefetchTuple(tuples.data(), times, i + stride);
      if (Slot& slot = *static_cast<Slot*>(slots[i]); slot.used()) [[likely]] {
        addTo(aggregate_, slot.value, tuples[i], first + i);
      } else if (!addNumbered(run, begin + i, numbers[i], &slot != &unused_)) {
        return begin + i + 1;
      }
    }
    return end;
  }

  /// False if it has opened one slice too many to stay `Numbered`.
  [[gnu::noinline]] bool addNumbered(const TupleRun<T>& run, std::size_t index,
                                     std::uint32_t number, bool recent) {
    const Timestamp time = run.batch.timeline.times[index];
    Slice* slice = &slices.guesses().at(time);
    const bool guessed = slice->holds(time);
    if (!guessed) {
      slice = sliceFor(run, index);
      if (slice == nullptr) return true;
      slice->table.makeRoom(room_);
    }
    if (!recent) slices.noteRecent(*slice);
    const T& tuple = run.batch[index];
    const Arrival arrival = run.firstArrival + index;
    State& state = slice->table.addNumbered(number, std::invoke(keyOf_, tuple), arrival);
    addTo(aggregate_, state, tuple, arrival);
    return guessed || canNumber(numbers_.size());
  }

  RecentTables recentTables() {
    RecentTables recent{.slotBytes = sizeof(Slot), .elsewhere = &unused_};
    for (std::size_t i = 0; i < recent.tables.size(); ++i) {
      const Slice& slice = *slices.recent()[i];
      recent.tables[i] = {slice.start, slice.ticks, &slice.table.numbered(0)};
    }
    return recent;
  }

  void makeRoom() {
    if (numbers_.size() < room_) return;
    room_ = std::bit_ceil(numbers_.size() + 1);
    slices.forEach([this](Slice& slice) { slice.table.makeRoom(room_); });
  }

  /// Where a tuple's state most likely is.
  struct Candidate {
    typename Table::Hint hint;
    Table* table;
    std::size_t index;
  };

  /// Whether a key is new is unpredictable, so no branch asks: the tuples are sorted into those
  /// whose state was found and the rest. A key's tuples all go one way, and so stay in order.
  [[gnu::noinline]] void foldHashed(const TupleRun<T>& run, std::size_t begin, std::size_t end) {
    std::array<Candidate, stride> candidates;
    const std::size_t count = findCandidates(run, begin, end, candidates.data());
    const T* const tuples = run.batch.tuples.data();
    struct Found {
      State* state;
      std::size_t index;
    };
    std::array<Found, stride> found;
    std::array<const Candidate*, stride> missed;
    std::size_t hits = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Candidate& candidate = candidates[i];
      Slot& slot = candidate.hint.likeliest();
      found[hits] = {&slot.value, candidate.index};
      missed[i - hits] = &candidate;
      hits += candidate.hint.confirms(slot, std::invoke(keyOf_, tuples[candidate.index]));
    }
    const std::span rest(missed.data(), count - hits);
    for (const Candidate* candidate : rest) candidate->hint.prefetchOverflow();
    const Arrival first = run.firstArrival;
    for (const auto& [state, index] : std::span(found.data(), hits)) {
      addTo(aggregate_, *state, tuples[index], first + index);
    }
    for (const Candidate* candidate : rest) {
      addHashed(*candidate->table, tuples[candidate->index], first + candidate->index);
    }
  }

  /// For the tuples that go to one slice. Returns how many.
  [[gnu::noinline]] std::size_t findCandidates(const TupleRun<T>& run, std::size_t begin,
                                               std::size_t end, Candidate* __restrict candidates) {
    const T* const tuples = run.batch.tuples.data();
    const Timestamp* const times = run.batch.timeline.times;
    const auto guesses = slices.guesses();
    Candidate* next = candidates;
    const auto find = [&](std::size_t index, std::uint64_t hash) __attribute__((always_inline)) {
      Slice* slice = &guesses.at(times[index]);
      if (!slice->holds(times[index])) [[unlikely]] {
        slice = sliceFor(run, index);
        if (slice == nullptr) return;
      }
      *next = {slice->table.hint(std::invoke(keyOf_, tuples[index]), hash), &slice->table, index};
      next++->hint.prefetch();
    };
    if (run.own.areAll()) {
      for (std::size_t i = begin; i < end; ++i) find(i, hashKey(std::invoke(keyOf_, tuples[i])));
    } else {
      const std::uint64_t* const hashes = run.own.hashes;
      for (const std::size_t i : run.own.indexes.subspan(begin, end - begin)) {
        prefetchTuple(tuples, times, i + stride);
        find(i, hashes[i]);
      }
    }
    return next - candidates;
  }

  [[gnu::always_inline]] void addHashed(Table& table, const T& tuple, Arrival arrival) {
    const auto& key = std::invoke(keyOf_, tuple);
    addTo(aggregate_, table.at(key, hashKey(key), arrival), tuple, arrival);
  }

  /// Opens a tuple's slice. Null if it has none, or several: the tuple has then been dealt with.
  [[gnu::noinline]] Slice* sliceFor(const TupleRun<T>& run, std::size_t index) {
    const Timestamp time = run.batch.timeline.times[index];
    const std::int64_t first = windows_.firstIndex(time), last = windows_.lastIndex(time);
    const std::int64_t firstOpen = std::max(first, run.firstOpen);
    if (firstOpen > last) {
      // In a gap between windows, a tuple is late only if it is behind the watermark.
      if (time <= run.batch.timeline.watermarkAt(index)) late.push_back(index);
    } else if (Mergeable<Aggregate> || !windows_.overlap()) {
      Slice& slice = slices.at(windows_.sliceAt(time), first);
      slices.remember(time, slice);
      return &slice;
    } else {
      for (std::int64_t window = firstOpen; window <= last; ++window) {
        addHashed(slices.at(windows_[window], window).table, run.batch[index],
                  run.firstArrival + index);
      }
    }
    return nullptr;
  }

  TimeWindows windows_;
  KeyOf keyOf_;
  Aggregate aggregate_;
  Lookup lookup_ = Lookup::Hashed;
  KeyNumbers<Key> numbers_;
  /// Every open table has room for the numbers below this.
  std::size_t room_ = 0;
  Slot unused_;
};

}  // namespace weir::detail
