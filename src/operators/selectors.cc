#include "weir/operators/selectors.h"

#include <algorithm>
#include <bit>

namespace weir::detail {
namespace {

void appendBigEndian(std::string& bytes, std::uint64_t bits, int count) {
  while (count-- > 0) bytes.push_back(static_cast<char>(bits >> (8 * count)));
}

}  // namespace

// Its length comes first, so that a small number is short, and is the same in a type of any width.
void appendWhole(std::string& bytes, bool negative, std::uint64_t bits) {
  const int length = (71 - std::countl_zero(negative ? ~bits : bits)) / 8;
  bytes.push_back(static_cast<char>(negative ? 0x7F - length : 0x80 + length));
  appendBigEndian(bytes, bits, length);
}

void appendReal(std::string& bytes, double number) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  const std::uint64_t bits = canonicalBits(number);
  appendBigEndian(bytes, (bits & sign) != 0 ? ~bits : bits | sign, 8);
}

// A zero ends it, so 0 and 1 within it become two bytes each.
void appendText(std::string& bytes, std::string_view text) {
  for (const char byte : text) {
    const bool low = byte == 0 || byte == 1;
    if (low) bytes.push_back(1);
    bytes.push_back(static_cast<char>(byte + low));
  }
  bytes.push_back(0);
}

void appendUnordered(std::string& bytes, std::vector<std::string>& elements) {
  std::sort(elements.begin(), elements.end());
  appendWhole(bytes, false, elements.size());
  for (const std::string& element : elements) bytes += element;
}

TupleKey::TupleKey() = default;
TupleKey::TupleKey(const TupleKey& other) = default;
TupleKey& TupleKey::operator=(const TupleKey& other) = default;
TupleKey::~TupleKey() = default;

void TupleKey::add(Append append, bool descending) {
  parts_.emplace_back(std::move(append), descending);
}

// No part's bytes are the start of another's, so inverting them reverses the order.
void TupleKey::write(const void* tuple, std::string& bytes) const {
  bytes.clear();
  for (const auto& [append, descending] : parts_) {
    std::size_t at = bytes.size();
    append(tuple, bytes);
    for (; descending && at < bytes.size(); ++at) bytes[at] = static_cast<char>(~bytes[at]);
  }
}

std::string TupleKey::describe() const {
  std::string text;
  for (const auto& part : parts_) {
    text += std::string(text.empty() ? "" : ", ") + (part.second ? "descending" : "ascending");
  }
  return text;
}

}  // namespace weir::detail
