#include "io/resume/samples.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "weir/io/detail/files.h"
#include "weir/pipeline/formats.h"

namespace weir::test {
namespace {

std::string lineOf(Format format, const Sample::Record& record, bool wrongShape) {
  const Row& row = record.row;
  const std::string id = std::to_string(row.id), copies = std::to_string(row.copies);
  if (record.bad && wrongShape) return format == Format::Csv ? id + ",2" : "{" + id;
  const std::string second = record.bad ? "\"soon\"" : std::to_string(row.second);
  if (format == Format::Csv) return id + "," + second + "," + copies + ",\"" + row.text + "\"";
  return R"({"id":)" + id + R"(,"second":)" + second + R"(,"copies":)" + copies + R"(,"text":")" +
         row.text + "\"}";
}

}  // namespace

Sample::Sample(Format format, unsigned seed, std::size_t count, std::int64_t firstId) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<std::int64_t>(random() % limit); };
  std::uint64_t line = 1;
  const auto endLine = [&] {
    text += below(2) == 0 ? "\n" : "\r\n";
    ++line;
  };
  if (format == Format::Csv) text = "id,second,copies,text";
  for (std::int64_t i = 0, second = below(20); i < static_cast<std::int64_t>(count); ++i) {
    if (!text.empty()) endLine();
    if (below(10) == 0) endLine();
    second += below(3);
    Record record{{firstId + i, second + below(4), below(4), std::string(below(30), 'x')}, line};
    record.bad = i > 0 && below(8) == 0;
    if (below(6) == 0) record.row.text += "é";
    if (format == Format::Csv && below(8) == 0) record.row.text += ",\r\nmore";
    const std::string written = lineOf(format, record, below(2) == 0);
    text += written;
    line += std::ranges::count(written, '\n');
    records.push_back(std::move(record));
  }
  if (seed % 2 == 0) endLine();
}

std::vector<Seen> Sample::tuples() const {
  std::vector<Seen> all;
  for (const auto& [row, line, bad] : records) {
    if (!bad) all.push_back({row.id, row.second, -1, row.text});
  }
  return all;
}

std::vector<std::string> Sample::badRows(const std::string& file) const {
  std::vector<std::string> all;
  for (const Record& record : records) {
    if (record.bad) all.push_back(file + ":" + std::to_string(record.line));
  }
  return all;
}

std::string encode(const std::string& text, const Encoding& encoding) {
  if (encoding == Encoding::Detect) return text;
  if (encoding == Encoding::Utf8) return "\xEF\xBB\xBF" + text;
  const bool little = encoding == Encoding::Utf16LittleEndian;
  const bool big = encoding == Encoding::Utf16BigEndian;
  std::string bytes = little ? "\xFF\xFE" : big ? "\xFE\xFF" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (big) bytes += '\0';
    bytes += text[i] == '\xC3' ? static_cast<char>(text[++i] + 0x40) : text[i];
    if (little) bytes += '\0';
  }
  return bytes;
}

std::string store(const TempDir& dir, const std::string& name, const std::string& bytes) {
  const std::unique_ptr<ByteSink> file = createFile(dir.write(name, ""));
  file->write(bytes);
  file->close();
  return dir.path(name);
}

Leg readFiles(const std::string& pattern, Format format, std::vector<Step> steps, BadRows badRows) {
  const FilesOf<Row> files = format == Format::Csv ? csv<Row>(pattern, {.badRows = badRows})
                                                   : jsonLines<Row>(pattern, {.badRows = badRows});
  return {[files] { return fileInput(files.pattern, files.format); }, std::move(steps)};
}

std::string plainRows(std::int64_t begin, std::int64_t end) {
  std::string text = begin == 0 ? "id,second,copies,text\n" : "";
  for (std::int64_t id = begin; id < end; ++id) {
    text += std::to_string(id) + "," + std::to_string(id) + ",1,plain\n";
  }
  return text;
}

std::vector<std::int64_t> idsUpTo(std::int64_t end) {
  std::vector<std::int64_t> ids(static_cast<std::size_t>(end));
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

}  // namespace weir::test
