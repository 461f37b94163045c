// Writes a first job in SPL.

#include <algorithm>
#include <array>
#include <set>

#include "cli/folders.h"
#include "cli/new_job_draft.h"
#include "compiler/syntax/lexer.h"
#include "io/text/ascii.h"

namespace weir::cli {
namespace {

using guess::Profile;
using guess::Sample;
using guess::Type;
using Attribute = Profile::Attribute;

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

std::string floatOf(std::chrono::seconds span) { return std::to_string(span.count()) + ".0"; }

class SplStarter {
 public:
  explicit SplStarter(const Draft& draft)
      : draft_(draft), sample_(draft.sample), profile_(draft.profile), options_(draft.options) {
    Names names;
    for (const Attribute& attribute : profile_.attributes) {
      const bool joined = attribute.columns.size() > 1;
      names_.push_back(
          names.claim(joined ? "time" : identifierFor(draft.headings[attribute.columns[0]])));
    }
  }

  std::string write() {
    line("// A first job for " + excerpt(fs::path(draft_.path).filename().string()) +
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
    std::string type = splTypeNames[static_cast<std::size_t>(elements.value_or(attribute.type))];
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
      std::string sources;
      for (const std::string& source : draft_.sourcesOf(i, names_[i]))
        sources += (sources.empty() ? "" : ", ") + literal(source);
      if (sources.empty()) continue;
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
      line("    @eventTime(eventTimeAttribute = " + names_[*profile_.time] +
           ", lag = " + floatOf(draft_.lag()) + ")");
    }
    constexpr std::array sources{"CsvSource", "JsonSource", "LogSource"};
    line(std::string("    stream<Row> Rows = ") +
         sources[static_cast<std::size_t>(sample_.format)] + "() {");
    line("      param");
    line("        file : getSubmissionTimeValue(\"in\", " + literal(draft_.path) + ");");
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
    for (const std::size_t i : draft_.measures()) {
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
    line(profile_.time ? "        size : " + floatOf(draft_.windowSize()) + ";"
                       : "        flushOnFinal : true;");
    line("      output Summary :");
    for (std::size_t i = 0; i < assignments.size(); ++i) {
      line("        " + assignments[i] + (i + 1 < assignments.size() ? "," : ";"));
    }
    line("    }");
  }

  const Draft& draft_;
  const Sample& sample_;
  const Profile& profile_;
  const guess::SampleOptions& options_;
  std::vector<std::string> names_;
  std::string text_;
};

}  // namespace

std::string splStarter(const Draft& draft) { return SplStarter(draft).write(); }

}  // namespace weir::cli
