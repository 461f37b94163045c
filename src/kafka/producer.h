#pragma once

#include <functional>
#include <string>

#include "kafka/members.h"

namespace weir::kafka {

/// An idempotent producer, with transactions if it has an id. A call throws `UsageError` or
/// `DataError` if trying again cannot help, and otherwise `Trouble`, after which it is of no use.
class Producer {
 public:
  /// `wait` is called every so often while a call goes unanswered, and may throw.
  Producer(const Settings& settings, const std::string& transactionalId, const Owner& owner,
           std::function<void(const Trouble&)> wait);

  /// Returns once the cluster has answered.
  void connect();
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
  [[noreturn]] static void fail(const Trouble& trouble);

  Client client_;
  std::function<void(const Trouble&)> wait_;
};

}  // namespace weir::kafka
