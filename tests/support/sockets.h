#pragma once

// The far end of a socket, on loopback.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace weir::test {

class Socket {
 public:
  /// Bound to a free port. It refuses connections until it listens.
  explicit Socket(int type = SOCK_STREAM)
      : Socket(Adopted{socket(AF_INET, type | SOCK_CLOEXEC, 0)}) {
    const sockaddr_in any = addressOf(0);
    if (bind(number_, reinterpret_cast<const sockaddr*>(&any), sizeof any) != 0) close();
  }
  Socket(Socket&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Socket() { close(); }

  int get() const { return number_; }
  int port() const {
    sockaddr_in own{};
    socklen_t size = sizeof own;
    getsockname(number_, reinterpret_cast<sockaddr*>(&own), &size);
    return ntohs(own.sin_port);
  }

  bool connect(std::int64_t to) const {
    const sockaddr_in peer = addressOf(to);
    return ::connect(number_, reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0;
  }
  void listen() const { ::listen(number_, 64); }
  Socket accept() const {
    listen();
    return Socket(Adopted{accept4(number_, nullptr, nullptr, SOCK_CLOEXEC)});
  }

  bool send(std::string_view bytes) const {
    return ::send(number_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }
  /// What has come, or nothing at the end.
  std::string receive() const {
    std::array<char, 65536> buffer;
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(
                               recv(number_, buffer.data(), buffer.size(), 0), 0))};
  }
  /// Up to the end, or until there are `size` bytes.
  std::string receiveAll(std::size_t size = SIZE_MAX) const {
    std::string all;
    for (std::string more; all.size() < size && !(more = receive()).empty();) all += more;
    return all;
  }

  void close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }
  /// As a peer that has crashed.
  void reset() {
    const linger none{1, 0};
    setsockopt(number_, SOL_SOCKET, SO_LINGER, &none, sizeof none);
    close();
  }

 private:
  struct Adopted {
    int number;
  };
  explicit Socket(Adopted adopted) : number_(adopted.number) {}

  static sockaddr_in addressOf(std::int64_t port) {
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  }

  int number_;
};

/// For a server to listen at. It stays bound, so that no other socket gets its number.
inline int reservePort() {
  static std::deque<Socket> held;
  const int yes = 1;
  setsockopt(held.emplace_back().get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  return held.back().port();
}

/// The whole answer, headers and all. Empty if nothing listens.
inline std::string httpRequest(int port, const std::string& line,
                               const std::string& host = "localhost") {
  const Socket socket;
  if (!socket.connect(port)) return {};
  socket.send(line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n");
  return socket.receiveAll();
}

}  // namespace weir::test
