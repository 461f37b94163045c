#include "kafka/survey.h"

#include <sys/eventfd.h>

#include <algorithm>

#include "io/log/line_pattern.h"
#include "kafka/group.h"
#include "kafka/start.h"
#include "kafka/topics.h"

namespace weir::kafka {

using Steady = std::chrono::steady_clock;

bool isWantedTopic(const KafkaInput& input, const std::string& topic) {
  if (std::ranges::count(input.topics, topic) > 0) return true;
  return !input.topicPattern.empty() &&
         !detail::LinePattern("^(?<topic>" + input.topicPattern + ")$").match(topic);
}

bool isWanted(const KafkaInput& input, const PartitionId& id) {
  const auto& [topic, number] = id;
  return isWantedTopic(input, topic) && number % input.shares == input.share &&
         (input.partitions.empty() || std::ranges::count(input.partitions, number) > 0);
}

Survey::Survey(const Settings& settings, OperatorContext& owner, const KafkaInput& input,
               bool groupIsPosition, Outage& outage, int wake)
    : owner_(owner),
      client_(RD_KAFKA_CONSUMER, settings, {}, fetcherProperties(), owner),
      input_(input),
      groupIsPosition_(groupIsPosition),
      outage_(outage),
      wake_(wake),
      thread_([this] { run(); }) {}

void Survey::stop() {
  stop_.ring();
  if (thread_.joinable()) thread_.join();
}

void Survey::finish() {
  stop();
  // A coordinator that has just moved or started needs a moment.
  const int tries = groupIsPosition_ ? 3 : outage_.reason().empty() ? 1 : 0;
  for (int left = tries; left > 0; --left) {
    if (commitPending()) return;
  }
  if (groupIsPosition_)
    throw IoError("Kafka has not taken its group's offsets, so the next run repeats messages");
}

std::shared_ptr<const Survey::Findings> Survey::first() const {
  const std::lock_guard lock(mutex_);
  return first_;
}

std::shared_ptr<const Survey::Findings> Survey::latest() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return latest_;
}

void Survey::commit(Offsets offsets) {
  const std::lock_guard lock(mutex_);
  pending_ = std::move(offsets);
}

void Survey::run() {
  constexpr Duration step = std::chrono::milliseconds(500);
  try {
    for (Steady::time_point due;; stop_.pause(std::min(step, input_.discoveryPeriod))) {
      client_.poll();
      if (Steady::now() >= due || !client_.takeConnectionError().empty()) {
        due = tryToLook() ? Steady::now() + input_.discoveryPeriod : Steady::time_point();
        eventfd_write(wake_, 1);
      }
      if (outage_.reason().empty()) commitPending();
    }
  } catch (const detail::Interrupted&) {
    return;
  } catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = std::current_exception();
    eventfd_write(wake_, 1);
  }
}

bool Survey::tryToLook() {
  try {
    look();
    outage_.end();
    wholeAt_ = Steady::now();
    return true;
  } catch (const Trouble& trouble) {
    if (!isMissing(trouble.code)) wholeAt_ = Steady::now();
    // A live job waits for its topic to be made, but one that should end has nothing to wait for.
    if (input_.stopAtEnd && Steady::now() - wholeAt_ > topicPropagation)
      throw IoError(trouble.text);
    outage_.begin(trouble.text);
    return false;
  }
}

void Survey::look() {
  const std::lock_guard alone(looking_);
  auto found = std::make_shared<Findings>();
  Offsets wanted;
  std::vector<std::string> topics = input_.topics;
  if (!input_.topicPattern.empty()) {
    for (std::string& topic : client_.topicNames()) {
      // Kafka's own topics are not for consumers.
      if (!topic.starts_with("__") && isWantedTopic(input_, topic))
        topics.push_back(std::move(topic));
    }
  }
  for (const std::string& topic : topics) {
    const std::int32_t count = client_.partitionCount(topic);
    for (const std::int32_t number : input_.partitions) {
      if (number >= count)
        client_.fail(RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION, nameOf({topic, number}));
    }
    for (std::int32_t number = 0; number < count; ++number) {
      if (isWanted(input_, {topic, number})) wanted[{topic, number}] = RD_KAFKA_OFFSET_END;
    }
    found->topicIds[topic] = topicIdOf(client_, topic);
  }
  found->ends = client_.offsetsAt(wanted);
  if (input_.stopAtEnd) found->stops = stopOffsets(client_, input_, found->ends);
  if (char* cluster = rd_kafka_clusterid(client_.get(), 0)) {
    found->cluster = cluster;
    rd_kafka_mem_free(client_.get(), cluster);
  }
  const std::lock_guard lock(mutex_);
  latest_ = std::move(found);
  if (!first_) first_ = latest_;
}

void Survey::commitNow(const Offsets& offsets) {
  const std::optional<std::string> refusal = commitToGroup(client_, offsets);
  if (refusal && groupIsPosition_)
    throw StateError(*refusal + ". With no state directory, they are where its next run starts");
  if (refusal) owner_.warn(*refusal);
}

bool Survey::commitPending() {
  std::unique_lock lock(mutex_);
  Offsets offsets = pending_;
  lock.unlock();
  if (offsets == committed_) return true;
  try {
    commitNow(offsets);
  } catch (const Trouble&) {
    return false;
  }
  committed_ = std::move(offsets);
  return true;
}

}  // namespace weir::kafka
