#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "native/fields.h"
#include "native/instance.h"
#include "native/merger.h"
#include "native/outbox.h"

namespace weir::flink {

/// What a task has for its host. It is encoded in this order, with a count before each list.
struct Poll {
  /// There is more to do at once.
  bool busy = false;
  /// No instance holds back the watermark, though some have yet to end.
  bool idle = false;
  /// All its instances have ended.
  bool ended = false;
  /// To be sent after the packets.
  Timestamp watermark = minTime;
  /// The partitions of Kafka that the host should pause, since they are too far ahead of another.
  std::vector<std::uint32_t> ahead;
  std::vector<std::string> warnings, packets;
};

/// By operator and name. Each is encoded as those two texts and a 64-bit number.
using Metrics = std::map<std::pair<std::string, std::string>, std::int64_t>;

std::string encode(const Poll& poll);
std::string encode(const Metrics& metrics);

/// The instances of one section that one of Flink's subtasks runs. After a shuffle, an instance's
/// number is its key group; for a source, it is any that the job's other instances do not have.
class Task {
 public:
  /// With `merges`, several instances send it tuples with event time.
  Task(Builder builder, std::size_t section, bool merges);

  /// `file` is for a section of files. `state` is from `save`, or empty.
  void add(std::uint32_t instance, const std::string& file, std::string_view state);

  /// How far a partition's watermark may pass the least of the task's before a poll names it.
  void limitDrift(Duration drift) { driftMax_ = drift; }

  /// Throws `StateError` for a key group that it does not have.
  void push(std::string_view packet);
  void pushMessages(std::uint32_t instance, std::string_view messages);

  /// The least watermark of the senders.
  void advance(Timestamp watermark);
  void end(std::uint32_t instance);

  /// Has sources read a little, and fires timers. `behind` says that the host has messages which it
  /// has yet to push, so that a partition's silence proves nothing.
  Poll poll(bool behind = false);

  /// The host polls before its barrier. What saving gives rise to is kept in the state as well.
  std::string save(std::uint32_t instance);

  Metrics metrics() const;

  /// What a source reads at once: enough that each key group gets a packet worth sending.
  int batchesPerPoll = 32;

 private:
  struct Member {
    std::unique_ptr<Instance> instance;
    std::unique_ptr<Merger> merger;
    /// Packets that belong after a barrier, until the next poll.
    std::vector<std::string> unsent;
    bool paused = false;
  };

  const Section& section() const { return deployment_.sections[section_]; }
  Member& memberOf(std::uint32_t instance);
  Blueprint blueprintFor(const std::string& file) const;
  void release(Member& member, Timestamp watermark);
  bool read();
  void findWatermark(Poll& poll) const;
  void findPartitionsAhead(Poll& poll);
  void warnOfWaiting();
  void reject(Instance& instance, const BadRow& row);
  void warn(const std::string& warning);

  Builder builder_;
  Blueprint graph_;
  Deployment deployment_;
  std::size_t section_;
  bool merges_;
  Duration driftMax_ = Duration::max();
  Outbox outbox_;
  /// For what comes through the shuffle or from Kafka.
  detail::TupleBuffer tuples_;
  std::vector<std::uint32_t> origins_;
  std::set<std::string> warned_;
  std::vector<std::string> warnings_;
  /// What the host's reading has counted.
  Metrics read_;
  std::map<std::uint32_t, Member> members_;
};

}  // namespace weir::flink
