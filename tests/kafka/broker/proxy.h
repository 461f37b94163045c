#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "support/sockets.h"

namespace weir::test {

/// By their numbers in Kafka's protocol.
enum class Request {
  Produce = 0,
  Fetch = 1,
  CreateTopics = 19,
  InitProducerId = 22,
  AddPartitionsToTxn = 24,
  EndTxn = 26
};

/// Stands between clients and the broker, to stop them at a chosen point of the protocol.
class Proxy {
 public:
  enum class Lose { Request, Reply };

  explicit Proxy(int brokerPort);
  ~Proxy();

  int port() const { return listener_.port(); }
  std::string address() const { return "127.0.0.1:" + std::to_string(port()); }

  /// Has the `count`th such request, or its reply, get lost, and from then on all else.
  void arm(Request request, Lose lose, int count = 1);
  void awaitLoss();
  /// Closes the connections that have lost something, and lets all pass again.
  void mend();

  /// Until `mend`, such a request has `after` in the place of `before`, which is as long.
  void rewrite(Request request, const std::string& before, const std::string& after);
  /// All that the broker has sent through it.
  std::size_t replyBytes() const { return replyBytes_; }

 private:
  struct Trap {
    Request request;
    Lose lose;
    int count;
  };
  struct Rewriting {
    Request request;
    std::string before, after;
  };
  struct Connection;

  void run();
  bool passRequests(Connection& connection);
  bool passReplies(Connection& connection);
  void spring();

  int brokerPort_;
  Socket listener_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Trap> trap_;
  std::optional<Rewriting> rewriting_;
  std::atomic<std::size_t> replyBytes_ = 0;
  bool sprung_ = false, ended_ = false;
  std::thread thread_;
};

}  // namespace weir::test
