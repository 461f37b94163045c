// The folds that SPL has of its own give the same results when they retract.

#include "weir/window/detail/retraction.h"

#include <gtest/gtest.h>

#include "weir/spl/detail/aggregates.h"

namespace weir::spl::fold {
namespace {

/// The result over `kept`, once `gone` have come and left.
template <class Result, template <class> class Fold, class V>
Result afterRetracting(const std::vector<V>& gone, const std::vector<V>& kept) {
  const auto part = weir::detail::retracting(ofPresent<V, Fold, false>(std::identity()));
  typename decltype(part)::State state{};
  for (const V& value : gone) part.add(state, value, 0);
  for (const V& value : gone) part.retract(state, value);
  for (const V& value : kept) part.add(state, value, 0);
  return as<Result>(part.result(state));
}

TEST(RetractingFolds, GiveTheResultOfWhatIsLeft) {
  using List = std::vector<int>;
  using Maybe = std::optional<int>;
  EXPECT_EQ((afterRetracting<std::int64_t, Sum, std::int64_t>({INT64_MAX, 9}, {1, 2})), 3);
  EXPECT_EQ((afterRetracting<Maybe, Sum, Maybe>({4, {}}, {Maybe()})), std::nullopt);
  EXPECT_EQ((afterRetracting<Maybe, Average, Maybe>({40}, {1, {}, 2})), 1);
  EXPECT_EQ((afterRetracting<double, Average, int>({40}, {1, 2})), 1.5);
  EXPECT_EQ((afterRetracting<int, CountDistinct, int>({7, 7}, {1, 1, 2})), 2);
  EXPECT_EQ((afterRetracting<List, Sum, List>({{1, 2, 3}}, {{1, 2}, {3, 4}})), (List{4, 6}));
  EXPECT_EQ((afterRetracting<List, Average, List>({{9}}, {{1, 2}, {3, 4}})), (List{2, 3}));
}

static_assert(weir::detail::OrderFree<Sum<std::vector<double>>>);
static_assert(!weir::detail::OrderFree<Sum<std::string>> && !weir::detail::OrderFree<Sum<Ustring>>);

}  // namespace
}  // namespace weir::spl::fold
