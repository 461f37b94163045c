#pragma once

// The functions of spl.utility that concern the operator, its job and the machine.

#include <cstdint>
#include <string>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/context.h"
#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

std::string getSubmissionTimeValue(Context& cx, const std::string& name);
std::string getSubmissionTimeValue(Context& cx, const std::string& name,
                                   const std::string& otherwise);
std::vector<std::string> getSubmissionTimeListValue(Context& cx, const std::string& name);
std::vector<std::string> getSubmissionTimeListValue(Context& cx, const std::string& name,
                                                    const std::vector<std::string>& otherwise);
/// The elements of `1,2,3` or `[1, 2, "a,b"]`.
std::vector<std::string> splitListValue(const std::string& text);

inline std::string getApplicationDir(Context& cx) { return cx.settings().applicationDirectory; }
inline std::string dataDirectory(Context& cx) { return cx.settings().dataDirectory; }
inline std::string getMainCompositeName(Context& cx) { return cx.settings().jobName; }
inline std::string getApplicationName(Context& cx) { return cx.settings().jobName; }
inline std::string getJobName(Context& cx) { return cx.settings().jobName; }
inline std::uint32_t getRelaunchCount(Context& cx) { return cx.settings().relaunchCount; }
inline std::string getThisOperatorName(Context& cx) { return cx.name(); }
inline std::string getThisOperatorLogicalName(Context& cx) { return cx.logicalName(); }

// A job is one process, in no cluster.
inline bool isStandalone() { return true; }
inline std::uint64_t jobID() { return 0; }
inline std::uint64_t PEID() { return 0; }  // NOLINT(readability-identifier-naming)
inline std::string getJobGroup() { return "default"; }
inline std::string instanceID() { return "standalone"; }
inline std::string domainID() { return "standalone"; }

inline std::int32_t getApplicationConfiguration(Map<std::string, std::string>& /*properties*/,
                                                const std::string& /*name*/) {
  return -1;
}
inline std::string getApplicationConfigurationProperty(const std::string& /*configuration*/,
                                                       const std::string& /*property*/,
                                                       const std::string& otherwise) {
  return otherwise;
}
inline std::string getApplicationConfigurationProperty(const std::string& /*configuration*/,
                                                       const std::string& /*property*/,
                                                       std::int32_t& error) {
  error = -1;
  return {};
}

std::string getEnvironmentVariable(const std::string& name, const std::string& otherwise = {});
std::string getEnvironmentVariable(const std::string& name, bool& isSet);
std::string getHostName();
std::string getShortHostName();
inline std::string getConfiguredHostName() { return getHostName(); }
std::string getIPAddress();

std::int32_t getChannel(Context& cx);
std::int32_t getLocalChannel(Context& cx);
std::int32_t getMaxChannels(Context& cx);
std::int32_t getLocalMaxChannels(Context& cx);
std::vector<std::int32_t> getAllChannels(Context& cx);
std::vector<std::int32_t> getAllMaxChannels(Context& cx);

void shutdownPE(Context& cx);
inline bool isShutdown(Context& cx) { return cx.running() && cx.shutdownRequested(); }
void block(Context& cx, double seconds);
void blockUntilShutdown(Context& cx);

bool isControlInputPort(Context& cx, std::uint32_t port);
bool isConsistentInputPort(Context& cx, std::uint32_t port);
bool isInConsistentRegion(Context& cx);
bool isStartOfConsistentRegion(Context& cx);
bool isEndOfConsistentRegion(Context& cx);
bool isTriggerOfConsistentRegion(Context& cx);
std::int32_t getConsistentRegionIndex(Context& cx);
std::int64_t getSequenceId(Context& cx);
std::int32_t getResetAttempt(Context& cx);
double getDrainTimeout(Context& cx);
double getResetTimeout(Context& cx);
void resetConsistentRegion(Context& cx);

/// Throws if there is none.
Counter& customMetric(Context& cx, const std::string& name);
void addCustomMetric(Context& cx, const std::string& name, std::int64_t value);
bool hasCustomMetric(Context& cx, const std::string& name);
inline bool hasCustomMetric(Context& cx, const Ustring& name) {
  return hasCustomMetric(cx, name.utf8);
}
std::vector<std::string> getCustomMetricNames(Context& cx);

template <Text S>
void createCustomMetric(Context& cx, const S& name, const S& /*description*/, Enum auto /*kind*/,
                        std::int64_t value) {
  addCustomMetric(cx, bytesOf(name), value);
}

void getCustomMetricValue(Context& cx, const Text auto& name, std::int64_t& value) {
  value = customMetric(cx, bytesOf(name)).value();
}

void setCustomMetricValue(Context& cx, const Text auto& name, std::int64_t value) {
  customMetric(cx, bytesOf(name)).set(value);
}

std::int64_t portMetric(Context& cx, bool input, std::uint32_t port, std::uint32_t metric);

void getInputPortMetricValue(Context& cx, std::uint32_t port, Enum auto metric,
                             std::int64_t& value) {
  value = portMetric(cx, true, port, indexOf(metric));
}

void getOutputPortMetricValue(Context& cx, std::uint32_t port, Enum auto metric,
                              std::int64_t& value) {
  value = portMetric(cx, false, port, indexOf(metric));
}

}  // namespace weir::spl::fn
