#include "sql/operators/accumulators.h"

#include <algorithm>
#include <cmath>

#include "sql/functions/functions.h"
#include "sql/values/packing.h"

namespace weir::sql {
namespace {

using Function = AggregateCall::Function;
using Counts = Accumulator::Counts;

[[noreturn]] void throwOverflow(const PlacedCall& call) {
  throw DataError("overflow: " + call.text + " does not fit in " + call.type.text() +
                  (call.type.is(Type::Decimal) ? "" : "; CAST its argument to a wider type"));
}

/// Null if the call passes over the row. COUNT(*) gets any value.
[[gnu::always_inline]] inline const Value* argumentOf(const PlacedCall& call, const Value* row) {
  if (call.filter && !row[*call.filter].isTrue()) return nullptr;
  if (!call.argument) return row;
  return row[*call.argument].isNull() && !call.keepsNulls ? nullptr : &row[*call.argument];
}

std::string packed(const PlacedCall& call, const Value& value) {
  std::string bytes;
  packAsKey(value, call.argumentType, bytes);
  return bytes;
}

void unpackInto(std::string_view bytes, const PlacedCall& call, Value& value) {
  unpack(bytes, call.argumentType, value);
}

/// Of a value that is neither a text nor floating.
Int128 wholeOf(const Value& value) {
  if (value.form() == Value::Form::Integer) return value.integer();
  if (value.form() == Value::Form::Decimal) return value.decimal();
  return value.form() == Value::Form::Moment ? value.moment().inNanoseconds()
                                             : Int128{value.boolean()};
}

void addWhole(const PlacedCall& call, Accumulator& own, Int128 amount) {
  if (__builtin_add_overflow(own.whole, amount, &own.whole)) throwOverflow(call);
}

bool isMax(const PlacedCall& call) { return call.function == Function::Max; }

template <class T>
[[gnu::always_inline]] inline void keepExtreme(bool keepsGreater, bool isFirst, T& kept,
                                               const T& next) {
  if constexpr (std::is_floating_point_v<T>) {
    // NaN is the greatest.
    isFirst |= std::isnan(keepsGreater ? next : kept);
  }
  if (isFirst) {
    kept = next;
  } else if (keepsGreater) {
    kept = kept < next ? next : kept;
  } else {
    kept = next < kept ? next : kept;
  }
}

/// Whether a row at this place takes over as the first or the last.
bool isEndmost(const PlacedCall& call, Accumulator& own, const std::string& order, Int128 arrival) {
  const auto comparison = std::tie(order, arrival) <=> std::tie(own.more().order, own.whole);
  return own.count == 0 ||
         (call.function == Function::Last ? std::is_gt(comparison) : std::is_lt(comparison));
}

[[gnu::noinline]] void foldRest(const PlacedCall& call, Accumulator& own, const Value& value,
                                const Value* row, Arrival arrival) {
  Accumulator::Rest& rest = own.more();
  std::string order;
  appendOrder(row, call.order, order);
  switch (call.function) {
    case Function::Min:
    case Function::Max:
      return keepExtreme(isMax(call), own.count == 0, rest.value, value.text());
    case Function::PopulationVariance:
    case Function::SampleVariance:
      return detail::Moments<double>::add(rest.moments, value.real(), arrival);
    case Function::Array:
      pack(value, call.argumentType,
           rest.list.emplace_back(arrival, std::pair(order, "")).second.second);
      return;
    case Function::Multiset:
      if (!call.isDistinct) Counts::add(rest.counts, packed(call, value), arrival);
      return;
    case Function::Own:
      return call.own->add(rest.value, value, arrival);
    default:
      if (!isEndmost(call, own, order, arrival)) return;
      own.whole = arrival;
      rest.order = order;
      rest.value.clear();
      pack(value, call.argumentType, rest.value);
  }
}

[[gnu::always_inline]] inline void fold(const PlacedCall& call, Accumulator& own,
                                        const Value& value, const Value* row, Arrival arrival) {
  const Function function = call.function;
  if (function == Function::Sum || function == Function::Average) {
    if (value.form() == Value::Form::Real) {
      own.real += value.real();
    } else {
      addWhole(call, own, wholeOf(value));
    }
  } else if ((function == Function::Min || function == Function::Max) &&
             value.form() != Value::Form::Text) {
    if (value.form() == Value::Form::Real || value.form() == Value::Form::Single) {
      keepExtreme<double>(isMax(call), own.count == 0, own.real,
                          value.form() == Value::Form::Real ? value.real() : value.single());
    } else {
      keepExtreme(isMax(call), own.count == 0, own.whole, wholeOf(value));
    }
  } else if (function != Function::Count) {
    foldRest(call, own, value, row, arrival);
  }
  ++own.count;
}

bool countsNumbers(const PlacedCall& call) {
  return call.function == Function::Count && call.argumentType.isInteger();
}

/// Counts the value once more or once less, and returns whether it is new or has gone.
[[gnu::always_inline]] inline bool tally(const PlacedCall& call, Accumulator& own,
                                         const Value& value, std::optional<Arrival> arrival) {
  const auto change = [&]<class Key>(auto& counts, const Key& key) {
    const std::size_t before = counts.size();
    arrival ? detail::Tally<Key>::add(counts, key, *arrival)
            : detail::Tally<Key>::remove(counts, key);
    return counts.size() != before;
  };
  return countsNumbers(call) ? change(own.more().numbers, value.integer())
                             : change(own.more().counts, packed(call, value));
}

[[gnu::noinline]] void addToAny(const PlacedCall& call, Accumulator& own, const Value* row,
                                Arrival arrival) {
  const Value* const value = argumentOf(call, row);
  if (value != nullptr && (!call.isDistinct || tally(call, own, *value, arrival)))
    fold(call, own, *value, row, arrival);
}

/// Those that both have must count once, and as early as either had them.
void mergeDistinct(const PlacedCall& call, Accumulator& own, const Accumulator& other) {
  if (countsNumbers(call)) {
    Accumulator::Numbers::merge(own.more().numbers, other.rest.front().numbers);
    own.count = std::ssize(own.more().numbers);
    return;
  }
  Counts::State& counts = own.more().counts;
  Value value;
  for (const auto& [bytes, entry] : other.rest.front().counts) {
    if (call.function == Function::Array || counts.find(bytes) != counts.end()) continue;
    if (call.function != Function::Count) unpackInto(bytes, call, value);
    fold(call, own, value, nullptr, entry.first);
  }
  Counts::merge(counts, other.rest.front().counts);
}

void mergeLists(const PlacedCall& call, Accumulator& own, const Accumulator& other) {
  Accumulator::List::State& list = own.more().list;
  Accumulator::List::merge(list, other.rest.front().list);
  if (!call.isDistinct) return;
  Counts::State seen;
  std::erase_if(list, [&](const auto& entry) { return ++seen[entry.second.second].count > 1; });
}

void mergeOne(const PlacedCall& call, Accumulator& own, const Accumulator& other) {
  if (call.isDistinct) mergeDistinct(call, own, other);
  if (call.isDistinct && call.function != Function::Array) return;
  switch (call.function) {
    case Function::Count:
    case Function::Sum:
    case Function::Average:
      addWhole(call, own, other.whole);
      own.real += other.real;
      break;
    case Function::Min:
    case Function::Max:
      keepExtreme(isMax(call), false, own.whole, other.whole);
      keepExtreme(isMax(call), false, own.real, other.real);
      if (!other.rest.empty())
        keepExtreme(isMax(call), false, own.more().value, other.rest.front().value);
      break;
    case Function::PopulationVariance:
    case Function::SampleVariance:
      detail::Moments<double>::merge(own.more().moments, other.rest.front().moments);
      break;
    case Function::Array:
      mergeLists(call, own, other);
      break;
    case Function::Multiset:
      Counts::merge(own.more().counts, other.rest.front().counts);
      break;
    case Function::Own:
      call.own->merge(own.more().value, other.rest.front().value);
      break;
    default:
      if (!isEndmost(call, own, other.rest.front().order, other.whole)) break;
      own.whole = other.whole;
      own.rest = other.rest;
  }
  own.count += other.count;
}

/// Of a type that is no text and has no parts.
void setNumber(const PlacedCall& call, Int128 whole, double real, Value& result) {
  const Type& type = call.type;
  if (type.is(Type::Double)) return result.setReal(real);
  if (type.is(Type::Float)) return result.setSingle(static_cast<float>(real));
  if (type.is(Type::Boolean)) return result.setBoolean(whole != 0);
  if (type.isTimestamp()) return result.setMoment(Moment::ofNanoseconds(whole));
  constexpr Int128 decimalLimit =
      Int128{10'000'000'000'000'000'000ULL} * 10'000'000'000'000'000'000ULL;
  const Int128 limit = type.is(Type::Decimal)
                           ? decimalLimit
                           : Int128{1} << (type.isInteger() ? type.bits() - 1 : 63);
  if (whole >= limit || whole < (type.is(Type::Decimal) ? 1 - limit : -limit)) throwOverflow(call);
  type.is(Type::Decimal) ? result.setDecimal(whole)
                         : result.setInteger(static_cast<std::int64_t>(whole));
}

void finishAverage(const PlacedCall& call, const Accumulator& own, Value& result) {
  if (call.type.isInteger())
    return result.setInteger(static_cast<std::int64_t>(own.whole / own.count));
  if (!call.type.is(Type::Decimal))
    return setNumber(call, 0,
                     (own.real + static_cast<double>(own.whole)) / static_cast<double>(own.count),
                     result);
  const std::optional<Int128> mean =
      scaledQuotient(own.whole, own.count, call.type.scale - call.argumentType.scale);
  if (!mean) throwOverflow(call);
  result.setDecimal(*mean);
}

void finishRest(const PlacedCall& call, const Accumulator& own, Value& result) {
  detail::checkLoaded(!own.rest.empty());
  const Accumulator::Rest& rest = own.rest.front();
  if (call.function == Function::Min || call.function == Function::Max)
    return result.setText(rest.value);
  if (call.function == Function::PopulationVariance)
    return result.setReal(detail::PopulationVariance<double>::result(rest.moments));
  if (call.function == Function::SampleVariance) {
    const std::optional<double> variance = detail::SampleVariance<double>::result(rest.moments);
    return variance ? result.setReal(*variance) : result.setNull();
  }
  if (call.function == Function::Array) {
    std::vector<const std::pair<std::string, std::string>*> entries;
    for (const auto& entry : rest.list) entries.push_back(&entry.second);
    if (!call.order.empty())
      std::ranges::stable_sort(entries, [](auto* a, auto* b) { return a->first < b->first; });
    Value::Items& items = result.editItems();
    items.resize(entries.size());
    for (std::size_t i = 0; i < items.size(); ++i) unpackInto(entries[i]->second, call, items[i]);
  } else if (call.function == Function::Multiset) {
    Value::Items& items = result.editItems();
    items.clear();
    for (const auto& [bytes, entry] : rest.counts) {
      unpackInto(bytes, call, items.emplace_back());
      items.push_back(Value::ofInteger(call.isDistinct ? 1 : entry.count));
    }
    sortEntries(items);
  } else {
    unpackInto(rest.value, call, result);
  }
}

void finishOne(const PlacedCall& call, const Accumulator& own, Value& result) {
  const Function function = call.function;
  if (function == Function::Count) return result.setInteger(own.count);
  if (function == Function::Own)
    return call.own->finish(own.rest.empty() ? "" : own.rest.front().value, result);
  if (own.count == 0)
    return function == Function::Multiset ? result.editItems().clear() : result.setNull();
  if (function == Function::Average) return finishAverage(call, own, result);
  const bool isExtreme = function == Function::Min || function == Function::Max;
  if (function == Function::Sum || (isExtreme && own.rest.empty()))
    return setNumber(call, own.whole, own.real, result);
  finishRest(call, own, result);
}

}  // namespace

bool PlacedCall::retracts() const {
  const bool adds = function == Function::Sum || function == Function::Average;
  return function == Function::Count || function == Function::Multiset ||
         (adds && !argumentType.isFloating());
}

bool PlacedCall::grows() const {
  return isDistinct || function == Function::Array || function == Function::Multiset;
}

bool PlacedCall::ignoresOrder() const {
  return function != Function::First && function != Function::Last && function != Function::Array &&
         function != Function::Own;
}

Accumulators::Accumulators(std::vector<PlacedCall> calls) : calls_(std::move(calls)) {
  std::ranges::transform(calls_, std::back_inserter(shortcuts_), shortcutOf);
}

Accumulators::Shortcut Accumulators::shortcutOf(const PlacedCall& call) {
  if (call.filter || call.isDistinct) return {};
  if (!call.argument) return {Shortcut::CountRows};
  const bool isReal = call.argumentType.is(Type::Double);
  if (!isReal && !call.argumentType.isInteger()) return {};
  const auto argument = static_cast<std::uint32_t>(*call.argument);
  if (call.function == Function::Sum || call.function == Function::Average)
    return {isReal ? Shortcut::AddReal : Shortcut::AddInteger, argument};
  if (call.function == Function::Min)
    return {isReal ? Shortcut::MinReal : Shortcut::MinInteger, argument};
  if (call.function == Function::Max)
    return {isReal ? Shortcut::MaxReal : Shortcut::MaxInteger, argument};
  return {};
}

bool Accumulators::anyGrows() const { return std::ranges::any_of(calls_, &PlacedCall::grows); }

Accumulators Accumulators::extract(const std::function<bool(const PlacedCall&)>& test) {
  std::vector<PlacedCall> taken;
  std::ranges::copy_if(calls_, std::back_inserter(taken), test);
  std::erase_if(calls_, test);
  *this = Accumulators(calls_);
  return Accumulators(taken);
}

void Accumulators::add(State& state, const Value* row, Arrival arrival) const {
  if (state.size() != shortcuts_.size()) state.resize(shortcuts_.size());
  Accumulator* next = state.data();
  for (const auto& [kind, argument] : shortcuts_) {
    Accumulator& own = *next++;
    const Value& value = row[argument];
    if (kind == Shortcut::None) {
      addToAny(calls_[&own - state.data()], own, row, arrival);
      continue;
    }
    if (kind != Shortcut::CountRows && value.isNull()) continue;
    const bool isFirst = own.count++ == 0;
    // No stream is long enough for its integers to fill 128 bits.
    if (kind == Shortcut::AddInteger) {
      own.whole += value.integer();
    } else if (kind == Shortcut::AddReal) {
      own.real += value.real();
    } else if (kind >= Shortcut::MinReal) {
      keepExtreme(kind == Shortcut::MaxReal, isFirst, own.real, value.real());
    } else if (kind >= Shortcut::MinInteger) {
      keepExtreme<Int128>(kind == Shortcut::MaxInteger, isFirst, own.whole, value.integer());
    }
  }
}

void Accumulators::retract(State& state, const Value* row) const {
  detail::checkLoaded(state.size() == calls_.size());
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    const PlacedCall& call = calls_[i];
    Accumulator& own = state[i];
    const Value* const value = argumentOf(call, row);
    if (value == nullptr) continue;
    if (call.grows() && !tally(call, own, *value, std::nullopt) && call.isDistinct) continue;
    if (call.function == Function::Sum || call.function == Function::Average)
      addWhole(call, own, -wholeOf(*value));
    --own.count;
  }
}

void Accumulators::merge(State& state, const State& other) const {
  if (state.size() < other.size()) state.resize(other.size());
  for (std::size_t i = 0; i < std::min(other.size(), calls_.size()); ++i) {
    if (other[i].count == 0) continue;
    state[i].count == 0 ? void(state[i] = other[i]) : mergeOne(calls_[i], state[i], other[i]);
  }
}

void Accumulators::finish(const State& state, Value* row, const KeyCells* keys) const try {
  const Accumulator none;
  for (std::size_t i = 0; i < calls_.size(); ++i)
    finishOne(calls_[i], i < state.size() ? state[i] : none, row[calls_[i].result]);
} catch (const DataError& error) {
  if (keys == nullptr || keys->size() == 0) throw;
  throw DataError(error.what() + ("\n  for the group " + keys->show(row)));
}

}  // namespace weir::sql
