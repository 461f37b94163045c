#include "io/text/text_position.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/core/fields.h"

namespace weir {
namespace {

std::uint64_t fold(std::uint64_t hash, std::string_view bytes) {
  const std::array<std::uint64_t, 2> both{hash, XXH3_64bits(bytes.data(), bytes.size())};
  return XXH3_64bits(both.data(), sizeof both);
}

constexpr std::array<std::pair<Notation, char>, 4> notationCodes{{{Notation::Point, '.'},
                                                                  {Notation::Comma, ','},
                                                                  {Notation::LikelyPoint, 'p'},
                                                                  {Notation::Unknown, '?'}}};

char codeOf(Notation notation) {
  return std::ranges::find(notationCodes, notation, &std::pair<Notation, char>::first)->second;
}

Notation notationFor(char code) {
  const auto* found = std::ranges::find(notationCodes, code, &std::pair<Notation, char>::second);
  return found == notationCodes.end() ? Notation::Unknown : found->first;
}

/// A date order and a unit have the numbers of their enums, from 0.
struct SavedColumn {
  char notation = 0;
  std::string currency;
  std::uint8_t dateOrder = 0, epochUnit = 0;
  bool digitsAreDates = false;
  std::string key;
  /// The latest first.
  std::vector<std::pair<Timestamp, bool>> recent;
};
WEIR_FIELDS(SavedColumn, notation, currency, dateOrder, epochUnit, digitsAreDates, key, recent);

SavedColumn toSaved(const ColumnState& state) {
  const ColumnReading& reading = state.reading;
  SavedColumn saved{codeOf(reading.notation),
                    reading.currency.data(),
                    static_cast<std::uint8_t>(reading.dateOrder),
                    static_cast<std::uint8_t>(reading.epochUnit),
                    reading.digitsAreDates,
                    state.key};
  for (const LocalTime& time : state.recent.last) {
    if (time != LocalTime()) saved.recent.emplace_back(time.instant, time.firstOfTwo);
  }
  return saved;
}

ColumnState fromSaved(const SavedColumn& saved) {
  if (saved.dateOrder > 3 || saved.epochUnit > 4) throw StateError("a column has no such reading");
  ColumnState state{{.notation = notationFor(saved.notation),
                     .dateOrder = static_cast<DateOrder>(saved.dateOrder),
                     .epochUnit = static_cast<EpochUnit>(saved.epochUnit),
                     .digitsAreDates = saved.digitsAreDates},
                    saved.key};
  saved.currency.copy(state.reading.currency.data(), state.reading.currency.size() - 1);
  for (std::size_t i = 0; i < std::min(saved.recent.size(), RecentTimes::countMax); ++i)
    state.recent.last[i] = {saved.recent[i].first, saved.recent[i].second};
  return state;
}

}  // namespace

std::string TextPosition::save() const {
  std::map<std::string, SavedColumn> saved;
  for (const auto& [name, state] : columns) saved[name] = toSaved(state);
  Checkpoint checkpoint;
  detail::save(checkpoint, static_cast<std::uint8_t>(format), offset, line, blocksHash, hash,
               version, verbatim, detected == "UTF-8", finished, afterCr, codeOf(notation),
               beforeFirstRecord || withinLine);
  detail::save(checkpoint, detected, escape, nesting, saved);
  return std::move(checkpoint).bytes();
}

std::optional<TextPosition> TextPosition::load(const std::string& bytes) {
  TextPosition p;
  std::uint8_t format = 0;
  bool isUtf8 = false;
  char code = 0;
  try {
    Checkpoint checkpoint(bytes);
    detail::load(checkpoint, format, p.offset, p.line, p.blocksHash, p.hash, p.version, p.verbatim,
                 isUtf8, p.finished, p.afterCr, code, p.beforeFirstRecord);
    p.withinLine = p.beforeFirstRecord;
    if (format > 2) {
      std::map<std::string, SavedColumn> saved;
      detail::load(checkpoint, p.detected, p.escape, p.nesting, saved);
      for (const auto& [name, column] : saved) p.columns[name] = fromSaved(column);
    } else {
      // No other code page was detected then. UTF-16 shows itself again.
      p.detected = isUtf8 ? "UTF-8" : p.verbatim ? "" : "WINDOWS-1252";
      format += 2;
    }
  } catch (const StateError&) {
    return std::nullopt;
  }
  p.format = static_cast<TextFormat>(format);
  p.notation = notationFor(code);
  return p;
}

void TextTrail::add(std::string_view text) {
  offset += text.size();
  if (!rest.empty()) {
    const std::size_t size = std::min(text.size(), blockBytes - rest.size());
    rest += text.substr(0, size);
    text.remove_prefix(size);
    if (rest.size() < blockBytes) return;
    blocksHash = fold(blocksHash, rest);
  }
  for (; text.size() >= blockBytes; text.remove_prefix(blockBytes)) {
    blocksHash = fold(blocksHash, text.substr(0, blockBytes));
  }
  rest = text;
}

std::uint64_t TextTrail::hash() const { return fold(blocksHash, rest); }

TextPosition TextTrail::end(TextFormat format, std::uint64_t line) const {
  return {.format = format,
          .offset = offset,
          .line = line,
          .blocksHash = blocksHash,
          .hash = hash(),
          .version = version,
          .verbatim = offset <= findings.verbatimBytes,
          .detected = findings.detected};
}

}  // namespace weir
