#pragma once

// What a `RecordFormat` can do for a live transport.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/identity/file_content.h"
#include "io/identity/file_start.h"
#include "io/text/problem.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/live.h"

namespace weir::detail {

class Outlet;
struct MessageView;
struct Records;

/// The records of one file or connection.
class RecordStream {
 public:
  virtual ~RecordStream() = default;

  /// Goes to a `position`, or with an empty one stays at the start, and keeps track from then on.
  /// Throws `StateError` if the bytes before it have changed.
  virtual void resume(const std::string& position) = 0;

  /// Waits for more. False at the end.
  virtual bool await() = 0;
  virtual void deliver(Outlet& outlet) = 0;
  /// After what has been delivered.
  virtual std::string position() = 0;
};

/// Turns messages into tuples.
class MessageReader {
 public:
  struct Result {
    /// Set if the message is no tuple but a marker.
    std::optional<Punctuation> marker;
    /// Set if it is neither. It lacks its file, line and record.
    std::optional<BadRow> bad;
    /// A bad message stops the job.
    bool fatal = false;
  };

  virtual ~MessageReader() = default;
  virtual Result read(std::string_view message, void* tuple) = 0;
  /// Whether its format passes over bad messages.
  virtual bool skips() const { return false; }
  /// False if no tuple stands for a null message.
  virtual bool readNull(void* /*tuple*/) { return false; }

  /// By default it reads the value alone. Empty for a null message that no tuple stands for.
  virtual std::optional<Result> readWhole(const MessageView& message, void* tuple);
  /// Whether that looks at the headers.
  virtual bool needsHeaders() const { return false; }
};

class RecordPrinter : public RecordWriter {
 public:
  virtual void appendMarker(Punctuation /*punctuation*/, std::string& /*bytes*/) {}
  /// The record with no line end. Empty for a null message.
  virtual std::optional<std::string> message(const void* tuple);
  /// May set a message's topic, partition, timestamp, key and headers. They are valid until the
  /// next call.
  virtual void addOtherParts(const void* /*tuple*/, MessageView& /*message*/) {}
};

/// The three factories throw `UsageError` if the format cannot do that for the schema.
class Codec {
 public:
  virtual ~Codec() = default;
  virtual std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                                   const Records& records) const = 0;
  virtual std::unique_ptr<MessageReader> readMessages(const Records& records) const = 0;
  virtual std::unique_ptr<RecordPrinter> print(const Schema& schema) const = 0;
  /// Whether window markers come from the records.
  virtual bool hasMarkers() const { return false; }
  /// Whether a stream is text whose records end where lines do.
  virtual bool hasLines() const { return true; }
  /// Null unless a stream starts with a header. `records` must outlive it.
  virtual ExamineStart headerExaminer(const Records& /*records*/) const { return nullptr; }
  /// Whether a stream's reader fails if that header is missing.
  virtual bool needsHeader() const { return false; }
};

/// A format, and what its records hold of one type of tuple.
struct Records {
  Records(const RecordFormat& format, const Schema& tuple);
  Records(const RecordFormat& format, const LiveInput::Ports& ports);

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source) const {
    return codec->readStream(std::move(source), *this);
  }
  std::unique_ptr<MessageReader> readMessages() const { return codec->readMessages(*this); }
  std::unique_ptr<RecordPrinter> print() const { return codec->print(schema); }
  /// Throws what `readStream` would.
  void checkStreams() const;

  FileKind fileKind() const { return codec->hasLines() ? FileKind::Lines : FileKind::Binary; }
  /// Null unless the format has lines.
  ExamineStart startExaminer() const;

  std::shared_ptr<const Codec> codec;
  Schema schema;
  /// For reading: a tuple as it is constructed.
  std::shared_ptr<const void> blank;
  /// For reading: a tuple on which to try a record.
  std::shared_ptr<void> scratch;
  /// They lie in files, which a spreadsheet may open, and do not come from a socket or topic.
  bool areOfFiles = false;
};

std::string describeBadRow(const BadRow& row);

/// The row for a bad message, which came from `place`. Throws `DataError` if that is fatal.
BadRow badRowOf(MessageReader::Result result, std::string place, std::string_view message);

}  // namespace weir::detail
