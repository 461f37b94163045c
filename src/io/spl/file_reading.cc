// The workings of `SplFileSource` and `SplFileReader`. They never wait: at the end of a hot file or
// of what a pipe holds, they set the timer and look again.

#include <algorithm>
#include <cerrno>
#include <deque>

#include "io/spl/header_lines.h"
#include "io/spl/record_flow.h"
#include "io/spl/record_layout.h"
#include "io/spl/spent_file.h"
#include "io/transport/compress.h"
#include "io/transport/paths.h"
#include "io/transport/polled_file.h"
#include "io/wait.h"
#include "weir/io/detail/files.h"

namespace weir::detail {
namespace {

using namespace std::chrono_literals;

/// The pause doubles while nothing comes, so a busy pipe is read at full speed.
constexpr Duration pauseMin = 50us, pauseMax = 20ms;
constexpr std::size_t waitingNamesMax = 64;

std::optional<FollowMark> loadMark(Checkpoint& checkpoint) {
  using First = std::optional<FirstFollowMark>;
  if (!checkpoint.nextIs<First>()) return checkpoint.take<std::optional<FollowMark>>();
  const auto mark = checkpoint.take<First>();
  return mark ? std::optional(mark->upgraded()) : std::nullopt;
}

/// Whether lines and zeros can be told in it without decoding.
bool extendsAscii(const std::string& encoding) {
  constexpr std::string_view sample = "a,\r\n";
  std::string text;
  return encoding.empty() ||
         (Transcoder(encoding, "UTF-8").convert(sample, text) && text == sample);
}

class FileReading final : public Reading {
 public:
  FileReading(const Ports& ports, const SplFileInput& input)
      : owner_(ports.op),
        target_(ports.target),
        input_(input),
        isSource_(ports.op.model().inputs.empty()),
        flow_(ports, input.read),
        examine_(examinerOfHeaderLines(ports.schema, input.read, ports.defaults, ports.tuple)) {
    const bool binary = isBinary(input.read.records.format);
    if (binary && !input.encoding.empty()) throw UsageError("a binary format has no encoding");
    if (!input.encoding.empty()) Transcoder(input.encoding, "UTF-8");
    if (isSource_ && input.path.empty()) throw UsageError("the file's name is empty");
    forget();
  }

  void start() override {
    if (owner_.consistentRegion() != nullptr &&
        (input_.deleteFile || !input_.moveToDirectory.empty())) {
      throw UsageError(
          "a job that saves its state may have to read a file again, so it cannot delete or move "
          "it");
    }
  }

  void add(std::string_view name) override {
    if (closed_) return;
    names_.emplace_back(name);
    noteRoom();
    owner_.produceAgain();
  }

  void endInput() override {
    inputEnded_ = true;
    owner_.produceAgain();
  }

  bool produce() override { return step(owner_.room()); }

  /// The start of an operator-driven region may move a file away once its cut is durable.
  void drain() override {
    const ConsistentRegionContext* const region = owner_.consistentRegion();
    if (isSource_ || region == nullptr || region->options().trigger == RegionTrigger::Periodic)
      return;
    while (!names_.empty() && step(SIZE_MAX)) {
    }
  }

  std::string caveat() const override {
    if (!isSource_ || !fileIdentity(pathOf(input_.path)).empty()) return {};
    return (input_.path == "-" ? "standard input" : input_.path) +
           " cannot be read a second time, so no position in it is saved";
  }

  std::string unreadInput() override {
    const std::string name = input_.path == "-" ? "standard input" : pathOf(input_.path);
    if (input_.path == "-" || (!caveat().empty() && name != "/dev/null"))
      return "what is new in " + name;
    if (!end_ || matchesNothing(name)) return {};
    names_.assign(1, input_.path);
    returnTo(*end_, std::nullopt);
    while (!flow_.hasRecord()) {
      if (flow_.decoder().ended()) return {};
      refill();
    }
    return "what is new in " + name;
  }

  std::string describeState() const override {
    return "the files to read, and a place in the first";
  }

  void checkpoint(Checkpoint& checkpoint) override {
    std::optional<RecordDecoder::Progress> place;
    if (file_ && file_->regular()) place = flow_.decoder().progress();
    std::optional<FollowMark> mark;
    if (file_ && follower_) mark = follower_->mark();
    checkpoint << std::vector(names_.begin(), names_.end()) << place << mark << started_
               << inputEnded_ << closed_ << end_ << endedWithinLine_;
  }

  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    const auto names = checkpoint.take<std::vector<std::string>>();
    const auto place = checkpoint.take<std::optional<RecordDecoder::Progress>>();
    const std::optional<FollowMark> mark = loadMark(checkpoint);
    checkpoint >> started_ >> inputEnded_ >> closed_;
    if (!checkpoint.atEnd()) checkpoint >> end_ >> endedWithinLine_;
    // The job's files may have moved, so a source keeps the path that it has now.
    if (!isSource_ || names.empty()) names_.assign(names.begin(), names.end());
    noteRoom();
    if (place) returnTo(*place, mark);
  }

  void resetToInitialState() override {
    forget();
    flow_.forgetDelay();
    noteRoom();
    owner_.produceAgain();
  }

 private:
  bool step(std::size_t room) {
    if (closed_) return false;
    if (names_.empty()) {
      if (inputEnded_) closeOutputs();
      return false;
    }
    if (!started_ && !awaitStart()) return false;
    if (!file_ && !open()) return true;
    const RecordFlow::Stop stop = flow_.run(room, names_.front());
    if (stop == RecordFlow::Stop::Full) return true;
    if (stop == RecordFlow::Stop::Waiting) return false;
    const bool final = stop == RecordFlow::Stop::Closed;
    if (!final && !flow_.decoder().ended() && !flow_.decoder().lost()) return refill();
    if (!final && follower_ && !flow_.decoder().lost()) {
      // The next file is opened at once, or a checkpoint would have no place in either.
      if (const int error = tryToOpen()) throw readError(pathOf(names_.front()), error);
      return true;
    }
    if (isSource_ && !final && !flow_.decoder().lost()) {
      // The file may have grown by the next run.
      if (owner_.untilCaughtUp()) return false;
      if (file_->regular()) end_ = flow_.decoder().progress();
    }
    finishFile();
    if (final) closeOutputs();
    return true;
  }

  void forget() {
    names_.assign(isSource_ ? 1 : 0, input_.path);
    file_.reset();
    follower_.reset();
    startAt_.reset();
    end_.reset();
    endedWithinLine_ = false;
    started_ = closed_ = false;
    inputEnded_ = isSource_;
  }

  std::string pathOf(const std::string& name) const { return pathWithin(input_.directory, name); }

  void noteRoom() const {
    if (!isSource_) owner_.setRoom(0, waitingNamesMax - std::min(waitingNamesMax, names_.size()));
  }

  void closeOutputs() {
    closed_ = true;
    names_.clear();
    noteRoom();
    owner_.closeOutputs();
  }

  bool awaitStart() {
    if (!startAt_) startAt_ = afterWait(owner_.now(), input_.initDelay);
    started_ = owner_.now() >= *startAt_;
    if (!started_) owner_.setTimer(*startAt_);
    return started_;
  }

  /// Empty if the first bytes decide. Binary records may look like any compression.
  std::optional<Compression> compression() const {
    const SplFormat format = input_.read.records.format;
    const bool isNamedSo =
        format == SplFormat::Bin && compressionOf(names_.front()) != Compression::None;
    return input_.compression || !isBinary(format) || isNamedSo ? input_.compression
                                                                : Compression::None;
  }

  FollowedLog hotLog() const {
    const std::string path = pathOf(names_.front());
    // A log that is written compressed has to be decompressed as it grows.
    if (compression().value_or(compressionOf(path)) != Compression::None)
      return {path, FileKind::Stored};
    if (isBinary(input_.read.records.format) || !extendsAscii(input_.encoding))
      return {path, FileKind::Binary};
    return {path, FileKind::Lines, examine_};
  }

  /// Returns the `errno` of a failure.
  int tryToOpen() {
    if (input_.hot && names_.front() != "-") {
      if (!follower_) follower_.emplace(hotLog(), owner_);
      const int error = follower_->openNext();
      if (error == 0) readFollowed();
      if (error != ESPIPE) return error;
      follower_.reset();
    }
    file_.emplace(pathOf(names_.front()),
                  PolledFile::Options{compression(), input_.encoding, input_.hot});
    flow_.decoder().start(file_->name());
    const int error = file_->openError();
    if (error != 0) file_.reset();
    return error;
  }

  void readFollowed() {
    file_.emplace(*follower_, PolledFile::Options{compression(), input_.encoding});
    flow_.decoder().start(file_->name());
  }

  bool open() {
    const int error = tryToOpen();
    if (error == 0) return true;
    const std::string path = pathOf(names_.front());
    target_.submitStatus(path, error);
    if (!input_.ignoreOpenErrors) {
      owner_.flush();
      throw readError(path, error);
    }
    owner_.warn(readError(path, error).what());
    moveOn();
    return false;
  }

  /// False if there is nothing to read now.
  bool refill() {
    const std::optional<std::string_view> bytes = file_->read();
    if (!bytes) {
      endedWithinLine_ |= file_->regular() && !isBinary(input_.read.records.format) &&
                          !flow_.decoder().unread().empty();
      flow_.decoder().end();
    } else if (!bytes->empty()) {
      flow_.decoder().append(*bytes);
      pause_ = pauseMin;
    } else if (input_.hot && owner_.untilCaughtUp()) {
      return false;
    } else {
      owner_.setTimer(owner_.now() + pause_);
      pause_ = std::min(2 * pause_, pauseMax);
      return false;
    }
    return true;
  }

  void finishFile() {
    const std::string path = pathOf(names_.front());
    const bool regular = file_->regular();
    file_.reset();
    // If a consumer on this thread fails, the file is still there.
    owner_.flush();
    if (regular) dispose(path);
    flow_.markEnd();
    target_.submitStatus(path, 0);
    moveOn();
  }

  void dispose(const std::string& path) const {
    if (input_.deleteFile) return disposeOf(owner_, path, {});
    if (input_.moveToDirectory.empty()) return;
    disposeOf(owner_, path, placeIn(pathOf(input_.moveToDirectory), path));
  }

  void moveOn() {
    names_.pop_front();
    follower_.reset();
    noteRoom();
    ConsistentRegionContext* const region = owner_.consistentRegion();
    if (region != nullptr && region->isTriggerOperator()) region->makeConsistentNonBlocking();
  }

  void returnTo(const RecordDecoder::Progress& place, const std::optional<FollowMark>& mark) {
    const auto refuse = [&](const std::string& reason) {
      return StateError("cannot resume " + pathOf(names_.front()) + ": " + reason);
    };
    if (mark && input_.hot) {
      if (!follower_.emplace(hotLog(), owner_).returnTo(*mark)) return followNext();
      readFollowed();
    } else if (const int error = tryToOpen()) {
      throw refuse(std::generic_category().message(error));
    }
    if (flow_.decoder().returnTo(place, [this] { return file_->read().value_or(""); })) {
      if (isSource_ && endedWithinLine_ && lineGoesOn()) {
        throw refuse("its last line had no line end when it was read, and has grown since");
      }
      return;
    }
    if (!input_.hot) {
      throw refuse("its first " + std::to_string(place.offset) +
                   " bytes have changed since they were read");
    }
    follower_ && follower_->isCutShort() ? followNext() : startAgain();
  }

  /// At once, or a checkpoint would have no place. A failure is met again when it is due.
  void followNext() {
    file_.reset();
    tryToOpen();
  }

  bool lineGoesOn() {
    RecordDecoder& decoder = flow_.decoder();
    if (decoder.unread().empty()) decoder.append(file_->read().value_or(""));
    const std::string_view next = decoder.unread();
    endedWithinLine_ = next.empty();
    return !next.empty() && next.front() != '\n' && next.front() != '\r';
  }

  void startAgain() {
    owner_.warn("the file that was being read as " + pathOf(names_.front()) +
                " has changed, so the one that has that path is read from its start");
    file_.reset();
    follower_.reset();
  }

  OperatorContext& owner_;
  RecordTarget& target_;
  SplFileInput input_;
  bool isSource_;
  RecordFlow flow_;
  ExamineStart examine_;

  /// The first is the one being read.
  std::deque<std::string> names_;
  std::optional<Follower> follower_;
  std::optional<PolledFile> file_;
  std::optional<Timestamp> startAt_;
  Duration pause_ = pauseMin;
  /// Of a source: where its file ended, and whether that was within a line.
  std::optional<RecordDecoder::Progress> end_;
  bool endedWithinLine_ = false;
  bool started_ = false, inputEnded_ = false, closed_ = false;
};

}  // namespace

OperatorModel fileReadingModel(const SplFileInput* input, std::size_t outputs) {
  OperatorModel model = input != nullptr ? OperatorModel() : parsingModel();
  model.outputs.resize(1);
  model.outputs.front().punctuation = OutputPunctuation::Generating;
  model.outputs.resize(outputs, OutputModel(model.outputs.front()));
  if (input == nullptr || input->path.empty()) return model;
  const std::string path = pathWithin(input->directory, input->path);
  if (!input->hot) {
    const bool isPaced = input->initDelay.count() > 0 || input->read.records.hasDelayField ||
                         inputIdentity(path).empty();
    model.inputKind = isPaced ? InputKind::Paced : InputKind::Stored;
  }
  // A source that follows a file, or that waits first, may be meant to read the job's own output.
  if (input->hot || input->initDelay.count() > 0) {
    model.awaited = awaitedFile(path, true);
  } else {
    model.files.push_back({path, inputIdentity(path)});
  }
  return model;
}

std::unique_ptr<Reading> readFiles(const Reading::Ports& ports, const SplFileInput& input) {
  return std::make_unique<FileReading>(ports, input);
}

void storeStatus(const Schema& schema, void* status, const std::string& path, std::int32_t error) {
  const auto code = std::ranges::find_if(schema.fields, [](const Schema::Field& field) {
    return field.schema.kind == Schema::Kind::Signed && field.schema.size == sizeof(std::int32_t);
  });
  if (code == schema.fields.end()) throw UsageError("a file's status needs a std::int32_t member");
  char* const bytes = static_cast<char*>(status);
  *reinterpret_cast<std::string*>(bytes + offsetOfString(schema, "a file's status")) = path;
  *reinterpret_cast<std::int32_t*>(bytes + code->offset) = error;
}

}  // namespace weir::detail
