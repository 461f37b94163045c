#include "weir/compat/blob.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "weir/compat/exceptions.h"
#include "weir/core/key.h"

namespace SPL {

blob& blob::operator=(const blob& other) {
  if (this != &other) setData(other.data_, other.size_);
  return *this;
}

blob& blob::operator=(blob&& other) noexcept {
  if (!other.ownsData()) return *this = other;
  swap(other);
  return *this;
}

void blob::setData(const unsigned char* data, uint64_t size) {
  if (data == nullptr) return clear();
  if (!owned_ || size > capacity_) {
    auto* copy = new unsigned char[size];
    std::copy_n(data, size, copy);
    return adoptData(copy, size);
  }
  std::memmove(data_, data, size_ = size);
}

void blob::useExternalData(unsigned char* data, uint64_t size) {
  clear();
  data_ = data;
  size_ = size;
}

void blob::adoptData(unsigned char* data, uint64_t size) {
  owned_.reset(data_ = data);
  size_ = capacity_ = data == nullptr ? 0 : size;
}

unsigned char* blob::releaseData(uint64_t& size) {
  if (!ownsData()) THROW(SPLRuntimeBlobNotOwned, "a blob cannot release bytes that it borrows");
  size = size_;
  unsigned char* const data = owned_.release();
  clear();
  return data;
}

void blob::append(const unsigned char* data, uint64_t size) {
  if (data == nullptr || size == 0) return;
  const uint64_t total = size_ + size;
  if (total <= capacity_) {
    std::copy_n(data, size, data_ + size_);
  } else {
    // The old bytes go last, since `data` may lie among them.
    const uint64_t capacity = std::max(total, 2 * size_);
    auto* larger = new unsigned char[capacity];
    std::copy_n(data, size, std::copy_n(data_, size_, larger));
    adoptData(larger, capacity);
  }
  size_ = total;
}

void blob::swap(blob& other) noexcept {
  std::swap(owned_, other.owned_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
}

unsigned char& blob::at(uint64_t index) { return data_[weir::compat::checkedIndex(index, size_)]; }

size_t blob::hashCode() const { return weir::hashKey(bytes()); }

}  // namespace SPL
