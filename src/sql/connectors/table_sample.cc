#include "sql/connectors/table_sample.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "io/transport/bytes_in_memory.h"
#include "io/transport/decompress.h"
#include "io/transport/paths.h"
#include "io/transport/peeked_file.h"
#include "sql/connectors/filesystem.h"
#include "sql/connectors/reader_options.h"
#include "weir/io/detail/files.h"

namespace weir::sql {
namespace {

/// The whole lines at the start of the source. With `isCut` its end is not that of the input.
std::string startOfText(ByteSource& source, bool isCut) {
  constexpr std::size_t step = std::size_t{256} << 10;
  std::string text;
  text.reserve(guess::Sample::bytesMax);
  std::size_t size = 0;
  try {
    for (std::size_t count = 1; count > 0 && size < guess::Sample::bytesMax; size += count) {
      text.resize(std::min(size + step, guess::Sample::bytesMax));
      count = source.read(std::span(text).subspan(size));
    }
  } catch (const DataError&) {
    // Damage is for the reader to report, after the rows before it.
    if (size == 0) throw;
    isCut = true;
  }
  text.resize(size);
  const std::size_t end = text.rfind('\n');
  if ((!isCut && size < guess::Sample::bytesMax) || end == std::string::npos) return text;
  // In UTF-16 the line end has a second byte.
  const bool isWide = end % 2 == 0 && text.find('\0') != std::string::npos;
  text.resize(end + 1);
  if (isWide) text += '\0';
  return text;
}

}  // namespace

guess::Sample sampleOf(StoredTable& table, const guess::SampleOptions& options) {
  const std::string path = localPathOf(table);
  std::error_code ignored;
  const std::vector<std::string> paths =
      std::filesystem::is_directory(path, ignored) ? filesBelow(path) : findFiles(path);
  if (paths.empty()) throw IoError("the folder " + path + " has no file to find columns in");
  std::string text, name;
  if (paths.size() == 1 && (paths[0] == "-" || detail::isStream(paths[0]))) {
    detail::PeekedFile pipe =
        detail::peekFile(paths[0], guess::Sample::bytesMax, std::chrono::milliseconds(500));
    name = pipe.source->name();
    table.openedInput = std::move(pipe.source);
    text =
        startOfText(*detail::decompress(std::make_unique<detail::BytesInMemory>(pipe.start, name)),
                    !pipe.isWhole);
  }
  // A file of one line may be a header alone, which shows no types.
  for (std::size_t i = 0; !table.openedInput && i < paths.size(); ++i) {
    std::string own = startOfText(*openFile(paths[i]), false);
    const bool hasRows = own.find('\n') < own.find_last_not_of(" \t\r\n") && !own.empty();
    if (hasRows || name.empty() || own.size() > text.size())
      std::tie(text, name) = std::pair(std::move(own), paths[i]);
    if (hasRows) break;
  }
  return guess::readSample(std::make_unique<detail::BytesInMemory>(text, name), options);
}

guess::SampleOptions sampleOptionsOf(const StoredTable& table) {
  const TableOptions all(table), csv = all.within("csv.");
  if (all.text("connector", "filesystem") != "filesystem")
    throw all.refusal("connector", "has no file in which to find columns", "declare them");
  const std::string format = all.text("format");
  if (!format.empty() && format != "csv" && format != "json" && format != "log")
    throw all.refusal("format", "does not show its columns", "declare them");
  const TableOptions own = all.within(format + '.');
  const ReaderOptions common(own);
  guess::SampleOptions options{.header = csv.flag("header"),
                               .pattern = logPatternNamed(all.text("log.pattern")),
                               .encoding = common.encoding,
                               .decimalMark = common.decimalMark,
                               .time = common.time,
                               .forTable = true,
                               .isCsv = format == "csv" || !csv.all().empty(),
                               .separator = csv.character("field-delimiter"),
                               .missing = csv.list("missing")};
  if (all.find("time-zone") == nullptr && own.find("time-zone") == nullptr)
    options.time.zone.clear();
  if (const Option* rows = all.find("json.rows")) options.rows = rows->value;
  if (const Option* literal = csv.find("null-literal")) options.missing.push_back(literal->value);
  return options;
}

}  // namespace weir::sql
