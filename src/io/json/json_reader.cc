#include "weir/io/detail/json.h"

#include "io/json/json_parser.h"

namespace weir {

detail::RecordRules detail::jsonRules(const Schema& schema, const JsonReadOptions& options) {
  RecordRules rules = RecordRules::of(
      schema, options, [schema, options] { return jsonRecordParser(schema, options); });
  rules.jsonRows = options.rows;
  return rules;
}

void checkJsonOptions(const Schema& schema, const JsonReadOptions& options) {
  detail::jsonRules(schema, options);
}

std::unique_ptr<ChunkReader> readJsonLines(std::unique_ptr<ByteSource> source, const Schema& schema,
                                           const JsonReadOptions& options) {
  return detail::readRecords(std::move(source), detail::jsonRules(schema, options));
}

}  // namespace weir
