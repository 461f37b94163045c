#include "io/text/money.h"

#include <unictype.h>

#include <algorithm>
#include <utility>

#include "io/text/ascii.h"
#include "io/text/utf8.h"

namespace weir {
namespace {

/// Letters count only if they are known, since "12 PCS" and "ABC123" are no money.
bool isCurrency(std::string_view word) {
  constexpr std::string_view words =
      " USD EUR GBP JPY CHF CAD AUD NZD CNY HKD SGD INR KRW SEK NOK DKK PLN CZK HUF RON TRY RUB UAH"
      " BRL MXN ZAR ILS AED kr kr. zł Kč Ft Fr. ";
  if (word.size() >= ColumnReading().currency.size()) return false;
  if (words.find(" " + std::string(word) + " ") != std::string_view::npos) return true;
  // A country's letters may come first, as in US$ and R$.
  if (consumeWhile(word, [](char c) { return c >= 'A' && c <= 'Z'; }).size() > 2) return false;
  const Character sign = firstCharacter(word);
  return sign.size == word.size() && uc_is_general_category(sign.code, UC_CURRENCY_SYMBOL);
}

/// What stands before and after the digits.
struct Affixes {
  std::string_view currency;
  int signs = 0, opened = 0, closed = 0;
  bool negative = false;

  /// False if it has anything else.
  bool read(std::string_view text) {
    for (std::string_view word = text.substr(0, 0);;) {
      const std::string_view before = text;
      if (!text.empty() && !consumeMark(text)) {
        word = {word.empty() ? text.data() : word.data(), word.size() + 1};
        text.remove_prefix(1);
        continue;
      }
      if (!word.empty() && (!currency.empty() || !isCurrency(word))) return false;
      if (!word.empty()) currency = std::exchange(word, {});
      if (before.empty()) return true;
    }
  }

  bool consumeMark(std::string_view& text) {
    if (consume(text, "-") || consume(text, "−")) {
      negative = true;
      ++signs;
    } else if (consume(text, "+")) {
      ++signs;
    } else if (consume(text, "(")) {
      ++opened;
    } else if (consume(text, ")")) {
      ++closed;
    } else {
      return consume(text, " ") || consume(text, "\u00A0") || consume(text, "\u202F");
    }
    return true;
  }
};

/// Splits off the digits, with a mark that starts them as in $.50. False if it is no amount.
bool splitAmount(std::string_view& text, Affixes& affixes) {
  std::size_t begin = text.find_first_of("0123456789");
  if (begin == std::string_view::npos) return false;
  if (begin > 0 && text[begin - 1] == '.' && (begin == 1 || !isLetter(text[begin - 2]))) --begin;
  const std::size_t end = text.find_last_of("0123456789") + 1;
  if (!affixes.read(text.substr(0, begin)) || affixes.closed > 0) return false;
  const int opened = affixes.opened;
  // After the digits, a plus means "or more".
  if (!affixes.read(text.substr(end)) || text.find('+', end) != std::string_view::npos)
    return false;
  if (affixes.opened != opened || affixes.closed != opened || affixes.signs + opened > 1)
    return false;
  affixes.negative |= opened > 0;
  text = text.substr(begin, end - begin);
  return true;
}

}  // namespace

Outcome readAmount(std::string_view text, ColumnReading& reading, std::string& plain) {
  Affixes affixes;
  std::string_view digits = text;
  const bool isPlain = text.empty() || (isDigit(text.front()) && isDigit(text.back()));
  if (isPlain || !splitAmount(digits, affixes)) return readNumber(text, reading.notation, plain);

  const std::string_view currency = affixes.currency, known = reading.currency.data();
  if (!currency.empty() && !known.empty() && currency != known) {
    return Problem{"is in another currency than the column's, " + std::string(known)};
  }
  Notation notation = reading.notation;
  if (!currency.empty() && !isKnown(notation)) {
    // Three decimals are no likelier than thousands, but $1,200 has thousands wherever it is
    // written.
    const bool english = currency == "$" || currency == "£" || currency == "¥" || currency == "₹";
    const bool grouped = english && currency.data() < digits.data() && digits.size() > 4 &&
                         digits[digits.size() - 4] == ',';
    notation = grouped ? Notation::Point : Notation::Unknown;
  }
  if (Outcome problem = readNumber(digits, notation, plain)) return problem;
  if (affixes.negative) plain.insert(0, "-");
  if (isKnown(notation)) reading.notation = notation;
  std::ranges::copy(currency, reading.currency.begin());
  return {};
}

}  // namespace weir
