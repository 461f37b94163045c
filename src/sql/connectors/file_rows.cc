#include "sql/connectors/file_rows.h"

#include <memory>

#include "io/identity/log_parts.h"
#include "sql/connectors/reader_options.h"

namespace weir::sql {
namespace {

template <class Read>
auto readingInSql(const Read& read, bool isOfRows = false) {
  try {
    return read();
  } catch (const detail::MoreMayCome&) {
    throw;
  } catch (const DataError& error) {
    const std::string message = inWordsOfSql(error.what());
    // A reader names the option that helps, if there is a better one.
    const bool needsAdvice = isOfRows && message.find(" '") == std::string::npos;
    throw DataError(message +
                    (needsAdvice ? ". The option 'bad-rows' = 'skip' passes over bad rows" : ""));
  }
}

class FileRowsChunk final : public Chunk {
 public:
  FileRowsChunk(std::unique_ptr<Chunk> inner, const RowLayout& rows, const FileCells& cells)
      : inner_(std::move(inner)), rows_(rows), cells_(cells) {
    takeNotes();
  }

  std::size_t read(void* rows, std::size_t capacity) override {
    const std::size_t count = readingInSql([&] { return inner_->read(rows, capacity); }, true);
    takeNotes();
    for (const auto& [cell, value] : cells_) {
      for (std::size_t i = 0; i < count; ++i) rows_.rowAt(rows, i)[cell] = value;
    }
    return count;
  }

  std::string positionAfter(std::size_t records) const override {
    return inner_->positionAfter(records);
  }

 private:
  void takeNotes() {
    for (BadRow& row : std::exchange(inner_->badRows, {})) {
      row.reason = inWordsOfSql(std::move(row.reason));
      badRows.push_back(std::move(row));
    }
    for (std::string& warning : std::exchange(inner_->warnings, {}))
      warnings.push_back(inWordsOfSql(std::move(warning)));
  }

  std::unique_ptr<Chunk> inner_;
  const RowLayout& rows_;
  const FileCells& cells_;
};

class FileRowsReader final : public ChunkReader {
 public:
  FileRowsReader(std::unique_ptr<ChunkReader> inner, const RowLayout& rows, FileCells cells)
      : inner_(std::move(inner)), rows_(rows), cells_(std::move(cells)) {}

  std::unique_ptr<Chunk> next() override {
    std::unique_ptr<Chunk> chunk = readingInSql([&] { return inner_->next(); });
    return chunk ? std::make_unique<FileRowsChunk>(std::move(chunk), rows_, cells_) : nullptr;
  }

  bool resume(const std::string& position) override { return inner_->resume(position); }
  void preferSmallChunks() override { inner_->preferSmallChunks(); }
  std::string position() const override { return inner_->position(); }
  std::string version() override { return inner_->version(); }
  std::vector<std::string> lastWarnings() const override { return inner_->lastWarnings(); }

 private:
  std::unique_ptr<ChunkReader> inner_;
  const RowLayout& rows_;
  FileCells cells_;
};

}  // namespace

ReadFormat withFileCells(ReadFormat format, const RowLayout& rows,
                         std::function<FileCells(const std::string& path)> cellsFor) {
  return [format = std::move(format), &rows, cellsFor = std::move(cellsFor)](
             std::unique_ptr<ByteSource> source, bool needsHeader) {
    FileCells cells = cellsFor(source->name());
    return std::make_unique<FileRowsReader>(format(std::move(source), needsHeader), rows,
                                            std::move(cells));
  };
}

}  // namespace weir::sql
