#include "io/csv/header.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "io/text/ascii.h"
#include "io/text/calendar_text.h"
#include "io/text/money.h"
#include "io/text/names.h"
#include "io/text/problem.h"

namespace weir::csv_text {
namespace {

constexpr std::size_t titleLinesMax = 100;

/// A line, as one separator would split it.
struct Candidate {
  Dialect dialect;
  PeekedRecord record;
  std::uint64_t line = 0;
  /// How many of the wanted columns it names.
  std::size_t matches = 0;

  std::size_t width() const { return record.fields.size(); }
  bool beats(const Candidate& other) const {
    return std::pair(matches, width()) > std::pair(other.matches, other.width());
  }
};

std::string listOf(const std::vector<std::string>& names) {
  constexpr std::size_t shownMax = 100;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), shownMax); ++i) {
    list += (i == 0 ? "" : ", ") + excerpt(names[i]);
  }
  return names.size() > shownMax ? list + ", ..." : list;
}

// What else than a wrong name may be why `best` is not the header.
std::string otherCause(const Candidate& best) {
  if (best.matches > 0) return "";
  if (best.record.fields.front().find('\0') != std::string::npos) {
    return "; if the file is UTF-16, set encoding";
  }
  if (best.record.fields.front().starts_with("{\"")) {
    return "; if the file is JSON Lines, read it with jsonLines, or in SPL JsonSource";
  }
  const std::string titles = ", and if its header is below line 100, skipLines";
  return (best.width() == 1 ? "; if the file has an unusual separator, set separator"
                            : "; if the file has no header, set header to false") +
         titles;
}

class HeaderReader {
 public:
  HeaderReader(Cutter& cutter, const Members& members, const CsvReadOptions& options)
      : cutter_(cutter), members_(members), options_(options) {
    if (options.separator) separators_ = *options.separator;
    if (options.quote) std::erase(separators_, *options.quote);
    for (const Member& member : members.values) {
      wanted_.insert(wanted_.end(), member.columns.begin(), member.columns.end());
    }
  }

  std::optional<Layout> read() {
    for (std::size_t i = 0; i < options_.skipLines && !cutter_.atEnd(); ++i) cutter_.skipLine();
    if (skipBlankLines()) readSeparatorLine();
    if (!skipBlankLines()) return std::nullopt;
    if (!options_.header) return withoutHeader();
    if (members_.anonymous && bestCandidate().matches < wanted_.size()) return byPosition();
    return byName(findHeader());
  }

 private:
  std::vector<Candidate> candidates() {
    std::vector<Candidate> all;
    for (const char separator : separators_) {
      const Dialect dialect{separator, options_.quote, options_.escape};
      Candidate candidate{dialect, cutter_.peekFirst(dialect), cutter_.position().line};
      candidate.matches = std::ranges::count_if(wanted_, [&](const std::string& name) {
        return matchName(name, candidate.record.fields).index.has_value();
      });
      all.push_back(std::move(candidate));
    }
    return all;
  }

  Candidate bestCandidate() {
    const std::vector<Candidate> all = candidates();
    return *std::ranges::min_element(all, &Candidate::beats);
  }

  // False at the end of the file.
  bool skipBlankLines() {
    const auto isBlankWith = [&](char separator) {
      return cutter_.peekFirst({separator, std::nullopt}).blank;
    };
    while (!cutter_.atEnd()) {
      if (std::ranges::none_of(separators_, isBlankWith)) return true;
      cutter_.skip(cutter_.peekFirst({noSeparator, std::nullopt}).end);
    }
    return false;
  }

  // Excel's convention: a first line such as "sep=;".
  void readSeparatorLine() {
    const PeekedRecord line = cutter_.peekFirst({noSeparator, options_.quote});
    std::string_view text = line.fields.front();
    if (!consume(text, "sep=") || text.size() > 1) return;
    // A tab was trimmed away.
    if (!options_.separator) separators_ = text.empty() ? "\t" : text;
    cutter_.skip(line.end);
  }

  // The header is the first line that names every wanted column. Live input may never send a better
  // line, so there the first that names half of them will do, for the error.
  Candidate findHeader() {
    Candidate best = bestCandidate();
    for (std::size_t i = 0; i < titleLinesMax && best.matches < wanted_.size(); ++i) {
      if (cutter_.live() && 2 * best.matches >= wanted_.size()) break;
      cutter_.skipLine();
      if (!skipBlankLines()) break;
      Candidate next = bestCandidate();
      // A ragged row is wider than the header, but no better.
      if (next.matches > best.matches || (best.width() == 1 && next.beats(best))) {
        best = std::move(next);
      }
    }
    return best;
  }

  Layout byName(const Candidate& header) {
    if (header.matches < wanted_.size()) throw missingColumns(header);
    Layout layout = layoutOf(header);
    for (const Member& member : members_.values) {
      std::vector<std::size_t>& columns = layout.columns.emplace_back();
      for (const std::string& name : member.columns) columns.push_back(columnOf(name, header));
    }
    cutter_.skip(header.record.end);
    return layout;
  }

  std::size_t columnOf(const std::string& name, const Candidate& header) const {
    const NameMatch match = matchName(name, header.record.fields);
    if (!match.rival) return *match.index;
    const auto describe = [&](std::size_t column) {
      return std::to_string(column + 1) + " (" + excerpt(header.record.fields[column]) + ")";
    };
    throw errorAt(cutter_.name(), header.line,
                  "the columns " + describe(*match.index) + " and " + describe(*match.rival) +
                      " both match " + excerpt(name) +
                      ": give the exact name in the option columns, or give numbers there and set "
                      "header to false and skipLines to " +
                      std::to_string(header.line));
  }

  DataError missingColumns(const Candidate& best) const {
    std::vector<std::string> missing = wanted_;
    std::erase_if(missing, [&](const std::string& name) {
      return matchName(name, best.record.fields).index.has_value();
    });
    return errorAt(cutter_.name(), best.line,
                   (missing.size() == 1 ? "no column is named " : "no columns are named ") +
                       listOf(missing) + "; the columns found are " + listOf(best.record.fields) +
                       ". The option columns maps a member to another name" + otherCause(best));
  }

  // Under a header, for a type whose members have no names.
  Layout byPosition() {
    const Candidate header = firstWideEnough(wanted_.size());
    if (std::ranges::any_of(header.record.fields, isNumberOrTime)) {
      throw errorAt(cutter_.name(), header.line,
                    "the header " + listOf(header.record.fields) +
                        " looks like data: set header to false, and skipLines if it is not");
    }
    Layout layout = layoutOf(header);
    layout.columns = numberedColumns(members_);
    const auto named = std::ranges::count_if(layout.names, std::not_fn(&std::string::empty));
    if (header.width() < wanted_.size() || std::cmp_greater(named, wanted_.size())) {
      throw errorAt(cutter_.name(), header.line,
                    "the type has no names to choose its " + std::to_string(wanted_.size()) +
                        " of the columns " + listOf(layout.names) +
                        ": map each member in the option columns, starting with " +
                        excerpt(wanted_.front()));
    }
    cutter_.skip(header.record.end);
    return layout;
  }

  Layout withoutHeader() {
    std::vector<std::vector<std::size_t>> columns = numberedColumns(members_);
    std::size_t width = 0;
    for (const auto& some : columns) width = std::max(width, std::ranges::max(some) + 1);
    Candidate first = firstWideEnough(width);
    // Nothing says which of several columns a lone scalar means, so its file must have one.
    if (members_.anonymous && width == 1) {
      first.dialect.separator = separators_.front();
      first.record.fields.resize(1);
    }
    Layout layout = layoutOf(first);
    layout.columns = std::move(columns);
    layout.names.resize(std::max(width, first.width()));
    for (std::size_t i = 0; i < layout.names.size(); ++i) layout.names[i] = std::to_string(i + 1);
    return layout;
  }

  // With no names to go by, the separator is the only one that gives enough fields.
  Candidate firstWideEnough(std::size_t width) {
    const std::vector<Candidate> all = candidates();
    const Candidate& widest = *std::ranges::max_element(all, {}, &Candidate::width);
    for (const Candidate& other : all) {
      if (width <= 1 || &other == &widest || other.width() < width) continue;
      throw errorAt(cutter_.name(), widest.line,
                    "the separator is ambiguous, as both " +
                        excerpt({&widest.dialect.separator, 1}) + " and " +
                        excerpt({&other.dialect.separator, 1}) + " fit: set the option separator");
    }
    return widest;
  }

  Layout layoutOf(const Candidate& line) const {
    if (line.width() > fileColumnsMax) {
      throw errorAt(cutter_.name(), line.line,
                    "there are more than " + std::to_string(fileColumnsMax) +
                        " columns: check the file's line ends and the option separator");
    }
    // In a lone column of floats, a comma is a decimal mark or groups digits.
    const bool loneFloat = line.width() == 1 && wanted_.size() == 1 && separators_.size() > 1 &&
                           members_.values.front().scalar().kind == Schema::Kind::Float;
    return {
        .dialect = loneFloat ? Dialect{noSeparator, options_.quote, options_.escape} : line.dialect,
        .quotesAll = line.record.allQuoted,
        .names = line.record.fields};
  }

  Cutter& cutter_;
  const Members& members_;
  const CsvReadOptions& options_;
  std::string separators_ = ",;\t|";
  std::vector<std::string> wanted_;
};

}  // namespace

bool isNumberOrTime(std::string_view text) {
  ColumnReading column;
  std::string plain;
  ClockReading reading;
  const auto reads = [](const Outcome& problem) { return !problem || problem->ambiguous; };
  return reads(readAmount(text, column, plain)) ||
         reads(parseCalendarText(text, column.dateOrder, {}, reading)) ||
         equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false");
}

std::optional<Layout> readHeader(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options) {
  return HeaderReader(cutter, members, options).read();
}

}  // namespace weir::csv_text
