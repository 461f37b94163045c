#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "io/live/alarm.h"
#include "kafka/client.h"

namespace weir::kafka {

bool isWanted(const KafkaInput& input, const PartitionId& id);

/// Keeps asking the cluster, on a thread of its own, which partitions a source has and where they
/// end. That also shows an outage, which a fetch would wait out in silence.
class Survey {
 public:
  struct Findings {
    std::string cluster;
    Offsets ends;
  };

  /// It writes the eventfd `wake` when it has news.
  Survey(Client& client, const KafkaInput& input, Outage& outage, int wake);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey();

  /// Null until the cluster has answered.
  std::shared_ptr<const Findings> first() const;
  std::shared_ptr<const Findings> latest() const;

  /// Has the group's offsets committed soon, and before it ends.
  void commit(Offsets offsets);

 private:
  void run();
  void look();
  void commitPending();

  Client& client_;
  const KafkaInput& input_;
  Outage& outage_;
  int wake_;
  detail::Alarm stop_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Findings> first_, latest_;
  Offsets pending_, committed_;
  std::thread thread_;
};

}  // namespace weir::kafka
