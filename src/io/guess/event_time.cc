#include "io/guess/event_time.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "io/text/ascii.h"

namespace weir::guess {
namespace {

Duration distanceOf(Timestamp from, Timestamp to) {
  const WideInteger ticks =
      WideInteger{to.time_since_epoch().count()} - from.time_since_epoch().count();
  return Duration(static_cast<std::int64_t>(std::min<WideInteger>(ticks, INT64_MAX)));
}

bool isMidnight(Timestamp time) {
  return time.time_since_epoch() % std::chrono::days(1) == Duration::zero();
}

/// How many of the times go beyond all before them, in the direction that has more. A time of
/// loading seldom does, and nor does a date of birth.
std::size_t advancesOf(const std::vector<Timestamp>& times) {
  Timestamp least = maxTime, greatest = minTime;
  std::size_t rises = 0, falls = 0;
  for (const Timestamp time : times) {
    rises += std::exchange(greatest, std::max(greatest, time)) < time ? 1 : 0;
    falls += std::exchange(least, std::min(least, time)) > time ? 1 : 0;
  }
  return std::max(rises, falls);
}

/// In lower case. A capital after a small letter starts one.
std::vector<std::string> wordsOf(std::string_view name) {
  std::vector<std::string> words;
  char before = ' ';
  for (const char c : name) {
    const bool humps = c != toLower(c) && before == toLower(before);
    if (isLetter(c) && (humps || !isLetter(before))) words.emplace_back();
    if (isLetter(c)) words.back() += toLower(c);
    before = c;
  }
  return words;
}

/// The time of a person, of the file or of nothing, which may move on as steadily as the events'.
bool suggestsSideTime(std::string_view name) {
  return std::ranges::any_of(wordsOf(name), [](const std::string& word) {
    return word == "dob" || word == "born" || word == "ver" || word == "version" ||
           std::ranges::any_of(std::array{"birth", "load", "ingest", "export", "expir"},
                               [&](const char* stem) { return word.starts_with(stem); });
  });
}

}  // namespace

bool mayBeDurations(const Trial& trial) {
  using namespace std::chrono;
  return trial.reading.epochUnit != EpochUnit::Detect &&
         std::ranges::any_of(trial.times, [](Timestamp time) {
           return time < sys_days(2000y / 1 / 1) || time > sys_days(2100y / 1 / 1);
         });
}

bool suggestsTime(std::string_view name) {
  const std::vector<std::string> words = wordsOf(name.substr(name.rfind('.') + 1));
  const auto has = [&](std::initializer_list<std::string_view> some) {
    return std::ranges::find_first_of(words, some) != words.end();
  };
  if (has({"id", "uptime", "runtime", "lifetime", "duration", "elapsed", "response", "cpu",
           "total"}))
    return false;
  if (words.size() == 1 && has({"t", "dt", "day", "when"})) return true;
  return has({"ts", "at", "date", "epoch", "created", "updated"}) ||
         std::ranges::any_of(words, [](const std::string& word) {
           return word.find("time") != std::string::npos || word.starts_with("date") ||
                  (word.ends_with("date") && word != "update" && word != "candidate");
         });
}

void chooseEventTime(Profile& profile, const Sample& sample, std::optional<std::size_t> wanted) {
  std::tuple<bool, bool, bool, bool, std::size_t, bool> best;
  for (std::size_t i = 0; i < profile.attributes.size(); ++i) {
    const Profile::Attribute& attribute = profile.attributes[i];
    const std::vector<Timestamp>& times = attribute.trial.times;
    if (attribute.type != Type::Time || attribute.trial.doubt) continue;
    // A time that most rows lack is some later event's, such as when an order was cancelled.
    if (wanted ? std::ranges::count(attribute.columns, *wanted) == 0
               : 3 * times.size() < sample.rows.size()) {
      continue;
    }
    const std::size_t advances = advancesOf(times);
    const std::tuple merit(!mayBeDurations(attribute.trial),
                           !suggestsSideTime(sample.columns[attribute.columns[0]].name),
                           advances > 1, times.size() == sample.rows.size(), advances,
                           !std::ranges::all_of(times, isMidnight));
    if (merit <= best) continue;
    best = merit;
    profile.time = i;
  }
  if (!profile.time) return;
  Timestamp least = maxTime, greatest = minTime;
  const std::vector<Timestamp>& times = profile.attributes[*profile.time].trial.times;
  profile.wholeDays = std::ranges::all_of(times, isMidnight);
  for (const Timestamp time : times) {
    least = std::min(least, time);
    greatest = std::max(greatest, time);
    profile.disorder = std::max(profile.disorder, distanceOf(time, greatest));
  }
  profile.span = distanceOf(least, greatest);
}

}  // namespace weir::guess
