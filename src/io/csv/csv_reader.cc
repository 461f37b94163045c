#include "weir/io/csv_reader.h"

#include <algorithm>
#include <utility>

#include "io/csv/chunk_size.h"
#include "io/csv/csv_chunk.h"
#include "io/csv/cutter.h"
#include "io/csv/plan.h"
#include "io/text/ascii.h"
#include "io/text/decode.h"
#include "weir/core/error.h"

namespace weir {
namespace csv_text {
namespace {

bool isPunctuation(char c) {
  return static_cast<unsigned char>(c) < 0x80 && !isLineEnd(c) && !isDigit(c) && !isLetter(c);
}

void checkDialect(const CsvReadOptions& options) {
  if (options.separator && !isPunctuation(*options.separator)) {
    throw UsageError("the option separator must be ASCII, and not a letter, digit or line end");
  }
  if (options.quote && (!isPunctuation(*options.quote) || isBlank(*options.quote) ||
                        options.quote == options.separator)) {
    throw UsageError("the option quote must be ASCII punctuation other than the separator");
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
            const CsvReadOptions& options)
      : options_(options),
        members_(membersOf(schema, options.columns)),
        cutter_(decodeText(std::move(source), options.encoding), options.recordBytesMax,
                chunkBytes) {}

  std::unique_ptr<Chunk> next() override {
    if (!plan_) {
      std::optional<Layout> layout = readLayout(cutter_, members_, options_);
      if (!layout) return nullptr;
      plan_.emplace(Plan{cutter_.name(), options_, members_, std::move(*layout)});
    }
    const Position start = cutter_.position();
    Pool<ChunkMemory>::Loan memory = pool_.take();
    if (!cutter_.cut(plan_->layout.dialect, memory->buffer)) return nullptr;
    return makeChunk(*plan_, start, std::move(memory));
  }

 private:
  CsvReadOptions options_;
  Members members_;
  Cutter cutter_;
  std::optional<Plan> plan_;
  Pool<ChunkMemory> pool_{[] { return std::make_unique<ChunkMemory>(); },
                          [](const ChunkMemory& memory) { return memory.buffer.worthKeeping(); }};
};

}  // namespace

std::unique_ptr<ChunkReader> readCsvInChunksOf(std::size_t chunkBytes,
                                               std::unique_ptr<ByteSource> source,
                                               const Schema& schema,
                                               const CsvReadOptions& options) {
  checkCsvOptions(schema, options);
  return std::make_unique<CsvReader>(chunkBytes, std::move(source), schema, options);
}

}  // namespace csv_text

void checkCsvOptions(const Schema& schema, const CsvReadOptions& options) {
  csv_text::membersOf(schema, options.columns);
  csv_text::checkDialect(options);
  if (!options.header) csv_text::checkColumnNumbers(options.columns);
  // Offsets within a chunk have 32 bits.
  if (options.recordBytesMax == 0 || options.recordBytesMax > std::size_t{1} << 30) {
    throw UsageError("the option recordBytesMax must be from 1 byte to 1 GiB");
  }
  [[maybe_unused]] const TimeParser checked(options.time);
}

std::unique_ptr<ChunkReader> readCsv(std::unique_ptr<ByteSource> source, const Schema& schema,
                                     const CsvReadOptions& options) {
  // Large enough to make a hand-over cheap, small enough for the second-level cache.
  constexpr std::size_t chunkBytes = std::size_t{256} << 10;
  return csv_text::readCsvInChunksOf(chunkBytes, std::move(source), schema, options);
}

}  // namespace weir
