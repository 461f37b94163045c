#pragma once

// The one typed step between the runtime and an operator: the loop over a batch.

#include <array>
#include <cstddef>
#include <type_traits>

#include "weir/core/fields.h"
#include "weir/runtime/operator.h"

namespace weir::detail {

/// `Op` itself declares a public handler for exactly this parameter.
template <class Op, class Parameter>
concept ShowsHandler = requires(Op& op, Parameter input) {
  op.Op::process(input, std::size_t{});
} && requires { static_cast<void (Op::*)(Parameter, std::size_t)>(&Op::process); };

struct Dispatch {
  /// `exclusive` says that no one else will look at the batch's tuples.
  using Deliver = void (*)(OperatorBase& op, const RawBatch& batch, std::size_t port,
                           bool exclusive);

  template <class Op, class... Ports>
  static constexpr std::array<Deliver, sizeof...(Ports)> of(Inputs<Ports...>) {
    return {&deliver<Op, Ports, Handlers<Ports...>>...};
  }

 private:
  template <class Op, class Port, class Base>
  static void deliver(OperatorBase& base, const RawBatch& raw, std::size_t port, bool exclusive) {
    using T = typename PortTraits<Port>::Tuple;
    using Parameter = typename PortTraits<Port>::Parameter;
    const auto call = [&op = static_cast<Op&>(base), port](Parameter input) {
      // Naming the class lets the compiler inline a handler that is visible in it.
      if constexpr (ShowsHandler<Op, Parameter>) {
        op.Op::process(input, port);
      } else {
        static_cast<Base&>(op).process(input, port);
      }
    };
    const Batch<T> batch = raw.as<T>();
    if constexpr (isInstance<Port, Batch>) {
      base.timeUnknown_ = batch.timeline.times != nullptr;
      call(batch);
      base.timeUnknown_ = false;
    } else if constexpr (std::is_reference_v<Port>) {
      T copy{};
      forEach(base, batch,
              [&](const T& tuple) { call(exclusive ? const_cast<T&>(tuple) : (copy = tuple)); });
    } else {
      forEach(base, batch, call);
    }
  }

  template <class T, class Call>
  static void forEach(OperatorBase& op, const Batch<T> batch, const Call& call) {
    for (std::size_t i = 0; i < batch.size(); ++i) call(op.select(batch, i));
  }
};

}  // namespace weir::detail
