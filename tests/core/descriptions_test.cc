// Which changes to an operator's description its state survives.

#include "core/descriptions.h"

#include <gmock/gmock.h>

#include "core/variables.h"

namespace weir::test::described {
namespace {

using testing::ElementsAre;

/// `text` has choices, as in "a line of [int32|int64]".
detail::TypeChange changeIn(std::string_view text) {
  std::string before, now;
  char last = ']';
  for (const char c : text) {
    if (c == '[' || c == '|' || c == ']') {
      last = c;
      continue;
    }
    if (last != '|') before += c;
    if (last != '[') now += c;
  }
  return detail::compareDescriptions(before, now);
}

TEST(Descriptions, MayDifferInTheTypesOfValuesAndInVariables) {
  for (const char* text : {
           "a watermark; [int32|int64]; {a: bool[|, b: string]}",
           "keys of string; a state of [float32|float64]; waiting tuples of {[b: bool, |]a: bool}",
           "windows of 5s with a trigger with the state [int8|int16] and a lateness of 0s",
           "windows of 5s by k (int32), of a function (list<{a: [int32|int64]}>)",
           "the variables [int32 a, rstring b|rstring b, list<int32> c, optional<int64> a]",
           "the variables map<rstring, tuple<[int8|float32] n[|, enum{x, y} e]>> m",
           "[|the variables int32 a; ]a window[|; defined by no expression]",
           "[the variables int32 a; defined by no expression; with the writes a=1.2.3|]",
           "[whether it has ended|the variables int32 a]",
           "the variables 2 earlier tuple<int32 a[|, int32 b]>",
           "the variables [int32|int64] a; defined by x; with the writes a=[1|9].2.3",
           "the variables tuple<int8 x[|, T y]> a; defined by x; with the writes a=[1.2.3|4.5.6]",
       }) {
    EXPECT_FALSE(changeIn(text).isRefused) << text;
  }
}

TEST(Descriptions, MayNotDifferInAnythingElse) {
  for (const char* text : {
           "[int64|int32]",
           "keys of [int32|int64]; a state of bool",
           "windows of 5s by k ({a: bool[, b: bool|]}), of count (int64)",
           "windows of [5s|6s] of count (int64)",
           "writes {a: string[|, b: string]} to out.csv",
           "a window; defined by Sum(([int32|int64])2)",
           "the variables [list|set]<int32> a",
           "the variables [rstring|ustring] a",
           "the variables enum{[x, y|y, x]} a",
           "the variables set<tuple<int32 a[, int32 b|]>> s",
           "the variables int32 [a|b]",
           "the variables [2|3] earlier tuple<int32 a>",
           "the variables int32 a[|, 1 earlier tuple<int32 a>]",
           "the variables int32 a[|, int32 b]; defined by x; with the writes a=[1|9].2.3",
           "the variables [int32|int64] a; defined by x; with the writes a=[1.2|8.9].3",
       }) {
    EXPECT_TRUE(changeIn(text).isRefused) << text;
  }
  EXPECT_EQ(changeIn("the variables tuple<[int64|int32] n> t").reason,
            "\"t.n\" was int64, and cannot become int32");
}

struct Pair {
  std::int32_t a = 0, b = 0;
};
WEIR_FIELDS(Pair, a, b);

struct Single {
  std::int16_t a = 0;
};
WEIR_FIELDS(Single, a);

TEST(Variables, KeepTheirValuesByNameAndNewOnesHaveTheirInitialValues) {
  Checkpoint saved, initial;
  saved << "gone" << Single{-1} << 2 << 3;
  initial << std::int64_t{0} << "new" << Pair{0, 7} << 0;
  Checkpoint now(detail::rearrangeVariables(
      "the variables rstring s, tuple<int16 a> t, int32 m, int32 n", saved.bytes(),
      "the variables int64 n, rstring u, tuple<int32 a, int32 b> t, int32 m", initial.bytes()));
  EXPECT_EQ(now.take<std::int64_t>(), 3);
  EXPECT_EQ(now.take<std::string>(), "new");
  const auto pair = now.take<Pair>();
  EXPECT_THAT((std::array{pair.a, pair.b, now.take<int>()}), ElementsAre(-1, 7, 2));
  EXPECT_TRUE(now.atEnd());
}

}  // namespace
}  // namespace weir::test::described
