#include "weir/compat/byte_buffer.h"

#include "weir/compat/exceptions.h"

namespace SPL {

constexpr uint8_t longLength = 0x80;

VirtualByteBuffer::VirtualByteBuffer(const VirtualByteBuffer& other)
    : read_(other.read_), bigEndian_(other.bigEndian_) {
  addCharSequence(reinterpret_cast<const char*>(other.data_), other.written_);
}

VirtualByteBuffer::~VirtualByteBuffer() {
  if (owns_) delete[] data_;
}

void VirtualByteBuffer::reserve(uint64_t size) {
  if (size <= capacity_) return;
  capacity_ = std::max({size, 2 * capacity_, uint64_t{64}});
  auto* larger = new unsigned char[capacity_]();
  std::copy_n(data_, written_, larger);
  if (owns_) delete[] data_;
  data_ = larger;
  owns_ = true;
}

void VirtualByteBuffer::setICursor(uint64_t offset) {
  reserve(offset);
  written_ = offset;
}

void VirtualByteBuffer::addCharSequence(const char* data, uint64_t size) {
  reserve(written_ + size);
  std::copy_n(data, size, data_ + written_);
  written_ += size;
}

char* VirtualByteBuffer::getFixedCharSequence(uint64_t size) {
  if (size > getNRemainingBytes()) {
    THROW(SPLRuntimeDeserialization, "a read of " << size << " bytes finds only "
                                                  << getNRemainingBytes()
                                                  << ": read back just what was written, in order");
  }
  return reinterpret_cast<char*>(data_) + std::exchange(read_, read_ + size);
}

void VirtualByteBuffer::addLength(uint64_t length) {
  if (length < longLength) return addUInt8(static_cast<uint8_t>(length));
  if (length > UINT32_MAX)
    THROW(SPLRuntimeSerialization, "a length of " << length << " is too great");
  addUInt8(longLength);
  addUInt32(static_cast<uint32>(length));
}

uint64_t VirtualByteBuffer::getLength() {
  const uint8_t first = getUInt8();
  return first < longLength ? first : getUInt32();
}

void VirtualByteBuffer::addSTLString(std::string_view text) {
  addLength(text.size());
  addCharSequence(text.data(), text.size());
}

std::string VirtualByteBuffer::getSTLString() {
  const uint64_t size = getLength();
  return {getFixedCharSequence(size), size};
}

char* VirtualByteBuffer::getNTStr() {
  return getFixedCharSequence(std::min(bytes().find('\0', read_), written_) + 1 - read_);
}

void VirtualByteBuffer::addBlob(const void* data, uint32_t size) {
  addUInt32(size);
  addCharSequence(static_cast<const char*>(data), size);
}

unsigned char* VirtualByteBuffer::getBlob(uint32_t& size) {
  size = getUInt32();
  return reinterpret_cast<unsigned char*>(getFixedCharSequence(size));
}

}  // namespace SPL
