#include "io/text/ledger.h"

#include <algorithm>
#include <span>
#include <utility>

#include "io/schema_access.h"
#include "io/text/ascii.h"

namespace weir {

Ledger::Ledger(std::string file, std::vector<std::string> names, ColumnStates first,
               const SavedColumns& saved, DecimalMark given)
    : file_(std::move(file)), names_(std::move(names)) {
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (const auto found = saved.find(names_[i]); found != saved.end()) first[i] = found->second;
    first[i].reading.notation = notationOf(given, first[i].reading.notation);
  }
  latest_ = std::make_shared<const ColumnStates>(std::move(first));
}

std::shared_ptr<const ColumnStates> Ledger::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

SavedColumns Ledger::save(const ColumnStates& states) const {
  SavedColumns saved;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i] != ColumnState()) saved[names_[i]] = states[i];
  }
  return saved;
}

std::shared_ptr<const ColumnStates> Ledger::Entries::upTo(std::uint64_t place) const {
  if (changes.empty() && times.empty()) return before;
  auto states = std::make_shared<ColumnStates>(*before);
  for (const Change& change : changes) {
    if (change.place >= place) continue;
    (*states)[change.column].reading = change.reading;
    (*states)[change.column].key = change.key;
  }
  for (const auto& [column, noted] : times) {
    const auto end = std::ranges::lower_bound(noted, place, {}, &NotedTime::place);
    const auto count = std::min<std::ptrdiff_t>(end - noted.begin(), RecentTimes::countMax);
    for (auto each = end - count; each != end; ++each) (*states)[column].recent.add(each->time);
  }
  return states;
}

LedgerPage::LedgerPage(Ledger& ledger, std::vector<std::string>& warnings)
    : ledger_(ledger), warnings_(warnings) {
  const std::lock_guard lock(ledger_.mutex_);
  known_ = ledger_.latest_;
  caughtUp_ = ledger_.open_.empty();
  if (caughtUp_) entries_->before = known_;
  ledger_.open_.push_back(entries_);
}

void LedgerPage::finish() {
  if (std::exchange(finished_, true)) return;
  const std::lock_guard lock(ledger_.mutex_);
  entries_->finished = true;
  for (auto& open = ledger_.open_; !open.empty() && open.front()->finished;) {
    ledger_.latest_ = open.front()->upTo(UINT64_MAX);
    open.pop_front();
    if (!open.empty()) open.front()->before = ledger_.latest_;
  }
  ledger_.advanced_.notify_all();
}

void LedgerPage::awaitTurn() const {
  std::unique_lock lock(ledger_.mutex_);
  ledger_.advanced_.wait(lock, [this] { return entries_->before != nullptr; });
}

bool LedgerPage::catchUp() {
  if (std::exchange(caughtUp_, true)) return false;
  awaitTurn();
  known_ = entries_->before;
  return true;
}

void LedgerPage::change(std::size_t column, const ColumnReading& reading, const std::string& key) {
  if (!finished_) entries_->changes.push_back({place_, column, reading, key});
  auto states = std::make_shared<ColumnStates>(*known_);
  (*states)[column].reading = reading;
  (*states)[column].key = key;
  known_ = std::move(states);
}

const std::string& LedgerPage::settleKey(std::size_t column, std::string_view key) {
  if (known(column).key.empty()) catchUp();
  if (known(column).key.empty() && !key.empty())
    change(column, known(column).reading, std::string(key));
  return known(column).key;
}

SavedColumns LedgerPage::saveBefore(std::uint64_t place) const {
  awaitTurn();
  return ledger_.save(*entries_->upTo(place));
}

RecentTimes LedgerPage::recentTimes(std::size_t column, bool needsAll) {
  std::vector<Ledger::NotedTime>& noted = entries_->times[column];
  while (!noted.empty() && noted.back().place >= place_) noted.pop_back();
  const std::size_t count = std::min(noted.size(), RecentTimes::countMax);
  if (needsAll && count < RecentTimes::countMax) catchUp();
  RecentTimes recent = caughtUp_ ? (*entries_->before)[column].recent : RecentTimes();
  for (const Ledger::NotedTime& each : std::span(noted).last(count)) recent.add(each.time);
  return recent;
}

template <class Parse>
Outcome LedgerPage::placeInTime(std::size_t column, ValueContext& context, const Parse& parse) {
  const bool repeated = context.repeatedAfter > Duration::zero();
  const auto time = [&] { return context.localTime.value_or(minTime); };
  std::vector<Ledger::NotedTime>& noted = entries_->times[column];
  // Most times need no other to place them.
  if (!repeated && !context.namesNoYear && !noted.empty() && noted.back().place < place_ &&
      !noted.back().time.firstOfTwo) {
    noted.push_back({place_, {time()}});
    return {};
  }
  const RecentTimes recent = recentTimes(column, repeated || context.namesNoYear);
  const RecentTimes::Verdict verdict = recent.judge(time(), context.repeatedAfter);
  context.secondTime = verdict.secondTime;
  if (Outcome problem = verdict.secondTime ? parse() : Outcome()) return problem;
  if (verdict.doubtful && !ledger_.warnedOfTimes_.exchange(true)) {
    warn(ledger_.file_ + ":" + std::to_string(line_) + ": here or just before, the column " +
         excerpt(ledger_.names_[column]) +
         " has times that the clocks showed twice, and the order of the rows does not tell which "
         "is meant, so they may be an hour off");
  }
  const bool firstOfTwo = context.repeatedAfter > Duration::zero() && !verdict.secondTime;
  noted.push_back({place_, {time(), firstOfTwo}});
  return {};
}

Outcome LedgerPage::parse(const ValueParser& values, std::size_t column, std::string_view text,
                          const Schema& schema, void* value) {
  const bool isTime = detail::isTemporal(detail::contentOf(schema));
  ValueContext context;
  const auto parse = [&] { return values.parse(text, schema, value, context); };
  const auto parseAnew = [&] {
    context = {.reading = known(column).reading};
    if (!values.guessesYears() || !isTime || finished_) return parse();
    return recentTimes(column, true).parseNext(context, parse);
  };
  Outcome problem = parseAnew();
  const bool wasOpen = (problem && problem->ambiguous) || context.reading != known(column).reading;
  if (wasOpen && catchUp()) problem = parseAnew();
  if (problem) return problem;
  if (context.reading != known(column).reading) change(column, context.reading, known(column).key);
  return context.localTime && !finished_ ? placeInTime(column, context, parse) : Outcome();
}

}  // namespace weir
