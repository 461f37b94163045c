// Turns the event-time windows of format 1, which were saved shard by shard, into keyed tables.

#include "weir/window/detail/format_one.h"

#include <string>
#include <unordered_map>

#include "window/window_tables.h"

namespace weir::detail {
namespace {

class WindowMigration final : private FormatOneReader {
 public:
  WindowMigration(Checkpoint& checkpoint, const WindowTypes& types)
      : FormatOneReader(checkpoint),
        types_(types),
        saved_{emptyWindowTables(types)},
        writer_(types, saved_.keyed.tables) {}

  void readShard() {
    if (types_.has(WindowEntry::OpenSlice)) return readSlices();
    types_.has(WindowEntry::Session) ? readSessions() : readPanes();
  }

  SavedWindows finish() && {
    writer_.finish();
    saved_.progress.watermark = watermark;
    return std::move(saved_);
  }

 private:
  struct NumberedKey {
    std::size_t group;
    std::string bytes;
  };

  void readRecords(WindowEntry::Kind kind, std::size_t count) {
    for (; count > 0; --count) types_.states[kind].readFormatOne(*this);
  }

  /// A watermark at which this is the first window that has not fired.
  Timestamp watermarkBefore(std::int64_t firstOpen) const {
    const TimeWindows& windows = *types_.windows;
    if (firstOpen == INT64_MAX) return maxTime;
    const std::int64_t first = windows.firstIndex(minTime + tick);
    checkLoaded(firstOpen >= first && firstOpen <= windows.firstIndex(maxTime));
    return firstOpen == first ? minTime : windows[firstOpen - 1].last();
  }

  void readSlices() {
    watermark = watermarkBefore(in.take<std::int64_t>());
    in >> saved_.progress.arrivals >> saved_.progress.hasFired;
    for (auto folders = in.take<std::size_t>(); folders > 0; --folders) {
      for (auto slices = in.take<std::size_t>(); slices > 0; --slices) {
        in >> slice;
        // The number of the slice's first window follows from its bounds.
        in.take<std::int64_t>();
        readRecords(WindowEntry::OpenSlice, in.take<std::size_t>());
      }
    }
    const auto keys = in.take<std::size_t>();
    if (types_.states[WindowEntry::Totals].readFormatOne == nullptr) return checkLoaded(keys == 0);
    // This is a bound on the keys' numbers.
    in.take<std::size_t>();
    numbered_.clear();
    readRecords(WindowEntry::Totals, keys);
    readRecords(WindowEntry::ClosedSlice, 1);
  }

  void readSessions() {
    in >> watermark >> saved_.progress.arrivals;
    readRecords(WindowEntry::Session, in.take<std::size_t>());
  }

  void readPanes() {
    std::vector<std::int64_t> counts;
    if (in.nextIs<decltype(counts)>()) in >> counts;
    in >> watermark >> saved_.progress.arrivals;
    const auto panes = in.take<std::size_t>();
    for (std::size_t i = 0; i < panes; ++i) {
      fresh = i < counts.size() ? std::optional(counts[i]) : std::nullopt;
      readRecords(WindowEntry::Pane, 1);
    }
  }

  void add(const WindowEntry& entry) override { writer_.add(entry); }

  void addTotals(std::uint32_t number, const WindowEntry& entry) override {
    Checkpoint scratch;
    const NumberedKey& key =
        numbered_[number] = {KeyShare::groupOf(types_.hash(entry.key)),
                             std::string(types_.key.saved.write(scratch, entry.key))};
    writer_.add(key.group, key.bytes, entry);
  }

  void addClosed(std::uint32_t number, Timestamp start, void* state) override {
    const auto key = numbered_.find(number);
    checkLoaded(key != numbered_.end());
    writer_.add(key->second.group, key->second.bytes,
                {WindowEntry::ClosedSlice, nullptr, state, {start}});
  }

  const WindowTypes& types_;
  SavedWindows saved_;
  WindowTableWriter writer_;
  std::unordered_map<std::uint32_t, NumberedKey> numbered_;
};

}  // namespace

SavedWindows migrateWindows(Checkpoint& checkpoint, const WindowTypes& types, std::size_t shards) {
  checkLoaded(shards > 0);
  expectKeys(checkpoint, types.key.saved.spell.spell);
  WindowMigration migration(checkpoint, types);
  for (; shards > 0; --shards) migration.readShard();
  return std::move(migration).finish();
}

}  // namespace weir::detail
