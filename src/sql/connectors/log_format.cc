// The format `log`: lines that a regular expression takes apart.

#include "io/log/log_parser.h"
#include "sql/connectors/kinds.h"
#include "sql/connectors/reader_options.h"
#include "weir/pipeline/formats.h"

namespace weir::sql {
namespace {

class LogFormat final : public Format {
 public:
  explicit LogFormat(const Payload& payload) {
    ReaderOptions(payload.options).applyTo(options_);
    options_.pattern = logPatternNamed(payload.options.required("pattern"));
    spelling_.mendsText = spelling_.keepsWords = true;
    Schema all;
    for (const StoredColumn& column : payload.columns)
      addCell(all, column.name, all.fields.size(), schemaOf(column.type));
    detail::logRules(all, optionsOf(all));
  }

  RecordFormat records(const Schema& record) const override { return asLog(optionsOf(record)); }
  ReadFormat files(const Schema& record) const override {
    return detail::logFormat(record, optionsOf(record));
  }
  bool canWrite() const override { return false; }

 private:
  LogReadOptions optionsOf(const Schema& record) const {
    LogReadOptions options = options_;
    options.columns = columnsIn(options.columns, record);
    return options;
  }

  LogReadOptions options_;
};

}  // namespace

const FormatKind logFormatKind{"log", "pattern", true, makeFormat<LogFormat>};

}  // namespace weir::sql
