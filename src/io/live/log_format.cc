#include "io/live/log_format.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "io/live/bytes_in_memory.h"

namespace weir::detail {
namespace {

/// Where each of the first whole lines ends, after its line end.
std::vector<std::size_t> lineEndsIn(std::string_view text) {
  constexpr std::size_t linesMax = 128;
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; ends.size() < linesMax; ends.push_back(end)) {
    end = text.find_first_of("\r\n", end);
    if (end == std::string_view::npos) break;
    end += text.substr(end).starts_with("\r\n") ? 2 : 1;
  }
  return ends;
}

/// Whether a file of these lines alone has a record. Nothing if it has no header that fits.
std::optional<bool> hasRecord(std::string_view lines, const Records& records) try {
  lines = lines.substr(0, lines.find_last_not_of("\r\n") + 1);
  return records.readStream(std::make_unique<BytesInMemory>(lines))->await();
} catch (const DataError&) {
  return std::nullopt;
}

FileStart examineLines(std::string_view start, const std::string& usualHeader,
                       const Records& records) {
  const bool isUsual = !usualHeader.empty() && start.starts_with(usualHeader);
  if (isUsual || !records.codec->hasHeader()) {
    const std::size_t record = start.find_first_not_of("\r\n", usualHeader.size());
    return {usualHeader, start.find_first_of("\r\n", record) != std::string_view::npos};
  }
  const std::vector<std::size_t> ends = lineEndsIn(start);
  FileStart found;
  for (const std::size_t end : ends) {
    if (start.find_first_not_of(" \t\r\n") >= end) continue;
    const std::optional<bool> has = hasRecord(start.substr(0, end), records);
    if (has == true) return {found.header.value_or(""), true};
    found.header = has ? std::optional<std::string>(start.substr(0, end)) : std::nullopt;
  }
  // Lines of titles are no sign that the header will not come.
  found.hasRecord = !found.header && ends.size() >= lineEndsIn(usualHeader).size();
  return found;
}

}  // namespace

FileKind fileKindOf(const Records& records) {
  return records.codec->hasLines() ? FileKind::Lines : FileKind::Binary;
}

ExamineStart startExaminerOf(const Records& records) {
  if (!records.codec->hasLines()) return nullptr;
  return [&records](std::string_view start, const std::string& usualHeader) {
    return examineLines(start, usualHeader, records);
  };
}

}  // namespace weir::detail
