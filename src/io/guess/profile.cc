#include "io/guess/profile.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <set>

#include "io/csv/header.h"
#include "io/guess/event_time.h"
#include "io/guess/zone_hint.h"
#include "io/log/log_parser.h"
#include "io/text/ascii.h"
#include "io/text/names.h"
#include "io/text/survey.h"

namespace weir::guess {
namespace {

using Attribute = Profile::Attribute;
using SampleRows = std::span<const Sample::Row>;
using Test = bool (*)(std::string_view);

bool isNumeric(Type type) { return type == Type::Integer || type == Type::Float; }

bool isTimeOfDay(std::string_view text) {
  const std::size_t digits = consumeWhile(text, isDigit).size();
  return digits >= 1 && digits <= 2 && text.starts_with(':');
}

bool isHalfDay(std::string_view text) {
  return std::ranges::any_of(std::array{"am", "pm", "a.m.", "p.m."},
                             [&](const char* word) { return equalIgnoringCase(text, word); });
}

bool isOffset(std::string_view text) { return text.size() >= 5 && offsetOf(text); }

/// -1200 by itself is as likely an amount.
bool isClearOffset(std::string_view text) {
  return isOffset(text) && !std::ranges::all_of(text.substr(1), isDigit);
}

bool isPlaceholder(std::string_view text) {
  return text.find_first_not_of("-.?") == std::string_view::npos;
}

/// The latest year in which a log can start, so that its days exist and none is after the file was
/// last written.
int yearOfFirstLine(const std::string& file, std::vector<std::string> times) {
  namespace chrono = std::chrono;
  constexpr int yearsBackMax = 8;
  constexpr std::size_t dateBytes = 6;
  std::error_code error;
  const auto written = std::filesystem::last_write_time(file, error);
  const auto day = chrono::floor<chrono::days>(error ? chrono::system_clock::now()
                                                     : chrono::file_clock::to_sys(written));
  const auto dateOf = [](std::string_view time) { return time.substr(0, dateBytes); };
  times.erase(std::ranges::unique(times, {}, dateOf).begin(), times.end());
  const auto flawsOf = [&](int year) {
    const Trial trial = tryAs(Type::Time, times, ValueParser({.time = {.year = year}}));
    return std::pair(trial.times.empty() || trial.times.back() > day + chrono::days(2),
                     trial.misfits);
  };
  const int latest = static_cast<int>(chrono::year_month_day(day).year());
  int best = latest;
  for (int year = latest - 1; year >= latest - yearsBackMax; --year) {
    if (flawsOf(year) < flawsOf(best)) best = year;
  }
  return best;
}

class Profiler {
 public:
  Profiler(Sample& sample, const SampleOptions& options) : sample_(sample), options_(options) {
    profile_.timeOptions = options.time;
    if (sample.logFormat == "syslog" && !options.time.year) assumeYear();
    TimeOptions time = profile_.timeOptions;
    if (time.zone.empty()) time.zone = "UTC";
    values_ = ValueParser({.missing = findMissingWords(), .time = time});
    for (const auto& [name, type] : options.types) types_[columnNamed(name, "--type")] = type;
    if (!options.eventTime.empty()) timeColumn_ = columnNamed(options.eventTime, "--time");
  }

  /// Every row stays, so a column with a value that does not fit, or has two readings, is text.
  Profile profileOfTable() {
    replaceFarYears();
    findAttributes(sample_.rows);
    for (std::size_t i = 0; i < profile_.attributes.size(); ++i) {
      const std::vector<std::size_t> columns = profile_.attributes[i].columns;
      // The parts of a joined time are columns of the table too.
      for (std::size_t part = 0; columns.size() > 1 && part < columns.size(); ++part)
        findType(profile_.attributes.emplace_back(Attribute{{columns[part]}}), sample_.rows,
                 Notation::Unknown);
    }
    std::erase_if(profile_.attributes, [](const Attribute& attribute) {
      return attribute.trial.doubt && attribute.columns.size() > 1;
    });
    for (Attribute& attribute : profile_.attributes) {
      if (attribute.trial.doubt) attribute = {attribute.columns};
      if (attribute.type == Type::Time) describeTime(attribute);
    }
    std::ranges::sort(profile_.attributes, {}, [](const Attribute& attribute) {
      return std::pair(attribute.columns.size() > 1, attribute.columns.front());
    });
    passOnReadings();
    return profile_;
  }

  Profile profile() {
    dropOddEnds();
    findAttributes(sample_.rows);
    chooseEventTime(profile_, sample_, timeColumn_);
    if (dropMisfits()) {
      profile_.time.reset();
      findAttributes(sample_.rows);
      chooseEventTime(profile_, sample_, timeColumn_);
    }
    for (Attribute& attribute : profile_.attributes) settleDoubt(attribute);
    if (profile_.time) {
      findZone(profile_.attributes[*profile_.time]);
      keepTimedRows(*profile_.time);
    } else if (timeColumn_) {
      throw UsageError("--time is " + excerpt(options_.eventTime) +
                       ", but no column of that name holds times; --time-format describes others");
    }
    if (!profile_.time)
      sample_.warnings.emplace_back(
          "no column holds times, so the job has one window: --time and --time-format name and "
          "describe one");
    for (Attribute& attribute : profile_.attributes) describe(attribute);
    passOnReadings();
    chooseKey();
    return profile_;
  }

 private:
  std::size_t columnNamed(const std::string& name, const std::string& option) const {
    std::vector<std::string> names(sample_.columns.size());
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = sample_.columns[i].name.empty() ? std::to_string(i + 1) : sample_.columns[i].name;
    if (const std::optional<std::size_t> index = matchName(name, names).index) return *index;
    // A column without a name has this one in the job.
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (isDigit(names[i][0]) && name == "column" + names[i]) return i;
    }
    throw UsageError(option + " names " + excerpt(name) + ", but there is no such column");
  }

  /// The years 1 and 9999 stand for "always" and "never". A table holds them, but a trial does not.
  void replaceFarYears() {
    for (Sample::Row& row : sample_.rows) {
      for (std::optional<std::string>& cell : row.cells) {
        const bool isFar =
            cell && (cell->starts_with("9999-12-31") || cell->starts_with("0001-01-01"));
        if (isFar) cell->replace(0, 4, "2000");
      }
    }
  }

  void assumeYear() {
    std::vector<std::string> times = textsOf(sample_.rows, {{columnNamed("time", "")}});
    std::erase_if(times, [](const std::string& time) { return !isLetter(time[0]); });
    if (times.empty()) return;
    const int year = yearOfFirstLine(sample_.file, std::move(times));
    profile_.timeOptions.year = year;
    sample_.warnings.push_back("the times name no year, so the job starts them in " +
                               std::to_string(year) + ", by the file's date: --year sets another");
  }

  /// In CSV, also a dash or the like in a column that otherwise has numbers or times.
  std::vector<std::string> findMissingWords() {
    if (sample_.format == Sample::Format::Log) return detail::missingWordsOfLogs();
    std::vector<std::string> words = defaultMissingWords();
    words.insert(words.end(), options_.missing.begin(), options_.missing.end());
    if (sample_.format == Sample::Format::Json) return words;
    for (std::size_t i = 0; i < sample_.columns.size(); ++i) {
      const std::vector<std::string> texts = textsOf(sample_.rows, {{i}});
      const auto found = std::ranges::find_if(texts, isPlaceholder);
      if (found == texts.end() || std::ranges::count(words, *found) > 0) continue;
      const std::string& word = *found;
      const auto fits = [&](const std::string& text) {
        return text == word || csv_text::isNumberOrTime(text);
      };
      if (std::ranges::all_of(texts, isPlaceholder) || !std::ranges::all_of(texts, fits)) continue;
      words.push_back(word);
      profile_.missing = words;
      sample_.warnings.push_back(excerpt(word) + " in the column " + excerpt(nameOf({{i}})) +
                                 " is taken for a missing value, and not for zero");
    }
    return words;
  }

  /// Empty if the value is missing.
  std::optional<std::string> textOf(const Sample::Row& row, const Attribute& attribute) const {
    std::string text;
    for (const std::size_t column : attribute.columns) {
      const std::optional<std::string>& cell = row.cells[column];
      if (!cell || values_.isMissing(trimBlanks(*cell))) return std::nullopt;
      text += (text.empty() ? "" : " ") + *cell;
    }
    return text;
  }

  std::vector<std::string> textsOf(SampleRows rows, const Attribute& attribute) const {
    std::vector<std::string> texts;
    for (const Sample::Row& row : rows) {
      if (auto text = textOf(row, attribute)) texts.push_back(std::move(*text));
    }
    return texts;
  }

  const std::string& nameOf(const Attribute& attribute) const {
    return sample_.columns[attribute.columns.front()].name;
  }

  /// `shared` is the notation for numbers that show none.
  void findType(Attribute& attribute, SampleRows rows, Notation shared) const {
    const std::size_t index = attribute.columns.front();
    const Sample::Column& column = sample_.columns[index];
    const std::vector<std::string> texts = textsOf(rows, attribute);
    const ColumnReading known{column.hasLiterals ? Notation::Point
                                                 : notationOf(options_.decimalMark)};
    attribute = {attribute.columns};
    if (const auto given = types_.find(index); given != types_.end()) {
      attribute.type = given->second;
      if (attribute.type != Type::Text)
        attribute.trial = tryAs(attribute.type, texts, values_, known, shared);
      return;
    }
    if (texts.empty() || column.holdsJson || column.elements) return;
    if (areBooleans(texts)) return void(attribute.type = Type::Boolean);

    const auto take = [&](Type type, Trial trial, const std::string& what) {
      if (trial.misfits == 0) {
        attribute = {attribute.columns, type, std::move(trial)};
      } else if (2 * trial.misfits < texts.size() && attribute.type == Type::Text) {
        attribute.obstacle = what + ", but for " + excerpt(trial.misfit);
      }
    };
    Trial numbers = tryAs(Type::Float, texts, values_, known, shared);
    const bool allNumbers = numbers.misfits == 0;
    if (column.hasLiterals || !areCodes(texts)) {
      const Type type = allNumbers ? typeOfNumbers(texts, numbers.reading) : Type::Text;
      take(type, std::move(numbers), "a number");
    }
    const bool chosen = index == timeColumn_;
    if (!chosen && (allNumbers ? !suggestsTime(column.name) : areVersions(texts))) return;
    Trial times = tryAs(Type::Time, texts, values_);
    // A number that no unit makes a likely time is just a number, unless it spells a date too.
    const bool spellsDate = times.doubtful.size() >= 10 && times.doubtful.starts_with("20");
    const bool justNumbers =
        times.doubt && times.doubt->choice == Problem::Choice::EpochUnit && !spellsDate;
    if (times.reading.epochUnit != EpochUnit::Detect && maySpellDates(texts)) {
      times.doubtful = texts.front();
      times.doubt = Problem{"", true, Problem::Choice::EpochUnit};
    }
    const std::size_t rowsPerMisfit = chosen || suggestsTime(column.name) ? 2 : 4;
    const bool fewMisfits = times.misfits > 0 && rowsPerMisfit * times.misfits < texts.size();
    if (fewMisfits && (chosen || !mayBeDurations(times))) attribute.asTimes = times;
    if (chosen || !justNumbers) take(Type::Time, std::move(times), "a time");
  }

  /// Of a column with no name: it has values, and they do not just count the rows.
  bool isWorthNumbering(SampleRows rows, std::size_t column) const {
    const std::vector<std::string> texts = textsOf(rows, {{column}});
    if (texts.empty() || sample_.format != Sample::Format::Csv) return false;
    const auto counts = [&](std::size_t from) {
      return texts.front() == std::to_string(from) &&
             texts.back() == std::to_string(from + texts.size() - 1);
    };
    return !counts(0) && !counts(1);
  }

  void findAttributes(SampleRows rows) {
    std::vector<Attribute>& attributes = profile_.attributes;
    attributes.clear();
    ColumnStates numbers;
    bool anyFraction = false;
    for (std::size_t i = 0; i < sample_.columns.size(); ++i) {
      if (sample_.columns[i].name.empty() && !isWorthNumbering(rows, i)) continue;
      Attribute& attribute = attributes.emplace_back(Attribute{{i}});
      findType(attribute, rows, Notation::Unknown);
      if (isNumeric(attribute.type) && sample_.format == Sample::Format::Csv)
        numbers.push_back({attribute.trial.reading});
      anyFraction |= attribute.type == Type::Float && !attribute.trial.doubt;
    }
    Notation shared = sharedNotation(numbers, sample_.dialect.separator == ';');
    // 612.345.678 is as likely a telephone's number as an amount.
    if (shared == Notation::Comma && !anyFraction) shared = Notation::Unknown;
    for (Attribute& attribute : attributes) {
      if (!isNumeric(attribute.type) || !attribute.trial.doubt) continue;
      const std::string doubtful = attribute.trial.doubtful;
      findType(attribute, rows, shared);
      if (groupsThousands(doubtful, shared)) attribute.borrowedFor = doubtful;
    }
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      if (attributes[i].type == Type::Time) joinParts(rows, i);
    }
  }

  /// A time's other parts stand next to it. If it is the only time, they may stand anywhere, as
  /// long as their names or values leave no doubt.
  void joinParts(SampleRows rows, std::size_t& time) {
    const std::vector<Attribute>& attributes = profile_.attributes;
    const bool isOnly = std::ranges::count(attributes, Type::Time, &Attribute::type) == 1;
    const auto joinNamed = [&](Test isName, Test isPart) {
      for (std::size_t i = 0; i < attributes.size(); ++i) {
        if ((isOnly || i == time + 1) && isName(nameOf(attributes[i])) &&
            join(rows, time, i, isPart))
          return;
      }
    };
    if (!join(rows, time, time + 1, isTimeOfDay) && !join(rows, time, time - 1, isTimeOfDay))
      joinNamed([](std::string_view name) { return foldName(name) == "time"; }, isTimeOfDay);
    joinNamed([](std::string_view) { return true; }, isHalfDay);
    if (!join(rows, time, time + 1, isClearOffset)) joinNamed(suggestsZone, isOffset);
  }

  /// Makes the attribute `other` a further part of the time, if its values all pass `test`. `time`
  /// follows its attribute.
  bool join(SampleRows rows, std::size_t& time, std::size_t other, Test test) {
    std::vector<Attribute>& attributes = profile_.attributes;
    if (other >= attributes.size() || types_.contains(attributes[other].columns.front()))
      return false;
    const std::vector<std::string> parts = textsOf(rows, attributes[other]);
    if (parts.empty() || !std::ranges::all_of(parts, test)) return false;
    Attribute joined{attributes[time].columns, Type::Time};
    joined.columns.push_back(attributes[other].columns.front());
    joined.trial = tryAs(Type::Time, textsOf(rows, joined), values_);
    if (joined.trial.misfits > 0) return false;
    attributes[time] = std::move(joined);
    attributes.erase(attributes.begin() + static_cast<std::ptrdiff_t>(other));
    if (other < time) --time;
    return true;
  }

  /// A row of units may stand first, and one of totals last.
  void dropOddEnds() {
    constexpr std::size_t rowsMin = 4, rowsEnough = 1000;
    const SampleRows rows = sample_.rows;
    if (rows.size() < rowsMin) return;
    findAttributes(rows.subspan(1, std::min(rows.size() - 2, rowsEnough)));
    const auto isOdd = [&](const Sample::Row& row) {
      std::size_t fits = 0, misfits = 0;
      for (const Attribute& attribute : profile_.attributes) {
        const std::optional<std::string> text = textOf(row, {{attribute.columns.front()}});
        if (!text || (attribute.type != Type::Time && !isNumeric(attribute.type))) continue;
        const bool misfit = tryAs(attribute.type, {&*text, 1}, values_).misfits > 0;
        if (misfit && attribute.type == Type::Time) return true;
        ++(misfit ? misfits : fits);
      }
      return misfits > 0 && fits == 0;
    };
    const Sample::Row *const first = &rows.front(), *const last = &rows.back();
    sample_.dropRows(
        [&](const Sample::Row& row) { return (&row == first || &row == last) && isOdd(row); });
  }

  /// A few values must not cost a job its event time, or a column the type that the user gives it.
  bool dropMisfits() {
    bool needsTime = !profile_.time;
    std::size_t dropped = 0;
    for (const Attribute& attribute : profile_.attributes) {
      const bool givesTime = needsTime && attribute.asTimes &&
                             timeColumn_.value_or(attribute.columns[0]) == attribute.columns[0];
      const Trial& trial = givesTime ? *attribute.asTimes : attribute.trial;
      if (trial.misfits == 0 || 2 * trial.misfits >= sample_.rows.size()) continue;
      needsTime &= !givesTime;
      dropped += sample_.dropRows([&](const Sample::Row& row) {
        const std::optional<std::string> text = textOf(row, attribute);
        return text &&
               tryAs(givesTime ? Type::Time : attribute.type, {&*text, 1}, values_, trial.reading)
                       .misfits > 0;
      });
    }
    return dropped > 0;
  }

  /// Dates with two readings may stay text, as long as there is another time that moves.
  void settleDoubt(Attribute& attribute) {
    const Trial& trial = attribute.trial;
    const std::string where = " in the column " + excerpt(nameOf(attribute));
    if (trial.misfits > 0)
      throw DataError(excerpt(trial.misfit) + where + " is not of the type that --type gives");
    if (!attribute.borrowedFor.empty()) {
      sample_.warnings.push_back(excerpt(attribute.borrowedFor) + where +
                                 " is taken for thousands, going by other columns: --decimal-mark "
                                 "or --type overrides that");
    }
    if (!trial.doubt) return;
    constexpr std::array choices{
        " has two readings: add --decimal-mark point or comma",
        " has several readings: add --date-order dayFirst, monthFirst or yearFirst",
        " may be a date or a count from 1970: add --time-format or --epoch-unit",
        " names no year: add --year"};
    const std::string doubt =
        excerpt(trial.doubtful) + where + choices[static_cast<std::size_t>(trial.doubt->choice)];
    const bool mayWait = attribute.type == Type::Time && attribute.columns.size() == 1 &&
                         profile_.time && (timeColumn_ || profile_.span > Duration::zero()) &&
                         !types_.contains(attribute.columns[0]);
    if (!mayWait) throw DataError(doubt + ", or --type to read the column as rstring");
    sample_.warnings.push_back(doubt + ". Until then the column is text");
    attribute = {attribute.columns};
  }

  std::vector<Timestamp> timesIn(const std::string& zone, const Attribute& time) const {
    TimeOptions shifted = profile_.timeOptions;
    shifted.zone = zone;
    return tryAs(Type::Time, textsOf(sample_.rows, time), ValueParser({.time = shifted})).times;
  }

  void describeTime(Attribute& time) const {
    const std::vector<Timestamp> plain = timesIn("UTC", time);
    const std::vector<Timestamp> shifted = timesIn("+01:00", time);
    time.hasZone = std::ranges::mismatch(plain, shifted, std::not_equal_to()).in1 != plain.end();
    const auto isMidnight = [](Timestamp each) {
      return each.time_since_epoch() % std::chrono::days(1) == Duration::zero();
    };
    const auto hasClock = [](const std::string& text) {
      return text.find(':') != std::string::npos || std::ranges::count_if(text, isDigit) > 8;
    };
    time.isDate = !time.hasZone && std::ranges::all_of(plain, isMidnight) &&
                  std::ranges::none_of(textsOf(sample_.rows, time), hasClock);
  }

  void findZone(const Attribute& time) {
    if (!profile_.timeOptions.zone.empty() || timesIn("+01:00", time) == time.trial.times) return;
    std::string heading;
    for (const std::size_t column : time.columns) heading += sample_.columns[column].name + ' ';
    const ZoneHint hint = zoneHintOf(heading, sample_);
    profile_.timeOptions.zone = hint.zone;
    if (hint.mention.empty()) return;
    sample_.warnings.push_back("the times in " + excerpt(nameOf(time)) +
                               " are read as UTC, though " + hint.mention +
                               ": --time-zone sets their zone");
  }

  /// Rows with no time may be of another kind, with keys of their own.
  void keepTimedRows(std::size_t index) {
    std::vector<Attribute>& attributes = profile_.attributes;
    const Attribute time{attributes[index].columns};
    if (sample_.dropRows([&](const Sample::Row& row) { return !textOf(row, time); }) == 0) return;
    std::erase_if(attributes, [&](const Attribute& attribute) {
      const auto has = [&](const auto& row) { return row.cells[attribute.columns[0]].has_value(); };
      return std::ranges::none_of(sample_.rows, has);
    });
    profile_.time =
        std::ranges::find(attributes, time.columns, &Attribute::columns) - attributes.begin();
  }

  void describe(Attribute& attribute) const {
    const std::vector<std::string> texts = textsOf(sample_.rows, attribute);
    const auto isAbsent = [&](const auto& row) { return !row.cells[attribute.columns.front()]; };
    attribute.optional = attribute.type == Type::Text ? std::ranges::any_of(sample_.rows, isAbsent)
                                                      : texts.size() < sample_.rows.size();
    attribute.varies = std::ranges::adjacent_find(texts, std::not_equal_to()) != texts.end();
  }

  /// A reader surveys fewer rows than this has seen. One option serves all columns, so it is given
  /// only if they agree.
  void passOnReadings() {
    std::set<Notation> notations;
    std::set<DateOrder> orders;
    bool needsMark = false, needsOrder = false;
    for (const Attribute& attribute : profile_.attributes) {
      const ColumnReading& reading = attribute.trial.reading;
      if (reading.dateOrder != DateOrder::Unknown) {
        orders.insert(reading.dateOrder);
        needsOrder |= attribute.trial.leansOnOthers;
      } else if (isNumeric(attribute.type) && isKnown(reading.notation) &&
                 !sample_.columns[attribute.columns[0]].hasLiterals) {
        notations.insert(reading.notation);
        needsMark |= attribute.trial.leansOnOthers;
      }
    }
    if (needsOrder && orders.size() == 1) profile_.timeOptions.dateOrder = *orders.begin();
    profile_.decimalMark = options_.decimalMark;
    if (needsMark && notations.size() == 1)
      profile_.decimalMark =
          notations.contains(Notation::Point) ? DecimalMark::Point : DecimalMark::Comma;
  }

  /// The first text whose values repeat.
  void chooseKey() {
    for (std::size_t i = 0; i < profile_.attributes.size() && !profile_.key; ++i) {
      const Attribute& attribute = profile_.attributes[i];
      const Sample::Column& column = sample_.columns[attribute.columns[0]];
      if (attribute.type != Type::Text || attribute.optional || column.elements || column.holdsJson)
        continue;
      const std::vector<std::string> texts = textsOf(sample_.rows, attribute);
      const std::size_t distinct = std::set<std::string_view>(texts.begin(), texts.end()).size();
      const bool repeats =
          distinct < texts.size() && (distinct <= 20 || 2 * distinct <= texts.size());
      if (distinct > 1 && repeats && 2 * texts.size() > sample_.rows.size()) profile_.key = i;
    }
  }

  Sample& sample_;
  const SampleOptions& options_;
  ValueParser values_{{}};
  /// What the options say, by column.
  std::map<std::size_t, Type> types_;
  std::optional<std::size_t> timeColumn_;
  Profile profile_;
};

bool needsNumbers(const Sample& sample, const Profile& profile) {
  std::set<std::string_view> names;
  const auto repeats = [&](const Sample::Column& column) {
    return !column.name.empty() && !names.insert(column.name).second;
  };
  const auto lacksName = [&](const Attribute& attribute) {
    return std::ranges::any_of(attribute.columns,
                               [&](std::size_t i) { return sample.columns[i].name.empty(); });
  };
  return !sample.hasHeader || std::ranges::any_of(sample.columns, repeats) ||
         std::ranges::any_of(profile.attributes, lacksName);
}

}  // namespace

Profile profileOf(Sample& sample, const SampleOptions& options) {
  Profiler profiler(sample, options);
  Profile profile = options.forTable ? profiler.profileOfTable() : profiler.profile();
  profile.numbered = needsNumbers(sample, profile);
  std::ranges::sort(sample.badLines);
  return profile;
}

}  // namespace weir::guess
