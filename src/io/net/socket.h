#pragma once

// Sockets that never block. What fails for good is an `IoError`.

#include <sys/socket.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/transport/descriptor.h"

namespace weir::detail {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }

  /// In digits, and as IPv4 if that is what it stands for.
  std::string host() const;
  std::uint32_t port() const;
  bool isMulticast() const;
};

/// "host:port", with brackets for IPv6.
std::string socketName(const std::string& host, const std::string& port);

/// Never empty. `type` is `SOCK_STREAM` or `SOCK_DGRAM`, and an empty host is every interface.
std::vector<SocketAddress> resolve(const std::string& host, const std::string& port, int type);

/// `bufferBytes` of 0 leaves the kernel's buffers as they are.
Descriptor openSocket(const SocketAddress& address, int type, std::size_t bufferBytes);

/// It listens if it is a stream, and has joined its group if its address is multicast.
Descriptor bindSocket(const std::string& host, const std::string& port, int type,
                      std::size_t bufferBytes);

SocketAddress localAddressOf(const Descriptor& socket);
SocketAddress peerAddressOf(const Descriptor& socket);

void setSocketOption(const Descriptor& socket, int level, int name, int value);

}  // namespace weir::detail
