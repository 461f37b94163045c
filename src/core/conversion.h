#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/saved_values.h"
#include "core/type_change.h"

namespace weir::detail {

/// Gives saved values of one type another.
class Conversion {
 public:
  struct Target {
    std::string_view description;
    /// As a `TypeTree` takes them. With no `spell`, new members are zero or empty.
    Spelling spell;
    std::span<const TypeWords::Spell> keys;
    /// If not empty, a bare value of the type, which gives the new members of its structs.
    std::string_view initial;
  };

  /// Throws `ChangedType` if the change is not allowed.
  Conversion(std::string_view saved, const Target& target);

  const TypeChange& change() const { return change_; }

  /// Converts the next bare value.
  void apply(ValueReader& in, ValueWriter& out) const;

 private:
  void learn(const TypeNode& type, ValueReader& value);
  void learnBlanks(const TypeNode& type);

  void convert(const TypeNode& from, const TypeNode& to, ValueReader& in, ValueWriter& out) const;
  void convertMembers(const TypeNode& from, const TypeNode& to, ValueReader& in,
                      ValueWriter& out) const;
  void addMember(const TypeNode& owner, const TypeNode& member, ValueWriter& out) const;

  TypeTree from_, to_;
  TypeChange change_;
  /// The bare bytes that each member starts with.
  std::map<const TypeNode*, std::string> initial_;
};

}  // namespace weir::detail
