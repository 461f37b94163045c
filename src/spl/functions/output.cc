#include "weir/spl/detail/functions/output.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "io/transport/descriptor.h"
#include "weir/spl/detail/error.h"

namespace weir::spl::fn {
namespace {

/// Returns 0 or an `errno`.
int writeWhole(int descriptor, std::string_view text) {
  // A pipe splits a long write, and both descriptors may lead to one pipe.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return errno;
    pollfd watched{descriptor, POLLOUT, 0};
    if (count < 0) poll(&watched, 1, -1);
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return 0;
}

}  // namespace

void writeOut(std::string_view text, bool endLine) {
  thread_local std::string line;
  if (endLine) text = line.assign(text) += '\n';
  if (const int error = writeWhole(STDOUT_FILENO, text)) {
    throw weir::detail::writeError("standard output", error);
  }
}

void flushStdio() { std::fflush(nullptr); }

void writeLog(const Context& cx, Level level, std::string_view message, std::string_view aspect) {
  constexpr std::array names{"", "error", "warn", "info", "debug", "trace"};
  std::string line = names[static_cast<std::size_t>(level)] + (": " + cx.name()) + ": ";
  if (!aspect.empty()) line.append("[").append(aspect).append("] ");
  // A log that cannot be written is no reason to stop a job.
  writeWhole(STDERR_FILENO, line.append(message) += '\n');
}

void abort(Context& cx) {
  // In IBM Streams, fused operators have by now handled what this one submitted.
  if (cx.running()) cx.flush();
  flushStdio();
  writeLog(cx, Level::Error, "the program called abort()");
  std::abort();
}

void failAssertion(const std::string& detail) { throw RuntimeError("assertion failed" + detail); }

void assert_(const std::vector<bool>& conditions) {
  const auto failed = std::find(conditions.begin(), conditions.end(), false);
  if (failed == conditions.end()) return;
  failAssertion(" at the index " + std::to_string(failed - conditions.begin()));
}

}  // namespace weir::spl::fn
