#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "weir/io/bytes.h"
#include "weir/runtime/operator.h"

namespace weir {
namespace detail {

/// The untyped workings of a `FileSink`.
class FileOutput {
 public:
  FileOutput(std::string path, std::unique_ptr<RecordWriter> writer);

  static OperatorModel model(const std::string& path);
  void write(const void* tuples, std::size_t count);
  /// Completes the file. Unless `evenIfEmpty`, one that has had no tuple is left untouched.
  void close(bool evenIfEmpty);

 private:
  std::string path_;
  std::unique_ptr<RecordWriter> writer_;
  std::unique_ptr<ByteSink> sink_;
  std::string bytes_;
  bool closed_ = false;
};

}  // namespace detail

/// Writes each batch as it comes. The file is replaced only at the first tuple or the final marker,
/// so a job that fails before it has a result leaves an earlier file as it was.
template <class T>
class FileSink final : public Operator<Inputs<Batch<T>>, Outputs<>> {
 public:
  FileSink(const std::string& path, std::unique_ptr<RecordWriter> writer)
      : FileSink::Operator(detail::FileOutput::model(path)), output_(path, std::move(writer)) {}

  void process(const Batch<T>& batch, std::size_t) override {
    output_.write(batch.tuples.data(), batch.size());
  }
  void process(Punctuation punctuation, std::size_t) override {
    if (punctuation == Punctuation::FinalMarker) output_.close(true);
  }
  void close() override { output_.close(false); }

 private:
  detail::FileOutput output_;
};

}  // namespace weir
