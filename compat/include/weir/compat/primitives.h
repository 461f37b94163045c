#pragma once

// SPL's primitive types under IBM's names.

#include <compare>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/spl/detail/operations.h"
#include "weir/spl/detail/values.h"

namespace SPL {

using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;
using float32 = float;
using float64 = double;

/// A class, so that a list of them has elements that can be referred to.
class boolean {
 public:
  boolean() = default;
  boolean(bool value) : value_(value) {}
  template <class T>
  explicit boolean(const T& value) : value_(static_cast<bool>(value)) {}

  operator bool&() { return value_; }
  operator const bool&() const { return value_; }

 private:
  bool value_ = false;
};

using RString = std::string;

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
  rstring at(uint32_t index) const { return {1, basic_string::at(index)}; }
  size_t hashCode() const { return weir::hashKey(string()); }

  template <class T>
  static rstring toString(const T& value) {
    if constexpr (std::is_base_of_v<basic_string, T>) {
      return value;
    } else {
      std::ostringstream text;
      text << value;
      return text.str();
    }
  }
};

/// It holds UTF-8, and its indexes count characters. Any `char` text is taken for UTF-8.
class ustring {
 public:
  ustring() = default;
  ustring(const std::string& utf8) : utf8_(weir::spl::toUstring(utf8).utf8) {}
  ustring(const char* utf8) : ustring(std::string(utf8)) {}
  ustring(const char* utf8, int32_t size) : ustring(std::string(utf8, size)) {}
  ustring(const ustring& text, int32_t start, int32_t count = INT32_MAX);

  static ustring fromUTF8(const std::string& utf8) { return utf8; }
  static ustring fromUTF8(const char* utf8, uint32_t size) { return std::string(utf8, size); }
  static rstring toUTF8(const ustring& text) { return text.utf8_; }
  const rstring& utf8() const { return utf8_; }

  int32_t length() const { return static_cast<int32_t>(weir::spl::lengthOf(own())); }
  int32_t size() const { return length(); }
  bool isEmpty() const { return utf8_.empty(); }
  ustring at(uint32_t index) const { return {*this, static_cast<int32_t>(index), 1}; }
  /// Each is -1 if there is none.
  int32_t indexOf(const ustring& part, int32_t start = 0) const;
  int32_t lastIndexOf(const ustring& part) const;
  size_t hashCode() const { return weir::hashKey(utf8_.string()); }

  void clear() { utf8_.clear(); }
  void truncate(int32_t size) { *this = {*this, 0, size}; }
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

/// It always owns its bytes, so what IBM's would adopt or borrow is copied.
class blob {
 public:
  blob() = default;
  blob(const unsigned char* data, uint64_t size) { append(data, size); }

  uint64_t getSize() const { return bytes_.size(); }
  const unsigned char* getData() const { return reinterpret_cast<const uint8*>(bytes_.data()); }
  const unsigned char* getData(uint64_t& size) const {
    size = getSize();
    return getData();
  }
  bool ownsData() const { return true; }

  void setData(const unsigned char* data, uint64_t size) { *this = blob(data, size); }
  void useExternalData(unsigned char* data, uint64_t size) { setData(data, size); }
  /// `data` is from `new[]`, and stays valid as long as the blob or a copy of it.
  void adoptData(unsigned char* data, uint64_t size);
  /// The caller frees it with `delete[]`.
  unsigned char* releaseData(uint64_t& size);
  void append(const unsigned char* data, uint64_t size);
  void clear() { bytes_.clear(); }
  void swap(blob& other) noexcept { std::swap(*this, other); }

  unsigned char& operator[](uint64_t index) { return reinterpret_cast<uint8&>(bytes_[index]); }
  const unsigned char& operator[](uint64_t index) const { return getData()[index]; }
  unsigned char& at(uint64_t index) { return reinterpret_cast<uint8&>(bytes_.at(index)); }
  const unsigned char& at(uint64_t index) const {
    return reinterpret_cast<const uint8&>(bytes_.at(index));
  }

  blob& operator+=(const blob& more) {
    bytes_ += more.bytes_;
    return *this;
  }
  blob& operator+=(uint8 byte) {
    bytes_ += static_cast<char>(byte);
    return *this;
  }
  blob operator+(const blob& more) const { return blob(*this) += more; }
  bool operator==(const blob& other) const { return bytes_ == other.bytes_; }
  auto operator<=>(const blob& other) const { return bytes_ <=> other.bytes_; }
  size_t hashCode() const { return weir::hashKey(bytes_); }

  std::string& bytes() { return bytes_; }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::shared_ptr<unsigned char[]> adopted_;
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
  void setNanoSeconds(uint32_t nanoseconds) { set(getSeconds(), nanoseconds, getMachineId()); }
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

/// A bounded string is held as an unbounded one, and cut when its tuple is submitted.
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

 private:
  // Inherited constructors cannot pass the bound on, but they run this.
  uint32_t toldBound_ = bound_.value = Bound;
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
