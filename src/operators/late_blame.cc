#include "weir/operators/detail/late_blame.h"

#include <algorithm>

namespace weir::detail {

void LateBlame::note(const Timeline& timeline, std::size_t size, std::vector<std::size_t>& late) {
  if (size == 0) return;
  std::sort(late.begin(), late.end());
  for (const std::size_t index : late) {
    follow(timeline, index, timeline.watermarkAt(index));
    if (++current_.victims > worst_.victims) worst_ = current_;
  }
  follow(timeline, size, timeline.after);
  tuples_ += size;
  lastTime_ = timeline.times[size - 1];
}

/// Makes the suspect the last tuple before the watermark rose to this, as it had by `end`.
void LateBlame::follow(const Timeline& timeline, std::size_t end, Timestamp watermark) {
  if (watermark <= current_.watermark) return;
  const Timestamp* column = timeline.watermarks;
  const std::size_t first =
      timeline.floor >= watermark ? 0 : std::lower_bound(column, column + end, watermark) - column;
  current_ = {tuples_ + first, first == 0 ? lastTime_ : timeline.times[first - 1], watermark};
}

std::string LateBlame::warning() const {
  if (worst_.victims < 2 || worst_.number == 0) return {};
  return std::to_string(worst_.victims) + " tuples were late behind tuple " +
         std::to_string(worst_.number) + " of its input, whose time is " + toString(worst_.time) +
         ": if that time is wrong, the watermark needs a shorter jumpLimit; if not, a longer lag";
}

std::string LateBlame::describeState() const { return "the cause of late tuples"; }
void LateBlame::checkpoint(Checkpoint& checkpoint) { checkpoint << *this; }
void LateBlame::reset(Checkpoint& checkpoint) { checkpoint >> *this; }
void LateBlame::resetToInitialState() { *this = {}; }

}  // namespace weir::detail
