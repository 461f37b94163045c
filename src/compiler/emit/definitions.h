#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/code.h"

namespace weir::compiler {

/// What generated code shares. Each is written when it is first asked for, after what it uses.
class Definitions {
 public:
  std::string type(const Type* type);

  /// A `const std::string&` with these bytes.
  std::string string(const std::string& text);

  /// `value` as another type.
  std::string cast(const std::string& value, const Type* from, const Type* to);

  /// The function that holds a `T&` to its bounds. Empty if the type has none.
  std::string fitter(const Type* bounded);

  /// A native function with one set of argument types, behind a wrapper that takes Weir's.
  struct NativeCall {
    const Function* function;
    std::vector<const Type*> arguments;
    const Type* result;
    std::size_t caller;
    std::string name, head;
  };

  /// Ends the code of one operator. Each has its own copy of a native function's static variables.
  void nextCaller() { ++caller_; }

  /// Declares the wrapper, and returns its name.
  std::string nativeCall(const Expression& call);
  const std::vector<NativeCall>& nativeCalls() const { return nativeCalls_; }

  const std::string& text() const { return text_; }
  /// What only one translation unit may have.
  std::string storage() const;

 private:
  std::string defineTuple(const Type* tuple);
  std::string defineEnum(const Type* enumeration);
  std::string castWhole(const std::string& value, const Type* from, const Type* to);
  std::string castText(const std::string& value, const Type* from, const Type* to);
  std::string castParts(const Type* from, const Type* to);
  std::string newName(const char* prefix) { return prefix + std::to_string(count_++); }

  std::string text_ = "extern const std::vector<std::string> strings;\n";
  /// By their members, so that types which differ only in bounds are one.
  std::map<std::string, std::string> structs_;
  std::map<const Type*, std::string> types_, fitters_;
  std::map<std::pair<const Type*, const Type*>, std::string> casts_;
  std::map<std::string, std::size_t> stringIndexes_;
  std::vector<std::string> strings_;
  std::vector<NativeCall> nativeCalls_;
  std::size_t caller_ = 0;
  int count_ = 0;
};

}  // namespace weir::compiler
