#include "weir/pipeline/detail/result_schema.h"

#include <algorithm>

namespace weir::detail {
namespace {

class Row {
 public:
  explicit Row(std::size_t size) : schema_{.size = size} {}

  /// A name that is taken gets a number: "sum", "sum_2".
  void add(const std::string& name, std::size_t offset, const Schema& schema) {
    std::string unique = name;
    const auto same = [&](const Schema::Field& field) { return field.name == unique; };
    for (int n = 2; std::any_of(schema_.fields.begin(), schema_.fields.end(), same); ++n) {
      unique = name + "_" + std::to_string(n);
    }
    schema_.fields.push_back({unique, offset, schema});
  }

  /// Adds a key or a value: whole under one name, or a member for each of several.
  void addPart(const Schema::Field& part, const std::vector<std::string>& names) {
    const bool named = names.size() == 1 && !names[0].empty();
    if (named || part.schema.kind != Schema::Kind::Struct) {
      return add(named ? names[0] : part.name, part.offset, part.schema);
    }
    for (std::size_t i = 0; i < part.schema.fields.size(); ++i) {
      const Schema::Field& member = part.schema.fields[i];
      std::string name = names.size() > 1 ? names[i] : "";
      if (name.empty()) name = member.name == std::to_string(i + 1) ? part.name : member.name;
      add(name, part.offset + member.offset, member.schema);
    }
  }

  const Schema& schema() const { return schema_; }

 private:
  Schema schema_;
};

std::string listed(const std::vector<std::string>& names, const std::string& type) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ", ") + (name.empty() ? "a function" : name);
  }
  return text + " (" + type + ")";
}

}  // namespace

std::string describeResults(const ResultNames& names, const std::string& keyType,
                            const std::string& valueType) {
  const std::string keys = names.keys.empty() ? "" : "by " + listed(names.keys, keyType) + ", ";
  return keys + "of " + listed(names.values, valueType);
}

Schema flattenResult(std::size_t size, const std::vector<ResultPart>& parts) {
  Row row(size);
  for (const auto& [field, names] : parts) row.addPart(field, names);
  return row.schema();
}

}  // namespace weir::detail
