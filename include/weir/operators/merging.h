#pragma once

// Operators that make one stream of several. Where one takes `Functions` or `Keys`, that is either
// a function for all inputs, or a `std::tuple` with one for each. They drop window markers.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "weir/operators/detail/matcher.h"

namespace weir {

template <class In, class Out, class Functions = Unchanged>
class Union;

/// Turns each tuple of each input into an `Out`.
template <class... In, class Out, class Functions>
class Union<Inputs<In...>, Out, Functions> final
    : public detail::ByPort<Union<Inputs<In...>, Out, Functions>,
                            Operator<Inputs<In...>, Outputs<Out>>, 0, In...> {
 public:
  explicit Union(Functions functions = {})
      : Union::ByPort(detail::memberModel(sizeof...(In), 1, OutputPunctuation::Free)),
        functions_(std::move(functions)) {}

  template <std::size_t Port>
  void take(const auto& tuple) {
    this->submit(detail::build<Out>(detail::forPort<Port>(functions_), tuple));
  }

 private:
  Functions functions_;
};

template <class In, class Out, class Make, class Keys = detail::Unkeyed>
class Barrier;

/// Submits `make(tuples...)` for the first tuple of each input, then for the second of each, and so
/// on, for each key. An input with more than `bufferSize` tuples of a key waiting is held back.
template <class... In, class Out, class Make, class Keys>
class Barrier<Inputs<In...>, Out, Make, Keys> final
    : public detail::Matcher<Barrier<Inputs<In...>, Out, Make, Keys>, Out, Keys, In...> {
 public:
  explicit Barrier(Make make, Keys keys = {}, std::size_t bufferSize = SIZE_MAX)
      : Barrier::Matcher(OutputPunctuation::Free, std::move(keys), bufferSize),
        make_(std::move(make)) {}

  void emit(Timestamp time, const In&... tuples) {
    this->submitAt(time, detail::build<Out>(make_, tuples...));
  }

 private:
  Make make_;
};

template <class In, class Keys = detail::Unkeyed>
class Pair;

/// Matches tuples of one type as `Barrier` does, and submits them in the order of their ports, with
/// a window marker after each group.
template <class T, class... Rest, class Keys>
class Pair<Inputs<T, Rest...>, Keys> final
    : public detail::Matcher<Pair<Inputs<T, Rest...>, Keys>, T, Keys, T, Rest...> {
 public:
  explicit Pair(Keys keys = {}, std::size_t bufferSize = SIZE_MAX)
      : Pair::Matcher(OutputPunctuation::Generating, std::move(keys), bufferSize) {}

  void emit(Timestamp time, const T& first, const Rest&... rest) {
    (this->submitAt(time, first), ..., this->submitAt(time, rest));
    this->submit(Punctuation::WindowMarker);
  }
};

}  // namespace weir
