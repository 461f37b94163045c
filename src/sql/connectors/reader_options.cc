#include "sql/connectors/reader_options.h"

#include <algorithm>
#include <array>
#include <utility>

namespace weir::sql {
namespace {

using Words = std::initializer_list<std::string_view>;
const Words dateOrderWords{"detect", "day-first", "month-first", "year-first"};
const Words epochUnitWords{"detect", "seconds", "milliseconds", "microseconds", "nanoseconds"};
const Words decimalMarkWords{"detect", "point", "comma"};

/// Between the columns that are joined into one.
constexpr std::string_view joiner = " || ";

std::vector<std::string> partsOfJoined(std::string_view text) {
  std::vector<std::string> names;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = text.find(joiner);
    names.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(names.back().size() + joiner.size(), text.size()));
  }
  return names;
}

}  // namespace

ReaderOptions::ReaderOptions(const TableOptions& format) {
  const TableOptions plain(format.table());
  const auto at = [&](std::string_view name) -> const TableOptions& {
    return format.find(name) != nullptr ? format : plain;
  };
  detects = at("detect").isOn("detect");
  for (const TableOptions* options : {&plain, &format}) {
    for (const auto& [member, text] : options->within("columns.").all()) {
      if (std::ranges::count(format.table().columns, member, &StoredColumn::name) == 0)
        throw options->refusal("columns." + member, "is for no column of the table");
      columns.insert_or_assign(member, partsOfJoined(text));
    }
  }
  time = {.format = at("time-format").text("time-format"),
          .zone = at("time-zone").text("time-zone", format.table().zone.name()),
          .dateOrder = DateOrder(at("date-order").choice("date-order", dateOrderWords)),
          .epochUnit = EpochUnit(at("epoch-unit").choice("epoch-unit", epochUnitWords))};
  if (const auto year = at("year").integer("year", 1678, 2261)) time.year = static_cast<int>(*year);
  decimalMark = DecimalMark(at("decimal-mark").choice("decimal-mark", decimalMarkWords));
  encoding = at("encoding").text("encoding");
  badRows = BadRows(at("bad-rows").choice("bad-rows", {"fail", "skip"}));
  recordBytesMax = at("record-size-max").bytes("record-size-max").value_or(recordBytesMax);
}

std::vector<Option> optionsFor(const TimeOptions& time, DecimalMark mark,
                               const ColumnMap& columns) {
  std::vector<Option> options;
  const auto addChoice = [&](const char* key, Words words, auto choice) {
    const auto index = static_cast<std::size_t>(choice);
    if (index != 0) options.push_back({key, std::string(std::data(words)[index])});
  };
  if (!time.format.empty()) options.push_back({"time-format", time.format});
  if (!time.zone.empty()) options.push_back({"time-zone", time.zone});
  if (time.year) options.push_back({"year", std::to_string(*time.year)});
  addChoice("date-order", dateOrderWords, time.dateOrder);
  addChoice("epoch-unit", epochUnitWords, time.epochUnit);
  addChoice("decimal-mark", decimalMarkWords, mark);
  for (const auto& [member, sources] : columns) {
    std::string joined;
    for (const std::string& name : sources.names)
      joined.append(joined.empty() ? "" : joiner) += name;
    options.push_back({"columns." + member, joined});
  }
  return options;
}

std::string logPatternNamed(const std::string& name) {
  return name == "combined" ? combinedPattern() : name == "syslog" ? syslogPattern() : name;
}

ColumnMap columnsIn(ColumnMap columns, const Schema& record) {
  std::erase_if(columns, [&](const auto& entry) {
    return std::ranges::count(record.fields, entry.first, &Schema::Field::name) == 0;
  });
  return columns;
}

std::string inWordsOfSql(std::string message) {
  for (std::size_t at = 0; (at = message.find(" (in C++, ")) != std::string::npos;)
    message.erase(at, message.find(')', at) - at + 1);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 24> words{{
      {", or in C++ time.format,", ""},
      {"say --header yes or no", "set 'format' to csv"},
      {"--pattern", "'log.pattern'"},
      {"acceptLoss", "'scan.accept-loss'"},
      {"one of the words for a missing value", "the format's null-literal"},
      {"timeFormat", "'time-format'"},
      {"timeZone", "'time-zone'"},
      {"dateOrder", "'date-order'"},
      {"dayFirst", "day-first"},
      {"monthFirst", "month-first"},
      {"yearFirst", "year-first"},
      {"epochUnit", "'epoch-unit'"},
      {"decimalMark", "'decimal-mark'"},
      {"badRows", "'bad-rows'"},
      {"recordBytesMax", "'record-size-max'"},
      {"skipLines", "'csv.skip-lines'"},
      {"trustQuotes", "'csv.trust-quotes'"},
      {"set header", "set 'csv.header'"},
      {"option separator", "option 'csv.field-delimiter'"},
      {"set separator", "set 'csv.field-delimiter'"},
      {"option escape", "option 'csv.escape-character'"},
      {"the option quote to \"\"", "'csv.disable-quote-character'"},
      {"quote is \"\"", "'csv.disable-quote-character' is true"},
      {"the member's range", "its type's range"},
  }};
  for (const auto& [own, sql] : words) {
    for (std::size_t at = 0; (at = message.find(own, at)) != std::string::npos; at += sql.size())
      message.replace(at, own.size(), sql);
  }
  return message;
}

}  // namespace weir::sql
