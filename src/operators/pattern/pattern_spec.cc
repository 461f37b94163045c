#include "weir/operators/relational/pattern_spec.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace weir {
namespace {

std::string inQuotes(std::string_view text) { return '"' + std::string(text) + '"'; }

class PatternParser {
 public:
  explicit PatternParser(std::string_view text) : rest_(text) {}

  /// pattern = { "..." | name [ repetition [ "?" ] ] }
  std::vector<PatternStep> steps() {
    std::vector<PatternStep> all;
    for (skipSpace(); !rest_.empty(); skipSpace()) {
      if (accept("...")) {
        all.push_back(PatternStep::gap());
        continue;
      }
      PatternStep& step = all.emplace_back(name());
      if (repetition(step)) step.isReluctant = accept("?");
    }
    return all;
  }

 private:
  std::string name() {
    if (rest_.starts_with('|'))
      throw UsageError("a pattern has no alternatives: give one variable a condition with ||");
    if (rest_.starts_with('('))
      throw UsageError("a pattern has no groups: write its variables one after another");
    const auto isLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, isLetter));
    if (word.empty() || std::isdigit(static_cast<unsigned char>(word[0])) != 0)
      fail("a variable or \"...\"");
    rest_.remove_prefix(word.size());
    return word;
  }

  /// repetition = "*" | "+" | "?" | "{" number "}" | "{" [ number ] "," [ number ] "}"
  bool repetition(PatternStep& step) {
    const auto set = [&](std::size_t least, std::size_t most) {
      step.least = least;
      step.most = most;
      return true;
    };
    if (accept("*")) return set(0, PatternStep::unbounded);
    if (accept("+")) return set(1, PatternStep::unbounded);
    if (accept("?")) return set(0, 1);
    if (!accept("{")) return false;
    const std::optional<std::size_t> least = number();
    const bool isRange = accept(",");
    if (!least && !isRange) fail("a count");
    const std::size_t most = isRange ? number().value_or(PatternStep::unbounded) : *least;
    if (!accept("}")) fail("\"}\"");
    return set(least.value_or(0), most);
  }

  std::optional<std::size_t> number() {
    skipSpace();
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) fail("a smaller count");
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  bool accept(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void skipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  [[noreturn]] void fail(const std::string& wanted) const {
    throw UsageError("the pattern needs " + wanted + " at " +
                     (rest_.empty() ? "its end" : inQuotes(rest_)));
  }

  std::string_view rest_;
};

std::string repetitionOf(const PatternStep& step) {
  const std::string least = std::to_string(step.least);
  if (step.least == step.most) return step.least == 1 ? "" : '{' + least + '}';
  std::string text = '{' + least + ',' + std::to_string(step.most) + '}';
  if (step.most == 1 && step.least == 0) text = '?';
  if (step.most == PatternStep::unbounded)
    text = step.least == 0 ? "*" : step.least == 1 ? "+" : '{' + least + ",}";
  return step.isReluctant ? text + '?' : text;
}

void checkSteps(const PatternSpec& pattern) {
  const std::vector<PatternStep>& steps = pattern.steps;
  if (steps.empty()) throw UsageError("a pattern needs a variable");
  for (const PatternStep& step : steps) {
    if (step.most == 0 || step.least > step.most)
      throw UsageError("no row can match " + step.name + repetitionOf(step));
  }
  const bool hasGap = std::ranges::any_of(steps, &PatternStep::isGap);
  for (auto first = steps.begin();;) {
    const auto end = std::find_if(first, steps.end(), std::mem_fn(&PatternStep::isGap));
    if (std::all_of(first, end, [](const PatternStep& step) { return step.least == 0; })) {
      throw UsageError("the pattern " + inQuotes(pattern.text()) +
                       " needs a variable that is not optional" +
                       (hasGap ? " on each side of every gap" : ""));
    }
    if (end == steps.end()) return;
    first = end + 1;
  }
}

}  // namespace

PatternSpec PatternSpec::parse(std::string_view text) { return {PatternParser(text).steps()}; }

std::string PatternSpec::text() const {
  std::string all;
  for (const PatternStep& step : steps) {
    if (!all.empty()) all += ' ';
    all += step.isGap() ? "..." : step.name + repetitionOf(step);
  }
  return all;
}

std::size_t PatternSpec::variable(std::string_view name) const {
  if (name.empty()) return MatchRows::all;
  const auto found = std::ranges::find(steps, name, &PatternStep::name);
  if (found == steps.end())
    throw UsageError("the pattern " + inQuotes(text()) + " has no variable " + inQuotes(name));
  return static_cast<std::size_t>(found - steps.begin());
}

void PatternSpec::define(std::string_view name, const PatternStep::Condition& condition) {
  for (std::size_t i = variable(name); i < steps.size(); ++i) {
    if (steps[i].name == name) steps[i].condition = condition;
  }
}

void PatternSpec::check() const {
  checkSteps(*this);
  if (within && *within <= Duration{})
    throw UsageError("a pattern's time limit must be more than 0, not " + toString(*within));
  if (limits.rowsMax == 0 || limits.testsMax == 0)
    throw UsageError("a pattern's rowsMax and testsMax must be more than 0");
  const bool hasTarget = skip == AfterMatch::ToFirst || skip == AfterMatch::ToLast;
  if (hasTarget && variable(skipTarget) == MatchRows::all)
    throw UsageError("name the variable to skip to");
}

}  // namespace weir
