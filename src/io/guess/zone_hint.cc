#include "io/guess/zone_hint.h"

#include <algorithm>

#include "io/log/line_pattern.h"
#include "io/text/ascii.h"
#include "io/text/names.h"
#include "io/text/time_parser.h"

namespace weir::guess {
namespace {

bool isZone(const std::string& name) {
  try {
    [[maybe_unused]] const TimeParser parser({.zone = name});
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// The first zone that `text` names, or else the first word that stands for some zone.
ZoneHint zoneIn(const std::string& text) {
  detail::LinePattern words(
      R"((?<zone>(?:UTC|GMT) ?[-+] ?\d\d?(?::?\d\d)?|(?<![\w:])[-+]\d\d:\d\d|)"
      R"((?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|US)(?:/[A-Z][\w-]+)+)|)"
      R"((?<![A-Za-z])(?<mention>(?i)(?:[ECMP]|AE|AK|NZ)[SD]T|[CEW]ES?T|[BIJK]ST|HKT|SGT|MSK|)"
      R"(eastern|central|mountain|pacific|local)(?![a-z]))");
  if (words.match(text)) return {};
  std::string zone(words.text(0));
  std::erase(zone, ' ');
  if (!zone.empty() && isZone(zone)) return {.zone = zone};
  return {.mention = std::string(words.text(1))};
}

}  // namespace

bool suggestsZone(std::string_view name) {
  const std::string folded = foldName(name);
  return folded.starts_with("tz") || folded.ends_with("timezone") || folded == "zone" ||
         folded == "offset" || folded.ends_with("utcoffset") || folded.ends_with("gmtoffset");
}

ZoneHint zoneHintOf(const std::string& heading, const Sample& sample) {
  ZoneHint own = zoneIn(heading);
  if (!own.zone.empty()) return own;
  if (!own.mention.empty()) return {.mention = "its name has " + excerpt(own.mention)};
  for (std::size_t i = 0; i < sample.columns.size() && !sample.rows.empty(); ++i) {
    const std::string& name = sample.columns[i].name;
    if (!suggestsZone(name)) continue;
    const std::optional<std::string>& first = sample.rows.front().cells[i];
    const auto isSame = [&](const Sample::Row& row) { return row.cells[i] == first; };
    // Some abbreviations are names of zones too, with no summer time.
    const bool isClear = first && (first->find('/') != std::string::npos || offsetOf(*first));
    // A zone may be a district, and an offset a place in a queue.
    const bool isVague = foldName(name) == "zone" || foldName(name) == "offset";
    const ZoneHint value = zoneIn(first.value_or(""));
    if (isVague && value.zone.empty() && value.mention.empty()) continue;
    if (isClear && isZone(*first) && std::ranges::all_of(sample.rows, isSame))
      return {.zone = *first};
    return {.mention = "there is a column " + excerpt(name)};
  }
  // A title's zone may be that of the export alone.
  const ZoneHint title = zoneIn(sample.titles);
  if (title.zone.empty() && title.mention.empty()) return {};
  return {.mention = "a title has " + excerpt(title.zone + title.mention)};
}

}  // namespace weir::guess
