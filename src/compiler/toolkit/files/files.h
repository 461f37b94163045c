#pragma once

// What the specs of the operators that read and write SPL's formats share.

#include <string>
#include <vector>

#include "compiler/toolkit/common.h"

namespace weir::compiler::toolkit::files {

void addReaders(Specs& specs);
void addWriters(Specs& specs);
void addCodecs(Specs& specs);

ParameterSpec compressionParameter();

/// `others`, and the parameters that every format has.
std::vector<ParameterSpec> withRecordParameters(std::vector<ParameterSpec> others);

/// Likewise, with those of every reader or writer.
std::vector<ParameterSpec> withReadParameters(std::vector<ParameterSpec> others);
std::vector<ParameterSpec> withWriteParameters(std::vector<ParameterSpec> others);

/// The word of `format`.
std::string recordFormatOf(const Invocation& op);

/// The attributes that a reader's `output` clause assigns, and that a writer leaves out.
std::vector<std::string> assigned(const OutputPort& output);
std::vector<std::string> suppressed(const Invocation& op);
void checkSuppressed(const Invocation& op, Diagnostics& diagnostics);

/// A lambda that makes a reader's assignments and applies its bounds, or else "nullptr".
std::string completerOf(const Invocation& op, OperatorCode& code, const Signature& signature);

/// Checks the parameters against the format, and the format against the attributes of `tuple` that
/// are not omitted. `howToOmit` is the fix if there are too many.
void checkRecords(const Invocation& op, Diagnostics& diagnostics, const Type& tuple,
                  const std::vector<std::string>& omitted, const std::string& howToOmit);

/// Whether the tuple has one attribute, of that kind.
bool isJust(const Type& tuple, Type::Kind kind);

/// Unless the parameter is given, the input must be one blob.
void checkBytesInput(const Invocation& op, Diagnostics& diagnostics, const std::string& parameter);

/// A `weir::BytesOf` for that parameter.
std::string bytesOf(const Invocation& op, OperatorCode& code, const std::string& parameter);

/// Writes statements that set the members of an options struct.
class Options {
 public:
  /// `object` is the C++ that names the struct.
  Options(const Invocation& op, OperatorCode& code, const std::string& object)
      : op_(op), code_(code), prefix_(object + '.') {}

  void set(const std::string& member, const std::string& value) const;

  // Each of these does nothing unless the parameter is given.
  void setValue(const std::string& member, const std::string& parameter) const;
  void setSeconds(const std::string& member, const std::string& parameter) const;
  void setCount(const std::string& member, const std::string& parameter) const;
  /// To the enumerator that is the parameter's word, with a capital.
  void setWord(const std::string& member, const std::string& enumeration,
               const std::string& parameter) const;

  /// Those of an `SplRecords` called `records`.
  void setRecords(const std::vector<std::string>& omitted) const;
  /// Those that say where files are and how they are encoded.
  void setFiles() const;

 private:
  const Invocation& op_;
  OperatorCode& code_;
  std::string prefix_;
};

/// Those of an `SplReadOptions`.
void setReadOptions(const Invocation& op, const Options& options,
                    const std::vector<std::string>& omitted);

}  // namespace weir::compiler::toolkit::files
