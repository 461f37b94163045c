#pragma once

#include "weir/io/schema.h"

namespace weir::detail {

/// `schema` as a struct, so that every value has a name: any other type is the member "value".
inline Schema asRecord(const Schema& schema) {
  if (schema.kind == Schema::Kind::Struct) return schema;
  return {.size = schema.size, .fields = {{.name = "value", .schema = schema}}};
}

}  // namespace weir::detail
