#include "weir/io/detail/csv.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "io/csv/formulas.h"
#include "io/print/json_printer.h"
#include "io/print/scalar_text.h"
#include "io/record_schema.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "weir/core/error.h"
#include "weir/io/read_options.h"

namespace weir {
namespace {

using Kind = Schema::Kind;

struct Column {
  /// An optional on the way from a tuple to the column's value.
  struct Hop {
    std::size_t offset = 0;
    Schema::Sequence optional;
  };

  std::string name;
  std::vector<Hop> hops;
  /// From the tuple, or from the content of the last optional.
  std::size_t offset = 0;
  Schema schema;
  /// Text, an enum and bytes have neither printer.
  detail::ScalarPrinter scalar = nullptr;
  std::optional<detail::JsonPrinter> list;

  /// Null if the value is missing.
  const void* valueIn(const char* object) const {
    for (const Hop& hop : hops) {
      object = static_cast<const char*>(detail::presentIn(hop.optional, object + hop.offset));
      if (object == nullptr) return nullptr;
    }
    return object + offset;
  }
};

/// Adds a column for each value within `schema`, which lies where `column` leads.
void flatten(const Schema& schema, Column column, std::vector<Column>& columns) {
  if (schema.kind == Kind::Optional) {
    column.hops.push_back({std::exchange(column.offset, 0), schema.sequence});
    flatten(*schema.element, std::move(column), columns);
  } else if (schema.kind == Kind::Struct) {
    for (const Schema::Field& field : schema.fields) {
      Column member = column;
      member.name += (column.name.empty() ? "" : ".") + field.name;
      member.offset += field.offset;
      flatten(field.schema, std::move(member), columns);
    }
  } else {
    column.scalar = detail::scalarPrinter(schema);
    column.schema = schema;
    if (schema.isCollection()) column.list.emplace(schema);
    columns.push_back(std::move(column));
  }
}

void checkOptions(const CsvWriteOptions& options) {
  const char separator = options.separator;
  // Numbers and times are never quoted, so the separator must be none of their characters.
  if (isDigit(separator) || isLetter(separator) || (separator & 0x80) != 0 ||
      std::string_view("\"\r\n.+-:").find(separator) != std::string_view::npos) {
    throw UsageError("the CSV separator cannot be " + excerpt({&separator, 1}) +
                     ": use a comma, a semicolon, a tab or a bar");
  }
  if (options.missing.find_first_of(std::string{separator, '"', '\r', '\n'}) != std::string::npos) {
    throw UsageError("the text for a missing value, " + excerpt(options.missing) +
                     ", cannot hold the separator, a quote or a line end");
  }
}

void appendQuoted(std::string_view text, std::string& bytes) {
  bytes += '"';
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;) {
    bytes.append(text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  bytes.append(text) += '"';
}

class CsvWriter final : public RecordWriter {
 public:
  CsvWriter(const Schema& schema, CsvWriteOptions options)
      : options_(std::move(options)), tupleBytes_(schema.size) {
    flatten(detail::asRecord(schema), {}, columns_);
    if (columns_.empty()) throw UsageError("a type with no members cannot be written as CSV");
    for (const char c : {options_.separator, '"', '\r', '\n'}) {
      forcesQuotes_[static_cast<unsigned char>(c)] = true;
    }
    missingWords_.insert(missingWords_.end(), {"", options_.missing});
  }

  void appendHeader(std::string& bytes) override {
    if (!options_.header) return;
    for (const Column& column : columns_) {
      appendText(column.name, false, bytes);
      bytes += options_.separator;
    }
    bytes.back() = '\n';
  }

  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i) {
      appendRow(static_cast<const char*>(tuples) + i * tupleBytes_, bytes);
    }
  }

 private:
  void appendRow(const char* tuple, std::string& bytes) {
    const std::size_t start = bytes.size();
    for (const Column& column : columns_) {
      appendField(column, column.valueIn(tuple), bytes);
      bytes += options_.separator;
    }
    bytes.back() = '\n';
    if (bytes.size() - start == columns_.size()) bytes.insert(start, visibleEmptyField());
  }

  /// Readers pass over a row that is nothing but separators, so its first field is spelled out.
  const char* visibleEmptyField() const {
    const Column& first = columns_.front();
    const bool optionalText = !first.hops.empty() && first.scalar == nullptr && !first.list;
    return optionalText ? "NA" : "\"\"";
  }

  void appendField(const Column& column, const void* value, std::string& bytes) {
    if (value == nullptr) {
      bytes += options_.missing;
    } else if (column.scalar != nullptr) {
      column.scalar(column.schema, value, bytes);
    } else if (column.list) {
      scratch_.clear();
      column.list->print(value, scratch_);
      appendText(scratch_, false, bytes);
    } else if (column.schema.kind != Kind::String) {
      std::string word;
      detail::appendWord(column.schema, value, word);
      appendText(word, !column.hops.empty(), bytes);
    } else {
      appendText(*static_cast<const std::string*>(value), !column.hops.empty(), bytes);
    }
  }

  void appendText(std::string_view text, bool optional, std::string& bytes) {
    if (guards(text)) text = guarded_.assign("'").append(text);
    if (needsQuotes(text) || (optional && looksMissing(text))) {
      appendQuoted(text, bytes);
    } else {
      bytes += text;
    }
  }

  bool guards(std::string_view text) const {
    // No formula starts with a letter, as most text does.
    if (text.empty() || text == "=" || isLetter(text.front()) || options_.guardFormulas == false)
      return false;
    return csv_text::needsGuard(text) ||
           (options_.guardFormulas == true && csv_text::startsLikeFormula(text));
  }

  bool needsQuotes(std::string_view text) const {
    // Many readers trim a field that is not quoted.
    bool needed = !text.empty() && (isBlank(text.front()) || isBlank(text.back()));
    for (const char c : text) needed |= forcesQuotes_[static_cast<unsigned char>(c)];
    return needed;
  }

  bool looksMissing(std::string_view text) const {
    return std::find(missingWords_.begin(), missingWords_.end(), text) != missingWords_.end();
  }

  CsvWriteOptions options_;
  std::size_t tupleBytes_;
  std::vector<Column> columns_;
  std::array<bool, 256> forcesQuotes_{};
  std::vector<std::string> missingWords_ = defaultMissingWords();
  std::string scratch_, guarded_;
};

}  // namespace

std::unique_ptr<RecordWriter> writeCsv(const Schema& schema, const CsvWriteOptions& options) {
  checkOptions(options);
  return std::make_unique<CsvWriter>(schema, options);
}

}  // namespace weir
