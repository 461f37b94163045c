// Also the sinks that keep no table: `print`, `blackhole`, and that of a query's result.

#include "sql/connectors/sinks.h"

#include "io/print/scalar_text.h"
#include "io/schema_access.h"
#include "sql/connectors/kinds.h"
#include "weir/pipeline/formats.h"

namespace weir::sql {
namespace {

class Blackhole final : public Operator<Inputs<Batch<AnyRow>>, Outputs<>> {
 public:
  explicit Blackhole(const RowLayout& rows) : Operator({.inputs = {{.type = &rows.tupleType()}}}) {}

  void process(const Batch<AnyRow>& /*batch*/, std::size_t /*port*/) override {}
};

TableWriter discardingWriter(const std::string& name) {
  return {ChangeMode::Changes, "nowhere",
          [name](Graph& graph, Layouts&, const RowLayout& rows, PortId from) {
            graph.connectPorts(from, graph.add<Blackhole>(name, rows).in());
          }};
}

/// Lines such as "+I[1, tea, null]".
class ChangePrinter final : public RecordWriter {
 public:
  ChangePrinter(Schema record, std::string prefix, bool changes)
      : record_(std::move(record)), prefix_(std::move(prefix)), changes_(changes) {}

  void appendHeader(std::string& /*bytes*/) override {}

  void append(const void* rows, std::size_t count, std::string& bytes) override {
    const std::span<const Schema::Field> fields = record_.fields;
    for (std::size_t i = 0; i < count; ++i) {
      const char* row = static_cast<const char*>(rows) + i * record_.size;
      bytes += prefix_;
      changes_ ? print(fields[0].schema, row + fields[0].offset, bytes) : void(bytes += "+I");
      printFields(fields.subspan(changes_ ? 1 : 0), row, bytes);
      bytes += '\n';
    }
  }

 private:
  static void printFields(std::span<const Schema::Field> fields, const void* row,
                          std::string& text) {
    text += '[';
    for (const Schema::Field& field : fields) {
      if (&field != fields.data()) text += ", ";
      print(field.schema, static_cast<const char*>(row) + field.offset, text);
    }
    text += ']';
  }

  static void print(const Schema& schema, const void* value, std::string& text) {
    if (schema.kind == Schema::Kind::Optional) {
      value = detail::presentIn(schema.sequence, value);
      value != nullptr ? print(*schema.element, value, text) : void(text += "null");
    } else if (schema.kind == Schema::Kind::String) {
      text += *static_cast<const std::string*>(value);
    } else if (schema.kind == Schema::Kind::Struct) {
      printFields(schema.fields, value, text += "+I");
    } else if (schema.isCollection()) {
      text += schema.mapped ? '{' : '[';
      bool first = true;
      detail::forEachEntry(schema, value, [&](const void* element, const void* mapped) {
        print(*schema.element, element, text += std::exchange(first, false) ? "" : ", ");
        if (mapped != nullptr) print(*schema.mapped, mapped, text += '=');
      });
      text += schema.mapped ? '}' : ']';
    } else if (const detail::ScalarPrinter scalar = detail::scalarPrinter(schema)) {
      scalar(schema, value, text);
    } else {
      detail::appendWord(schema, value, text);
    }
  }

  Schema record_;
  std::string prefix_;
  bool changes_;
};

TableWriter printingWriter(const StoredTable& table) {
  writtenPlaces(table);
  const TableOptions options(table);
  const bool toErrors = options.isOn("standard-error");
  const std::string identifier = options.text("print-identifier");
  const auto add = [=, name = table.name](Graph& graph, Layouts&, const RowLayout& rows,
                                          PortId from) {
    const auto print = [identifier, changes = rows.changes()](const Schema& record) {
      return std::make_unique<ChangePrinter>(record, identifier.empty() ? "" : identifier + "> ",
                                             changes);
    };
    addFileSink(graph, name, {toErrors ? "/dev/stderr" : "-", print, "print"},
                schemaOf(rows, {.asFlink = true, .isoTimes = true}), rows, from);
  };
  return {ChangeMode::Changes, toErrors ? "standard error" : "standard output", add};
}

}  // namespace

std::vector<Place> writtenPlaces(const StoredTable& table,
                                 const std::map<std::string, Type>& writable) {
  std::vector<Place> places;
  for (const StoredColumn& column : table.columns) {
    if (column.isVirtual) continue;
    if (column.metadata && !writable.contains(*column.metadata)) {
      throw Mistake(column.span, "the metadata " + quote(*column.metadata) + " cannot be written",
                    "declare the column VIRTUAL");
    }
    if (column.metadata) checkMetadata(column, writable);
    places.push_back({column, places.size()});
  }
  return places;
}

void addFileSink(Graph& graph, const std::string& name, OutputFile file, const Schema& record,
                 const RowLayout& rows, PortId from) {
  file.mayChangeColumns = file.path == "-" || file.path == "/dev/stderr";
  graph.connectPorts(from, graph.add<FileSink<AnyRow>>(name, file, record, &rows.tupleType()).in());
}

TableWriter resultWriter(ResultFormat format, const std::string& path) {
  const std::string name = "result";
  if (format == ResultFormat::None) return discardingWriter(name);
  const bool isCsv = format == ResultFormat::Csv;
  return {ChangeMode::Changes,
          (isCsv ? "csv to " : "json to ") + (path == "-" ? "standard output" : path),
          [=](Graph& graph, Layouts&, const RowLayout& rows, PortId from) {
            addFileSink(graph, name,
                        isCsv ? csv(path, {.separator =
                                               path.find(".tsv") != std::string::npos ? '\t' : ','})
                              : jsonLines(path),
                        schemaOf(rows), rows, from);
          }};
}

const ConnectorKind printConnector{"print", "print-identifier standard-error", nullptr,
                                   printingWriter};

const ConnectorKind blackholeConnector{"blackhole", "", nullptr, [](const StoredTable& table) {
                                         return discardingWriter(table.name);
                                       }};

}  // namespace weir::sql
