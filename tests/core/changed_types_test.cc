// Values that are read as other types than they were saved with.

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "core/evolution.h"
#include "support/errors.h"
#include "weir/core/key_table.h"
#include "weir/core/time.h"

namespace weir::test::changed {
namespace {

using namespace std::chrono;
using std::optional;
using std::string;
using std::vector;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

template <class To, class From>
To as(const From& value) {
  Checkpoint saved;
  saved << value << "next";
  To result = saved.take<To>();
  EXPECT_EQ(saved.take<string>(), "next");
  return result;
}

template <class To, class From>
string refusalOf(const From& value) {
  return messageOf<StateError>([&] { as<To>(value); });
}

template <class To, class From>
bool isRefused(const From& value = {}) {
  return refusalOf<To>(value).starts_with("expected ");
}

struct Before {
  std::int32_t count = 0;
  string note;
  float price = 0;
};
WEIR_FIELDS(Before, count, note, price);

struct After {
  optional<double> price;
  string currency = "EUR";
  std::int64_t count = 0;
  bool operator==(const After&) const = default;
};
WEIR_FIELDS(After, price, currency, count);

template <class T>
struct Box {
  T value{};
  friend WEIR_FIELDS(Box, value);
};

TEST(ChangedType, KeepsWhatRemainsOfAStructAndWarnsOfTheRest) {
  Checkpoint saved;
  saved << Before{-3, "gone", 1.5F} << Before{4, "", 2};
  After stale{9, "USD", 9};
  saved >> stale;
  EXPECT_EQ(stale, (After{1.5, "EUR", -3}));
  EXPECT_EQ(saved.take<After>(), (After{2, "EUR", 4}));
  EXPECT_THAT(detail::Evolution::lossesOf(saved),
              ElementsAre("what was saved of \"note\" is dropped, and \"currency\" starts anew; a "
                          "new name does not take over the state of an old one"));
}

TEST(ChangedType, ReachesIntoListsMapsAndOptionals) {
  std::mt19937 random(1);
  std::map<std::int16_t, vector<optional<Before>>> before;
  std::map<std::int64_t, vector<optional<After>>> expected;
  for (int i = 0; i < 500; ++i) {
    const auto key = static_cast<std::int16_t>(random() % 40 - 20);
    const auto count = static_cast<std::int32_t>(random());
    const float price = static_cast<float>(random()) / 7;
    const bool isThere = random() % 4 != 0;
    before[key].push_back(isThere ? optional(Before{count, string(i, 'x'), price}) : std::nullopt);
    expected[key].push_back(isThere ? optional(After{price, "EUR", count}) : std::nullopt);
  }
  EXPECT_EQ(as<decltype(expected)>(before), expected);
}

enum class Narrow : std::uint8_t { Last = 200 };
enum class Wide : std::int32_t { Last = 200 };

TEST(ChangedType, WidensExactly) {
  EXPECT_EQ(as<std::int64_t>(INT32_MIN), INT32_MIN);
  EXPECT_EQ(as<std::int64_t>(UINT32_MAX), 4'294'967'295);
  EXPECT_TRUE(as<__int128_t>(INT64_MIN) == INT64_MIN);
  EXPECT_EQ(as<float>(std::int16_t{-32768}), -32768.0F);
  EXPECT_EQ(as<double>(UINT32_MAX), 4'294'967'295.0);
  EXPECT_EQ(as<double>(0.1F), double{0.1F});
  EXPECT_EQ(as<optional<string>>(string("a")), "a");
  EXPECT_EQ(as<Wide>(Narrow::Last), Wide::Last);
  EXPECT_EQ(as<milliseconds>(-2min), -120'000ms);
  EXPECT_EQ(as<duration<double>>(duration<std::int32_t, std::ratio<60>>(2)), 120s);
  EXPECT_EQ(as<Timestamp>(sys_seconds(5s)), Timestamp(5s));
  EXPECT_EQ(as<Timestamp>(sys_seconds::min()), minTime);
  EXPECT_EQ(as<Duration>(seconds::max()), Duration::max());
}

TEST(ChangedType, RefusesWhatCouldLoseAValue) {
  EXPECT_TRUE((isRefused<std::int32_t, std::int64_t>()));
  EXPECT_TRUE((isRefused<std::int32_t, std::uint32_t>()));
  EXPECT_TRUE((isRefused<std::uint64_t, std::int8_t>()));
  EXPECT_TRUE((isRefused<float, std::int32_t>()));
  EXPECT_TRUE((isRefused<double, std::int64_t>()));
  EXPECT_TRUE((isRefused<std::int64_t, float>()));
  EXPECT_TRUE((isRefused<int, bool>()));
  EXPECT_TRUE((isRefused<int, Narrow>()));
  EXPECT_TRUE((isRefused<int, optional<int>>()));
  EXPECT_TRUE((isRefused<seconds, milliseconds>()));
  EXPECT_TRUE((isRefused<Timestamp, Duration>()));
  EXPECT_TRUE((isRefused<std::tuple<int, int>, std::tuple<int>>()));
  EXPECT_THAT(refusalOf<Box<vector<Before>>>(Box<vector<After>>()),
              EndsWith("\"value.price\" was optional<float64>, and cannot become float32"));
  EXPECT_THAT(refusalOf<Before>(Box<int>()),
              EndsWith("a struct cannot lose all its members: \"value\""));
  EXPECT_THAT(refusalOf<Box<Duration>>(Box<hours>{3'000'000h}),
              HasSubstr("a saved \"value\" does not fit"));
}

struct Place {
  string city, street;
  auto operator<=>(const Place&) const = default;
};
WEIR_FIELDS(Place, city, street);

struct City {
  string city;
  auto operator<=>(const City&) const = default;
};
WEIR_FIELDS(City, city);

TEST(ChangedType, NeverMergesKeys) {
  const auto merges = EndsWith("a key cannot lose \"street\", since keys would merge");
  EXPECT_THAT((refusalOf<std::map<City, int>>(std::map<Place, int>())), merges);
  EXPECT_THAT(refusalOf<std::set<optional<City>>>(std::set<optional<Place>>()), merges);
  KeyTable<Place, int> table;
  table[Place{"Rome", "Appia"}] = 1;
  EXPECT_THAT((refusalOf<KeyTable<City, int>>(table)), merges);
  EXPECT_THAT(as<std::set<Place>>(std::set<City>{{"Oslo"}}), ElementsAre(Place{"Oslo", ""}));
  EXPECT_THAT(as<vector<City>>(vector<Place>{{"Rome", "Appia"}}), ElementsAre(City{"Rome"}));
}

struct Outer {
  After value{.currency = "NOK"};
  vector<After> more{{.count = 7}};
};
WEIR_FIELDS(Outer, value, more);

TEST(ChangedType, StartsANewMemberAsTheStructsAroundItSay) {
  const auto outer = as<Outer>(Box<Before>{{1, "", 2}});
  EXPECT_EQ(outer.value, (After{2, "NOK", 1}));
  EXPECT_THAT(outer.more, ElementsAre(After{{}, "EUR", 7}));
  EXPECT_EQ(as<After>(std::tuple<>()), After());
}

template <class T>
struct Node {
  T weight{};
  std::map<string, vector<Box<Node>>> children;
  friend WEIR_FIELDS(Node, weight, children);
};

TEST(ChangedType, FollowsAStructWithinItself) {
  const Node<int> tree{1, {{"a", {{{2, {{"b", {{{3}}}}}}}}}}};
  auto wide = as<Node<double>>(tree);
  EXPECT_EQ(wide.children["a"].at(0).value.children["b"].at(0).value.weight, 3);
}

struct Tables {
  KeyTable<string, int> dropped;
  KeyTable<string, Before> kept;
  int count = 0;
};
WEIR_FIELDS(Tables, dropped, kept, count);

struct OtherTables {
  KeyTable<int, int> added;
  std::int64_t count = 0;
  KeyTable<string, After> kept;
};
WEIR_FIELDS(OtherTables, added, count, kept);

TEST(ChangedType, MovesAndDropsMembersThatSaveThemselves) {
  vector<Tables> tables(2);
  for (Tables& each : tables) {
    each.dropped["x"] = 1;
    each.kept["y"] = {2, "", 3};
    each.count = 5;
  }
  Checkpoint saved;
  saved << tables << tables[0].dropped;
  auto others = saved.take<vector<OtherTables>>();
  ASSERT_EQ(others.size(), 2U);
  for (OtherTables& each : others) {
    EXPECT_EQ(each.count, 5);
    EXPECT_EQ(each.kept["y"], (After{3, "EUR", 2}));
    EXPECT_EQ(each.added.size(), 0U);
  }
  EXPECT_EQ((saved.take<KeyTable<string, int>>()["x"]), 1);
  EXPECT_THAT(detail::Evolution::lossesOf(saved),
              ElementsAre(HasSubstr("\"dropped\""), HasSubstr("\"note\"")));
}

TEST(ChangedType, ReadsAMemberThatVersion1DidNotDelimitOnlyAsItWas) {
  using namespace std::string_literals;
  const string bytes = "\0\x0F{value: custom}"s + '\0' + "\0\6uint64"s + string(8, '\0');
  Checkpoint saved(bytes);
  using Table = KeyTable<int, int>;
  EXPECT_THAT(messageOf<StateError>([&] { saved.take<optional<Box<Table>>>(); }),
              HasSubstr("one more checkpoint"));
  EXPECT_EQ(saved.take<Box<Table>>().value.size(), 0U);
  EXPECT_THAT(detail::Evolution::lossesOf(saved), IsEmpty());
}

}  // namespace
}  // namespace weir::test::changed
