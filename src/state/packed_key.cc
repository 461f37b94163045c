#include "weir/state/packed_key.h"

namespace weir {

PackedKey::PackedKey(std::string_view bytes) {
  if (bytes.size() <= inlineMax) {
    bytes.copy(reinterpret_cast<char*>(words_.data()), bytes.size());
    words_[1] |= std::uint64_t{bytes.size()} << sizeShift;
  } else {
    words_ = {std::bit_cast<std::uint64_t>(bytes.data()), bytes.size() | UINT64_MAX << sizeShift};
  }
}

PackedKey PackedKey::ofText(std::string_view text, std::string& scratch) {
  if (text.size() >= inlineMax) {
    scratch.clear();
    detail::appendKeyBytes(scratch, text);
    return PackedKey(scratch);
  }
  // The same bytes, put together in registers: its length and 7 of it, and then the rest.
  const std::string_view head = text.substr(0, 7), rest = text.substr(head.size());
  PackedKey key(detail::packShortText(head) << 8 | text.size(), text.size() + 1);
  key.words_[1] |= detail::packShortText(rest) << 8 >> 8;
  return key;
}

std::string_view PackedKey::bytes() const {
  if (isInline()) return {reinterpret_cast<const char*>(words_.data()), words_[1] >> sizeShift};
  return {std::bit_cast<const char*>(words_[0]), words_[1] & ~(UINT64_MAX << sizeShift)};
}

}  // namespace weir
