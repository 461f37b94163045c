#include "weir/core/key.h"

#include <gmock/gmock.h>

#include <cmath>

#include "weir/core/key_table.h"

namespace weir {
namespace {

struct Route {
  std::string from;
  std::optional<double> length;
};
WEIR_FIELDS(Route, from, length);

struct Viewing {
  std::vector<std::string_view> words;
};
WEIR_FIELDS(Viewing, words);
static_assert(detail::hidesView<std::optional<Viewing>>() && !detail::hidesView<Route>());

TEST(Fields, AreNamedByTheirMemberPointers) {
  EXPECT_EQ(fieldName<Route>(&Route::length), "length");
  EXPECT_EQ(fieldName<Route>([](const Route& route) { return route.from; }), "");
}

// Saved state is laid out by these values. They were worked out apart, in arbitrary precision.
TEST(Key, HashIsFixed) {
  EXPECT_EQ(hashKey(42), 0x627873EF6EB1834EU);
  EXPECT_EQ(hashKey(std::int8_t{-1}), 0xEE36714144573794U);
  EXPECT_EQ(hashKey(1.5), 0x37216327A0B6310EU);
  EXPECT_EQ(hashKey("IBM"), 0xEB03DA49D0828BC5U);
  EXPECT_EQ(hashKey("ABCDEFG"), 0x71015749993D7348U);
  EXPECT_EQ(hashKey(std::pair(42, "IBM")), 0xA63255B34B251E11U);
  EXPECT_EQ(hashKey("a key of some length"), 0x1D156188F6AE0257U);  // xxhsum -H3
}

TEST(Key, BothZerosAndAllNaNsAreOneKeyEach) {
  KeyTable<Route, int> table;
  for (const double length : {0.0, -0.0, std::nan("1"), -std::nan("2")}) ++table[{"a", length}];
  ++table[{"a", std::nullopt}];
  EXPECT_EQ(table.size(), 3U);
  EXPECT_EQ((table[{"a", 0.0}]), 2);
  EXPECT_EQ((table[{"a", NAN}]), 2);
}

TEST(Key, ShortTextsDifferInAnyByteAndInLength) {
  for (std::size_t size = 1; size <= 9; ++size) {
    const std::string zeros(size, '\0');
    EXPECT_NE(hashKey(zeros), hashKey(zeros.substr(1)));
    for (std::size_t at = 0; at < size; ++at) {
      std::string other = zeros;
      other[at] = '\x80';
      EXPECT_FALSE(sameKey(zeros, other)) << size << ' ' << at;
    }
  }
}

TEST(Key, SharesAreEven) {
  std::vector<int> owned(3);
  for (int key = 0; key < 30'000; ++key)
    ++owned.at(detail::KeyShare::ownerOf(hashKey(key * 1024), 3));
  EXPECT_THAT(owned, testing::Each(testing::Gt(9'000)));
}

}  // namespace
}  // namespace weir
