#pragma once

#include <string>
#include <vector>

#include "io/print/scalar_text.h"
#include "weir/io/json_reader.h"
#include "weir/io/schema.h"

namespace weir::detail {

/// Prints the values of one type as compact JSON, which is valid whatever they hold. A map is
/// an object, or an array of pairs if its keys have parts.
class JsonPrinter {
 public:
  explicit JsonPrinter(const Schema& schema, const DeclaredJson& form = {});

  void print(const void* value, std::string& text) const;

 private:
  void printStruct(const void* value, std::string& text) const;
  void printCollection(const void* value, std::string& text) const;
  bool printKey(const void* value, std::string& text) const;
  bool isMissing(const void* value) const;

  Schema schema_;
  DeclaredJson form_;
  ScalarPrinter scalar_;
  /// The members of a struct; or the element of an optional or a collection, and a map's value.
  std::vector<JsonPrinter> parts_;
  /// Of a member: where it lies in its struct, and the key that precedes it.
  std::size_t offset_ = 0;
  std::string prefix_;
};

}  // namespace weir::detail
