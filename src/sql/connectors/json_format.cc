#include "sql/connectors/json_format.h"

#include "sql/connectors/kinds.h"
#include "sql/connectors/reader_options.h"
#include "weir/io/detail/json.h"
#include "weir/pipeline/formats.h"

namespace weir::sql {

JsonFormat::JsonFormat(const Payload& payload) {
  const TableOptions& options = payload.options;
  const ReaderOptions common(options);
  common.applyTo(options_);
  options_.rows = options.text("rows");
  const DeclaredJson form{.needsAllKeys = options.isOn("fail-on-missing-field"),
                          .lenient = options.isOn("ignore-parse-errors"),
                          .omitsMissingMembers = options.isOn("encode.ignore-null-fields"),
                          .missingKey = DeclaredJson::MissingKey(
                              options.choice("map-null-key.mode", {"FAIL", "DROP", "LITERAL"})),
                          .missingKeyText = options.text("map-null-key.literal", "null")};
  if (form.needsAllKeys && form.lenient)
    throw options.refusal("fail-on-missing-field", "does not go with ignore-parse-errors");
  if (form.lenient) options_.badRows = BadRows::Skip;
  if (!common.detects) options_.declared = form;
  if (!common.detects && !common.columns.empty()) {
    throw UsageError("the options 'columns.*' need 'detect' = 'true': without it, declare a ROW");
  }
  spelling_.isoTimes = options.choice("timestamp-format.standard", {"SQL", "ISO-8601"}) == 1;
  spelling_.shortDecimals = !options.isOn("encode.decimal-as-plain-number");
  checkJsonOptions({}, optionsOf({}));
}

RecordFormat JsonFormat::records(const Schema& record) const { return asJson(optionsOf(record)); }

ReadFormat JsonFormat::files(const Schema& record) const {
  return detail::jsonFormat(record, optionsOf(record));
}

JsonReadOptions JsonFormat::optionsOf(const Schema& record) const {
  JsonReadOptions options = options_;
  options.columns = columnsIn(options.columns, record);
  return options;
}

const FormatKind jsonFormatKind{
    "json",
    "fail-on-missing-field ignore-parse-errors timestamp-format.standard map-null-key.mode "
    "map-null-key.literal encode.decimal-as-plain-number encode.ignore-null-fields "
    "decode.json-parser.enabled rows",
    true, makeFormat<JsonFormat>};

}  // namespace weir::sql
