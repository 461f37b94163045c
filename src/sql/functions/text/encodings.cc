// Text for bytes and bytes for text: hexadecimal, Base64, character sets and digests.

#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "io/text/base64.h"
#include "io/text/hex.h"
#include "io/text/utf8.h"
#include "sql/functions/characters.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

void capitalizeDigits(std::string& text) {
  for (char& c : text) c = static_cast<char>(c >= 'a' ? c - 32 : c);
}

/// A negative number is taken as 64 bits.
template <int Base>
void spellInBase(Arguments arguments, Value& result) {
  std::array<char, 64> digits{};
  const auto bits = static_cast<std::uint64_t>(arguments.integer(0));
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), bits, Base).ptr;
  capitalizeDigits(result.editText().assign(digits.data(), end));
}

void hexOfBytes(Arguments arguments, Value& result) {
  checkResultSize(Int128{2} * arguments.text(0).size());
  appendHex(arguments.text(0), emptyText(result));
  capitalizeDigits(result.editText());
}

void bytesOfHex(Arguments arguments, Value& result) {
  const std::string_view digits = arguments.text(0);
  std::string& bytes = result.editText();
  const std::size_t odd = digits.size() % 2;
  if (!parseHex(digits.substr(odd), bytes) || (odd != 0 && hexValue(digits[0]) < 0))
    return result.setNull();
  // Flink's manual has a digit without a partner become a zero byte.
  bytes.insert(0, odd, '\0');
}

void toBase64(Arguments arguments, Value& result) {
  checkResultSize(Int128{4} * (arguments.text(0).size() / 3));
  appendBase64(arguments.text(0), emptyText(result));
}

void fromBase64(Arguments arguments, Value& result) {
  if (!parseBase64(arguments.text(0), result.editText()))
    throw Failure(excerpt(arguments.text(0)) + " is not Base64");
}

enum class Charset : std::uint8_t { Utf8, Ascii, Latin1, Utf16, Utf16Big, Utf16Little };

Charset charsetNamed(std::string_view name) {
  static constexpr std::array<std::string_view, 6> names{"UTF-8",  "US-ASCII", "ISO-8859-1",
                                                         "UTF-16", "UTF-16BE", "UTF-16LE"};
  if (equalIgnoringCase(name, "UTF8")) return Charset::Utf8;
  for (std::size_t i = 0; i < names.size(); ++i)
    if (equalIgnoringCase(name, names[i])) return static_cast<Charset>(i);
  throw Failure("the character set " + excerpt(name) + " is not " +
                listOf(std::vector<std::string>(names.begin(), names.end())));
}

void encodeText(Arguments arguments, Value& result) {
  const Charset charset = charsetNamed(arguments.text(1));
  std::string_view text = arguments.text(0);
  if (charset == Charset::Utf8) return result.setText(text);
  std::string& bytes = emptyText(result);
  if (charset < Charset::Utf16) {
    const char32_t last = charset == Charset::Ascii ? 0x7f : 0xff;
    while (!text.empty()) {
      const Character character = firstCharacter(takeCharacter(text));
      bytes +=
          character.size != 0 && character.code <= last ? static_cast<char>(character.code) : '?';
    }
    return;
  }
  checkResultSize(Int128{2} * text.size());
  if (charset == Charset::Utf16 && !text.empty()) bytes = "\xfe\xff";
  const int firstShift = charset == Charset::Utf16Little ? 0 : 8;
  for (const char16_t unit : toUtf16(text))
    bytes += {static_cast<char>(unit >> firstShift), static_cast<char>(unit >> (8 - firstShift))};
}

void decodeBytes(Arguments arguments, Value& result) {
  constexpr char16_t unknown = 0xfffd;
  Charset charset = charsetNamed(arguments.text(1));
  std::string_view bytes = arguments.text(0);
  if (charset == Charset::Utf8) return mendUtf8(result.editText() = bytes);
  if (charset == Charset::Utf16 && !consume(bytes, "\xfe\xff") && consume(bytes, "\xff\xfe"))
    charset = Charset::Utf16Little;
  const auto byteAt = [&](std::size_t i) { return char16_t{static_cast<unsigned char>(bytes[i])}; };
  std::u16string units;
  if (charset < Charset::Utf16) {
    for (std::size_t i = 0; i < bytes.size(); ++i)
      units += charset == Charset::Ascii && byteAt(i) > 0x7f ? unknown : byteAt(i);
  } else {
    const std::size_t high = charset == Charset::Utf16Little ? 1 : 0;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
      units += static_cast<char16_t>(byteAt(i + high) << 8 | byteAt(i + 1 - high));
    if (bytes.size() % 2 != 0) units += unknown;
  }
  appendUtf16(emptyText(result), units);
  checkResultSize(result.text().size());
}

void setDigest(const nettle_hash& hash, std::string_view bytes, Value& result) {
  // No other hash here has a larger state or digest.
  sha512_ctx state;
  std::array<std::uint8_t, SHA512_DIGEST_SIZE> digest{};
  hash.init(&state);
  hash.update(&state, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  hash.digest(&state, hash.digest_size, digest.data());
  appendHex({reinterpret_cast<const char*>(digest.data()), hash.digest_size}, emptyText(result));
}

ExpressionPtr bindDigest(Call& call, const nettle_hash& hash) {
  return call.strict(
      {Type::Char, static_cast<int>(2 * hash.digest_size)},
      [&hash](Arguments arguments, Value& result) { setDigest(hash, arguments.text(0), result); });
}

void digestOfSize(Arguments arguments, Value& result) {
  for (const nettle_hash* const hash :
       {&nettle_sha224, &nettle_sha256, &nettle_sha384, &nettle_sha512})
    if (arguments.integer(1) == std::int64_t{hash->digest_size} * 8)
      return setDigest(*hash, arguments.text(0), result);
  throw Failure("SHA2 has 224, 256, 384 or 512 bits");
}

/// The magnitude of the hash that Java specifies for a string.
void hashCode(Arguments arguments, Value& result) {
  std::uint32_t hash = 0;
  for (const char16_t unit : toUtf16(arguments.text(0))) hash = hash * 31 + unit;
  result.setInteger(static_cast<std::int32_t>(hash >> 31 != 0 ? -hash : hash));
}

}  // namespace

FunctionTable encodingFunctions() {
  static constexpr Function table[] = {
      {"BIN", "INT", Type::VarChar, spellInBase<2>},
      {"HEX", "INT", Type::VarChar, spellInBase<16>},
      {"HEX", "STRING|BYTES", Type::VarChar, hexOfBytes},
      {"UNHEX", "STRING", Type::VarBinary, bytesOfHex},
      {"TO_BASE64", "STRING|BYTES", Type::VarChar, toBase64},
      {"FROM_BASE64", "STRING|BYTES", Type::VarChar, fromBase64, Function::MayFail},
      {"ENCODE", "STRING, STRING", Type::VarBinary, encodeText, Function::MayFail},
      {"DECODE", "BYTES, STRING", Type::VarChar, decodeBytes, Function::MayFail},
      {"MD5", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_md5); }},
      {"SHA1", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_sha1); }},
      {"SHA224", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_sha224); }},
      {"SHA256", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_sha256); }},
      {"SHA384", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_sha384); }},
      {"SHA512", "STRING|BYTES", [](Call& call) { return bindDigest(call, nettle_sha512); }},
      {"SHA2", "STRING|BYTES, INT", Type::VarChar, digestOfSize, Function::MayFail},
      {"HASH_CODE", "STRING", Type::Int, hashCode},
  };
  return table;
}

}  // namespace weir::sql
