#include "weir/spl/detail/functions/numbers.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "io/text/classic_locale.h"
#include "weir/spl/detail/error.h"

namespace weir::spl::fn {
namespace {

template <class... Arguments>
std::string printed(const char* format, Arguments... arguments) {
  const ClassicLocale classic;
  std::string text(15, '\0');
  const auto print = [&] {
    return static_cast<std::size_t>(
        std::snprintf(text.data(), text.size() + 1, format, arguments...));
  };
  const std::size_t size = print();
  const bool fits = size <= text.size();
  text.resize(size);
  if (!fits) print();
  return text;
}

int checkedDigits(const char* what, std::uint32_t count) {
  if (count <= 1'000'000) return static_cast<int>(count);
  throw RuntimeError(std::string("formatNumber: a ") + what + " of " + std::to_string(count) +
                     " is more than the limit of 1000000");
}

/// Calls one of C's `strto` functions. `used` becomes -1 if that reports an error.
template <class Parse, class... Base>
auto parsed(Parse parse, const std::string& text, std::int32_t& used, Base... base) {
  const ClassicLocale classic;
  char* end = const_cast<char*>(text.c_str());
  errno = 0;
  const auto number = parse(text.c_str(), &end, base...);
  used = errno != 0 ? -1 : static_cast<std::int32_t>(end - text.c_str());
  return number;
}

template <class T>
std::int32_t keepIfParsed(T& number, T value, std::int32_t used) {
  if (used <= 0) return -1;
  number = value;
  return used;
}

}  // namespace

std::uint64_t integerRoot(__int128_t value) {
  if (value < 0) {
    throw RuntimeError("sqrt: the integer " + std::to_string(static_cast<std::int64_t>(value)) +
                       " is negative");
  }
  // A double is too coarse for 64 bits, but is off by one at most.
  auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(value))) + 1;
  while (static_cast<__int128_t>(root) * root > value) --root;
  return root;
}

std::uint64_t integerPower(__int128_t base, __int128_t exponent) {
  if (exponent < 0) {
    if (base == 0) throw RuntimeError("pow: a negative power of the integer 0 divides by zero");
    if (base != 1 && base != -1) return 0;
    exponent = -exponent;
  }
  std::uint64_t result = 1;
  auto factor = static_cast<std::uint64_t>(base);
  for (auto bits = static_cast<std::uint64_t>(exponent); bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) result *= factor;
    factor *= factor;
  }
  return result;
}

std::uint64_t integerDeviation(long double squares, std::size_t divisor) {
  if (divisor == 0) throw RuntimeError("stddev: a sample of one integer has no deviation");
  return static_cast<std::uint64_t>(std::sqrt(squares / static_cast<long double>(divisor)));
}

// The C library's generator, so that a seed gives the numbers that it gives in IBM Streams.
std::int32_t srand(std::int32_t seed) {
  std::srand(static_cast<unsigned>(seed));
  return 0;
}

double random() { return std::rand() / (RAND_MAX + 1.0); }

std::vector<double> random(std::int32_t count) {
  std::vector<double> numbers(std::max(count, 0));
  for (double& number : numbers) number = random();
  return numbers;
}

std::string formatNumber(std::int64_t value, std::uint32_t width) {
  return printed("%*lld", checkedDigits("width", width), static_cast<long long>(value));
}

std::string formatNumber(double value) { return printed("%g", value); }

std::string formatNumber(double value, std::uint32_t width, std::uint32_t precision,
                         bool scientific) {
  return printed(scientific ? "%*.*e" : "%*.*f", checkedDigits("width", width),
                 checkedDigits("precision", precision), value);
}

std::int32_t parseNumber(std::int64_t& number, const std::string& text, std::int32_t base) {
  std::int32_t used = 0;
  const std::int64_t value = strtoll(text, base, used);
  return keepIfParsed(number, value, used);
}

std::int32_t parseNumber(double& number, const std::string& text) {
  std::int32_t used = 0;
  const double value = strtod(text, used);
  return keepIfParsed(number, value, used);
}

std::int64_t strtoll(const std::string& text, std::int32_t base) {
  std::int32_t used = 0;
  return strtoll(text, base, used);
}

std::int64_t strtoll(const std::string& text, std::int32_t base, std::int32_t& used) {
  return parsed(std::strtoll, text, used, base);
}

std::uint64_t strtoull(const std::string& text, std::int32_t base) {
  std::int32_t used = 0;
  return strtoull(text, base, used);
}

std::uint64_t strtoull(const std::string& text, std::int32_t base, std::int32_t& used) {
  return parsed(std::strtoull, text, used, base);
}

double strtod(const std::string& text) {
  std::int32_t used = 0;
  return strtod(text, used);
}

double strtod(const std::string& text, std::int32_t& used) {
  return parsed(std::strtod, text, used);
}

}  // namespace weir::spl::fn
