#pragma once

// A sink in a region whose runtime is the test.

#include <string>
#include <vector>

#include "weir/io/detail/csv.h"
#include "weir/io/file_sink.h"
#include "weir/store/file_system.h"

namespace weir::test {

/// Numbers go in the column "value".
inline OutputFile numbersTo(const std::string& path) {
  return {path, [](const Schema& schema) { return writeCsv(schema, {}); }, "CSV"};
}

/// The file that holds `first` up to and including `last`.
inline std::string fileOf(int first, int last) {
  std::string text = "value\n";
  for (int number = first; number <= last; ++number) text += std::to_string(number) + "\n";
  return text;
}

/// Has only what a sink may use.
class SinkRegion final : public ConsistentRegionContext {
 public:
  explicit SinkRegion(FileSystem& files) : files_(files) {}

  FileSystem& fileSystem() const override { return files_; }
  void cutSoon() override { ++cutsAskedFor; }

  std::size_t index() const override { unused(); }
  const RegionOptions& options() const override { unused(); }
  bool isStartOfRegion() const override { unused(); }
  bool isEndOfRegion() const override { unused(); }
  bool isTriggerOperator() const override { unused(); }
  bool isConsistentInputPort(std::size_t) const override { unused(); }
  std::int64_t sequenceId() const override { unused(); }
  std::int64_t resetAttempt() const override { unused(); }
  void acquirePermit() override { unused(); }
  void releasePermit() override { unused(); }
  void resetRegion() override { unused(); }
  bool makeConsistent() override { unused(); }
  CutStatus makeConsistentNonBlocking() override { unused(); }

  int cutsAskedFor = 0;

 private:
  [[noreturn]] static void unused() { throw std::logic_error("a sink has no use for this"); }

  FileSystem& files_;
};

struct DrivenSink {
  DrivenSink(FileSystem& files, const OutputFile& file, const Schema& schema = schemaOf<int>())
      : region(files), output(file, schema, [this] { return &region; }) {}

  /// In one batch, `last` included.
  void write(int first, int last) {
    std::vector<int> numbers;
    for (int number = first; number <= last; ++number) numbers.push_back(number);
    output.write(numbers.data(), numbers.size());
  }

  std::string save() {
    Checkpoint checkpoint;
    output.prepareForNonBlockingCheckpoint(0);
    output.checkpoint(checkpoint);
    return checkpoint.bytes();
  }

  void publish() { output.regionCheckpointed(0); }

  /// A whole cut. Returns its checkpoint.
  std::string cut() {
    std::string saved = save();
    publish();
    return saved;
  }

  std::string finish() {
    output.process(Punctuation::FinalMarker);
    std::string saved = cut();
    output.close();
    return saved;
  }

  void reset(const std::string& saved) {
    Checkpoint checkpoint(saved);
    output.reset(checkpoint);
  }

  SinkRegion region;
  detail::FileOutput output;
};

}  // namespace weir::test
