// Chooses the order of a source's partitions, and saves and restores its place in them.

#include <utility>

#include "runtime/execution.h"
#include "runtime/source/source_reader.h"
#include "runtime/time/source_plan.h"
#include "weir/runtime/chunk_source.h"
#include "weir/runtime/detail/partition_identities.h"

namespace weir::detail {
namespace {

class ChunkSourceReader final : public ResumableReader {
 public:
  ChunkSourceReader(const SourcePlan& plan, const ChunkInput& input, Counter& skipped, bool tracked)
      : chain_(plan.chain), input_(input), skipped_(skipped), tracked_(tracked), state_(input) {
    if (input.partitions > 1) chooseOrder(plan);
    startFrom(state_);
  }

  bool step() override {
    marked_ = false;
    return reader_->step();
  }

  void drain() override {
    if (!std::exchange(marked_, true)) reader_->mark();
  }

  void checkpoint(Checkpoint& checkpoint) override {
    // Outside a region, nothing drains first.
    drain();
    if (!tracked_) {
      for (PartitionReader& partition : partitions_) partition.locate();
      tracked_ = true;
      startFrom(state_);
    }
    state_.save(input_, checkpoint);
  }

  void reset(Checkpoint& checkpoint) override {
    tracked_ = true;
    startFrom(SourceState(input_, checkpoint));
  }

  void resetToInitialState() override { startFrom(SourceState(input_)); }

  std::optional<std::size_t> unreadPartition() override {
    for (std::size_t i = 0; i < partitions_.size(); ++i) {
      if (partitions_[i].hasMore()) return i;
    }
    return std::nullopt;
  }

 private:
  void chooseOrder(const SourcePlan& plan) {
    if (!plan.isTimed) return;
    Node& source = *chain_.source;
    const std::size_t links = chain_.linksUntilTimed();
    if (source.submitsFromThreads()) {
      return source.execution().warn(
          source.name +
          ": its files are read in turn, not merged by time, so one that overlaps an earlier one "
          "has late rows; to merge them, read files only, and no pipe");
    }
    if (links > 0 && chain_.links[links - 1].output().timed) {
      chain_.links.resize(links);
    } else if (plan.likelyRoute) {
      rules_.route = &*plan.likelyRoute;
      if (plan.likelyRoute->isEstimate && plan.assigner != nullptr) rules_.checkedBy = &plan;
      chain_.links = {{&source, &probing_.emplace(*plan.likelyRoute)}};
    } else if (plan.assigner != nullptr) {
      rules_.follower = &follower_.emplace(plan);
      chain_.links.clear();
    } else {
      return source.execution().warn(source.name + ": " + warningOfNoMerge("files", plan.obstacle));
    }
    merges_ = true;
  }

  void startFrom(SourceState state) {
    reader_.reset();
    partitions_.clear();
    state_ = std::move(state);
    for (std::size_t i = 0; i < input_.partitions; ++i) {
      partitions_.emplace_back(chain_, input_, i, state_.partitions[i], tracked_);
    }
    const bool reopens = merges_ && input_.partitions > plainReadersMax && caveatOf(input_).empty();
    const SourceReader::Parts parts{chain_, partitions_, skipped_, reopens};
    reader_ = merges_ ? makeMergeReader(parts, rules_) : makeSequenceReader(parts);
    for (std::size_t kept = 0; PartitionReader & partition : partitions_) {
      if (partition.verify(kept < plainReadersMax)) ++kept;
    }
  }

  Chain chain_;
  std::optional<ProbingStage> probing_;
  std::optional<TimeFollower> follower_;
  MergeRules rules_;
  const ChunkInput& input_;
  Counter& skipped_;
  bool merges_ = false, marked_ = false;
  /// Whether the readers keep positions. If no checkpoint is planned, they begin at the first.
  bool tracked_;
  SourceState state_;
  std::deque<PartitionReader> partitions_;
  std::unique_ptr<SourceReader> reader_;
};

}  // namespace

std::unique_ptr<ResumableReader> makeResumableReader(const SourcePlan& plan,
                                                     const ChunkInput& input, Counter& skipped) {
  const Node& node = *plan.chain.source;
  if (input.identities && node.execution().untilCaughtUp()) input.identities->awaitWriters();
  const bool saved = node.member != nullptr || node.placement.checkpointPeriod;
  return std::make_unique<ChunkSourceReader>(plan, input, skipped,
                                             saved && caveatOf(input).empty());
}

OperatorModel modelOf(const ChunkInput& input) {
  return {.outputs = {{.type = input.type}},
          .files = input.files,
          .inputKind = input.kind,
          .missingInput = input.missing};
}

std::string unreadIn(const ChunkInput& input, ResumableReader& reader) {
  const std::optional<std::size_t> partition = reader.unreadPartition();
  if (!partition) return {};
  if (input.files.size() != input.partitions) return "the new tuples of its input";
  const std::string& path = input.files[*partition].path;
  return "what is new in " + (path == "-" ? "standard input" : path);
}

std::string caveatOf(const ChunkInput& input) {
  if (!input.caveat.empty()) return input.caveat;
  if (input.interrupt) return "live input cannot be read again, so no position in it is saved";
  try {
    if (input.partitions == 0 || input.open(0)->resume({})) return {};
  } catch (const Error&) {
    // The source meets the same error when it starts to read, and is blamed for it then.
    return {};
  }
  return "its ChunkReader does not override resume, so a resumed job reads all its input again";
}

}  // namespace weir::detail
