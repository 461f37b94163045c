#include "sql/values/value.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace weir::sql {
namespace {

std::strong_ordering compareReals(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
  return (a > b) <=> (a < b);
}

}  // namespace

Moment Moment::ofNanoseconds(Int128 count) {
  const auto split = [](auto whole) {
    const auto rest = whole % nanosecondsPerSecond;
    return Moment{static_cast<std::int64_t>(whole / nanosecondsPerSecond - (rest < 0)),
                  static_cast<std::uint32_t>(rest < 0 ? rest + nanosecondsPerSecond : rest)};
  };
  // Dividing 128 bits takes many times as long.
  const auto narrow = static_cast<std::int64_t>(count);
  return narrow == count ? split(narrow) : split(count);
}

void Value::change(Form wanted) noexcept {
  if (held() == Form::Text) std::destroy_at(&object<std::string>());
  if (held() == Form::Items) std::destroy_at(&object<Items>());
  if (wanted == Form::Text) {
    new (content_) std::string();
  } else if (wanted == Form::Items) {
    new (content_) Items();
  } else {
    std::memset(content_, 0, sizeof(Int128));
  }
  tag_ = std::uint8_t(wanted);
}

Value& Value::assignOwned(const Value& other) {
  if (other.isNull()) {
    setNull();
  } else if (other.form() == Form::Text) {
    editText() = other.text();
  } else if (other.form() == Form::Items) {
    editItems() = other.items();
  } else {
    store(other.form(), other.decimal());
  }
  return *this;
}

void Value::take(Value& other) noexcept {
  if (other.isNull()) {
    setNull();
  } else if (other.form() == Form::Text) {
    editText().swap(other.editText());
  } else if (other.form() == Form::Items) {
    editItems().swap(other.editItems());
  } else {
    store(other.form(), other.decimal());
  }
}

std::strong_ordering compare(const Value& a, const Value& b) {
  if (a.isNull() || b.isNull()) return b.isNull() <=> a.isNull();
  switch (a.form()) {
    case Value::Form::Boolean:
      return a.boolean() <=> b.boolean();
    case Value::Form::Integer:
      return a.integer() <=> b.integer();
    case Value::Form::Decimal:
      return a.decimal() <=> b.decimal();
    case Value::Form::Single:
      return compareReals(a.single(), b.single());
    case Value::Form::Real:
      return compareReals(a.real(), b.real());
    case Value::Form::Moment:
      return a.moment() <=> b.moment();
    case Value::Form::Text:
      return a.text() <=> b.text();
    default:
      return std::lexicographical_compare_three_way(a.items().begin(), a.items().end(),
                                                    b.items().begin(), b.items().end(), compare);
  }
}

void sortEntries(Value::Items& entries) {
  std::vector<std::size_t> order(entries.size() / 2);
  std::iota(order.begin(), order.end(), 0);
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return std::is_lt(compare(entries[2 * a], entries[2 * b]));
  };
  std::ranges::stable_sort(order, precedes);
  Value::Items sorted;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + 1 < order.size() && !precedes(order[i], order[i + 1])) continue;
    sorted.push_back(std::move(entries[2 * order[i]]));
    sorted.push_back(std::move(entries[2 * order[i] + 1]));
  }
  entries = std::move(sorted);
}

}  // namespace weir::sql
