#include <algorithm>
#include <cmath>
#include <random>
#include <tr1/functional>

#include "spl/samples.h"
#include "weir/core/checkpoint.h"

namespace weir::spl::test {
namespace {

template <class T>
auto listed(const T& table) {
  return std::vector<typename T::value_type>(table.begin(), table.end());
}

TEST(Map, AgreesWithAListOfPairsThroughGrowthErasureAndRestores) {
  for (const int keys : {3, 12, 300}) {
    std::mt19937 random(keys);
    Map<int, int> map;
    std::vector<std::pair<int, int>> model;
    for (int step = 0; step < 20'000; ++step) {
      const int key = static_cast<int>(random() % keys);
      const auto found =
          std::find_if(model.begin(), model.end(), [&](auto& one) { return one.first == key; });
      ASSERT_EQ(map.contains(key), found != model.end());
      // It fills and drains by turns.
      if (random() % 10 < (step / 2000 % 2 == 0 ? 2U : 9U)) {
        ASSERT_EQ(map.erase(key), found != model.end() ? 1U : 0U);
        if (found != model.end()) model.erase(found);
      } else {
        map[key] = step;
        (found != model.end() ? *found : model.emplace_back()) = {key, step};
      }
      if (step % 777 == 0) {
        Checkpoint saved;
        saved << map;
        map = saved.take<Map<int, int>>();
      }
      ASSERT_EQ(map.size(), model.size());
      if (step % 13 == 0) {
        ASSERT_EQ(listed(map), model);
      }
    }
  }
}

TEST(Map, ALoopMayInsertOrErase) {
  Map<std::string, int> map{{"a", 1}, {"b", 2}, {"c", 3}, {"a", 4}};
  Strings met;
  for (const auto& element : map) {
    met.push_back(element.first);
    for (int i = 0; i < 50; ++i) map[met.back() + std::to_string(i)] = i;
  }
  EXPECT_EQ(met, (Strings{"a", "b", "c"}));
  EXPECT_EQ(map["a"], 4);

  int count = 0;
  for (const auto& element : map) count += static_cast<int>(map.erase(element.first));
  EXPECT_EQ(count, 153);
  EXPECT_TRUE(map.empty());
}

TEST(Map, TakesKeysAndValuesThatLieInItself) {
  Map<std::string, std::string> map{{"0", std::string(40, 'x')}};
  for (int i = 1; i < 40; ++i) fn::insertM(map, std::to_string(i), map["0"]);
  EXPECT_EQ(map["39"], std::string(40, 'x'));
  EXPECT_EQ(map[map["0"]], "");
}

TEST(Set, OrderDoesNotCountInEqualityOrAsAKey) {
  using Flags = std::vector<bool>;
  const Set<Flags> a{{true}, {false, true}}, b{{false, true}, {true}, {true}};
  EXPECT_EQ(a, b);
  EXPECT_NE(a, (Set<Flags>{{true}, {false}}));
  EXPECT_EQ((Set<std::vector<Set<Flags>>>{{a}, {b}}).size(), 1U);
  EXPECT_EQ(fn::hashCode(a), fn::hashCode(b));

  using Inner = Map<bool, double>;
  EXPECT_EQ((Set<Inner>{{{true, NAN}, {false, 0.0}}, {{false, -0.0}, {true, NAN}}}).size(), 1U);
  EXPECT_NE((Inner{{true, 1.0}}), (Inner{{true, 2.0}}));
}

TEST(Set, Algebra) {
  const Set<int> a{3, 1, 2}, b{4, 2};
  EXPECT_EQ(listed(fn::setUnion(a, b)), (Ints{3, 1, 2, 4}));
  EXPECT_EQ(listed(fn::setIntersection(a, b)), (Ints{2}));
  EXPECT_EQ(listed(fn::setDifference(a, b)), (Ints{3, 1}));
  EXPECT_EQ(listed(fn::remove(fn::insert(a, 7), 3)), (Ints{1, 2, 7}));
}

TEST(Instant, TheMachineTakesNoPartInComparing) {
  EXPECT_EQ((Instant{1, 2, 3}), (Instant{1, 2, 4}));
  EXPECT_LT((Instant{1, 2, 9}), (Instant{1, 3, 0}));
  EXPECT_EQ((Set<Instant>{{1, 2, 3}, {1, 2, 4}, {2, 1, 3}}).size(), 2U);
}

TEST(Instant, ConvertsToAndFromEventTime) {
  EXPECT_EQ(toInstant(Timestamp(Duration(-1))), (Instant{-1, 999'999'999}));
  for (const Timestamp time : {minTime + tick, Timestamp(), maxTime - tick}) {
    EXPECT_EQ(toTimestamp(toInstant(time)), time);
  }
  EXPECT_REFUSED(toTimestamp(toInstant(maxTime)), "1678 to 2261");
  EXPECT_REFUSED(toTimestamp(Instant{INT64_MIN}), "1678 to 2261");
}

TEST(Lists, RangesAndSequences) {
  EXPECT_EQ(fn::range(3), (Ints{0, 1, 2}));
  EXPECT_EQ(fn::range(5, 5), Ints{});
  EXPECT_EQ(fn::range(5, 4, 3), Ints{});
  EXPECT_EQ(fn::range(5, 0, -2), (Ints{5, 3, 1}));
  EXPECT_EQ(fn::range(INT32_MIN, INT32_MAX, INT32_MAX), (Ints{INT32_MIN, -1, INT32_MAX - 1}));
  EXPECT_REFUSED(fn::range(0, 1, 0), "step is 0");
  EXPECT_EQ(fn::makeSequence(std::int8_t{126}, 3), (std::vector<std::int8_t>{126, 127, -128}));
  EXPECT_EQ(fn::makeSequence(1.0, 3, 0.5), (std::vector{1.0, 1.5, 2.0}));
  EXPECT_EQ(fn::makeSequence("k"s, 2), (Strings{"k0", "k1"}));
  EXPECT_REFUSED(fn::makeSequence(1, -1), "count -1 is negative");
}

TEST(Lists, InsertingAndRemoving) {
  const Ints values{10, 11, 12, 13};
  EXPECT_EQ(fn::insert(values, 7, -5), (Ints{7, 10, 11, 12, 13}));
  EXPECT_EQ(fn::insert(values, Ints{7, 8}, 99), (Ints{10, 11, 12, 13, 7, 8}));
  EXPECT_EQ(fn::remove(values, 1), (Ints{10, 12, 13}));
  EXPECT_EQ(fn::remove(values, 4), values);
  EXPECT_EQ(fn::remove(values, -1), values);
  EXPECT_EQ(fn::remove(values, -3, 1), (Ints{12, 13}));
  EXPECT_EQ(fn::remove(values, 2, INT32_MAX), (Ints{10, 11}));
  EXPECT_EQ(fn::remove(values, Ints{3, 0, 0, -1, 9}), (Ints{11, 12}));

  Ints own{1, 2};
  fn::insertM(own, own, 1);
  fn::concatM(own, own);
  EXPECT_EQ(own, (Ints{1, 1, 2, 2, 1, 1, 2, 2}));
  EXPECT_REFUSED(fn::removeM(own, 8), "removeM: the index 8 lies outside a list of size 8");
}

TEST(Lists, Slices) {
  const Ints values = fn::range(10);
  EXPECT_EQ(fn::slice(values, 2, 3), (Ints{2, 3, 4}));
  EXPECT_EQ(fn::slice(values, 1, 3, 2), (Ints{1, 4, 7}));
  EXPECT_EQ(fn::slice(values, 1, 9, 2, 1), (Ints{1, 2, 5, 6, 9}));
  EXPECT_EQ(fn::slice(values, -2, 4), (Ints{0, 1}));
  EXPECT_EQ(fn::slice(values, -1, 2, 1, 1), (Ints{2, 3}));
  EXPECT_EQ(fn::slice(values, INT32_MIN, INT32_MAX, INT32_MAX, INT32_MAX), Ints{});
  EXPECT_REFUSED(fn::slice(values, 0, 1, -1), "skip -1 is negative");
  EXPECT_EQ(fn::at(values, {9, 10, 0}), (Ints{9, 0}));
  EXPECT_EQ(fn::selectFromList({true, false}, Ints{1, 2}, Ints{3, 4}), (Ints{1, 4}));
  EXPECT_REFUSED(fn::selectFromList({true}, Ints{1}, Ints{}), "not 1, 1 and 0");
}

TEST(Lists, Searches) {
  const Ints values{5, 6, 5, 6, 7};
  EXPECT_EQ(fn::find(values, 6), (Ints{1, 3}));
  EXPECT_EQ(fn::findFirst(values, 5, 1), 2);
  EXPECT_EQ(fn::findFirst(values, Ints{6, 7}), 3);
  EXPECT_EQ(fn::findLast(values, 5, INT32_MAX), 2);
  EXPECT_EQ(fn::findLast(values, Ints{5, 6}, 2), 0);
  EXPECT_EQ(fn::findLast(values, Ints{5, 6}, INT32_MAX), 2);
  EXPECT_EQ(fn::findLast(Ints{}, 5, 0), -1);
  EXPECT_EQ(fn::countDistinct(values), 3);
  // The second list is long enough to be hashed.
  for (const Ints& items : {Ints{6, 0}, fn::range(6, 100, 2)}) {
    EXPECT_EQ(fn::findOf(values, items), (Ints{1, 3}));
    EXPECT_EQ(fn::findNotOf(values, items), (Ints{0, 2, 4}));
    EXPECT_EQ(fn::findFirstOf(values, items, -4), 1);
    EXPECT_EQ(fn::findFirstNotOf(values, items, 1), 2);
    EXPECT_EQ(fn::findLastOf(values, items, 2), 1);
    EXPECT_EQ(fn::findLastNotOf(values, items, -1), -1);
  }
}

TEST(Lists, Ordering) {
  std::vector<double> values(100, NAN);
  values[70] = 2;
  values[40] = 1;
  fn::sortM(values);
  EXPECT_EQ(fn::slice(values, 0, 2), (std::vector{1.0, 2.0}));
  EXPECT_EQ(fn::sort(std::vector{true, false, true}), (std::vector{false, true, true}));
  EXPECT_EQ(fn::sortIndices(Ints(50, 1)), fn::makeSequence(0U, 50));
  EXPECT_EQ(fn::sortIndices(Strings{"c", "a", "b"}), (std::vector{1U, 2U, 0U}));
  EXPECT_EQ(fn::lexicographicalCompare(Ints{1, 2}, Ints{1, 2, 0}), -1);
  EXPECT_EQ(fn::lexicographicalCompare(Ints{2}, Ints{1, 9}), 1);
  EXPECT_EQ(fn::pairwiseCompare(Ints{1, 2, 3}, 2), (Ints{-1, 0, 1}));
  EXPECT_EQ(fn::pairwiseCompare(2, Ints{1, 2, 3}), (Ints{1, 0, -1}));
  EXPECT_EQ(fn::pairwiseMin(Ints{1, 5, 0}, Ints{2, 4}), (Ints{1, 4}));
  EXPECT_EQ(fn::pairwiseMax(Ints{1, 5, 0}, Ints{2, 4}), (Ints{2, 5}));
}

TEST(Math, IntegersAreExactAndWrap) {
  EXPECT_EQ(fn::pow(3L, 39L), 4052555153018976267);
  EXPECT_EQ(fn::pow<std::uint8_t>(3, 6), 729 % 256);
  EXPECT_EQ(fn::pow(2, -1), 0);
  EXPECT_EQ(fn::pow(-1, -3), -1);
  EXPECT_REFUSED(fn::pow(0, -1), "divides by zero");
  EXPECT_EQ(fn::sqrt(UINT64_MAX), UINT32_MAX);
  EXPECT_EQ(fn::sqrt(3037000499L * 3037000499L - 1), 3037000498);
  EXPECT_EQ(fn::sqrt(16), 4);
  EXPECT_REFUSED(fn::sqrt(-4), "-4 is negative");
  EXPECT_EQ(fn::abs(Ints{-2, 0, 3, INT32_MIN}), (Ints{2, 0, 3, INT32_MIN}));
  EXPECT_EQ(fn::sum(Ints{INT32_MAX, 1}), INT32_MIN);
}

TEST(Math, Statistics) {
  EXPECT_EQ(fn::avg(std::vector<std::int8_t>(256, 100)), 100);
  EXPECT_EQ(fn::avg(Ints{-1, -2}), -1);
  EXPECT_EQ(fn::avg(Ints{}), 0);
  EXPECT_EQ(fn::median(Ints{9, 1, 4, 7}), 5);
  EXPECT_EQ(fn::median(std::vector{9.0, 1.0, 4.0, 7.0}), 5.5);
  EXPECT_EQ(fn::median(Strings{"d", "a", "b", "c"}), "c");
  EXPECT_EQ(fn::kthelem(Ints{9, 1, 4}, 1), 4);
  EXPECT_REFUSED(fn::kthelem(Ints{9}, 1), "kthelem: the index 1");
  EXPECT_EQ(fn::stddev(std::vector<double>{2, 4, 4, 4, 5, 5, 7, 9}), 2);
  EXPECT_EQ(fn::stddev(std::vector<std::uint8_t>{0, 100, 200}, true), 100);
  EXPECT_REFUSED(fn::stddev(Ints{1}, true), "sample of one");
  EXPECT_EQ(fn::max(Strings{"b", "c", "a"}), "c");
  EXPECT_EQ(fn::min(Ints{}), 0);
}

TEST(HashCode, IsThatOfTheLibraryFunctionsThatIbmCalls) {
  const std::string text = "a rather long t\xC3\xA9xt";
  const auto& collate = std::use_facet<std::collate<char>>(std::locale::classic());
  if constexpr (std::is_signed_v<char>) {
    EXPECT_EQ(fn::hashCode(text), std::uint64_t(collate.hash(text.data(), &text.back() + 1)));
  }
  EXPECT_EQ(fn::hashCode(-3), std::tr1::hash<int>()(-3));
  EXPECT_EQ(fn::hashCode(2.5), std::tr1::hash<double>()(2.5));
  EXPECT_EQ(fn::hashCode(2.5F), std::tr1::hash<float>()(2.5F));
  EXPECT_EQ(fn::hashCode(-0.0), 0U);
  EXPECT_EQ(fn::hashCode(Ints{1, -2}), (17U * 37 + 1) * 37 - 2);
}

TEST(Swap, TakesValuesAndBits) {
  Strings words{"a", "b"};
  fn::swap(words[0], words[1]);
  fn::swap(words[0], words[0]);
  EXPECT_EQ(words, (Strings{"b", "a"}));
  std::vector bits{true, false};
  fn::swap(bits[0], bits[1]);
  EXPECT_EQ(bits, (std::vector{false, true}));
}

}  // namespace
}  // namespace weir::spl::test
