#include "sql/connectors/folder_sink.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <random>

#include "io/sink/describe_output.h"
#include "io/sink/file_names.h"
#include "io/sink/job_outputs.h"
#include "io/text/ascii.h"

namespace weir::sql {
namespace {

void makeFolders(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw IoError("cannot make the folder " + path + ": " + error.message());
}

/// The members are part of the state's format.
struct SeriesNote {
  std::string partition, name;
  Timestamp opened;
  /// It takes no more rows, and is kept until they are published.
  bool ended = false;
};
WEIR_FIELDS(SeriesNote, partition, name, opened, ended);

/// Rolling files of one partition, under a name that no other series has.
struct PartSeries {
  SeriesNote note;
  Timestamp written;
  /// It shares no file with the job's other sinks, and its lock goes when it does.
  detail::JobOutputs outputs{detail::JobOutputs::Run{}};
  std::unique_ptr<detail::FileOutput> output;
};

class FolderSink final : public Operator<Inputs<Batch<AnyRow>>, Outputs<>>, public StateHandler {
 public:
  FolderSink(OutputFolder folder, Schema record, const RowLayout& rows)
      : Operator({.inputs = {{.type = &rows.tupleType()}}}),
        folder_(std::move(folder)),
        record_(std::move(record)),
        rows_(rows) {}

  void allPortsReady() override { makeFolders(folder_.files.path); }

  void process(const Batch<AnyRow>& batch, std::size_t /*port*/) override {
    const Timestamp time = now();
    std::size_t begin = 0;
    const auto write = [&](std::size_t end) {
      if (end == begin) return;
      PartSeries& series = seriesFor(partition_, time);
      series.written = time;
      series.output->write(rows_.rowAt(batch.tuples.data(), begin), end - begin);
      begin = end;
    };
    for (std::size_t i = 0; folder_.partitionOf && i < batch.size(); ++i) {
      next_.clear();
      folder_.partitionOf(rows_.rowAt(batch.tuples.data(), i), next_);
      if (next_ == partition_) continue;
      write(i);
      partition_.swap(next_);
    }
    write(batch.size());
  }

  void process(Punctuation punctuation, std::size_t /*port*/) override {
    if (punctuation == Punctuation::FinalMarker) endThoseDueBy(maxTime);
  }

  void onTimer(Timestamp time) override { endThoseDueBy(time); }

  // A finite job that has failed will be run again, and write those rows a second time.
  void close() override {
    JobContext& job = jobContext();
    const bool discards =
        job.hasFailed() && job.inputKind() != InputKind::Live && consistentRegion() == nullptr;
    for (const auto& series : all()) discards ? discard(*series) : series->output->close();
  }

  std::string describeState() const override {
    return detail::describeOutput(folder_.files, record_);
  }

  // The rows of a job that stops here would otherwise stay hidden until its next run.
  void drain() override {
    if (untilCaughtUp() || stopRequested()) endThoseDueBy(maxTime);
  }

  bool prepareForNonBlockingCheckpoint(std::int64_t cut) override {
    atCut_.clear();
    if (consistentRegion() == nullptr) return false;
    for (const auto& series : all()) {
      series->output->prepareForNonBlockingCheckpoint(cut);
      atCut_.emplace_back(series->note, series);
    }
    return true;
  }

  void checkpoint(Checkpoint& checkpoint) override {
    checkpoint << std::uint64_t{atCut_.size()};
    for (const auto& [note, series] : atCut_) series->output->checkpoint(checkpoint << note);
  }

  void regionCheckpointed(std::int64_t cut) override {
    for (const auto& [note, series] : std::exchange(atCut_, {})) {
      series->output->regionCheckpointed(cut);
      if (!note.ended) continue;
      series->output->close();
      std::erase(ended_, series);
    }
  }

  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    for (auto left = checkpoint.take<std::uint64_t>(); left > 0; --left) {
      const auto series = open(checkpoint.take<SeriesNote>());
      series->output->reset(checkpoint);
      atCut_.emplace_back(series->note, series);
      series->note.ended ? ended_.push_back(series) : void(open_[series->note.partition] = series);
    }
    endThoseDueBy(minTime);
  }

  void resetToInitialState() override {
    open_.clear();
    ended_.clear();
    atCut_.clear();
  }

 private:
  using Series = std::shared_ptr<PartSeries>;

  /// Each has a descriptor.
  static constexpr std::size_t openMax = 200;

  std::vector<Series> all() const {
    std::vector<Series> found = ended_;
    for (const auto& entry : open_) found.push_back(entry.second);
    return found;
  }

  /// Names sort by the time at which their series began.
  std::string newName(Timestamp time) {
    latest_ = std::max(time, latest_ + std::chrono::microseconds(1));
    std::string name = toString(std::chrono::floor<std::chrono::microseconds>(latest_) + tick);
    std::erase_if(name, [](char c) { return !isDigit(c); });
    name.resize(name.size() - 3);
    return "part-" + name + '-' + std::to_string(salt_) + "-{}" + folder_.extension;
  }

  Series open(SeriesNote note) {
    const auto series = std::make_shared<PartSeries>();
    makeFolders(folder_.files.path + '/' + note.partition);
    OutputFile files = folder_.files;
    files.path = patternOf(note);
    series->note = std::move(note);
    series->written = now();
    series->output =
        std::make_unique<detail::FileOutput>(files, record_, [this] { return consistentRegion(); });
    if (consistentRegion() == nullptr) series->output->start(series->outputs, false);
    return series;
  }

  PartSeries& seriesFor(const std::string& partition, Timestamp time) {
    if (const auto found = open_.find(partition); found != open_.end()) return *found->second;
    if (open_.size() >= openMax)
      end(std::ranges::min_element(open_, {}, [](const auto& each) {
            return each.second->written;
          })->second);
    const Series series = open_[partition] = open({partition, newName(time), time});
    endThoseDueBy(minTime);
    return *series;
  }

  std::string patternOf(const SeriesNote& note) const {
    return folder_.files.path + '/' + note.partition + note.name;
  }

  void discard(PartSeries& series) const {
    series.output.reset();
    const detail::FileSeries names(patternOf(series.note));
    for (const std::uint64_t number : names.find(systemFileSystem()).hidden)
      systemFileSystem().remove(names.hidden(number));
  }

  void end(Series series) {
    series->output->process(Punctuation::FinalMarker);
    series->note.ended = true;
    open_.erase(series->note.partition);
    consistentRegion() != nullptr ? ended_.push_back(std::move(series)) : series->output->close();
  }

  /// Also sets the timer for the next.
  void endThoseDueBy(Timestamp time) {
    Timestamp next = maxTime;
    for (auto each = open_.begin(); each != open_.end();) {
      const Series series = each++->second;
      const Timestamp due = std::min(saturatingAdd(series->note.opened, folder_.ageMax),
                                     saturatingAdd(series->written, folder_.idleMax));
      due <= time ? end(series) : void(next = std::min(next, due));
    }
    if (!untilCaughtUp()) setTimer(next);
  }

  OutputFolder folder_;
  Schema record_;
  const RowLayout& rows_;
  /// It tells its files from those of another job that starts at the same time.
  unsigned salt_ = 1000 + std::random_device()() % 9000;
  Timestamp latest_;
  std::string partition_, next_;
  std::map<std::string, Series> open_;
  std::vector<Series> ended_;
  /// From `prepareForNonBlockingCheckpoint` until the cut ends, `checkpoint` has this to itself.
  std::vector<std::pair<SeriesNote, Series>> atCut_;
};

}  // namespace

void addFolderSink(Graph& graph, const std::string& name, OutputFolder folder, const Schema& record,
                   const RowLayout& rows, PortId from) {
  graph.connectPorts(from, graph.add<FolderSink>(name, std::move(folder), record, rows).in());
}

}  // namespace weir::sql
