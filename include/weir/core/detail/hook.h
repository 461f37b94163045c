#pragma once

#include <cstddef>
#include <type_traits>

namespace weir::detail {

template <class Signature>
class Hook;

/// An operation on a type of tuple: a plain function, or one that also takes the description of a
/// type whose layout is made at run time. Unlike a `std::function`, it can be part of a constant.
template <class Result, class... Arguments>
class Hook<Result(Arguments...)> {
 public:
  using Plain = Result (*)(Arguments...);
  using Bound = Result (*)(const void* context, Arguments...);

  constexpr Hook() = default;
  template <class Function>
    requires std::is_convertible_v<Function, Plain>
  constexpr Hook(Function plain) : plain_(plain) {}
  /// `context` must outlive it.
  constexpr Hook(const void* context, Bound bound) : bound_(bound), context_(context) {}

  Result operator()(Arguments... arguments) const {
    return bound_ == nullptr ? plain_(arguments...) : bound_(context_, arguments...);
  }
  bool operator==(std::nullptr_t) const { return plain_ == nullptr && bound_ == nullptr; }

 private:
  Plain plain_ = nullptr;
  Bound bound_ = nullptr;
  const void* context_ = nullptr;
};

}  // namespace weir::detail
