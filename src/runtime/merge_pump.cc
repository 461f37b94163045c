#include <algorithm>
#include <set>
#include <utility>

#include "runtime/execution.h"
#include "runtime/piece_trace.h"
#include "runtime/pump.h"
#include "runtime/stray_times.h"
#include "runtime/time_probe.h"

namespace weir::detail {
namespace {

/// How far the merge has come in one partition.
struct Cursor {
  const Piece* piece = nullptr;
  /// The next of the piece's results, and of its bad rows.
  std::size_t index = 0, badRow = 0;
  /// How many results precede each bad row.
  std::vector<std::size_t> badRowPlaces;
  /// The partition's own watermark.
  Timestamp watermark = minTime;
  /// As in `MergeRules`.
  const EventTimeOptions* options = nullptr;
  /// Set in a merge by estimate. Tuples with these times leave at once, and move no watermark.
  StrayTimes* strays = nullptr;
  /// How many tuples in a row have been beyond the `jumpLimit`. They leave at once, and do not move
  /// the watermark, or one wrong time would put off the rest of the partition.
  std::int64_t suspects = 0;

  bool spent() const { return piece == nullptr || index == piece->result.size; }

  /// The watermark after the next tuple, as far as it is known.
  Timestamp nextWatermark() const {
    if (spent() || nextIsSuspect()) return watermark;
    if (strays != nullptr && strays->contains(nextTime(), watermark)) return watermark;
    if (options != nullptr) return std::max(watermark, watermarkAfter(nextTime(), *options));
    const RawBatch& batch = piece->result;
    return std::max(watermark, batch.timeline.slice(index, index + 1, batch.size).after);
  }

  void advance() {
    const bool isSuspect = nextIsSuspect();
    watermark = nextWatermark();
    if (options != nullptr && nextTime() != minTime) suspects = isSuspect ? suspects + 1 : 0;
    ++index;
  }

  /// Ends a run of suspects if the next tuple is going to, since that may have to wait its turn.
  void settle() {
    if (suspects == 0 || nextWatermark() == watermark) return;
    watermark = nextWatermark();
    suspects = 0;
  }

  Timestamp nextTime() const { return piece->result.timeline.times[index]; }

  bool nextIsSuspect() const {
    return options != nullptr && options->jumpLimit && watermark != minTime &&
           suspects + 1 < options->jumpConfirmations &&
           watermarkAfter(nextTime(), *options) > saturatingAdd(watermark, *options->jumpLimit);
  }
};

/// Always takes the tuple that leaves its partition with the least watermark. A partition is open
/// only from its first tuple's turn to its last, so files that follow each other are read singly.
///
/// A bad row leaves as soon as the tuple before it has. So a position divides bad rows as it does
/// tuples, and their order does not depend on where pieces end.
class MergePump final : public Pump {
 public:
  MergePump(const Parts& parts, const MergeRules& rules)
      : Pump(parts),
        cursors_(partitions().size(), Cursor{.options = rules.options}),
        merged_(*chain().links.back().output().type),
        trace_(chain()),
        uncounted_(chain().links.size()),
        reopens_(parts.reopens),
        seeksStrays_(rules.isEstimate && !rules.options->jumpLimit) {}

  bool step() override {
    if (enqueued_ < partitions().size()) {
      enqueue(enqueued_++);
      if (enqueued_ == partitions().size()) tellNextStarts();
      return true;
    }
    countAgain();
    merged_.clear();
    std::exception_ptr error;
    // Each new piece ends a step too, or a long run of filtered rows would hold the lane.
    for (bool more = true; more && !error && !queue_.empty();) {
      const std::size_t partition = queue_.extract(queue_.begin()).value().second;
      Cursor& cursor = cursors_[partition];
      if (cursor.spent()) {
        more = false;
        error = refill(partition);
      } else {
        takeRun(partition);
      }
      cursor.settle();
      const bool isOpen = partitions()[partition].isOpen();
      if (isOpen) queue_.emplace(cursor.nextWatermark(), partition);
      // The count of suspects is not saved, so no cut may come among them.
      more = (more && merged_.size < batchSize()) || (isOpen && cursor.suspects > 0);
    }
    chain().submit(merged_.view());
    if (error) std::rethrow_exception(error);
    return !queue_.empty();
  }

  void mark() override {
    countAgain();
    for (std::size_t partition = 0; partition < enqueued_; ++partition) {
      const Cursor& cursor = cursors_[partition];
      partitions()[partition].progress().watermark = cursor.watermark;
      if (cursor.piece == nullptr) continue;
      const PieceTrace::Prefix done = trace_.prefixWithin(*cursor.piece, cursor.index);
      partitions()[partition].mark(done.tuples + cursor.badRow, cursor.index - done.results);
      for (std::size_t i = 0; i < uncounted_.size(); ++i) {
        const auto surplus = static_cast<std::int64_t>(cursor.piece->counts[i] - done.counts[i]);
        chain().count(i, -surplus);
        uncounted_[i] += surplus;
      }
    }
  }

 private:
  std::size_t batchSize() const { return chain().source->execution().batchSize(); }

  /// A piece is counted whole when it is read, and `mark` takes back what has not left yet.
  void countAgain() {
    for (std::size_t i = 0; i < uncounted_.size(); ++i) {
      if (uncounted_[i] != 0) chain().count(i, std::exchange(uncounted_[i], 0));
    }
  }

  void enqueue(std::size_t partition) {
    const Progress& progress = partitions()[partition].progress();
    Cursor& cursor = cursors_[partition];
    cursor.watermark = progress.watermark;
    if (progress.ended) return;
    if (seeksStrays_) {
      const auto read = [this, partition] { return feedOf(partitions()[partition].openReader()); };
      cursor.strays = &strays_.emplace_back(read, *cursor.options);
    }
    queue_.emplace(progress.started() ? progress.watermark : firstWatermark(partition), partition);
  }

  void tellNextStarts() {
    std::vector<StrayTimes*> order;
    for (StrayTimes& each : strays_) order.push_back(&each);
    std::ranges::stable_sort(order, {}, &StrayTimes::start);
    for (std::size_t i = 1; i < order.size(); ++i) order[i - 1]->setNextStart(order[i]->start());
  }

  /// What was saved spares a probe, once one probe has shown that the stages still agree with it.
  Timestamp firstWatermark(std::size_t partition) {
    if (seeksStrays_) return cursors_[partition].strays->firstWatermark();
    Progress& progress = partitions()[partition].progress();
    std::unique_ptr<ChunkReader> reader = partitions()[partition].openReader();
    std::string version = reader->version();
    const bool known = !version.empty() && version == progress.version;
    if (known && saved_ == Saved::Agrees) return progress.firstWatermark;
    const Timestamp first = probe(std::move(reader));
    if (known && saved_ == Saved::Untried) {
      saved_ = first == progress.firstWatermark ? Saved::Agrees : Saved::Differs;
    }
    // A probe that met an error has learnt nothing that would outlast a change of options.
    progress.version = first == minTime ? "" : std::move(version);
    progress.firstWatermark = first;
    return first;
  }

  std::unique_ptr<Feed> feedOf(std::unique_ptr<ChunkReader> reader) const {
    // Often a single tuple is all that is wanted.
    constexpr std::size_t pieceTuples = 32;
    reader->preferSmallChunks();
    return makeSerialFeed(std::move(reader), chain(), pieceTuples);
  }

  Timestamp probe(std::unique_ptr<ChunkReader> reader) const {
    const std::unique_ptr<Feed> feed = feedOf(std::move(reader));
    while (const Piece* piece = feed->next()) {
      if (piece->result.size > 0) return Cursor{.piece = piece}.nextWatermark();
      if (piece->error) break;
    }
    return minTime;
  }

  /// The more are open, the less memory each may hold.
  void open(Partition& partition) {
    constexpr std::size_t readingAheadMax = 4, largeReadersMax = 1024;
    const bool deservesReader = partition.isLarge() && ++openLarge_ <= largeReadersMax;
    if (++open_ > plainReadersMax && reopens_)
      return deservesReader ? partition.openSmall() : partition.openSparingly();
    partition.open(open_ <= readingAheadMax ? 2 : 0);
  }

  std::exception_ptr refill(std::size_t index) {
    Cursor& cursor = cursors_[index];
    Partition& partition = partitions()[index];
    if (cursor.piece != nullptr && cursor.piece->error) return cursor.piece->error;
    try {
      if (!partition.isOpen()) open(partition);
      cursor.piece = partition.next();
    } catch (...) {
      return std::current_exception();
    }
    if (cursor.piece == nullptr) {
      --open_;
      if (partition.isLarge()) --openLarge_;
      return nullptr;
    }
    const Piece& piece = *cursor.piece;
    cursor.index = std::min(partition.takeRemainder(piece), piece.result.size);
    cursor.badRow = 0;
    cursor.badRowPlaces = trace_.placeBadRows(piece);
    count(piece);
    rejectPassed(cursor);
    // Thrown before a checkpoint can come, which would take the lost tuples for passed.
    return cursor.spent() ? piece.error : nullptr;
  }

  /// Takes tuples from one partition until it is another's turn.
  void takeRun(std::size_t partition) {
    Cursor& cursor = cursors_[partition];
    const std::size_t begin = cursor.index;
    do {
      cursor.advance();
    } while (!cursor.spent() &&
             (queue_.empty() || std::pair(cursor.nextWatermark(), partition) < *queue_.begin()));
    merged_.append(cursor.piece->result.slice(merged_.type(), begin, cursor.index));
    rejectPassed(cursor);
  }

  void rejectPassed(Cursor& cursor) const {
    const std::size_t begin = cursor.badRow;
    const std::vector<std::size_t>& places = cursor.badRowPlaces;
    while (cursor.badRow < places.size() && places[cursor.badRow] <= cursor.index) ++cursor.badRow;
    reject(std::span(cursor.piece->badRows).subspan(begin, cursor.badRow - begin));
  }

  enum class Saved { Untried, Agrees, Differs };

  std::vector<Cursor> cursors_;
  std::set<std::pair<Timestamp, std::size_t>> queue_;
  std::size_t enqueued_ = 0, open_ = 0, openLarge_ = 0;
  Saved saved_ = Saved::Untried;
  TupleBuffer merged_;
  PieceTrace trace_;
  std::vector<std::int64_t> uncounted_;
  std::deque<StrayTimes> strays_;
  bool reopens_, seeksStrays_;
};

}  // namespace

std::unique_ptr<Pump> makeMergePump(const Pump::Parts& parts, const MergeRules& rules) {
  return std::make_unique<MergePump>(parts, rules);
}

}  // namespace weir::detail
