#pragma once

// spl.string. Positions and lengths count bytes in an rstring and code points in a ustring.

#include <cstdint>
#include <string>
#include <vector>

#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

inline std::int32_t length(const std::string& text) {
  return static_cast<std::int32_t>(text.size());
}
inline std::int32_t length(const Ustring& text) {
  return static_cast<std::int32_t>(lengthOf(text));
}

std::string lower(std::string text);
std::string upper(std::string text);
Ustring lower(const Ustring& text);
Ustring upper(const Ustring& text);

std::string substring(const std::string& text, std::int32_t start, std::int32_t count);
Ustring substring(const Ustring& text, std::int32_t start, std::int32_t count);

// These templates are compiled once, in the library, for both kinds of string.

template <Text S>
S trim(const S& text, const S& characters);
template <Text S>
S ltrim(const S& text, const S& characters);
template <Text S>
S rtrim(const S& text, const S& characters);

template <Text S>
std::int32_t findFirst(const S& text, const S& part, std::int32_t from = 0);
template <Text S>
std::int32_t findLast(const S& text, const S& part, std::int32_t from);
template <Text S>
std::int32_t findFirstOf(const S& text, const S& characters, std::int32_t from = 0);
template <Text S>
std::int32_t findLastOf(const S& text, const S& characters, std::int32_t from);
template <Text S>
std::int32_t findFirstNotOf(const S& text, const S& characters, std::int32_t from = 0);
template <Text S>
std::int32_t findLastNotOf(const S& text, const S& characters, std::int32_t from);

template <Text S>
void tokenize(const S& text, const S& delimiter, bool keepEmpty, bool anyCharacter,
              std::vector<S>& tokens);

template <Text S>
std::vector<S> tokenize(const S& text, const S& delimiters, bool keepEmpty) {
  std::vector<S> tokens;
  fn::tokenize(text, delimiters, keepEmpty, true, tokens);
  return tokens;
}

template <Text S>
std::vector<S> csvTokenize(const S& text) {
  return fn::tokenize(text, S{","}, true);
}

std::vector<std::string> regexMatch(const std::string& text, const std::string& pattern);
std::vector<Ustring> regexMatch(const Ustring& text, const Ustring& pattern);
std::vector<std::string> regexMatchPerl(const std::string& text, const std::string& pattern);
std::vector<Ustring> regexMatchPerl(const Ustring& text, const Ustring& pattern);

std::string regexReplace(const std::string& text, const std::string& pattern,
                         const std::string& replacement, bool global);
Ustring regexReplace(const Ustring& text, const Ustring& pattern, const Ustring& replacement,
                     bool global);
std::string regexReplacePerl(const std::string& text, const std::string& pattern,
                             const std::string& replacement, bool global);
Ustring regexReplacePerl(const Ustring& text, const Ustring& pattern, const Ustring& replacement,
                         bool global);

std::string makeRStringLiteral(const std::string& text);
std::string interpretRStringLiteral(const std::string& literal);
inline std::string makeUStringLiteral(const Ustring& text) { return makeRStringLiteral(text.utf8); }
inline Ustring interpretUStringLiteral(const std::string& literal) {
  return toUstring(interpretRStringLiteral(literal));
}

std::string convertToUtf8(const std::string& bytes, const std::string& encoding);
std::string convertToUtf8(const std::vector<std::uint8_t>& bytes, const std::string& encoding);
std::string convertFromUtf8ToString(const std::string& text, const std::string& encoding);
std::vector<std::uint8_t> convertFromUtf8(const std::string& text, const std::string& encoding);

inline std::uint32_t toCharacterCode(const std::string& text) {
  return static_cast<unsigned char>(text[0]);
}
std::uint32_t toCharacterCode(const Ustring& text);

inline std::string concat(const std::string& first, const std::string& second) {
  return first + second;
}
inline void appendM(std::string& text, const std::string& more) { text += more; }

inline std::string convertFromBlob(const Blob& blob) { return blob.bytes; }
inline Blob convertToBlob(const std::string& text) { return {text}; }

}  // namespace weir::spl::fn
