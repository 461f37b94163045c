#pragma once

// What the rows of a file have shown of its columns. The chunks of a file are parsed at once, yet
// each value is read as if all the rows before it had been: a chunk that needs to know what they
// showed waits for the chunks before it. That is rare, as the top of a file settles most.

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/local_times.h"
#include "io/text/value_parser.h"

namespace weir {

struct ColumnState {
  ColumnReading reading;
  /// In JSON: the key that stands for a name. Empty until one has.
  std::string key;
  RecentTimes recent;

  bool operator==(const ColumnState&) const = default;
};

using ColumnStates = std::vector<ColumnState>;
/// As a position holds them: by name, since a job may change.
using SavedColumns = std::map<std::string, ColumnState>;

/// Of one file. It outlives its pages.
class Ledger {
 public:
  /// `first` is what the options and the top of the file say. `saved` overrides it, but for a
  /// notation that the options give.
  Ledger(std::string file, std::vector<std::string> names, ColumnStates first,
         const SavedColumns& saved, DecimalMark given);

  /// After the pages that are finished, with no gap.
  std::shared_ptr<const ColumnStates> latest() const;
  SavedColumns save(const ColumnStates& states) const;

 private:
  friend class LedgerPage;

  struct Change {
    std::uint64_t place = 0;
    std::size_t column = 0;
    ColumnReading reading;
    std::string key;
  };
  struct NotedTime {
    std::uint64_t place = 0;
    LocalTime time;
  };
  struct Entries {
    /// Set once the pages before are finished.
    std::shared_ptr<const ColumnStates> before;
    bool finished = false;
    std::vector<Change> changes;
    /// By column.
    std::map<std::size_t, std::vector<NotedTime>> times;

    std::shared_ptr<const ColumnStates> upTo(std::uint64_t place) const;
  };

  std::string file_;
  std::vector<std::string> names_;
  std::atomic<bool> warnedOfTimes_ = false;

  mutable std::mutex mutex_;
  std::condition_variable advanced_;
  std::shared_ptr<const ColumnStates> latest_;
  std::deque<std::shared_ptr<Entries>> open_;
};

/// Of one chunk. Pages are made in the order of their chunks.
class LedgerPage {
 public:
  LedgerPage(Ledger& ledger, std::vector<std::string>& warnings);
  LedgerPage(const LedgerPage&) = delete;
  LedgerPage& operator=(const LedgerPage&) = delete;
  ~LedgerPage() { finish(); }

  /// Later pages wait for this, so it is due when the chunk is used up or has failed.
  void finish();

  /// Finishes if `read` throws.
  template <class Read>
  auto finishOnFailure(const Read& read) {
    try {
      return read();
    } catch (...) {
      finish();
      throw;
    }
  }

  /// The record that is being read. Places rise through a chunk, and may be gone over again.
  void moveTo(std::uint64_t place, std::uint64_t line) { place_ = place, line_ = line; }

  /// What is settled in it is right. What is open may have been settled in an unfinished chunk.
  const ColumnState& known(std::size_t column) const { return (*known_)[column]; }

  /// As `ValueParser::parse`, in the column's reading.
  Outcome parse(const ValueParser& values, std::size_t column, std::string_view text,
                const Schema& schema, void* value);

  /// The column's key. If it has none so far, that becomes `key`.
  const std::string& settleKey(std::size_t column, std::string_view key);

  void warn(std::string message) { warnings_.push_back(std::move(message)); }

  /// Waits until the chunks before are finished.
  SavedColumns saveBefore(std::uint64_t place) const;

 private:
  void awaitTurn() const;
  /// True if that was needed.
  bool catchUp();
  void change(std::size_t column, const ColumnReading& reading, const std::string& key);
  RecentTimes recentTimes(std::size_t column, bool needsAll);
  template <class Parse>
  Outcome placeInTime(std::size_t column, ValueContext& context, const Parse& parse);

  Ledger& ledger_;
  std::vector<std::string>& warnings_;
  std::shared_ptr<Ledger::Entries> entries_ = std::make_shared<Ledger::Entries>();
  std::shared_ptr<const ColumnStates> known_;
  bool caughtUp_ = false, finished_ = false;
  std::uint64_t place_ = 0, line_ = 0;
};

}  // namespace weir
