#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weir/runtime/chunk.h"
#include "weir/runtime/operator.h"

namespace weir {

namespace detail {
class PartitionIdentities;
}

/// What a `ChunkSource` reads.
struct ChunkInput {
  /// Starts to read a partition from its beginning. It may be called often for one.
  std::function<std::unique_ptr<ChunkReader>(std::size_t partition)> open;
  std::size_t partitions = 1;
  /// Set for live input, which can keep a reader waiting: makes it stop. Any thread may call it.
  std::function<void()> interrupt;
  std::vector<FileUse> files;
  /// One for each partition, to find its saved position by. Without them, its number serves.
  std::vector<std::string> names;
  /// Set if the input cannot be read a second time: says why.
  std::string caveat;
  InputKind kind = InputKind::Live;
  /// Its partitions have names, although there may be none now.
  bool named = false;
  /// Why it has no partitions, if that is an error for a source that does not resume.
  std::exception_ptr missing;
  /// Of its tuples, as in `OutputModel`.
  const detail::TupleType* type = nullptr;
  /// Set if a partition may have another name when the source resumes.
  std::shared_ptr<detail::PartitionIdentities> identities;
};

namespace detail {

/// The untyped workings of a `ChunkSource`.
class ResumableReader : public StateHandler {
 public:
  /// Submits the next batch. False at the end.
  virtual bool step() = 0;
  /// The first that has more to read.
  virtual std::optional<std::size_t> unreadPartition() = 0;
};

std::unique_ptr<ResumableReader> makeResumableReader(const SourcePlan& plan,
                                                     const ChunkInput& input, Counter& skipped);

OperatorModel modelOf(const ChunkInput& input);
/// As `OperatorBase::unreadInput`.
std::string unreadIn(const ChunkInput& input, ResumableReader& reader);

/// Why the input cannot resume. Empty if it can.
std::string caveatOf(const ChunkInput& input);

}  // namespace detail

/// A source that reads chunks on all the job's threads and submits their tuples in order. Skipped
/// rows leave by its second port. Live input is read as it comes, on a thread of its own.
///
/// Partitions follow one another, unless the tuples get event time. Then they are merged, always
/// taking from the one with the least watermark, so that no tuple is late that would not be late in
/// its partition alone.
///
/// Its state is a position in each partition. With a caveat it has none.
template <class T>
class ChunkSource : public Operator<Inputs<>, Outputs<T, BadRow>>, public StateHandler {
 public:
  explicit ChunkSource(ChunkInput input)
      : ChunkSource::Operator(detail::modelOf(input)), input_(std::move(input)) {
    if (input_.interrupt) this->createThreads(1);
  }

  void allPortsReady() override {
    reader_ = detail::makeResumableReader(this->sourcePlan(), input_, this->counter("skipped"));
  }

  bool produce() override { return !input_.interrupt && reader_->step(); }

  void process(std::size_t) override {
    while (!this->shutdownRequested() && reader_->step()) {
    }
  }

  void prepareToShutdown() override {
    if (input_.interrupt) input_.interrupt();
  }

  void close() override { reader_.reset(); }

  std::string caveat() const override { return inputCaveat(); }

  std::string unreadInput() override { return detail::unreadIn(input_, *reader_); }

  std::string describeState() const override {
    if (!resumes()) return "no position";
    const bool named = input_.named || !input_.names.empty();
    return named ? "a position in each named input" : "a position in one input";
  }

  void drain() override {
    if (resumes()) reader_->drain();
  }
  void checkpoint(Checkpoint& checkpoint) override {
    if (resumes()) reader_->checkpoint(checkpoint);
  }
  void reset(Checkpoint& checkpoint) override {
    if (resumes()) reader_->reset(checkpoint);
  }
  void resetToInitialState() override {
    if (resumes()) reader_->resetToInitialState();
  }

 private:
  bool resumes() const { return inputCaveat().empty(); }

  const std::string& inputCaveat() const {
    if (!caveat_) caveat_ = detail::caveatOf(input_);
    return *caveat_;
  }

  ChunkInput input_;
  mutable std::optional<std::string> caveat_;
  std::unique_ptr<detail::ResumableReader> reader_;
};

}  // namespace weir
