// Writes a first job in SQL.

#include <algorithm>
#include <array>
#include <set>

#include "cli/folders.h"
#include "cli/new_job_draft.h"
#include "io/text/ascii.h"
#include "sql/connectors/reader_options.h"

namespace weir::cli {
namespace {

bool isUnprintable(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

/// Every name from a file is quoted, since even a word that is not reserved, such as `interval` or
/// `current_date`, can mean something else.
std::string sqlName(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

/// Only a string with Unicode escapes can hold `${` that is no parameter.
std::string sqlString(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  const bool escapes =
      text.find("${") != std::string_view::npos || std::ranges::any_of(text, isUnprintable);
  std::string quoted = escapes ? "U&'" : "'";
  for (const char c : text) {
    if (escapes && (isUnprintable(c) || c == '$' || c == '\\')) {
      quoted += {'\\', '0', '0', hex[c >> 4], hex[c & 15]};
    } else {
      quoted.append(c == '\'' ? 2 : 1, c);
    }
  }
  return quoted + '\'';
}

std::string sqlInterval(std::chrono::seconds span) {
  constexpr std::array<std::pair<int, const char*>, 4> units{
      {{86400, "DAY"}, {3600, "HOUR"}, {60, "MINUTE"}, {1, "SECOND"}}};
  const auto [seconds, unit] =
      *std::ranges::find_if(units, [&](auto each) { return span.count() % each.first == 0; });
  const std::string count = std::to_string(span.count() / seconds);
  // Without a precision, Flink takes only two digits.
  const std::string precision = count.size() > 2 ? '(' + std::to_string(count.size()) + ')' : "";
  return "INTERVAL '" + count + "' " + unit + precision;
}

/// `wish`, with a number if that is needed to make it new.
std::string claimAmong(std::set<std::string>& taken, const std::string& wish) {
  std::string name = wish;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = wish + '_' + std::to_string(number);
  return name;
}

class SqlStarter {
 public:
  explicit SqlStarter(const Draft& draft)
      : draft_(draft), sample_(draft.sample), profile_(draft.profile) {
    // A window function adds these columns.
    std::set<std::string> taken;
    if (profile_.time) taken = {"window_start", "window_end", "window_time"};
    for (const auto& attribute : profile_.attributes)
      names_.push_back(claimAmong(taken, wishOf(attribute)));
    if (!profile_.time) return;
    time_ = sqlName(names_[*profile_.time]);
    rowTime_ = sample_.badLines.empty() ? time_ : sqlName(claimAmong(taken, "row_time"));
  }

  std::string write() {
    line("-- A first query of " + excerpt(fs::path(draft_.path).filename().string()) +
         ". Save it as job.sql, and then:");
    line("--");
    line("--   weir run job.sql                  prints the result");
    line("--   weir run job.sql -o result.csv    writes it to a file");
    line("");
    writeColumns();
    writeOptions();
    line("");
    writeQuery();
    return text_;
  }

 private:
  /// Of a list with commas.
  struct Item {
    std::string text, remark = {};
  };

  void line(const std::string& text) { text_ += text + '\n'; }

  void list(const std::vector<Item>& items) {
    for (const Item& item : items) {
      line("  " + item.text + (&item == &items.back() ? "" : ",") +
           (item.remark.empty() ? "" : "  -- " + item.remark));
    }
  }

  std::string wishOf(const guess::Profile::Attribute& attribute) const {
    if (attribute.columns.size() > 1) return "datetime";
    std::string name = sample_.columns[attribute.columns[0]].name;
    if (name.empty() || !sample_.hasHeader)
      return "column" + std::to_string(attribute.columns[0] + 1);
    std::ranges::replace_if(name, isUnprintable, ' ');
    if (sample_.format == guess::Sample::Format::Json) std::ranges::replace(name, '.', '_');
    return name;
  }

  std::string typeOf(const guess::Profile::Attribute& attribute) const {
    const std::optional<guess::Type> elements = sample_.columns[attribute.columns[0]].elements;
    std::string type = sqlTypeNames[static_cast<std::size_t>(elements.value_or(attribute.type))];
    if (elements) return "ARRAY<" + type + ">";
    if (attribute.type != guess::Type::Time) return type;
    // A reader stops at a time that has more digits than its column.
    int digits = 3;
    for (const Timestamp time : attribute.trial.times) {
      const std::int64_t ticks = time.time_since_epoch().count();
      digits = std::max(digits, ticks % 1000 != 0 ? 9 : ticks % 1'000'000 != 0 ? 6 : 3);
    }
    // As an instant, it takes times with an offset and without.
    return type + "_LTZ(" + std::to_string(digits) + ')';
  }

  void writeColumns() {
    std::vector<Item> columns;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const auto& attribute = profile_.attributes[i];
      columns.push_back({sqlName(names_[i]) + ' ' + typeOf(attribute), attribute.obstacle});
    }
    if (rowTime_ != time_) {
      columns.push_back({rowTime_ + " AS COALESCE(" + time_ + ", TO_TIMESTAMP_LTZ(0, 3))",
                         "An event time cannot be NULL."});
    }
    if (profile_.time) {
      columns.push_back(
          {"WATERMARK FOR " + rowTime_ + " AS " + time_ + " - " + sqlInterval(draft_.lag()),
           "A row that is further behind is late."});
    }
    line(std::string("-- The types fit ") + (sample_.whole ? "all " : "the first ") +
         std::to_string(sample_.rows.size()) +
         " rows. Only the columns that a query uses are read.");
    line("CREATE TABLE events (");
    list(columns);
  }

  /// Unless `value` is empty.
  void option(const std::string& key, const std::string& value, const std::string& remark = "") {
    if (!value.empty()) options_.push_back({sqlString(key) + " = " + sqlString(value), remark});
  }

  void addCsvOptions() {
    const char separator = sample_.dialect.separator;
    option("csv.field-delimiter", separator == '\t' ? "\\t" : std::string{separator});
    if (const std::optional<char> escape = sample_.dialect.escape)
      option("csv.escape-character", {*escape});
    if (profile_.numbered) option("csv.header", "false");
    const std::uint64_t skipped = profile_.numbered ? sample_.linesAbove : sample_.titleLines;
    if (skipped > 0) option("csv.skip-lines", std::to_string(skipped));
    std::string words;
    for (const std::string& word : profile_.missing) words += (words.empty() ? "" : ";") + word;
    option("csv.missing", words);
  }

  void writeOptions() {
    constexpr std::array formats{"csv", "json", "log"};
    option("connector", "filesystem");
    option("path", draft_.path);
    option("format", formats[static_cast<std::size_t>(sample_.format)]);
    option("detect", "true", "Values are read by Weir's rules, which take more than Flink's.");
    option("log.pattern", sample_.logFormat.empty() ? draft_.options.pattern : sample_.logFormat);
    option("json.rows", sample_.rowsPath);
    option("encoding", sample_.codePage, "The file is not UTF-8, and this is a guess.");
    if (sample_.codePage.empty()) option("encoding", draft_.options.encoding.name);
    if (sample_.format == guess::Sample::Format::Csv) addCsvOptions();
    ColumnMap sources;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (const auto own = draft_.sourcesOf(i, names_[i]); !own.empty())
        sources.emplace(names_[i], own);
    }
    for (const auto& each : sql::optionsFor(profile_.timeOptions, profile_.decimalMark, sources))
      option(each.key, each.value);
    if (!sample_.badLines.empty()) {
      option("bad-rows", "skip",
             "Line " + std::to_string(sample_.badLines.front()) +
                 " does not fit. Without this, the job would stop there.");
    }
    line(") WITH (");
    list(options_);
    line(");");
  }

  void writeQuery() {
    std::vector<Item> results;
    std::set<std::string> taken;
    std::string groups;
    if (profile_.time) {
      results.push_back({"window_start"});
      groups = "window_start, window_end";
    }
    if (profile_.key) {
      const std::string key = sqlName(claimAmong(taken, names_[*profile_.key]));
      results.push_back({key});
      groups += (groups.empty() ? "" : ", ") + key;
    }
    results.push_back({"COUNT(*) AS " + sqlName(claimAmong(taken, "rows"))});
    for (const std::size_t i : draft_.measures()) {
      results.push_back({"AVG(" + sqlName(names_[i]) + ") AS " +
                         sqlName(claimAmong(taken, "mean_" + names_[i]))});
    }

    const std::string each = profile_.key ? " and each " + names_[*profile_.key] : "";
    line(profile_.time
             ? "-- One result for each window" + each + "."
             : "-- No column holds times, so there is one result for the whole file" + each + ".");
    line("-- MIN, MAX, SUM, MEDIAN, COUNT(DISTINCT x) and others work like COUNT and AVG.");
    line("SELECT");
    list(results);
    text_ += profile_.time
                 ? "FROM TUMBLE(TABLE events, DESCRIPTOR(" + sqlName(names_[*profile_.time]) +
                       "), " + sqlInterval(draft_.windowSize()) + ")"
                 : "FROM events";
    if (rowTime_ != time_) text_ += "\nWHERE " + time_ + " IS NOT NULL";
    line(groups.empty() ? ";" : "\nGROUP BY " + groups + ";");
  }

  const Draft& draft_;
  const guess::Sample& sample_;
  const guess::Profile& profile_;
  std::vector<std::string> names_;
  /// Quoted. They differ if there are bad rows, since a reader passes on those that only lack a
  /// time.
  std::string time_, rowTime_;
  std::vector<Item> options_;
  std::string text_;
};

}  // namespace

std::string sqlStarter(const Draft& draft) { return SqlStarter(draft).write(); }

}  // namespace weir::cli
