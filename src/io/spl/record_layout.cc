#include "io/spl/record_layout.h"

#include <algorithm>

#include "io/record_schema.h"
#include "io/text/ascii.h"
#include "weir/core/error.h"
#include "weir/io/detail/string_tuples.h"

namespace weir::detail {
namespace {

bool holdsString(const Schema::Field& field) {
  return field.schema.kind == Schema::Kind::String || field.schema.kind == Schema::Kind::Bytes;
}

}  // namespace

Schema recordLayout(const Schema& tuple, const SplRecords& records) {
  Schema layout = asRecord(tuple);
  for (const std::string& name : records.omit) {
    if (std::erase_if(layout.fields, [&](const auto& field) { return field.name == name; }) == 0) {
      throw UsageError("the option omit names " + excerpt(name) + ", which is not a member");
    }
  }
  if (layout.fields.empty()) throw UsageError("a record must hold at least one member");
  if (records.format == SplFormat::Line || records.format == SplFormat::Block) {
    if (layout.fields.size() > 1 || !holdsString(layout.fields.front())) {
      throw UsageError("a line or block is one string or blob: omit the other members");
    }
    if (records.hasDelayField || records.hasPunctuations) {
      throw UsageError("a line or block has no delay field and no punctuation");
    }
  }
  if (records.eolMarker.empty()) throw UsageError("the option eolMarker cannot be empty");
  if (std::string_view("\"'\r\n").find(records.separator) != std::string_view::npos) {
    throw UsageError("the separator cannot be a quote or a line end");
  }
  return layout;
}

std::size_t offsetOfString(const Schema& tuple, const char* role) {
  const Schema record = asRecord(tuple);
  if (std::ranges::count_if(record.fields, holdsString) != 1) {
    throw UsageError(std::string(role) + " must be a string, or have one such member");
  }
  return std::ranges::find_if(record.fields, holdsString)->offset;
}

}  // namespace weir::detail
