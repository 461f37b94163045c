#include "weir/spl/detail/operations.h"

#include <cmath>

namespace weir::spl::op {
namespace {

__int128_t nanosecondsOf(const Instant& instant) {
  return __int128_t{instant.seconds} * nanosecondsPerSecond + instant.nanoseconds;
}

Instant onMachineOf(const Instant& other, __int128_t nanoseconds) {
  Instant result = instantOf(nanoseconds, 1);
  result.machineId = other.machineId;
  return result;
}

}  // namespace

void fail(const char* message) { throw RuntimeError(message); }

void failToReturn(const char* place) {
  throw RuntimeError(std::string(place) + ": this function has ended without returning a value",
                     true);
}

std::vector<std::string> stringsOf(std::span<const std::string_view> texts) {
  return {texts.begin(), texts.end()};
}

std::string concat(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string text;
  text.reserve(size);
  for (const std::string_view part : parts) text += part;
  return text;
}

Instant sum(const Instant& a, const Instant& b) {
  return onMachineOf(a, nanosecondsOf(a) + nanosecondsOf(b));
}

Instant difference(const Instant& a, const Instant& b) {
  return onMachineOf(a, nanosecondsOf(a) - nanosecondsOf(b));
}

Instant instantOf(double seconds) {
  if (!(std::abs(seconds) < 0x1p62)) fail("this number cannot be cast to a timestamp");
  const double whole = std::floor(seconds);
  return instantOf(
      static_cast<__int128_t>(whole) * nanosecondsPerSecond + std::llround((seconds - whole) * 1e9),
      1);
}

Instant instantOf(__int128_t ticks, std::int64_t unitNanoseconds) {
  const __int128_t nanoseconds = ticks * unitNanoseconds;
  const __int128_t rest =
      (nanoseconds % nanosecondsPerSecond + nanosecondsPerSecond) % nanosecondsPerSecond;
  return {static_cast<std::int64_t>((nanoseconds - rest) / nanosecondsPerSecond),
          static_cast<std::uint32_t>(rest)};
}

double secondsOf(const Instant& instant) {
  return static_cast<double>(instant.seconds) + instant.nanoseconds / 1e9;
}

}  // namespace weir::spl::op
