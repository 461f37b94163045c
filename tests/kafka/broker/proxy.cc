#include "kafka/broker/proxy.h"

#include <poll.h>

#include <list>
#include <vector>

#include "support/live.h"

namespace weir::test {
namespace {

std::uint32_t bigEndianAt(const std::string& bytes, std::size_t at, std::size_t size) {
  std::uint32_t number = 0;
  for (const char byte : bytes.substr(at, size))
    number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// Empty unless `bytes` start with a whole one.
std::string takeFrame(std::string& bytes) {
  const std::size_t size = 4 + bigEndianAt(bytes, 0, 4);
  if (bytes.size() < size) return {};
  std::string frame = bytes.substr(0, size);
  bytes.erase(0, size);
  return frame;
}

}  // namespace

struct Proxy::Connection {
  Socket client, broker;
  std::string requests, replies;
  std::optional<std::uint32_t> doomedReply;
  bool hasLost = false;
};

Proxy::Proxy(int brokerPort) : brokerPort_(brokerPort) {
  listener_.listen();
  thread_ = std::thread([this] { run(); });
}

Proxy::~Proxy() {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  Socket().connect(port());
  thread_.join();
}

void Proxy::arm(Request request, Lose lose, int count) {
  const std::lock_guard lock(mutex_);
  trap_ = {request, lose, count};
}

void Proxy::awaitLoss() {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [this] { return sprung_; }))
    throw std::runtime_error("the request never came");
}

void Proxy::mend() {
  {
    const std::lock_guard lock(mutex_);
    trap_.reset();
    rewriting_.reset();
    sprung_ = false;
  }
  Socket().connect(port());
}

void Proxy::rewrite(Request request, const std::string& before, const std::string& after) {
  const std::lock_guard lock(mutex_);
  rewriting_ = {request, before, after};
}

void Proxy::spring() {
  sprung_ = true;
  changed_.notify_all();
}

bool Proxy::passRequests(Connection& connection) {
  const std::string more = connection.client.receive();
  connection.requests += more;
  for (std::string frame; !(frame = takeFrame(connection.requests)).empty();) {
    const auto request = static_cast<Request>(bigEndianAt(frame, 4, 2));
    if (rewriting_ && request == rewriting_->request) {
      if (const std::size_t at = frame.find(rewriting_->before); at != std::string::npos)
        frame.replace(at, rewriting_->before.size(), rewriting_->after);
    }
    if (trap_ && request == trap_->request && --trap_->count == 0) {
      if (trap_->lose == Lose::Request) spring();
      connection.doomedReply = bigEndianAt(frame, 8, 4);
    }
    connection.hasLost |= sprung_;
    if (!connection.hasLost) connection.broker.send(frame);
  }
  return !more.empty();
}

bool Proxy::passReplies(Connection& connection) {
  const std::string more = connection.broker.receive();
  connection.replies += more;
  replyBytes_ += more.size();
  for (std::string frame; !(frame = takeFrame(connection.replies)).empty();) {
    if (bigEndianAt(frame, 4, 4) == connection.doomedReply) spring();
    connection.hasLost |= sprung_;
    if (!connection.hasLost) connection.client.send(frame);
  }
  return !more.empty();
}

void Proxy::run() {
  for (std::list<Connection> connections;;) {
    std::vector<pollfd> watched{{listener_.get(), POLLIN, 0}};
    for (const Connection& each : connections)
      watched.insert(watched.end(),
                     {{each.client.get(), POLLIN, 0}, {each.broker.get(), POLLIN, 0}});
    poll(watched.data(), watched.size(), -1);
    const std::lock_guard lock(mutex_);
    if (ended_) return;
    std::size_t at = 1;
    connections.remove_if([&](Connection& each) {
      const bool asks = watched[at].revents != 0, answers = watched[at + 1].revents != 0;
      at += 2;
      return (each.hasLost && !sprung_) || (asks && !passRequests(each)) ||
             (answers && !passReplies(each));
    });
    if (watched[0].revents == 0) continue;
    connections.push_back({listener_.accept(), Socket()});
    if (!connections.back().broker.connect(brokerPort_)) connections.pop_back();
  }
}

}  // namespace weir::test
