#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/text/problem.h"
#include "weir/io/schema.h"

namespace weir::detail {

/// Throws `UsageError` if there is none of that name.
Schema::Field memberNamed(const Schema& tuple, const std::string& name);

/// A member as the bytes of a message or key: a string's own, or a number's in big-endian order.
class RawMember {
 public:
  /// Throws `UsageError` for another type.
  explicit RawMember(Schema::Field field);

  /// Null empties an optional member or a string, and makes a number 0.
  Outcome store(std::optional<std::string_view> bytes, void* tuple) const;
  std::optional<std::string> load(const void* tuple) const;

  const std::string& name() const { return field_.name; }

 private:
  bool isOptional() const { return field_.schema.kind == Schema::Kind::Optional; }
  const Schema& scalar() const { return isOptional() ? *field_.schema.element : field_.schema; }
  bool isString() const;

  Schema::Field field_;
};

}  // namespace weir::detail
