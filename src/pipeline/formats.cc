#include "weir/pipeline/formats.h"

#include <utility>

#include "weir/io/json_writer.h"

namespace weir {

ReadFormat detail::csvFormat(Schema schema, CsvReadOptions options) {
  checkCsvOptions(schema, options);
  return [schema = std::move(schema), options = std::move(options)](auto source) {
    return readCsv(std::move(source), schema, options);
  };
}

ReadFormat detail::jsonFormat(Schema schema, JsonReadOptions options) {
  checkJsonOptions(schema, options);
  return [schema = std::move(schema), options = std::move(options)](auto source) {
    return readJsonLines(std::move(source), schema, options);
  };
}

OutputFile csv(std::string path, CsvWriteOptions options) {
  return {std::move(path), [options = std::move(options)](const Schema& schema) {
            return writeCsv(schema, options);
          }};
}

OutputFile jsonLines(std::string path) {
  return {std::move(path), [](const Schema& schema) { return writeJsonLines(schema); }};
}

}  // namespace weir
