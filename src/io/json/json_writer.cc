#include "weir/io/detail/json.h"

#include "io/print/json_printer.h"
#include "io/record_schema.h"

namespace weir {
namespace {

class JsonLinesWriter final : public RecordWriter {
 public:
  JsonLinesWriter(const Schema& schema, const DeclaredJson& form)
      : printer_(detail::asRecord(schema), form), tupleBytes_(schema.size) {}

  void appendHeader(std::string& /*bytes*/) override {}

  void append(const void* tuples, std::size_t count, std::string& bytes) override {
    for (std::size_t i = 0; i < count; ++i) {
      printer_.print(static_cast<const char*>(tuples) + i * tupleBytes_, bytes);
      bytes += '\n';
    }
  }

 private:
  detail::JsonPrinter printer_;
  std::size_t tupleBytes_;
};

}  // namespace

std::unique_ptr<RecordWriter> writeJsonLines(const Schema& schema) {
  return writeDeclaredJson(schema, {});
}

std::unique_ptr<RecordWriter> writeDeclaredJson(const Schema& schema, const DeclaredJson& form) {
  return std::make_unique<JsonLinesWriter>(schema, form);
}

}  // namespace weir
