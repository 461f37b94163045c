#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include "io/live/codec.h"
#include "io/net/connections.h"

namespace weir {
namespace detail {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

/// Sends from a thread, so that a slow peer pauses the sources and holds up no lane.
class TcpOutput final : public LiveOutput {
 public:
  TcpOutput(OperatorContext& op, const Schema& schema, const TcpOptions& options,
            const RecordFormat& format)
      : owner_(op),
        records_(format, schema),
        printer_(records_.print()),
        connections_(owner_, options) {
    printer_->appendHeader(header_);
    owner_.createThreads(1);
  }

  void write(const void* tuples, std::size_t count) override {
    std::string bytes;
    printer_->append(tuples, count, bytes);
    enqueue(std::move(bytes), false);
  }

  void process(Punctuation punctuation) override {
    std::string bytes;
    printer_->appendMarker(punctuation, bytes);
    enqueue(std::move(bytes), punctuation == Punctuation::FinalMarker);
  }

  void run() override {
    try {
      if (!socket_) reconnect();
      while (const std::string* bytes = front()) {
        while (!peerIsThere() || !send(*bytes)) reconnect();
        pop();
      }
      hangUp();
    } catch (const Interrupted&) {
      hangUpSoon();
    }
  }

  void interrupt() override { alarm_.ring(); }

  std::string caveat() const override {
    return "rows on a socket may repeat or be lost after a crash";
  }

  void close() override {
    if (queuedBytes_ == 0) return;
    owner_.warn(std::to_string(queuedBytes_) + " bytes of rows have not been sent to " +
                connections_.name() +
                (owner_.consistentRegion() == nullptr ? "" : ": they are in the checkpoint"));
  }

  std::string describeState() const override { return "the rows that it has yet to send"; }

  /// What goes out after the last cut of a run is sent again by the next.
  void drain() override {
    if (!owner_.stopRequested()) return;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::seconds(1),
                      [this] { return queue_.empty() || !connected_; });
  }

  void checkpoint(Checkpoint& checkpoint) override {
    const std::lock_guard lock(mutex_);
    checkpoint << queue_;
  }

  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    auto unsent = checkpoint.take<std::deque<std::string>>();
    // Within a run, the queue still has whatever it has not sent.
    if (hasQueued_) return;
    for (std::string& bytes : unsent) enqueue(std::move(bytes), false);
  }

  void resetToInitialState() override {
    const std::lock_guard lock(mutex_);
    ended_ = false;
  }

 private:
  static constexpr std::size_t queuedBytesMax = std::size_t{1} << 20,
                               pieceBytes = std::size_t{16} << 10;

  /// What has come from the other side of this connection.
  struct Peer {
    bool hasWritten = false, hasEnded = false, hasReset = false;
  };

  void enqueue(std::string bytes, bool ends) {
    const std::lock_guard lock(mutex_);
    ended_ = ends;
    hasQueued_ = true;
    queuedBytes_ += bytes.size();
    // The first is the thread's.
    if (queue_.size() > 1 && queue_.back().size() < pieceBytes) {
      queue_.back() += bytes;
    } else if (!bytes.empty()) {
      queue_.push_back(std::move(bytes));
    }
    if (queuedBytes_ >= queuedBytesMax) owner_.setRoom(0, 0);
    if (std::exchange(asleep_, false)) doorbell_.ring();
  }

  /// Whole records. Null at the end.
  const std::string* front() {
    for (;;) {
      std::unique_lock lock(mutex_);
      if (!queue_.empty()) return &queue_.front();
      if (ended_) return nullptr;
      if (alarm_.rung()) throw Interrupted{};
      doorbell_.clear();
      asleep_ = true;
      lock.unlock();
      std::array<pollfd, 3> watched{{{peer_.hasEnded ? -1 : socket_.get(), POLLIN, 0},
                                     {doorbell_.descriptor(), POLLIN, 0},
                                     {alarm_.descriptor(), POLLIN, 0}}};
      if (poll(watched.data(), watched.size(), -1) > 0 && watched[0].revents != 0) discardInput();
    }
  }

  void pop() {
    const std::lock_guard lock(mutex_);
    queuedBytes_ -= queue_.front().size();
    queue_.pop_front();
    if (queuedBytes_ < queuedBytesMax / 2) owner_.setRoom(0, SIZE_MAX);
    changed_.notify_all();
  }

  bool peerIsThere() const {
    return !connections_.options().checksPeer ||
           !alarm_.await(socket_.get(), POLLRDHUP, Duration{});
  }

  bool send(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count >= 0) {
        bytes.remove_prefix(count);
      } else if (errno == EAGAIN) {
        alarm_.await(socket_.get(), peer_.hasEnded ? POLLOUT : POLLOUT | POLLIN);
        discardInput();
      } else if (errno != EINTR) {
        return false;
      }
    }
    return true;
  }

  void reconnect() {
    do {
      if (connections_.spent())
        throw IoError("the last connection at " + connections_.name() +
                      " has closed, with rows to send");
      if (socket_) {
        owner_.warn("a connection at " + connections_.name() +
                    " has closed, so the rows on their way may be lost or sent again");
      }
      socket_.close();
      connected_ = false;
      socket_ = connections_.next(alarm_);
      peer_ = {};
      connected_ = true;
    } while (!send(header_));
  }

  /// A peer whose answers are not read would soon stop reading. True if any had come.
  bool discardInput() {
    if (peer_.hasEnded) return false;
    std::array<char, 65536> unread;
    const ssize_t count = recv(socket_.get(), unread.data(), unread.size(), 0);
    peer_.hasWritten |= count > 0;
    peer_.hasReset = count < 0 && errno != EAGAIN && errno != EINTR;
    peer_.hasEnded = count == 0 || peer_.hasReset;
    return count > 0;
  }

  /// Whether the peer's kernel has every row. The end of the stream counts as one more byte.
  bool allHasArrived() const {
    int onTheirWay = 0;
    return ioctl(socket_.get(), SIOCOUTQ, &onTheirWay) != 0 || onTheirWay <= 1;
  }

  /// Input that meets a closed socket resets the connection, and the rows that the peer has yet to
  /// read are lost. So this waits for the peer to close, or to fall silent once it has them all.
  /// False if `limit` comes first.
  bool awaitPeersEnd(const Alarm& alarm, Steady::time_point limit) {
    shutdown(socket_.get(), SHUT_WR);
    for (auto lastSign = Steady::now(); Steady::now() < limit;) {
      if (discardInput() || !allHasArrived()) lastSign = Steady::now();
      int error = 0;
      socklen_t size = sizeof error;
      getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
      // After the peer's own end, a reset may answer no more than the end of the stream.
      peer_.hasReset |= error != 0 && !(peer_.hasEnded && allHasArrived());
      const bool silent = Steady::now() - lastSign >= (peer_.hasWritten ? 10s : 2s);
      if (peer_.hasReset || ((peer_.hasEnded || silent) && allHasArrived())) return true;
      alarm.await(peer_.hasEnded ? -1 : socket_.get(), POLLIN, 20ms);
    }
    return false;
  }

  void hangUp() {
    const std::string wait = "it waits for the peer at " + connections_.name() + " to close";
    owner_.setWait(Wait::Quiet, wait);
    if (!awaitPeersEnd(alarm_, Steady::now() + 30s)) {
      owner_.warn(wait + ", which may still be reading");
      awaitPeersEnd(alarm_, Steady::time_point::max());
    }
    socket_.close();
    if (peer_.hasReset)
      throw IoError("the peer at " + connections_.name() + " has closed without reading every row");
  }

  /// For a job that stops. The kernel goes on sending to a peer that does not answer.
  void hangUpSoon() {
    if (socket_) discardInput();
    if (socket_ && peer_.hasWritten && !awaitPeersEnd(Alarm(), Steady::now() + 5s)) {
      owner_.warn("the peer at " + connections_.name() +
                  " has not closed, so the rows on their way may be lost");
    }
    socket_.close();
  }

  OperatorContext& owner_;
  Records records_;
  std::unique_ptr<RecordPrinter> printer_;
  Connections connections_;
  std::string header_;
  Alarm alarm_;
  Descriptor socket_;
  Peer peer_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// Wakes the thread, which watches the socket as well while it has nothing to send.
  Alarm doorbell_;
  std::deque<std::string> queue_;
  std::size_t queuedBytes_ = 0;
  bool ended_ = false, hasQueued_ = false, asleep_ = false;
  std::atomic<bool> connected_ = false;
};

}  // namespace
}  // namespace detail

Destination toTcp(TcpOptions options, RecordFormat format) {
  return {[options = std::move(options), format = std::move(format)](OperatorContext& op,
                                                                     const Schema& schema) {
            return std::make_unique<detail::TcpOutput>(op, schema, options, format);
          },
          {.inputs = {{.pushesBack = true}}}};
}

}  // namespace weir
