#pragma once

#include <string>
#include <string_view>

#include "weir/io/schema.h"

namespace weir::detail {

/// Reads values in SPL's text form. A function that returns false has set `fault`, and has stopped
/// at the text that is wrong, or at the end if the text was right so far.
class TextScanner {
 public:
  explicit TextScanner(std::string_view text) : rest(text) {}

  /// These two pass over white space first.
  bool read(const Schema& schema, void* value);
  bool expect(char wanted);

  void skipSpace();

  /// Says that `wanted` should have come next.
  bool failExpecting(const std::string& wanted);

  std::string_view rest;
  std::string fault;
  /// If the fault is that the text ends within a string: its quote.
  char openQuote = 0;

 private:
  bool accept(char wanted);
  bool acceptWord(std::string_view word);
  std::string_view nextWord() const;
  bool fail(std::string_view text, const std::string& reason);

  bool readBool(bool& value);
  bool readInteger(const Schema& schema, void* value);
  template <class Float>
  bool readFloat(const Schema& schema, Float& value);
  bool readString(const Schema& schema, std::string& value);
  bool readEscape(std::string& value);
  bool readBytes(std::string& value);
  bool readTime(const Schema& schema, void* value);
  bool readEnum(const Schema& schema, void* value);
  bool readCollection(const Schema& schema, void* value);
  bool readStruct(const Schema& schema, void* value);
};

}  // namespace weir::detail
