#include "io/records/record_reader.h"

#include <algorithm>
#include <utility>

#include "io/records/record_cutter.h"
#include "io/text/ascii.h"
#include "io/text/pool.h"
#include "io/text/survey.h"

namespace weir::detail {
namespace {

/// What the chunks of one file share.
struct RecordFile {
  std::string name;
  RecordRules rules;
  std::unique_ptr<Ledger> ledger;
  Pool<TextBuffer> buffers{[] { return std::make_unique<TextBuffer>(); },
                           [](const TextBuffer& buffer) { return buffer.worthKeeping(); }};
  Pool<RecordParser> parsers{rules.makeParser};

  TextFormat format() const { return rules.jsonRows ? TextFormat::Json : TextFormat::Log; }

  TextPosition positionAt(const TextTrail& trail, std::uint64_t line,
                          const std::optional<JsonSplitter>& splitter, bool anyRecord) const {
    TextPosition position = trail.end(format(), line);
    position.beforeFirstRecord = !anyRecord;
    if (splitter) position.nesting = splitter->nesting();
    return position;
  }

  std::string describe(const RecordFault& fault, std::string_view record) const {
    if (fault.path.empty()) return "the row " + excerpt(record) + " " + fault.problem.reason;
    const std::string text = fault.text ? ": " + excerpt(*fault.text) : "";
    return (rules.jsonRows ? "key " : "group ") + excerpt(fault.path) + text + " " +
           fault.problem.reason;
  }
};

class RecordChunk final : public Chunk {
 public:
  struct Start {
    TextTrail trail;
    std::uint64_t line = 1;
    std::optional<JsonSplitter> splitter;
    bool anyRecord = false;
  };

  RecordChunk(RecordFile& file, Pool<TextBuffer>::Loan buffer, Start start)
      : file_(file),
        page_(*file.ledger, warnings),
        buffer_(std::move(buffer)),
        start_(std::move(start)),
        cursor_(buffer_->text(), start_.line, start_.splitter),
        hasRecord_(cursor_.advance()) {}

  bool hasRecord() const { return hasRecord_; }

  std::size_t read(void* tuples, std::size_t capacity) override {
    if (hasRecord_ && !parser_) parser_ = file_.parsers.take();
    const std::size_t count = page_.finishOnFailure([&] { return readRecords(tuples, capacity); });
    if (!hasRecord_) {
      parser_.reset();
      page_.finish();
    }
    return count;
  }

  // The position is before the record's line end, which a file's last record may lack.
  std::string positionAfter(std::size_t records) const override {
    const std::string_view text = buffer_->text();
    RecordCursor cursor(text, start_.line, start_.splitter);
    for (std::size_t i = 0; i < records; ++i) {
      if (!cursor.advance())
        throw UsageError("positionAfter was asked about more records than the chunk has");
    }
    const std::string_view last = cursor.record();
    TextTrail trail = start_.trail;
    trail.add(text.substr(0, last.data() - text.data() + last.size()));
    TextPosition position = file_.positionAt(trail, cursor.line() + std::ranges::count(last, '\n'),
                                             cursor.splitter(), start_.anyRecord || records > 0);
    position.columns = page_.saveBefore(records);
    return position.save();
  }

 private:
  // A bad record that follows tuples is left where it is, for the next call to meet again.
  std::size_t readRecords(void* tuples, std::size_t capacity) {
    const RecordRules& rules = file_.rules;
    std::size_t count = 0;
    for (; hasRecord_ && count < capacity; hasRecord_ = cursor_.advance(), ++passed_) {
      const std::string_view record = cursor_.record();
      if (record.size() > rules.recordBytesMax) {
        if (count > 0) break;
        throw errorAt(file_.name, cursor_.line(),
                      recordTooLong(rules.recordBytesMax, !start_.splitter));
      }
      page_.moveTo(passed_, cursor_.line());
      const std::optional<RecordFault> fault = parser_->parse(
          record, cursor_.line(), static_cast<char*>(tuples) + count * rules.tupleBytes, &page_);
      if (fault && count > 0) break;
      fault ? skip(record, *fault) : void(++count);
    }
    return count;
  }

  void skip(std::string_view record, const RecordFault& fault) {
    if (fault.problem.ambiguous || file_.rules.badRows == BadRows::Fail) {
      throw errorAt(file_.name, cursor_.line(), file_.describe(fault, record));
    }
    badRows.push_back({file_.name, cursor_.line(), fault.path, fault.text.value_or(""),
                       fault.problem.reason, std::string(record)});
  }

  RecordFile& file_;
  LedgerPage page_;
  Pool<TextBuffer>::Loan buffer_;
  /// Held only while the chunk is being read, so that waiting chunks need none.
  Pool<RecordParser>::Loan parser_{nullptr, {}};
  Start start_;
  RecordCursor cursor_;
  bool hasRecord_;
  std::size_t passed_ = 0;
};

class RecordReader final : public ChunkReader {
 public:
  RecordReader(std::unique_ptr<ByteSource> source, RecordRules rules)
      : file_{source->name(), std::move(rules)},
        input_(std::move(source), file_.rules.encoding),
        cutter_(input_, file_.rules.recordBytesMax, file_.rules.jsonRows) {}

  std::unique_ptr<Chunk> next() override {
    if (finished_) return nullptr;
    if (!file_.ledger) survey(std::nullopt);
    RecordChunk::Start start{input_.trail(), cutter_.line(), cutter_.splitter(), anyRecord_};
    Pool<TextBuffer>::Loan buffer = file_.buffers.take();
    if (!cutter_.cut(*buffer)) return nullptr;
    buffer->room(recordPaddingBytes);
    start.trail.findings = input_.findings();
    auto chunk = std::make_unique<RecordChunk>(file_, std::move(buffer), std::move(start));
    anyRecord_ |= chunk->hasRecord();
    input_.passWarningTo(chunk->warnings);
    return chunk;
  }

  bool resume(const std::string& position) override {
    const std::optional<TextPosition> saved = input_.expect(position, file_.format());
    if (input_.unchangedAndFinished()) {
      finished_ = position;
    } else if (saved) {
      survey(saved);
      cutter_.forward(*saved);
      anyRecord_ = !saved->beforeFirstRecord;
    }
    return true;
  }

  void preferSmallChunks() override { cutter_.limitChunks(smallChunkBytes); }

  std::string position() const override {
    if (finished_) return *finished_;
    TextPosition end =
        file_.positionAt(input_.trail(), cutter_.line(), cutter_.splitter(), anyRecord_);
    end.finished = cutter_.spent();
    if (file_.ledger) end.columns = file_.ledger->save(*file_.ledger->latest());
    return end.save();
  }

  std::string version() override { return input_.version(); }

  std::vector<std::string> lastWarnings() const override {
    if (!surveyor_ || !anyRecord_) return {};
    return surveyor_->lastWarnings(*file_.ledger->latest());
  }

 private:
  void survey(const std::optional<TextPosition>& saved) {
    cutter_.findLayout(saved);
    surveyor_ = file_.rules.makeParser();
    std::vector<std::string> names = surveyor_->columns();
    ColumnStates states(names.size());
    RecordCursor cursor = cutter_.peek(surveyBytes);
    const char* const start = cursor.record().data();
    for (bool goesOn = true; goesOn && cursor.advance();) {
      const std::string_view record = cursor.record();
      if (record.data() >= start + surveyBytes || record.size() > file_.rules.recordBytesMax) break;
      goesOn = surveyor_->survey(record, states) && !input_.live();
    }
    file_.ledger =
        std::make_unique<Ledger>(file_.name, std::move(names), std::move(states),
                                 saved ? saved->columns : SavedColumns(), file_.rules.decimalMark);
  }

  RecordFile file_;
  TextInput input_;
  RecordCutter cutter_;
  std::unique_ptr<RecordParser> surveyor_;
  bool anyRecord_ = false;
  /// The position, if it is the end of a file that need not be read at all.
  std::optional<std::string> finished_;
};

}  // namespace

void RecordRules::check() const {
  // simdjson indexes a record with 32 bits.
  if (recordBytesMax == 0 || recordBytesMax > std::size_t{1} << 30) {
    throw UsageError("the option recordBytesMax must be from 1 byte to 1 GiB");
  }
  checkEncoding(encoding);
  makeParser();
}

std::unique_ptr<ChunkReader> readRecords(std::unique_ptr<ByteSource> source, RecordRules rules) {
  return std::make_unique<RecordReader>(std::move(source), std::move(rules));
}

}  // namespace weir::detail
