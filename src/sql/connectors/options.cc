#include "sql/connectors/options.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "io/text/ascii.h"

namespace weir::sql {
namespace {

std::vector<std::string> splitAt(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = consumeWhile(text, [&](char c) { return c != separator; });
    if (!trimBlanks(part).empty()) parts.emplace_back(trimBlanks(part));
    consume(text, {&separator, 1});
  }
  return parts;
}

template <class Number, class... Base>
bool readWhole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end();
}

struct Unit {
  /// With blanks between.
  std::string_view names;
  std::int64_t size;
};

/// A count, and perhaps one of the units. Without one it counts the first.
std::optional<std::int64_t> readQuantity(std::string_view text, std::initializer_list<Unit> units) {
  text = trimBlanks(text);
  std::int64_t count = 0;
  if (!readWhole(consumeWhile(text, isDigit), count)) return std::nullopt;
  text = trimBlanks(text);
  const auto isIt = [&](const std::string& name) { return equalIgnoringCase(name, text); };
  for (const Unit& unit : units) {
    if (!text.empty() && std::ranges::none_of(optionNames(unit.names), isIt)) continue;
    if (__builtin_mul_overflow(count, unit.size, &count)) break;
    return count;
  }
  return std::nullopt;
}

bool fitsPattern(std::string_view key, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return key == pattern;
  return key.size() >= pattern.size() && key.starts_with(pattern.substr(0, star)) &&
         key.ends_with(pattern.substr(star + 1));
}

}  // namespace

std::vector<std::string> optionNames(std::string_view text) { return splitAt(text, ' '); }

bool isSecret(std::string_view key) {
  std::string folded;
  for (const char c : key) folded += c == '-' || c == '_' ? '.' : toLower(c);
  const auto has = [&](const std::string& word) { return folded.find(word) != std::string::npos; };
  // These name a column, whatever that is called.
  if (folded.starts_with("fields.") || folded.starts_with("columns.")) return false;
  return folded.ends_with(".key") ||
         std::ranges::any_of(
             optionNames(
                 "password passwd passphrase secret jaas token credential apikey accesskey "
                 "privatekey key.pem auth.params user.info oauthbearer.config authorization"),
             has);
}

const Option* TableOptions::find(std::string_view name) const {
  const auto found = std::ranges::find(table_->options, keyOf(name), &Option::key);
  return found == table_->options.end() ? nullptr : &*found;
}

std::vector<std::pair<std::string, std::string>> TableOptions::all() const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const Option& option : table_->options) {
    if (std::string_view name = option.key; consume(name, prefix_))
      found.emplace_back(name, option.value);
  }
  return found;
}

const std::string& TableOptions::required(std::string_view name) const {
  if (const Option* option = find(name)) return option->value;
  throw Mistake(table_->span,
                "the table " + quote(table_->name) + " needs the option " + quote(keyOf(name)),
                "add '" + keyOf(name) + "' = '...' to its WITH clause");
}

std::string TableOptions::text(std::string_view name, std::string_view otherwise) const {
  const Option* option = find(name);
  return option != nullptr ? option->value : std::string(otherwise);
}

std::vector<std::string> TableOptions::list(std::string_view name) const {
  return splitAt(text(name), ';');
}

std::optional<bool> TableOptions::flag(std::string_view name) const {
  if (find(name) == nullptr) return std::nullopt;
  return choice(name, {"true", "false"}) == 0;
}

std::optional<std::int64_t> TableOptions::integer(std::string_view name, std::int64_t least,
                                                  std::int64_t greatest) const {
  if (find(name) == nullptr) return std::nullopt;
  std::int64_t number = 0;
  if (!readWhole(trimBlanks(required(name)), number)) throw refusal(name, "is no whole number");
  if (number < least) throw refusal(name, "is less than " + std::to_string(least));
  if (number > greatest) throw refusal(name, "is more than " + std::to_string(greatest));
  return number;
}

std::optional<double> TableOptions::real(std::string_view name) const {
  if (find(name) == nullptr) return std::nullopt;
  if (double number = 0; readWhole(trimBlanks(required(name)), number) && std::isfinite(number))
    return number;
  throw refusal(name, "is no number");
}

std::optional<Duration> TableOptions::duration(std::string_view name) const {
  if (find(name) == nullptr) return std::nullopt;
  constexpr std::int64_t second = 1'000'000'000;
  const std::optional<std::int64_t> ticks =
      readQuantity(required(name), {{"ms milli millis millisecond milliseconds", second / 1000},
                                    {"ns nano nanos nanosecond nanoseconds", 1},
                                    {"us µs micro micros microsecond microseconds", 1000},
                                    {"s sec secs second seconds", second},
                                    {"m min mins minute minutes", 60 * second},
                                    {"h hour hours", 3600 * second},
                                    {"d day days", 86'400 * second}});
  if (!ticks) throw refusal(name, "is no duration", "write one as '500 ms', '10 s' or '30 min'");
  return Duration(*ticks);
}

std::optional<std::uint64_t> TableOptions::bytes(std::string_view name) const {
  if (find(name) == nullptr) return std::nullopt;
  const std::optional<std::int64_t> size =
      readQuantity(required(name), {{"b bytes", 1},
                                    {"k kb kibibytes", std::int64_t{1} << 10},
                                    {"m mb mebibytes", std::int64_t{1} << 20},
                                    {"g gb gibibytes", std::int64_t{1} << 30},
                                    {"t tb tebibytes", std::int64_t{1} << 40}});
  if (!size) throw refusal(name, "is no size", "write one as '64 kb' or '128 mb'");
  return *size;
}

std::optional<char> TableOptions::character(std::string_view name) const {
  if (find(name) == nullptr) return std::nullopt;
  std::string_view value = required(name);
  if (value.size() == 1) return value.front();
  if (value == "\\t") return '\t';
  if (value == "\\\\") return '\\';
  unsigned code = 0;
  const int base = consume(value, "\\u") ? 16 : consume(value, "\\") ? 8 : 0;
  if (base != 0 && readWhole(value, code, base) && code < 0x80) return static_cast<char>(code);
  throw refusal(name, "is not one ASCII character", "a tab is '\\t'");
}

std::size_t TableOptions::choice(std::string_view name,
                                 std::initializer_list<std::string_view> words) const {
  const std::string value = text(name, *words.begin());
  const auto* found = std::ranges::find_if(
      words, [&](std::string_view word) { return equalIgnoringCase(word, trimBlanks(value)); });
  if (found != words.end()) return found - words.begin();
  const std::vector<std::string> all(words.begin(), words.end());
  throw refusal(name, "is not " + listOf(all), didYouMean(value, all));
}

Mistake TableOptions::refusal(std::string_view name, const std::string& flaw,
                              const std::string& fix) const {
  const Option* option = find(name);
  const std::string subject = "the option " + quote(keyOf(name));
  if (option == nullptr) return {table_->span, subject + ' ' + flaw, fix};
  if (isSecret(option->key)) return {option->span, subject + ' ' + flaw};
  return {option->span, subject + ", " + excerpt(option->value) + ", " + flaw, fix};
}

void TableOptions::checkKeys(std::span<const std::string> known) const {
  for (const Option& option : table_->options) {
    const auto fits = [&](const std::string& pattern) { return fitsPattern(option.key, pattern); };
    if (std::ranges::any_of(known, fits)) continue;
    std::string fix = didYouMean(option.key, known);
    const auto lacksPrefix = std::ranges::find_if(
        known, [&](const std::string& key) { return key.ends_with('.' + option.key); });
    if (fix.empty() && lacksPrefix != known.end())
      fix = "did you mean " + quote(*lacksPrefix) + '?';
    throw Mistake(option.span,
                  "the table " + quote(table_->name) + " can have no option " + quote(option.key),
                  fix);
  }
}

}  // namespace weir::sql
