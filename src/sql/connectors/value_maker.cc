#include "sql/connectors/value_maker.h"

#include <algorithm>
#include <limits>

#include "io/text/numbers.h"

namespace weir::sql {
namespace {

/// The greatest whole number of a type. Any that is no exact number takes that of a BIGINT.
std::int64_t greatestWholeOf(const Type& type) {
  if (type.isInteger()) return INT64_MAX >> (64 - type.bits());
  if (!type.is(Type::Decimal) || type.precision - type.scale > 18) return INT64_MAX;
  return static_cast<std::int64_t>(widePowerOfTen(type.precision - type.scale) - 1);
}

std::int64_t leastWholeOf(const Type& type) {
  return -greatestWholeOf(type) - (type.is(Type::Decimal) ? 0 : 1);
}

/// From 0 to just below 1.
double fractionOf(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

}  // namespace

// This is SplitMix64.
std::uint64_t ValueMaker::Draw::next() {
  std::uint64_t bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

ValueMaker::ValueMaker(Type type, const TableOptions& options, std::vector<std::string>& known)
    : type_(std::move(type)), isSequence_(options.choice("kind", {"random", "sequence"}) == 1) {
  const auto knows = [&](std::string_view names) {
    for (const std::string& name : optionNames(names)) known.push_back(options.keyOf(name));
  };
  knows("kind null-rate");
  nullRate_ = options.real("null-rate").value_or(0);
  if (nullRate_ < 0 || nullRate_ > 1) throw options.refusal("null-rate", "is not from 0 to 1");
  if (isSequence_) {
    knows("start end");
    setSequence(options);
  } else if (type_.isNumber() || type_.isInterval()) {
    knows("min max");
    setRange(options);
  } else if (type_.isTimestamp()) {
    knows("max-past");
    past_ = options.duration("max-past").value_or(Duration());
  } else if (type_.isString() || type_.isBytes() || (type_.isNested() && !type_.is(Type::Row))) {
    knows(type_.isNested() ? "length" : "length var-len");
    setLength(options);
  }
  for (std::size_t i = 0; i < type_.parts.size() - (type_.is(Type::Multiset) ? 1 : 0); ++i) {
    const std::string name = type_.is(Type::Row)    ? type_.names[i]
                             : !type_.is(Type::Map) ? "element"
                             : i == 0               ? "key"
                                                    : "value";
    parts_.emplace_back(type_.parts[i], options.within(name + '.'), known);
  }
}

void ValueMaker::setSequence(const TableOptions& options) {
  if (!type_.isNumber() && !type_.isString() && !type_.isBytes())
    throw options.refusal("kind", "does not suit a " + type_.text());
  options.required("start");
  options.required("end");
  const std::int64_t least = leastWholeOf(type_), greatest = greatestWholeOf(type_);
  least_ = options.integer("start", least, greatest).value_or(0);
  greatest_ = options.integer("end", static_cast<std::int64_t>(least_), greatest).value_or(0);
}

void ValueMaker::setRange(const TableOptions& options) {
  if (type_.isFloating()) {
    const double limit = type_.is(Type::Float) ? double{std::numeric_limits<float>::max()}
                                               : std::numeric_limits<double>::max();
    greatestReal_ = std::clamp(options.real("max").value_or(limit), -limit, limit);
    leastReal_ =
        std::clamp(options.real("min").value_or(greatestReal_ < 0 ? -limit : 0), -limit, limit);
  } else if (type_.is(Type::Decimal)) {
    const auto bound = [&](std::string_view name, Int128 otherwise) {
      if (options.find(name) == nullptr) return otherwise;
      std::string plain;
      if (toPlainNumber(options.text(name), Notation::Point, plain))
        throw options.refusal(name, "is no number");
      if (const auto number = toDecimal(plain, type_.precision, type_.scale)) return *number;
      throw options.refusal(name, "does not fit " + type_.text());
    };
    const Int128 limit = widePowerOfTen(type_.precision) - 1;
    greatest_ = bound("max", limit);
    least_ = bound("min", greatest_ < 0 ? -limit : 0);
  } else {
    const Type whole = type_.isInteger() ? type_ : Type::Int;
    const std::int64_t least = leastWholeOf(whole), greatest = greatestWholeOf(whole);
    least_ = options.integer("min", least, greatest).value_or(type_.isInterval() ? 0 : least);
    greatest_ = options.integer("max", least, greatest).value_or(greatest);
  }
  if (least_ > greatest_ || leastReal_ > greatestReal_)
    throw options.refusal("min", "is more than the max");
}

void ValueMaker::setLength(const TableOptions& options) {
  const bool isBounded = !type_.isNested() && type_.precision != Type::lengthMax;
  const std::int64_t usual = type_.isNested() ? 3 : isBounded ? type_.precision : 100;
  const bool isFixed = type_.is(Type::Char) || type_.is(Type::Binary);
  length_ =
      options.integer("length", isFixed ? usual : 0, isBounded ? usual : 1 << 24).value_or(usual);
  lengthVaries_ = options.isOn("var-len");
  if (lengthVaries_ && isFixed) throw options.refusal("var-len", "does not suit a " + type_.text());
}

std::optional<std::uint64_t> ValueMaker::count() const {
  if (isSequence_)
    return static_cast<std::uint64_t>(std::min<Int128>(greatest_ - least_ + 1, INT64_MAX));
  std::optional<std::uint64_t> least;
  for (const ValueMaker& part : parts_) {
    if (const auto own = part.count(); own && (!least || own < least)) least = own;
  }
  return least;
}

void ValueMaker::make(Draw& draw, Value& value) const {
  if (nullRate_ > 0 && fractionOf(draw.next()) < nullRate_) return value.setNull();
  if (isSequence_) return setNumber(static_cast<std::int64_t>(least_ + draw.row), value);
  if (type_.isFloating()) {
    const double share = fractionOf(draw.next());
    const double number =
        std::clamp(leastReal_ * (1 - share) + greatestReal_ * share, leastReal_, greatestReal_);
    return type_.is(Type::Float) ? value.setSingle(static_cast<float>(number))
                                 : value.setReal(number);
  }
  if (type_.isNumber() || type_.isInterval()) {
    const auto choices = static_cast<__uint128_t>(greatest_) - static_cast<__uint128_t>(least_) + 1;
    const __uint128_t bits = draw.next();
    const __uint128_t step =
        choices >> 64 == 0 ? bits * choices >> 64 : (bits << 64 | draw.next()) % choices;
    const auto number = static_cast<Int128>(static_cast<__uint128_t>(least_) + step);
    return type_.is(Type::Decimal) ? value.setDecimal(number)
                                   : value.setInteger(static_cast<std::int64_t>(number));
  }
  if (type_.isString() || type_.isBytes()) return makeText(draw, value);
  if (type_.isNested()) return makeItems(draw, value);
  if (type_.is(Type::Boolean)) return value.setBoolean(draw.next() % 2 == 0);
  type_.is(Type::Null) ? value.setNull() : makeTime(draw, value);
}

void ValueMaker::setNumber(std::int64_t number, Value& value) const {
  if (type_.isInteger()) return value.setInteger(number);
  if (type_.is(Type::Decimal)) return value.setDecimal(number * widePowerOfTen(type_.scale));
  if (type_.is(Type::Float)) return value.setSingle(static_cast<float>(number));
  if (type_.is(Type::Double)) return value.setReal(static_cast<double>(number));
  if (type_.isString()) return value.setText(std::to_string(number));
  std::string& bytes = value.editText();
  bytes.clear();
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
}

std::size_t ValueMaker::drawLength(Draw& draw) const {
  return lengthVaries_ && length_ > 0 ? 1 + draw.next() % length_ : length_;
}

void ValueMaker::makeText(Draw& draw, Value& value) const {
  std::string& text = value.editText();
  text.resize(drawLength(draw));
  const bool isString = type_.isString();
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < text.size(); ++i, bits >>= 8) {
    if (i % 8 == 0) bits = draw.next();
    text[i] = isString ? "0123456789abcdef"[bits % 16] : static_cast<char>(bits);
  }
}

void ValueMaker::makeTime(Draw& draw, Value& value) const {
  constexpr std::int64_t daySeconds = 86'400;
  Moment time = draw.now;
  if (past_ > Duration::zero())
    time = Moment::ofNanoseconds(time.inNanoseconds() -
                                 draw.next() % static_cast<std::uint64_t>(past_.count()));
  if (type_.is(Type::Date)) return value.setInteger(time.seconds / daySeconds);
  time.nanoseconds -= time.nanoseconds %
                      static_cast<std::uint32_t>(widePowerOfTen(9 - std::min(type_.precision, 3)));
  if (type_.isTimestamp()) return value.setMoment(time);
  value.setInteger(time.seconds % daySeconds * Moment::nanosecondsPerSecond + time.nanoseconds);
}

void ValueMaker::makeItems(Draw& draw, Value& value) const {
  Value::Items& items = value.editItems();
  items.resize(type_.parts.size() * (type_.is(Type::Row) ? 1 : length_));
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t part = i % type_.parts.size();
    part < parts_.size() ? parts_[part].make(draw, items[i]) : items[i].setInteger(1);
  }
  if (type_.is(Type::Map) || type_.is(Type::Multiset)) sortEntries(items);
}

}  // namespace weir::sql
