#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "weir/io/compression.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/schema.h"
#include "weir/runtime/operator.h"

namespace weir {

/// When a rolling file ends: at whichever comes first. A limit of 0 is none.
struct Rolling {
  std::uint64_t rows = 0;
  /// With the row that brings it to this size, header included, before compression.
  std::uint64_t bytes = 0;
  /// At each window marker that follows a row.
  bool atWindowMarker = false;
};

/// A file, or a series of files, to write any tuples to.
struct OutputFile {
  /// "-" is standard output.
  std::string path;
  /// Only `csv` and `jsonLines` set it.
  std::function<std::unique_ptr<RecordWriter>(const Schema&)> format;
  /// The format and its options, in words. A job does not resume if this has changed.
  std::string formatName;
  /// If empty, there is one file.
  std::optional<Rolling> roll;
  /// If empty, a path that ends in ".gz", ".bz2", ".zst" or the like is compressed.
  std::optional<Compression> compression;
  /// A job resumes even with other columns.
  bool mayChangeColumns = false;

  /// A series instead of one file. `{}` in the file's name stands for 000000, 000001 and so on.
  OutputFile rolling(Rolling when) const {
    return {path, format, formatName, when, compression, mayChangeColumns};
  }
};

namespace detail {

class JobOutputs;

/// The workings of a sink whose bytes a host may write for it.
class FileEnd : public StateHandler {
 public:
  struct Plain {
    std::string path;
    std::unique_ptr<RecordWriter> writer;
  };

  /// Empty unless it only appends its records to one uncompressed file.
  virtual std::optional<Plain> plain() const = 0;
};

/// The untyped workings of a `FileSink`.
class FileOutput final : public FileEnd {
 public:
  /// `region` is first asked when there is something to write, save or restore.
  FileOutput(const OutputFile& file, const Schema& schema,
             std::function<ConsistentRegionContext*()> region);
  ~FileOutput() override;

  static OperatorModel model(const OutputFile& file, const TupleType* type = nullptr);

  /// Throws `IoError` if the path cannot be written.
  void checkFiles() const;
  /// When the operator is ready. Throws `IoError` if another job is writing the output.
  void start(const OperatorContext& op);
  void start(JobOutputs& outputs, bool continues);
  void write(const void* tuples, std::size_t count);
  void process(Punctuation punctuation);
  void close();
  std::string caveat() const;
  bool canRollBack() const;
  /// In a region: whether the current file has a row, published or not.
  bool hasBegun() const;
  std::optional<Plain> plain() const override;

  std::string describeState() const override;
  bool prepareForNonBlockingCheckpoint(std::int64_t cut) override;
  void checkpoint(Checkpoint& checkpoint) override;
  void regionCheckpointed(std::int64_t cut) override;
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override;

 private:
  struct Parts;
  /// True if it stages, and false if it writes directly.
  bool inRegion();
  void passOn();

  std::unique_ptr<Parts> parts_;
};

}  // namespace detail

/// Outside a consistent region it writes each batch as it comes. In one, it writes rows only once
/// the cut after them is durable. A job of finite input with no state directory replaces an earlier
/// file only if it succeeds. Any other does so when there is a row or the stream has ended.
template <class T>
class FileSink final : public Operator<Inputs<Batch<T>>, Outputs<>> {
 public:
  /// Throws `UsageError` for a bad option. `type` is as in `InputModel`.
  explicit FileSink(const OutputFile& file, const Schema& schema = schemaOf<T>(),
                    const detail::TupleType* type = nullptr)
      : FileSink::Operator(detail::FileOutput::model(file, type)),
        output_(file, schema, [this] { return this->consistentRegion(); }) {
    this->declareState(output_);
  }

  void checkFiles() override { output_.checkFiles(); }
  detail::Connector connector() override { return {.fileSink = &output_}; }
  void allPortsReady() override { output_.start(this->operatorContext()); }
  void process(const Batch<T>& batch, std::size_t) override {
    output_.write(batch.tuples.data(), batch.size());
  }
  void process(Punctuation punctuation, std::size_t) override { output_.process(punctuation); }
  void close() override { output_.close(); }
  std::string caveat() const override { return output_.caveat(); }
  bool canRollBack() const override { return output_.canRollBack(); }

 private:
  detail::FileOutput output_;
};

}  // namespace weir
