#include "cli/new/sample.h"

#include "cli/new/csv_sample.h"
#include "cli/new/json_sample.h"
#include "io/json/layout.h"
#include "io/text/ascii.h"
#include "io/text/problem.h"
#include "weir/io/detail/files.h"

namespace weir::cli {
namespace {

/// An object may follow a line or two of something else, as in Elasticsearch's bulk files.
bool isJson(csv_text::Cutter& cutter) {
  std::size_t offset = 0;
  for (int lines = 0; lines < 3;) {
    const auto line = cutter.peek(offset, {csv_text::noSeparator, std::nullopt});
    if (!line) break;
    offset = line->end;
    if (line->blank) continue;
    std::string_view text = line->fields.front();
    if (lines == 0 && text.find('\0') != std::string_view::npos)
      throw DataError(cutter.name() + " is not text: it starts with binary data");
    if (const std::string_view why = detail::wrongLayout(text, true);
        lines++ == 0 && !why.empty()) {
      throw errorAt(cutter.name(), 1, std::string(why));
    }
    if (consume(text, "{") && trimBlanks(text).starts_with('"')) return true;
  }
  return false;
}

}  // namespace

Sample readSample(const std::string& path, const SampleOptions& options) {
  constexpr std::size_t chunkBytes = std::size_t{256} << 10;
  TextInput input(openFile(findFiles(path).front()), Encoding::Detect);
  csv_text::Cutter cutter(input, defaultRecordBytesMax, chunkBytes);
  Sample sample = isJson(cutter) ? sampleJson(cutter) : sampleCsv(cutter, options.header);
  if (sample.columns.empty()) throw DataError(cutter.name() + " has no data to make a job for");
  return sample;
}

}  // namespace weir::cli
