#include "io/csv/scanner.h"

#include <array>
#include <bit>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/csv/scanner.cc"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::csv_text::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

/// A bit for each byte of a block, the first byte lowest.
using Bits = std::uint64_t;
constexpr std::size_t blockBytes = 64;

struct Block {
  Bits fieldEnds = 0, recordEnds = 0, lineBreaks = 0;
  /// Line ends within quotes, and text straight after a closing quote.
  Bits oddities = 0;
  /// After the last byte.
  Place place = Place::FieldStart;
  bool afterCr = false;
};

HWY_NOINLINE Block walkBlock(std::string_view bytes, const Dialect& dialect, Place place,
                             bool afterCr) {
  Block block{.place = place, .afterCr = afterCr};
  Bits bit = 1;
  for (const char c : bytes) {
    const Place next = placeAfter(block.place, c, dialect);
    if (endsField(block.place, c, dialect)) block.fieldEnds |= bit;
    if (isLineEnd(c)) (isSheltered(block.place) ? block.oddities : block.recordEnds) |= bit;
    if (block.place == Place::AfterQuote && next == Place::Unquoted) block.oddities |= bit;
    if (breaksLine(c, block.afterCr)) block.lineBreaks |= bit;
    block.place = next;
    block.afterCr = c == '\r';
    bit <<= 1;
  }
  return block;
}

// The bytes of a block that are any of `wanted`.
template <class... Chars>
HWY_INLINE Bits bitsOf(const char* bytes, char wanted, Chars... alsoWanted) {
  static_assert(std::endian::native == std::endian::little);
  const simd::CappedTag<std::uint8_t, blockBytes> tag;
  Bits all = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < blockBytes; i += simd::Lanes(tag)) {
    const auto vector = simd::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes + i));
    auto equal = simd::Eq(vector, simd::Set(tag, static_cast<std::uint8_t>(wanted)));
    ((equal =
          simd::Or(equal, simd::Eq(vector, simd::Set(tag, static_cast<std::uint8_t>(alsoWanted))))),
     ...);
    Bits some = 0;
    simd::StoreMaskBits(tag, equal, reinterpret_cast<std::uint8_t*>(&some));
    all |= some << i;
  }
  return all;
}

HWY_INLINE Bits prefixParity(Bits bits) {
#pragma GCC unroll 6
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// The bytes after `bits`, and the first byte if the last of the block before was like them.
HWY_INLINE Bits following(Bits bits, bool carry) { return (bits << 1) | (carry ? 1 : 0); }

HWY_INLINE bool atLastByte(Bits bits) { return (bits >> 63) != 0; }

HWY_INLINE Bits lineBreaksOf(Bits crs, Bits lfs, bool afterCr) {
  return crs | (lfs & ~following(crs, afterCr));
}

// Supposes that each quote opens or closes a quoted text, and walks the block if one does not.
HWY_INLINE Block scanBlock(const char* bytes, const Dialect& dialect, Place place, bool afterCr) {
  const Bits crs = bitsOf(bytes, '\r'), lfs = bitsOf(bytes, '\n');
  const Bits quotes = dialect.quote ? bitsOf(bytes, *dialect.quote) : 0;
  Block block{.fieldEnds = bitsOf(bytes, dialect.separator) | crs | lfs,
              .recordEnds = crs | lfs,
              .lineBreaks = lineBreaksOf(crs, lfs, afterCr),
              .afterCr = atLastByte(crs)};
  if (quotes == 0 && place <= Place::Unquoted && bytes[blockBytes - 1] != ' ') {
    block.place = atLastByte(block.fieldEnds) ? Place::FieldStart : Place::Unquoted;
    return block;
  }

  const Bits quoted = prefixParity(quotes) ^ (place == Place::Quoted ? ~Bits{0} : 0);
  const Bits closing = quotes & ~quoted;
  const Bits afterClosing = following(closing, place == Place::AfterQuote);
  block.oddities = (block.recordEnds & quoted) | (afterClosing & ~(block.fieldEnds | quotes));
  block.fieldEnds &= ~quoted;
  block.recordEnds &= ~quoted;

  // The carry of an addition moves each field's start past its leading spaces.
  const Bits spaces = dialect.separator == ' ' ? 0 : bitsOf(bytes, ' ');
  Bits starts = following(block.fieldEnds, place == Place::FieldStart);
  const bool onlySpacesSinceStart = __builtin_add_overflow(starts, spaces, &starts);
  if ((quotes & quoted & ~(starts | afterClosing)) != 0) {
    return walkBlock({bytes, blockBytes}, dialect, place, afterCr);
  }
  block.place = atLastByte(quoted)                                    ? Place::Quoted
                : atLastByte(closing)                                 ? Place::AfterQuote
                : atLastByte(block.fieldEnds) || onlySpacesSinceStart ? Place::FieldStart
                                                                      : Place::Unquoted;
  return block;
}

HWY_INLINE Block blockAt(std::string_view text, std::size_t offset, const Dialect& dialect,
                         Scanner scanner, const Block& before) {
  if (scanner == Scanner::Simd && offset + blockBytes <= text.size() &&
      (!dialect.escape ||
       (before.place <= Place::Quoted && bitsOf(text.data() + offset, *dialect.escape) == 0))) {
    return scanBlock(text.data() + offset, dialect, before.place, before.afterCr);
  }
  return walkBlock(text.substr(offset, blockBytes), dialect, before.place, before.afterCr);
}

// Cutting is the serial part of reading, and up to the first quote it need only count lines.
HWY_INLINE void passUnquotedRecords(std::string_view text, const Dialect& dialect, Cut& cut) {
  if (isSheltered(cut.place)) return;
  std::string_view rest = text.substr(cut.scanned);
  if (dialect.quote) rest = rest.substr(0, rest.find(*dialect.quote));
  if (dialect.escape) rest = rest.substr(0, rest.find(*dialect.escape));
  while (!rest.empty() && !isLineEnd(rest.back())) rest.remove_suffix(1);
  if (rest.empty()) return;
  cut.size = cut.scanned += rest.size();
  for (; rest.size() >= blockBytes; rest.remove_prefix(blockBytes)) {
    const Bits crs = bitsOf(&rest.front(), '\r'), lfs = bitsOf(&rest.front(), '\n');
    cut.lineBreaksScanned += std::popcount(lineBreaksOf(crs, lfs, cut.afterCr));
    cut.afterCr = atLastByte(crs);
  }
  cut.lineBreaks = cut.lineBreaksScanned += countLineBreaks(rest, cut.afterCr);
  cut.place = Place::FieldStart;
  cut.afterCr = text[cut.size - 1] == '\r';
}

void extendCutHere(std::string_view text, Dialect dialect, Cut& result, Scanner scanner) {
  Cut cut = result;
  if (scanner == Scanner::Simd) passUnquotedRecords(text, dialect, cut);
  Block block{.place = cut.place, .afterCr = cut.afterCr};
  for (std::size_t offset = cut.scanned; offset < text.size(); offset += blockBytes) {
    block = blockAt(text, offset, dialect, scanner, block);
    if (block.recordEnds != 0) {
      const int bytesAfter = std::countl_zero(block.recordEnds);
      cut.size = offset + blockBytes - bytesAfter;
      cut.lineBreaks = cut.lineBreaksScanned + std::popcount(block.lineBreaks << bytesAfter);
    }
    cut.lineBreaksScanned += std::popcount(block.lineBreaks);
  }
  cut.scanned = text.size();
  cut.place = block.place;
  cut.afterCr = block.afterCr;
  result = cut;
}

// Anything if there is none. `std::countr_zero` would test for that with a branch.
HWY_INLINE std::size_t lowestBit(Bits bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _tzcnt_u64(bits);
#else
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | (Bits{1} << 63));
#endif
}

// Stores `valueOf` what is left of `bits` as each is cleared. Whole groups are stored, whether or
// not there are that many bits, as a loop that stopped exactly would be mispredicted in each block.
// `volatile` keeps the compiler from gathering a group into a vector, which is much slower.
template <int Group, class ValueOf>
HWY_INLINE void storeForEachBit(Bits bits, volatile std::uint32_t* into, ValueOf valueOf) {
  static_assert(Group <= FieldIndex::slack);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < Group; ++i) {
      *into++ = static_cast<std::uint32_t>(valueOf(bits));
      bits &= bits - 1;
    }
  } while (bits != 0);
}

// `blockFrom` is given each offset in turn, and the block before it.
template <class BlockFrom>
HWY_INLINE void indexBlocks(std::size_t size, FieldIndex& index, BlockFrom blockFrom) {
  std::uint32_t* const fieldEnds = index.fieldEnds;
  std::uint32_t* recordEnds = index.recordEnds;
  std::size_t fields = 0;
  Bits oddities = 0;
  Block block;
  for (std::size_t offset = 0; offset < size; offset += blockBytes) {
    block = blockFrom(offset, block);
    const Bits ends = block.fieldEnds;
    storeForEachBit<8>(ends, fieldEnds + fields,
                       [=](Bits left) HWY_ATTR { return offset + lowestBit(left); });
    storeForEachBit<2>(block.recordEnds, recordEnds, [=](Bits left) HWY_ATTR {
      return fields + std::popcount(ends & (left ^ (left - 1)));
    });
    fields += std::popcount(ends);
    recordEnds += std::popcount(block.recordEnds);
    oddities |= block.oddities;
  }
  index.records = recordEnds - index.recordEnds;
  index.oddQuotes = oddities != 0;
}

// Text without quotes needs half the comparisons, and no state from block to block.
HWY_NOINLINE void indexUnquoted(std::string_view text, char separator, FieldIndex& index) {
  std::array<char, blockBytes> last{};
  last.fill('a');  // A letter is never a separator.
  text.copy(last.data(), blockBytes, text.size() / blockBytes * blockBytes);
  indexBlocks(text.size(), index, [&](std::size_t offset, const Block&) HWY_ATTR {
    const char* bytes = offset + blockBytes <= text.size() ? text.data() + offset : last.data();
    return Block{.fieldEnds = bitsOf(bytes, '\r', '\n', separator),
                 .recordEnds = bitsOf(bytes, '\r', '\n')};
  });
}

void indexFieldsHere(std::string_view text, Dialect dialect, FieldIndex& index, Scanner scanner) {
  const bool hasQuotes = dialect.quote && text.find(*dialect.quote) != std::string_view::npos;
  if (scanner == Scanner::Simd && !hasQuotes && !dialect.escape)
    return indexUnquoted(text, dialect.separator, index);
  indexBlocks(text.size(), index, [&](std::size_t offset, const Block& before) HWY_ATTR {
    return blockAt(text, offset, dialect, scanner, before);
  });
}

}  // namespace
}  // namespace weir::csv_text::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir::csv_text {

HWY_EXPORT(extendCutHere);
HWY_EXPORT(indexFieldsHere);

void extendCut(std::string_view text, const Dialect& dialect, Cut& cut, Scanner scanner) {
  HWY_DYNAMIC_DISPATCH(extendCutHere)(text, dialect, cut, scanner);
}

void indexFields(std::string_view text, const Dialect& dialect, FieldIndex& index,
                 Scanner scanner) {
  HWY_DYNAMIC_DISPATCH(indexFieldsHere)(text, dialect, index, scanner);
}

}  // namespace weir::csv_text
#endif
