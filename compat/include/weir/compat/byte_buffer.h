#pragma once

// IBM's buffers of bytes, and its `Checkpoint`, which is one too. A string or collection starts
// with its length: one byte if that is under 128, and otherwise 0x80 and a uint32.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weir/compat/primitives.h"
#include "weir/core/checkpoint.h"
#include "weir/spl/detail/text.h"

namespace SPL {

class VirtualByteBuffer {
 public:
  VirtualByteBuffer(const VirtualByteBuffer& other);
  VirtualByteBuffer& operator=(const VirtualByteBuffer&) = delete;
  virtual ~VirtualByteBuffer();

  template <class Number>
  void addNumber(Number value) {
    addCharSequence(reinterpret_cast<const char*>(&value), sizeof value);
    if (bigEndian_) std::reverse(data_ + written_ - sizeof value, data_ + written_);
  }
  template <class Number>
  Number getNumber() {
    char bytes[sizeof(Number)];
    std::memcpy(bytes, getFixedCharSequence(sizeof bytes), sizeof bytes);
    if (bigEndian_) std::reverse(bytes, bytes + sizeof bytes);
    std::conditional_t<std::is_same_v<Number, bool>, char, Number> value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }

#define WEIR_COMPAT_NUMBER(Name, Type)             \
  void add##Name(Type value) { addNumber(value); } \
  Type get##Name() { return getNumber<Type>(); }
  WEIR_COMPAT_NUMBER(Char, char)
  WEIR_COMPAT_NUMBER(Bool, bool)
  WEIR_COMPAT_NUMBER(Int8, int8_t)
  WEIR_COMPAT_NUMBER(Int16, int16)
  WEIR_COMPAT_NUMBER(Int32, int32)
  WEIR_COMPAT_NUMBER(Int64, int64)
  WEIR_COMPAT_NUMBER(UInt8, uint8_t)
  WEIR_COMPAT_NUMBER(UInt16, uint16)
  WEIR_COMPAT_NUMBER(UInt32, uint32)
  WEIR_COMPAT_NUMBER(UInt64, uint64)
  WEIR_COMPAT_NUMBER(Float, float)
  WEIR_COMPAT_NUMBER(Double, double)
  WEIR_COMPAT_NUMBER(LongDouble, long double)
#undef WEIR_COMPAT_NUMBER

  void addLength(uint64_t length);
  uint64_t getLength();
  void addSTLString(std::string_view text);
  std::string getSTLString();
  void getSTLString(std::string& text) { text = getSTLString(); }
  void addSPLString(const std::string& text) { addSTLString(text); }
  rstring getSPLString() { return getSTLString(); }
  void getSPLString(std::string& text) { getSTLString(text); }
  void addNTStr(const char* text) { addCharSequence(text, std::strlen(text) + 1); }
  char* getNTStr();
  void addBlob(const void* data, uint32_t size);
  unsigned char* getBlob(uint32_t& size);
  void addCharSequence(const char* data, uint64_t size);
  /// Like every read, it throws `SPLRuntimeDeserializationException` past the end.
  char* getFixedCharSequence(uint64_t size);

  unsigned char* getPtr() { return data_; }
  const unsigned char* getPtr() const { return data_; }
  uint64_t getSerializedDataSize() const { return written_; }
  uint64_t getContentSize() const { return written_; }
  uint64_t getSize() const { return capacity_; }
  uint64_t getNRemainingBytes() const { return written_ - std::min(read_, written_); }
  uint64_t getICursor() const { return written_; }
  uint64_t getOCursor() const { return read_; }
  void setICursor(uint64_t offset);
  void setOCursor(uint64_t offset) { read_ = offset; }
  /// If false, the caller frees `getPtr` with `delete[]`.
  void setAutoDealloc(bool owns) { owns_ = owns; }

  std::string_view bytes() const { return {reinterpret_cast<const char*>(data_), written_}; }

 protected:
  explicit VirtualByteBuffer(bool bigEndian) : bigEndian_(bigEndian) {}
  /// Reads the caller's bytes where they are.
  VirtualByteBuffer(bool bigEndian, unsigned char* data, uint64_t size)
      : data_(data), capacity_(size), written_(size), owns_(false), bigEndian_(bigEndian) {}

 private:
  void reserve(uint64_t size);

  unsigned char* data_ = nullptr;
  uint64_t capacity_ = 0, written_ = 0, read_ = 0;
  bool owns_ = true, bigEndian_;
};

template <class Buffer>
class ByteBuffer : public VirtualByteBuffer {
 protected:
  using VirtualByteBuffer::VirtualByteBuffer;
};

class NativeByteBuffer : public ByteBuffer<NativeByteBuffer> {
 public:
  NativeByteBuffer(uint64_t /*capacity*/ = 0) : ByteBuffer(false) {}
  NativeByteBuffer(unsigned char* data, uint64_t size) : ByteBuffer(false, data, size) {}
};

class NetworkByteBuffer : public ByteBuffer<NetworkByteBuffer> {
 public:
  NetworkByteBuffer(uint64_t /*capacity*/ = 0) : ByteBuffer(true) {}
  NetworkByteBuffer(unsigned char* data, uint64_t size) : ByteBuffer(true, data, size) {}
};

/// Its bytes are one value of the engine's checkpoint. As in IBM's they carry no types, and an
/// operator need not read them all.
class Checkpoint : public ByteBuffer<Checkpoint> {
 public:
  explicit Checkpoint(int64_t sequenceId = 0, std::string_view saved = {})
      : ByteBuffer(false), sequenceId_(sequenceId) {
    addCharSequence(saved.data(), saved.size());
  }

  int64_t getSequenceId() const { return sequenceId_; }

 private:
  int64_t sequenceId_;
};

}  // namespace SPL

namespace weir::compat {

template <class T>
concept Buffer = std::is_base_of_v<SPL::VirtualByteBuffer, T>;

template <class T>
concept Pointer = std::is_pointer_v<T> || requires(T& pointer) {
  typename T::element_type;
  pointer.reset();
};

template <class T>
concept Pair = detail::isInstance<T, std::pair>;

template <class T>
concept Container = requires(T& all) {
  typename T::value_type;
  all.insert(all.end(), *all.begin());
  all.clear();
};

template <class T, class B>
concept Serializable = requires(T& value, B& buffer) {
  std::as_const(value).serialize(buffer);
  value.deserialize(buffer);
};

template <class T, class B>
concept Streamable =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_convertible_v<T, std::string_view> ||
    Wrapper<T> || detail::OneOf<T, SPL::ustring, SPL::blob, SPL::timestamp> || Serializable<T, B> ||
    Pointer<T> || Pair<T> || Container<T>;

}  // namespace weir::compat

namespace SPL {

template <weir::compat::Buffer B, weir::compat::Streamable<B> T>
B& operator<<(B& out, const T& value) {
  namespace compat = weir::compat;
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    out.addNumber(value);
  } else if constexpr (compat::Wrapper<T>) {
    out.template addNumber<typename T::Wrapped>(value);
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    out.addSTLString(value);
  } else if constexpr (std::is_same_v<T, ustring>) {
    out.addSTLString(value.utf8());
  } else if constexpr (std::is_same_v<T, blob>) {
    out.addUInt64(value.getSize());
    out.addCharSequence(reinterpret_cast<const char*>(value.getData()), value.getSize());
  } else if constexpr (std::is_same_v<T, timestamp>) {
    out << value.getSeconds() << value.getNanoseconds() << value.getMachineId();
  } else if constexpr (compat::Pair<T>) {
    out << value.first << value.second;
  } else if constexpr (compat::Container<T>) {
    out.addLength(value.size());
    for (const typename T::value_type& element : value) out << element;
  } else if constexpr (compat::Pointer<T>) {
    out.addBool(static_cast<bool>(value));
    if (value) out << *value;
  } else {
    value.serialize(out);
  }
  return out;
}

/// A pointer is given a new object, and what it pointed to is not deleted.
template <weir::compat::Buffer B, weir::compat::Streamable<B> T>
B& operator>>(B& in, T& value) {
  namespace compat = weir::compat;
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    value = in.template getNumber<T>();
  } else if constexpr (compat::Wrapper<T>) {
    value = in.template getNumber<typename T::Wrapped>();
  } else if constexpr (std::is_base_of_v<std::string, T> || std::is_same_v<T, ustring>) {
    value = T(in.getSTLString());
  } else if constexpr (std::is_same_v<T, blob>) {
    const uint64_t size = in.getUInt64();
    value.setBytes({in.getFixedCharSequence(size), size});
  } else if constexpr (std::is_same_v<T, timestamp>) {
    weir::spl::Instant instant;
    in >> instant.seconds >> instant.nanoseconds >> instant.machineId;
    value = timestamp(instant);
  } else if constexpr (compat::Pair<T>) {
    in >> value.first >> value.second;
  } else if constexpr (compat::Container<T>) {
    value.clear();
    for (uint64_t count = in.getLength(); count > 0; --count) {
      auto element = weir::detail::ElementOf<T>();
      in >> element;
      value.insert(value.end(), std::move(element));
    }
  } else if constexpr (compat::Pointer<T>) {
    value = T();
    if (!in.getBool()) return in;
    auto object = std::make_unique<std::remove_cvref_t<decltype(*value)>>();
    in >> *object;
    value = T(object.release());
  } else {
    value.deserialize(in);
  }
  return in;
}

}  // namespace SPL
