#pragma once

// spl.math, and the functions of spl.utility that turn numbers into text and back.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>
#include <type_traits>
#include <vector>

#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

/// `<`, but with NaN after every number, since sorting by an order with gaps is undefined.
template <class T>
struct Before {
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_floating_point_v<T>) {
      return a < b || (std::isnan(b) && !std::isnan(a));
    } else {
      return a < b;
    }
  }
};

/// `+`, under which integers wrap.
template <Number T>
T wrappingSum(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a + b;
  } else {
    return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  }
}

[[noreturn]] void throwBadIndex(const char* function, std::int64_t index, std::size_t size);
std::uint64_t integerRoot(__int128_t value);
/// Modulo 2^64.
std::uint64_t integerPower(__int128_t base, __int128_t exponent);
std::uint64_t integerDeviation(long double squares, std::size_t divisor);

inline float nanw() { return std::numeric_limits<float>::quiet_NaN(); }
inline double nanl() { return std::numeric_limits<double>::quiet_NaN(); }
inline float infw() { return std::numeric_limits<float>::infinity(); }
inline double infl() { return std::numeric_limits<double>::infinity(); }
inline double PI() { return std::numbers::pi; }  // NOLINT(readability-identifier-naming)

inline bool isNaN(double x) { return std::isnan(x); }
inline bool isInf(double x) { return std::isinf(x); }

auto sin(Number auto x) { return std::sin(x); }
auto cos(Number auto x) { return std::cos(x); }
auto tan(Number auto x) { return std::tan(x); }
auto asin(Number auto x) { return std::asin(x); }
auto acos(Number auto x) { return std::acos(x); }
auto atan(Number auto x) { return std::atan(x); }
auto exp(Number auto x) { return std::exp(x); }
auto log(Number auto x) { return std::log(x); }
auto ln(Number auto x) { return std::log(x); }
auto log10(Number auto x) { return std::log10(x); }
auto lg(Number auto x) { return std::log10(x); }
auto ceil(Number auto x) { return std::ceil(x); }
auto floor(Number auto x) { return std::floor(x); }
auto round(Number auto x) { return std::round(x); }
auto fmod(Number auto x, Number auto y) { return std::fmod(x, y); }

template <Number T>
T sqrt(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::sqrt(x);
  } else {
    return static_cast<T>(integerRoot(x));
  }
}

template <Number T>
T pow(T base, T exponent) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::pow(base, exponent);
  } else {
    return static_cast<T>(integerPower(base, exponent));
  }
}

template <Number T>
T abs(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(x);
  } else {
    return x > 0 ? x : static_cast<T>(0 - static_cast<std::uint64_t>(x));
  }
}

template <class T>
std::vector<T> abs(std::vector<T> values) {
  for (T& value : values) value = fn::abs(value);
  return values;
}

std::int32_t srand(std::int32_t seed);
double random();
std::vector<double> random(std::int32_t count);

template <class T>
T max(const T& a, const T& b) {
  return a >= b ? a : b;
}

template <class T>
T min(const T& a, const T& b) {
  return a <= b ? a : b;
}

template <class T>
T max(const std::vector<T>& values) {
  return values.empty() ? T{} : *std::max_element(values.begin(), values.end());
}

template <class T>
T min(const std::vector<T>& values) {
  return values.empty() ? T{} : *std::min_element(values.begin(), values.end());
}

template <class T>
T sum(const std::vector<T>& values) {
  T total{};
  for (const T value : values) total = wrappingSum(total, value);
  return total;
}

/// Integers are added in 128 bits, so a mean is right even if the sum does not fit.
template <class T>
T avg(const std::vector<T>& values) {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, T, __int128_t>;
  Wide total{};
  for (const T value : values) total += value;
  return values.empty() ? T{} : static_cast<T>(total / static_cast<Wide>(values.size()));
}

template <class T>
T stddev(const std::vector<T>& values, bool sample = false) {
  if (values.empty()) return T{};
  using Wide = std::conditional_t<std::is_floating_point_v<T>, T, long double>;
  const Wide mean = fn::avg(values);
  Wide squares{};
  for (const Wide value : values) squares += (value - mean) * (value - mean);
  const std::size_t divisor = values.size() - (sample ? 1 : 0);
  if constexpr (std::is_floating_point_v<T>) {
    return std::sqrt(squares / static_cast<T>(divisor));
  } else {
    return static_cast<T>(integerDeviation(squares, divisor));
  }
}

template <class T>
T kthelem(std::vector<T> values, std::uint32_t k) {
  if (k >= values.size()) throwBadIndex("kthelem", k, values.size());
  std::nth_element(values.begin(), values.begin() + k, values.end(), Before<T>());
  return values[k];
}

template <class T>
T median(std::vector<T> values) {
  if (values.empty()) return T{};
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end(), Before<T>());
  if constexpr (Number<T>) {
    if (values.size() % 2 == 0) {
      return fn::avg<T>({*std::max_element(values.begin(), middle, Before<T>()), *middle});
    }
  }
  return *middle;
}

std::string formatNumber(std::int64_t value, std::uint32_t width = 0);
std::string formatNumber(double value);
std::string formatNumber(double value, std::uint32_t width, std::uint32_t precision,
                         bool scientific);

std::int32_t parseNumber(std::int64_t& number, const std::string& text, std::int32_t base = 10);
std::int32_t parseNumber(double& number, const std::string& text);
std::int32_t parseNumber(Number auto& number, const Ustring& text) {
  return fn::parseNumber(number, text.utf8);
}

std::int64_t strtoll(const std::string& text, std::int32_t base);
std::int64_t strtoll(const std::string& text, std::int32_t base, std::int32_t& used);
std::uint64_t strtoull(const std::string& text, std::int32_t base);
std::uint64_t strtoull(const std::string& text, std::int32_t base, std::int32_t& used);
double strtod(const std::string& text);
double strtod(const std::string& text, std::int32_t& used);

}  // namespace weir::spl::fn
