#include "weir/core/checkpoint.h"

#include <gmock/gmock.h>

#include <array>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <unordered_map>

#include "support/errors.h"
#include "weir/core/key_table.h"
#include "weir/core/time.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using test::messageOf;

enum class Side : std::uint8_t { Buy, Sell };

struct Key {
  std::string symbol;
  Side side{};
  auto operator<=>(const Key&) const = default;
};
WEIR_FIELDS(Key, symbol, side);

struct Tree {
  int value = 0;
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
  friend WEIR_FIELDS(Tree, value, children);
};

class Opaque {
 public:
  explicit Opaque(int secret = 0) : secret_(secret) {}
  bool operator==(const Opaque&) const = default;
  friend Checkpoint& operator<<(Checkpoint& out, const Opaque& self) { return out << self.secret_; }
  friend Checkpoint& operator>>(Checkpoint& in, Opaque& self) { return in >> self.secret_; }

 private:
  int secret_;
};

struct Unlisted {
  int value;
};
static_assert(!Checkpointable<Unlisted> && !Checkpointable<std::vector<std::pair<int, Unlisted>>>);
static_assert(!Checkpointable<int*> && !Checkpointable<std::optional<std::string_view>>);

template <class... T>
void expectRoundTrip(const T&... values) {
  Checkpoint written;
  (written << ... << values);
  Checkpoint read(written.bytes());
  for (int pass = 0; pass < 2; ++pass, read.rewind()) {
    ([&] { EXPECT_TRUE(read.take<T>() == values) << detail::describeSaved<T>(); }(), ...);
    EXPECT_TRUE(read.atEnd());
  }
}

TEST(Checkpoint, HoldsScalarsContainersAndStructs) {
  expectRoundTrip(true, 'x', -5, 7, UINT64_MAX, 0.1F, -0.25, Side::Sell, 90s, Timestamp(1ns),
                  std::string(300, '\0'));
  expectRoundTrip(std::vector{true, false}, std::deque{1, 2}, std::list{std::string("a")},
                  std::set{3, 4}, std::array{1.5, 2.5}, std::optional<int>(), std::optional(1),
                  std::unordered_map<int, std::string>{{1, "a"}, {2, "b"}});
  expectRoundTrip(std::map<Key, std::tuple<int, Opaque>>{{{"IBM", Side::Sell}, {1, Opaque(2)}}},
                  Opaque(3), Tree{1, {{2, {{3}}}}}, std::vector<NoKey>(5));
}

TEST(Checkpoint, HasAFixedLayout) {
  Checkpoint checkpoint;
  checkpoint << std::int16_t{258} << "hi" << std::int16_t{-1};
  EXPECT_EQ(checkpoint.bytes(), std::string("\0\5int16\2\1"
                                            "\0\6string\2hi"
                                            "\1\xFF\xFF",
                                            23));
}

TEST(Checkpoint, HoldsAKeyTable) {
  KeyTable<std::string, int> table, other;
  for (int i = 0; i < 50; ++i) table[std::to_string(i)] = i;
  other["stale"] = 1;
  Checkpoint checkpoint;
  checkpoint << table;
  checkpoint >> other;
  EXPECT_EQ(other.size(), 50U);
  EXPECT_EQ(other["37"], 37);
}

TEST(Checkpoint, RefusesTheWrongTypeAndTheEnd) {
  Checkpoint checkpoint;
  checkpoint << std::vector<Key>(1);
  EXPECT_EQ(messageOf<StateError>([&] { checkpoint.take<std::int64_t>(); }),
            "expected int64, but the checkpoint has list<{symbol: string, side: enum uint8}>");
  EXPECT_EQ(checkpoint.take<std::deque<Key>>().size(), 1U);
  EXPECT_EQ(messageOf<StateError>([&] { checkpoint.take<bool>(); }),
            "expected bool, but the checkpoint has no more values");

  checkpoint << 1s << std::vector{1, 2};
  EXPECT_THROW(checkpoint.take<std::chrono::minutes>(), StateError);
  checkpoint.take<std::chrono::seconds>();
  EXPECT_THROW((checkpoint.take<std::array<int, 3>>()), StateError);
}

TEST(Checkpoint, RefusesEveryTruncationAndImpossibleCounts) {
  using Value = std::map<std::string, std::optional<double>>;
  Checkpoint whole;
  whole << Value{{"a", 1}, {"b", {}}};
  for (std::size_t size = 0; size < whole.bytes().size(); ++size) {
    EXPECT_THROW(Checkpoint(whole.bytes().substr(0, size)).take<Value>(), StateError) << size;
  }
  EXPECT_THROW(Checkpoint(std::string("\0\6string\xFF\xFF\xFF\xFF\x7F", 13)).take<std::string>(),
               StateError);
}

}  // namespace
}  // namespace weir
