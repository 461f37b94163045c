#include "weir/io/file_sink.h"
#include "weir/io/files.h"

namespace weir::detail {

FileOutput::FileOutput(std::string path, std::unique_ptr<RecordWriter> writer)
    : path_(std::move(path)), writer_(std::move(writer)) {
  checkWritable(path_);
}

OperatorModel FileOutput::model(const std::string& path) {
  return {.files = {{path, fileIdentity(path), true}}};
}

void FileOutput::write(const void* tuples, std::size_t count) {
  bytes_.clear();
  if (!sink_) {
    sink_ = createFile(path_);
    writer_->appendHeader(bytes_);
  }
  writer_->append(tuples, count, bytes_);
  sink_->write(bytes_);
}

void FileOutput::close(bool evenIfEmpty) {
  if (std::exchange(closed_, true)) return;
  if (!sink_ && evenIfEmpty) write(nullptr, 0);
  if (sink_) sink_->close();
}

}  // namespace weir::detail
