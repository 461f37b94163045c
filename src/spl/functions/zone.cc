#include "spl/functions/zone.h"

#include <cctz/time_zone.h>

#include <cctype>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::spl {
namespace {

constexpr std::int32_t secondsPerHour = 3600, secondsPerDay = 86400;

class DatabaseZone final : public Zone {
 public:
  explicit DatabaseZone(cctz::time_zone zone) : zone_(zone) {}

  Offset offsetAt(std::int64_t instant) const override {
    const auto found = zone_.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(instant)));
    return {found.offset, found.is_dst, found.abbr};
  }

 private:
  cctz::time_zone zone_;
};

/// When the clocks change each year.
struct Change {
  /// 'M' for a weekday of a month, 'J' for a day from 1 that ignores leap days, 0 for one from 0.
  char kind = 'M';
  int month = 1, week = 1, day = 0;
  std::int32_t time = 2 * secondsPerHour;

  std::int64_t readingIn(cctz::year_t year) const {
    cctz::civil_day date(year, 1, 1);
    if (kind == 'M') {
      const auto weekday = static_cast<cctz::weekday>((day + 6) % 7);
      date = cctz::next_weekday(cctz::civil_day(year, month, 1) - 1, weekday) + (week - 1) * 7L;
      if (date.month() != month) date -= 7;
    } else if (kind == 'J') {
      date = day < 60 ? date + (day - 1) : cctz::civil_day(year, 3, 1) + (day - 60);
    } else {
      date += day;
    }
    return cctz::civil_second(date) - unixEpoch + time;
  }
};

/// A zone that is spelled out as POSIX defines.
class RuleZone final : public Zone {
 public:
  /// Null if `text` is no such rule.
  static std::unique_ptr<Zone> parse(std::string_view text) {
    auto zone = std::make_unique<RuleZone>();
    Reader reader{text};
    zone->winterName_ = reader.name();
    zone->winter_ = -reader.time();
    if (!reader.rest.empty()) {
      zone->summerName_ = reader.name();
      const bool hasOffset = !reader.rest.empty() && reader.rest[0] != ',';
      zone->summer_ = hasOffset ? -reader.time() : zone->winter_ + secondsPerHour;
    }
    if (!reader.rest.empty()) {
      zone->start_ = reader.change();
      zone->end_ = reader.change();
    }
    if (!reader.good || !reader.rest.empty()) return nullptr;
    return zone;
  }

  Offset offsetAt(std::int64_t instant) const override {
    if (!summerName_.empty()) {
      const cctz::year_t year = (unixEpoch + (instant + winter_)).year();
      const std::int64_t start = start_.readingIn(year) - winter_;
      const std::int64_t end = end_.readingIn(year) - summer_;
      // In the south, summer spans the new year.
      if (start <= end ? instant >= start && instant < end : instant >= start || instant < end) {
        return {summer_, true, summerName_.c_str()};
      }
    }
    return {winter_, false, winterName_.c_str()};
  }

 private:
  struct Reader {
    std::string_view rest;
    bool good = true;

    bool skip(char c) {
      if (!rest.starts_with(c)) return false;
      rest.remove_prefix(1);
      return true;
    }

    void expect(char c) { good = skip(c) && good; }

    bool nextIs(int (*test)(int)) const {
      return !rest.empty() && test(static_cast<unsigned char>(rest[0])) != 0;
    }

    int number(int least, int greatest) {
      good = good && nextIs(std::isdigit);
      int value = 0;
      for (; nextIs(std::isdigit) && value <= greatest; rest.remove_prefix(1)) {
        value = 10 * value + (rest[0] - '0');
      }
      good = good && value >= least && value <= greatest;
      return value;
    }

    std::string name() {
      const bool quoted = skip('<');
      std::string text;
      for (; quoted ? !rest.empty() && rest[0] != '>' : nextIs(std::isalpha);
           rest.remove_prefix(1)) {
        text += rest[0];
      }
      if (quoted) expect('>');
      good = good && text.size() >= 3;
      return text;
    }

    std::int32_t time(int hoursMax = 24) {
      const bool negative = !skip('+') && skip('-');
      std::int32_t seconds = number(0, hoursMax) * secondsPerHour;
      if (skip(':')) seconds += number(0, 59) * 60;
      if (skip(':')) seconds += number(0, 59);
      return negative ? -seconds : seconds;
    }

    Change change() {
      expect(',');
      Change result;
      result.kind = skip('M') ? 'M' : skip('J') ? 'J' : '\0';
      if (result.kind == 'M') {
        result.month = number(1, 12);
        expect('.');
        result.week = number(1, 5);
        expect('.');
      }
      result.day = number(result.kind == 'J' ? 1 : 0, result.kind == 'M' ? 6 : 365);
      if (skip('/')) result.time = time(167);
      return result;
    }
  };

  std::string winterName_, summerName_;
  std::int32_t winter_ = 0, summer_ = 0;
  // Without rules, those of the United States hold.
  Change start_{.month = 3, .week = 2}, end_{.month = 11, .week = 1};
};

std::unique_ptr<Zone> load(std::string name) {
  if (name.starts_with(':')) name.erase(0, 1);
  // cctz would open any path, and a zone's name may come from the data.
  const bool isPath = name.starts_with('/') || name.find_first_of(".:\0", 0, 3) != name.npos;
  cctz::time_zone zone = cctz::utc_time_zone();
  if (name.empty() || (!isPath && cctz::load_time_zone(name, &zone))) {
    return std::make_unique<DatabaseZone>(zone);
  }
  return RuleZone::parse(name);
}

}  // namespace

const Zone* Zone::find(const std::string& name) {
  thread_local std::unordered_map<std::string, std::unique_ptr<Zone>> cache;
  if (const auto known = cache.find(name); known != cache.end()) return known->second.get();
  if (cache.size() >= 1024) cache.clear();
  return (cache[name] = load(name)).get();
}

const Zone& Zone::named(const std::string* name) {
  if (name == nullptr) {
    static const std::unique_ptr<Zone> local = [] {
      const char* variable = std::getenv("TZ");
      std::unique_ptr<Zone> zone = variable != nullptr ? load(variable) : nullptr;
      return zone ? std::move(zone) : std::make_unique<DatabaseZone>(cctz::local_time_zone());
    }();
    return *local;
  }
  if (const Zone* zone = find(*name)) return *zone;
  throw RuntimeError("unknown time zone " + fn::makeRStringLiteral(*name) +
                     ": use a name such as America/New_York, or a POSIX rule such as UTC-7");
}

std::int64_t Zone::instantOf(std::int64_t reading, int summer) const {
  // No zone changes its clocks twice within two days.
  const Offset before = offsetAt(reading - secondsPerDay),
               after = offsetAt(reading + secondsPerDay);
  const std::int64_t early = reading - before.seconds, late = reading - after.seconds;
  if (early == late || offsetAt(late).seconds != after.seconds) return early;
  const bool twice = offsetAt(early).seconds == before.seconds;
  return twice && !(summer == 0 && before.summer) ? early : late;
}

}  // namespace weir::spl
