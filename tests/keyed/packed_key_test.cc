#include "weir/state/packed_key.h"

#include <gtest/gtest.h>

namespace weir {
namespace {

TEST(PackedKey, TextOfAnyLengthIsItsLengthAndThenItsBytes) {
  std::string text, scratch;
  for (char size = 0; size < 20; text += static_cast<char>(0xF0 - size++)) {
    const std::string expected = size + text;
    const PackedKey key = packKey(text, scratch);
    EXPECT_EQ(key.bytes(), expected);
    EXPECT_EQ(key, PackedKey(expected));
  }
}

}  // namespace
}  // namespace weir
