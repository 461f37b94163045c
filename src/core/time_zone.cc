#include "weir/core/time_zone.h"

#include <cctz/civil_time.h>
#include <cctz/time_zone.h>

#include "weir/core/error.h"

namespace weir {
namespace {

constexpr cctz::civil_second epoch(1970, 1, 1, 0, 0, 0);

// cctz also loads paths, and the machine's zone under two names.
bool namesMachineZoneOrPath(const std::string& name) {
  return name.empty() || name == "localtime" || name.front() == '/' ||
         name.find_first_of(".:") != std::string::npos;
}

}  // namespace

struct TimeZone::Rules {
  std::string name;
  cctz::time_zone zone;
};

TimeZone::TimeZone(const std::string& name) {
  cctz::time_zone zone;
  if (namesMachineZoneOrPath(name) || !cctz::load_time_zone(name, &zone)) {
    throw UsageError("unknown time zone \"" + name +
                     "\": use an IANA name such as America/New_York, with tzdata installed");
  }
  rules_ = std::make_shared<const Rules>(Rules{name, zone});
}

const std::string& TimeZone::name() const { return rules_->name; }

TimeZone::Instants TimeZone::toInstants(std::chrono::local_seconds reading) const {
  const auto found = rules_->zone.lookup(epoch + reading.time_since_epoch().count());
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return {found.trans, found.trans, true};
  return {found.pre, found.post, false};
}

}  // namespace weir
