// SPL's five formats.

#include <vector>

#include "io/live/codec.h"
#include "io/live/outlet.h"
#include "io/spl/header_lines.h"
#include "io/spl/record_decoder.h"
#include "io/spl/record_encoder.h"
#include "io/spl/record_layout.h"

namespace weir {
namespace detail {
namespace {

using Decoded = RecordDecoder::Record::Kind;

std::optional<Punctuation> markerOf(Decoded kind) {
  if (kind == Decoded::WindowMarker) return Punctuation::WindowMarker;
  if (kind == Decoded::FinalMarker) return Punctuation::FinalMarker;
  return std::nullopt;
}

class SplStream final : public RecordStream {
 public:
  SplStream(std::unique_ptr<ByteSource> source, const Schema& schema, const SplReadOptions& options,
            const void* defaults)
      : source_(std::move(source)), badRows_(options.badRows), decoder_(schema, options, defaults) {
    decoder_.start(source_->name());
  }

  void resume(const std::string& position) override {
    if (position.empty()) return;
    const auto place = Checkpoint(position).take<RecordDecoder::Progress>();
    const auto more = [this] { return read(); };
    if (!decoder_.returnTo(place, more))
      throw StateError("cannot resume " + source_->name() + ": it has changed since it was read");
    resumed_ = true;
  }

  std::string position() override { return (Checkpoint() << decoder_.progress()).bytes(); }

  bool await() override {
    if (decoder_.ended() || decoder_.lost()) return false;
    if (std::exchange(resumed_, false)) return true;
    const std::string_view bytes = read();
    bytes.empty() ? decoder_.end() : decoder_.append(bytes);
    return true;
  }

  void deliver(Outlet& outlet) override {
    while (!outlet.closed()) {
      const RecordDecoder::Record record = decoder_.peek(outlet.free());
      outlet.countComments(decoder_.takeComments());
      if (record.kind == Decoded::None) return;
      if (record.kind == Decoded::Bad) reject(record, outlet);
      decoder_.pass(record);
      if (record.kind == Decoded::Tuple) outlet.add(1);
      if (const auto marker = markerOf(record.kind)) outlet.mark(*marker);
    }
  }

 private:
  std::string_view read() { return {buffer_.data(), source_->read(buffer_)}; }

  void reject(const RecordDecoder::Record& record, Outlet& outlet) {
    if (badRows_ == BadRows::Fail) throw DataError(decoder_.describe(record));
    outlet.reject({.file = source_->name(),
                   .line = decoder_.progress().line,
                   .reason = "is wrong: " + decoder_.fault(),
                   .record = std::string(decoder_.unread().substr(0, record.size))});
  }

  std::unique_ptr<ByteSource> source_;
  BadRows badRows_;
  RecordDecoder decoder_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} << 10);
  /// The decoder may have records that were read on the way.
  bool resumed_ = false;
};

class SplMessages final : public MessageReader {
 public:
  SplMessages(const Schema& schema, const SplReadOptions& options, const void* defaults)
      : options_(options), decoder_(schema, options, defaults) {}

  bool skips() const override { return options_.badRows == BadRows::Skip; }

  Result read(std::string_view message, void* tuple) override {
    decoder_.start({});
    decoder_.append(message);
    if (message.empty() && options_.records.format == SplFormat::Line)
      decoder_.append(options_.records.eolMarker);
    decoder_.end();
    const RecordDecoder::Record record = decoder_.peek(tuple);
    if (record.kind == Decoded::None) return bad("is empty");
    if (record.kind == Decoded::Bad) return bad("is wrong: " + decoder_.fault());
    decoder_.pass(record);
    if (decoder_.peek(tuple).kind != Decoded::None) return bad("goes on after its one record");
    return {.marker = markerOf(record.kind)};
  }

 private:
  Result bad(std::string reason) const {
    return {.bad = BadRow{.reason = std::move(reason)}, .fatal = !skips()};
  }

  SplReadOptions options_;
  RecordDecoder decoder_;
};

class SplPrinter final : public RecordPrinter {
 public:
  SplPrinter(const Schema& schema, const SplWriteOptions& options)
      : encoder_(schema, options), tupleBytes_(schema.size) {
    const SplRecords& records = options.records;
    if (!isBinary(records.format))
      lineEndBytes_ = records.format == SplFormat::Line ? records.eolMarker.size() : 1;
  }

  void appendHeader(std::string& /*bytes*/) override {}
  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i)
      encoder_.append(static_cast<const char*>(tuples) + i * tupleBytes_, bytes);
  }
  void appendMarker(Punctuation punctuation, std::string& bytes) override {
    encoder_.append(punctuation, bytes);
  }
  std::optional<std::string> message(const void* tuple) override {
    std::string bytes;
    encoder_.append(tuple, bytes);
    bytes.resize(bytes.size() - lineEndBytes_);
    return bytes;
  }

 private:
  RecordEncoder encoder_;
  std::size_t tupleBytes_, lineEndBytes_ = 0;
};

class SplCodec final : public Codec {
 public:
  SplCodec(SplReadOptions options, bool quoteStrings, std::shared_ptr<const void> defaults)
      : options_(std::move(options)), quoteStrings_(quoteStrings), defaults_(std::move(defaults)) {
    if (options_.records.hasDelayField) throw UsageError("live records have no delay field");
  }

  std::unique_ptr<RecordStream> readStream(std::unique_ptr<ByteSource> source,
                                           const Records& records) const override {
    return std::make_unique<SplStream>(std::move(source), records.schema, options_,
                                       (defaults_ ? defaults_ : records.blank).get());
  }
  std::unique_ptr<MessageReader> readMessages(const Records& records) const override {
    return std::make_unique<SplMessages>(records.schema, options_,
                                         (defaults_ ? defaults_ : records.blank).get());
  }
  std::unique_ptr<RecordPrinter> print(const Schema& schema) const override {
    return std::make_unique<SplPrinter>(schema, SplWriteOptions{options_.records, quoteStrings_});
  }
  ExamineStart headerExaminer(const Records& records) const override {
    return examinerOfHeaderLines(records.schema, options_,
                                 (defaults_ ? defaults_ : records.blank).get(),
                                 records.scratch.get());
  }
  bool hasMarkers() const override { return options_.records.hasPunctuations; }
  bool hasLines() const override {
    const SplRecords& records = options_.records;
    return records.format == SplFormat::Line ? records.eolMarker.ends_with('\n')
                                             : !isBinary(records.format);
  }

 private:
  SplReadOptions options_;
  bool quoteStrings_;
  std::shared_ptr<const void> defaults_;
};

}  // namespace
}  // namespace detail

RecordFormat asSpl(SplReadOptions options, bool quoteStrings,
                   std::shared_ptr<const void> defaults) {
  return {
      std::make_shared<detail::SplCodec>(std::move(options), quoteStrings, std::move(defaults))};
}

}  // namespace weir
