#include "io/json/bindings.h"

#include <algorithm>

#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

using Kind = Schema::Kind;

void checkPaths(const std::string& member, const Schema& schema,
                const std::vector<std::string>& paths) {
  const auto refuse = [&](const char* reason) {
    throw UsageError("columns lists the member " + excerpt(member) + reason);
  };
  if (schema.kind == Kind::Line) refuse(", but a LineNumber is read from no key");
  if (paths.empty() || std::count(paths.begin(), paths.end(), "") > 0)
    refuse(" with an empty path");
  if (paths.size() > 1 && !isScalar(schema.kind == Kind::Optional ? *schema.element : schema)) {
    refuse(" with several paths, but a collection or a struct cannot be joined from texts");
  }
}

class Binder {
 public:
  Binder(const ColumnMap& paths, JsonColumns& ledger) : columns_(paths), ledger_(ledger) {}

  /// `prefix` is what the names of members within `schema` begin with in the column map.
  JsonBinding bind(const Schema& schema, const std::string& prefix) {
    JsonBinding binding{.schema = &schema, .keys = {ledger_, prefix}};
    const std::string name = prefix.substr(0, prefix.size() - 1);
    binding.column = ledger_.add(schema.element || schema.kind == Kind::Struct ? name + '?' : name);
    for (const Schema* part : {schema.element.get(), schema.mapped.get()}) {
      if (part == nullptr) continue;
      if (part->kind == Kind::Line)
        throw UsageError("a LineNumber cannot be optional or in a list");
      binding.parts.push_back(bind(*part, prefix));
    }
    for (const Schema::Field& field : schema.fields) {
      binding.parts.push_back(bindMember(field, prefix + field.name, binding.keys));
    }
    return binding;
  }

  void checkEveryEntryIsUsed() const {
    for (const auto& [name, paths] : columns_) {
      if (std::count(members_.begin(), members_.end(), name) > 0) continue;
      std::string known;
      for (const std::string& member : members_) known += (known.empty() ? "" : ", ") + member;
      throw UsageError("columns lists " + excerpt(name) + ", but the members are " + known);
    }
  }

 private:
  JsonBinding bindMember(const Schema::Field& field, const std::string& name, KeyMatcher& keys) {
    members_.push_back(name);
    JsonBinding member = bind(field.schema, name + ".");
    member.offset = field.offset;
    if (const auto entry = columns_.find(name); entry != columns_.end()) {
      checkPaths(name, field.schema, entry->second.names);
      for (const std::string& path : entry->second.names) member.paths.emplace_back(path, keys);
    } else if (field.schema.kind != Kind::Line) {
      member.paths.emplace_back(field.name, keys);
    }
    return member;
  }

  const ColumnMap& columns_;
  JsonColumns& ledger_;
  std::vector<std::string> members_;
};

}  // namespace

JsonBinding bindJson(const Schema& record, const ColumnMap& paths, JsonColumns& columns) {
  Binder binder(paths, columns);
  JsonBinding binding = binder.bind(record, "");
  binder.checkEveryEntryIsUsed();
  return binding;
}

}  // namespace weir::detail
