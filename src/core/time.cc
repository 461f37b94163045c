#include "weir/core/time.h"

#include <array>
#include <utility>

namespace weir {
namespace {

void putDigits(char*& out, std::int64_t value, int width) {
  for (int i = width - 1; i >= 0; --i, value /= 10) out[i] = static_cast<char>('0' + value % 10);
  out += width;
}

}  // namespace

void appendTo(std::string& text, Timestamp time) {
  using namespace std::chrono;
  constexpr std::int64_t ticksPerSecond = 1'000'000'000;
  // The whole second of `minTime` lies before it, so the fraction is not found by subtraction.
  std::int64_t fraction = time.time_since_epoch().count() % ticksPerSecond;
  if (fraction < 0) fraction += ticksPerSecond;
  const sys_seconds second = floor<seconds>(time);
  const sys_days day = floor<days>(second);
  const year_month_day date(day);
  const std::int64_t ofDay = (second - day).count();

  std::array<char, 32> buffer;
  char* out = buffer.data();
  const auto part = [&out](std::int64_t value, int width, char after) {
    putDigits(out, value, width);
    *out++ = after;
  };
  part(static_cast<int>(date.year()), 4, '-');
  part(static_cast<unsigned>(date.month()), 2, '-');
  part(static_cast<unsigned>(date.day()), 2, 'T');
  part(ofDay / 3600, 2, ':');
  part(ofDay / 60 % 60, 2, ':');
  putDigits(out, ofDay % 60, 2);
  if (fraction != 0) {
    int width = 9;
    for (; fraction % 1000 == 0; fraction /= 1000) width -= 3;
    *out++ = '.';
    putDigits(out, fraction, width);
  }
  *out++ = 'Z';
  text.append(buffer.data(), out);
}

std::string toString(Timestamp time) {
  std::string text;
  appendTo(text, time);
  return text;
}

std::string toString(Duration duration) {
  using namespace std::chrono_literals;
  if (duration == 0s) return "0s";
  constexpr std::array<std::pair<Duration, const char*>, 5> units{
      {{1h, "h"}, {1min, "min"}, {1s, "s"}, {1ms, "ms"}, {1us, "us"}}};
  for (const auto& [unit, name] : units) {
    if (duration % unit == 0s) return std::to_string(duration / unit) + name;
  }
  return std::to_string(duration.count()) + "ns";
}

}  // namespace weir
