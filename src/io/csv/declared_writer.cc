// Writes CSV of a declared form, in which nothing is guarded or spelled out for a reader that
// guesses.

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "io/print/json_printer.h"
#include "io/print/scalar_text.h"
#include "io/record_schema.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "weir/core/error.h"
#include "weir/io/detail/csv.h"

namespace weir {
namespace {

/// Gives the text of one field, before it is quoted.
class FieldSpeller {
 public:
  FieldSpeller(const Schema& schema, std::size_t offset, const CsvReadOptions& options)
      : schema_(schema),
        content_(detail::contentOf(schema)),
        offset_(offset),
        options_(options),
        scalar_(detail::scalarPrinter(content_)) {
    if (detail::isScalar(content_)) return;
    if (!detail::isFlat(content_)) {
      json_.emplace(content_);
    } else if (content_.element) {
      parts_.emplace_back(*content_.element, 0, options);
    }
    for (const Schema::Field& field : content_.fields)
      parts_.emplace_back(field.schema, field.offset, options);
  }

  /// False if the value is missing.
  bool append(const void* owner, std::string& text) const {
    const void* value = static_cast<const char*>(owner) + offset_;
    if (schema_.kind == Schema::Kind::Optional) value = detail::presentIn(schema_.sequence, value);
    if (value == nullptr) {
      if (!options_.missing.empty()) text += options_.missing.front();
    } else if (scalar_ != nullptr) {
      scalar_(content_, value, text);
    } else if (content_.kind == Schema::Kind::String) {
      text += *static_cast<const std::string*>(value);
    } else if (json_) {
      json_->print(value, text);
    } else if (detail::isScalar(content_)) {
      detail::appendWord(content_, value, text);
    } else {
      appendItems(value, text);
    }
    return value != nullptr;
  }

 private:
  void appendItems(const void* value, std::string& text) const {
    const std::string& separator = options_.declared->itemSeparator;
    bool first = true;
    const auto add = [&](const FieldSpeller& part, const void* owner) {
      if (!std::exchange(first, false)) text += separator;
      const std::size_t start = text.size();
      part.append(owner, text);
      if (text.find(separator, start) == std::string::npos) return;
      throw DataError("the item " + excerpt(std::string_view(text).substr(start)) + " holds " +
                      excerpt(separator) + ", which parts the items: choose another delimiter");
    };
    if (content_.element) {
      return detail::forEachEntry(content_, value,
                                  [&](const void* item, const void*) { add(parts_[0], item); });
    }
    for (const FieldSpeller& part : parts_) add(part, value);
  }

  const Schema& schema_;
  const Schema& content_;
  std::size_t offset_;
  const CsvReadOptions& options_;
  detail::ScalarPrinter scalar_;
  std::optional<detail::JsonPrinter> json_;
  std::vector<FieldSpeller> parts_;
};

class DeclaredCsvWriter final : public RecordWriter {
 public:
  DeclaredCsvWriter(const Schema& schema, CsvReadOptions options)
      : record_(detail::asRecord(schema)),
        options_(std::move(options)),
        separator_(options_.separator.value_or(',')) {
    for (const Schema::Field& field : record_.fields)
      fields_.emplace_back(field.schema, field.offset, options_);
    for (const char c :
         {separator_, options_.quote.value_or('\n'), options_.escape.value_or('\n'), '\r', '\n'}) {
      isSpecial_[static_cast<unsigned char>(c)] = true;
    }
  }

  void appendHeader(std::string& bytes) override {
    if (options_.declared->header != true) return;
    for (const Schema::Field& field : record_.fields) {
      const std::size_t start = bytes.size();
      shelter(start, bytes += field.name);
      bytes += separator_;
    }
    bytes.back() = '\n';
  }

  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i) {
      for (const FieldSpeller& field : fields_) {
        const std::size_t start = bytes.size();
        if (field.append(static_cast<const char*>(tuples) + i * record_.size, bytes))
          shelter(start, bytes);
        bytes += separator_;
      }
      bytes.back() = '\n';
    }
  }

 private:
  bool isSpecial(char c) const { return isSpecial_[static_cast<unsigned char>(c)]; }

  /// Quotes or escapes the field that runs from `start` to the end, if it needs that.
  void shelter(std::size_t start, std::string& bytes) {
    const std::string_view field = std::string_view(bytes).substr(start);
    bool needed = options_.declared->comments && trimBlanks(field).starts_with('#');
    for (const char c : field) needed |= isSpecial(c);
    if (!needed) return;
    const std::optional<char> quote = options_.quote, escape = options_.escape;
    scratch_ = field;
    bytes.resize(start);
    if (!quote && !escape) {
      throw DataError("the text " + excerpt(scratch_) +
                      " cannot be one field of CSV that has no quote or escape character");
    }
    if (quote) bytes += *quote;
    for (const char c : scratch_) {
      if (c == quote) {
        bytes += c;
      } else if (c == escape || (!quote && (isSpecial(c) || c == '#'))) {
        bytes += *escape;
      }
      bytes += c;
    }
    if (quote) bytes += *quote;
  }

  Schema record_;
  CsvReadOptions options_;
  char separator_;
  std::vector<FieldSpeller> fields_;
  std::array<bool, 256> isSpecial_{};
  std::string scratch_;
};

}  // namespace

std::unique_ptr<RecordWriter> writeDeclaredCsv(const Schema& schema,
                                               const CsvReadOptions& options) {
  if (detail::asRecord(schema).fields.empty())
    throw UsageError("a type with no members cannot be written as CSV");
  return std::make_unique<DeclaredCsvWriter>(schema, options);
}

}  // namespace weir
