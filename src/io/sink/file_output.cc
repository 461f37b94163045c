#include <utility>

#include "io/sink/describe_output.h"
#include "io/sink/direct_output.h"
#include "io/sink/publisher.h"
#include "io/transport/compress.h"
#include "io/transport/paths.h"
#include "weir/io/detail/files.h"
#include "weir/io/file_sink.h"

namespace weir::detail {
namespace {

constexpr std::size_t stagedBytesMax = std::size_t{64} << 20;

std::optional<FileSeries> seriesOf(const OutputFile& file) {
  if (!file.roll) return std::nullopt;
  if (file.roll->rows == 0 && file.roll->bytes == 0 && !file.roll->atWindowMarker) {
    throw UsageError("cannot roll " + file.path + ": set rows, bytes or atWindowMarker");
  }
  return FileSeries(file.path);
}

std::string firstPath(const std::string& path, const std::optional<FileSeries>& series) {
  return series ? series->path(0) : path;
}

}  // namespace

struct FileOutput::Parts {
  std::string path;
  std::optional<FileSeries> series;
  Compression compression;
  bool isStream;
  std::string description;
  std::function<ConsistentRegionContext*()> findRegion;
  Stager stager;
  std::function<std::unique_ptr<RecordWriter>()> makeWriter;

  JobOutputs* outputs = nullptr;
  std::optional<DirectOutput> direct;

  ConsistentRegionContext* region = nullptr;
  bool askedForCut = false;
  // From `prepareForNonBlockingCheckpoint` until the cut ends, `checkpoint` has these to itself.
  std::unique_ptr<Publisher> publisher;
  Staged setAside;
  FileProgress progressAtCut;

  void resetStaging(const FileProgress& progress) {
    stager.resetTo(progress);
    setAside = {};
    askedForCut = false;
  }
};

FileOutput::FileOutput(const OutputFile& file, const Schema& schema,
                       std::function<ConsistentRegionContext*()> region)
    : parts_(new Parts{file.path, seriesOf(file),
                       file.compression ? *file.compression : compressionToWrite(file.path),
                       !file.roll && isStream(file.path), describeOutput(file, schema),
                       std::move(region), Stager(file, schema),
                       [format = file.format, schema] { return format(schema); }}) {}

FileOutput::~FileOutput() = default;

OperatorModel FileOutput::model(const OutputFile& file, const TupleType* type) {
  return {.inputs = {{.type = type}},
          .files = {{file.path, outputIdentity(firstPath(file.path, seriesOf(file))), true}}};
}

void FileOutput::checkFiles() const { checkWritable(firstPath(parts_->path, parts_->series)); }

void FileOutput::start(const OperatorContext& op) {
  JobOutputs& outputs = JobOutputs::of(op);
  outputs.enrol(op);
  start(outputs, op.inputContinues());
}

void FileOutput::start(JobOutputs& outputs, bool continues) {
  Parts& my = *parts_;
  my.outputs = &outputs;
  my.outputs->claim(my.path);
  if (my.findRegion() == nullptr) {
    my.direct.emplace(outputs, continues, my.path, my.series, my.compression);
    // A file that has a row needs no header.
    if (my.direct->hasBegun()) my.stager.resetTo({.rows = 1});
  } else if (!my.isStream && !my.series) {
    my.outputs->inherit(my.path);
  }
}

bool FileOutput::inRegion() {
  Parts& my = *parts_;
  if (my.publisher || my.direct) return !my.direct;
  my.region = my.findRegion();
  if (my.isStream) {
    my.publisher = publishToStream(my.path, my.compression);
  } else if (my.series) {
    my.publisher = publishToSeries(my.region->fileSystem(), *my.series, my.compression);
  } else {
    my.publisher = publishToFile(my.region->fileSystem(), my.path, my.compression, [&my] {
      if (my.outputs != nullptr) my.outputs->setAside(my.path);
    });
  }
  return true;
}

void FileOutput::write(const void* tuples, std::size_t count) {
  parts_->stager.add(tuples, count);
  passOn();
}

void FileOutput::process(Punctuation punctuation) {
  parts_->stager.add(punctuation);
  passOn();
}

void FileOutput::passOn() {
  Parts& my = *parts_;
  if (!inRegion()) {
    Staged staged = my.stager.take();
    my.direct->write(staged);
    my.stager.recycle(std::move(staged));
  } else if (my.stager.stagedBytes() >= stagedBytesMax && !std::exchange(my.askedForCut, true)) {
    my.region->cutSoon();
  }
}

void FileOutput::close() {
  if (parts_->direct) parts_->direct->close();
  if (parts_->publisher) parts_->publisher->close();
}

std::string FileOutput::caveat() const {
  if (!parts_->isStream || parts_->path == "/dev/null") return {};
  return (parts_->path == "-" ? "standard output" : parts_->path) +
         " is not a file that can be checked, so rows may repeat or be lost after a crash";
}

bool FileOutput::hasBegun() const { return parts_->stager.progress().rows > 0; }

bool FileOutput::canRollBack() const {
  return parts_->publisher && parts_->publisher->canRollBack();
}

std::optional<FileEnd::Plain> FileOutput::plain() const {
  const Parts& my = *parts_;
  const bool isDevice = my.path == "-" || my.path.starts_with("/dev/");
  if (my.series || isDevice || my.compression != Compression::None) return std::nullopt;
  return Plain{my.path, my.makeWriter()};
}

std::string FileOutput::describeState() const { return parts_->description; }

bool FileOutput::prepareForNonBlockingCheckpoint(std::int64_t /*cut*/) {
  if (!inRegion()) return false;
  parts_->setAside = parts_->stager.take();
  parts_->progressAtCut = parts_->stager.progress();
  parts_->askedForCut = false;
  return true;
}

void FileOutput::checkpoint(Checkpoint& checkpoint) {
  if (!inRegion()) return;
  checkpoint << parts_->progressAtCut;
  parts_->publisher->save(std::exchange(parts_->setAside, {}), checkpoint);
}

void FileOutput::regionCheckpointed(std::int64_t /*cut*/) {
  if (inRegion()) parts_->publisher->publish();
}

void FileOutput::reset(Checkpoint& checkpoint) {
  if (!inRegion()) return;
  if (checkpoint.atEnd()) {
    throw StateError("cannot go on writing " + parts_->path +
                     ": it was written outside a consistent region");
  }
  parts_->resetStaging(checkpoint.take<FileProgress>());
  parts_->publisher->restore(checkpoint);
}

void FileOutput::resetToInitialState() {
  if (!inRegion()) return;
  parts_->resetStaging({});
  parts_->publisher->restoreInitialState();
}

}  // namespace weir::detail
