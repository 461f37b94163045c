#include <netinet/in.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "io/live/live_reading.h"
#include "io/net/socket.h"
#include "weir/io/sockets.h"

namespace weir {
namespace detail {
namespace {

class UdpInput final : public LiveReading {
 public:
  UdpInput(const Ports& ports, const UdpOptions& options, const RecordFormat& format)
      : LiveReading(ports),
        records_(format, ports),
        reader_(records_.readMessages()),
        initDelay_(options.initDelay) {
    std::string address = options.address;
    if (!options.sender.empty()) {
      for (const SocketAddress& sender : resolve(options.sender, "0", SOCK_DGRAM)) {
        // SPL has one parameter for the sender and the group.
        if (sender.isMulticast()) {
          address = options.sender;
        } else {
          senders_.insert(sender.host());
        }
      }
    }
    const auto isLoopback = [](const std::string& host) {
      return host.starts_with("127.") || host == "::1";
    };
    if (address.empty() && !senders_.empty() && std::ranges::all_of(senders_, isLoopback))
      address = senders_ == std::set<std::string>{"::1"} ? "::1" : "127.0.0.1";
    socket_ = bindSocket(address, options.port, SOCK_DGRAM, options.bufferBytes);
    outlet.delivery.localPort = localAddressOf(socket_).port();
    owner.counter("port").ofThisRun().set(outlet.delivery.localPort);
  }

  std::string caveat() const override { return "a datagram cannot be read again"; }

 private:
  void read() override {
    // A socket holds nothing that came before the job started.
    if (owner.untilCaughtUp()) return;
    alarm.pause(initDelay_);
    while (!outlet.closed()) {
      alarm.await(socket_.get(), POLLIN);
      commit([&] {
        for (std::size_t left = outlet.room(); left > 0 && !outlet.closed() && receive();) --left;
      });
    }
  }

  /// False if none is there.
  bool receive() {
    SocketAddress peer;
    const ssize_t count =
        recvfrom(socket_.get(), buffer_.data(), buffer_.size(), 0, peer.get(), &peer.size);
    if (count < 0 && errno != EAGAIN && errno != EINTR) throw readError("a UDP socket", errno);
    if (count < 0) return false;
    Delivery& delivery = outlet.delivery;
    delivery.remoteAddress = peer.host();
    delivery.remotePort = peer.port();
    if (!senders_.empty() && !senders_.contains(delivery.remoteAddress)) return true;
    const std::string_view message(buffer_.data(), count);
    MessageReader::Result result = reader_->read(message, outlet.free());
    if (result.bad) {
      outlet.reject(detail::badRowOf(std::move(result), "a datagram from " + delivery.remoteAddress,
                                     message));
    } else if (result.marker) {
      outlet.mark(*result.marker);
    } else {
      outlet.add(1);
    }
    return true;
  }

  Records records_;
  std::unique_ptr<MessageReader> reader_;
  Duration initDelay_;
  std::set<std::string> senders_;
  Descriptor socket_;
  /// No datagram is longer.
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} << 10);
};

class UdpOutput final : public LiveOutput {
 public:
  UdpOutput(const Schema& schema, const UdpOptions& options, const RecordFormat& format)
      : records_(format, schema),
        printer_(records_.print()),
        name_(socketName(options.address, options.port)) {
    if (options.address.empty()) throw UsageError("a UDP sink needs an address");
    std::vector<SocketAddress> all = resolve(options.address, options.port, SOCK_DGRAM);
    // No answer tells which address has a listener, and most are on IPv4.
    std::ranges::stable_partition(
        all, [](const auto& each) { return each.storage.ss_family == AF_INET; });
    peer_ = all.front();
    socket_ = openSocket(peer_, SOCK_DGRAM, options.bufferBytes);
    if (!socket_) throw writeError(name_, errno);
    if (options.timeToLive == 0) return;
    const bool many = peer_.isMulticast();
    if (peer_.storage.ss_family == AF_INET) {
      setSocketOption(socket_, IPPROTO_IP, many ? IP_MULTICAST_TTL : IP_TTL, options.timeToLive);
    } else {
      setSocketOption(socket_, IPPROTO_IPV6, many ? IPV6_MULTICAST_HOPS : IPV6_UNICAST_HOPS,
                      options.timeToLive);
    }
  }

  void write(const void* tuples, std::size_t count) override {
    for (std::size_t i = 0; i < count; ++i) {
      bytes_.clear();
      printer_->append(static_cast<const char*>(tuples) + i * records_.schema.size, 1, bytes_);
      send();
    }
  }

  void process(Punctuation punctuation) override {
    bytes_.clear();
    printer_->appendMarker(punctuation, bytes_);
    if (!bytes_.empty()) send();
  }

  std::string caveat() const override { return "datagrams may repeat or be lost"; }

 private:
  void send() {
    while (sendto(socket_.get(), bytes_.data(), bytes_.size(), 0, peer_.get(), peer_.size) < 0) {
      if (errno == EMSGSIZE)
        throw DataError("a record of " + std::to_string(bytes_.size()) +
                        " bytes is too long for a datagram");
      if (errno != EAGAIN && errno != EINTR) throw writeError(name_, errno);
      pollfd writable{socket_.get(), POLLOUT, 0};
      poll(&writable, 1, -1);
    }
  }

  Records records_;
  std::unique_ptr<RecordPrinter> printer_;
  std::string name_, bytes_;
  SocketAddress peer_;
  Descriptor socket_;
};

}  // namespace
}  // namespace detail

Origin fromUdp(UdpOptions options, RecordFormat format) {
  return {[options = std::move(options), format = std::move(format)](const auto& ports) {
            return std::make_unique<detail::UdpInput>(ports, options, format);
          },
          {.outputs = {{.punctuation = OutputPunctuation::Generating}}}};
}

Destination toUdp(UdpOptions options, RecordFormat format) {
  return {[options = std::move(options), format = std::move(format)](OperatorContext&,
                                                                     const Schema& schema) {
    return std::make_unique<detail::UdpOutput>(schema, options, format);
  }};
}

}  // namespace weir
