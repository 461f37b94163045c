#pragma once

#include <compare>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace weir::sql {

using Int128 = __int128_t;

/// A timestamp, counted from 1970. It has the layout of `Schema::SplitTime`.
struct Moment {
  static constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

  static Moment ofNanoseconds(Int128 count);
  Int128 inNanoseconds() const { return Int128{seconds} * nanosecondsPerSecond + nanoseconds; }

  auto operator<=>(const Moment&) const = default;

  std::int64_t seconds = 0;
  std::uint32_t nanoseconds = 0;
  std::int32_t unused = 0;
};

/// One cell of a row. `Type::Kind` says which member holds a value of each type.
///
/// Batches reuse their rows, so a cell keeps its memory when it is set to NULL or to another value
/// of its form. The content lies at the cell's own address, where a format can write it.
class Value {
 public:
  enum class Form : std::uint8_t { Boolean, Integer, Decimal, Single, Real, Moment, Text, Items };
  using Items = std::vector<Value>;

  /// The byte at this offset equals a `Form` exactly when the cell has a value of that form.
  static constexpr std::size_t tagOffset = sizeof(std::string);

  /// NULL.
  Value() noexcept {}  // NOLINT(modernize-use-equals-default): that would clear the content
  Value(const Value& other) { *this = other; }
  Value(Value&& other) noexcept { take(other); }
  ~Value() { release(); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each kind of content allows it
  Value& operator=(const Value& other) {
    if (owns() || other.owns()) return assignOwned(other);
    std::memmove(content_, other.content_, sizeof(Int128));
    tag_ = other.tag_;
    return *this;
  }
  /// `other` is left with any value, and perhaps with this one's memory.
  Value& operator=(Value&& other) noexcept {
    if (!other.owns()) return *this = other;
    take(other);
    return *this;
  }

  static Value ofBoolean(bool value) { return with(&Value::setBoolean, value); }
  static Value ofInteger(std::int64_t value) { return with(&Value::setInteger, value); }
  static Value ofDecimal(Int128 value) { return with(&Value::setDecimal, value); }
  static Value ofReal(double value) { return with(&Value::setReal, value); }
  static Value ofMoment(Moment value) { return with(&Value::setMoment, value); }
  static Value ofText(std::string_view value) { return with(&Value::setText, value); }

  bool isNull() const { return tag_ >= nullBit; }
  bool isTrue() const { return tag_ == std::uint8_t(Form::Boolean) && boolean(); }
  /// Of a value that is not NULL.
  Form form() const { return Form(tag_); }

  bool boolean() const { return load<bool>(); }
  std::int64_t integer() const { return load<std::int64_t>(); }
  Int128 decimal() const { return load<Int128>(); }
  float single() const { return load<float>(); }
  double real() const { return load<double>(); }
  Moment moment() const { return load<Moment>(); }
  const std::string& text() const { return object<std::string>(); }
  const Items& items() const { return object<Items>(); }

  void setNull() { tag_ |= nullBit; }
  void setBoolean(bool value) { store(Form::Boolean, value); }
  void setInteger(std::int64_t value) { store(Form::Integer, value); }
  void setDecimal(Int128 value) { store(Form::Decimal, value); }
  void setSingle(float value) { store(Form::Single, value); }
  void setReal(double value) { store(Form::Real, value); }
  void setMoment(Moment value) { store(Form::Moment, value); }
  void setText(std::string_view value) { editText().assign(value); }

  /// These give the cell that form, and return its content, which may be left from earlier.
  std::string& editText() { return *static_cast<std::string*>(edit(Form::Text)); }
  Items& editItems() { return *static_cast<Items*>(edit(Form::Items)); }
  void* edit(Form wanted) {
    if (held() != wanted) change(wanted);
    tag_ = std::uint8_t(wanted);
    return content_;
  }

 private:
  static constexpr std::uint8_t nullBit = 0x80;

  template <class T>
  static Value with(void (Value::*set)(T), T content) {
    Value value;
    (value.*set)(content);
    return value;
  }

  Form held() const { return Form(tag_ & ~nullBit); }
  bool owns() const { return held() >= Form::Text; }

  template <class T>
  T load() const {
    T value;
    std::memcpy(static_cast<void*>(&value), content_, sizeof value);
    return value;
  }
  template <class T>
  void store(Form own, T value) {
    release();
    std::memcpy(content_, &value, sizeof value);
    tag_ = std::uint8_t(own);
  }
  template <class T>
  T& object() const {
    return *std::launder(reinterpret_cast<T*>(const_cast<char*>(content_)));
  }

  void release() {
    if (owns()) [[unlikely]]
      change(Form::Boolean);
  }
  /// Destroys the content, and makes an empty one of that form.
  void change(Form wanted) noexcept;
  Value& assignOwned(const Value& other);
  void take(Value& other) noexcept;

  alignas(std::string) char content_[sizeof(std::string)];
  std::uint8_t tag_ = nullBit;
};

/// Of two values of one type. NULL is the least, and NaN the greatest number.
std::strong_ordering compare(const Value& a, const Value& b);

/// Puts the keys and values of a map in the order of the keys. Of equal keys, the last counts.
void sortEntries(Value::Items& entries);

}  // namespace weir::sql
