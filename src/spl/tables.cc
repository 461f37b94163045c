#include "weir/spl/detail/tables.h"

namespace weir::spl {

Schema withLines(Schema schema, std::initializer_list<std::size_t> lines) {
  for (const std::size_t index : lines) schema.fields[index].schema.kind = Schema::Kind::Line;
  return schema;
}

namespace {

template <class Names>
ColumnMap copyOf(const Map<std::string, Names>& columns) {
  ColumnMap map;
  for (const auto& [attribute, names] : columns) map.emplace(attribute, names);
  return map;
}

OutputFile rolled(OutputFile file, const std::optional<Rolling>& rolling) {
  file.roll = rolling;
  return file;
}

}  // namespace

char oneByte(const std::string& name, const std::string& text) {
  if (text.size() == 1) return text[0];
  throw UsageError("the parameter " + name + " must be one ASCII character, not \"" + text + '"');
}

std::optional<char> oneByteOrNone(const std::string& name, const std::string& text) {
  if (text.empty()) return std::nullopt;
  return oneByte(name, text);
}

ColumnMap columnMap(const Map<std::string, std::string>& columns) { return copyOf(columns); }

ColumnMap columnMap(const Map<std::string, std::vector<std::string>>& columns) {
  return copyOf(columns);
}

ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const CsvReadOptions& options) {
  return fileInput(pattern, weir::detail::csvFormat(schema, options), options.header,
                   graph.fileChoice());
}

ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const JsonReadOptions& options) {
  return fileInput(pattern, weir::detail::jsonFormat(schema, options), false, graph.fileChoice());
}

ChunkInput tableInput(const Graph& graph, const std::string& pattern, const Schema& schema,
                      const LogReadOptions& options) {
  return fileInput(pattern, weir::detail::logFormat(schema, options), false, graph.fileChoice());
}

OutputFile csvOutput(const std::string& path, const CsvWriteOptions& options,
                     const std::optional<Rolling>& rolling) {
  return rolled(csv(path, options), rolling);
}

OutputFile jsonOutput(const std::string& path, const std::optional<Rolling>& rolling) {
  return rolled(jsonLines(path), rolling);
}

}  // namespace weir::spl
