#pragma once

// Random patterns, and a model that backtracks over all the rows of a key and remembers nothing.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "weir/weir.h"

namespace weir::test::patterns {

struct Row {
  int id = 0, key = 0, value = 0, second = 0;
};
WEIR_FIELDS(Row, id, key, value, second);

/// The rows that the model has taken, with the functions of a `Match`.
struct Taken {
  std::vector<std::pair<std::string, Row>> rows;

  std::vector<Row> of(const std::string& name) const {
    std::vector<Row> found;
    for (const auto& [own, row] : rows) {
      if (name.empty() || name == own) found.push_back(row);
    }
    return found;
  }
  std::size_t count(const std::string& name) const { return of(name).size(); }
  bool has(const std::string& name, std::size_t offset) const { return offset < count(name); }
  Row first(const std::string& name, std::size_t offset) const { return of(name).at(offset); }
  Row last(const std::string& name, std::size_t offset) const {
    return first(name, count(name) - 1 - offset);
  }
};

inline std::int64_t totalOf(const Taken& taken, const std::string& name) {
  std::int64_t total = 0;
  for (const Row& row : taken.of(name)) total += row.value;
  return total;
}
inline std::int64_t totalOf(const Match<Row>& match, const std::string& name) {
  return match.aggregate(name, sum(&Row::value)).value_or(0);
}

struct Condition {
  int kind = 0, number = 0;
  /// What it looks at.
  std::string name;
  std::size_t offset = 0;

  bool operator()(const Row& row, const auto& before) const {
    switch (kind) {
      case 0:
        return true;
      case 1:
        return row.value <= number;
      case 2:
        return row.value != number;
      case 3:
        return !before.has(name, offset) || row.value >= before.last(name, offset).value;
      case 4:
        return before.has(name, offset) && row.value != before.last(name, offset).value;
      case 5:
        return !before.has(name, offset) || row.value != before.first(name, offset).value;
      case 6:
        return (static_cast<int>(before.count(name)) + row.value) % 4 != number;
      default:
        return (totalOf(before, name) + row.value) % 4 != number;
    }
  }
};

struct Rule {
  std::string name;
  Condition condition;
  std::size_t least = 1, most = 1;
  bool isReluctant = false, followsGap = false;
};

/// A match or a partial one: its time, and the ids of each variable's rows.
std::string showMatch(const std::vector<Rule>& rules, int second, const auto& match) {
  std::string text = '@' + std::to_string(second);
  for (const Rule& rule : rules) {
    text += ' ' + rule.name + std::to_string(totalOf(match, rule.name)) + ':';
    for (std::size_t i = 0; i < match.count(rule.name); ++i)
      text += std::to_string(match.first(rule.name, i).id) + ',';
  }
  return text;
}

struct Query {
  /// The last watermark.
  static constexpr int lastSecond = 1000;

  std::vector<Rule> rules;
  /// None if it is 0.
  int within = 0;
  AfterMatch skip = AfterMatch::PastLastRow;
  std::string target;
  bool ordersTies = false;

  explicit Query(std::mt19937& random) {
    const auto pick = [&](std::size_t count) { return static_cast<int>(random() % count); };
    constexpr std::size_t many = PatternStep::unbounded;
    const std::vector<std::pair<std::size_t, std::size_t>> counts{
        {1, 1}, {1, 1}, {2, 2}, {0, 1}, {0, many}, {1, many}, {1, many}, {2, many}, {1, 3}};
    rules.resize(1 + pick(4));
    for (Rule& rule : rules) rule.name = std::string(1, static_cast<char>('A' + pick(4)));
    bool hasRow = false;
    for (Rule& rule : rules) {
      rule.condition = {pick(8), pick(4), pick(3) == 0 ? "" : rules[pick(rules.size())].name,
                        static_cast<std::size_t>(pick(3) / 2)};
      std::tie(rule.least, rule.most) = counts[pick(counts.size())];
      rule.isReluctant = pick(3) == 0;
      rule.followsGap = hasRow && pick(4) == 0;
      hasRow = rule.least > 0 || (hasRow && !rule.followsGap);
    }
    if (!hasRow) rules.back().least = 1;
    within = pick(3) == 0 ? 0 : 1 + pick(12);
    skip = static_cast<AfterMatch>(pick(4));
    target = rules[pick(rules.size())].name;
    ordersTies = pick(4) == 0;
  }

  Pattern<Row> pattern() const {
    Pattern<Row> made(rules[0].name, rules[0].condition);
    for (const Rule& rule : rules) {
      if (&rule != rules.data()) {
        made = rule.followsGap ? made.later(rule.name, rule.condition)
                               : made.then(rule.name, rule.condition);
      }
      made = made.times(rule.least, rule.most);
      if (rule.isReluctant) made = made.reluctant();
    }
    if (within > 0) made = made.within(std::chrono::seconds(within));
    if (skip == AfterMatch::ToNextRow) made = made.skipToNextRow();
    if (skip == AfterMatch::ToFirst) made = made.skipToFirst(target);
    if (skip == AfterMatch::ToLast) made = made.skipToLast(target);
    return ordersTies ? made.tiesBy(descending(&Row::value)) : made;
  }
};

/// The search for a match from one row.
class Attempt {
 public:
  Attempt(const Query& query, const std::vector<Row>& rows, std::size_t start)
      : query_(query), rows_(rows), limit_(start) {
    deadline_ = query.within > 0 ? rows[start].second + query.within : Query::lastSecond;
    while (limit_ < rows.size() && rows[limit_].second < deadline_) ++limit_;
    enter(0, start, {});
  }

  std::optional<Taken> match, partial;
  /// Past the match's last row.
  std::size_t end = 0;
  /// When the outcome was known.
  int decided = 0;

 private:
  // Each of these returns whether the search is over.
  bool enter(std::size_t step, std::size_t at, const Taken& taken) {
    if (step == query_.rules.size()) {
      match = taken;
      end = at;
      return true;
    }
    if (!query_.rules[step].followsGap) return repeat(step, 0, at, taken);
    while (!repeat(step, 0, at, taken) && at < limit_) ++at;
    return true;
  }

  bool repeat(std::size_t step, std::size_t count, std::size_t at, const Taken& taken) {
    const Rule& rule = query_.rules[step];
    const bool hasEnough = count >= rule.least;
    if (hasEnough && rule.isReluctant && enter(step + 1, at, taken)) return true;
    if (count < rule.most) {
      decided = std::max(decided, at < limit_ ? rows_[at].second : deadline_);
      if (at < limit_ && rule.condition(rows_[at], taken)) {
        Taken more = taken;
        more.rows.emplace_back(rule.name, rows_[at]);
        return repeat(step, count + 1, at + 1, more);
      }
    }
    if (hasEnough && !rule.isReluctant) return enter(step + 1, at, taken);
    if (count < rule.most && at == limit_ && !partial) partial = taken;
    return false;
  }

  const Query& query_;
  const std::vector<Row>& rows_;
  std::size_t limit_;
  int deadline_ = 0;
};

struct Answer {
  std::vector<std::string> matches, partials;

  /// Adds those of one key, whose rows are in order of arrival.
  void add(const Query& query, std::vector<Row> rows) {
    std::ranges::stable_sort(rows, {}, [&](const Row& row) {
      return std::pair(row.second, query.ordersTies ? -row.value : 0);
    });
    int now = 0;
    for (std::size_t start = 0; start < rows.size();) {
      const Attempt attempt(query, rows, start++);
      now = std::max(now, attempt.decided);
      if (!attempt.match) {
        if (attempt.partial) partials.push_back(showMatch(query.rules, now, *attempt.partial));
        continue;
      }
      matches.push_back(showMatch(query.rules, now, *attempt.match));
      if (query.skip == AfterMatch::ToNextRow) continue;
      const std::vector<Row> targets = attempt.match->of(query.target);
      std::size_t next = attempt.end;
      if (query.skip != AfterMatch::PastLastRow && !targets.empty()) {
        const int id = query.skip == AfterMatch::ToFirst ? targets.front().id : targets.back().id;
        next = static_cast<std::size_t>(std::ranges::find(rows, id, &Row::id) - rows.begin());
      }
      start = std::max(start, next);
    }
  }
};

}  // namespace weir::test::patterns
