#include "weir/window/policy/detail/describe.h"

namespace weir::detail::policy {

std::string describe(weir::Count count) { return "count(" + std::to_string(count.tuples) + ")"; }

std::string describe(Time time) { return "time(" + toString(time.period) + ")"; }

std::string describe(Punct /*punct*/) { return "punct()"; }

std::string describe(const PartitionEviction& eviction) {
  const PartitionEviction never;
  std::string text;
  if (eviction.partitionsMax != never.partitionsMax) {
    text += ", partitionCount(" + std::to_string(eviction.partitionsMax) + ")";
  }
  if (eviction.tuplesMax != never.tuplesMax) {
    text += ", tupleCount(" + std::to_string(eviction.tuplesMax) + ")";
  }
  if (eviction.ageMax != never.ageMax) text += ", partitionAge(" + toString(eviction.ageMax) + ")";
  return text;
}

}  // namespace weir::detail::policy
