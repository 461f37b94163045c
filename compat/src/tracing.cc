#include "weir/compat/tracing.h"

#include <atomic>
#include <cerrno>
#include <system_error>

#include "weir/spl/detail/functions/output.h"

namespace weir::compat {
namespace {

// IBM's functions and macros take no context, so here it has to be global.
thread_local spl::Context* onThisThread = nullptr;
std::atomic<spl::Context*> first = nullptr;

spl::Context* contextIfAny() { return onThisThread != nullptr ? onThisThread : first.load(); }

}  // namespace

spl::Context& context() {
  if (spl::Context* cx = contextIfAny()) return *cx;
  throw UsageError("a function of SPL was called before the job had an operator");
}

InContext::InContext(spl::Context& cx) : outer_(std::exchange(onThisThread, &cx)) {
  if (first.load(std::memory_order_relaxed) != nullptr) return;
  // A copy, since a thread or a static object's destructor may trace after the job has gone.
  static const auto* const lasting = new spl::Settings(cx.settings());
  first = new spl::Context(*lasting, cx.settings().jobName);
}

InContext::~InContext() { onThisThread = outer_; }

bool isTraced(int level) {
  const spl::Context* cx = contextIfAny();
  return cx != nullptr && level <= static_cast<int>(cx->settings().traceLevel);
}

bool isLogged(int level) {
  const spl::Context* cx = contextIfAny();
  return cx != nullptr && level <= static_cast<int>(cx->settings().logLevel);
}

void writeLine(int level, const std::string& text, const std::string& aspect) {
  const bool isIbms = aspect.starts_with('#');
  spl::fn::writeLog(context(), static_cast<spl::Level>(level), text, isIbms ? "" : aspect);
}

}  // namespace weir::compat

namespace SPL {

std::string FormattableMessage::format() const {
  std::string result = showsKey_ ? key_ + ": " : "";
  for (size_t at = 0; at < text_.size(); ++at) {
    const size_t end = text_[at] == '{' ? text_.find('}', at) : std::string::npos;
    const auto index = static_cast<size_t>(text_[at + 1] - '0');
    if (end != std::string::npos && index < values_.size()) {
      result += values_[index];
      at = end;
    } else {
      result += text_[at];
      // A bundle doubles its apostrophes.
      if (text_[at] == '\'' && text_[at + 1] == '\'') ++at;
    }
  }
  return result;
}

std::string RuntimeUtility::getErrorNoStr() { return std::generic_category().message(errno); }

}  // namespace SPL
