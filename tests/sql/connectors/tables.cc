#include "sql/connectors/tables.h"

#include <numeric>
#include <regex>
#include <sstream>

namespace weir::sql {

StoredTable tableOf(Columns columns, const Settings& settings, const Settings& further) {
  StoredTable table{.name = "t", .columns = std::move(columns)};
  for (const Settings* some : {&settings, &further}) {
    for (const auto& [key, value] : *some) table.options.push_back({key, value});
  }
  return table;
}

Lines linesOf(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TableJob::TableJob(const StoredTable& table, std::optional<std::vector<std::size_t>> columns) {
  if (!columns) {
    columns.emplace(table.columns.size());
    std::iota(columns->begin(), columns->end(), 0);
  }
  std::vector<std::string> names;
  std::vector<Type> types;
  for (const std::size_t column : *columns) {
    names.push_back(table.columns[column].name);
    types.push_back(table.columns[column].type);
  }
  const TableReader reader = readerOf(table);
  rows = &layouts.of(names, types, reader.mode != ChangeMode::AppendOnly);
  port = reader.add(graph, layouts, *rows, *columns);
}

Lines rowsOf(const StoredTable& table, std::optional<std::vector<std::size_t>> columns) {
  const test::TempDir dir;
  TableJob job(table, std::move(columns));
  job.writeTo(resultWriter(ResultFormat::Json, dir.path("result")));
  job.graph.run({.threads = 2});
  Lines lines = linesOf(dir.read("result"));
  std::vector<std::string> names = job.rows->names();
  if (job.rows->changes()) names.insert(names.begin(), "op");
  for (std::string& line : lines) {
    line = line.substr(1, line.size() - 2);
    std::size_t at = 0;
    for (const std::string& name : names) {
      const std::string key = '"' + name + "\":";
      line.erase(at = line.find(key, at), key.size());
    }
    static const std::regex quote(R"((\\("))|")");
    line = std::regex_replace(line, quote, "$2");
  }
  return lines;
}

std::string failureOf(const StoredTable& table) {
  return test::messageOf<Error>([&] { rowsOf(table); });
}

StoredTable WithFiles::fileOf(const std::string& format, Columns columns, const std::string& text,
                              const Settings& further) {
  const std::string path = dir_.write("data" + std::to_string(++files_), text);
  return tableOf(std::move(columns),
                 {{"connector", "filesystem"}, {"path", path}, {"format", format}}, further);
}

}  // namespace weir::sql
