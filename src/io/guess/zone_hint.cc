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

}  // namespace

ZoneHint zoneHintOf(const std::string& heading, const Sample& sample) {
  detail::LinePattern words(
      R"((?<zone>(?:UTC|GMT) ?[-+] ?\d\d?(?::?\d\d)?|[A-Z][a-z]+(?:/[A-Z][A-Za-z_]+)+)|)"
      R"((?<![A-Za-z])(?<mention>(?i)[ECMP][SD]T|[CEW]ES?T|BST|IST|JST|AE[SD]T|local)(?![a-z]))");
  if (!words.match(heading)) {
    std::string zone(words.text(0));
    std::erase(zone, ' ');
    if (isZone(zone)) return {.zone = zone};
    if (!words.text(1).empty()) return {.mention = "its name has " + excerpt(words.text(1))};
  }
  for (std::size_t i = 0; i < sample.columns.size() && !sample.rows.empty(); ++i) {
    const std::string name = foldName(sample.columns[i].name);
    if (name != "tz" && !name.ends_with("timezone") && !name.ends_with("utcoffset")) continue;
    const std::optional<std::string>& first = sample.rows.front().cells[i];
    const auto isSame = [&](const Sample::Row& row) { return row.cells[i] == first; };
    // Some abbreviations are names of zones too, with no summer time.
    const bool isClear = first && (first->find('/') != std::string::npos || offsetOf(*first));
    if (isClear && isZone(*first) && std::ranges::all_of(sample.rows, isSame))
      return {.zone = *first};
    return {.mention = "there is a column " + excerpt(sample.columns[i].name)};
  }
  return {};
}

}  // namespace weir::guess
