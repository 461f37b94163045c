#include "io/live/alarm.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cerrno>

namespace weir::detail {

Alarm::Alarm() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_) throw readError("an event", errno);
}

void Alarm::ring() {
  rung_ = true;
  eventfd_write(event_.get(), 1);
}

void Alarm::clear() {
  rung_ = false;
  eventfd_t count = 0;
  eventfd_read(event_.get(), &count);
}

bool Alarm::await(int descriptor, short events, std::optional<Duration> limit) const {
  constexpr std::int64_t perSecond = 1'000'000'000;
  const std::int64_t ticks = std::max(limit.value_or(Duration{}), Duration{}).count();
  const timespec timeout{ticks / perSecond, ticks % perSecond};
  std::array<pollfd, 2> watched{{{descriptor, events, 0}, {event_.get(), POLLIN, 0}}};
  while (!rung_ && ppoll(watched.data(), watched.size(), limit ? &timeout : nullptr, nullptr) < 0) {
    if (errno != EINTR) throw readError("an event", errno);
  }
  if (rung_ || watched[1].revents != 0) throw Interrupted{};
  return watched[0].revents != 0;
}

}  // namespace weir::detail
