#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "kafka/members.h"

namespace weir::kafka {

/// Whether the code says that a message, or the batch that it is in, is too large for the topic.
bool isTooLarge(Code code);

/// An idempotent producer, with transactions if it has an id. A call throws `UsageError` or
/// `DataError` if trying again cannot help, and otherwise `Trouble`, after which it is of no use.
class Producer {
 public:
  /// `wait` is called every so often while a call goes unanswered, and may throw.
  Producer(const Settings& settings, const std::string& transactionalId, std::int64_t batchBytes,
           OperatorContext& owner, std::function<void(const Trouble&)> wait);
  Producer(const Producer&) = delete;
  Producer& operator=(const Producer&) = delete;
  /// Aborts an open transaction, which would hold up all readers of its partitions until it
  /// expired.
  ~Producer();

  /// Returns once the cluster has answered.
  void connect();
  /// The largest batch that the topic takes, if the cluster says so.
  std::optional<std::int64_t> batchLimitOf(const std::string& topic);
  /// Fences earlier producers of its id, and settles the transaction that they left.
  void initialize();
  void begin();
  void send(const Record& record);
  /// Waits until all has been acknowledged.
  void flush();
  void commit();

 private:
  void call(rd_kafka_error_t* (*function)(rd_kafka_t*, int));
  void noteSilence();
  void checkDelivery();
  /// Throws the error that has made the producer drop or refuse messages, if there is one.
  void checkState();
  [[noreturn]] void fail(const rd_kafka_error_t& error) const;
  [[noreturn]] static void fail(const Trouble& trouble);

  Client client_;
  std::function<void(const Trouble&)> wait_;
  bool inTransaction_ = false;
  /// All that it has sent to.
  std::set<std::string> topics_;
};

}  // namespace weir::kafka
