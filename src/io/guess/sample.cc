#include "io/guess/sample.h"

#include <algorithm>

#include "io/csv/header.h"
#include "io/guess/csv_sample.h"
#include "io/guess/json_sample.h"
#include "io/guess/shapes.h"
#include "io/log/line_pattern.h"
#include "io/records/record_cutter.h"
#include "io/text/ascii.h"
#include "io/text/utf8.h"
#include "weir/io/detail/files.h"
#include "weir/io/log_reader.h"

namespace weir::guess {
namespace {

DataError noTable(const std::string& file, const std::string& why) {
  return DataError(file + " is no table: " + why);
}

void refuseOtherFormats(const std::string& file, std::string_view text) {
  consumeWhile(text, isSpace);
  if (text.substr(0, text.find('\n')).find('\0') != std::string_view::npos)
    throw DataError(file + " is not text: it starts with binary data");
  if (std::string_view rest = text; consume(rest, "[")) {
    consumeWhile(rest, isSpace);
    if (rest.starts_with('['))
      throw noTable(file,
                    "its rows are arrays with no keys, so convert it with jq -r '.[] | @csv'");
  }
  if (consume(text, "<") && !text.empty() &&
      (text[0] == '?' || text[0] == '!' || text.starts_with("html")))
    throw noTable(file, "it is XML or a web page, so convert it to CSV or JSON");
}

/// An object may follow a line or two of something else, as in Elasticsearch's bulk files.
bool isJson(std::string_view text) {
  if (detail::JsonSplitter::isNeeded(text, false) == true) return true;
  detail::RecordCursor lines(text, 1, std::nullopt);
  for (int i = 0; i < 3 && lines.advance(); ++i) {
    std::string_view line = trimBlanks(lines.record());
    if (consume(line, "{") && trimBlanks(line).starts_with('"')) return true;
  }
  return false;
}

/// As docker compose and kubectl put a name before each line.
bool isJsonBehindPrefix(std::string_view text) {
  detail::RecordCursor lines(text, 1, std::nullopt);
  if (!lines.advance()) return false;
  const std::string_view line = trimBlanks(lines.record());
  const std::size_t brace = line.find(" {\"");
  return brace != std::string_view::npos && line.ends_with('}') &&
         line.substr(0, brace).find_first_of("{\"") == std::string_view::npos;
}

/// Without `insists` it gives up, and has no rows, as soon as most lines are seen not to match.
Sample sampleLog(std::string_view text, const std::string& pattern, bool insists) {
  constexpr std::size_t linesEnough = 20;
  detail::LinePattern matcher(pattern);
  Sample sample{.format = Sample::Format::Log};
  for (const std::string& name : matcher.names()) sample.columns.push_back({name});
  for (detail::RecordCursor lines(text, 1, std::nullopt); lines.advance();) {
    if (matcher.match(lines.record())) {
      sample.badLines.push_back(lines.line());
      if (!insists && sample.badLines.size() > sample.rows.size() + linesEnough) break;
      continue;
    }
    Sample::Row& row = sample.rows.emplace_back(Sample::Row{lines.line()});
    for (std::size_t i = 0; i < sample.columns.size(); ++i) row.cells.emplace_back(matcher.text(i));
  }
  if (!insists && sample.badLines.size() >= sample.rows.size()) sample.rows.clear();
  return sample;
}

/// Words with blanks between, where a table has separators.
bool isProse(const Sample& sample) {
  const auto isSentence = [](const Sample::Row& row) {
    std::size_t blanks = 0;
    for (const std::optional<std::string>& cell : row.cells) {
      const std::string text = cell.value_or("");
      const bool isValue = csv_text::isNumberOrTime(text);
      if (isValue && &cell != &row.cells.front()) return false;
      if (!isValue) blanks += std::ranges::count(text, ' ');
    }
    return blanks >= row.cells.size();
  };
  return (sample.columns.size() == 1 || !sample.hasHeader) &&
         2 * std::ranges::count_if(sample.rows, isSentence) > std::ssize(sample.rows);
}

void keepNewShapes(Sample& sample) {
  ValueShapes shapes;
  std::size_t seen = 0;
  std::erase_if(sample.rows, [&](const Sample::Row& row) {
    bool isNew = seen++ < ValueShapes::firstRows;
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      isNew |= row.cells[i] && shapes.isNew(i, *row.cells[i]);
    return !isNew;
  });
}

Sample sampleAnyFormat(csv_text::Cutter& cutter, const SampleOptions& options) {
  if (options.isCsv) return sampleCsv(cutter, options);
  std::string_view text = cutter.look(Sample::bytesMax + 1);
  const bool whole = text.size() <= Sample::bytesMax;
  refuseOtherFormats(cutter.name(), text);
  if (options.pattern.empty() && (options.rows || isJson(text)))
    return sampleJson(text, whole, options.rows);

  if (!whole) text = text.substr(0, text.rfind('\n') + 1);
  for (const auto& [name, pattern] : {std::pair{"", options.pattern},
                                      {"combined", combinedPattern()},
                                      {"syslog", syslogPattern()}}) {
    if (pattern.empty()) continue;
    Sample log = sampleLog(text, pattern, !options.pattern.empty());
    log.logFormat = name;
    log.whole = whole;
    if (!log.rows.empty()) return log;
    if (!options.pattern.empty())
      throw DataError("no line of " + cutter.name() + " matches the pattern");
  }

  if (!options.header && isJsonBehindPrefix(text)) {
    throw noTable(cutter.name(),
                  "its lines are JSON behind a prefix, so take that off with sed 's/^[^{]*//'");
  }
  Sample table = sampleCsv(cutter, options);
  const std::string advice =
      "to take its lines apart, give --pattern a regular expression with "
      R"(named groups, such as '^(?<time>\S+ \S+) (?<message>.*)')";
  const bool isNamedCsv = options.forTable && cutter.name().find(".csv") != std::string::npos;
  if (!options.header && !isNamedCsv && isProse(table))
    throw noTable(
        cutter.name(),
        "its lines are mostly words; if it is one even so, say --header yes or no, or " + advice);
  if (!isNamedCsv && table.rows.empty() && table.badLines.empty() && !table.columns.empty()) {
    throw DataError(cutter.name() + " has no data below line " + std::to_string(table.linesAbove) +
                    ", which is taken for its header; if it is a log, then " + advice);
  }
  if (table.badLines.size() > table.rows.size()) {
    throw noTable(cutter.name(), "from line " + std::to_string(table.badLines.front()) +
                                     " on, most lines have not the first row's " +
                                     std::to_string(table.columns.size()) +
                                     " fields; split the file there, or " + advice);
  }
  return table;
}

}  // namespace

std::size_t Sample::dropRows(const std::function<bool(const Row&)>& isBad) {
  return std::erase_if(rows, [&](const Row& row) {
    if (!isBad(row)) return false;
    badLines.push_back(row.line);
    return true;
  });
}

Sample readSample(const std::string& path, const SampleOptions& options) {
  return readSample(openFile(findFiles(path).front()), options);
}

Sample readSample(std::unique_ptr<ByteSource> source, const SampleOptions& options) {
  constexpr std::size_t chunkBytes = std::size_t{256} << 10;
  checkEncoding(options.encoding);
  TextInput input(std::move(source), options.encoding);
  csv_text::Cutter cutter(input, defaultRecordBytesMax, chunkBytes);
  Sample sample = sampleAnyFormat(cutter, options);
  sample.file = cutter.name();
  if (options.forTable && sample.format != Sample::Format::Csv) keepNewShapes(sample);
  if (sample.format != Sample::Format::Log) {
    input.throwIfFailed();
    input.passWarningTo(sample.warnings);
    if (!sample.warnings.empty()) sample.codePage = input.findings().detected;
  }
  if (sample.format != Sample::Format::Log && input.findings().detected == "UTF-8") {
    sample.dropRows([](const Sample::Row& row) {
      return std::ranges::any_of(
          row.cells, [](const auto& cell) { return cell && utf8PrefixSize(*cell) < cell->size(); });
    });
  }
  if (options.forTable && sample.columns.empty())
    throw DataError(sample.file + " has no data to find columns in");
  if (!options.forTable && (sample.columns.empty() || sample.rows.empty()))
    throw DataError(sample.file + " has no data to make a job for");
  return sample;
}

}  // namespace weir::guess
