#include "io/csv/formulas.h"

#include "io/text/ascii.h"

namespace weir::csv_text {

bool startsLikeFormula(std::string_view text) {
  // A spreadsheet that trims the cell would find the formula behind the spaces.
  consumeWhile(text, [](char c) { return c == ' '; });
  return !text.empty() &&
         std::string_view("=+-@\t\r\n").find(text.front()) != std::string_view::npos;
}

bool needsGuard(std::string_view text) {
  consumeWhile(text, [](char c) { return c == '\''; });
  consumeWhile(text, [](char c) { return isBlank(c) || c == '\r' || c == '\n'; });
  if (text.empty()) return false;
  const char first = text.front();
  // A call has a bracket, a link to a program a bar, and one to another sheet an exclamation mark.
  return first == '=' || ((first == '+' || first == '-' || first == '@') &&
                          text.find_first_of("(|!") != std::string_view::npos);
}

}  // namespace weir::csv_text
