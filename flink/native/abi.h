#pragma once

// The C interface between a compiled job and its host. No exception crosses it, it starts no thread
// and it keeps nothing outside a task. One thread at a time uses a task.
//
// Values, plans, polls and reports are lists of fields: see fields.h, plan.h and task.h.

#include <stddef.h>  // NOLINT(modernize-deprecated-headers)
#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

#ifdef __cplusplus
extern "C" {
#endif

enum { WeirAbiVersion = 2 };  // NOLINT(performance-enum-size)

struct WeirTask;

struct WeirBytes {
  const char* data;
  size_t size;
};

/// If the status is not 0, the bytes say why. It is 2 if the job or its values are wrong, and
/// otherwise 1. A task that has failed can only be closed.
struct WeirResult {
  int32_t status;
  struct WeirBytes bytes;
};

int32_t weirAbiVersion(void);  // NOLINT(modernize-redundant-void-arg)

/// For the bytes of each result.
void weirFree(struct WeirResult result);

struct WeirResult weirPlan(struct WeirBytes values);

struct WeirResult weirOpen(struct WeirBytes values, uint32_t section, int32_t merges,
                           struct WeirTask** task);
void weirClose(struct WeirTask* task);

// These are the functions of `Task`.
struct WeirResult weirAdd(struct WeirTask* task, uint32_t instance, struct WeirBytes file,
                          struct WeirBytes state);
struct WeirResult weirLimitDrift(struct WeirTask* task, int64_t nanoseconds);
struct WeirResult weirPush(struct WeirTask* task, struct WeirBytes packet);
struct WeirResult weirPushMessages(struct WeirTask* task, uint32_t instance,
                                   struct WeirBytes messages);
struct WeirResult weirAdvance(struct WeirTask* task, int64_t watermark);
struct WeirResult weirEnd(struct WeirTask* task, uint32_t instance);
struct WeirResult weirPoll(struct WeirTask* task, int32_t behind);
struct WeirResult weirSave(struct WeirTask* task, uint32_t instance);
struct WeirResult weirReport(struct WeirTask* task);

#ifdef __cplusplus
}
#endif
