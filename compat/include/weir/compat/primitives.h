#pragma once

// SPL's primitive types under IBM's names.

#include <algorithm>
#include <compare>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weir/compat/blob.h"
#include "weir/compat/exceptions.h"
#include "weir/spl/detail/operations.h"
#include "weir/spl/detail/values.h"

namespace weir::compat {

/// `boolean`, `int8` and `uint8`, each of which converts to and from a built-in type.
template <class T>
concept Wrapper = requires { typename T::Wrapped; };

}  // namespace weir::compat

namespace SPL {

using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;
using float32 = float;
using float64 = double;

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define WEIR_COMPAT_WRAPPER(name, Plain)                                 \
  class name {                                                           \
   public:                                                               \
    using Wrapped = Plain;                                               \
    name() = default;                                                    \
    name(Plain value) : value_(value) {}                                 \
    template <class T>                                                   \
    explicit name(const T& value) : value_(static_cast<Plain>(value)) {} \
    template <class T>                                                   \
      requires std::is_constructible_v<Plain, const T&>                  \
    name& operator=(const T& value) {                                    \
      return *this = name(value);                                        \
    }                                                                    \
    operator Plain&() { return value_; }                                 \
    operator const Plain&() const { return value_; }                     \
                                                                         \
   private:                                                              \
    Plain value_{};                                                      \
  };

/// A class, so that a list of them has elements that can be referred to.
WEIR_COMPAT_WRAPPER(boolean, bool)
/// Classes, so that a stream takes them for numbers and not for characters.
WEIR_COMPAT_WRAPPER(int8, std::int8_t)
WEIR_COMPAT_WRAPPER(uint8, std::uint8_t)
#undef WEIR_COMPAT_WRAPPER
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

using RString = std::string;
class ustring;

/// Unlike a `std::string`, it goes to a stream with quotes and escapes.
class rstring : public std::string {
 public:
  rstring() = default;
  rstring(const std::string& text) : std::string(text) {}
  rstring(std::string&& text) : std::string(std::move(text)) {}
  rstring(const std::string& text, size_t from, size_t count = npos)
      : std::string(text, from, count) {}
  rstring(const char* text) : std::string(text) {}
  rstring(const char* text, size_t count) : std::string(text, count) {}
  rstring(size_t count, char c) : std::string(count, c) {}
  template <class Iterator>
  rstring(Iterator first, Iterator last) : std::string(first, last) {}

  // In a class derived from it, `string` is this function and not the type.
  std::basic_string<char>& string() { return *this; }
  const std::basic_string<char>& string() const { return *this; }
  rstring at(uint32_t index) const {
    return {1, (*this)[weir::compat::checkedIndex(index, size())]};
  }
  size_t hashCode() const { return weir::hashKey(string()); }

  /// A string gets no quotes, and a float all the digits that SPL prints.
  template <class T>
  static rstring toString(const T& value) {
    if constexpr (std::is_base_of_v<basic_string, T>) {
      return value;
    } else if constexpr (std::is_same_v<T, ustring>) {
      return value.utf8();
    } else {
      weir::compat::TextStream text;
      if constexpr (requires { value.serializeWithPrecision(text); }) {
        value.serializeWithPrecision(text);
      } else {
        if constexpr (std::is_floating_point_v<T>) text.precision(std::numeric_limits<T>::digits10);
        text << value;
      }
      return text.str();
    }
  }
};

/// The sum is an `rstring` too, and so goes to a stream with quotes.
template <class A, class B>
  requires(std::is_base_of_v<rstring, std::remove_cvref_t<A>> ||
           std::is_base_of_v<rstring, std::remove_cvref_t<B>>) &&
          std::is_convertible_v<A, std::string_view> &&
          (std::is_convertible_v<B, std::string_view> ||
           std::is_same_v<std::remove_cvref_t<B>, char>)
rstring operator+(A&& left, B&& right) {
  rstring sum(std::forward<A>(left));
  sum += std::forward<B>(right);
  return sum;
}

/// It holds UTF-8, and its indexes count characters. Any `char` text is taken for UTF-8.
class ustring {
 public:
  ustring() = default;
  ustring(const std::string& utf8) : utf8_(weir::spl::toUstring(utf8).utf8) {}
  ustring(const char* utf8) : ustring(utf8, -1) {}
  /// Null gives an empty one. With a size of -1, the text ends at a zero byte.
  ustring(const char* utf8, int32_t size);
  ustring(const ustring& text, int32_t start, int32_t count = INT32_MAX);

  static ustring fromUTF8(const std::string& utf8) { return utf8; }
  static ustring fromUTF8(const char* utf8, uint32_t size) { return std::string(utf8, size); }
  static rstring toUTF8(const ustring& text) { return text.utf8_; }
  const rstring& utf8() const { return utf8_; }

  int32_t length() const { return static_cast<int32_t>(weir::spl::lengthOf(own())); }
  int32_t size() const { return length(); }
  bool isEmpty() const { return utf8_.empty(); }
  ustring at(uint32_t index) const;
  /// Each is -1 if there is none, or if `part` is empty.
  int32_t indexOf(const ustring& part, int32_t start = 0) const;
  int32_t lastIndexOf(const ustring& part) const;
  size_t hashCode() const { return weir::hashKey(utf8_.string()); }

  void clear() { utf8_.clear(); }
  void truncate(int32_t size) {
    if (size >= 0) *this = {*this, 0, size};
  }
  ustring& toLower();
  ustring& toUpper();
  ustring& operator+=(const ustring& more) {
    utf8_ += more.utf8_;
    return *this;
  }
  friend ustring operator+(ustring text, const ustring& more) { return text += more; }
  auto operator<=>(const ustring&) const = default;

 private:
  weir::spl::Ustring own() const { return {utf8_}; }

  rstring utf8_;
};

class timestamp {
 public:
  timestamp() = default;
  timestamp(int64_t seconds, uint32_t nanoseconds, uint32_t machineId = 0) {
    set(seconds, nanoseconds, machineId);
  }
  timestamp(double seconds) : value_(weir::spl::op::instantOf(seconds)) {}
  explicit timestamp(const weir::spl::Instant& instant) : value_(instant) {}

  void set(int64_t seconds, uint32_t nanoseconds, uint32_t machineId = 0) {
    constexpr auto perSecond = static_cast<uint32_t>(weir::spl::nanosecondsPerSecond);
    value_ = {seconds + nanoseconds / perSecond, nanoseconds % perSecond,
              static_cast<int32_t>(machineId)};
  }
  void setSeconds(int64_t seconds) { value_.seconds = seconds; }
  /// Whole seconds are dropped.
  void setNanoSeconds(uint32_t nanoseconds) {
    value_.nanoseconds = static_cast<uint32_t>(nanoseconds % weir::spl::nanosecondsPerSecond);
  }
  void setMachineId(int32_t machineId) { value_.machineId = machineId; }
  int64_t getSeconds() const { return value_.seconds; }
  uint32_t getNanoseconds() const { return value_.nanoseconds; }
  int32_t getMachineId() const { return value_.machineId; }
  const weir::spl::Instant& instant() const { return value_; }

  timestamp operator+(const timestamp& other) const {
    return timestamp(weir::spl::op::sum(value_, other.value_));
  }
  timestamp operator-(const timestamp& other) const {
    return timestamp(weir::spl::op::difference(value_, other.value_));
  }
  timestamp& operator+=(const timestamp& other) { return *this = *this + other; }
  timestamp& operator-=(const timestamp& other) { return *this = *this - other; }
  auto operator<=>(const timestamp&) const = default;
  size_t hashCode() const { return hashKey(value_); }

 private:
  weir::spl::Instant value_;
};

/// A bounded string is held as an unbounded one, and cut when it is made or submitted.
class BString : public rstring {
 public:
  using rstring::rstring;
  BString() = default;
  BString(const rstring& text) : rstring(text) {}

  const char* getCString() const { return c_str(); }
  size_t getUsedSize() const { return size(); }
  size_t getBoundedSize() const { return bound_.value; }

 protected:
  /// It belongs to the type, so an assignment leaves it.
  struct Fixed {
    Fixed() = default;
    Fixed(const Fixed&) = default;
    Fixed& operator=(const Fixed&) noexcept { return *this; }  // NOLINT(*-equals-default)
    uint32_t value = 0;
  } bound_;
};

template <int Bound>
class bstring : public BString {
 public:
  using BString::BString;
  size_t getBoundedSize() const { return Bound; }

  /// Writing past the end makes it longer.
  char& operator[](size_t index) {
    if (weir::compat::checkedIndex(index, Bound) >= size()) resize(index + 1);
    return data()[index];
  }
  const char& operator[](size_t index) const { return data()[std::min(index, size())]; }

 private:
  uint32_t applyBound() {
    resize(std::min<size_t>(size(), Bound));
    return bound_.value = Bound;
  }

  // Inherited constructors cannot pass the bound on, but they run this.
  uint32_t toldBound_ = applyBound();
};

// No tuple has the following types. They let code compile that has a case for every type.

using complex32 = std::complex<float>;
using complex64 = std::complex<double>;

template <int Bits>
struct Decimal {
  Decimal(long double number = 0) : value(number) {}
  operator long double() const { return value; }
  long double value;
};
using decimal32 = Decimal<32>;
using decimal64 = Decimal<64>;
using decimal128 = Decimal<128>;

struct xml {
  xml() = default;
  xml(rstring document) : text(std::move(document)) {}
  operator rstring() const { return text; }
  friend std::ostream& operator<<(std::ostream& out, const xml& x) { return out << x.text.c_str(); }
  rstring text;
};

}  // namespace SPL
