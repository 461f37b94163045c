#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/decode.h"
#include "io/text/ledger.h"

namespace weir {

enum class TextFormat : std::uint8_t { Csv = 3, Json = 4, Log = 5 };

/// A place between two records of a file, and what tells whether the text before it is still the
/// same. Text is what the file holds once it is decompressed and turned into UTF-8.
///
/// This is a released format: text_position.cc has the order of the members in a `Checkpoint`.
/// Another layout needs other values of `format`. The values 1 and 2 are CSV and JSON Lines in a
/// layout that ends with `beforeFirstRecord`.
struct TextPosition {
  TextFormat format{};
  /// In bytes of text.
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  /// With `fold(h, bytes) = XXH3-64(h, XXH3-64(bytes))`, the two numbers being 8 bytes each, little
  /// endian: 0 folded with each whole block of 16 KiB before the offset, and that with the rest.
  std::uint64_t blocksHash = 0, hash = 0;
  /// The source's version, a space, and the option `encoding`. Empty if unknown.
  std::string version;
  /// While the version is the same: the text so far is the source's own bytes, so it may seek; no
  /// text follows.
  bool verbatim = false, finished = false;
  /// For CSV: an LF that comes next belongs to the line before; how numbers are read in a column
  /// that does not show it.
  bool afterCr = false;
  Notation notation = Notation::Unknown;
  /// For JSON Lines: every line so far was blank.
  bool beforeFirstRecord = false;
  /// For CSV in which an empty line is a row: the next line end is that of the record before. It is
  /// saved in the place of the member above.
  bool withinLine = false;
  /// The encoding, if it was detected.
  std::string detected;
  /// For CSV: the escape character, if there is one.
  std::optional<char> escape;
  /// For JSON that has not one record a line: the brackets and braces that are open.
  std::optional<std::string> nesting;
  SavedColumns columns;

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
