#include "kafka/publisher.h"

#include <algorithm>

namespace weir::kafka {
namespace {

bool isFencing(Code code) {
  return code == RD_KAFKA_RESP_ERR__FENCED || code == RD_KAFKA_RESP_ERR_PRODUCER_FENCED ||
         code == RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH;
}

}  // namespace

Publisher::Publisher(const Settings& settings, OperatorContext& owner, std::string markerTopic,
                     std::optional<Identity> identity, std::uint64_t published,
                     const Ranges& ranges)
    : settings_(settings),
      owner_(owner),
      markerTopic_(std::move(markerTopic)),
      identity_(std::move(identity)),
      outage_(owner, settings.properties.at("bootstrap.servers")),
      unpublished_(owner.counter("unpublished").ofThisRun()),
      pace_(std::chrono::milliseconds(settings.number("transaction.timeout.ms", 60'000))),
      batchBytes_(settings.number("batch.size", messageBytesDefault)),
      published_(published),
      offered_(published) {
  offer(ranges);
  attempted_ = offered_;
  thread_ = std::thread([this] { run(); });
}

Publisher::~Publisher() {
  std::unique_lock lock(mutex_);
  stop_.ring();
  changed_.notify_all();
  lock.unlock();
  thread_.join();
}

void Publisher::offer(const Ranges& ranges) {
  const std::lock_guard lock(mutex_);
  for (const auto& range : ranges) {
    if (range->end() <= offered_) continue;
    queue_.push_back(range);
    offered_ = range->end();
    queuedBytes_ += range->bytes;
  }
  unpublished_.set(static_cast<std::int64_t>(offered_ - published_));
  changed_.notify_all();
}

Publisher::Backlog Publisher::backlog() const {
  const std::lock_guard lock(mutex_);
  return {published_, queue_};
}

bool Publisher::awaitBacklog(std::uint64_t bytes, Duration limit) {
  std::unique_lock lock(mutex_);
  const bool reached =
      changed_.wait_for(lock, limit, [&] { return queuedBytes_ <= bytes || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  return reached;
}

Publisher::Portion Publisher::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !queue_.empty() || stop_.rung(); });
  if (stop_.rung()) throw detail::Interrupted{};
  Portion portion{.ranges = queue_, .end = published_};
  lock.unlock();
  for (const auto& range : portion.ranges) {
    for (; portion.end < range->end() && portion.bytes < pace_.bytes(); ++portion.end)
      portion.bytes +=
          portion.records.emplace_back(&range->records[portion.end - range->first])->bytes();
  }
  return portion;
}

void Publisher::advanceTo(std::uint64_t published) {
  outage_.end();
  owner_.setWait(Wait::Quiet);
  const std::lock_guard lock(mutex_);
  for (published_ = published; !queue_.empty() && queue_.front()->end() <= published;
       queue_.pop_front())
    queuedBytes_ -= queue_.front()->bytes;
  unpublished_.set(static_cast<std::int64_t>(offered_ - published_));
  changed_.notify_all();
}

void Publisher::noteTrouble(const Trouble& trouble) {
  if (stop_.rung()) throw detail::Interrupted{};
  outage_.begin(trouble.text);
  owner_.setWait(Wait::Fault, outage_.reason());
}

/// Whatever has gone wrong with a transaction, a new producer settles it, and the marker says how.
void Publisher::run() {
  try {
    for (;; stop_.pause(std::chrono::milliseconds(200))) {
      try {
        publishAll();
      } catch (const Trouble& trouble) {
        judge(trouble);
      }
    }
  } catch (const detail::Interrupted&) {
    return;
  } catch (...) {
    std::unique_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
    lock.unlock();
    // The sink throws it when it is closed, if nothing makes it look sooner.
    owner_.requestShutdown();
  }
}

void Publisher::judge(const Trouble& trouble) {
  constexpr int fencingsMax = 5;
  if (isTooLarge(trouble.code)) {
    // The broker's limit is on a whole batch. In batches this small, it is one message that fails.
    constexpr std::int64_t batchBytesMin = 256;
    if (!identity_ || batchBytes_ <= batchBytesMin)
      throw DataError(trouble.text + ": raise message.max.bytes, here and in the topic");
    batchBytes_ /= 16;
    return;
  }
  if (!identity_) throw IoError("cannot publish to Kafka: " + trouble.text);
  // A transaction that the broker has timed out looks like one that was fenced.
  if (!std::exchange(wasSlow_, false) && isFencing(trouble.code) && ++fencings_ > fencingsMax)
    throw StateError("another producer keeps taking the transactional.id " +
                     identity_->transactionalId);
  // A topic that has just been made is not known everywhere at once.
  if (++failures_ > 1) noteTrouble(trouble);
}

void Publisher::publishAll() {
  Producer producer(settings_, identity_ ? identity_->transactionalId : "", batchBytes_, owner_,
                    [this](const Trouble& trouble) { noteTrouble(trouble); });
  if (identity_) {
    recover(producer);
  } else {
    producer.connect();
    advanceTo(backlog().published);
  }
  for (;; fencings_ = failures_ = 0) {
    const Portion portion = next();
    if (identity_) {
      transact(producer, portion);
    } else {
      // With no transaction to abort, a batch that is refused could not be sent again in its place.
      if (const std::int64_t fitting = batchBytesFor(producer, portion);
          std::exchange(batchBytes_, fitting) != fitting)
        return;
      for (const Record* record : portion.records) producer.send(*record);
      producer.flush();
    }
    advanceTo(portion.end);
  }
}

void Publisher::transact(Producer& producer, const Portion& portion) {
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::steady_clock::now() - start; };
  try {
    producer.begin();
    for (const Record* record : portion.records) producer.send(*record);
    producer.send({.topic = markerTopic_,
                   .partition = 0,
                   .key = identity_->transactionalId,
                   .value = ProgressMarker{identity_->lineage, portion.end}.text()});
    producer.flush();
    attempted_ = std::max(attempted_, portion.end);
    producer.commit();
  } catch (const Trouble& trouble) {
    // The producer has already waited for a topic that is new to become known.
    if (isMissing(trouble.code) && !expectsMore_)
      throw IoError("cannot publish to Kafka: " + trouble.text);
    wasSlow_ = pace_.isSlow(elapsed());
    pace_.note(portion.bytes, elapsed(), false);
    throw;
  }
  pace_.note(portion.bytes, elapsed(), true);
}

std::int64_t Publisher::batchBytesFor(Producer& producer, const Portion& portion) {
  // Where a topic's limit is unknown, the default of Java's client is taken to suit it.
  constexpr std::int64_t modestBytes = 16'384;
  for (const Record* record : portion.records) {
    if (!batchLimits_.contains(record->topic))
      batchLimits_[record->topic] = producer.batchLimitOf(record->topic)
                                        .value_or(settings_.number("batch.size", modestBytes));
  }
  std::int64_t bytes = batchBytes_;
  for (const auto& [topic, limit] : batchLimits_) bytes = std::min(bytes, limit);
  return bytes;
}

void Publisher::recover(Producer& producer) {
  producer.initialize();
  const std::string& id = identity_->transactionalId;
  std::optional<ProgressMarker> marker =
      readMarker(settings_, owner_, markerTopic_, id,
                 [this](const Trouble& trouble) { noteTrouble(trouble); });
  const Backlog known = backlog();
  const auto refuse = [&](const std::string& why) {
    return StateError("the marker of " + id + " in the topic " + markerTopic_ + ' ' + why +
                      ", so there is no telling what has been published");
  };
  if (marker && marker->lineage != identity_->lineage) {
    // A fresh start takes over from an earlier job, until it has published something itself.
    if (marker->lineage > identity_->lineage || known.published > 0)
      throw refuse("is another job's");
    marker.reset();
  }
  const std::uint64_t next = marker ? marker->next : 0;
  if (next < known.published) throw refuse(marker ? "is behind the checkpoint" : "is missing");
  if (next > attempted_) throw refuse("is ahead of the checkpoint");
  advanceTo(next);
}

}  // namespace weir::kafka
