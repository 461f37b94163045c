#include "io/identity/file_start.h"

#include <utility>

#include "io/transport/bytes_in_memory.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

/// Whether a file of these lines alone has a record. Nothing if it has no header that fits.
std::optional<bool> hasRecord(std::string_view lines, const FindsRecord& findsRecord) try {
  lines = lines.substr(0, lines.find_last_not_of("\r\n") + 1);
  return findsRecord(std::make_unique<BytesInMemory>(lines));
} catch (const DataError&) {
  return std::nullopt;
}

}  // namespace

FileStart FileStart::under(std::string header, std::string_view start) {
  const std::size_t record = start.find_first_not_of("\r\n", header.size());
  return {std::move(header), start.find_first_of("\r\n", record) != std::string_view::npos};
}

ExamineStart examinerOfNames(FindsRecord findsRecord) {
  return [findsRecord = std::move(findsRecord)](std::string_view start,
                                                const std::string& usualHeader) -> FileStart {
    if (!usualHeader.empty() && start.starts_with(usualHeader))
      return FileStart::under(usualHeader, start);
    constexpr std::size_t linesMax = 128;
    const std::vector<std::size_t> ends = lineEndsIn(start, linesMax);
    FileStart found;
    for (const std::size_t end : ends) {
      if (start.find_first_not_of(" \t\r\n") >= end) continue;
      const std::optional<bool> has = hasRecord(start.substr(0, end), findsRecord);
      if (has == true) return {found.header.value_or(""), true};
      found.header = has ? std::optional<std::string>(start.substr(0, end)) : std::nullopt;
    }
    // Lines of titles are no sign that the header will not come.
    found.hasRecord = !found.header && ends.size() >= lineEndsIn(usualHeader, linesMax).size();
    return found;
  };
}

std::vector<std::size_t> lineEndsIn(std::string_view text, std::size_t linesMax) {
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; ends.size() < linesMax; ends.push_back(end)) {
    end = text.find_first_of("\r\n", end);
    if (end == std::string_view::npos) break;
    end += text.substr(end).starts_with("\r\n") ? 2 : 1;
  }
  return ends;
}

}  // namespace weir::detail
