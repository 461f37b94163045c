#pragma once

// What generated code needs for Weir's joins by key. Only a job that has one includes this.

#include <type_traits>
#include <utility>

#include "weir/operators/relational/joins.h"
#include "weir/spl/detail/key_bytes.h"
#include "weir/window/detail/key_of.h"

namespace weir::spl {

/// Stands in for a missing row. The compiler has seen to it that nothing reads it.
template <class Row>
inline const Row noRow{};

/// As `weir::joinOf`, but `assign(result, left, right, hasLeft, hasRight)` fills in an earlier
/// result, whose strings it can reuse. `spec` has the kind, the scope and its times.
template <class Left, class Right, class Result>
KeyedDefinition joinOf(JoinSpec spec, auto leftKey, auto rightKey, auto assign,
                       [[maybe_unused]] auto match) {
  spec.keys = weir::detail::selectJoinKeys<Left, Right>(leftKey, rightKey);
  spec.rows = rowTypes<Left, Right>;
  if constexpr (!std::is_same_v<decltype(match), weir::detail::Always>) {
    spec.condition = [match](const void* left, const void* right) {
      return match(*static_cast<const Left*>(left), *static_cast<const Right*>(right));
    };
  }
  spec.make = [assign](void* result, const void* left, const void* right) {
    const bool hasLeft = left != nullptr, hasRight = right != nullptr;
    assign(*static_cast<Result*>(result), hasLeft ? *static_cast<const Left*>(left) : noRow<Left>,
           hasRight ? *static_cast<const Right*>(right) : noRow<Right>, hasLeft, hasRight);
  };
  return defineJoin(std::move(spec));
}

}  // namespace weir::spl
