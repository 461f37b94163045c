#include <poll.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "io/live/codec.h"
#include "io/net/connections.h"

namespace weir {
namespace detail {
namespace {

/// Sends from a thread, so that a slow peer pauses the sources and holds up no lane.
class TcpOutput final : public LiveOutput {
 public:
  TcpOutput(OperatorBase& op, const Schema& schema, const TcpOptions& options,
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
      socket_.close();
    }
  }

  void interrupt() override {
    alarm_.ring();
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  std::string caveat() const override {
    return "rows on a socket may repeat or be lost after a crash";
  }

  void close() override {
    if (queuedBytes_ == 0) return;
    owner_.warn(std::to_string(queuedBytes_) + " bytes of rows have not been sent to " +
                connections_.name() +
                (owner_.region() == nullptr ? "" : ": they are in the checkpoint"));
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
    if (queuedBytes_ >= queuedBytesMax) owner_.setRoom(0);
    changed_.notify_all();
  }

  /// Whole records. Null at the end.
  const std::string* front() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !queue_.empty() || ended_ || alarm_.rung(); });
    return queue_.empty() ? nullptr : &queue_.front();
  }

  void pop() {
    const std::lock_guard lock(mutex_);
    queuedBytes_ -= queue_.front().size();
    queue_.pop_front();
    if (queuedBytes_ < queuedBytesMax / 2) owner_.setRoom(SIZE_MAX);
    changed_.notify_all();
  }

  bool peerIsThere() const {
    return !connections_.options().checksPeer ||
           !alarm_.await(socket_.get(), POLLRDHUP, Duration{});
  }

  bool send(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count >= 0) {
        bytes.remove_prefix(count);
      } else if (errno == EAGAIN) {
        alarm_.await(socket_.get(), POLLOUT);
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
      connected_ = true;
    } while (!send(header_));
  }

  /// Closing with unread input would reset the connection, and drop what is still to be sent.
  void hangUp() {
    std::array<char, 4096> unread{};
    while (recv(socket_.get(), unread.data(), unread.size(), 0) > 0) continue;
    socket_.close();
  }

  Owner owner_;
  Records records_;
  std::unique_ptr<RecordPrinter> printer_;
  Connections connections_;
  std::string header_;
  Alarm alarm_;
  Descriptor socket_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> queue_;
  std::size_t queuedBytes_ = 0;
  bool ended_ = false, hasQueued_ = false;
  std::atomic<bool> connected_ = false;
};

}  // namespace
}  // namespace detail

Destination toTcp(TcpOptions options, RecordFormat format) {
  return {[options = std::move(options), format = std::move(format)](OperatorBase& op,
                                                                     const Schema& schema) {
            return std::make_unique<detail::TcpOutput>(op, schema, options, format);
          },
          {.inputs = {{.pushesBack = true}}}};
}

}  // namespace weir
