#pragma once

#include <cstdint>
#include <string>

#include "io/live/alarm.h"
#include "io/net/socket.h"
#include "weir/io/sockets.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// The TCP connections of a client or server, one after the other. A server listens from the start.
class Connections {
 public:
  Connections(OperatorContext& owner, TcpOptions options);

  bool spent() const { return options_.connections && made_ >= *options_.connections; }

  /// Waits for it. A client warns of a server that it cannot reach, and goes on trying.
  Descriptor next(const Alarm& alarm);

  const TcpOptions& options() const { return options_; }
  const std::string& name() const { return name_; }

 private:
  Descriptor accept(const Alarm& alarm) const;
  Descriptor connect(const Alarm& alarm) const;
  /// Empty, with `why` set, if it fails.
  Descriptor tryToConnect(const Alarm& alarm, std::string& why) const;

  OperatorContext& owner_;
  TcpOptions options_;
  std::string name_;
  Descriptor listener_;
  std::uint64_t made_ = 0;
  Counter& counted_;
};

}  // namespace weir::detail
