#include "sql/values/zone.h"

#include <cctz/time_zone.h>

#include "io/text/calendar_text.h"
#include "weir/core/time_zone.h"

namespace weir::sql {

struct Zone::Rules {
  cctz::time_zone zone;

  cctz::time_zone::civil_lookup lookUp(Moment reading) const {
    return zone.lookup(cctz::civil_second() + reading.seconds);
  }
};

std::optional<Zone> Zone::named(std::string_view name) {
  Zone zone;
  if (name == "UTC" || name == "GMT" || name == "Z") return zone;
  zone.name_ = name;
  cctz::time_zone rules;
  if (const auto offset = offsetOf(name)) {
    rules = cctz::fixed_time_zone(*offset);
  } else {
    try {
      // It refuses paths, and the machine's own zone.
      cctz::load_time_zone(TimeZone(zone.name_).name(), &rules);
    } catch (const UsageError&) {
      return std::nullopt;
    }
  }
  zone.rules_ = std::make_shared<const Rules>(Rules{rules});
  return zone;
}

Moment Zone::toLocal(Moment instant) const {
  if (isUtc()) return instant;
  const std::chrono::sys_seconds seconds{std::chrono::seconds(instant.seconds)};
  return {instant.seconds + rules_->zone.lookup(seconds).offset, instant.nanoseconds};
}

Moment Zone::toInstant(Moment reading) const {
  if (isUtc()) return reading;
  return {rules_->lookUp(reading).pre.time_since_epoch().count(), reading.nanoseconds};
}

Moment Zone::whenReached(Moment reading) const {
  if (isUtc()) return reading;
  // The moment before it tells, so that an hour which starts twice is reached the first time.
  const Moment before = Moment::ofNanoseconds(reading.inNanoseconds() - 1);
  const auto found = rules_->lookUp(before);
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED)
    return {found.trans.time_since_epoch().count()};
  const Moment last{found.post.time_since_epoch().count(), before.nanoseconds};
  return Moment::ofNanoseconds(last.inNanoseconds() + 1);
}

}  // namespace weir::sql
