#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace SPL {

/// Bytes that it owns, or that it borrows from its caller. A copy always owns its own.
class blob {
 public:
  blob() = default;
  /// Null `data` gives an empty one, whatever the size.
  blob(const unsigned char* data, uint64_t size) { setData(data, size); }
  blob(const blob& other) : blob(other.data_, other.size_) {}
  blob(blob&& other) noexcept { *this = std::move(other); }
  blob& operator=(const blob& other);
  /// IBM's has no move, so what `other` borrows is copied here too.
  blob& operator=(blob&& other) noexcept;

  uint64_t getSize() const { return size_; }
  const unsigned char* getData() const { return data_; }
  const unsigned char* getData(uint64_t& size) const {
    size = size_;
    return data_;
  }
  bool ownsData() const { return data_ == owned_.get(); }

  void setData(const unsigned char* data, uint64_t size);
  /// The caller keeps `data` alive, and sees what is written through the blob.
  void useExternalData(unsigned char* data, uint64_t size);
  /// `data` is from `new[]`.
  void adoptData(unsigned char* data, uint64_t size);
  /// The caller frees it with `delete[]`. Throws unless the blob owns it.
  unsigned char* releaseData(uint64_t& size);
  void append(const unsigned char* data, uint64_t size);
  void clear() { adoptData(nullptr, 0); }
  void swap(blob& other) noexcept;
  friend void swap(blob& a, blob& b) noexcept { a.swap(b); }

  // All of these check the index.
  unsigned char& operator[](uint64_t index) { return at(index); }
  const unsigned char& operator[](uint64_t index) const { return at(index); }
  unsigned char& at(uint64_t index);
  const unsigned char& at(uint64_t index) const { return const_cast<blob&>(*this).at(index); }

  blob& operator+=(const blob& more) {
    append(more.data_, more.size_);
    return *this;
  }
  blob& operator+=(unsigned char byte) {
    append(&byte, 1);
    return *this;
  }
  blob operator+(const blob& more) const { return blob(*this) += more; }
  bool operator==(const blob& other) const { return bytes() == other.bytes(); }
  auto operator<=>(const blob& other) const { return bytes() <=> other.bytes(); }
  size_t hashCode() const;

  std::string_view bytes() const { return {reinterpret_cast<const char*>(data_), size_}; }
  void setBytes(std::string_view bytes) {
    setData(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  }

 private:
  std::unique_ptr<unsigned char[]> owned_;
  unsigned char* data_ = nullptr;
  /// The capacity is 0 while it borrows.
  uint64_t size_ = 0, capacity_ = 0;
};

}  // namespace SPL
