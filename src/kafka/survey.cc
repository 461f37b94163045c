#include "kafka/survey.h"

#include <sys/eventfd.h>

#include <algorithm>

namespace weir::kafka {

bool isWanted(const KafkaInput& input, const PartitionId& id) {
  const auto& [topic, number] = id;
  return std::ranges::count(input.topics, topic) > 0 && number % input.shares == input.share &&
         (input.partitions.empty() || std::ranges::count(input.partitions, number) > 0);
}

Survey::Survey(Client& client, const KafkaInput& input, Outage& outage, int wake)
    : client_(client), input_(input), outage_(outage), wake_(wake), thread_([this] { run(); }) {}

Survey::~Survey() {
  stop_.ring();
  thread_.join();
  if (outage_.reason().empty()) commitPending();
}

std::shared_ptr<const Survey::Findings> Survey::first() const {
  const std::lock_guard lock(mutex_);
  return first_;
}

std::shared_ptr<const Survey::Findings> Survey::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

void Survey::commit(Offsets offsets) {
  const std::lock_guard lock(mutex_);
  pending_ = std::move(offsets);
}

void Survey::run() {
  using Steady = std::chrono::steady_clock;
  constexpr Duration step = std::chrono::milliseconds(500);
  try {
    for (Steady::time_point due;; stop_.pause(std::min(step, input_.discoveryPeriod))) {
      client_.poll();
      if (Steady::now() >= due || !client_.takeConnectionError().empty()) {
        try {
          look();
          outage_.end();
          due = Steady::now() + input_.discoveryPeriod;
        } catch (const Trouble& trouble) {
          outage_.begin(trouble.text);
          due = {};
        }
        eventfd_write(wake_, 1);
      }
      if (outage_.reason().empty()) commitPending();
    }
  } catch (const detail::Interrupted&) {
    return;
  }
}

void Survey::look() {
  Offsets wanted;
  for (const std::string& topic : input_.topics) {
    const std::int32_t count = client_.partitionCount(topic);
    for (const std::int32_t number : input_.partitions) {
      if (number >= count)
        client_.fail(RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION, nameOf({topic, number}));
    }
    for (std::int32_t number = 0; number < count; ++number) {
      if (isWanted(input_, {topic, number})) wanted[{topic, number}] = RD_KAFKA_OFFSET_END;
    }
  }
  auto found = std::make_shared<Findings>();
  found->ends = client_.offsetsAt(wanted);
  if (char* cluster = rd_kafka_clusterid(client_.get(), 0)) {
    found->cluster = cluster;
    rd_kafka_mem_free(client_.get(), cluster);
  }
  const std::lock_guard lock(mutex_);
  latest_ = std::move(found);
  if (!first_) first_ = latest_;
}

void Survey::commitPending() {
  std::unique_lock lock(mutex_);
  Offsets offsets = pending_;
  lock.unlock();
  if (offsets == committed_) return;
  // A call that waits for its answer would have no limit.
  const Queue answers(rd_kafka_queue_new(client_.get()));
  rd_kafka_commit_queue(client_.get(), listOf(offsets).get(), answers.get(), nullptr, nullptr);
  const Event answer(rd_kafka_queue_poll(answers.get(), callMilliseconds));
  if (answer && rd_kafka_event_error(answer.get()) == RD_KAFKA_RESP_ERR_NO_ERROR)
    committed_ = std::move(offsets);
}

}  // namespace weir::kafka
