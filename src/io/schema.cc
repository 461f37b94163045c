#include "weir/io/schema.h"

namespace weir::detail {
namespace {

Schema& addPart(std::shared_ptr<const Schema>& part) {
  const auto made = std::make_shared<Schema>();
  part = made;
  return *made;
}

}  // namespace

Schema& addField(Schema& schema, std::string_view name, const void* object, const void* member) {
  Schema::Field& field = schema.fields.emplace_back();
  field.name = name.empty() ? std::to_string(schema.fields.size()) : name;
  field.offset = static_cast<const char*>(member) - static_cast<const char*>(object);
  return field.schema;
}

Schema& addElement(Schema& schema) { return addPart(schema.element); }

Schema& addMapped(Schema& schema) { return addPart(schema.mapped); }

std::shared_ptr<const Schema> makeSchema(void (*describe)(Schema&)) {
  std::shared_ptr<const Schema> schema;
  describe(addPart(schema));
  return schema;
}

}  // namespace weir::detail
