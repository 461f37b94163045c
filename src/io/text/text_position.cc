#include "io/text/text_position.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <utility>

#include "weir/core/checkpoint.h"

namespace weir {
namespace {

std::uint64_t fold(std::uint64_t hash, std::string_view bytes) {
  const std::array<std::uint64_t, 2> both{hash, XXH3_64bits(bytes.data(), bytes.size())};
  return XXH3_64bits(both.data(), sizeof both);
}

constexpr std::array<std::pair<Notation, char>, 4> notationCodes{{{Notation::Point, '.'},
                                                                  {Notation::Comma, ','},
                                                                  {Notation::LikelyPoint, 'p'},
                                                                  {Notation::Unknown, '?'}}};

}  // namespace

std::string TextPosition::save() const {
  char code = '?';
  for (const auto& [value, itsCode] : notationCodes) {
    if (value == notation) code = itsCode;
  }
  Checkpoint checkpoint;
  detail::save(checkpoint, static_cast<std::uint8_t>(format), offset, line, blocksHash, hash,
               version, verbatim, sawUtf8, finished, afterCr, code, beforeFirstRecord);
  return std::move(checkpoint).bytes();
}

std::optional<TextPosition> TextPosition::load(const std::string& bytes) {
  TextPosition p;
  std::uint8_t format = 0;
  char code = 0;
  try {
    Checkpoint checkpoint(bytes);
    detail::load(checkpoint, format, p.offset, p.line, p.blocksHash, p.hash, p.version, p.verbatim,
                 p.sawUtf8, p.finished, p.afterCr, code, p.beforeFirstRecord);
  } catch (const StateError&) {
    return std::nullopt;
  }
  p.format = static_cast<TextFormat>(format);
  for (const auto& [value, itsCode] : notationCodes) {
    if (itsCode == code) p.notation = value;
  }
  return p;
}

void TextTrail::add(std::string_view text) {
  offset += text.size();
  if (!rest.empty()) {
    const std::size_t size = std::min(text.size(), blockBytes - rest.size());
    rest += text.substr(0, size);
    text.remove_prefix(size);
    if (rest.size() < blockBytes) return;
    blocksHash = fold(blocksHash, rest);
  }
  for (; text.size() >= blockBytes; text.remove_prefix(blockBytes)) {
    blocksHash = fold(blocksHash, text.substr(0, blockBytes));
  }
  rest = text;
}

std::uint64_t TextTrail::hash() const { return fold(blocksHash, rest); }

TextPosition TextTrail::end(TextFormat format, std::uint64_t line) const {
  return {.format = format,
          .offset = offset,
          .line = line,
          .blocksHash = blocksHash,
          .hash = hash(),
          .version = version,
          .verbatim = offset <= findings.verbatimBytes,
          .sawUtf8 = findings.sawUtf8};
}

}  // namespace weir
