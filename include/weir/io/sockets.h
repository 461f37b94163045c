#pragma once

// TCP and UDP, over IPv4 or IPv6. Nothing that a socket has carried can be replayed.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "weir/io/live.h"

namespace weir {

/// A client connects and a server listens, whichever way the tuples go.
enum class SocketRole { Client, Server };

/// One end of a TCP connection, for `fromTcp` or `toTcp`.
struct TcpOptions {
  SocketRole role = SocketRole::Client;
  /// To connect to, or to listen at. For a server, empty means every interface.
  std::string address = "127.0.0.1";
  /// A number or a service's name. With "0" a server takes any, which its counter "port" gives.
  std::string port;
  /// How many connections there may be, one after the other. If empty, any number.
  std::optional<std::uint64_t> connections;
  /// The kernel's buffer, or 0 for its default.
  std::size_t bufferBytes = 0;
  /// For a source: how long to wait before the first connection.
  Duration initDelay{};
  /// For a sink: takes a peer that has closed its own direction to have gone, and so loses less.
  bool checksPeer = false;
};

/// For `fromUdp` or `toUdp`. A member with no comment is as in `TcpOptions`.
struct UdpOptions {
  /// To send to, or to listen at, which joins the group if it is a multicast address. For a source,
  /// empty means every interface, or loopback if the sender is there.
  std::string address = "127.0.0.1";
  std::string port;
  std::size_t bufferBytes = 0;
  /// For a source: if set, datagrams from any other host are passed over.
  std::string sender;
  Duration initDelay{};
  /// For a sink. 0 is the system's default.
  int timeToLive = 0;
};

/// A window marker follows each connection, and the final marker the last.
Origin fromTcp(TcpOptions options, RecordFormat format);
/// Has the sources pause while the peer is slow or absent.
Destination toTcp(TcpOptions options, RecordFormat format);

/// A datagram holds one record. The stream never ends.
Origin fromUdp(UdpOptions options, RecordFormat format);
/// Throws `DataError`, as the job runs, for a record that no datagram can hold.
Destination toUdp(UdpOptions options, RecordFormat format);

}  // namespace weir
