#include "io/live/on_lane.h"

#include <poll.h>

#include <exception>
#include <memory>
#include <mutex>

namespace weir::detail {

void runOnLane(OperatorContext& source, const Alarm& alarm, const std::function<void()>& task) {
  struct Errand {
    /// Held while the task runs, so that the thread cannot leave meanwhile.
    std::mutex mutex;
    bool isWanted = true;
    std::exception_ptr error;
    Alarm done;
  };
  const auto errand = std::make_shared<Errand>();
  source.afterDelivery([errand, &task] {
    const std::lock_guard lock(errand->mutex);
    try {
      if (errand->isWanted) task();
    } catch (...) {
      errand->error = std::current_exception();
    }
    errand->done.ring();
  });
  std::exception_ptr failure;
  try {
    while (!errand->done.rung()) alarm.await(errand->done.descriptor(), POLLIN);
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the caller's next wait sees it.
  } catch (...) {
    failure = std::current_exception();
  }
  const std::lock_guard lock(errand->mutex);
  errand->isWanted = false;
  if (errand->error || failure) std::rethrow_exception(failure ? failure : errand->error);
}

}  // namespace weir::detail
