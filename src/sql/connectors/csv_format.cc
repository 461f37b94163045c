// The format `csv`.

#include "sql/connectors/kinds.h"
#include "sql/connectors/reader_options.h"
#include "weir/io/detail/csv.h"
#include "weir/pipeline/formats.h"

namespace weir::sql {
namespace {

DeclaredCsv declaredCsvOf(const Payload& payload) {
  const TableOptions& options = payload.options;
  DeclaredCsv form{.header = options.flag("header"),
                   .comments = options.isOn("allow-comments"),
                   .itemSeparator = options.text("array-element-delimiter", ";"),
                   .lenient = options.isOn("ignore-parse-errors")};
  if (form.itemSeparator.empty()) throw options.refusal("array-element-delimiter", "is empty");
  for (const StoredColumn& column : payload.columns) form.columns.push_back(column.name);
  // A lone string may well be its column's name.
  if (!form.header && payload.columns.size() == 1 && payload.columns.front().type.isString())
    form.header = false;
  return form;
}

class CsvFormat final : public Format {
 public:
  explicit CsvFormat(const Payload& payload) {
    const TableOptions& options = payload.options;
    const ReaderOptions common(options);
    common.applyTo(options_);
    options_.separator = options.character("field-delimiter");
    options_.escape = options.character("escape-character");
    options_.quote = options.character("quote-character").value_or('"');
    // A quote within quotes is doubled in any case.
    if (options_.escape == options_.quote) options_.escape.reset();
    if (options.isOn("disable-quote-character")) {
      if (options.find("quote-character") != nullptr)
        throw options.refusal("quote-character", "is set although quotes are disabled");
      options_.quote.reset();
    }
    options_.skipLines = options.integer("skip-lines").value_or(0);
    if (options.isOn("ignore-parse-errors")) options_.badRows = BadRows::Skip;
    spelling_.shortDecimals =
        options.flag("write-bigdecimal-in-scientific-notation").value_or(true);
    spelling_.mendsText = payload.inMessages || common.encoding != Encoding::Detect;
    common.detects && !payload.inMessages ? detect(options) : declare(payload);
    if (options.find("missing") != nullptr) options_.missing = options.list("missing");
    if (const Option* literal = options.find("null-literal"))
      options_.missing.insert(options_.missing.begin(), literal->value);

    Schema all;
    for (const StoredColumn& column : payload.columns)
      addCell(all, column.name, all.fields.size(), schemaOf(column.type));
    checkCsvOptions(all, optionsOf(all));
  }

  RecordFormat records(const Schema& record) const override { return asCsv(optionsOf(record)); }
  ReadFormat files(const Schema& record) const override {
    return detail::csvFormat(record, optionsOf(record));
  }
  bool needsHeader() const override { return !options_.declared && options_.header; }

 private:
  void declare(const Payload& payload) {
    options_.declared = declaredCsvOf(payload);
    options_.header = options_.guardFormulas = false;
    options_.missing.clear();
  }

  void detect(const TableOptions& options) {
    if (options.isOn("allow-comments"))
      throw options.refusal("allow-comments", "does not go with 'detect'", "declare the columns");
    options_.header = options.flag("header").value_or(true);
    options_.trustQuotes = options.isOn("trust-quotes");
    spelling_.keepsWords = options.find("null-literal") == nullptr;
    // A column keeps its place, whichever others a query reads.
    const std::vector<StoredColumn>& columns = options.table().columns;
    for (std::size_t i = 0, number = 0; i < columns.size() && !options_.header; ++i) {
      if (!columns[i].metadata) options_.columns.emplace(columns[i].name, std::to_string(++number));
    }
  }

  CsvReadOptions optionsOf(const Schema& record) const {
    CsvReadOptions options = options_;
    options.columns = columnsIn(options.columns, record);
    // A first member that is called "1" would otherwise pass for that of a `std::tuple`.
    if (!record.fields.empty())
      options.columns.emplace(record.fields[0].name, record.fields[0].name);
    return options;
  }

  CsvReadOptions options_;
};

}  // namespace

const FormatKind csvFormatKind{
    "csv",
    "field-delimiter disable-quote-character quote-character allow-comments ignore-parse-errors "
    "array-element-delimiter escape-character null-literal write-bigdecimal-in-scientific-notation "
    "header skip-lines missing trust-quotes",
    true, makeFormat<CsvFormat>};

}  // namespace weir::sql
