#include "operators/relational/sorted_list.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace weir::detail {
namespace {

using Pair = std::pair<int, int>;
using List = SortedList<Pair, &Pair::first>;

TEST(SortedList, AgreesWithAMultimapAsItGrowsToManyChunksAndEmpties) {
  std::mt19937 random(1);
  List list;
  std::multimap<int, int> model;
  for (int step = 0; step < 12'000; ++step) {
    const int key = static_cast<int>(random() % 100);
    if (random() % 10 < (step / 1000 % 3 == 0 ? 9U : 2U)) {
      list.insert({key, step});
      model.emplace(key, step);
    } else if (!model.empty()) {
      const int known = std::min(key, model.rbegin()->first);
      const auto next = list.erase(list.lowerBound(known));
      const auto expected = model.erase(model.lower_bound(known));
      ASSERT_EQ(next == list.end(), expected == model.end());
      ASSERT_TRUE(next == list.end() || next->second == expected->second);
    }
    ASSERT_EQ(list.size(), model.size());
    if (const auto after = model.upper_bound(key); after != model.begin()) {
      ASSERT_EQ(list.upperBound(key).previous()->second, std::prev(after)->second);
    }
    if (step % 50 != 0) continue;
    const List copy = list;
    std::vector<Pair> all;
    for (const Pair& each : copy) all.push_back(each);
    ASSERT_EQ(all, std::vector<Pair>(model.begin(), model.end()));
  }
}

}  // namespace
}  // namespace weir::detail
