#include "native/abi.h"

#include <cstdlib>
#include <cstring>

#include "native/plan.h"
#include "native/task.h"
#include "weir/flink/detail/graph.h"

struct WeirTask : weir::flink::Task {
  using Task::Task;
};

namespace {

using namespace weir;

std::string_view viewOf(WeirBytes bytes) { return {bytes.data, bytes.size}; }

WeirResult resultOf(std::int32_t status, std::string_view bytes) noexcept {
  if (bytes.empty()) return {status, {}};
  void* const copy = std::malloc(bytes.size());
  if (copy == nullptr) return {1, {}};
  return {status,
          {static_cast<char*>(std::memcpy(copy, bytes.data(), bytes.size())), bytes.size()}};
}

template <class Action>
WeirResult attempt(const Action& action) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return {};
    } else {
      return resultOf(0, action());
    }
  } catch (const UsageError& error) {
    return resultOf(2, error.what());
  } catch (const std::exception& error) {
    return resultOf(1, error.what());
  } catch (...) {
    return resultOf(1, "the job threw something that is no std::exception");
  }
}

/// The folder, "check" or "run", and then each NAME=VALUE.
flink::Builder builderFor(WeirBytes bytes, flink::Values& values) {
  flink::FieldReader fields(viewOf(bytes));
  values.folder = fields.text();
  values.checking = fields.text() == "check";
  while (!fields.atEnd()) {
    const std::string_view word = fields.text();
    const std::size_t split = word.find('=');
    if (split == 0 || split == std::string_view::npos)
      throw UsageError("the job takes words of the form name=value, not " + std::string(word));
    values.given[std::string(word.substr(0, split))] = word.substr(split + 1);
  }
  return {[values](const FileChoice& choice) { return detail::graphForFlink(values, choice); },
          values.folder};
}

}  // namespace

int32_t weirAbiVersion() { return WeirAbiVersion; }

void weirFree(WeirResult result) { std::free(const_cast<char*>(result.bytes.data)); }

WeirResult weirPlan(WeirBytes values) {
  return attempt([&] {
    flink::Values parsed;
    const flink::Builder builder = builderFor(values, parsed);
    return flink::planOf(builder, parsed.checking);
  });
}

WeirResult weirOpen(WeirBytes values, uint32_t section, int32_t merges, WeirTask** task) {
  return attempt([&] {
    flink::Values parsed;
    *task = new WeirTask(builderFor(values, parsed), section, merges != 0);
  });
}

void weirClose(WeirTask* task) { delete task; }

WeirResult weirAdd(WeirTask* task, uint32_t instance, WeirBytes file, WeirBytes state) {
  return attempt([&] { task->add(instance, std::string(viewOf(file)), viewOf(state)); });
}

WeirResult weirLimitDrift(WeirTask* task, int64_t nanoseconds) {
  return attempt([&] { task->limitDrift(Duration(nanoseconds)); });
}

WeirResult weirPush(WeirTask* task, WeirBytes packet) {
  return attempt([&] { task->push(viewOf(packet)); });
}

WeirResult weirPushMessages(WeirTask* task, uint32_t instance, WeirBytes messages) {
  return attempt([&] { task->pushMessages(instance, viewOf(messages)); });
}

WeirResult weirAdvance(WeirTask* task, int64_t watermark) {
  return attempt([&] { task->advance(Timestamp(Duration(watermark))); });
}

WeirResult weirEnd(WeirTask* task, uint32_t instance) {
  return attempt([&] { task->end(instance); });
}

WeirResult weirPoll(WeirTask* task, int32_t behind) {
  return attempt([&] { return flink::encode(task->poll(behind != 0)); });
}

WeirResult weirSave(WeirTask* task, uint32_t instance) {
  return attempt([&] { return task->save(instance); });
}

WeirResult weirReport(WeirTask* task) {
  return attempt([&] { return flink::encode(task->metrics()); });
}
