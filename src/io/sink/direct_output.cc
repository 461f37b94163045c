#include "io/sink/direct_output.h"

#include <utility>

#include "io/transport/compress.h"
#include "io/transport/paths.h"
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

DirectOutput::DirectOutput(JobOutputs& outputs, bool continues, std::string path,
                           std::optional<FileSeries> series, Compression compression)
    : outputs_(outputs),
      continues_(continues),
      path_(std::move(path)),
      series_(std::move(series)),
      compression_(compression) {}

bool DirectOutput::hasBegun() const {
  return continues_ && !series_ && !isStream(path_) && systemFileSystem().status(path_).size > 0;
}

void DirectOutput::write(const Staged& staged) {
  if (series_ && !number_) startSeries();
  for (const FilePiece& piece : staged.pieces) {
    if (!sink_) sink_ = open();
    sink_->write(piece.bytes);
    if (piece.endsFile) close();
  }
  // A compressed stream that a crash has left unfinished would hide all that is appended to it.
  if (compression_ != Compression::None && outputs_.mayBeContinued() && !series_ &&
      !isStream(path_))
    close();
}

void DirectOutput::close() {
  if (const std::unique_ptr<ByteSink> sink = std::move(sink_)) sink->close();
}

void DirectOutput::startSeries() {
  FileSystem& files = systemFileSystem();
  // Even an empty series must not leave another run's files to pass for its own.
  if (!continues_) series_->expectNone(files);
  FileSeries::Present present = series_->find(files);
  for (const std::uint64_t unfinished : present.hidden) series_->reveal(files, unfinished);
  present.visible.merge(present.hidden);
  number_ = present.visible.empty() ? 0 : *present.visible.rbegin() + 1;
}

std::unique_ptr<ByteSink> DirectOutput::open() {
  if (series_) return compress(compression_, std::make_unique<WholeFile>(*series_, (*number_)++));
  const std::string place =
      continues_ ? path_ : outputs_.start(path_, JobOutputs::Visible::AtSuccess).path;
  return openOutput(place, Opening::Keep, compression_, path_);
}

}  // namespace weir::detail
