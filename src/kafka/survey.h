#pragma once

#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "io/live/alarm.h"
#include "kafka/client.h"

namespace weir::kafka {

/// By the topic's name. See `topicIdOf`.
using TopicIds = std::map<std::string, std::string>;

/// Throws `UsageError` if the pattern is no regular expression.
bool isWantedTopic(const KafkaInput& input, const std::string& topic);
bool isWanted(const KafkaInput& input, const PartitionId& id);

/// Keeps asking the cluster, on a thread of its own, which partitions a source has and where they
/// end, and commits the group's offsets. That also shows an outage, which a fetch would wait out in
/// silence. It has its own client, since a broker answers nothing else while a fetch waits.
class Survey {
 public:
  struct Findings {
    std::string cluster;
    TopicIds topicIds;
    /// Where the partitions end, and where `stopAtEnd` would stop in them.
    Offsets ends, stops;
  };

  /// It writes the eventfd `wake` when it has news. With `groupIsPosition`, the next run starts at
  /// the group's offsets, so a commit that is refused is an error.
  Survey(const Settings& settings, OperatorContext& owner, const KafkaInput& input,
         bool groupIsPosition, Outage& outage, int wake);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey() { stop(); }

  /// Null until the cluster has answered. `latest` throws the error that has ended the thread.
  std::shared_ptr<const Findings> first() const;
  std::shared_ptr<const Findings> latest() const;

  /// Brings `latest` up to date at once. Throws as `Client::fail` does.
  void look();

  /// Has the group's offsets committed soon.
  void commit(Offsets offsets);
  /// Commits them at once. Throws `Trouble`, or `StateError` if they are refused and must not be.
  void commitNow(const Offsets& offsets);
  /// Ends the thread, and commits what it has left undone.
  void finish();

  Client& client() { return client_; }

 private:
  void run();
  void stop();
  /// False if the cluster has not answered as it should.
  bool tryToLook();
  /// False if the offsets have yet to reach the group.
  bool commitPending();

  OperatorContext& owner_;
  Client client_;
  const KafkaInput& input_;
  bool groupIsPosition_;
  Outage& outage_;
  int wake_;
  detail::Alarm stop_;
  /// The last time at which no topic or partition was known to be missing.
  std::chrono::steady_clock::time_point wholeAt_ = std::chrono::steady_clock::now();

  /// Held for a whole look, so that older findings never replace newer ones.
  std::mutex looking_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Findings> first_, latest_;
  Offsets pending_, committed_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace weir::kafka
