#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/decode.h"
#include "io/text/numbers.h"

namespace weir {

enum class TextFormat : std::uint8_t { Csv = 1, JsonLines = 2 };

/// A place between two records of a file, and what tells whether the text before it is still the
/// same. Text is what the file holds once it is decompressed and turned into UTF-8.
///
/// This is a released format. It is saved as one tuple in a `Checkpoint`: the members in this
/// order, with `format` as a uint8 and `notation` as one of the characters `.` `,` `p` `?` for
/// `Point`, `Comma`, `LikelyPoint` and `Unknown`. Another layout needs other values of `format`.
struct TextPosition {
  TextFormat format{};
  /// In bytes of text.
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  /// With `fold(h, bytes) = XXH3-64(h, XXH3-64(bytes))`, the two numbers being 8 bytes each, little
  /// endian: 0 folded with each whole block of 16 KiB before the offset, and that with the rest.
  std::uint64_t blocksHash = 0, hash = 0;
  /// The source's version, a space, and the number of the option `encoding`. Empty if unknown.
  std::string version;
  /// While the version is the same: the text so far is the source's own bytes, so it may seek; the
  /// decoder had settled on UTF-8; no text follows.
  bool verbatim = false, sawUtf8 = false, finished = false;
  /// For CSV: an LF that comes next belongs to the line before; how numbers were read.
  bool afterCr = false;
  Notation notation = Notation::Unknown;
  /// For JSON Lines: every line so far was blank.
  bool beforeFirstRecord = false;

  std::string save() const;

  /// Empty if the bytes are not what `save` writes.
  static std::optional<TextPosition> load(const std::string& bytes);
};

/// Sums up the text that has been passed. A copy can go on by itself, which is how a chunk finds a
/// position within it.
struct TextTrail {
  static constexpr std::size_t blockBytes = std::size_t{16} << 10;

  void add(std::string_view text);
  std::uint64_t hash() const;
  TextPosition end(TextFormat format, std::uint64_t line) const;

  std::uint64_t offset = 0, blocksHash = 0;
  /// What follows the last whole block.
  std::string rest;
  std::string version;
  /// They must reach as far as the text that is added.
  TextSource::Findings findings;
};

}  // namespace weir
