#include "cli/new/profile.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "io/text/ascii.h"
#include "io/text/names.h"
#include "io/text/value_parser.h"

namespace weir::cli {
namespace {

using Kind = Profile::Kind;
using Attribute = Profile::Attribute;
using Rows = std::span<const Sample::Row>;
using Texts = std::vector<std::string>;

bool isNumber(Kind kind) { return kind == Kind::Integer || kind == Kind::Float; }

bool isBoolean(const std::string& text) {
  return std::ranges::any_of(std::initializer_list<const char*>{"true", "false", "yes", "no"},
                             [&](const char* word) { return equalIgnoringCase(text, word); });
}

/// A postcode or a telephone number would lose something as a number.
bool isCode(const std::string& text) {
  return text.size() > 1 && text[0] == '0' && std::ranges::all_of(text, isDigit);
}

bool isTimeOfDay(std::string_view text) {
  const std::size_t digits = consumeWhile(text, isDigit).size();
  return digits >= 1 && digits <= 2 && text.starts_with(':');
}

/// Only a name tells a count of seconds from any other large number.
bool suggestsTime(const std::string& name) {
  const std::string folded = foldName(name.substr(name.rfind('.') + 1));
  for (const char* part : {"time", "date", "epoch", "created", "updated"}) {
    if (folded.find(part) != std::string::npos) return true;
  }
  return folded == "t" || folded == "ts" || folded == "dt" || folded == "day" || folded == "when" ||
         folded == "at" || name.ends_with("_ts") || name.ends_with("_at") || name.ends_with("At") ||
         name.starts_with("ts_");
}

class Profiler {
 public:
  Profiler(Sample& sample, const SampleOptions& options)
      : sample_(sample), options_(options), order_(options.dateOrder) {}

  Profile profile() {
    chooseNotation();
    dropOddEnds();
    findAttributes(sample_.rows);
    chooseTime();
    if (profile_.time) keepTimedRows();
    for (Attribute& attribute : profile_.attributes) settle(attribute);
    chooseKey();
    return profile_;
  }

 private:
  /// Empty if the value is missing.
  std::optional<std::string> textOf(const Sample::Row& row, const Attribute& attribute) const {
    std::string text;
    for (const std::size_t column : attribute.columns) {
      const std::optional<std::string>& cell = row.cells[column];
      if (!cell || plain_.isMissing(*cell)) return std::nullopt;
      text += (text.empty() ? "" : " ") + *cell;
    }
    return text;
  }

  Texts textsOf(Rows rows, const Attribute& attribute) const {
    Texts texts;
    for (const Sample::Row& row : rows) {
      if (auto text = textOf(row, attribute)) texts.push_back(std::move(*text));
    }
    return texts;
  }

  const std::string& nameOf(const Attribute& attribute) const {
    return sample_.columns[attribute.columns.front()].name;
  }

  /// Columns of numbers vote, so that an address such as "12,5 High Street" does not.
  void chooseNotation() {
    std::size_t points = 0, commas = 0;
    for (std::size_t column = 0; column < sample_.columns.size(); ++column) {
      std::size_t forPoint = 0, forComma = 0, words = 0, all = 0;
      for (const std::string& text : textsOf(sample_.rows, {{column}})) {
        std::string plain;
        if (const auto shown = notationShownBy(text)) {
          ++(shown == Notation::Point ? forPoint : forComma);
        } else if (toPlainNumber(text, Notation::Point, plain) && ++words > 2) {
          break;
        }
        ++all;
      }
      if (words > 2 || 2 * words >= all) continue;
      points += forPoint;
      commas += forComma;
    }
    if (options_.decimalMark != DecimalMark::Detect) {
      notation_ = options_.decimalMark == DecimalMark::Point ? Notation::Point : Notation::Comma;
    } else if (points + commas > 0) {
      notation_ = points >= commas ? Notation::Point : Notation::Comma;
    } else if (sample_.separator == ';') {
      notation_ = Notation::Unknown;
    }
  }

  /// `Text` unless all are numbers, or might be.
  Kind numberKindOf(const Texts& texts) const {
    const ValueParser parser({.notation = notation_});
    const char mark = notation_ == Notation::Comma ? ',' : '.';
    bool fractions = false, huge = false;
    for (const std::string& text : texts) {
      double real = 0;
      std::int64_t whole = 0;
      const Outcome problem = parser.parse(text, schemaOf<double>(), &real);
      if (isCode(text) || (problem && !problem->ambiguous)) return Kind::Text;
      if (problem || text.find_first_of({mark, 'e', 'E', 'n', 'N'}) != std::string::npos) {
        fractions = true;
      } else if (parser.parse(text, schemaOf<std::int64_t>(), &whole)) {
        huge = true;
      }
    }
    // Whole numbers beyond 64 bits are identifiers, which a float would round.
    return fractions ? Kind::Float : huge ? Kind::Text : Kind::Integer;
  }

  static bool areTimes(const Texts& texts, DateOrder order) {
    const TimeParser parser({.dateOrder = order});
    Timestamp time;
    return std::ranges::none_of(texts,
                                [&](auto& text) { return parser.parse(text, time).has_value(); });
  }

  bool areTimes(const Texts& texts) const {
    if (order_ != DateOrder::Unknown) return areTimes(texts, order_);
    return areTimes(texts, DateOrder::DayFirst) || areTimes(texts, DateOrder::MonthFirst);
  }

  Kind kindOf(const Texts& texts, const std::string& name) const {
    if (texts.empty()) return Kind::Text;
    if (std::ranges::all_of(texts, isBoolean)) return Kind::Boolean;
    const Kind number = numberKindOf(texts);
    const bool mayBeTime = number == Kind::Text || suggestsTime(name) || name == options_.time;
    return mayBeTime && areTimes(texts) ? Kind::Time : number;
  }

  void findAttributes(Rows rows) {
    std::vector<Attribute>& attributes = profile_.attributes;
    attributes.clear();
    std::vector<std::size_t> clocks;
    for (std::size_t i = 0; i < sample_.columns.size(); ++i) {
      const Sample::Column& column = sample_.columns[i];
      if (column.unreadable || column.name.empty()) continue;
      const Texts texts = textsOf(rows, {{i}});
      attributes.push_back(
          {{i}, column.elementType.empty() ? kindOf(texts, column.name) : Kind::List});
      if (!texts.empty() && std::ranges::all_of(texts, isTimeOfDay)) clocks.push_back(i);
    }
    for (const std::size_t clock : clocks) joinWithDate(rows, clock);
  }

  /// A time of day belongs to a date in the column beside it.
  void joinWithDate(Rows rows, std::size_t clock) {
    for (Attribute& date : profile_.attributes) {
      const std::size_t column = date.columns.front();
      if (date.kind != Kind::Time || date.columns.size() > 1) continue;
      if (column + 1 != clock && column != clock + 1) continue;
      const Texts joined = textsOf(rows, {{column, clock}});
      if (joined.empty() || !areTimes(joined)) continue;
      date.columns.push_back(clock);
      std::erase_if(profile_.attributes,
                    [&](auto& other) { return other.columns.front() == clock; });
      return;
    }
  }

  /// A row of units may stand first, and one of totals last.
  void dropOddEnds() {
    constexpr std::size_t rowsMin = 4, rowsEnough = 1000;
    const Rows rows = sample_.rows;
    if (rows.size() < rowsMin) return;
    findAttributes(rows.subspan(1, std::min(rows.size() - 2, rowsEnough)));
    const auto isOdd = [&](const Sample::Row& row) {
      std::size_t fits = 0, misfits = 0;
      for (const Attribute& attribute : profile_.attributes) {
        const std::optional<std::string> text = textOf(row, {{attribute.columns.front()}});
        if (!text || (attribute.kind != Kind::Time && !isNumber(attribute.kind))) continue;
        if (attribute.kind == Kind::Time && !areTimes({*text})) return true;
        ++(kindOf({*text}, nameOf(attribute)) == Kind::Text && !isCode(*text) ? misfits : fits);
      }
      return misfits > 0 && fits == 0;
    };
    const std::uint64_t first = rows.front().line, last = rows.back().line;
    dropRows(
        [&](const auto& row) { return (row.line == first || row.line == last) && isOdd(row); });
  }

  /// Rows with no time may be of another kind, with keys of their own.
  void keepTimedRows() {
    std::vector<Attribute>& attributes = profile_.attributes;
    const Attribute time = attributes[*profile_.time];
    const std::size_t before = sample_.rows.size();
    dropRows([&](const Sample::Row& row) { return !textOf(row, time); });
    if (sample_.rows.size() == before) return;
    std::erase_if(attributes, [&](const Attribute& attribute) {
      const auto has = [&](const auto& row) { return row.cells[attribute.columns[0]].has_value(); };
      return std::ranges::none_of(sample_.rows, has);
    });
    profile_.time =
        std::ranges::find(attributes, time.columns, &Attribute::columns) - attributes.begin();
  }

  template <class Test>
  void dropRows(const Test& test) {
    std::erase_if(sample_.rows, [&](const Sample::Row& row) {
      const bool drop = test(row);
      if (drop) sample_.badLines.push_back(row.line);
      return drop;
    });
  }

  /// One date such as 13/04/2024 settles the others.
  void chooseDateOrder() {
    std::string doubtful;
    for (const Attribute& attribute : profile_.attributes) {
      if (attribute.kind != Kind::Time || order_ != DateOrder::Unknown) continue;
      const Texts texts = textsOf(sample_.rows, attribute);
      if (areTimes(texts, DateOrder::Unknown)) continue;
      const bool dayFirst = areTimes(texts, DateOrder::DayFirst);
      if (dayFirst && areTimes(texts, DateOrder::MonthFirst)) {
        doubtful =
            "the dates in the column " + excerpt(nameOf(attribute)) + ", as " + excerpt(texts[0]);
      } else {
        order_ = dayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
      }
    }
    if (order_ == DateOrder::Unknown && !doubtful.empty()) {
      throw DataError(doubtful + ", have two readings: add --date-order dayFirst or monthFirst");
    }
    profile_.dateOrder = order_;
  }

  /// The time that most rows have, and of those the one that is most in order.
  void chooseTime() {
    chooseDateOrder();
    const TimeParser parser({.dateOrder = order_});
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t i = 0; i < profile_.attributes.size(); ++i) {
      const Attribute& attribute = profile_.attributes[i];
      const auto isChosen = [&](std::size_t column) {
        return likeness(options_.time, sample_.columns[column].name) != Likeness::None;
      };
      if (attribute.kind != Kind::Time) continue;
      if (!options_.time.empty() && std::ranges::none_of(attribute.columns, isChosen)) continue;
      const Texts texts = textsOf(sample_.rows, attribute);
      Timestamp least = maxTime, greatest = minTime, time;
      Duration disorder{};
      std::size_t inOrder = 0;
      bool wholeDays = true;
      for (const std::string& text : texts) {
        parser.parse(text, time);
        least = std::min(least, time);
        greatest = std::max(greatest, time);
        disorder = std::max(disorder, distance(time, greatest));
        wholeDays &= time.time_since_epoch() % std::chrono::days(1) == Duration::zero();
        inOrder += time == greatest ? 1 : 0;
      }
      // A time that most rows lack is some later event's, such as when an order was cancelled.
      if (options_.time.empty() && 3 * texts.size() < sample_.rows.size()) continue;
      if (std::pair(texts.size(), inOrder) <= best) continue;
      best = {texts.size(), inOrder};
      profile_.time = i;
      profile_.disorder = disorder;
      profile_.wholeDays = wholeDays;
      profile_.span = distance(least, greatest);
    }
    if (!profile_.time && !options_.time.empty()) {
      throw UsageError("--time is " + excerpt(options_.time) +
                       ", but no column of that name holds times");
    }
  }

  static Duration distance(Timestamp from, Timestamp to) {
    const WideInteger ticks =
        WideInteger{to.time_since_epoch().count()} - from.time_since_epoch().count();
    return Duration(static_cast<std::int64_t>(std::min<WideInteger>(ticks, INT64_MAX)));
  }

  std::string obstacleIn(const Texts& texts) const {
    const auto isWord = [&](const std::string& text) {
      std::string plain;
      return toPlainNumber(text, notation_, plain).has_value();
    };
    const auto oddOne = [&](const std::string& kind, const auto& isOdd) {
      const std::size_t odd = std::ranges::count_if(texts, isOdd);
      return odd > 0 && 2 * odd < texts.size()
                 ? kind + ", but for " + excerpt(*std::ranges::find_if(texts, isOdd))
                 : "";
    };
    const TimeParser parser({.dateOrder = order_});
    Timestamp time;
    const std::string obstacle = oddOne("a number", isWord);
    return obstacle.empty() ? oddOne("a time",
                                     [&](const std::string& text) {
                                       return parser.parse(text, time).has_value();
                                     })
                            : obstacle;
  }

  void settle(Attribute& attribute) {
    const Texts texts = textsOf(sample_.rows, attribute);
    const auto isAbsent = [&](const auto& row) { return !row.cells[attribute.columns.front()]; };
    attribute.optional = attribute.kind == Kind::Text ? std::ranges::any_of(sample_.rows, isAbsent)
                                                      : texts.size() < sample_.rows.size();
    attribute.varies = std::ranges::adjacent_find(texts, std::not_equal_to()) != texts.end();
    if (attribute.kind == Kind::Text) attribute.obstacle = obstacleIn(texts);
    if (!isNumber(attribute.kind)) return;
    for (const std::string& text : texts) {
      std::string plain;
      if (const Outcome problem = toPlainNumber(text, notation_, plain);
          problem && problem->ambiguous) {
        throw DataError("the number " + excerpt(text) + " in the column " +
                        excerpt(nameOf(attribute)) +
                        " has two readings: add --decimal-mark point or comma");
      }
      // The reader looks at fewer rows than this has.
      const bool marked =
          text.find_first_of(sample_.separator == ';' ? ",." : ",") != std::string::npos;
      if (notation_ == Notation::Comma) profile_.decimalMark = DecimalMark::Comma;
      if (notation_ == Notation::Point && marked) profile_.decimalMark = DecimalMark::Point;
    }
  }

  /// The first text whose values repeat.
  void chooseKey() {
    for (std::size_t i = 0; i < profile_.attributes.size() && !profile_.key; ++i) {
      const Attribute& attribute = profile_.attributes[i];
      if (attribute.kind != Kind::Text || attribute.optional) continue;
      const Texts texts = textsOf(sample_.rows, attribute);
      const std::size_t distinct = std::set<std::string_view>(texts.begin(), texts.end()).size();
      const bool repeats =
          distinct < texts.size() && (distinct <= 20 || 2 * distinct <= texts.size());
      if (distinct > 1 && repeats && 2 * texts.size() > sample_.rows.size()) profile_.key = i;
    }
  }

  Sample& sample_;
  const SampleOptions& options_;
  const ValueParser plain_{{}};
  Notation notation_ = Notation::LikelyPoint;
  DateOrder order_;
  Profile profile_;
};

}  // namespace

Profile profileOf(Sample& sample, const SampleOptions& options) {
  Profile profile = Profiler(sample, options).profile();
  std::ranges::sort(sample.badLines);
  return profile;
}

}  // namespace weir::cli
