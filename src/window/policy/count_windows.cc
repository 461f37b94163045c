#include "weir/window/policy/detail/count_windows.h"

namespace weir::detail::policy {
namespace {

struct NoEvictionState {};

struct CountPolicyState {
  std::size_t trigger = 0;
  bool full = false;
  NoEvictionState eviction;
  std::uint64_t birth = 0;
};
WEIR_FIELDS(CountPolicyState, trigger, full, eviction, birth);

}  // namespace

std::size_t takeTriggerCount(Checkpoint& checkpoint) {
  CountPolicyState state;
  bool dormant = false;
  Timestamp lastInsert;
  load(checkpoint, state, dormant, lastInsert);
  return state.trigger;
}

}  // namespace weir::detail::policy
