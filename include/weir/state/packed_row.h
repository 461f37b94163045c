#pragma once

// Rows as bytes, so that an operator which keeps rows is compiled once for all types of tuple.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weir/core/change.h"
#include "weir/core/checkpoint.h"

namespace weir {
namespace detail {

/// A string that holds a usual row without an allocation.
class RowBytes {
 public:
  RowBytes() = default;
  explicit RowBytes(std::string_view bytes);
  RowBytes(const RowBytes& other) : RowBytes(other.bytes()) {}
  RowBytes(RowBytes&& other) noexcept : near_(other.near_), size_(std::exchange(other.size_, 0)) {}
  RowBytes& operator=(const RowBytes& other) { return *this = RowBytes(other); }
  RowBytes& operator=(RowBytes&& other) noexcept {
    if (this == &other) return *this;
    release();
    near_ = other.near_;
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~RowBytes() { release(); }

  std::string_view bytes() const {
    return size_ == isFar ? far() : std::string_view(near_.data(), size_);
  }
  operator std::string_view() const { return bytes(); }

  bool operator==(const RowBytes& other) const { return bytes() == other.bytes(); }
  std::strong_ordering operator<=>(const RowBytes& other) const {
    return bytes() <=> other.bytes();
  }

 private:
  static constexpr std::uint8_t isFar = UINT8_MAX;

  std::string_view far() const {
    std::string_view view;
    std::memcpy(static_cast<void*>(&view), near_.data(), sizeof(std::string_view));
    return view;
  }
  void release() const {
    if (size_ == isFar) delete[] far().data();
  }

  /// The bytes, or a view of them.
  alignas(8) std::array<char, 47> near_{};
  std::uint8_t size_ = 0;
};

/// A change is packed as an insertion, so that a retraction has the bytes of the row that it means.
template <class T>
void writeRow(Checkpoint& bytes, const T& tuple) {
  if constexpr (Changing<T>) {
    Bare::makeCanonical(bytes);
    forEachPart(tuple, [&]<class Part>(std::string_view, const Part& part) {
      if constexpr (KindOfChange<Part>) {
        Bare::append(bytes, Part());
      } else {
        Bare::append(bytes, part);
      }
    });
  } else {
    Bare::append(bytes, tuple);
  }
}

template <class T>
constexpr RowType rowTypeOf() {
  static_assert(Checkpointable<T>,
                "this step keeps its rows, so they must be ones that can be saved: give each "
                "struct a WEIR_FIELDS list");
  return {
      spellSaved<T>, []() -> void* { return new T(); },
      [](void* tuple) { delete static_cast<T*>(tuple); },
      [](Checkpoint& bytes, const void* tuple) { writeRow(bytes, *static_cast<const T*>(tuple)); },
      [](Checkpoint& bytes, void* tuple) { Bare::take(bytes, *static_cast<T*>(tuple)); }};
}

}  // namespace detail

/// The types of the tuples that some state keeps packed.
using RowTypes = std::span<const detail::RowType>;

template <class... T>
inline constexpr std::array<detail::RowType, sizeof...(T)> rowTypes{detail::rowTypeOf<T>()...};

/// A tuple of the type that has this number among its state's `RowTypes`. It is saved as that tuple
/// would be, so the type may change between runs.
template <std::size_t Type>
struct PackedRow : detail::RowBytes {
  static constexpr std::size_t rowType = Type;
  using RowBytes::RowBytes;
};

/// Packs and unpacks tuples, on one thread.
class RowCodec {
 public:
  explicit RowCodec(RowTypes types);

  /// The result is valid until the next call.
  std::string_view pack(std::size_t type, const void* tuple);
  template <std::size_t Type>
  PackedRow<Type> pack(const void* tuple) {
    return PackedRow<Type>(pack(Type, tuple));
  }

  void unpack(std::size_t type, std::string_view bytes, void* tuple);
  /// Into `spare(Type, slot)`.
  template <std::size_t Type>
  const void* unpack(const PackedRow<Type>& row, std::size_t slot = 0) {
    unpack(Type, row.bytes(), spare(Type, slot));
    return spare(Type, slot);
  }

  /// One of the two tuples that it has of each type.
  void* spare(std::size_t type, std::size_t slot = 0) { return spares_[2 * type + slot].get(); }

  /// Reads any other bare value, such as a key.
  template <class T>
  void read(std::string_view bytes, T& value) {
    detail::Bare::read(reader_, bytes, value);
  }

 private:
  RowTypes types_;
  Checkpoint writer_, reader_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> spares_;
};

}  // namespace weir
