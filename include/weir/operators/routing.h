#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "weir/operators/stages.h"
#include "weir/runtime/operator.h"

namespace weir {

/// Sends each tuple to the output port that `choose` names, and window markers to all. With
/// `ByTruth`, true names the first port and false the second.
template <class T, class Choose, bool ByTruth = false>
class Split final : public Operator<Inputs<T>, Outputs<T>> {
 public:
  Split(std::size_t ports, Choose choose)
      : Split::Operator({.outputs = std::vector<OutputModel>(
                             ports, {.punctuation = OutputPunctuation::Preserving})}),
        choose_(std::move(choose)) {}

  void process(const T& tuple, std::size_t) override {
    std::int64_t port = 0;
    if constexpr (ByTruth) {
      port = std::invoke(choose_, tuple) ? 0 : 1;
    } else {
      port = static_cast<std::int64_t>(std::invoke(choose_, tuple));
    }
    if (port < 0 || port >= std::ssize(this->model().outputs)) {
      throw UsageError("stream " + std::to_string(port) + " was chosen, but they count from 0 to " +
                       std::to_string(this->model().outputs.size() - 1));
    }
    this->submit(tuple, static_cast<std::size_t>(port));
  }
  void process(Punctuation punctuation, std::size_t) override {
    this->forwardWindowPunctuation(punctuation);
  }

  std::string caveat() const override { return detail::functionCaveat<Choose, T>; }

 private:
  Choose choose_;
};

enum class MarkerPosition { Before, After };

/// Puts a window marker beside each tuple for which `predicate` is true, and drops those that come.
template <class T, class Predicate>
class Punctor final : public Operator<Inputs<T>, Outputs<T>> {
 public:
  Punctor(Predicate predicate, MarkerPosition position)
      : Punctor::Operator({.outputs = {{.punctuation = OutputPunctuation::Generating}}}),
        predicate_(std::move(predicate)),
        position_(position) {}

  void process(const T& tuple, std::size_t) override {
    const bool marked = std::invoke(predicate_, tuple);
    if (marked && position_ == MarkerPosition::Before) this->submit(Punctuation::WindowMarker);
    this->submit(tuple);
    if (marked && position_ == MarkerPosition::After) this->submit(Punctuation::WindowMarker);
  }

  std::string caveat() const override { return detail::functionCaveat<Predicate, T>; }

 private:
  Predicate predicate_;
  MarkerPosition position_;
};

}  // namespace weir
