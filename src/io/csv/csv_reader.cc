#include "weir/io/detail/csv.h"

#include <algorithm>
#include <utility>

#include "io/csv/chunk_size.h"
#include "io/csv/csv_chunk.h"
#include "io/csv/cutter.h"
#include "io/csv/plan.h"
#include "io/text/ascii.h"
#include "io/text/problem.h"
#include "weir/core/error.h"

namespace weir {
namespace csv_text {
namespace {

bool isPunctuation(char c) {
  return static_cast<unsigned char>(c) < 0x80 && !isLineEnd(c) && !isDigit(c) && !isLetter(c);
}

void checkDialect(const CsvReadOptions& options) {
  const bool wholeLines = options.declared && options.separator == noSeparator;
  if (options.separator && !isPunctuation(*options.separator) && !wholeLines) {
    throw UsageError("the option separator must be ASCII, and not a letter, digit or line end");
  }
  if (options.quote && (!isPunctuation(*options.quote) || isBlank(*options.quote) ||
                        options.quote == options.separator)) {
    throw UsageError("the option quote must be ASCII punctuation other than the separator");
  }
  if (options.escape && (!isPunctuation(*options.escape) || isBlank(*options.escape) ||
                         options.escape == options.separator || options.escape == options.quote)) {
    throw UsageError(
        "the option escape must be ASCII punctuation other than the separator and the quote");
  }
}

void checkColumnNumbers(const ColumnMap& columns) {
  for (const auto& [member, names] : columns) {
    for (const std::string& name : names.names) {
      if (name.empty() || name.size() > 6 || name[0] == '0' ||
          !std::ranges::all_of(name, isDigit)) {
        throw UsageError("the option columns maps " + excerpt(member) + " to " + excerpt(name) +
                         R"(, but without a header the columns are "1", "2" and so on)");
      }
    }
  }
}

class CsvReader final : public ChunkReader {
 public:
  CsvReader(std::size_t chunkBytes, std::unique_ptr<ByteSource> source, const Schema& schema,
            const CsvReadOptions& options, bool needsHeader)
      : options_(options),
        needsHeader_(needsHeader),
        members_(membersOf(schema, options.columns, options.declared.has_value())),
        input_(std::move(source), options.encoding),
        cutter_(input_, options.recordBytesMax, chunkBytes) {}

  std::unique_ptr<Chunk> next() override {
    if (finished_ || (!plan_ && !makePlan(std::nullopt))) return nullptr;
    const Position start = cutter_.position();
    TextTrail trail = input_.trail();
    Pool<ChunkMemory>::Loan memory = pool_.take();
    if (!cutter_.cut(plan_->layout.dialect, memory->buffer)) return nullptr;
    trail.findings = input_.findings();
    std::unique_ptr<Chunk> chunk =
        makeChunk(*plan_, *ledger_, start, std::move(trail), std::move(memory));
    input_.passWarningTo(chunk->warnings);
    for (std::string& warning : std::exchange(warnings_, {}))
      chunk->warnings.push_back(std::move(warning));
    return chunk;
  }

  // The header is read again, since the job may want other columns of it now.
  bool resume(const std::string& position) override {
    const std::optional<TextPosition> saved = input_.expect(position, TextFormat::Csv);
    if (!saved) return true;
    if (input_.unchangedAndFinished()) {
      finished_ = position;
      return true;
    }
    try {
      makePlan(saved);
    } catch (const DataError&) {
      // If the file was replaced, that is the cause to name.
      if (!input_.passedExpected()) cutter_.forward(*saved);
      throw;
    }
    cutter_.forward(*saved);
    return true;
  }

  void preferSmallChunks() override { cutter_.limitChunks(smallChunkBytes); }

  std::string position() const override {
    if (!plan_) return finished_.value_or("");
    TextPosition end = positionOf(input_.trail(), cutter_.position(), plan_->layout);
    end.columns = ledger_->save(*ledger_->latest());
    end.finished = cutter_.spent();
    return end.save();
  }

  std::string version() override { return input_.version(); }

 private:
  bool makePlan(const std::optional<TextPosition>& saved) {
    std::optional<Layout> layout = readLayout(cutter_, members_, options_, saved);
    if (!layout && needsHeader_) throw emptyFileError(cutter_.name());
    if (!layout) return false;
    warnings_ = std::move(layout->warnings);
    ledger_ =
        std::make_unique<Ledger>(cutter_.name(), members_.names(), std::move(layout->states),
                                 saved ? saved->columns : SavedColumns(), options_.decimalMark);
    plan_.emplace(Plan{cutter_.name(), options_, members_, std::move(*layout)});
    return true;
  }

  CsvReadOptions options_;
  bool needsHeader_;
  Members members_;
  TextInput input_;
  Cutter cutter_;
  std::optional<Plan> plan_;
  std::unique_ptr<Ledger> ledger_;
  /// For the first chunk.
  std::vector<std::string> warnings_;
  /// The position, if it is the end of a file that need not be read at all.
  std::optional<std::string> finished_;
  Pool<ChunkMemory> pool_{[] { return std::make_unique<ChunkMemory>(); },
                          [](const ChunkMemory& memory) { return memory.buffer.worthKeeping(); }};
};

}  // namespace

std::unique_ptr<ChunkReader> readCsvInChunksOf(std::size_t chunkBytes,
                                               std::unique_ptr<ByteSource> source,
                                               const Schema& schema, const CsvReadOptions& options,
                                               bool needsHeader) {
  checkCsvOptions(schema, options);
  return std::make_unique<CsvReader>(chunkBytes, std::move(source), schema, options, needsHeader);
}

}  // namespace csv_text

void checkCsvOptions(const Schema& schema, const CsvReadOptions& options) {
  const csv_text::Members members =
      csv_text::membersOf(schema, options.columns, options.declared.has_value());
  csv_text::checkDialect(options);
  if (options.declared) {
    csv_text::fixedLayout(members, options);
  } else if (!options.header) {
    csv_text::checkColumnNumbers(options.columns);
  }
  // Offsets within a chunk have 32 bits.
  if (options.recordBytesMax == 0 || options.recordBytesMax > std::size_t{1} << 30) {
    throw UsageError("the option recordBytesMax must be from 1 byte to 1 GiB");
  }
  checkEncoding(options.encoding);
  [[maybe_unused]] const TimeParser checked(options.time);
}

std::unique_ptr<ChunkReader> readCsv(std::unique_ptr<ByteSource> source, const Schema& schema,
                                     const CsvReadOptions& options, bool needsHeader) {
  return csv_text::readCsvInChunksOf(usualChunkBytes, std::move(source), schema, options,
                                     needsHeader);
}

}  // namespace weir
