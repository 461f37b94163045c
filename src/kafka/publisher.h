#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "io/live/alarm.h"
#include "kafka/marker.h"
#include "kafka/pace.h"
#include "kafka/producer.h"

namespace weir::kafka {

/// Records that are saved and handed on together. A sink numbers its records from 0.
struct Range {
  std::uint64_t first = 0;
  std::vector<Record> records;
  std::uint64_t bytes = 0;

  std::uint64_t end() const { return first + records.size(); }
};
WEIR_FIELDS(Range, first, records, bytes);

using Ranges = std::deque<std::shared_ptr<const Range>>;

/// Under what a sink publishes in transactions.
struct Identity {
  std::string transactionalId, lineage;
};
WEIR_FIELDS(Identity, transactionalId, lineage);

/// Brings ranges to Kafka, in order, on a thread of its own, for as long as that takes.
class Publisher {
 public:
  /// With an identity it is exactly once, and `published` is what Kafka is known to have.
  Publisher(const Settings& settings, OperatorContext& owner, std::string markerTopic,
            std::optional<Identity> identity, std::uint64_t published, const Ranges& ranges);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();

  /// Passes over those that it has been given before.
  void offer(const Ranges& ranges);

  /// From now on a topic that does not exist is an error, since the job has only to end.
  void expectNoMore() { expectsMore_ = false; }

  /// The first range may start with records that have been published.
  struct Backlog {
    std::uint64_t published;
    Ranges ranges;
  };
  Backlog backlog() const;

  /// Whether no more than `bytes` are left within the time. Throws what has ended the thread.
  bool awaitBacklog(std::uint64_t bytes, Duration limit);

 private:
  /// What is sent in one go, and in one transaction if there are any.
  struct Portion {
    /// These keep the records alive.
    Ranges ranges;
    std::vector<const Record*> records;
    std::uint64_t bytes = 0, end = 0;
  };

  void run();
  /// Throws unless a new producer may do better.
  void judge(const Trouble& trouble);
  /// Returns when the batches must be smaller, which takes a new producer.
  void publishAll();
  void transact(Producer& producer, const Portion& portion);
  /// The size of batch that all topics so far take.
  std::int64_t batchBytesFor(Producer& producer, const Portion& portion);
  void recover(Producer& producer);
  /// Waits until there is something to publish.
  Portion next();
  void advanceTo(std::uint64_t published);
  void noteTrouble(const Trouble& trouble);

  const Settings& settings_;
  OperatorContext& owner_;
  std::string markerTopic_;
  std::optional<Identity> identity_;
  Outage outage_;
  Counter& unpublished_;
  detail::Alarm stop_;
  std::atomic<bool> expectsMore_ = true;
  Pace pace_;
  std::int64_t batchBytes_;
  /// By topic.
  std::map<std::string, std::int64_t> batchLimits_;
  /// Whether the last transaction took so long that the broker may have timed it out.
  bool wasSlow_ = false;
  /// In a row.
  int fencings_ = 0, failures_ = 0;
  /// No commit of this run, or of one that it resumes, can have gone further.
  std::uint64_t attempted_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Ranges queue_;
  std::uint64_t published_, offered_, queuedBytes_ = 0;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace weir::kafka
