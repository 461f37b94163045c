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

std::string_view PackedKey::bytes() const {
  if (isInline()) return {reinterpret_cast<const char*>(words_.data()), words_[1] >> sizeShift};
  return {std::bit_cast<const char*>(words_[0]), words_[1] & ~(UINT64_MAX << sizeShift)};
}

}  // namespace weir
