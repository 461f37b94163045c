#include "runtime/region/member.h"
#include "runtime/source/source_reader.h"

namespace weir::detail {
namespace {

class SequenceReader final : public SourceReader {
 public:
  using SourceReader::SourceReader;

  bool step() override {
    if (current_ == nullptr && !openNext()) return false;
    FetchedBatch* fetched = current_->next();
    if (fetched == nullptr) {
      current_ = nullptr;
      return true;
    }
    if (const std::size_t remainder = current_->takeRemainder(*fetched); remainder > 0) {
      fetched->apply(chain(), fetched->read(0, fetched->tuples()), chain().linksUntilTimed(),
                     remainder);
    }
    records_ = fetched->records();
    guard(*fetched);
    submit(*fetched);
    if (fetched->error) std::rethrow_exception(fetched->error);
    return true;
  }

  void mark() override {
    if (current_ != nullptr) current_->mark(records_, 0);
  }

 private:
  bool openNext() {
    while (next_ < partitions().size() && partitions()[next_].place().ended) ++next_;
    if (next_ == partitions().size()) return false;
    current_ = &partitions()[next_++];
    current_->open(4);
    return true;
  }

  /// The stages have stamped the batch without knowing of those before it.
  void guard(FetchedBatch& fetched) const {
    for (std::size_t i = 0; i < chain().links.size(); ++i) {
      Stamper* const stamper = chain().links[i].output().stamper.get();
      if (stamper != nullptr && stamper->correct(fetched.outputs[i]))
        fetched.applyAgain(chain(), i + 1);
    }
  }

  void submit(const FetchedBatch& fetched) const {
    // Live input holds a permit only now: a cut must not wait for its next row.
    const Node& source = *chain().source;
    const ConsistentRegionPermit permit(source.submitsFromThreads() ? source.member : nullptr);
    count(fetched);
    reject(fetched.badRows);
    raiseWatermarks(fetched);
    chain().submit(fetched.result);
  }

  /// Of the ports that the tuples bypass. They are saved, and the next job may fuse other stages.
  void raiseWatermarks(const FetchedBatch& fetched) const {
    for (std::size_t i = 0; i + 1 < chain().links.size(); ++i) {
      std::atomic<Timestamp>& watermark = chain().links[i].output().watermark;
      const Timestamp after = fetched.outputs[i].timeline.after;
      if (after > watermark.load(std::memory_order_relaxed))
        watermark.store(after, std::memory_order_relaxed);
    }
  }

  std::size_t next_ = 0;
  PartitionReader* current_ = nullptr;
  /// Of the last batch.
  std::size_t records_ = 0;
};

}  // namespace

std::unique_ptr<SourceReader> makeSequenceReader(const SourceReader::Parts& parts) {
  return std::make_unique<SequenceReader>(parts);
}

}  // namespace weir::detail
