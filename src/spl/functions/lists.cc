#include "weir/spl/detail/functions/lists.h"

#include "weir/spl/detail/error.h"

namespace weir::spl::fn {

void throwBadIndex(const char* function, std::int64_t index, std::size_t size) {
  throw RuntimeError(std::string(function) + ": the index " + std::to_string(index) +
                     " lies outside a list of size " + std::to_string(size));
}

std::size_t checkedCount(const char* function, const char* what, std::int32_t count) {
  if (count >= 0) return count;
  throw RuntimeError(std::string(function) + ": the " + what + ' ' + std::to_string(count) +
                     " is negative");
}

void checkSelection(std::size_t selectors, std::size_t first, std::size_t second) {
  if (selectors == first && selectors == second) return;
  throw RuntimeError("selectFromList: the lists must have one size, not " +
                     std::to_string(selectors) + ", " + std::to_string(first) + " and " +
                     std::to_string(second));
}

std::vector<std::uint32_t> slicePositions(std::size_t size, std::int32_t from, std::int32_t count,
                                          std::int32_t skip, std::int32_t tape) {
  std::vector<std::uint32_t> positions;
  if (count < 0) return positions;
  const auto run = static_cast<std::int64_t>(checkedCount("slice", "tape", tape)) + 1;
  const auto stride = static_cast<std::int64_t>(checkedCount("slice", "skip", skip)) + run;
  const auto end = static_cast<std::int64_t>(size);
  // A run that starts before the list is counted, but not taken.
  std::int64_t taken = from < 0 ? (stride - 1 - from) / stride : 0;
  for (std::int64_t start = from + taken * stride; taken < count && start < end; start += stride) {
    for (std::int64_t at = start; at < std::min(start + run, end); ++at) {
      positions.push_back(static_cast<std::uint32_t>(at));
    }
    ++taken;
  }
  return positions;
}

Indexes range(std::int32_t start, std::int32_t limit, std::int32_t step) {
  if (step == 0) throw RuntimeError("range: the step is 0");
  const std::int64_t count = (std::int64_t{limit} - start + step + (step > 0 ? -1 : 1)) / step;
  Indexes values(std::max<std::int64_t>(count, 0));
  for (std::int32_t& value : values) value = std::exchange(start, wrappingSum(start, step));
  return values;
}

}  // namespace weir::spl::fn
