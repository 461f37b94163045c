#pragma once

// Tuples that carry one string: a file's name, or bytes.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "weir/io/schema.h"

namespace weir {

/// Gives the bytes that a tuple carries. If it is empty, the tuple is a string or has one such
/// member.
template <class T>
using BytesOf = std::function<std::string(const T&)>;

namespace detail {

/// Where in a tuple its only string or blob lies: itself, or a member. Throws `UsageError`, which
/// calls the tuple `role`, if there is none.
std::size_t offsetOfString(const Schema& tuple, const char* role);

template <class T>
class StringMember {
 public:
  explicit StringMember(const char* role) : offset_(offsetOfString(schemaOf<T>(), role)) {}

  const std::string& in(const T& tuple) const {
    return *reinterpret_cast<const std::string*>(reinterpret_cast<const char*>(&tuple) + offset_);
  }

  T holding(std::string text) const {
    T tuple{};
    *reinterpret_cast<std::string*>(reinterpret_cast<char*>(&tuple) + offset_) = std::move(text);
    return tuple;
  }

 private:
  std::size_t offset_;
};

template <class T>
class InputBytes {
 public:
  explicit InputBytes(BytesOf<T> bytes) : bytes_(std::move(bytes)) {
    if (!bytes_) member_.emplace("without a function for its bytes, the input");
  }

  /// Valid until the next call.
  const std::string& in(const T& tuple) {
    return member_ ? member_->in(tuple) : latest_ = bytes_(tuple);
  }

 private:
  BytesOf<T> bytes_;
  std::optional<StringMember<T>> member_;
  std::string latest_;
};

}  // namespace detail
}  // namespace weir
