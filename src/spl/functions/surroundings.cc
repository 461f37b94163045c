#include "weir/spl/detail/functions/surroundings.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <limits>
#include <thread>

#include "weir/runtime/report.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::spl::fn {
namespace {

const std::string* findValue(Context& cx, const std::string& name) {
  const auto found = cx.settings().submissionValues.find(name);
  return found == cx.settings().submissionValues.end() ? nullptr : &found->second;
}

/// Each region's channel and width as counted across the regions around it, innermost first.
std::vector<Channel> globalChannels(const Context& cx) {
  if (cx.channels().empty()) return {{-1, 0}};
  std::vector<Channel> global;
  Channel outer;
  for (const Channel& local : cx.channels()) {
    outer = {outer.index * local.width + local.index, outer.width * local.width};
    global.insert(global.begin(), outer);
  }
  return global;
}

Context& started(Context& cx, const char* function) {
  if (cx.running()) return cx;
  throw RuntimeError(std::string(function) +
                     " needs a running job: call it in a handler, not in state or a parameter");
}

void checkPort(const char* side, std::uint32_t port, std::size_t count) {
  if (port < count) return;
  throw RuntimeError(std::string("there is no ") + side + " port " + std::to_string(port) +
                     ": the operator has " + std::to_string(count));
}

/// What `question` says of the operator's region, or `outside` if it is in none.
template <class T, class Question>
T askRegion(Context& cx, T outside, Question question) {
  const ConsistentRegionContext* region =
      started(cx, "a question about the consistent region").consistentRegion();
  return region == nullptr ? outside : static_cast<T>(std::invoke(question, *region));
}

double timeoutOf(Context& cx, Duration RegionOptions::* timeout) {
  return askRegion(cx, -1.0, [&](const ConsistentRegionContext& region) {
    return std::chrono::duration<double>(region.options().*timeout).count();
  });
}

}  // namespace

std::string getSubmissionTimeValue(Context& cx, const std::string& name) {
  if (const std::string* value = findValue(cx, name)) return *value;
  throw RuntimeError("the submission value " + makeRStringLiteral(name) + " is missing: add " +
                     name + "=VALUE to the command");
}

std::string getSubmissionTimeValue(Context& cx, const std::string& name,
                                   const std::string& otherwise) {
  const std::string* value = findValue(cx, name);
  return value != nullptr ? *value : otherwise;
}

std::vector<std::string> getSubmissionTimeListValue(Context& cx, const std::string& name) {
  return splitListValue(getSubmissionTimeValue(cx, name));
}

std::vector<std::string> getSubmissionTimeListValue(Context& cx, const std::string& name,
                                                    const std::vector<std::string>& otherwise) {
  const std::string* value = findValue(cx, name);
  return value != nullptr ? splitListValue(*value) : otherwise;
}

std::string getEnvironmentVariable(const std::string& name, const std::string& otherwise) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : otherwise;
}

std::string getEnvironmentVariable(const std::string& name, bool& isSet) {
  isSet = std::getenv(name.c_str()) != nullptr;
  return getEnvironmentVariable(name);
}

std::string getHostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

std::string getShortHostName() {
  const std::string name = getHostName();
  return name.substr(0, name.find('.'));
}

std::string getIPAddress() {
  std::array<char, INET_ADDRSTRLEN> text{"127.0.0.1"};
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return text.data();
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr == nullptr || one->ifa_addr->sa_family != AF_INET) continue;
    if ((one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) continue;
    const auto* address = reinterpret_cast<const sockaddr_in*>(one->ifa_addr);
    inet_ntop(AF_INET, &address->sin_addr, text.data(), text.size());
    break;
  }
  freeifaddrs(first);
  return text.data();
}

std::int32_t getChannel(Context& cx) {
  return cx.channels().size() == 1 ? cx.channels()[0].index : globalChannels(cx)[0].index;
}

std::int32_t getMaxChannels(Context& cx) {
  return cx.channels().size() == 1 ? cx.channels()[0].width : globalChannels(cx)[0].width;
}

std::int32_t getLocalChannel(Context& cx) {
  return cx.channels().empty() ? -1 : cx.channels().back().index;
}

std::int32_t getLocalMaxChannels(Context& cx) {
  return cx.channels().empty() ? 0 : cx.channels().back().width;
}

std::vector<std::int32_t> getAllChannels(Context& cx) {
  std::vector<std::int32_t> indexes;
  for (const Channel& channel : globalChannels(cx)) indexes.push_back(channel.index);
  return indexes;
}

std::vector<std::int32_t> getAllMaxChannels(Context& cx) {
  std::vector<std::int32_t> widths;
  for (const Channel& channel : globalChannels(cx)) widths.push_back(channel.width);
  return widths;
}

void shutdownPE(Context& cx) {
  started(cx, "shutdownPE").flush();
  cx.requestShutdown();
}

void block(Context& cx, double seconds) {
  using Seconds = std::chrono::duration<double>;
  if (cx.running()) cx.flush();
  const auto start = std::chrono::steady_clock::now();
  // A stop that waits for a cut wakes nobody, so it has to be looked for.
  for (double left = seconds; left > 0 && !isShutdown(cx);) {
    std::this_thread::sleep_for(Seconds(std::min(left, 0.02)));
    left = seconds - Seconds(std::chrono::steady_clock::now() - start).count();
  }
}

void blockUntilShutdown(Context& cx) {
  block(started(cx, "blockUntilShutdown"), std::numeric_limits<double>::infinity());
}

bool isControlInputPort(Context& cx, std::uint32_t port) {
  const std::vector<InputModel>& inputs = started(cx, "isControlInputPort").model().inputs;
  checkPort("input", port, inputs.size());
  return inputs[port].control;
}

bool isConsistentInputPort(Context& cx, std::uint32_t port) {
  checkPort("input", port, started(cx, "isConsistentInputPort").model().inputs.size());
  return askRegion(cx, false, [&](auto& region) { return region.isConsistentInputPort(port); });
}

bool isInConsistentRegion(Context& cx) { return getConsistentRegionIndex(cx) >= 0; }

bool isStartOfConsistentRegion(Context& cx) {
  return askRegion(cx, false, &ConsistentRegionContext::isStartOfRegion);
}

bool isEndOfConsistentRegion(Context& cx) {
  return askRegion(cx, false, &ConsistentRegionContext::isEndOfRegion);
}

bool isTriggerOfConsistentRegion(Context& cx) {
  return askRegion(cx, false, &ConsistentRegionContext::isTriggerOperator);
}

std::int32_t getConsistentRegionIndex(Context& cx) {
  return askRegion(cx, -1, &ConsistentRegionContext::index);
}

std::int64_t getSequenceId(Context& cx) {
  return askRegion(cx, std::int64_t{-1}, &ConsistentRegionContext::sequenceId);
}

std::int32_t getResetAttempt(Context& cx) {
  return askRegion(cx, -1, &ConsistentRegionContext::resetAttempt);
}

double getDrainTimeout(Context& cx) { return timeoutOf(cx, &RegionOptions::drainTimeout); }
double getResetTimeout(Context& cx) { return timeoutOf(cx, &RegionOptions::resetTimeout); }

void resetConsistentRegion(Context& cx) {
  ConsistentRegionContext* region = started(cx, "resetConsistentRegion").consistentRegion();
  if (region != nullptr) region->resetRegion();
}

std::vector<std::string> getCustomMetricNames(Context& cx) {
  // A checkpoint may have brought back counters that this run did not create.
  if (cx.running()) {
    for (const auto& [name, value] : cx.report().counters) cx.customMetrics.insert(name);
  }
  std::vector<std::string> names(cx.customMetrics.begin(), cx.customMetrics.end());
  return names;
}

bool hasCustomMetric(Context& cx, const std::string& name) {
  if (!cx.customMetrics.contains(name)) getCustomMetricNames(cx);
  return cx.customMetrics.contains(name);
}

void addCustomMetric(Context& cx, const std::string& name, std::int64_t value) {
  if (hasCustomMetric(cx, name)) return;
  cx.customMetrics.insert(name);
  cx.counter(name).set(value);
}

Counter& customMetric(Context& cx, const std::string& name) {
  if (hasCustomMetric(cx, name)) return cx.counter(name);
  throw RuntimeError("there is no custom metric " + makeRStringLiteral(name) +
                     ": call createCustomMetric first");
}

std::int64_t portMetric(Context& cx, bool input, std::uint32_t port, std::uint32_t metric) {
  // Tuples that wait in a batch are not counted yet.
  started(cx, "a port's metric").flush();
  const OperatorReport report = cx.report();
  const std::vector<std::int64_t>& tuples = input ? report.in : report.out;
  checkPort(input ? "input" : "output", port, tuples.size());
  if (metric == 0) return tuples[port];
  throw RuntimeError(std::string("of a port's metrics, Weir keeps only ") +
                     (input ? "nTuplesProcessed" : "nTuplesSubmitted"));
}

}  // namespace weir::spl::fn
