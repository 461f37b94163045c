#include "cli/new_job_draft.h"

#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include <algorithm>
#include <utility>

#include "io/text/ascii.h"
#include "io/text/names.h"

namespace weir::cli {
namespace {

using namespace std::chrono_literals;

/// "Région" gives "Region".
std::string withoutAccents(std::string_view text) {
  std::string plain;
  const auto* at = reinterpret_cast<const std::uint8_t*>(text.data());
  for (const auto* end = at + text.size(); at < end;) {
    ucs4_t letter = 0;
    at += u8_mbtouc(&letter, at, end - at);
    std::array<ucs4_t, UC_DECOMPOSITION_MAX_LENGTH> parts{};
    while (uc_canonical_decomposition(letter, parts.data()) > 0) letter = parts[0];
    if (uc_combining_class(letter) == 0) plain += letter < 0x80 ? static_cast<char>(letter) : ' ';
  }
  return plain;
}

/// The least of some round durations that is at least `least`, or else whole days.
std::chrono::seconds roundUp(Duration least, std::initializer_list<std::chrono::seconds> choices) {
  const auto found =
      std::ranges::find_if(choices, [&](Duration choice) { return choice >= least; });
  return found != choices.end() ? *found : std::chrono::ceil<std::chrono::days>(least - 1s);
}

bool isLabel(const std::string& heading) {
  const std::string name = identifierFor(heading), folded = foldName(name);
  return folded == "id" || name.ends_with("Id") || name.ends_with("ID") || name.ends_with("_id") ||
         folded == "status" || folded == "pid" || folded == "year" || folded == "month" ||
         folded == "day";
}

}  // namespace

std::string capitalized(std::string word) {
  if (!word.empty() && isLetter(word[0])) word[0] = static_cast<char>(toLower(word[0]) - 'a' + 'A');
  return word;
}

std::string identifierFor(const std::string& heading) {
  const std::string unaccented = withoutAccents(heading);
  std::string_view text = unaccented;
  const auto isPlain = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
  std::string name;
  if (std::ranges::all_of(text, isPlain)) name = std::exchange(text, {});
  while (!text.empty()) {
    std::string word(consumeWhile(text, isPlain));
    if (std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; })) {
      std::ranges::transform(word, word.begin(), toLower);
    }
    if (name.empty() && !word.empty()) word[0] = toLower(word[0]);
    name += name.empty() ? word : capitalized(word);
    consumeWhile(text, [&](char c) { return !isPlain(c); });
  }
  return name.empty() || isDigit(name[0]) ? "column" + name : name;
}

Draft::Draft(std::string file, const guess::Sample& start, const guess::Profile& found,
             const guess::SampleOptions& given)
    : path(std::move(file)), sample(start), profile(found), options(given) {
  for (const guess::Sample::Column& column : sample.columns) headings.push_back(column.name);
  for (const guess::Profile::Attribute& attribute : profile.attributes) {
    for (const std::size_t column : attribute.columns) {
      if (headings[column].empty()) headings[column] = std::to_string(column + 1);
    }
  }
}

// Fractions are the likelier measurements. Of SPL's operators only `Window`, which needs a time,
// passes over missing values.
std::vector<std::size_t> Draft::measures() const {
  constexpr std::size_t measuresMax = 3;
  std::vector<std::size_t> found;
  for (const guess::Type type : {guess::Type::Float, guess::Type::Integer}) {
    for (std::size_t i = 0; i < profile.attributes.size() && found.size() < measuresMax; ++i) {
      const guess::Profile::Attribute& attribute = profile.attributes[i];
      const bool tells = attribute.varies && (!attribute.optional || profile.time) &&
                         !isLabel(headings[attribute.columns[0]]);
      if (attribute.type == type && tells) found.push_back(i);
    }
  }
  return found;
}

std::chrono::seconds Draft::lag() const {
  return roundUp(profile.disorder, {1s, 2s, 5s, 10s, 30s, 1min, 5min, 15min, 1h, 3h, 6h, 12h});
}

std::chrono::seconds Draft::windowSize() const {
  const Duration least = profile.wholeDays ? 24h : 0h;
  return roundUp(std::max(profile.span / 100, least), {1s, 1min, 1h});
}

std::vector<std::string> Draft::sourcesOf(std::size_t attribute, const std::string& name) const {
  const std::vector<std::size_t>& columns = profile.attributes[attribute].columns;
  const NameMatch match = matchName(name, headings);
  const bool nested = sample.format == guess::Sample::Format::Json &&
                      headings[columns[0]].find('.') != std::string::npos;
  // By place alone, the deletion of an attribute would shift those after it.
  const bool found = !profile.numbered && match.index == columns[0] && !match.rival;
  if (found && !nested && columns.size() == 1) return {};
  std::vector<std::string> sources;
  sources.reserve(columns.size());
  for (const std::size_t column : columns)
    sources.push_back(profile.numbered ? std::to_string(column + 1) : headings[column]);
  return sources;
}

}  // namespace weir::cli
