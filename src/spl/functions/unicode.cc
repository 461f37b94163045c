// The string functions that need Unicode's tables or other encodings.

#include <iconv.h>
#include <unicase.h>
#include <unistr.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>

#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"

namespace weir::spl::fn {
namespace {

const std::uint8_t* unitsOf(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

Ustring mapCase(const Ustring& text, decltype(u8_tolower)* map) {
  if (text.utf8.empty()) return {};
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> mapped(
      map(unitsOf(text.utf8), text.utf8.size(), nullptr, nullptr, nullptr, &size), std::free);
  if (!mapped) throw std::bad_alloc();
  return {std::string(reinterpret_cast<const char*>(mapped.get()), size)};
}

class Converter {
 public:
  /// From `encoding` to UTF-8, or the other way.
  Converter(const std::string& encoding, bool toUtf8) {
    // To iconv, an empty name is the locale's encoding, and a slash starts an option.
    const bool plain =
        !encoding.empty() && encoding.find_first_of("/\0", 0, 2) == std::string::npos;
    const char* name = plain ? encoding.c_str() : "?";
    state_ = toUtf8 ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
    if (reinterpret_cast<std::intptr_t>(state_) == -1) {
      throw RuntimeError("unknown character encoding " + makeRStringLiteral(encoding) +
                         ": \"iconv --list\" shows the known ones");
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(state_); }

  /// Appends to `output` up to the first thing that it cannot convert, and returns the rest.
  std::string_view convert(std::string_view input, std::string& output) {
    char* next = const_cast<char*>(input.data());
    std::size_t left = input.size();
    while (left > 0 && step(&next, &left, output) == E2BIG) {
    }
    return input.substr(input.size() - left);
  }

  /// Writes what an encoding with states still holds.
  void finish(std::string& output) { step(nullptr, nullptr, output); }

 private:
  int step(char** input, std::size_t* left, std::string& output) {
    std::array<char, 1024> buffer;
    char* end = buffer.data();
    std::size_t room = buffer.size();
    const int error = iconv(state_, input, left, &end, &room) == SIZE_MAX ? errno : 0;
    output.append(buffer.data(), end);
    return error;
  }

  iconv_t state_;
};

/// After bad input, a converter must go on at a whole unit.
std::size_t unitSizeOf(const std::string& encoding) {
  const std::size_t one = convertFromUtf8ToString("a", encoding).size();
  return std::max<std::size_t>(convertFromUtf8ToString("aa", encoding).size() - one, 1);
}

}  // namespace

Ustring lower(const Ustring& text) { return mapCase(text, u8_tolower); }
Ustring upper(const Ustring& text) { return mapCase(text, u8_toupper); }

std::uint32_t toCharacterCode(const Ustring& text) {
  ucs4_t code = 0;
  if (!text.utf8.empty()) u8_mbtouc(&code, unitsOf(text.utf8), text.utf8.size());
  return code;
}

std::string convertToUtf8(const std::string& bytes, const std::string& encoding) {
  Converter converter(encoding, true);
  std::string text;
  std::string_view rest = converter.convert(bytes, text);
  const std::size_t unit = rest.empty() ? 1 : unitSizeOf(encoding);
  while (!rest.empty()) {
    text += "\xEF\xBF\xBD";
    rest = converter.convert(rest.substr(std::min(unit, rest.size())), text);
  }
  converter.finish(text);
  return text;
}

std::string convertToUtf8(const std::vector<std::uint8_t>& bytes, const std::string& encoding) {
  return convertToUtf8(std::string(bytes.begin(), bytes.end()), encoding);
}

std::string convertFromUtf8ToString(const std::string& text, const std::string& encoding) {
  Converter converter(encoding, false);
  const Ustring valid = toUstring(text);
  std::string bytes;
  for (std::string_view rest = converter.convert(valid.utf8, bytes); !rest.empty();) {
    converter.convert("\x1A", bytes);
    ucs4_t skipped = 0;
    rest = converter.convert(rest.substr(u8_mbtouc(&skipped, unitsOf(rest), rest.size())), bytes);
  }
  converter.finish(bytes);
  return bytes;
}

std::vector<std::uint8_t> convertFromUtf8(const std::string& text, const std::string& encoding) {
  const std::string bytes = convertFromUtf8ToString(text, encoding);
  return {bytes.begin(), bytes.end()};
}

}  // namespace weir::spl::fn
