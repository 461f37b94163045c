#include "weir/pipeline/formats.h"

#include <utility>

#include "io/log/log_parser.h"
#include "weir/io/detail/csv.h"
#include "weir/io/detail/json.h"

namespace weir {

ReadFormat detail::csvFormat(Schema schema, CsvReadOptions options) {
  checkCsvOptions(schema, options);
  return [schema = std::move(schema), options = std::move(options)](auto source, bool needsHeader) {
    return readCsv(std::move(source), schema, options, needsHeader);
  };
}

ReadFormat detail::jsonFormat(Schema schema, JsonReadOptions options) {
  checkJsonOptions(schema, options);
  return [schema = std::move(schema), options = std::move(options)](auto source, bool) {
    return readJsonLines(std::move(source), schema, options);
  };
}

ReadFormat detail::logFormat(const Schema& schema, const LogReadOptions& options) {
  return [rules = logRules(schema, options)](auto source, bool) {
    return readRecords(std::move(source), rules);
  };
}

OutputFile csv(std::string path, CsvWriteOptions options) {
  std::string name = "CSV";
  if (!options.header) name += ", no header";
  if (options.separator != ',') name += std::string(", separator '") + options.separator + "'";
  if (!options.missing.empty()) name += ", missing '" + options.missing + "'";
  if (options.guardFormulas == true) name += ", formulas guarded";
  return {
      std::move(path),
      [options = std::move(options)](const Schema& schema) { return writeCsv(schema, options); },
      std::move(name)};
}

OutputFile jsonLines(std::string path) { return {std::move(path), writeJsonLines, "JSON Lines"}; }

}  // namespace weir
