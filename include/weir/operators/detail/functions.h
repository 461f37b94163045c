#pragma once

// How the standard operators call the functions that they are given.

#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>

#include "weir/core/checkpoint.h"
#include "weir/core/fields.h"
#include "weir/operators/functions.h"

namespace weir::detail {

/// `make` either returns the output, or fills in a default one that it takes first.
template <class Out, class Make, class... Arguments>
decltype(auto) build(const Make& make, const Arguments&... arguments) {
  if constexpr (std::is_invocable_v<const Make&, const Arguments&...>) {
    return std::invoke(make, arguments...);
  } else {
    Out out{};
    make(out, arguments...);
    return out;
  }
}

/// Of a `std::tuple` with a function for each port, or of one function for all.
template <std::size_t Port, class Functions>
const auto& forPort(const Functions& functions) {
  if constexpr (isInstance<Functions, std::tuple>) {
    return std::get<Port>(functions);
  } else {
    return functions;
  }
}

template <std::size_t Port, class Functions>
using ForPort = decltype(forPort<Port>(std::declval<const Functions&>()));

}  // namespace weir::detail
