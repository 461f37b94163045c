#include "io/net/connections.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <cerrno>

namespace weir::detail {

using namespace std::chrono_literals;

Connections::Connections(OperatorContext& owner, TcpOptions options)
    : owner_(owner), options_(std::move(options)), counted_(owner.counter("nConnections")) {
  if (options_.connections == 0) throw UsageError("the number of connections must be more than 0");
  if (options_.role == SocketRole::Server) {
    listener_ = bindSocket(options_.address, options_.port, SOCK_STREAM, options_.bufferBytes);
    options_.port = std::to_string(localAddressOf(listener_).port());
  } else {
    if (options_.address.empty()) throw UsageError("a client needs an address");
    // A name that is wrong from the start is no outage.
    resolve(options_.address, options_.port, SOCK_STREAM);
  }
  name_ = socketName(options_.address, options_.port);
  if (listener_) owner.counter("port").ofThisRun().set(std::stoi(options_.port));
}

Descriptor Connections::next(const Alarm& alarm) {
  const bool serves = options_.role == SocketRole::Server;
  // A server that hangs up at once must not be called in a tight loop.
  if (!serves && made_ > 0) alarm.pause(100ms);
  Descriptor socket = serves ? accept(alarm) : connect(alarm);
  setSocketOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  setSocketOption(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  owner_.setWait(Wait::Quiet);
  counted_.add();
  ++made_;
  if (spent()) listener_.close();
  return socket;
}

Descriptor Connections::accept(const Alarm& alarm) const {
  owner_.setWait(Wait::Quiet, "it awaits a connection at " + name_);
  for (;;) {
    alarm.await(listener_.get(), POLLIN);
    Descriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket) return socket;
    if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) throw readError(name_, errno);
  }
}

Descriptor Connections::connect(const Alarm& alarm) const {
  constexpr Duration pauseMax = 2s, patience = 500ms;
  for (Duration pause = 10ms;; pause = std::min(2 * pause, pauseMax)) {
    std::string why;
    if (Descriptor socket = tryToConnect(alarm, why)) return socket;
    owner_.setWait(Wait::Fault, why);
    if (pause >= patience || why.ends_with("timed out")) owner_.warn(why + "; it goes on trying");
    alarm.pause(pause);
  }
}

Descriptor Connections::tryToConnect(const Alarm& alarm, std::string& why) const {
  int error = 0;
  try {
    for (const SocketAddress& address : resolve(options_.address, options_.port, SOCK_STREAM)) {
      Descriptor socket = openSocket(address, SOCK_STREAM, options_.bufferBytes);
      error = ::connect(socket.get(), address.get(), address.size) == 0 ? 0 : errno;
      if (error == EINPROGRESS) {
        socklen_t size = sizeof error;
        error = ETIMEDOUT;
        if (alarm.await(socket.get(), POLLOUT, 5s))
          getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
      }
      if (error == 0) return socket;
    }
    why = "cannot connect to " + name_ + ": " + std::generic_category().message(error);
  } catch (const IoError& failure) {
    why = failure.what();
  }
  return {};
}

}  // namespace weir::detail
