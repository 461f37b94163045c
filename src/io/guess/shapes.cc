#include "io/guess/shapes.h"

#include "io/text/ascii.h"

namespace weir::guess {
namespace {

/// A zero in front makes a code of a number, and a pair above 12 is no month.
std::uint64_t shapeOfDigits(std::string_view digits, bool isFraction) {
  const std::size_t size = digits.size();
  if (isFraction && size > 4) return 256 + 4 * (size + (3 - size % 3) % 3);
  const bool zero = digits[0] == '0' && size > 1;
  const bool noMonth = size == 2 && digits[0] * 10 + digits[1] > '1' * 10 + '2';
  return 256 + 4 * size + (zero ? 1 : 0) + (noMonth ? 2 : 0);
}

}  // namespace

bool ValueShapes::isNew(std::size_t column, std::string_view text) {
  // A column with more is text, or else a reader will stop at the value that does not fit.
  constexpr std::size_t shapesMax = 400, withLettersMax = 100;
  if (column >= columns_.size()) columns_.resize(column + 1);
  Column& own = columns_[column];
  if (own.all.size() >= shapesMax || own.withLetters >= withLettersMax) return false;
  std::uint64_t shape = 1;
  bool hasLetters = false;
  const auto add = [&shape](std::uint64_t part) { shape = (shape ^ part) * 0x9E3779B97F4A7C15; };
  for (char before = 0; !text.empty();) {
    if (isDigit(text.front())) {
      const std::string_view digits = consumeWhile(text, [](char c) { return isDigit(c); });
      // The parts of a time of day settle nothing.
      add(before == ':' || text.starts_with(':') ? 256 : shapeOfDigits(digits, before == '.'));
    } else {
      before = text.front();
      hasLetters |= isLetter(before) && before != 'T' && before != 'Z' && toLower(before) != 'e';
      add(static_cast<unsigned char>(before));
      text.remove_prefix(1);
    }
  }
  std::uint64_t& recent = own.recent[shape >> 56];
  if (recent == shape) return false;
  recent = shape;
  if (!own.all.insert(shape).second) return false;
  own.withLetters += hasLetters ? 1 : 0;
  return true;
}

}  // namespace weir::guess
