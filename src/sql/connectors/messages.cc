#include "sql/connectors/messages.h"

#include <algorithm>

#include "sql/connectors/message_codec.h"
#include "sql/connectors/sinks.h"

namespace weir::sql {
namespace {

/// The key of a METADATA column that is the value format's starts so.
constexpr std::string_view valueMetadataPrefix = "value.";

}  // namespace

struct MessageLayout::Parts {
  std::vector<Place> key, value, metadata;
};

MessageLayout::MessageLayout(const StoredTable& table, bool upserts)
    : table_(table), upserts_(upserts) {
  const TableOptions options(table);
  if (options.find("format") != nullptr && options.find("value.format") != nullptr)
    throw options.refusal("format", "is set beside value.format", "remove one of them");
  valueOption_ = upserts || options.find("value.format") != nullptr ? "value.format" : "format";
  keyPrefix_ = options.text("key.fields-prefix");
  valueHasKey_ = options.choice("value.fields-include", {"ALL", "EXCEPT_KEY"}) == 0;
  if (!keyPrefix_.empty() && valueHasKey_)
    throw options.refusal("key.fields-prefix", "needs 'value.fields-include' = 'EXCEPT_KEY'");
  findKeyColumns();

  std::vector<Place> all;
  all.reserve(table.columns.size());
  for (const StoredColumn& column : table.columns) all.push_back({column});
  const Parts parts = sort(all);
  const auto columnsOf = [](const std::vector<Place>& places) {
    std::vector<StoredColumn> columns;
    for (const Place& place : places) {
      if (!place.column.metadata) columns.push_back(place.column);
    }
    return columns;
  };
  value_ = formatOf(table, valueOption_, columnsOf(parts.value), true);
  if (!keyColumns_.empty()) key_ = formatOf(table, "key.format", columnsOf(parts.key), true);
  if (key_ && key_->mode() != ChangeMode::AppendOnly)
    throw options.refusal("key.format", "holds changes, as no key can");
  if (upserts && value_->mode() != ChangeMode::AppendOnly)
    throw options.refusal(valueOption_, "holds changes of its own", "use the connector kafka");
  if (mode() == ChangeMode::AppendOnly && !table.primaryKey.empty()) {
    throw Mistake(table.span, "a topic of plain rows cannot keep a PRIMARY KEY unique",
                  "remove it, or use the connector upsert-kafka");
  }
}

void MessageLayout::findKeyColumns() {
  const TableOptions options(table_);
  keyColumns_ = options.list("key.fields");
  for (std::size_t i = 0; upserts_ && i < table_.primaryKey.size(); ++i)
    keyColumns_.push_back(table_.columns[table_.primaryKey[i]].name);
  if (upserts_ && keyColumns_.empty()) {
    throw Mistake(table_.span,
                  "a table of upsert-kafka needs a primary key, which is the key of its messages",
                  "add PRIMARY KEY (...) NOT ENFORCED");
  }
  if (options.find("key.format") != nullptr && keyColumns_.empty()) options.required("key.fields");
  std::vector<std::string> names;
  for (const StoredColumn& column : table_.columns) {
    if (!column.metadata) names.push_back(column.name);
  }
  for (const std::string& name : keyColumns_) {
    if (std::ranges::count(names, name) == 0)
      throw options.refusal("key.fields", "names " + quote(name) + ", which is no stored column",
                            didYouMean(name, names));
    if (!name.starts_with(keyPrefix_))
      throw options.refusal("key.fields-prefix",
                            "is not the start of the key's column " + quote(name));
  }
}

bool MessageLayout::isInValue(const StoredColumn& column) const {
  return valueHasKey_ || std::ranges::count(keyColumns_, column.name) == 0;
}

MessageLayout::Parts MessageLayout::sort(const std::vector<Place>& places) const {
  Parts parts;
  for (const std::string& name : keyColumns_) {
    for (const Place& place : places) {
      if (place.column.name == name)
        parts.key.emplace_back(place).column.name.erase(0, keyPrefix_.size());
    }
  }
  for (Place place : places) {
    std::optional<std::string>& key = place.column.metadata;
    if (key && !key->starts_with(valueMetadataPrefix)) {
      parts.metadata.push_back(std::move(place));
    } else if (key || isInValue(place.column)) {
      if (key) key->erase(0, valueMetadataPrefix.size());
      parts.value.push_back(std::move(place));
    }
  }
  return parts;
}

void MessageLayout::checkReading() const {
  std::map<std::string, Type> known = messageMetadata();
  for (const auto& [key, type] : value_->metadata())
    known.emplace(std::string(valueMetadataPrefix) + key, type);
  for (const StoredColumn& column : table_.columns) {
    if (column.metadata) checkMetadata(column, known);
  }
}

void MessageLayout::checkWriting() const {
  writtenPlaces(table_, writableMessageMetadata());
  const TableOptions options(table_);
  if (!value_->canWrite()) throw options.refusal(valueOption_, "can only be read");
  if (key_ && !key_->canWrite()) throw options.refusal("key.format", "can only be read");
}

std::string MessageLayout::formatName() const { return TableOptions(table_).text(valueOption_); }

MessageLayout::Messages MessageLayout::reading(Layouts& layouts, const RowLayout& rows,
                                               const std::vector<Place>& places) const {
  const Parts parts = sort(places);
  const Coding coding = value_->reading(layouts, rows, parts.value);
  MessageParts whole{.rows = coding.rows,
                     .value = value_->records(coding.record),
                     .metadata = parts.metadata,
                     .zone = table_.zone,
                     .upserts = upserts_};
  if (!parts.key.empty()) {
    whole.keyRecord = key_->reading(layouts, *coding.rows, parts.key).record;
    whole.key = key_->records(whole.keyRecord);
  }
  return {coding, asWholeMessages(std::move(whole))};
}

MessageLayout::Messages MessageLayout::writing(Layouts& layouts, const RowLayout& rows,
                                               std::vector<std::string> topics,
                                               std::int32_t partition) const {
  const Parts parts = sort(writtenPlaces(table_, writableMessageMetadata()));
  const Coding coding = value_->writing(layouts, rows, parts.value);
  MessageParts whole{.rows = coding.rows,
                     .value = value_->records(coding.record),
                     .metadata = parts.metadata,
                     .zone = table_.zone,
                     .upserts = upserts_,
                     .topics = std::move(topics),
                     .partition = partition};
  if (key_) {
    whole.keyRecord = key_->writing(layouts, *coding.rows, parts.key).record;
    whole.key = key_->records(whole.keyRecord);
  }
  return {coding, asWholeMessages(std::move(whole))};
}

}  // namespace weir::sql
