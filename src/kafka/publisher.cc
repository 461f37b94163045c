#include "kafka/publisher.h"

#include <algorithm>

namespace weir::kafka {
namespace {

bool isFencing(Code code) {
  return code == RD_KAFKA_RESP_ERR__FENCED || code == RD_KAFKA_RESP_ERR_PRODUCER_FENCED ||
         code == RD_KAFKA_RESP_ERR_INVALID_PRODUCER_EPOCH;
}

}  // namespace

Publisher::Publisher(const Settings& settings, const Owner& owner, std::string markerTopic,
                     std::optional<Identity> identity, std::uint64_t published,
                     const Ranges& ranges)
    : settings_(settings),
      owner_(owner),
      markerTopic_(std::move(markerTopic)),
      identity_(std::move(identity)),
      outage_(owner, settings.properties.at("bootstrap.servers")),
      unpublished_(owner.counter("unpublished").ofThisRun()),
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
    if (range->first < offered_) continue;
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

Ranges Publisher::next() {
  constexpr std::uint64_t transactionBytes = std::uint64_t{16} << 20;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !queue_.empty() || stop_.rung(); });
  if (stop_.rung()) throw detail::Interrupted{};
  Ranges ranges;
  for (std::uint64_t bytes = 0; ranges.size() < queue_.size() && bytes < transactionBytes;)
    bytes += ranges.emplace_back(queue_[ranges.size()])->bytes;
  return ranges;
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
  constexpr int fencingsMax = 5;
  try {
    for (;; stop_.pause(std::chrono::milliseconds(200))) {
      try {
        publishAll();
      } catch (const Trouble& trouble) {
        if (!identity_) throw IoError("cannot publish to Kafka: " + trouble.text);
        // A transaction that the broker has timed out looks the same.
        if (isFencing(trouble.code) && ++fencings_ > fencingsMax)
          throw StateError("another producer keeps taking the transactional.id " +
                           identity_->transactionalId);
        // A topic that has just been made is not known everywhere at once.
        if (++failures_ > 1) noteTrouble(trouble);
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

void Publisher::publishAll() {
  Producer producer(settings_, identity_ ? identity_->transactionalId : "", owner_,
                    [this](const Trouble& trouble) { noteTrouble(trouble); });
  if (identity_) {
    recover(producer);
  } else {
    producer.connect();
    advanceTo(0);
  }
  for (;; fencings_ = failures_ = 0) {
    const Ranges ranges = next();
    const std::uint64_t end = ranges.back()->end();
    if (identity_) producer.begin();
    for (const auto& range : ranges) {
      for (const Record& record : range->records) producer.send(record);
    }
    if (identity_) {
      producer.send({.topic = markerTopic_,
                     .partition = 0,
                     .key = identity_->transactionalId,
                     .value = ProgressMarker{identity_->lineage, end}.text()});
    }
    producer.flush();
    attempted_ = std::max(attempted_, end);
    if (identity_) producer.commit();
    advanceTo(end);
  }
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
  const auto endsThere = [&](const auto& range) { return range->end() == next; };
  if (next > attempted_ ||
      (next > known.published && std::ranges::none_of(known.ranges, endsThere)))
    throw refuse("is ahead of the checkpoint");
  advanceTo(next);
}

}  // namespace weir::kafka
