#pragma once

// The functions of spl.utility that take a value of any type.

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/io/schema.h"
#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

std::uint64_t hashCodeOf(const Schema& schema, const void* value);
std::uint64_t hashCode(const std::string& text);

template <class T>
std::uint64_t hashCode(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(value);
  } else {
    return hashCodeOf(schemaOf<T>(), &value);
  }
}

template <class T>
std::vector<std::uint64_t> hashCodeForEach(const std::vector<T>& values) {
  std::vector<std::uint64_t> codes;
  codes.reserve(values.size());
  for (const T& value : values) codes.push_back(fn::hashCode(value));
  return codes;
}

/// Either may be an element of a `std::vector<bool>`, which is no true reference.
template <class A, class B>
void swap(A&& a, B&& b) noexcept {
  using Plain = std::remove_cvref_t<A>;
  std::conditional_t<std::is_same_v<Plain, std::vector<bool>::reference>, bool, Plain> held =
      std::move(a);  // NOLINT(bugprone-move-forwarding-reference)
  a = std::move(b);  // NOLINT(bugprone-move-forwarding-reference)
  b = std::move(held);
}

bool evaluate(const std::string& predicate, const Schema& schema, const void* tuple,
              std::int32_t& error);

template <class T>
bool evalPredicate(const std::string& predicate, const T& tuple, std::int32_t& error) {
  return evaluate(predicate, schemaOf<T>(), &tuple, error);
}

}  // namespace weir::spl::fn
