#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/order/merge_order.h"
#include "runtime/source/batch_trace.h"
#include "runtime/source/merge_cursor.h"
#include "runtime/source/source_reader.h"
#include "runtime/time/actual_times.h"

namespace weir::detail {
namespace {

/// Always takes the tuple that leaves its partition with the least watermark. A partition is open
/// only from its first tuple's turn to its last, so files that follow each other are read singly.
///
/// A bad row leaves as soon as the tuple before it has. So a position divides bad rows as it does
/// tuples, and their order does not depend on where batches end.
class MergeReader final : public SourceReader {
 public:
  MergeReader(const Parts& parts, const MergeRules& rules)
      : SourceReader(parts),
        rules_(rules),
        output_(chain().links.empty() ? chain().source->outputs[0] : chain().links.back().output()),
        cursors_(partitions().size()),
        merged_(*output_.type),
        trace_(chain()),
        uncounted_(chain().links.size()),
        reopens_(parts.reopens) {
    if (rules.checkedBy != nullptr) actual_.emplace(*rules.checkedBy, partitions().size());
  }

  bool step() override {
    if (enqueued_ < partitions().size()) {
      enqueue(enqueued_++);
      if (enqueued_ == partitions().size()) tellNextStarts();
      return true;
    }
    countAgain();
    std::exception_ptr error;
    for (std::size_t taken = 0; taken < batchSize() && !order_.empty();) {
      const std::size_t partition = order_.first();
      MergeCursor& cursor = cursors_[partition];
      const std::size_t begin = cursor.index;
      // Each new batch ends a step too, or a long run of filtered rows would hold the lane.
      if (cursor.spent()) {
        error = refill(partition);
        partitions()[partition].isOpen() ? requeue(partition) : dequeue(partition);
        break;
      }
      take(cursor);
      if (actual_) flush();
      taken += cursor.index - begin;
      rejectPassed(cursor);
      requeue(partition);
    }
    flush();
    if (error) std::rethrow_exception(error);
    if (rules_.follower != nullptr) rules_.follower->announce(followedWatermark());
    return !order_.empty();
  }

  void mark() override {
    countAgain();
    for (std::size_t partition = 0; partition < enqueued_; ++partition) {
      const MergeCursor& cursor = cursors_[partition];
      PartitionState& place = partitions()[partition].place();
      place.watermark = cursor.turn;
      place.guard = cursor.guard ? cursor.guard->save() : SavedGuard{};
      if (actual_) {
        const SavedGuard actual = actual_->guard(partition).save();
        place.actualGuard = actual == place.guard ? std::nullopt : std::optional(actual);
      }
      if (cursor.fetched == nullptr) continue;
      const BatchTrace::Prefix done = trace_.prefixWithin(*cursor.fetched, cursor.index);
      partitions()[partition].mark(done.tuples + cursor.badRow, cursor.index - done.results);
      for (std::size_t i = 0; i < uncounted_.size(); ++i) {
        const auto surplus = static_cast<std::int64_t>(cursor.fetched->counts[i] - done.counts[i]);
        chain().count(i, -surplus);
        uncounted_[i] += surplus;
      }
    }
  }

 private:
  std::size_t batchSize() const { return chain().source->execution().batchSize(); }

  /// A batch is counted whole when it is read, and `mark` takes back what has not left yet.
  void countAgain() {
    for (std::size_t i = 0; i < uncounted_.size(); ++i) {
      if (uncounted_[i] != 0) chain().count(i, std::exchange(uncounted_[i], 0));
    }
  }

  /// Null if a user's stage makes the watermarks.
  const EventTimeOptions* options() const {
    if (rules_.route != nullptr) return rules_.route->options;
    if (rules_.follower != nullptr) return &rules_.follower->options();
    return output_.stamper ? &output_.stamper->options() : nullptr;
  }

  void enqueue(std::size_t partition) {
    const PartitionState& place = partitions()[partition].place();
    MergeCursor& cursor = cursors_[partition];
    cursor.turn = place.watermark;
    if (options() != nullptr) {
      JumpGuard& guard = cursor.guard.emplace(*options());
      place.guard.hasSuspects() ? guard.load(place.guard) : guard.raiseTo(cursor.turn);
      if (actual_) actual_->guard(partition).load(place.actualGuard.value_or(guard.save()));
    }
    if (place.ended) return;
    if (rules_.follower != nullptr) return order_.add(partition, cursor.turn);
    if (!place.started() || (cursor.guard && cursor.guard->watermark() == minTime))
      cursor.firstWatermark = firstWatermark(partition);
    Timestamp opening = cursor.firstWatermark;
    if (rules_.route != nullptr && rules_.route->isEstimate) {
      const auto read = [this, partition] {
        return fetcherOf(partitions()[partition].openReader());
      };
      cursor.strays = &strays_.emplace_back(read, *rules_.route->options);
      opening = std::min(opening, cursor.strays->firstWatermark());
    }
    const Timestamp turn = place.started() ? cursor.turn : opening;
    order_.add(partition, turn);
    bound(partition, turn);
  }

  /// For the partition whose turn it was.
  void requeue(std::size_t partition) {
    const MergeCursor& cursor = cursors_[partition];
    const Timestamp turn = rules_.follower != nullptr ? cursor.turn : cursor.nextTurn();
    order_.moveFirst(turn);
    bound(partition, turn);
  }

  void dequeue(std::size_t partition) {
    order_.removeFirst();
    if (actual_) actual_->dropBound(partition);
  }

  void bound(std::size_t partition, Timestamp turn) {
    const std::optional<JumpGuard>& estimate = cursors_[partition].guard;
    if (actual_ && estimate) actual_->setBound(partition, *estimate, turn);
  }

  void tellNextStarts() {
    std::vector<StrayTimes*> order;
    order.reserve(strays_.size());
    for (StrayTimes& each : strays_) order.push_back(&each);
    std::ranges::stable_sort(order, {}, &StrayTimes::start);
    for (std::size_t i = 1; i < order.size(); ++i) order[i - 1]->setNextStart(order[i]->start());
  }

  /// What was saved spares a probe, once one probe has shown that the stages still agree with it.
  Timestamp firstWatermark(std::size_t partition) {
    PartitionState& place = partitions()[partition].place();
    std::unique_ptr<ChunkReader> reader = partitions()[partition].openReader();
    std::string version = reader->version();
    const bool known = !version.empty() && version == place.version;
    if (known && saved_ == Saved::Agrees) return place.firstWatermark;
    const Timestamp first = probe(std::move(reader));
    if (known && saved_ == Saved::Untried) {
      saved_ = first == place.firstWatermark ? Saved::Agrees : Saved::Differs;
    }
    // A probe that met an error has learnt nothing that would outlast a change of options.
    place.version = first == minTime ? "" : std::move(version);
    place.firstWatermark = first;
    return first;
  }

  std::unique_ptr<Fetcher> fetcherOf(std::unique_ptr<ChunkReader> reader) const {
    // Often two tuples are all that is wanted.
    constexpr std::size_t batchTuples = 32;
    reader->preferSmallChunks();
    return makeSerialFetcher(std::move(reader), chain(), batchTuples);
  }

  /// The first watermark that the partition gives, or would give with one more tuple.
  Timestamp probe(std::unique_ptr<ChunkReader> reader) const {
    const std::unique_ptr<Fetcher> fetcher = fetcherOf(std::move(reader));
    MergeCursor cursor;
    if (options() != nullptr) cursor.guard.emplace(*options());
    while ((cursor.fetched = fetcher->next()) != nullptr) {
      for (cursor.index = 0; !cursor.spent(); ++cursor.index) {
        const Timestamp claim = cursor.nextClaim();
        if (!cursor.guard) return claim;
        if (claim == minTime) continue;
        if (const Timestamp at = cursor.guard->watermarkAt(claim); at != minTime) return at;
        if (cursor.guard->add(claim) != minTime) return claim;
      }
      if (cursor.fetched->error) break;
    }
    return cursor.guard ? cursor.guard->likelyWatermark() : minTime;
  }

  /// The more are open, the less memory each may hold.
  void open(PartitionReader& partition) {
    constexpr std::size_t readingAheadMax = 4, largeReadersMax = 1024;
    const bool deservesReader = partition.isLarge() && ++openLarge_ <= largeReadersMax;
    if (++open_ > plainReadersMax && reopens_)
      return deservesReader ? partition.openSmall() : partition.openSparingly();
    partition.open(open_ <= readingAheadMax ? 2 : 0);
  }

  std::exception_ptr refill(std::size_t index) {
    MergeCursor& cursor = cursors_[index];
    PartitionReader& partition = partitions()[index];
    if (cursor.fetched != nullptr && cursor.fetched->error) return cursor.fetched->error;
    try {
      if (!partition.isOpen()) open(partition);
      cursor.fetched = partition.next();
    } catch (...) {
      return std::current_exception();
    }
    if (cursor.fetched == nullptr) {
      --open_;
      if (partition.isLarge()) --openLarge_;
      return nullptr;
    }
    const FetchedBatch& fetched = *cursor.fetched;
    cursor.index = std::min(partition.takeRemainder(fetched), fetched.result.size);
    cursor.badRow = 0;
    cursor.badRowPlaces = trace_.placeBadRows(fetched);
    count(fetched);
    rejectPassed(cursor);
    // Thrown before a checkpoint can come, which would take the lost tuples for passed.
    return cursor.spent() ? fetched.error : nullptr;
  }

  /// Takes one or more tuples of the partition whose turn it is.
  void take(MergeCursor& cursor) {
    if (!cursor.guard) return takeRun(cursor);
    if (rules_.follower != nullptr) return sendAndFollow(cursor, *cursor.guard);
    cursor.isPlain(cursor.nextClaim()) ? takeRun(cursor) : takeDoubtful(cursor, *cursor.guard);
  }

  /// Goes on until it is another partition's turn, or the guard has a say.
  void takeRun(MergeCursor& cursor) {
    const std::size_t begin = cursor.index;
    watermarks_.clear();
    for (Timestamp claim = cursor.nextClaim();;) {
      watermarks_.push_back(cursor.turn);
      cursor.passPlain(claim);
      if (cursor.spent()) break;
      claim = cursor.nextClaim();
      if (!cursor.isPlain(claim) || !order_.staysFirst(std::max(cursor.turn, claim))) break;
    }
    RawBatch run = cursor.fetched->result.slice(merged_.type(), begin, cursor.index);
    if (cursor.guard) run.timeline = {run.timeline.times, watermarks_.data(), minTime, cursor.turn};
    merged_.append(run);
  }

  /// Takes a partition's first tuple, a suspect, or the tuple after one of those.
  void takeDoubtful(MergeCursor& cursor, JumpGuard& guard) {
    const Timestamp claim = cursor.nextClaim();
    Timestamp before = guard.watermarkAt(claim);
    cursor.turn = cursor.nextTurn();
    Timestamp after = guard.add(claim);
    RawBatch tuple = cursor.fetched->result.slice(merged_.type(), cursor.index, cursor.index + 1);
    ++cursor.index;
    if (rules_.route != nullptr && !actual_ && claim > cursor.turn)
      return sendSuspect(tuple, guard.timeOf(cursor.turn));
    if (after == minTime && output_.stamper) {
      // The partition may have no second tuple, so those of the others may confirm this one.
      JumpGuard& whole = output_.stamper->guard();
      whole.raiseTo(merged_.after);
      before = whole.watermarkAt(cursor.turn);
      after = whole.add(cursor.turn);
    }
    tuple.timeline = {tuple.timeline.times, &before, minTime, after};
    merged_.append(tuple);
  }

  /// The guards downstream might take the suspects of several partitions for a real jump.
  void sendSuspect(const RawBatch& tuple, Timestamp ceiling) {
    flush();
    for (Stamper* stamper : rules_.route->stampers) stamper->setCeiling(ceiling);
    chain().submit(tuple);
    for (Stamper* stamper : rules_.route->stampers) stamper->setCeiling(maxTime);
  }

  void sendAndFollow(MergeCursor& cursor, JumpGuard& guard) {
    TimeFollower& follower = *rules_.follower;
    const RawBatch& tuples = cursor.fetched->result;
    const Timestamp others = order_.secondTurn().value_or(maxTime);
    // The order no longer depends on what comes of each tuple.
    const bool takesAll = others == maxTime || follower.hasLostTrack();
    const std::size_t begin =
        std::exchange(cursor.index, takesAll ? tuples.size : cursor.index + 1);
    const RawBatch run = tuples.slice(merged_.type(), begin, cursor.index);
    if (follower.hasLostTrack()) return chain().submit(run);
    follower.send(run, guard, others);
    cursor.turn = guard.watermark();
  }

  /// The least among the partitions that have more, and in the end the greatest of all.
  Timestamp followedWatermark() const {
    if (!order_.empty()) return order_.firstTurn();
    return std::ranges::max_element(cursors_, {}, &MergeCursor::turn)->turn;
  }

  void flush() {
    if (merged_.size == 0) return;
    actual_ ? actual_->send(order_.first(), merged_.view()) : chain().submit(merged_.view());
    merged_.clear();
  }

  void rejectPassed(MergeCursor& cursor) const {
    const std::size_t begin = cursor.badRow;
    const std::vector<std::size_t>& places = cursor.badRowPlaces;
    while (cursor.badRow < places.size() && places[cursor.badRow] <= cursor.index) ++cursor.badRow;
    reject(std::span(cursor.fetched->badRows).subspan(begin, cursor.badRow - begin));
  }

  enum class Saved { Untried, Agrees, Differs };

  MergeRules rules_;
  /// Where the merged tuples go.
  Output& output_;
  std::vector<MergeCursor> cursors_;
  MergeOrder<Timestamp> order_;
  std::size_t enqueued_ = 0, open_ = 0, openLarge_ = 0;
  Saved saved_ = Saved::Untried;
  TupleBuffer merged_;
  /// Of the run in hand.
  std::vector<Timestamp> watermarks_;
  BatchTrace trace_;
  std::vector<std::int64_t> uncounted_;
  std::deque<StrayTimes> strays_;
  std::optional<ActualTimes> actual_;
  bool reopens_;
};

}  // namespace

std::unique_ptr<SourceReader> makeMergeReader(const SourceReader::Parts& parts,
                                              const MergeRules& rules) {
  return std::make_unique<MergeReader>(parts, rules);
}

}  // namespace weir::detail
