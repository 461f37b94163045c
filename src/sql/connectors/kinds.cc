#include "sql/connectors/kinds.h"

#include <algorithm>
#include <array>

#include "sql/connectors/reader_options.h"

namespace weir::sql {
namespace {

constexpr std::array connectorKinds{&filesystemConnector, &kafkaConnector, &upsertKafkaConnector,
                                    &datagenConnector,    &printConnector, &blackholeConnector};

constexpr std::array formatKinds{&csvFormatKind, &jsonFormatKind, &debeziumFormatKind,
                                 &rawFormatKind, &logFormatKind};

/// Any table may have these. They tune Flink, and mean nothing here.
constexpr std::string_view tuningOptions =
    "sink.parallelism scan.parallelism source.report-statistics scan.watermark.emit.strategy "
    "scan.watermark.idle-timeout scan.watermark.alignment.group scan.watermark.alignment.max-drift "
    "scan.watermark.alignment.update-interval";

template <class Kind, std::size_t Count>
const Kind& kindNamedBy(const TableOptions& options, const std::string& key,
                        const std::array<const Kind*, Count>& kinds) {
  const std::string& name = options.required(key);
  std::vector<std::string> names;
  for (const Kind* kind : kinds) {
    if (kind->name == name) return *kind;
    names.emplace_back(kind->name);
  }
  throw options.refusal(key, "is not " + listOf(names), didYouMean(name, names));
}

/// "value.format" = "json" gives "value.json.".
std::string prefixOfFormat(const TableOptions& options, const std::string& key) {
  return key.substr(0, key.rfind("format")) + options.text(key) + '.';
}

const ConnectorKind& checkedConnector(const StoredTable& table) {
  const TableOptions options(table);
  const ConnectorKind& connector = kindNamedBy(options, "connector", connectorKinds);
  std::vector<std::string> known{"connector"};
  const auto add = [&](const std::string& prefix, std::string_view names) {
    for (const std::string& name : optionNames(names)) known.push_back(prefix + name);
  };
  add("", connector.options);
  add("", tuningOptions);
  for (const std::string& key : optionNames(connector.options)) {
    if (!key.ends_with("format") || options.find(key) == nullptr) continue;
    const FormatKind& format = kindNamedBy(options, key, formatKinds);
    add(prefixOfFormat(options, key), format.options);
    if (!format.isText) continue;
    add("", readerOptionNames);
    add(prefixOfFormat(options, key), readerOptionNames);
  }
  options.checkKeys(known);
  return connector;
}

}  // namespace

TableReader readerOf(const StoredTable& table) {
  const ConnectorKind& connector = checkedConnector(table);
  if (connector.read != nullptr) return connector.read(table);
  throw TableOptions(table).refusal(
      "connector", "can only be written, so no query can read " + quote(table.name));
}

TableWriter writerOf(const StoredTable& table) {
  const ConnectorKind& connector = checkedConnector(table);
  if (connector.write != nullptr) return connector.write(table);
  throw TableOptions(table).refusal(
      "connector", "can only be read, so nothing can be inserted into " + quote(table.name));
}

std::shared_ptr<const Format> formatOf(const StoredTable& table, const std::string& key,
                                       std::vector<StoredColumn> columns, bool inMessages) {
  const TableOptions options(table);
  const FormatKind& kind = kindNamedBy(options, key, formatKinds);
  if (columns.empty()) throw options.refusal(key, "is left with no column to hold");
  try {
    return kind.make(
        {options.within(prefixOfFormat(options, key)), std::move(columns), inMessages});
  } catch (const Mistake&) {
    throw;
  } catch (const UsageError& error) {
    throw Mistake(options.find(key)->span, inWordsOfSql(error.what()));
  }
}

std::string describeFormat(const StoredTable& table, const std::string& key) {
  const TableOptions options(table);
  auto own = options.within(prefixOfFormat(options, key)).all();
  std::ranges::sort(own);
  std::string text = options.text(key);
  for (const auto& [name, value] : own)
    text.append(", ").append(name).append(" '").append(value) += '\'';
  return text;
}

}  // namespace weir::sql
