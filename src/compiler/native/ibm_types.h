#pragma once

// SPL's types and expressions as IBM spells them, in SPL and in C++.

#include <map>
#include <string>

#include "compiler/code.h"
#include "compiler/emit/definitions.h"

namespace weir::compiler {

/// With a blank only before an attribute's name.
std::string ibmSpelling(const Type* type);

/// Constants have their type's suffix, and attributes their names alone.
std::string ibmSpelling(const Expression& expression);

/// A constant that is no string, without a suffix.
std::string plainValue(const Expression& constant);

/// The classes of weir/compat, and those written for tuples and enums as they are asked for.
class IbmTypes {
 public:
  explicit IbmTypes(Definitions& definitions) : definitions_(definitions) {}

  std::string type(const Type* type);
  Definitions& definitions() const { return definitions_; }

  /// What a unit with a toolkit's code has after the prelude.
  std::string text() const {
    return "#include \"weir/compat/all.h\"\nnamespace SPL {\n" + text_ + "}\n";
  }

 private:
  void defineTuple(const Type* tuple, const std::string& name);
  void defineEnum(const Type* enumeration, const std::string& name);

  Definitions& definitions_;
  std::map<const Type*, std::string> names_;
  std::string text_;
};

}  // namespace weir::compiler
