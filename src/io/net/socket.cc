#include "io/net/socket.h"

#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "io/text/ascii.h"

namespace weir::detail {
namespace {

const sockaddr_in& asV4(const SocketAddress& address) {
  return reinterpret_cast<const sockaddr_in&>(address.storage);
}
const sockaddr_in6& asV6(const SocketAddress& address) {
  return reinterpret_cast<const sockaddr_in6&>(address.storage);
}
bool isV6(const SocketAddress& address) { return address.storage.ss_family == AF_INET6; }

bool joinGroup(const Descriptor& socket, const SocketAddress& group) {
  const group_req request{.gr_group = group.storage};
  return setsockopt(socket.get(), isV6(group) ? IPPROTO_IPV6 : IPPROTO_IP, MCAST_JOIN_GROUP,
                    &request, sizeof request) == 0;
}

}  // namespace

std::string SocketAddress::host() const {
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(get(), size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  std::string_view digits = text.data();
  if (digits.find('.') != std::string_view::npos) consume(digits, "::ffff:");
  return std::string(digits);
}

std::uint32_t SocketAddress::port() const {
  return ntohs(isV6(*this) ? asV6(*this).sin6_port : asV4(*this).sin_port);
}

bool SocketAddress::isMulticast() const {
  return isV6(*this) ? IN6_IS_ADDR_MULTICAST(&asV6(*this).sin6_addr)
                     : IN_MULTICAST(ntohl(asV4(*this).sin_addr.s_addr));
}

std::string socketName(const std::string& host, const std::string& port) {
  if (host.empty()) return "port " + port;
  return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + port;
}

std::vector<SocketAddress> resolve(const std::string& host, const std::string& port, int type) {
  // The resolver would take a larger number modulo 65,536.
  if (port.empty() ||
      (std::ranges::all_of(port, isDigit) && (port.size() > 5 || std::stoi(port) > 65535)))
    throw UsageError("a port is a number up to 65535, or a service's name, and not " +
                     excerpt(port));
  const addrinfo hints{.ai_flags = host.empty() ? AI_PASSIVE : 0, .ai_socktype = type};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(host.empty() ? nullptr : host.c_str(), port.c_str(), &hints, &found))
    throw IoError("cannot find " + socketName(host, port) + ": " + gai_strerror(error));
  std::vector<SocketAddress> all;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    all.push_back({.size = each->ai_addrlen});
    std::memcpy(all.back().get(), each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(found);
  // IPv6's wildcard takes both kinds.
  if (host.empty()) std::ranges::stable_partition(all, isV6);
  return all;
}

void setSocketOption(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

Descriptor openSocket(const SocketAddress& address, int type, std::size_t bufferBytes) {
  Descriptor made(socket(address.storage.ss_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!made || bufferBytes == 0) return made;
  for (const int buffer : {SO_RCVBUF, SO_SNDBUF})
    setSocketOption(made, SOL_SOCKET, buffer,
                    static_cast<int>(std::min<std::size_t>(bufferBytes, INT_MAX)));
  return made;
}

Descriptor bindSocket(const std::string& host, const std::string& port, int type,
                      std::size_t bufferBytes) {
  int error = 0;
  for (const SocketAddress& address : resolve(host, port, type)) {
    Descriptor made = openSocket(address, type, bufferBytes);
    if (!made) {
      error = errno;
      continue;
    }
    // For plain UDP it would let two jobs have one port, and one of them hear nothing.
    if (type == SOCK_STREAM || address.isMulticast())
      setSocketOption(made, SOL_SOCKET, SO_REUSEADDR, 1);
    if (isV6(address)) setSocketOption(made, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(made.get(), address.get(), address.size) == 0 &&
        (type == SOCK_STREAM ? listen(made.get(), SOMAXCONN) == 0
                             : !address.isMulticast() || joinGroup(made, address)))
      return made;
    error = errno;
    if (error == EADDRINUSE) break;
  }
  throw IoError("cannot listen at " + socketName(host, port) + ": " +
                std::generic_category().message(error));
}

SocketAddress localAddressOf(const Descriptor& socket) {
  SocketAddress address;
  getsockname(socket.get(), address.get(), &address.size);
  return address;
}

SocketAddress peerAddressOf(const Descriptor& socket) {
  SocketAddress address;
  getpeername(socket.get(), address.get(), &address.size);
  return address;
}

}  // namespace weir::detail
