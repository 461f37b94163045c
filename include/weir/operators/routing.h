#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/detail/functions.h"
#include "weir/operators/stages.h"
#include "weir/runtime/operator.h"

namespace weir {

/// What a `Split` makes of its function's result.
enum class SplitBy {
  Port,   ///< A port's number. Any other is an error.
  Index,  ///< A number that is taken modulo the count of ports. A negative one names none.
  Truth,  ///< True names the first port and false the second.
};

/// Sends each tuple to the output port that `choose` names, or to each in the container that it
/// returns. Window markers go to all.
template <class T, class Choose, SplitBy By = SplitBy::Port>
class Split final : public Operator<Inputs<T>, Outputs<T>> {
 public:
  Split(std::size_t ports, Choose choose)
      : Split::Operator({.outputs = std::vector<OutputModel>(
                             ports, {.punctuation = OutputPunctuation::Preserving})}),
        choose_(std::move(choose)) {}

  void process(const T& tuple, std::size_t) override {
    const auto& chosen = std::invoke(choose_, tuple);
    if constexpr (By == SplitBy::Truth) {
      this->submit(tuple, chosen ? 0U : 1U);
    } else if constexpr (requires { chosen.begin(); }) {
      for (const auto number : chosen) send(tuple, number);
    } else {
      send(tuple, chosen);
    }
  }
  void process(Punctuation punctuation, std::size_t) override {
    this->forwardWindowPunctuation(punctuation);
  }

  std::string caveat() const override { return detail::functionCaveat<Choose, T>; }
  bool forgetsAtResume() const override { return detail::isMutable<Choose, T>; }

 private:
  template <class Number>
  void send(const T& tuple, Number number) {
    const std::size_t ports = this->model().outputs.size();
    const auto port = static_cast<std::int64_t>(number);
    if constexpr (By == SplitBy::Index) {
      if (std::is_signed_v<Number> && port < 0) return;
      this->submit(tuple, static_cast<std::size_t>(port) % ports);
    } else if (static_cast<std::size_t>(port) < ports) {
      this->submit(tuple, static_cast<std::size_t>(port));
    } else {
      throw UsageError("stream " + std::to_string(port) + " was chosen, but they count from 0 to " +
                       std::to_string(ports - 1));
    }
  }

  Choose choose_;
};

/// On which side of its tuple a `Punctor` puts a window marker.
enum class MarkerPosition { Before, After };

/// Puts a window marker beside each tuple for which `predicate` is true, and drops those that come.
/// `make` turns each tuple into an `Out`, before a predicate for `After` is asked.
template <class T, class Predicate, class Out = T, class Make = Unchanged>
class Punctor final : public Operator<Inputs<T>, Outputs<Out>> {
 public:
  Punctor(Predicate predicate, MarkerPosition position, Make make = {})
      : Punctor::Operator({.outputs = {{.punctuation = OutputPunctuation::Generating}}}),
        predicate_(std::move(predicate)),
        position_(position),
        make_(std::move(make)) {}

  void process(const T& tuple, std::size_t) override {
    if (position_ == MarkerPosition::Before) mark(tuple);
    this->submit(detail::build<Out>(make_, tuple));
    if (position_ == MarkerPosition::After) mark(tuple);
  }

  std::string caveat() const override { return detail::functionCaveat<Predicate, T>; }
  bool forgetsAtResume() const override { return detail::isMutable<Predicate, T>; }

 private:
  void mark(const T& tuple) {
    if (std::invoke(predicate_, tuple)) this->submit(Punctuation::WindowMarker);
  }

  Predicate predicate_;
  MarkerPosition position_;
  Make make_;
};

}  // namespace weir
