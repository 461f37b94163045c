#pragma once

// A filter and a map in one. Their functions are called when const, and must be pure.

#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/detail/always.h"
#include "weir/operators/detail/functions.h"
#include "weir/operators/detail/models.h"
#include "weir/operators/stages.h"

namespace weir {

/// Calls `assign(out, in)` for each tuple that `keep` is true of. `out` still holds an earlier
/// tuple, so that its strings need no new memory: `assign` must set every member.
template <class In, class Out, class Assign, class Keep = detail::Always>
class Functor final : public Stage<In, Out> {
 public:
  explicit Functor(Assign assign, Keep keep = {})
      : assign_(std::move(assign)), keep_(std::move(keep)) {}

  Batch<Out> apply(const Batch<In>& batch, Scratch<Out> scratch) const override {
    constexpr bool keepsAll = std::is_same_v<Keep, detail::Always>;
    scratch.reserve(batch.size());
    Out* const tuples = scratch.tuples();
    std::size_t count = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!std::invoke(keep_, batch[i])) continue;
      assign_(tuples[count], batch[i]);
      if (!keepsAll && batch.timeline.times != nullptr) {
        scratch.times()[count] = batch.timeline.times[i];
        scratch.watermarks()[count] = batch.timeline.watermarks[i];
      }
      ++count;
    }
    return {{tuples, count},
            keepsAll ? batch.timeline : detail::pickedTimeline(batch.timeline, scratch)};
  }

 private:
  Assign assign_;
  Keep keep_;
};

template <class In, class Outs, class Makers, class Keep = detail::Always>
class ForkingFunctor;

/// Makes a tuple on each output for each that `keep` is true of. `Makers` is a `std::tuple` with a
/// function for each output.
template <class In, class... Outs, class Makers, class Keep>
class ForkingFunctor<In, Outputs<Outs...>, Makers, Keep> final
    : public Operator<Inputs<In>, Outputs<Outs...>> {
 public:
  explicit ForkingFunctor(Makers makers, Keep keep = {})
      : ForkingFunctor::Operator(
            detail::memberModel(1, sizeof...(Outs), OutputPunctuation::Preserving)),
        makers_(std::move(makers)),
        keep_(std::move(keep)) {}

  void process(const In& tuple, std::size_t) override {
    if (std::invoke(std::as_const(keep_), tuple)) fork(tuple, std::index_sequence_for<Outs...>());
  }
  void process(Punctuation punctuation, std::size_t) override {
    this->forwardWindowPunctuation(punctuation);
  }

 private:
  template <std::size_t... Port>
  void fork(const In& tuple, std::index_sequence<Port...>) {
    (this->template submit<Port>(detail::build<Outs>(std::get<Port>(makers_), tuple)), ...);
  }

  Makers makers_;
  Keep keep_;
};

}  // namespace weir
