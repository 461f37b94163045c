#include "operators/pattern/search.h"

#include <algorithm>

namespace weir::detail::pattern {
namespace {

/// Before every row. What depends on it holds for this attempt alone.
constexpr Position wholeAttempt = -1;

std::size_t sizeOf(const StepProgress& step) {
  return static_cast<std::size_t>(step.end - step.begin);
}

void takeKnownRows(StepProgress& step, std::size_t most) {
  const KnownRun& known = step.known;
  if (step.end < known.begin || step.end >= known.end || step.end - step.begin < known.depth)
    return;
  const auto available = static_cast<std::size_t>(known.end - step.begin);
  step.end = step.begin + static_cast<Position>(std::min(available, most));
}

/// The step is about to take the row at its end.
void learnRow(StepProgress& step) {
  KnownRun& known = step.known;
  if (step.reach < step.begin || (step.end >= known.begin && step.end < known.end)) return;
  if (step.end != known.end) known = {step.end};
  known.end = step.end + 1;
  known.depth = std::max(known.depth, step.end - step.reach);
}

}  // namespace

Plan::Plan(PatternSpec spec) : PatternSpec(std::move(spec)) {
  check();
  for (PatternStep& step : steps) {
    variables.push_back(variable(step.name));
    if (step.least == step.most) step.isReluctant = false;
  }
  skipVariable = variable(skipTarget);
}

Search::Search(const Plan& plan, KeyContext& key, const void* newest, Timestamp now)
    : plan_(plan),
      key_(key),
      own_(key.state<KeyRows>()),
      newest_(newest),
      now_(now),
      time_(now),
      end_(own_.first + static_cast<Position>(own_.rows.size())) {}

bool Search::mayStart() {
  const PatternStep& step = plan_.steps.front();
  return step.least == 0 || !step.condition || step.condition(newest_, *this);
}

Search::Outcome Search::run(bool isClosed) {
  if (own_.entered == 0) {
    own_.steps.resize(plan_.steps.size());
    own_.folds.clear();
    enterStep(own_.first);
  }
  partial_.clear();
  for (;;) {
    const Move move = extendStep(isClosed);
    time_ = now_;
    if (move == Move::Wait) return Outcome::Undecided;
    if (move == Move::Back) {
      if (!backtrack()) break;
    } else if (own_.entered == plan_.steps.size()) {
      return Outcome::Matched;
    } else {
      enterStep(entered().back().end);
    }
  }
  if (partial_.empty()) return Outcome::Failed;
  std::ranges::copy(partial_, own_.steps.begin());
  own_.entered = partial_.size();
  own_.folds.clear();
  return Outcome::TimedOut;
}

void Search::enterStep(Position position) {
  StepProgress& step = own_.steps[own_.entered++];
  step.begin = step.end = position;
  step.restFails = false;
}

/// Has the latest step take rows, until it is time to try the next one or to give up.
Search::Move Search::extendStep(bool isClosed) {
  const PatternStep& rule = plan_.steps[own_.entered - 1];
  StepProgress& step = entered().back();
  for (;; ++step.end, step.restFails = false) {
    if (!step.restFails) {
      takeKnownRows(step, rule.most);
      step.reach = step.end;
    }
    const bool hasEnough = sizeOf(step) >= rule.least, isFull = sizeOf(step) == rule.most;
    if (hasEnough && !step.restFails && (rule.isReluctant || isFull)) return Move::Forward;
    if (isFull) return Move::Back;
    const Move withoutRow = hasEnough && !rule.isReluctant ? Move::Forward : Move::Back;
    if (step.end == end_) {
      if (!isClosed) return Move::Wait;
      dependOn(wholeAttempt);
      if (withoutRow == Move::Back && partial_.empty())
        partial_.assign(entered().begin(), entered().end());
      return withoutRow;
    }
    if (!meets(rule, step.end)) return withoutRow;
    if (hasEnough || !rule.isReluctant) learnRow(step);
  }
}

/// Returns to the latest reluctant step, unless a gap lies after it.
bool Search::backtrack() {
  while (own_.entered > 1 && !plan_.steps[own_.entered - 1].isGap()) {
    if (!plan_.steps[--own_.entered - 1].isReluctant) continue;
    StepProgress& step = entered().back();
    step.restFails = true;
    std::erase_if(own_.folds, [&](const RunningFold& each) { return each.end > step.end; });
    return true;
  }
  return false;
}

bool Search::meets(const PatternStep& step, Position position) {
  countTest();
  if (!step.condition) return true;
  const HeldRow& row = held(position);
  time_ = row.time;
  const bool isInHand = newest_ != nullptr && position == end_ - 1;
  return step.condition(isInHand ? newest_ : key_.rows().unpack(row.row), *this);
}

void Search::moveOn(Outcome outcome) {
  const Position next = outcome == Outcome::Matched ? nextStart() : own_.first + 1;
  for (; own_.first < next; ++own_.first) own_.rows.take(0);
  own_.entered = 0;
}

Position Search::nextStart() const {
  const Position second = own_.first + 1, pastLast = entered().back().end;
  if (plan_.skip == AfterMatch::ToNextRow) return second;
  if (plan_.skip == AfterMatch::PastLastRow) return pastLast;
  const From from = plan_.skip == AfterMatch::ToFirst ? From::First : From::Last;
  return std::max(second, locate(plan_.skipVariable, from, 0).value_or(pastLast));
}

std::size_t Search::count(std::size_t variable) {
  dependOn(wholeAttempt);
  std::size_t total = 0;
  for (std::size_t i = 0; i < own_.entered; ++i) {
    if (belongs(i, variable)) total += sizeOf(own_.steps[i]);
  }
  return total;
}

bool Search::find(std::size_t variable, From from, std::size_t offset, void* tuple) {
  const std::optional<Position> position = locate(variable, from, offset);
  dependOn(from == From::Last ? position.value_or(wholeAttempt) : wholeAttempt);
  if (position && tuple != nullptr) key_.rows().unpack(0, held(*position).row.bytes(), tuple);
  return position.has_value();
}

void Search::throwMissing(std::size_t variable, std::size_t offset) const {
  throw DataError("the match has no row" +
                  (variable == all ? "" : " of \"" + plan_.steps[variable].name + '"') +
                  (offset == 0 ? "" : " at the offset " + std::to_string(offset)) +
                  ": ask first whether it has one");
}

const std::any& Search::fold(std::size_t variable, const std::type_info& type,
                             std::optional<std::int64_t> identity, const AddRow& add) {
  dependOn(wholeAttempt);
  auto running = std::ranges::find_if(own_.folds, [&](const RunningFold& each) {
    return each.variable == variable && each.identity == identity && *each.type == type;
  });
  if (running == own_.folds.end()) {
    running = own_.folds.insert(running, {variable, &type, identity});
  } else if (!identity) {
    *running = {variable, &type};
  }
  for (std::size_t i = 0; i < own_.entered; ++i) {
    if (!belongs(i, variable)) continue;
    const StepProgress& step = own_.steps[i];
    for (Position position = std::max(step.begin, running->end); position < step.end; ++position) {
      countTest();
      // The row that is being tested has the other slot.
      add(running->state, key_.rows().unpack(held(position).row, 1),
          static_cast<Arrival>(position - own_.first));
      running->end = position + 1;
    }
  }
  return running->state;
}

bool Search::belongs(std::size_t step, std::size_t variable) const {
  return variable == all ? !plan_.steps[step].isGap() : plan_.variables[step] == variable;
}

std::optional<Position> Search::locate(std::size_t variable, From from, std::size_t offset) const {
  for (std::size_t passed = 0; passed < own_.entered; ++passed) {
    const std::size_t i = from == From::First ? passed : own_.entered - 1 - passed;
    if (!belongs(i, variable)) continue;
    const StepProgress& step = own_.steps[i];
    if (offset < sizeOf(step)) {
      const auto distance = static_cast<Position>(offset);
      return from == From::First ? step.begin + distance : step.end - 1 - distance;
    }
    offset -= sizeOf(step);
  }
  return std::nullopt;
}

const HeldRow& Search::held(Position position) const {
  return own_.rows[static_cast<std::size_t>(position - own_.first)];
}

void Search::dependOn(Position position) {
  for (StepProgress& step : entered()) step.reach = std::min(step.reach, position);
}

void Search::countTest() {
  if (++tests_ <= plan_.limits.testsMax) return;
  throw DataError("the pattern \"" + plan_.text() + "\" has made more than " +
                  std::to_string(plan_.limits.testsMax) + " tests at once on the " +
                  std::to_string(own_.rows.size()) +
                  " rows of one key: give it a shorter time limit, stricter conditions or fewer "
                  "reluctant steps, or raise testsMax");
}

}  // namespace weir::detail::pattern
