#pragma once

// Operators that read SPL's record formats: from a file, from files that a stream names, and from a
// stream of bytes.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "weir/io/compression.h"
#include "weir/io/detail/string_tuples.h"
#include "weir/io/schema.h"
#include "weir/io/spl_format.h"
#include "weir/runtime/operator.h"

namespace weir {

/// What an `SplFileSource` or `SplFileReader` reads, and how.
struct SplFileInput {
  /// "-" is standard input. An `SplFileReader` has none.
  std::string path;
  SplReadOptions read;
  /// Where relative paths start. If empty, in the current directory.
  std::string directory;
  /// If empty, a text format finds gzip, bzip2 and zstd by itself.
  std::optional<Compression> compression;
  /// As `iconv` names it. If empty, the bytes stay as they are.
  std::string encoding;
  /// Before the first file is opened.
  std::chrono::duration<double> initDelay{};
  /// Waits at the end of the file for more, and follows it through rotation and truncation.
  bool hot = false;
  /// Warns of a file that cannot be opened, and goes on.
  bool ignoreOpenErrors = false;
  /// What becomes of a file once it has been read. Neither is allowed in a consistent region.
  bool deleteFile = false;
  std::string moveToDirectory;
};

/// Where a tuple came from.
struct RecordPlace {
  /// As it was given. Empty for `Parse`.
  const std::string& file;
  /// From 1 in each file. A row that is skipped has a number too.
  std::int64_t number;
};

/// Sets the members that records do not hold.
template <class T>
using CompleteTuple = std::function<void(T&, const RecordPlace&)>;

namespace detail {

/// The typed end of a `Reading`.
class RecordTarget {
 public:
  /// Of the tuple that the records are decoded into.
  virtual void submitTuple(const RecordPlace& origin) = 0;
  virtual void submitStatus(const std::string& path, std::int32_t error) = 0;

 protected:
  ~RecordTarget() = default;
};

/// The untyped workings of the three operators.
class Reading : public StateHandler {
 public:
  struct Ports {
    OperatorContext& op;
    RecordTarget& target;
    const Schema& schema;
    void* tuple;
    /// Valid only while the `Reading` is made.
    const void* defaults;
  };

  virtual void start() {}
  /// A file's name, or bytes to parse.
  virtual void add(std::string_view input) = 0;
  virtual void endInput() = 0;
  /// As `OperatorBase::produce`.
  virtual bool produce() = 0;
  virtual std::string caveat() const { return {}; }
  virtual std::string unreadInput() { return {}; }
};

/// With no path, of an `SplFileReader`.
OperatorModel fileReadingModel(const SplFileInput* input, std::size_t outputs);
std::unique_ptr<Reading> readFiles(const Reading::Ports& ports, const SplFileInput& input);

OperatorModel parsingModel();
std::unique_ptr<Reading> parseBytes(const Reading::Ports& ports, const SplReadOptions& options);

/// Sets the string and the 32-bit integer of `status`. Throws `UsageError` if it lacks one.
void storeStatus(const Schema& schema, void* status, const std::string& path, std::int32_t error);

template <class In, class T, class... Status>
class ReadingOperator : public Operator<In, Outputs<T, Status...>>, private RecordTarget {
  static_assert(sizeof...(Status) <= 1, "there is one port for the status of files");

 public:
  void allPortsReady() override { reading_->start(); }
  bool produce() override { return reading_->produce(); }
  void onTimer(Timestamp) override {
    if (produce()) this->produceAgain();
  }
  std::string caveat() const override { return reading_->caveat(); }
  std::string unreadInput() override { return reading_->unreadInput(); }

  using ReadingOperator::Operator::process;
  void process(Punctuation punctuation, std::size_t) override {
    if (punctuation == Punctuation::FinalMarker) reading_->endInput();
  }

 protected:
  template <class Options>
  ReadingOperator(OperatorModel model,
                  std::unique_ptr<Reading> (*make)(const Reading::Ports&, const Options&),
                  const Options& options, CompleteTuple<T> complete, const T& defaults)
      : ReadingOperator::Operator(std::move(model)),
        complete_(std::move(complete)),
        reading_(
            make({this->operatorContext(), *this, schemaOf<T>(), &tuple_, &defaults}, options)) {
    this->declareState(*reading_);
  }

  Reading& reading() { return *reading_; }

 private:
  void submitTuple(const RecordPlace& origin) override {
    if (complete_) complete_(tuple_, origin);
    this->submit(std::move(tuple_));
  }

  void submitStatus([[maybe_unused]] const std::string& path,
                    [[maybe_unused]] std::int32_t error) override {
    if constexpr (sizeof...(Status) > 0) {
      typename ReadingOperator::template OutputTuple<1> status{};
      storeStatus(schemaOf<decltype(status)>(), &status, path, error);
      this->template submit<1>(std::move(status));
    }
  }

  T tuple_{};
  CompleteTuple<T> complete_;
  std::unique_ptr<Reading> reading_;
};

}  // namespace detail

/// Reads one file, and follows it with a window marker. It opens the file when the job runs, after
/// any delay. An empty field of `Csv` takes its value from `defaults`. Its state is a place in the
/// file, and as the start of an operator-driven region it cuts at the end.
///
/// `Status`, if given, is a struct of a string and a `std::int32_t`. A second port then reports
/// each file's path with 0, or with the `errno` that kept it from being opened.
template <class T, class... Status>
class SplFileSource final : public detail::ReadingOperator<Inputs<>, T, Status...> {
 public:
  explicit SplFileSource(const SplFileInput& input, CompleteTuple<T> complete = {},
                         const T& defaults = T{})
      : SplFileSource::ReadingOperator(detail::fileReadingModel(&input, 1 + sizeof...(Status)),
                                       detail::readFiles, input, std::move(complete), defaults) {}
};

/// Likewise for each file that its input names, in turn. `Name` is a string, or a struct of one.
template <class Name, class T, class... Status>
class SplFileReader final : public detail::ReadingOperator<Inputs<Name>, T, Status...> {
 public:
  explicit SplFileReader(const SplFileInput& input, CompleteTuple<T> complete = {},
                         const T& defaults = T{})
      : SplFileReader::ReadingOperator(detail::fileReadingModel(nullptr, 1 + sizeof...(Status)),
                                       detail::readFiles, input, std::move(complete), defaults) {}

  using SplFileReader::ReadingOperator::process;
  void process(const Name& name, std::size_t) override { this->reading().add(name_.in(name)); }

 private:
  detail::StringMember<Name> name_{"a file's name"};
};

/// Reads records from the bytes of its input, wherever the tuples divide them. A window marker
/// precedes the final one. Its state is the unfinished record.
template <class In, class T>
class Parse final : public detail::ReadingOperator<Inputs<In>, T> {
 public:
  explicit Parse(const SplReadOptions& options, BytesOf<In> bytes = {},
                 CompleteTuple<T> complete = {}, const T& defaults = T{})
      : Parse::ReadingOperator(detail::parsingModel(), detail::parseBytes, options,
                               std::move(complete), defaults),
        bytes_(std::move(bytes)) {}

  using Parse::ReadingOperator::process;
  void process(const In& tuple, std::size_t) override { this->reading().add(bytes_.in(tuple)); }

 private:
  detail::InputBytes<In> bytes_;
};

}  // namespace weir
