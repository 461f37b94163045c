#include <poll.h>

#include <cerrno>

#include "io/live/live_reading.h"
#include "io/net/connections.h"

namespace weir {
namespace detail {
namespace {

class ConnectionBytes final : public ByteSource {
 public:
  ConnectionBytes(Descriptor socket, std::string name, const Alarm& alarm)
      : socket_(std::move(socket)), name_(std::move(name)), alarm_(alarm) {}

  std::string name() const override { return name_; }
  bool live() const override { return true; }
  void interrupt() override {}

  std::size_t read(std::span<char> into) override {
    for (;;) {
      alarm_.await(socket_.get(), POLLIN);
      const ssize_t count = recv(socket_.get(), into.data(), into.size(), 0);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EAGAIN && errno != EINTR) throw readError(name_, errno);
    }
  }

 private:
  Descriptor socket_;
  std::string name_;
  const Alarm& alarm_;
};

class TcpInput final : public LiveReading {
 public:
  TcpInput(const Ports& ports, const TcpOptions& options, const RecordFormat& format)
      : LiveReading(ports), records_(format, ports), connections_(owner, options) {
    records_.checkStreams();
  }

  std::string caveat() const override { return "what a socket has carried cannot be read again"; }

 private:
  void read() override {
    // A socket holds nothing that came before the job started.
    if (owner.untilCaughtUp()) return;
    alarm.pause(connections_.options().initDelay);
    while (!connections_.spent() && !outlet.closed()) {
      Descriptor socket = connections_.next(alarm);
      const SocketAddress peer = peerAddressOf(socket);
      outlet.delivery = {peer.host(), peer.port(), localAddressOf(socket).port()};
      const std::string name = "the connection (with " + peer.host() + ")";
      try {
        pass(
            *records_.readStream(std::make_unique<ConnectionBytes>(std::move(socket), name, alarm)),
            [] {});
      } catch (const IoError& error) {
        owner.warn(error.what() + std::string("; an unfinished record is dropped"));
      }
      if (!records_.codec->hasMarkers()) commit([&] { outlet.mark(Punctuation::WindowMarker); });
    }
  }

  Records records_;
  Connections connections_;
};

}  // namespace
}  // namespace detail

Origin fromTcp(TcpOptions options, RecordFormat format) {
  return {[options = std::move(options), format = std::move(format)](const auto& ports) {
            return std::make_unique<detail::TcpInput>(ports, options, format);
          },
          {.outputs = {{.punctuation = OutputPunctuation::Generating}}}};
}

}  // namespace weir
