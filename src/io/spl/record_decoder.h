#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/spl/csv_record.h"
#include "io/text/text_position.h"
#include "weir/core/checkpoint.h"

namespace weir::detail {

/// Finds the records in bytes that come in pieces of any size. The pieces change no result.
class RecordDecoder {
 public:
  struct Record {
    enum class Kind { None, Tuple, WindowMarker, FinalMarker, Bad };

    Kind kind = Kind::None;
    std::size_t size = 0;
    double delay = 0;
  };

  /// How far it has come in its input.
  struct Progress {
    std::uint64_t line = 1, headerLinesPassed = 0;
    /// Tuples, good or bad.
    std::int64_t records = 0;
    /// Of the bytes that it has passed.
    std::uint64_t offset = 0, hash = 0;
    /// A binary record was bad, so no later one can be found.
    bool lost = false;
    friend WEIR_FIELDS(Progress, line, headerLinesPassed, records, offset, hash, lost);
  };

  /// Throws `UsageError` if the options do not suit the type.
  RecordDecoder(const Schema& tuple, const SplReadOptions& options, const void* defaults);

  /// Starts on another input, which messages call `name`.
  void start(std::string name);
  void append(std::string_view bytes);
  void end() { ended_ = true; }
  bool ended() const { return ended_; }

  /// Decodes the next record, into `tuple` if it is one. `None` if that needs more input.
  /// Throws `DataError` for text beyond `recordBytesMax`.
  Record peek(void* tuple);
  void pass(const Record& record);

  /// Of a `Bad` record that has not been passed: its place, its text and what is wrong.
  std::string describe(const Record& record);

  const std::string& fault() const { return fault_; }

  std::int64_t records() const { return progress_.records; }
  /// How many lines it has passed as comments since the last call.
  std::int64_t takeComments() { return std::exchange(comments_, 0); }
  bool lost() const { return progress_.lost; }
  std::string_view unread() const { return {bytes_.data() + begin_, end_ - begin_}; }
  Progress progress();

  void resumeAt(const Progress& progress);

  /// After `start`: passes what `more` gives up to a saved place, without decoding it. False if
  /// those bytes have changed, or `more` gives none before then.
  bool returnTo(const Progress& place, const std::function<std::string_view()>& more);

 private:
  Record peekLine(void* tuple);
  Record peekBlock(void* tuple);
  Record peekBinary(void* tuple);
  Record peekText(void* tuple);
  /// For unread text that is no whole record. Throws `DataError` if it is too long to wait for.
  Record awaitText(char openQuote = 0);
  bool mayHaveEnded() const;
  bool skipToRecord();
  bool readText(TextScanner& scanner, void* tuple, double& delay) const;
  Record judgeFailure(TextScanner& scanner);
  Record tupleOf(std::string_view bytes, std::size_t size, void* tuple) const;
  void settle();

  SplReadOptions options_;
  Schema layout_;
  std::optional<CsvRecord> csv_;
  std::string name_, fault_;

  std::vector<char> bytes_;
  /// What lies before `settled_` is counted in the trail and the line number.
  std::size_t settled_ = 0, begin_ = 0, end_ = 0;
  bool ended_ = false;
  /// So much unread input is known to hold no whole record. It spares a long one many attempts.
  std::uint64_t tooShort_ = 0;
  /// Of the string within which that input ends, or 0.
  char openQuote_ = 0;
  std::int64_t comments_ = 0;
  Progress progress_;
  TextTrail trail_;
};

}  // namespace weir::detail
