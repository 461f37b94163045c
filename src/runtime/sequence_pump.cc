#include "runtime/pump.h"
#include "runtime/region/member.h"

namespace weir::detail {
namespace {

class SequencePump final : public Pump {
 public:
  using Pump::Pump;

  bool step() override {
    if (current_ == nullptr && !openNext()) return false;
    Piece* piece = current_->next();
    if (piece == nullptr) {
      current_ = nullptr;
      return true;
    }
    if (const std::size_t remainder = current_->takeRemainder(*piece); remainder > 0) {
      piece->apply(chain(), piece->read(0, piece->tuples()), chain().linksUntilTimed(), remainder);
    }
    records_ = piece->records();
    guard(*piece);
    submit(*piece);
    if (piece->error) std::rethrow_exception(piece->error);
    return true;
  }

  void mark() override {
    if (current_ != nullptr) current_->mark(records_, 0);
  }

 private:
  bool openNext() {
    while (next_ < partitions().size() && partitions()[next_].progress().ended) ++next_;
    if (next_ == partitions().size()) return false;
    current_ = &partitions()[next_++];
    current_->open(4);
    return true;
  }

  /// The stages have stamped the piece without knowing of those before it.
  void guard(Piece& piece) const {
    for (std::size_t i = 0; i < chain().links.size(); ++i) {
      Stamper* const stamper = chain().links[i].output().stamper.get();
      if (stamper != nullptr && stamper->correct(piece.outputs[i]))
        piece.applyAgain(chain(), i + 1);
    }
  }

  void submit(const Piece& piece) const {
    // Live input holds a permit only now: a cut must not wait for its next row.
    const Node& source = *chain().source;
    const ConsistentRegionPermit permit(source.submitsFromThreads() ? source.member : nullptr);
    count(piece);
    reject(piece.badRows);
    raiseWatermarks(piece);
    chain().submit(piece.result);
  }

  /// Of the ports that the tuples bypass. They are saved, and the next job may fuse other stages.
  void raiseWatermarks(const Piece& piece) const {
    for (std::size_t i = 0; i + 1 < chain().links.size(); ++i) {
      std::atomic<Timestamp>& watermark = chain().links[i].output().watermark;
      const Timestamp after = piece.outputs[i].timeline.after;
      if (after > watermark.load(std::memory_order_relaxed))
        watermark.store(after, std::memory_order_relaxed);
    }
  }

  std::size_t next_ = 0;
  Partition* current_ = nullptr;
  /// Of the last piece.
  std::size_t records_ = 0;
};

}  // namespace

std::unique_ptr<Pump> makeSequencePump(const Pump::Parts& parts) {
  return std::make_unique<SequencePump>(parts);
}

}  // namespace weir::detail
