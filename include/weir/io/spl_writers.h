#pragma once

// Operators that write SPL's record formats: to files, and to a stream.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "weir/io/compression.h"
#include "weir/io/detail/string_tuples.h"
#include "weir/io/file_sink.h"
#include "weir/io/schema.h"
#include "weir/io/spl_format.h"
#include "weir/runtime/operator.h"

namespace weir {

/// When a file ends, other than with the stream. The next tuple starts another.
enum class CloseMode {
  Never,
  Punct,    ///< At a window marker.
  Count,    ///< With `limit` tuples.
  Size,     ///< With the tuple that brings it to `limit` bytes, before compression.
  Time,     ///< `timePerFile` after it was opened.
  Dynamic,  ///< When a tuple has another path than the one before.
};

/// Where an `SplFileSink` writes, and how.
struct SplFileOutput {
  /// In it, {id} stands for the file's number from 0, and {localtime:FORMAT} and {gmtime:FORMAT}
  /// for the time as `strftime` prints it. "-" is standard output.
  std::string path;
  SplWriteOptions write;
  /// Where relative paths start. If empty, in the current directory.
  std::string directory;
  /// With `None`, a file's name decides, unless the format is `Block`.
  Compression compression = Compression::None;
  /// As `iconv` names it. If empty, the bytes stay as they are.
  std::string encoding;
  /// Keeps what a file already holds.
  bool append = false;
  CloseMode closeMode = CloseMode::Never;
  /// For `CloseMode::Count` and `Size`. More than 0.
  std::uint64_t limit = 0;
  /// For `CloseMode::Time`. More than 0.
  std::chrono::duration<double> timePerFile{};
  /// Where a file goes once it has ended.
  std::string moveToDirectory;
  /// Outside a consistent region: warns of a failed write, and goes on.
  bool ignoreWriteErrors = false;
};

namespace detail {

/// The typed end of a `FileWriting`.
class FileNames {
 public:
  virtual std::string pathFor(const void* tuple) = 0;
  virtual void submitClosed(const std::string& path) = 0;

 protected:
  ~FileNames() = default;
};

/// The untyped workings of an `SplFileSink`.
class FileWriting : public FileEnd {
 public:
  virtual void checkFiles() = 0;
  virtual void start() = 0;
  virtual void write(const void* tuples, std::size_t count) = 0;
  virtual void process(Punctuation punctuation) = 0;
  virtual void onTimer() = 0;
  virtual void close() = 0;
  virtual std::string caveat() const = 0;
  virtual bool canRollBack() const = 0;
};

OperatorModel fileWritingModel(const SplFileOutput& output, std::size_t outputs);

/// With no path in `output`, it asks `names`.
std::unique_ptr<FileWriting> writeFiles(OperatorContext& op, FileNames& names, const Schema& schema,
                                        const SplFileOutput& output);

/// The untyped workings of a `Format`. A result is valid until the next call.
class Formatting {
 public:
  virtual ~Formatting() = default;
  virtual void start() = 0;
  virtual const std::string& format(const void* tuple) = 0;
  virtual const std::string& format(Punctuation punctuation) = 0;
};

OperatorModel formattingModel();
std::unique_ptr<Formatting> formatRecords(OperatorContext& op, const Schema& schema,
                                          const SplWriteOptions& options);

}  // namespace detail

/// Writes each batch as it comes. An earlier file is replaced as by `FileSink`, and one that this
/// job has written is appended to. Outside a consistent region several sinks may share a file.
///
/// In a region, one plain file is written exactly once, as by `FileSink`. With the other options,
/// rows are written at once and a reset cuts the file back to its last checkpoint.
///
/// `Closed`, if given, is a string or a struct of one. An output then carries the path of each file
/// that has ended.
template <class T, class... Closed>
class SplFileSink final : public Operator<Inputs<Batch<T>>, Outputs<Closed...>>,
                          private detail::FileNames {
  static_assert(sizeof...(Closed) <= 1, "there is one port for the paths of closed files");

 public:
  /// If `output` has no path, `pathOf` gives one for each tuple that may start a file. That needs a
  /// `closeMode`.
  explicit SplFileSink(const SplFileOutput& output,
                       std::function<std::string(const T&)> pathOf = {})
      : SplFileSink::Operator(detail::fileWritingModel(output, sizeof...(Closed))),
        pathOf_(std::move(pathOf)) {
    if (output.path.empty() && !pathOf_) throw UsageError("the file's name is empty");
    writing_ = detail::writeFiles(this->operatorContext(), *this, schemaOf<T>(), output);
    this->declareState(*writing_);
  }

  void checkFiles() override { writing_->checkFiles(); }
  detail::Connector connector() override { return {.fileSink = writing_.get()}; }
  void allPortsReady() override { writing_->start(); }
  void process(const Batch<T>& batch, std::size_t) override {
    writing_->write(batch.tuples.data(), batch.size());
  }
  void process(Punctuation punctuation, std::size_t) override { writing_->process(punctuation); }
  void onTimer(Timestamp) override { writing_->onTimer(); }
  void close() override { writing_->close(); }
  std::string caveat() const override { return writing_->caveat(); }
  bool canRollBack() const override { return writing_->canRollBack(); }

 private:
  std::string pathFor(const void* tuple) override { return pathOf_(*static_cast<const T*>(tuple)); }
  void submitClosed([[maybe_unused]] const std::string& path) override {
    (this->submit(detail::StringMember<Closed>("a closed file's path").holding(path)), ...);
  }

  std::function<std::string(const T&)> pathOf_;
  std::unique_ptr<detail::FileWriting> writing_;
};

/// Turns each tuple into one that carries its record. It forwards window markers, unless markers
/// are records too.
template <class In, class Out>
class Format final : public Operator<Inputs<In>, Outputs<Out>> {
 public:
  /// Makes the output from the input and its record. A marker's input is `In{}`.
  using Assign = std::function<void(Out& out, const In& in, const std::string& record)>;

  /// Without `assign`, `Out` is a string or has one such member.
  explicit Format(const SplWriteOptions& options, Assign assign = {})
      : Format::Operator(detail::formattingModel()),
        assign_(std::move(assign)),
        formatting_(detail::formatRecords(this->operatorContext(), schemaOf<In>(), options)) {
    if (!assign_) member_.emplace("without a function that makes it, the output");
  }

  void allPortsReady() override { formatting_->start(); }
  void process(const In& tuple, std::size_t) override { send(tuple, formatting_->format(&tuple)); }

  void process(Punctuation punctuation, std::size_t) override {
    const std::string& record = formatting_->format(punctuation);
    record.empty() ? this->forwardWindowPunctuation(punctuation) : send(In{}, record);
  }

 private:
  void send(const In& tuple, const std::string& record) {
    if (member_) return this->submit(member_->holding(record));
    Out out{};
    assign_(out, tuple, record);
    this->submit(std::move(out));
  }

  Assign assign_;
  std::optional<detail::StringMember<Out>> member_;
  std::unique_ptr<detail::Formatting> formatting_;
};

}  // namespace weir
