// Writes a first job for a data file.

#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <set>

#include "cli/commands.h"
#include "compiler/syntax/lexer.h"
#include "io/guess/profile.h"
#include "io/text/ascii.h"
#include "io/text/names.h"
#include "spl/main/console.h"

namespace weir::cli {
namespace {

using namespace std::chrono_literals;
using guess::Profile;
using guess::Sample;
using guess::Type;
using Attribute = Profile::Attribute;

constexpr std::array typeNames{"rstring", "boolean", "int64", "float64", "timestamp"};

std::string literal(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '\t') {
      quoted += "\\t";
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
      quoted += {'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]};
    } else {
      quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
  }
  return quoted + '"';
}

std::string capitalized(std::string word) {
  if (!word.empty() && isLetter(word[0])) word[0] = static_cast<char>(toLower(word[0]) - 'a' + 'A');
  return word;
}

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

/// "Bid Price" gives bidPrice, and "#RIC" ric. A name that SPL allows stays as it is.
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

/// Hands out names that are no keywords, and differ from each other.
class Names {
 public:
  std::string claim(const std::string& wish) {
    std::string name = compiler::syntax::isKeyword(wish) ? wish + "_" : wish;
    for (int number = 2; !taken_.insert(name).second; ++number)
      name = wish + std::to_string(number);
    return name;
  }

 private:
  // Beside the job's own, words that its parameters take.
  std::set<std::string> taken_{"Row",      "Rows",       "Summary", "Out",      "Main", "Sys",
                               "dayFirst", "monthFirst", "skip",    "optional", "comma"};
};

/// The least of some round durations that is at least `least`, in seconds.
std::string roundUp(Duration least, std::initializer_list<std::chrono::seconds> choices) {
  const auto found =
      std::ranges::find_if(choices, [&](Duration choice) { return choice >= least; });
  const std::chrono::seconds chosen =
      found != choices.end() ? *found : std::chrono::ceil<std::chrono::days>(least - 1s);
  return std::to_string(chosen.count()) + ".0";
}

class Starter {
 public:
  Starter(std::string path, const Sample& sample, const Profile& profile,
          const guess::SampleOptions& options)
      : path_(std::move(path)), sample_(sample), profile_(profile), options_(options) {
    for (const Sample::Column& column : sample.columns) headings_.push_back(column.name);
    Names names;
    for (const Attribute& attribute : profile.attributes) {
      for (const std::size_t column : attribute.columns) {
        if (headings_[column].empty()) headings_[column] = std::to_string(column + 1);
      }
      const bool joined = attribute.columns.size() > 1;
      names_.push_back(
          names.claim(joined ? "time" : identifierFor(headings_[attribute.columns[0]])));
    }
  }

  std::string write() {
    line("// A first job for " + excerpt(fs::path(path_).filename().string()) +
         ". Save it as job.spl, and then:");
    line("//");
    line("//   weir run job.spl                           prints the result");
    line("//   weir run job.spl in=FILE out=result.csv    reads and writes other files");
    line("");
    writeType();
    line("");
    line("composite Main {");
    line("  graph");
    writeSource();
    line("");
    writeWindow();
    line("");
    line("    () as Out = CsvSink(Summary) {");
    line(R"(      param file : getSubmissionTimeValue("out", "-");)");
    line("    }");
    line("}");
    return text_;
  }

 private:
  void line(const std::string& text) { text_ += text + '\n'; }

  std::string typeOf(const Attribute& attribute) const {
    const std::optional<Type> elements = sample_.columns[attribute.columns[0]].elements;
    std::string type = typeNames[static_cast<std::size_t>(elements.value_or(attribute.type))];
    if (elements) type = "list<" + type + ">";
    return attribute.optional ? "optional<" + type + ">" : type;
  }

  void writeType() {
    line(std::string("// The types fit ") + (sample_.whole ? "all " : "the first ") +
         std::to_string(sample_.rows.size()) +
         " rows. Delete what you do not need, and it is not read.");
    if (std::ranges::any_of(profile_.attributes, &Attribute::optional)) {
      line(
          "// Where x is optional, x?? says whether it is there, and x ?: 0.0 stands in for it if "
          "not.");
    }
    line("type Row =");
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const Attribute& attribute = profile_.attributes[i];
      const std::string remark = attribute.obstacle.empty() ? "" : "  // " + attribute.obstacle;
      line("  " + typeOf(attribute) + " " + names_[i] + (i + 1 < names_.size() ? "," : ";") +
           remark);
    }
  }

  /// The entries for the attributes that would not find their columns by name.
  std::vector<std::string> mappings() const {
    std::vector<std::string> entries;
    const bool anyJoined = std::ranges::any_of(profile_.attributes, [](const Attribute& attribute) {
      return attribute.columns.size() > 1;
    });
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const std::vector<std::size_t>& columns = profile_.attributes[i].columns;
      const NameMatch match = matchName(names_[i], headings_);
      const bool nested = sample_.format == Sample::Format::Json &&
                          headings_[columns[0]].find('.') != std::string::npos;
      // By place alone, the deletion of an attribute would shift those after it.
      const bool found = !profile_.numbered && match.index == columns[0] && !match.rival;
      if (found && !nested && columns.size() == 1) continue;
      std::string sources;
      for (const std::size_t column : columns) {
        sources += (sources.empty() ? "" : ", ") +
                   literal(profile_.numbered ? std::to_string(column + 1) : headings_[column]);
      }
      entries.push_back(literal(names_[i]) + " : " + (anyJoined ? "[" + sources + "]" : sources));
    }
    return entries;
  }

  /// Unless `value` is empty.
  void parameter(const std::string& name, const std::string& value) {
    if (!value.empty()) line("        " + name + " : " + value + ";");
  }
  void textParameter(const std::string& name, const std::string& text) {
    if (!text.empty()) parameter(name, literal(text));
  }

  void writeFormat() {
    parameter("format", sample_.logFormat);
    textParameter("pattern", options_.pattern);
    textParameter("rows", sample_.rowsPath);
    if (!sample_.codePage.empty()) line("        // The file is not UTF-8, and this is a guess.");
    textParameter("encoding", sample_.codePage.empty() ? options_.encoding.name : sample_.codePage);
    if (const std::optional<char> escape = sample_.dialect.escape)
      textParameter("escape", {*escape});
    std::string words;
    for (const std::string& word : profile_.missing)
      words += (words.empty() ? "" : ", ") + literal(word);
    parameter("missing", words);
  }

  void writeReadings() {
    constexpr std::array orders{"", "dayFirst", "monthFirst", "yearFirst"};
    constexpr std::array units{"", "seconds", "milliseconds", "microseconds", "nanoseconds"};
    constexpr std::array marks{"", "point", "comma"};
    const TimeOptions& time = profile_.timeOptions;
    textParameter("timeFormat", time.format);
    textParameter("timeZone", time.zone);
    if (time.year) parameter("year", std::to_string(*time.year));
    parameter("dateOrder", orders[static_cast<std::size_t>(time.dateOrder)]);
    parameter("epochUnit", units[static_cast<std::size_t>(time.epochUnit)]);
    parameter("decimalMark", marks[static_cast<std::size_t>(profile_.decimalMark)]);
  }

  void writeSource() {
    if (profile_.time) {
      line(
          "    // A row may be lag seconds older than one before it. One that is older still is "
          "late.");
      line("    @eventTime(eventTimeAttribute = " + names_[*profile_.time] + ", lag = " +
           roundUp(profile_.disorder, {1s, 2s, 5s, 10s, 30s, 1min, 5min, 15min, 1h, 3h, 6h, 12h}) +
           ")");
    }
    constexpr std::array sources{"CsvSource", "JsonSource", "LogSource"};
    line(std::string("    stream<Row> Rows = ") +
         sources[static_cast<std::size_t>(sample_.format)] + "() {");
    line("      param");
    line("        file : getSubmissionTimeValue(\"in\", " + literal(path_) + ");");
    writeFormat();
    if (profile_.numbered) {
      line("        header : false;");
      line("        separator : " + literal({&sample_.dialect.separator, 1}) + ";");
      if (sample_.linesAbove > 0)
        line("        skipLines : " + std::to_string(sample_.linesAbove) + ";");
    }
    const std::vector<std::string> entries = mappings();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      line((i == 0 ? "        columns : {" : "                   ") + entries[i] +
           (i + 1 < entries.size() ? "," : "};"));
    }
    writeReadings();
    if (!sample_.badLines.empty()) {
      line("        // Line " + std::to_string(sample_.badLines.front()) +
           " does not fit. Without this, the job would stop there.");
      line("        badRows : skip;");
    }
    line("    }");
  }

  /// Numbers that name nothing. Fractions are the likelier measurements. Only `Window` passes over
  /// missing values.
  std::vector<std::size_t> measures() const {
    constexpr std::size_t measuresMax = 3;
    std::vector<std::size_t> found;
    for (const Type type : {Type::Float, Type::Integer}) {
      for (std::size_t i = 0; i < names_.size() && found.size() < measuresMax; ++i) {
        const std::string name = foldName(names_[i]);
        const bool isLabel = name == "id" || names_[i].ends_with("Id") ||
                             names_[i].ends_with("ID") || names_[i].ends_with("_id") ||
                             name == "status" || name == "pid" || name == "year" ||
                             name == "month" || name == "day";
        const Attribute& attribute = profile_.attributes[i];
        const bool tells = attribute.varies && (!attribute.optional || profile_.time) && !isLabel;
        if (attribute.type == type && tells) found.push_back(i);
      }
    }
    return found;
  }

  void writeWindow() {
    Names names;
    std::vector<std::string> attributes, assignments;
    const auto add = [&](const std::string& type, const std::string& wish,
                         const std::string& value) {
      const std::string name = names.claim(wish);
      attributes.push_back(type + " " + name);
      if (value != name) assignments.push_back(name + " = " + value);
    };
    const std::string key = profile_.key ? names_[*profile_.key] : "";
    if (profile_.time) add("timestamp", key == "start" ? "windowStart" : "start", "windowStart()");
    if (profile_.key) add("rstring", key, key);
    add("int32", "rows", "Count()");
    for (const std::size_t i : measures()) {
      const bool whole = profile_.attributes[i].type == Type::Integer;
      const bool snake = names_[i].find('_') != std::string::npos;
      const std::string type = profile_.attributes[i].optional ? "optional<float64>" : "float64";
      add(type, snake ? "mean_" + names_[i] : "mean" + capitalized(names_[i]),
          std::string("Average(") + (whole ? '(' + type + ')' : "") + names_[i] + ")");
    }

    const std::string each = profile_.key ? " and each " + key : "";
    line(profile_.time ? "    // One result for each window of size seconds" + each + "."
                       : "    // No column holds times, so there is one result for the whole file" +
                             each + ".");
    line(
        "    // Min, Max, Sum, First, Last, CountDistinct and others work like Count and Average.");
    const std::string op = profile_.time ? "Window" : "Aggregate";
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      line((i == 0 ? "    stream<" : "           ") + attributes[i] +
           (i + 1 < attributes.size() ? "," : "> Summary = " + op + "(Rows) {"));
    }
    if (!profile_.time) line("      window Rows : tumbling, count(1000000000);");
    line("      param");
    if (profile_.key)
      line((profile_.time ? "        partitionBy : " : "        groupBy : ") + key + ";");
    const Duration least = profile_.wholeDays ? 24h : 0h;
    line(profile_.time ? "        size : " +
                             roundUp(std::max(profile_.span / 100, least), {1s, 1min, 1h}) + ";"
                       : "        flushOnFinal : true;");
    line("      output Summary :");
    for (std::size_t i = 0; i < assignments.size(); ++i) {
      line("        " + assignments[i] + (i + 1 < assignments.size() ? "," : ";"));
    }
    line("    }");
  }

  std::string path_;
  const Sample& sample_;
  const Profile& profile_;
  const guess::SampleOptions& options_;
  std::vector<std::string> headings_, names_;
  std::string text_;
};

}  // namespace

std::map<std::string, Type> columnTypesOf(const std::vector<std::string>& arguments) {
  std::map<std::string, Type> types;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.rfind('=');
    const auto* name = std::ranges::find(typeNames, argument.substr(equals + 1));
    if (equals == std::string::npos || name == typeNames.end()) {
      throw UsageError(
          "--type is " + excerpt(argument) +
          ", but takes COLUMN=TYPE with rstring, boolean, int64, float64 or timestamp");
    }
    types[argument.substr(0, equals)] = static_cast<Type>(name - typeNames.begin());
  }
  return types;
}

int newJob(const std::string& data, const guess::SampleOptions& options) {
  Sample sample = readSample(data, options);
  const Profile profile = profileOf(sample, options);
  if (profile.attributes.empty()) throw DataError(data + " has no column that a job could read");
  for (const std::string& warning : sample.warnings) spl::say("warning: " + warning);
  if (!sample.badLines.empty()) {
    spl::say("warning: the job skips rows that do not fit the others: " +
             std::to_string(sample.badLines.size()) + " so far, the first on line " +
             std::to_string(sample.badLines.front()));
  }
  const std::string path = data == "-" ? data : fs::absolute(data).lexically_normal().string();
  writeFile("-", Starter(path, sample, profile, options).write());
  return 0;
}

}  // namespace weir::cli
