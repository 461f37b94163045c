// The workings of `SplFileSink`: where its files start and end, and which way the bytes take.

#include <optional>
#include <utility>

#include "io/spl/current_file.h"
#include "io/spl/name_pattern.h"
#include "io/spl/record_encoder.h"
#include "io/spl/record_layout.h"
#include "io/transport/paths.h"
#include "io/transport/transcoder.h"
#include "io/wait.h"
#include "weir/io/detail/files.h"
#include "weir/io/file_sink.h"

namespace weir::detail {
namespace {

/// For a `FileOutput` whose tuples are records already.
class Verbatim final : public RecordWriter {
 public:
  void appendHeader(std::string& /*bytes*/) override {}
  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i) bytes += static_cast<const std::string*>(tuples)[i];
  }
};

class EncodingWriter final : public RecordWriter {
 public:
  EncodingWriter(RecordEncoder encoder, std::size_t tupleBytes)
      : encoder_(std::move(encoder)), tupleBytes_(tupleBytes) {}

  void appendHeader(std::string& /*bytes*/) override {}
  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i)
      encoder_.append(static_cast<const char*>(tuples) + i * tupleBytes_, bytes);
  }

 private:
  RecordEncoder encoder_;
  std::size_t tupleBytes_;
};

/// Empty unless every file has the same path.
std::string fixedPath(const SplFileOutput& output) {
  return isNamePattern(output.path) ? "" : pathWithin(output.directory, output.path);
}

void checkOptions(const SplFileOutput& output) {
  const CloseMode mode = output.closeMode;
  if ((mode == CloseMode::Count || mode == CloseMode::Size) && output.limit == 0) {
    throw UsageError("the tuples or bytes for each file must be more than 0");
  }
  if (mode == CloseMode::Time && !(output.timePerFile.count() > 0)) {
    throw UsageError("the time for each file must be more than 0");
  }
  if (output.path.empty() && mode == CloseMode::Never) {
    throw UsageError(
        "a name that comes from the tuple needs a closeMode, or all tuples would go to the first "
        "one's file");
  }
  compressionFor(output, output.path);
  if (isBinary(output.write.records.format) && !output.encoding.empty()) {
    throw UsageError("a binary format has no encoding");
  }
  expandName(output.path, 0, {});
}

class Writing final : public FileWriting {
 public:
  Writing(OperatorContext& op, FileNames& names, const Schema& schema, const SplFileOutput& output)
      : owner_(op),
        names_(names),
        output_(output),
        tupleBytes_(schema.size),
        encoder_(schema, output.write),
        file_(owner_, output_) {
    checkOptions(output);
    restartEncoding();
    const std::string path = fixedPath(output);
    if (path.empty()) return;
    if (output.closeMode != CloseMode::Never || !output.moveToDirectory.empty() ||
        !op.model().outputs.empty() || (output.append && !isStream(path))) {
      return;
    }
    const auto format = [](const Schema&) { return std::make_unique<Verbatim>(); };
    exact_.emplace(OutputFile{path, format, encoder_.describe(), {}, compressionFor(output, path)},
                   schemaOf<std::string>(), [this] { return owner_.consistentRegion(); });
  }

  void checkFiles() override {
    const std::string path = fixedPath(output_);
    if (path.empty()) return;
    madeFolder_ = makeFolderOf(path);
    checkWritable(path);
  }

  void start() override {
    owner_.warn(madeFolder_);
    encoder_.setTime(owner_.now());
    inRegion_ = owner_.consistentRegion() != nullptr;
    staging() ? exact_->start(owner_) : file_.start();
    if (inRegion_) return;
    if (isNamePattern(output_.path)) {
      while (file_.isLeftOver(pathOf(output_.path, opened_))) ++opened_;
    }
    if (opensByItself()) open(pathOf(output_.path, opened_));
  }

  void write(const void* tuples, std::size_t count) override {
    if (output_.write.records.hasDelayField) encoder_.setTime(owner_.now());
    for (std::size_t i = 0; i < count; ++i) {
      const void* const tuple = static_cast<const char*>(tuples) + i * tupleBytes_;
      if (!staging()) openFor(tuple);
      const std::size_t before = bytes_.size();
      encoder_.append(tuple, bytes_);
      filled_ += output_.closeMode == CloseMode::Size ? bytes_.size() - before : 1;
      const bool limited =
          output_.closeMode == CloseMode::Count || output_.closeMode == CloseMode::Size;
      if (limited && filled_ >= output_.limit) endFile();
    }
    passOn();
  }

  void process(Punctuation punctuation) override {
    hasEnded_ |= punctuation == Punctuation::FinalMarker;
    if (!staging() && opened_ == 0 && opensByItself()) open(pathOf(output_.path, 0));
    // A marker between files has no file to go to.
    if (!staging() && file_.path().empty()) return;
    if (output_.write.records.hasDelayField) encoder_.setTime(owner_.now());
    encoder_.append(punctuation, bytes_);
    passOn();
    if (staging()) return exact_->process(punctuation);
    if (punctuation == Punctuation::FinalMarker || output_.closeMode == CloseMode::Punct) endFile();
  }

  void onTimer() override {
    if (!file_.path().empty()) endFile();
  }

  void close() override {
    if (staging()) return exact_->close();
    // A region that is stopped may be resumed, and may not even have been reset yet.
    if (hasEnded_ || !inRegion_) file_.retireFrom(opened_);
    const bool goesOn = inRegion_ || output_.closeMode == CloseMode::Never;
    if (goesOn || file_.path().empty()) return file_.suspend();
    file_.end();
  }

  std::string caveat() const override {
    if (exact_) return exact_->caveat();
    return "it is not one plain file, so rows are written before their checkpoint, and a reader "
           "may see some twice after a crash";
  }

  std::optional<Plain> plain() const override {
    std::string marker;
    RecordEncoder(encoder_).append(Punctuation::WindowMarker, marker);
    if (!exact_ || transcoder_ || !marker.empty() || output_.write.records.hasDelayField) return {};
    std::optional<Plain> file = exact_->plain();
    if (file) file->writer = std::make_unique<EncodingWriter>(encoder_, tupleBytes_);
    return file;
  }

  bool canRollBack() const override { return staging() && exact_->canRollBack(); }

  std::string describeState() const override {
    return exact_ ? exact_->describeState() : "writes " + encoder_.describe() + " to files";
  }

  void drain() override {
    if (inRegion_ && !exact_) file_.makeDurable();
  }

  bool prepareForNonBlockingCheckpoint(std::int64_t cut) override {
    return staging() && exact_->prepareForNonBlockingCheckpoint(cut);
  }

  void checkpoint(Checkpoint& checkpoint) override {
    if (staging()) return exact_->checkpoint(checkpoint);
    if (inRegion_) file_.checkpoint(checkpoint << opened_ << filled_);
  }

  void regionCheckpointed(std::int64_t cut) override {
    if (staging()) exact_->regionCheckpointed(cut);
  }

  void reset(Checkpoint& checkpoint) override {
    bytes_.clear();
    if (!inRegion_) return;
    hasEnded_ = false;
    if (!exact_) checkpoint >> opened_ >> filled_;
    exact_ ? exact_->reset(checkpoint) : file_.reset(checkpoint, opened_);
    restartEncoding();
  }

  void resetToInitialState() override {
    bytes_.clear();
    if (!inRegion_) return;
    exact_ ? exact_->resetToInitialState() : file_.abandon();
    opened_ = filled_ = 0;
    hasEnded_ = false;
    restartEncoding();
  }

 private:
  bool staging() const { return inRegion_ && exact_; }

  bool opensByItself() const {
    return !output_.path.empty() && output_.closeMode != CloseMode::Dynamic;
  }

  std::string pathOf(std::string name, std::uint64_t id) const {
    if (isNamePattern(name)) name = expandName(name, id, owner_.now());
    if (name.empty()) throw DataError("the file's name is empty");
    return pathWithin(output_.directory, name);
  }

  void openFor(const void* tuple) {
    const bool isOpen = !file_.path().empty();
    if (isOpen && output_.closeMode != CloseMode::Dynamic) return;
    const std::string name = output_.path.empty() ? names_.pathFor(tuple) : output_.path;
    if (isOpen && pathOf(name, opened_ - 1) == file_.path()) return;
    if (isOpen) endFile();
    open(pathOf(name, opened_));
  }

  void open(std::string path) {
    file_.open(std::move(path));
    ++opened_;
    filled_ = 0;
    restartEncoding();
    if (output_.closeMode == CloseMode::Time)
      owner_.setTimer(afterWait(owner_.now(), output_.timePerFile));
  }

  void endFile() {
    passOn();
    names_.submitClosed(file_.end());
  }

  void restartEncoding() {
    if (output_.encoding.empty()) return;
    transcoder_.emplace("UTF-8", output_.encoding);
    const bool begun = staging() ? exact_->hasBegun() : filled_ > 0 || file_.holdsText();
    if (begun) transcoder_->skipPreamble();
  }

  void passOn() {
    if (bytes_.empty()) return;
    std::string bytes = std::move(bytes_);
    if (std::string converted; transcoder_) {
      if (!transcoder_->convert(bytes, converted)) {
        throw DataError("a tuple has text that cannot be written in " + output_.encoding);
      }
      bytes.swap(converted);
    }
    staging() ? exact_->write(&bytes, 1) : file_.write(bytes);
    bytes_ = std::move(bytes);
    bytes_.clear();
  }

  OperatorContext& owner_;
  FileNames& names_;
  SplFileOutput output_;
  std::size_t tupleBytes_;
  RecordEncoder encoder_;
  std::optional<Transcoder> transcoder_;
  std::string bytes_, madeFolder_;
  bool inRegion_ = false, hasEnded_ = false;

  /// Set if a region can have it write exactly once.
  std::optional<FileOutput> exact_;

  CurrentFile file_;
  std::uint64_t opened_ = 0;
  /// The current file's tuples, or bytes if those are limited.
  std::uint64_t filled_ = 0;
};

}  // namespace

OperatorModel fileWritingModel(const SplFileOutput& output, std::size_t outputs) {
  OperatorModel model{.inputs = {{}},
                      .outputs = std::vector<OutputModel>(outputs, {.time = OutputTime::None}),
                      .regionRole = RegionRole::Member};
  if (const std::string path = fixedPath(output); !path.empty() && !isStream(path)) {
    // Compressed streams cannot be mixed, and a file that ends would be taken from the others.
    const bool shared = compressionFor(output, path) == Compression::None &&
                        output.closeMode == CloseMode::Never && output.moveToDirectory.empty();
    model.files.push_back({path, fileIdentity(path), true, shared});
  } else if (path == "-") {
    model.files.push_back({path, outputIdentity(path), true});
  } else if (isNamePattern(output.path)) {
    // The first name stands for them all.
    const std::string first = pathWithin(output.directory, expandName(output.path, 0, {}));
    model.files.push_back({first, fileIdentity(first), true, true});
  }
  return model;
}

std::unique_ptr<FileWriting> writeFiles(OperatorContext& op, FileNames& names, const Schema& schema,
                                        const SplFileOutput& output) {
  return std::make_unique<Writing>(op, names, schema, output);
}

}  // namespace weir::detail
