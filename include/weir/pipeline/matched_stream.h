#pragma once

// A pattern as a step of a pipeline.

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/operators/relational/pattern.h"
#include "weir/pipeline/changing_stream.h"

namespace weir {

/// The matches of a pattern whose partial matches are reported too.
template <class Op>
class MatchedStream : public ProcessedStream<Op, 2> {
 public:
  using ProcessedStream<Op, 2>::ProcessedStream;

  MatchedStream named(const std::string& name) const {
    ProcessedStream<Op, 2>::named(name);
    return *this;
  }

  /// The partial matches that ran out of time, or out of input.
  auto timedOut() const { return this->template output<1>(); }
};

namespace detail {

template <class T, class Measure>
using Measured = Mapped<const Measure, Match<T>>;

template <class T, class Measure>
MatchSpec::Measure untypedMeasure(Measure measure) {
  static_assert(Returns<const Measure&, Match<T>>,
                "a measure is a function of const Match<T>& with a result, which is not mutable");
  return [measure = std::move(measure)](void* result, MatchRows& rows) {
    *static_cast<Measured<T, Measure>*>(result) = measure(Match<T>(rows));
  };
}

template <class T, class KeyOf>
KeyedDefinition matchOf(const KeyedStream<T, KeyOf>& keyed, const Pattern<T>& pattern,
                        MatchSpec::Measure measure, MatchSpec::Measure timedOut) {
  return defineMatch({pattern.spec(), selectKeys<KeyFrom<KeyOf, T>, T>(std::tuple(keyed.keyOf)),
                      rowTypes<T>, std::move(measure), std::move(timedOut), keyed.expiry});
}

}  // namespace detail

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::match(const Pattern<T>& pattern, auto measure) const {
  using namespace detail;
  return addKeyed<Measured<T, decltype(measure)>>(
      "match", matchOf(*this, pattern, untypedMeasure<T>(std::move(measure)), nullptr), {}, stream);
}

template <class T, class KeyOf>
auto KeyedStream<T, KeyOf>::match(const Pattern<T>& pattern, auto measure, auto timedOut) const {
  using namespace detail;
  using Op =
      KeyedOperator<Inputs<T>,
                    Outputs<Measured<T, decltype(measure)>, Measured<T, decltype(timedOut)>>>;
  const auto op = stream.graph().template add<Op>(
      "match", matchOf(*this, pattern, untypedMeasure<T>(std::move(measure)),
                       untypedMeasure<T>(std::move(timedOut))));
  connectInputs(op, stream);
  return MatchedStream<Op>(stream.graph(), op);
}

}  // namespace weir
