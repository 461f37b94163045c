#include "io/spl/header_lines.h"

#include <algorithm>
#include <utility>

#include "io/spl/record_decoder.h"
#include "io/spl/record_layout.h"

namespace weir::detail {
namespace {

std::string_view lastLineOf(std::string_view lines) {
  lines = lines.substr(0, lines.find_last_not_of("\r\n") + 1);
  return lines.substr(lines.find_last_of("\r\n") + 1);
}

struct HeaderLines {
  FileStart operator()(std::string_view start, const std::string& usualHeader) {
    if (!usualHeader.empty() && start.starts_with(usualHeader))
      return FileStart::under(usualHeader, start);
    if (usualHeader.starts_with(start)) return {};
    const std::vector<std::size_t> ends = lineEndsIn(start, count);
    const bool isWhole = ends.size() == count;
    const std::string_view header = isWhole ? start.substr(0, ends.back()) : "";
    if (startsWithRow(start)) {
      if (!namesReadAsRow) return {std::nullopt, true};
      // A title may differ from file to file, but the names below it stay.
      if (!usualHeader.empty() && lastLineOf(header) != lastLineOf(usualHeader))
        return {std::nullopt, isWhole};
    }
    return isWhole ? FileStart::under(std::string(header), start) : FileStart();
  }

  bool startsWithRow(std::string_view start) try {
    decoder.start({});
    decoder.append(start);
    const bool isRow = decoder.peek(scratch).kind == RecordDecoder::Record::Kind::Tuple;
    return decoder.takeComments() == 0 && isRow;
  } catch (const DataError&) {
    return false;
  }

  std::size_t count;
  bool namesReadAsRow;
  /// It passes over no header.
  RecordDecoder decoder;
  void* scratch;
};

}  // namespace

ExamineStart examinerOfHeaderLines(const Schema& tuple, SplReadOptions options,
                                   const void* defaults, void* scratch) {
  const std::size_t count = std::exchange(options.headerLines, 0);
  if (count == 0 || options.records.format != SplFormat::Csv) return nullptr;
  const bool isAllText = std::ranges::all_of(
      recordLayout(tuple, options.records).fields, [](const Schema::Field& field) {
        const Schema& type = field.schema;
        return (type.kind == Schema::Kind::Optional ? *type.element : type).kind ==
               Schema::Kind::String;
      });
  return HeaderLines{count, isAllText, RecordDecoder(tuple, options, defaults), scratch};
}

}  // namespace weir::detail
