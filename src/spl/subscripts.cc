#include "weir/spl/detail/subscripts.h"

#include "weir/spl/detail/error.h"

namespace weir::spl::op {

std::string Index::text() const {
  return isSigned_ ? std::to_string(static_cast<std::int64_t>(value_)) : std::to_string(value_);
}

void Index::throwNoPort(Index index, std::size_t outputs) {
  throw RuntimeError("there is no output port " + index.text() + ": the operator has " +
                     std::to_string(outputs) + ", numbered from 0");
}

void Index::throwBeyond(Index index, std::size_t size) {
  throw RuntimeError("the index " + index.text() + " is out of range: the size is " +
                     std::to_string(size));
}

std::size_t Index::asEnd(std::size_t start, std::size_t size) const {
  if (isSigned_ && static_cast<std::int64_t>(value_) < 0) throwBeyond(*this, size);
  return std::clamp<std::size_t>(value_, start, size);
}

std::uint32_t Index::among(std::size_t count) const {
  if (value_ < count) return static_cast<std::uint32_t>(value_);
  throw RuntimeError(text() + " cannot be cast to an enum of " + std::to_string(count) +
                     " enumerators");
}

void throwNoKey(const std::string& key) {
  throw RuntimeError(key.empty() ? "the map has no such key" : "the map has no key " + key);
}

void throwOverBound(std::size_t size, std::size_t bound) {
  throw RuntimeError("a collection with a bound of " + std::to_string(bound) + " cannot hold " +
                     std::to_string(size) + " elements");
}

std::uint8_t& at(Blob& blob, Index index) {
  return reinterpret_cast<std::uint8_t&>(blob.bytes[index.below(blob.bytes.size())]);
}

std::uint8_t get(const Blob& blob, Index index) {
  return blob.bytes[index.below(blob.bytes.size())];
}

std::string get(const std::string& text, Index index) {
  return text.substr(index.below(text.size()), 1);
}

Ustring get(const Ustring& text, Index index) {
  const std::size_t start = index.below(lengthOf(text));
  return sliceOf(text, start, start + 1);
}

Blob slice(const Blob& whole, Index from, Index to) { return {slice(whole.bytes, from, to)}; }

Ustring slice(const Ustring& whole, Index from, Index to) {
  const std::size_t length = lengthOf(whole), start = from.asStart(length);
  return sliceOf(whole, start, to.asEnd(start, length));
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool contains(const Ustring& text, const Ustring& part) { return contains(text.utf8, part.utf8); }

bool contains(const Blob& blob, std::uint8_t byte) {
  return blob.bytes.find(static_cast<char>(byte)) != std::string::npos;
}

std::vector<std::string> elementsOf(const std::string& text) {
  std::vector<std::string> elements;
  elements.reserve(text.size());
  for (const char byte : text) elements.emplace_back(1, byte);
  return elements;
}

std::vector<Ustring> elementsOf(const Ustring& text) {
  std::vector<Ustring> elements;
  for (const char byte : text.utf8) {
    if ((static_cast<unsigned char>(byte) & 0xC0) != 0x80) elements.emplace_back();
    elements.back().utf8 += byte;
  }
  return elements;
}

std::vector<std::uint8_t> elementsOf(const Blob& blob) {
  return {blob.bytes.begin(), blob.bytes.end()};
}

Blob blobOf(const std::vector<std::uint8_t>& bytes) {
  return {std::string(bytes.begin(), bytes.end())};
}

}  // namespace weir::spl::op
