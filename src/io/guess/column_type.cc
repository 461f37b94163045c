#include "io/guess/column_type.h"

#include <algorithm>
#include <map>

#include "io/text/ascii.h"
#include "io/text/local_times.h"
#include "io/text/money.h"

namespace weir::guess {
namespace {

/// The runs of digits in `text`, if nothing but single dots stands between them.
std::vector<std::string_view> dottedParts(std::string_view text) {
  std::vector<std::string_view> parts;
  do {
    parts.push_back(consumeWhile(text, isDigit));
  } while (!parts.back().empty() && consume(text, "."));
  if (!text.empty() || parts.back().empty()) parts.clear();
  return parts;
}

bool isIdentifier(std::string_view text) {
  const std::vector<std::string_view> parts = dottedParts(text);
  if (parts.size() == 4)
    return std::ranges::all_of(parts, [](auto part) { return part.size() < 3 || part <= "255"; });
  // As money, CAD100 would have a blank or a fraction.
  const auto isLetterOrDigit = [](char c) { return isLetter(c) || isDigit(c); };
  if (text.size() > 3 && isLetter(text[0]) && isDigit(text.back()) &&
      std::ranges::all_of(text, isLetterOrDigit))
    return true;
  constexpr std::size_t telephoneDigits = 9;
  const bool plus = consume(text, "+");
  const std::string_view digits = consumeWhile(text, isDigit);
  return (digits.size() > 1 && digits[0] == '0') ||
         (plus && text.empty() && digits.size() >= telephoneDigits);
}

bool hasBareExponent(std::string_view text) {
  return !consumeWhile(text, isDigit).empty() && (consume(text, "E") || consume(text, "e")) &&
         std::ranges::all_of(text, isDigit);
}

/// As 1.1 and 1.10 are, among others of that form.
bool areSections(Texts texts) {
  std::map<std::string_view, std::size_t> sizes;
  bool collide = false;
  for (const std::string_view text : texts) {
    const std::vector<std::string_view> parts = dottedParts(text);
    if (parts.size() != 2 || parts[1].size() > 2) return false;
    const std::string_view number = text.substr(0, text.find_last_not_of('0') + 1);
    collide |= sizes.emplace(number, text.size()).first->second != text.size();
  }
  return collide;
}

}  // namespace

Trial tryAs(Type type, Texts texts, const ValueParser& values, ColumnReading reading,
            Notation otherwise) {
  constexpr std::size_t misfitsEnough = 20;
  const Schema& schema = type == Type::Time      ? schemaOf<Timestamp>()
                         : type == Type::Boolean ? schemaOf<bool>()
                                                 : schemaOf<double>();
  Timestamp time;
  double number = 0;
  bool truth = false;
  void* const value = type == Type::Time      ? static_cast<void*>(&time)
                      : type == Type::Boolean ? static_cast<void*>(&truth)
                                              : &number;
  const auto run = [&](ColumnReading first) {
    Trial trial{.reading = first};
    RecentTimes recent;
    for (std::size_t seen = 0; seen < texts.size(); ++seen) {
      ValueContext context{.reading = trial.reading};
      Outcome problem = recent.parseNext(
          context, [&] { return values.parse(texts[seen], schema, value, context); });
      if (!problem) {
        if (context.namesNoYear) recent.add({time});
        trial.reading = context.reading;
        if (type == Type::Time) trial.times.push_back(time);
      } else if (problem->ambiguous) {
        if (trial.doubt) continue;
        trial.doubtful = texts[seen];
        trial.doubt = std::move(problem);
      } else {
        if (trial.misfits++ == 0) trial.misfit = texts[seen];
        if (trial.misfits < misfitsEnough || 2 * trial.misfits <= seen) continue;
        trial.misfits = texts.size();
        break;
      }
    }
    return trial;
  };
  // No likely reading is taken until all the values have had their say.
  if (!isKnown(reading.notation)) reading.notation = Notation::Unknown;
  Trial trial = run(reading);
  if (!trial.doubt) return trial;
  if (!isKnown(trial.reading.notation)) trial.reading.notation = otherwise;
  trial = run(trial.reading);
  trial.leansOnOthers = true;
  return trial;
}

bool areCodes(Texts texts) {
  const auto hasFraction = [](const std::string& text) {
    return text.find_first_of(".,") != std::string::npos;
  };
  const auto hasDigit = [](const std::string& text) { return std::ranges::any_of(text, isDigit); };
  return std::ranges::any_of(texts, isIdentifier) || std::ranges::none_of(texts, hasDigit) ||
         areSections(texts) ||
         (std::ranges::any_of(texts, hasBareExponent) && std::ranges::none_of(texts, hasFraction));
}

Type typeOfNumbers(Texts texts, const ColumnReading& reading) {
  const char mark = reading.notation == Notation::Comma ? ',' : '.';
  bool fractions = false;
  WideInteger largestWhole = 0;
  for (const std::string& text : texts) {
    ColumnReading own = reading;
    std::string plain;
    if (readAmount(trimBlanks(text), own, plain) || text.find(mark) != std::string::npos ||
        plain.find('e') != std::string::npos) {
      fractions = true;
    } else {
      const WideInteger whole = scaleNumber(plain, 0).value;
      largestWhole = std::max({largestWhole, whole, -whole - 1});
    }
  }
  // Whole numbers that a type would round are identifiers.
  if (largestWhole > (fractions ? WideInteger{1} << 53 : INT64_MAX)) return Type::Text;
  return fractions ? Type::Float : Type::Integer;
}

bool areVersions(Texts texts) {
  return std::ranges::any_of(texts, [](const std::string& text) {
    const std::vector<std::string_view> parts = dottedParts(text);
    const auto has = [&](std::size_t digits) {
      return std::ranges::count(parts, digits, &std::string_view::size) > 0;
    };
    return parts.size() == 3 && has(1) && !has(4);
  });
}

bool maySpellDates(Texts texts) {
  return std::ranges::all_of(texts, [](const std::string& text) {
    return std::ranges::all_of(text, isDigit) &&
           (text.size() == 12 || (text.size() == 10 && text[0] != '1'));
  });
}

bool areBooleans(Texts texts) {
  return std::ranges::all_of(texts, [](const std::string& text) {
    return std::ranges::any_of(std::initializer_list<const char*>{"true", "false", "yes", "no"},
                               [&](const char* word) { return equalIgnoringCase(text, word); });
  });
}

}  // namespace weir::guess
