#include "io/sink/direct_output.h"

#include <utility>

#include "io/transport/compress.h"
#include "io/transport/written_file.h"

namespace weir::detail {
namespace {

/// A file of a series, which appears when it is closed, if all of it was written.
class WholeFile final : public ByteSink {
 public:
  WholeFile(const FileSeries& series, std::uint64_t number)
      : series_(series), number_(number), file_(files_.create(series.hidden(number), {})) {}

  void write(std::string_view bytes) override {
    attempted_ += bytes.size();
    file_->write(written_, bytes);
    written_ += bytes.size();
  }

  void close() override {
    if (written_ != attempted_) {
      files_.remove(series_.hidden(number_));
      throw IoError("cannot complete " + series_.path(number_) + ": a write to it failed");
    }
    file_->sync();
    series_.reveal(files_, number_);
  }

 private:
  FileSystem& files_ = systemFileSystem();
  const FileSeries& series_;
  std::uint64_t number_;
  std::unique_ptr<File> file_;
  std::uint64_t attempted_ = 0, written_ = 0;
};

}  // namespace

DirectOutput::DirectOutput(std::string path, std::optional<FileSeries> series,
                           Compression compression)
    : path_(std::move(path)), series_(std::move(series)), compression_(compression) {}

void DirectOutput::write(const Staged& staged) {
  // Even an empty series must not leave another run's files to pass for its own.
  if (series_ && opened_ == 0) series_->expectNone(systemFileSystem());
  for (const FilePiece& piece : staged.pieces) {
    if (!sink_) sink_ = open();
    sink_->write(piece.bytes);
    if (piece.endsFile) close();
  }
}

void DirectOutput::close() {
  if (const std::unique_ptr<ByteSink> sink = std::move(sink_)) sink->close();
}

std::unique_ptr<ByteSink> DirectOutput::open() {
  if (!series_) return openOutput(path_, Opening::Empty, compression_);
  return compress(compression_, std::make_unique<WholeFile>(*series_, opened_++));
}

}  // namespace weir::detail
